//! Rotating a joint by circling it with the pointer.

use egui::Pos2;
use glam::Vec3;
use sinew::base::JointId;
use sinew::document::Command;
use sinew::document::command::Rotate;

use crate::ui::camera::Camera;
use crate::ui::editor::Editor;

pub struct Rotation {
    joint: JointId,
    pub pivot: Vec3,
    /// The joint's own axes when it began.
    own_axes: [Vec3; 3],
    /// None turns about the line of sight.
    pub axis: Option<usize>,
    last: Pos2,
    /// Clockwise on the screen.
    pub degrees: f32,
}

impl Rotation {
    pub fn new(editor: &Editor, joint: JointId, start: Pos2) -> Self {
        let node = editor.document.character().skeleton.joint(joint).node;
        let place = editor.document.stance().scene_from_node[node.index()];
        let own_axes = Vec3::AXES.map(|axis| place.transform_vector3(axis));
        Self { joint, pivot: place.translation.into(), own_axes, axis: None, last: start, degrees: 0.0 }
    }

    pub fn follow(&mut self, editor: &mut Editor, camera: &Camera, spot: Pos2) {
        let centre = camera.project(self.pivot).unwrap_or(camera.area.center());
        let [from, to] = [self.last, spot].map(|spot| glam::Vec2::new(spot.x - centre.x, spot.y - centre.y));
        self.degrees += from.perp_dot(to).atan2(from.dot(to)).to_degrees();
        self.last = spot;
        self.show(editor, camera);
    }

    pub fn toggle_axis(&mut self, editor: &mut Editor, camera: &Camera, axis: usize) {
        self.axis = Some(axis).filter(|_| self.axis != Some(axis));
        self.show(editor, camera);
    }

    fn show(&self, editor: &mut Editor, camera: &Camera) {
        let axis = self.axis.map_or(camera.forward(), |axis| self.own_axes[axis]);
        preview(editor, self.joint, axis * axis.dot(camera.forward()).signum(), self.degrees);
    }
}

/// A joint that is scaled to nothing cannot turn, and then simply stays.
pub fn preview(editor: &mut Editor, joint: JointId, axis: Vec3, degrees: f32) {
    let command = Command::Rotate(Rotate { joint: editor.joint_name(joint), axis, degrees });
    if editor.document.preview(&command).is_err() {
        editor.document.cancel_gesture();
    }
}
