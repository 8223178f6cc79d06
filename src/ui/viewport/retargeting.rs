//! The source of a retargeting and the character, side by side in one pose.

use std::sync::Arc;

use egui::{Painter, Rect, Ui};
use glam::Quat;
use sinew::base::Bounds;
use sinew::document::Document;
use sinew::raster::HALF_VIEW;
use sinew::surface::Stance;

use super::bones::draw_bone;
use super::panes;
use crate::ui::camera::Camera;
use crate::ui::editor::Editor;
use crate::ui::{Picture, theme};

/// The pane is this many times as high as the character.
const ROOM: f32 = 1.35;

pub fn show(ui: &Ui, editor: &mut Editor, whole: Rect) -> Vec<Picture> {
    let (rotation, halves) = (editor.viewpoint.camera(whole).rotation, panes::halves(whole));
    let (Some(open), ours) = (&editor.retargeting, &editor.document) else { return Vec::new() };
    let (theirs, painter) = (&open.source, ui.painter_at(whole));
    let plan = open.plan.as_ref().ok().filter(|plan| plan.target() == ours.subject());
    let rest = || [theirs, ours].map(|document| document.character().skeleton.rest.clone());
    let [source_pose, own_pose] =
        plan.map_or_else(rest, |plan| plan.poses(&theirs.character().clips[open.clip], open.time.unwrap_or(0.0)));
    let facing = plan.map_or(Quat::IDENTITY, |plan| plan.facing());
    let panes = [(ours, own_pose, rotation, halves[1]), (theirs, source_pose, facing.inverse() * rotation, halves[0])];
    let pictures = panes.map(|(document, pose, rotation, area)| {
        let stance = document.character().stance(pose);
        let camera = following(document, &stance, rotation, area);
        limbs(&painter.with_clip_rect(area), document, &stance, &camera);
        Picture { stance: Arc::new(stance), ..Picture::plain(document, &camera, ui.pixels_per_point()) }
    });
    panes::title_halves(&painter, whole, [&theirs.subject().name, &editor.name]);
    pictures.into()
}

/// Keeps the body in the middle, however far the clip carries it.
fn following(document: &Document, stance: &Stance, rotation: Quat, area: Rect) -> Camera {
    let (character, anatomy) = (document.character(), document.anatomy());
    let is_of_body = |joint: &sinew::base::JointId| anatomy.areas[joint.index()] > 0.0;
    let joints = character.skeleton.joint_ids().filter(is_of_body);
    let body = Bounds::of(joints.map(|joint| stance.joint_position(&character.skeleton, joint)));
    let (skin, size) = (character.surface.bounds, character.surface.size());
    let reach = skin.extent().max_element() * ROOM / 2.0 / area.aspect_ratio().min(1.0).sqrt();
    let focus = Some(body.centre()).filter(|centre| centre.is_finite()).unwrap_or(skin.centre());
    Camera { rotation, focus, distance: reach / HALF_VIEW, is_orthographic: false, size, area }
}

/// The joints that have a role, each joined to the one above it.
fn limbs(painter: &Painter, document: &Document, stance: &Stance, camera: &Camera) {
    let (skeleton, anatomy) = (&document.character().skeleton, document.anatomy());
    let has_role = |&joint: &sinew::base::JointId| anatomy.role(joint).is_some();
    let spot = |joint| camera.project(stance.joint_position(skeleton, joint));
    for joint in skeleton.joint_ids().filter(has_role) {
        if let Some((head, tail)) = anatomy.ancestors(joint).find(has_role).and_then(spot).zip(spot(joint)) {
            draw_bone(painter, [head, tail], theme::ACCENT, 0.3);
        }
    }
}
