//! Strokes as the pointer draws them, and the brush's ring.

use egui::{Modifiers, Pos2};
use glam::Vec3;
use sinew::base::Result;
use sinew::document::Command;
use sinew::document::command::{Blur, Draw, Erase, Path, SelectBrush, Sharpen, Target, Weight};
use sinew::paint::{Dab, Footprint};

use super::drag::Drag;
use crate::ui::camera::Camera;
use crate::ui::editor::Editor;
use crate::ui::settings::{Settings, Tool};
use crate::ui::verbs::Setting;
use crate::ui::{Ring, Wake};

/// The distance between dabs, in radii. Blur builds up with every dab, so it takes fewer.
const DRAW_SPACING: f32 = 0.15;
const BLUR_SPACING: f32 = 0.3;

pub struct Stroke {
    last: Pos2,
    last_pressure: f32,
    spacing: f32,
    /// How far the pointer has yet to go before the next dab.
    to_go: f32,
    /// Where the surface was last met, which gives a dab beside it its size.
    depth: Vec3,
}

impl Stroke {
    pub fn begin(
        editor: &mut Editor,
        settings: &Settings,
        camera: &Camera,
        start: Pos2,
        modifiers: Modifiers,
        wake: Wake,
    ) -> Result<Self> {
        let &Settings { strength, falloff, footprint, mode, accumulate, radius, .. } = settings;
        let path = Path { strength, radius, falloff, footprint, points: &[], pressures: None, view: None, eye: None };
        let (target, invert) = (editor.target(settings), modifiers.command);
        let command = match settings.tool {
            Tool::Select => {
                Command::SelectBrush(SelectBrush { invert, ..SelectBrush::along(Path { strength: 1.0, ..path }) })
            }
            tool if tool == Tool::Blur || modifiers.shift => {
                Command::Blur(Blur { target, across: settings.across, ..Blur::along(path) })
            }
            Tool::Sharpen => Command::Sharpen(Sharpen { target, ..Sharpen::along(path) }),
            // On a mask, erasing takes back what was hidden.
            Tool::Erase if target == Target::Mask => Command::Draw(Draw { target, ..Draw::along(path) }),
            Tool::Erase => Command::Erase(Erase::along(path)),
            _ => {
                let (joint, weight) = (editor.active_name(), Weight::Value(settings.usable(settings.weight)));
                Command::Draw(Draw { joint, target, mode, weight, accumulate, invert, ..Draw::along(path) })
            }
        };
        let blurs = matches!(command, Command::Blur(_) | Command::Sharpen(_));
        match editor.is_dense() {
            true => editor.document.begin_stroke_in_background(&command, move || wake())?,
            false => editor.document.begin_stroke(&command)?,
        }
        let spacing = (radius * if blurs { BLUR_SPACING } else { DRAW_SPACING }).max(1.0);
        let last_pressure = editor.pointer.pressure.unwrap_or(1.0);
        let mut stroke = Self { last: start, last_pressure, spacing, to_go: spacing, depth: camera.focus };
        stroke.dab(editor, settings, camera, start, last_pressure);
        Ok(stroke)
    }

    /// Lays dabs at even steps along the path, however fast the pointer came.
    pub fn extend(&mut self, editor: &mut Editor, settings: &Settings, camera: &Camera, to: Pos2) {
        let pressure = editor.pointer.pressure.unwrap_or(1.0);
        let length = self.last.distance(to);
        while self.to_go <= length {
            let along = self.to_go / length;
            self.dab(
                editor,
                settings,
                camera,
                self.last.lerp(to, along),
                egui::lerp(self.last_pressure..=pressure, along),
            );
            self.to_go += self.spacing;
        }
        self.to_go -= length;
        (self.last, self.last_pressure) = (to, pressure);
    }

    fn dab(&mut self, editor: &mut Editor, settings: &Settings, camera: &Camera, spot: Pos2, pressure: f32) {
        // What lies under a panel is out of sight, and out of reach.
        if !camera.area.contains(spot) {
            return;
        }
        let hit = editor.document.canvas_surface().pick(&camera.ray(spot));
        self.depth = hit.map_or_else(|| camera.unproject(spot, self.depth), |hit| hit.position);
        let radius = settings.radius * camera.point_length(self.depth);
        editor.document.dab(&Dab {
            centre: self.depth,
            hit,
            radius,
            pressure: pressure.clamp(0.0, 1.0),
            view: camera.view(),
        });
    }
}

/// Whether the pointer is a brush just now.
pub fn is_shown(editor: &Editor, settings: &Settings) -> bool {
    match editor.pointer.drag {
        Some(Drag::Stroke(_)) => true,
        Some(_) => false,
        None => editor.pointer.is_over && settings.is_brush(),
    }
}

/// The ring on the surface, and its twin while mirroring.
pub fn rings(editor: &Editor, settings: &Settings, camera: &Camera) -> [Option<Ring>; 2] {
    let Some(hit) = editor.pointer.hit.filter(|_| is_shown(editor, settings)) else { return [None; 2] };
    let posed = editor.document.posed();
    let radius = settings.radius * camera.point_length(hit.position);
    let twin = || {
        let painted = editor.active.filter(|_| settings.tool == Tool::Draw && !editor.paints_mask(settings));
        let map =
            editor.document.subject().ready_mirror_map().filter(|_| editor.document.mirrors(painted.as_slice()))?;
        let corners = hit.corners.into_iter().zip(hit.shares.to_array());
        let images = corners
            .flat_map(|(corner, part)| map.twin(corner).shares().map(move |(point, share)| (point, share * part)));
        posed.between(images).map(|centre| Ring { centre, radius })
    };
    [Some(Ring { centre: hit.position, radius }).filter(|_| settings.footprint != Footprint::Through), twin()]
}

/// A brush setting that follows the pointer sideways.
pub struct Adjustment {
    pub setting: Setting,
    pub start: Pos2,
    original: f32,
    pub grip: Grip,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Grip {
    /// It follows with no button down, until a click.
    Free,
    /// As in Maya, it lasts while its key is held, and follows only while the button is too.
    Key,
    KeyAndButton,
}

impl Adjustment {
    /// How far the pointer goes to take a strength or a weight from 0 to 1.
    const TRAVEL: f32 = 200.0;

    pub fn new(setting: Setting, settings: &Settings, start: Pos2, grip: Grip) -> Self {
        let original = Self::value_of(setting, settings);
        Self { setting, start, original, grip }
    }

    pub fn value_of(setting: Setting, settings: &Settings) -> f32 {
        match setting {
            Setting::Radius => settings.radius,
            Setting::Strength => settings.strength,
            Setting::Weight => settings.weight,
        }
    }

    pub fn follow(&self, settings: &mut Settings, spot: Pos2) {
        let moved = spot.x - self.start.x;
        match self.setting {
            Setting::Radius => settings.set_radius(self.original + moved),
            Setting::Strength => settings.strength = (self.original + moved / Self::TRAVEL).clamp(0.0, 1.0),
            Setting::Weight => settings.weight = settings.usable(self.original + moved / Self::TRAVEL),
        }
    }

    pub fn cancel(&self, settings: &mut Settings) {
        self.follow(settings, self.start);
    }
}
