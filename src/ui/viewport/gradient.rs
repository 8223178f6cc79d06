//! A gradient as the pointer drags it.

use egui::Pos2;
use glam::Vec3;
use sinew::document::Command;
use sinew::document::command::{Gradient, Target, Weight};

use crate::ui::camera::Camera;
use crate::ui::editor::Editor;
use crate::ui::settings::Settings;

/// A shorter drag has no direction to speak of.
const SHORTEST: f32 = 3.0;

pub struct GradientDrag {
    pub start: Pos2,
    pub end: Pos2,
    from: Vec3,
    invert: bool,
    previewed: Option<Pos2>,
}

impl GradientDrag {
    pub fn new(editor: &Editor, camera: &Camera, start: Pos2, invert: bool) -> Self {
        let hit = editor.document.posed().pick(&camera.ray(start));
        let from = hit.map_or_else(|| camera.unproject(start, camera.focus), |hit| hit.position);
        Self { start, end: start, from, invert, previewed: None }
    }

    /// The command for the drag as it stands, unless that is already on show.
    pub fn next_command(
        &mut self,
        joint: Option<String>,
        target: Target,
        settings: &Settings,
        camera: &Camera,
    ) -> Option<Command> {
        if self.start.distance(self.end) < SHORTEST || self.previewed.replace(self.end) == Some(self.end) {
            return None;
        }
        let (gradient, view) = (&settings.gradient, camera.view());
        Some(Command::Gradient(Gradient {
            joint,
            target,
            shape: gradient.shape,
            from: self.from,
            to: camera.unproject(self.end, self.from),
            mode: settings.mode,
            weight: Weight::Value(settings.usable(settings.weight)),
            end_weight: gradient.ramps.then(|| settings.usable(gradient.end_weight)),
            strength: settings.strength,
            falloff: gradient.falloff,
            reach: gradient.reach,
            invert: self.invert,
            view: Some(view.direction),
            eye: view.eye,
        }))
    }
}
