//! Moving a joint with the pointer.

use egui::Pos2;
use glam::Vec3;
use sinew::base::JointId;
use sinew::document::Command;
use sinew::document::command::Translate;

use crate::ui::camera::Camera;
use crate::ui::editor::Editor;

pub struct Translation {
    joint: JointId,
    pivot: Vec3,
    /// The joint's own axes when it began.
    own_axes: [Vec3; 3],
    /// None moves in the plane of the screen.
    pub axis: Option<usize>,
    start: Pos2,
    pub offset: Vec3,
}

impl Translation {
    pub fn new(editor: &Editor, joint: JointId, start: Pos2) -> Self {
        let place =
            editor.document.stance().scene_from_node[editor.document.character().skeleton.joint(joint).node.index()];
        let own_axes = Vec3::AXES.map(|axis| place.transform_vector3(axis).normalize_or_zero());
        Self { joint, pivot: place.translation.into(), own_axes, axis: None, start, offset: Vec3::ZERO }
    }

    pub fn follow(&mut self, editor: &mut Editor, camera: &Camera, spot: Pos2) {
        let on_screen = camera.unproject(spot, self.pivot) - camera.unproject(self.start, self.pivot);
        self.offset = self.axis.map_or(on_screen, |axis| on_screen.project_onto_normalized(self.own_axes[axis]));
        preview(editor, self.joint, self.offset);
    }

    pub fn toggle_axis(&mut self, editor: &mut Editor, camera: &Camera, axis: usize) {
        self.axis = Some(axis).filter(|_| self.axis != Some(axis));
        self.follow(editor, camera, editor.pointer.spot);
    }
}

/// A joint that is scaled to nothing cannot move, and then simply stays.
pub fn preview(editor: &mut Editor, joint: JointId, offset: Vec3) {
    if editor.document.preview(&Command::Translate(Translate { joint: editor.joint_name(joint), offset })).is_err() {
        editor.document.cancel_gesture();
    }
}
