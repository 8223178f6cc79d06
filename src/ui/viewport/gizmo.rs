//! The Pose tool's rings and arrows.

use egui::epaint::{Mesh, Vertex, WHITE_UV};
use egui::{Painter, Rgba};
use glam::{DQuat, DVec3, Quat, Vec3};
use sinew::skeleton::Transform as JointTransform;
use transform_gizmo_egui::math::Transform;
use transform_gizmo_egui::{Gizmo, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoVisuals};

use super::drag::Drag;
use super::{rotate, translate};
use crate::ui::camera::Camera;
use crate::ui::editor::Editor;

#[derive(Default)]
pub struct Rings {
    gizmo: Gizmo,
    /// The joint's rotation in the scene when the drag began, and now.
    turned: [Quat; 2],
    /// Likewise, its position.
    moved: [Vec3; 2],
    /// Whether it shows arrows, and not rings.
    pub moves: bool,
}

impl Rings {
    pub fn is_hovered(&self) -> bool {
        self.gizmo.is_focused()
    }
}

/// Takes hold of the ring under the pointer, if there is one.
pub fn grab(editor: &mut Editor, camera: &Camera) -> bool {
    update(editor, camera, false, false);
    update(editor, camera, true, true);
    editor.pointer.gizmo.is_hovered()
}

pub fn drag(editor: &mut Editor, camera: &Camera) {
    update(editor, camera, false, true);
    let [start, now] = editor.pointer.gizmo.turned;
    let (axis, angle) = (now * start.inverse()).normalize().to_axis_angle();
    let [from, to] = editor.pointer.gizmo.moved;
    match editor.active {
        Some(joint) if editor.pointer.gizmo.moves => translate::preview(editor, joint, to - from),
        Some(joint) => rotate::preview(editor, joint, axis, angle.to_degrees()),
        None => {}
    }
}

pub fn draw(painter: &Painter, editor: &mut Editor, camera: &Camera) {
    if editor.active.is_none() || matches!(editor.pointer.drag, Some(Drag::Rotate(_) | Drag::Translate(_))) {
        return;
    }
    update(editor, camera, false, matches!(editor.pointer.drag, Some(Drag::Gizmo)));
    let shapes = editor.pointer.gizmo.gizmo.draw();
    let vertex = |(spot, [red, green, blue, alpha]): ([f32; 2], [f32; 4])| Vertex {
        pos: spot.into(),
        uv: WHITE_UV,
        color: Rgba::from_rgba_premultiplied(red, green, blue, alpha).into(),
    };
    let vertices = shapes.vertices.into_iter().zip(shapes.colors).map(vertex).collect();
    painter.add(Mesh { indices: shapes.indices, vertices, ..Mesh::default() });
}

fn update(editor: &mut Editor, camera: &Camera, drag_started: bool, dragging: bool) {
    let Some(joint) = editor.active else { return };
    let node = editor.document.character().skeleton.joint(joint).node;
    let place = JointTransform::from_matrix(&editor.document.stance().scene_from_node[node.index()]);
    let (pointer, (near, far)) = (&mut editor.pointer, camera.depth_range());
    let rings = &mut pointer.gizmo;
    if !dragging {
        (rings.turned, rings.moved) = ([place.rotation; 2], [place.translation; 2]);
    }
    rings.gizmo.update_config(GizmoConfig {
        view_matrix: camera.view_from_scene().as_dmat4().into(),
        projection_matrix: camera.projection(near, far).as_dmat4().into(),
        viewport: camera.area,
        modes: if rings.moves { GizmoMode::all_translate() } else { GizmoMode::all_rotate() },
        orientation: GizmoOrientation::Local,
        visuals: GizmoVisuals { stroke_width: 3.0, gizmo_size: 64.0, ..GizmoVisuals::default() },
        ..GizmoConfig::default()
    });
    let target = Transform::from_scale_rotation_translation(
        DVec3::ONE,
        rings.turned[1].as_dquat(),
        if rings.moves { rings.moved[1] } else { place.translation }.as_dvec3(),
    );
    let interaction =
        GizmoInteraction { cursor_pos: pointer.spot.into(), hovered: pointer.is_over, drag_started, dragging };
    if let Some(moved) = rings.gizmo.update(interaction, &[target]).and_then(|(_, moved)| moved.first().copied()) {
        rings.turned[1] = DQuat::from(moved.rotation).as_quat().normalize();
        rings.moved[1] = DVec3::from(moved.translation).as_vec3();
    }
}
