//! Bones, drawn in front of the mesh and picked on the screen.

use egui::{Color32, Painter, Pos2, Shape, Stroke};
use sinew::base::geometry::distance_to_segment;
use sinew::base::{JointId, least};

use crate::ui::camera::Camera;
use crate::ui::editor::Editor;
use crate::ui::theme;

/// How far from a bone a click still picks it.
pub const PICK_RADIUS: f32 = 10.0;

fn on_screen<'a>(editor: &'a Editor, camera: &'a Camera) -> impl Iterator<Item = (JointId, [Pos2; 2])> + 'a {
    editor.document.character().skeleton.joint_ids().filter_map(|joint| {
        let [head, tail] = editor.bone(joint);
        Some((joint, [camera.project(head)?, camera.project(tail)?]))
    })
}

/// It stops short of the tail, which leaves a joint to the bone that starts there.
pub fn gap(spot: Pos2, [head, tail]: [Pos2; 2]) -> f32 {
    let flat = |spot: Pos2| glam::Vec3::new(spot.x, spot.y, 0.0);
    distance_to_segment(flat(spot), flat(head), flat(head.lerp(tail, 0.9)))
}

pub fn at(editor: &Editor, camera: &Camera, spot: Pos2) -> Option<JointId> {
    let gap = |bone| gap(spot, bone);
    let near = on_screen(editor, camera).filter(|&(_, bone)| gap(bone) < PICK_RADIUS);
    let cost = |&(joint, bone): &(JointId, [Pos2; 2])| {
        let is_idle = !editor.document.rules().deform[joint.index()];
        let depth = (editor.bone(joint)[0] - camera.focus).dot(camera.forward()) / camera.size;
        gap(bone) + 5.0 * f32::from(is_idle) + 8.0 * depth
    };
    least(near, cost).map(|(joint, _)| joint)
}

pub fn draw(painter: &Painter, editor: &Editor, camera: &Camera, offered: Option<JointId>) {
    let rules = editor.document.rules();
    let twin = editor.mirrored_joint();
    let mut bones: Vec<_> = on_screen(editor, camera).collect();
    bones.sort_by_key(|&(joint, _)| (Some(joint) == offered, Some(joint) == editor.active));
    for (joint, bone) in bones {
        let (colour, fill) = match joint {
            _ if Some(joint) == offered => (Color32::WHITE, 0.8),
            _ if Some(joint) == editor.active => (theme::ACCENT, 0.55),
            _ if Some(joint) == twin || editor.selected.contains(&joint) => (theme::ACCENT.gamma_multiply(0.7), 0.2),
            _ if rules.deform[joint.index()] => (Color32::from_white_alpha(165), 0.2),
            _ => (Color32::from_white_alpha(115), 0.0),
        };
        draw_bone(painter, bone, colour, fill);
    }
}

pub fn draw_bone(painter: &Painter, [head, tail]: [Pos2; 2], colour: Color32, fill: f32) {
    let length = head.distance(tail);
    let half_width = (length * 0.06).clamp(0.8, 5.0);
    if length > 2.0 {
        let (waist, across) = (head.lerp(tail, 0.16), (tail - head).normalized().rot90() * half_width);
        let corners = vec![head, waist + across, tail, waist - across];
        // A mitred outline would shoot far past so sharp a tip, so the edges are drawn one by one.
        painter.add(Shape::convex_polygon(corners.clone(), colour.gamma_multiply(fill), Stroke::NONE));
        // The dark line beneath keeps a bone readable on bright skin.
        for stroke in [Stroke::new(2.5, Color32::from_black_alpha(110)), Stroke::new(1.0, colour)] {
            painter
                .extend((0..4).map(|corner| Shape::line_segment([corners[corner], corners[(corner + 1) % 4]], stroke)));
        }
    }
    painter.circle_filled(head, if length > 2.0 { half_width.clamp(1.2, 2.5) } else { 2.0 }, colour);
}
