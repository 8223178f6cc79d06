//! Which points a dab reaches, and how strongly.

use glam::Vec3;

use super::touch::Touch;
use super::{Canvas, Falloff, Footprint, Obstacle, Touches, View};
use crate::base::{Bounds, PointId};
use crate::surface::Hit;

/// One print of the brush, in the scene as posed.
#[derive(Clone, Copy, Debug)]
pub struct Dab {
    pub centre: Vec3,
    /// The surface under the centre. Only the through footprint does without.
    pub hit: Option<Hit>,
    pub radius: f32,
    pub pressure: f32,
    pub view: View,
}

/// What stays the same through a stroke.
#[derive(Clone, Copy, Debug)]
pub struct Tip {
    pub footprint: Footprint,
    pub falloff: Falloff,
    pub strength: f32,
    pub weight: f32,
}

impl Tip {
    pub fn touches(&self, canvas: &Canvas, dab: &Dab) -> Touches {
        let posed = &canvas.posed;
        let is_on_prop = dab.hit.is_some_and(|hit| !posed.surface.part(hit.part).is_skinned);
        let distances: Vec<(PointId, f32)> = match (self.footprint, &dab.hit) {
            (Footprint::Through, _) => through(canvas, dab),
            (_, None) => return Touches::none(Obstacle::NoSurface),
            (Footprint::Surface, Some(_)) if is_on_prop => Vec::new(),
            (Footprint::Surface, Some(hit)) => posed.along_surface(hit, dab.radius),
            (Footprint::Sphere, Some(_)) => posed.points_where(
                |bounds| bounds.distance_to(dab.centre) < dab.radius,
                |place| Some(place.distance(dab.centre)).filter(|&distance| distance < dab.radius),
            ),
        };
        let touch = |distance: f32| Touch {
            amount: self.falloff.at(distance / dab.radius) * self.strength * dab.pressure,
            weight: self.weight,
        };
        let touch_at = |place: Vec3| {
            let seen = if self.footprint == Footprint::Through { dab.view.flatten(place, dab.centre)? } else { place };
            Some(touch(seen.distance(dab.centre)))
        };
        let direct = distances.into_iter().map(|(point, distance)| (point, touch(distance)));
        let if_none = if is_on_prop { Obstacle::Prop } else { Obstacle::NoPoints };
        Touches::new(canvas, direct, touch_at, dab.hit.map(|hit| hit.part), if_none)
    }
}

fn through(canvas: &Canvas, dab: &Dab) -> Vec<(PointId, f32)> {
    let flatten = |place: Vec3| dab.view.flatten(place, dab.centre);
    let reaches = |bounds: &Bounds| {
        // A box that reaches behind the eye could cover any part of the screen.
        let outline = bounds.corners().try_fold(Bounds::EMPTY, |outline, corner| Some(outline.with(flatten(corner)?)));
        outline.is_none_or(|outline| outline.distance_to(dab.centre) < dab.radius)
    };
    canvas.posed.points_where(reaches, |place| Some(flatten(place)?.distance(dab.centre)))
}
