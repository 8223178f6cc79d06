//! The camera: where it orbits, and how the scene maps to the screen.

use std::f32::consts::FRAC_PI_2;

use egui::{Pos2, Rect, Vec2};
use glam::{Mat4, Quat, Vec3};
use sinew::base::geometry::Ray;
use sinew::base::{Bounds, PointId};
use sinew::document::{Document, SavedCamera};
use sinew::paint::View;
use sinew::raster::{self, HALF_VIEW, Vantage};
use sinew::surface::Surface;

const RADIANS_PER_POINT: f32 = 0.008;
/// The share of the viewport that a framed thing takes.
const FRAME_FILL: f32 = 0.86;

/// So many points tell where a dense mesh is as well as all of them do.
pub fn enough_points(surface: &Surface) -> impl Iterator<Item = PointId> + use<> {
    const DENSE: usize = 30_000;
    const ENOUGH: usize = 10_000;
    let count = surface.point_count();
    (0..count).step_by(if count > DENSE { count / ENOUGH } else { 1 }).map(PointId::new)
}

/// Around all that is not hidden, as it is posed.
pub fn shown_bounds(document: &Document) -> Bounds {
    let (posed, mut bounds) = (document.posed(), Bounds::EMPTY);
    for point in enough_points(posed.surface).filter(|&point| !posed.is_hidden(point)) {
        let mut last = None;
        for part in posed.surface.parts_at(point).filter(|&part| last.replace(part) != Some(part)) {
            bounds =
                if posed.part_states[part.index()].hidden { bounds } else { bounds.with(posed.position(point, part)) };
        }
    }
    bounds
}

/// Lengths are in character sizes, and angles start from the character's front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    pub focus: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
}

pub struct Viewpoint {
    pub goal: Orbit,
    pub shown: Orbit,
    pub is_orthographic: bool,
    /// What to frame, once the viewport's shape is known.
    pub to_frame: Option<Bounds>,
    /// The level of the floor grid, along the character's up.
    pub floor: f32,
    pub size: f32,
    pub scene_from_upright: Quat,
    has_framed: bool,
}

impl Viewpoint {
    pub fn new(document: &Document) -> Self {
        let scene_from_upright = Quat::from_mat3(&document.anatomy().orientation.axes());
        let skin = document.character().surface.bounds;
        let upright = Bounds::of(skin.corners().map(|corner| scene_from_upright.inverse() * corner));
        // An animal shows little from the front.
        let is_long = upright.extent().z > 0.8 * upright.extent().y.max(upright.extent().x * 0.6);
        let (yaw, pitch) = if is_long { (0.95, 0.25) } else { (0.0, 0.0) };
        let size = Some(document.character().surface.size()).filter(|size| size.is_normal()).unwrap_or(1.0);
        let saved = document.view.camera;
        let orbit = saved.map_or(Orbit { focus: Vec3::ZERO, yaw, pitch, distance: 1.0 }, |saved| Orbit {
            focus: saved.focus / size,
            yaw: saved.yaw,
            pitch: saved.pitch,
            distance: saved.distance / size,
        });
        Self {
            goal: orbit,
            shown: orbit,
            is_orthographic: saved.is_some_and(|saved| saved.orthographic),
            to_frame: saved.is_none().then(|| shown_bounds(document)),
            floor: upright.min.y,
            size,
            scene_from_upright,
            has_framed: saved.is_some(),
        }
    }

    pub fn saved(&self) -> SavedCamera {
        let Orbit { focus, yaw, pitch, distance } = self.goal;
        SavedCamera {
            focus: focus * self.size,
            yaw,
            pitch,
            distance: distance * self.size,
            orthographic: self.is_orthographic,
        }
    }

    fn rotation(&self, orbit: &Orbit) -> Quat {
        self.scene_from_upright * Quat::from_rotation_y(orbit.yaw) * Quat::from_rotation_x(-orbit.pitch)
    }

    pub fn camera(&mut self, area: Rect) -> Camera {
        if let Some(bounds) = self.to_frame.take().filter(|bounds| bounds.diagonal().is_normal()) {
            self.frame(bounds, area.aspect_ratio());
        }
        Camera {
            rotation: self.rotation(&self.shown),
            focus: self.shown.focus * self.size,
            distance: self.shown.distance * self.size,
            is_orthographic: self.is_orthographic,
            size: self.size,
            area,
        }
    }

    /// A level, orthographic camera with the same focus and zoom.
    pub fn flat_camera(&mut self, area: Rect, yaw: f32) -> Camera {
        let rotation = self.scene_from_upright * Quat::from_rotation_y(yaw);
        Camera { rotation, is_orthographic: true, ..self.camera(area) }
    }

    fn frame(&mut self, bounds: Bounds, aspect: f32) {
        let view_from_scene = self.rotation(&self.goal).inverse();
        let needed = |corner: Vec3| {
            let offset = view_from_scene * (corner - bounds.centre());
            let nearer = if self.is_orthographic { 0.0 } else { offset.z * 0.6 };
            (offset.x.abs() / aspect).max(offset.y.abs()) / (HALF_VIEW * FRAME_FILL) + nearer
        };
        self.goal.distance = bounds.corners().map(needed).fold(bounds.diagonal() * 0.6, f32::max) / self.size;
        self.goal.focus = bounds.centre() / self.size;
        if !std::mem::replace(&mut self.has_framed, true) {
            self.shown = self.goal;
        }
    }

    /// Glides to where these points can be seen, as they are posed.
    pub fn look_at(&mut self, document: &Document, points: &[PointId]) {
        match raster::vantage(&document.posed(), document.anatomy().orientation, points) {
            Some(Vantage { view, .. }) => {
                self.look_from(view.bearing.yaw, view.bearing.pitch);
                (self.goal.focus, self.goal.distance) = (view.target / self.size, view.distance / self.size);
            }
            None => self.to_frame = Some(shown_bounds(document)),
        }
    }

    /// Glides to a view, the short way round.
    pub fn look_from(&mut self, yaw: f32, pitch: f32) {
        let turns = ((self.shown.yaw - yaw) / std::f32::consts::TAU).round();
        (self.goal.yaw, self.goal.pitch) = (yaw + turns * std::f32::consts::TAU, pitch);
    }

    pub fn orbit(&mut self, drag: Vec2) {
        self.shown.yaw -= drag.x * RADIANS_PER_POINT;
        self.shown.pitch = (self.shown.pitch + drag.y * RADIANS_PER_POINT).clamp(-FRAC_PI_2, FRAC_PI_2);
        self.goal = self.shown;
    }

    pub fn pan(&mut self, drag: Vec2, camera: &Camera) {
        let per_point = 2.0 * HALF_VIEW * self.shown.distance / camera.area.height();
        self.shown.focus += camera.rotation * Vec3::new(-drag.x, drag.y, 0.0) * per_point;
        self.goal = self.shown;
    }

    /// Scales the distance, keeping `toward` where it is on the screen.
    pub fn zoom(&mut self, factor: f32, toward: Option<Vec3>) {
        let distance = (self.shown.distance * factor).clamp(0.005, 100.0);
        if let Some(toward) = toward {
            self.shown.focus = (toward / self.size).lerp(self.shown.focus, distance / self.shown.distance);
        }
        self.shown.distance = distance;
        self.goal = self.shown;
    }
}

/// The camera of one frame.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub rotation: Quat,
    pub focus: Vec3,
    pub distance: f32,
    pub is_orthographic: bool,
    pub size: f32,
    pub area: Rect,
}

impl Camera {
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// An orthographic camera stands well back, so that it never cuts into the character.
    pub fn eye(&self) -> Vec3 {
        self.focus
            - self.forward() * if self.is_orthographic { self.distance + 10.0 * self.size } else { self.distance }
    }

    pub fn view(&self) -> View {
        View { direction: self.forward(), eye: (!self.is_orthographic).then(|| self.eye()) }
    }

    pub fn view_from_scene(&self) -> Mat4 {
        Mat4::from_rotation_translation(self.rotation, self.eye()).inverse()
    }

    /// With depth from 1 at the near plane to 0 at the far one, where floats are densest.
    pub fn clip_from_view(&self) -> Mat4 {
        let (near, far) = self.depth_range();
        self.projection(far, near)
    }

    pub fn depth_range(&self) -> (f32, f32) {
        (self.distance * 0.01, self.distance + 40.0 * self.size)
    }

    pub fn projection(&self, at_zero: f32, at_one: f32) -> Mat4 {
        let (half, aspect) = (self.distance * HALF_VIEW, self.area.aspect_ratio());
        match self.is_orthographic {
            true => Mat4::orthographic_rh(-half * aspect, half * aspect, -half, half, at_zero, at_one),
            false => Mat4::perspective_rh(2.0 * HALF_VIEW.atan(), aspect, at_zero, at_one),
        }
    }

    /// How long one point of the screen is, at the depth of `place`.
    pub fn point_length(&self, place: Vec3) -> f32 {
        let depth = if self.is_orthographic { self.distance } else { (place - self.eye()).dot(self.forward()) };
        2.0 * HALF_VIEW * depth / self.area.height()
    }

    /// Nowhere, for a place behind the eye.
    pub fn project(&self, place: Vec3) -> Option<Pos2> {
        let (offset, length) = (self.rotation.inverse() * (place - self.focus), self.point_length(place));
        Some(self.area.center() + Vec2::new(offset.x, -offset.y) / length)
            .filter(|spot| length > 0.0 && spot.is_finite())
    }

    /// The place under a spot of the screen, as deep as `anchor`.
    pub fn unproject(&self, spot: Pos2, anchor: Vec3) -> Vec3 {
        let offset = (spot - self.area.center()) * self.point_length(anchor);
        self.focus
            + self.forward() * (anchor - self.focus).dot(self.forward())
            + self.rotation * Vec3::new(offset.x, -offset.y, 0.0)
    }

    pub fn ray(&self, spot: Pos2) -> Ray {
        let target = self.unproject(spot, self.focus);
        let origin = if self.is_orthographic { target + self.eye() - self.focus } else { self.eye() };
        Ray { origin, direction: (target - origin).normalize_or(self.forward()) }
    }
}
