//! The skeleton editor: the bind pose from the front and the side, with joints to drag.

use egui::{Color32, Modifiers, Painter, Pos2, Rect, Ui};
use glam::Vec3;
use sinew::base::{JointId, least};
use sinew::document::Command;
use sinew::document::command::{AddJoint, MoveJoint};
use sinew::rig::edit::Bone;

use super::bones::{self, PICK_RADIUS, draw_bone};
use super::drag::CLICK_SLACK;
use super::{overlay, panes};
use crate::ui::camera::Camera;
use crate::ui::editor::Editor;
use crate::ui::settings::Settings;
use crate::ui::{Picture, theme};

#[derive(Clone, Copy, PartialEq)]
enum Grip {
    Head,
    Tail,
    /// The bone between them, which moves both.
    Shaft,
}

pub struct JointDrag {
    start: Pos2,
    /// None draws a new bone.
    held: Option<(Bone, Grip)>,
}

impl JointDrag {
    /// Makes what it takes hold of the active bone.
    pub fn begin(editor: &mut Editor, camera: &Camera, start: Pos2, modifiers: Modifiers) -> Option<Self> {
        if modifiers.command {
            return Some(Self { start, held: None });
        }
        let (joint, grip) = grip_at(editor, camera, start)?;
        editor.activate(joint);
        Some(Self { start, held: Some((editor.document.bones()[joint.index()].clone(), grip)) })
    }

    /// What it would do if it ended here.
    pub fn command(&self, editor: &Editor, settings: &Settings, camera: &Camera) -> Option<Command> {
        let (spot, mirror) = (editor.pointer.spot, Some(settings.mirrors_joints));
        let is_click = self.start.distance(spot) <= CLICK_SLACK;
        let placed = |place: Vec3, along: Vec3| {
            settings.snaps_joints.then(|| snapped(editor, camera, place, along)).flatten().unwrap_or(place)
        };
        let Some((bone, grip)) = &self.held else {
            let parent = editor.active.map(|joint| &editor.document.bones()[joint.index()]);
            let anchor = parent.map_or(editor.document.character().surface.bounds.centre(), |parent| parent.tail);
            let [from, to] = [self.start, spot].map(|spot| camera.unproject(spot, anchor));
            let head = if is_click { parent?.tail } else { placed(from, to - from) };
            let tail = placed(camera.unproject(spot, head), to - if is_click { head } else { from });
            let (name, parent) = (free_name(editor), parent.map(|parent| parent.name.clone()));
            let head = Some(head).filter(|_| !is_click);
            return Some(Command::AddJoint(AddJoint { name, parent, head, tail, mirror, ..AddJoint::default() }));
        };
        let shift = camera.unproject(spot, bone.head) - camera.unproject(self.start, bone.head);
        let moved = |end: Vec3, other: Grip| (*grip != other).then(|| placed(end + shift, bone.tail - bone.head));
        let (head, tail) = (moved(bone.head, Grip::Tail), moved(bone.tail, Grip::Head));
        (!is_click).then(|| Command::MoveJoint(MoveJoint { joint: bone.name.clone(), head, tail, snap: false, mirror }))
    }
}

/// In the limb that is seen at the place, or else the one nearest to it.
fn snapped(editor: &Editor, camera: &Camera, place: Vec3, along: Vec3) -> Option<Vec3> {
    let document = &editor.document;
    let near = document.limb_middle(place, along);
    let lies_there = |middle: &Vec3| (*middle - place).reject_from(camera.forward()).length() < 0.05 * camera.size;
    let seen = || document.limb_middle(document.posed().pick(&camera.ray(camera.project(place)?))?.position, along);
    near.filter(lies_there).or_else(seen).or(near)
}

/// Mirroring may add a side to the name, so that is left free too.
fn free_name(editor: &Editor) -> String {
    let is_free =
        |name: &String| editor.document.bones().iter().all(|bone| bone.name.split('.').next() != Some(name.as_str()));
    (1..).map(|number| format!("bone{number}")).find(is_free).unwrap_or_default()
}

/// Joints go before bones, heads before tails, and of those that cover each other, the active bone's or the nearest.
fn grip_at(editor: &Editor, camera: &Camera, spot: Pos2) -> Option<(JointId, Grip)> {
    let grips = editor.document.bones().iter().enumerate().filter_map(|(joint, bone)| {
        let (joint, [head, tail]) = (JointId::new(joint), [camera.project(bone.head)?, camera.project(bone.tail)?]);
        let depth = (bone.head - camera.focus).dot(camera.forward()) / camera.size;
        let bias = 4.0 * depth - f32::from(editor.active == Some(joint));
        let gaps = [
            (Grip::Head, head.distance(spot), 0.0),
            (Grip::Tail, tail.distance(spot), 2.0),
            (Grip::Shaft, bones::gap(spot, [head, tail]), 2.0 * PICK_RADIUS),
        ];
        let near = gaps.into_iter().filter(|&(_, gap, _)| gap < PICK_RADIUS);
        Some(near.map(move |(grip, gap, cost)| (joint, grip, gap + cost + bias)))
    });
    least(grips.flatten(), |grip| grip.2).map(|(joint, grip, _)| (joint, grip))
}

pub fn show(ui: &Ui, editor: &mut Editor, settings: &Settings, whole: Rect) -> Vec<Picture> {
    editor.pointer.hit = None;
    let (cameras, bones) = (panes::flat_cameras(editor, whole), editor.shown_bones());
    let (pointer, active) = (&editor.pointer, editor.active_name());
    let hovered =
        cameras.iter().find(|camera| pointer.is_over && pointer.is_idle() && camera.area.contains(pointer.spot));
    let hovered =
        hovered.filter(|_| !pointer.modifiers.command).and_then(|camera| grip_at(editor, camera, pointer.spot));
    let hovered = hovered.map(|(joint, grip)| (editor.joint_name(joint), grip));
    for camera in &cameras {
        let painter = ui.painter_at(camera.area);
        let (last, first): (Vec<_>, Vec<_>) = bones.iter().partition(|bone| Some(&bone.name) == active.as_ref());
        for bone in first.into_iter().chain(last) {
            let colour = match &bone.name {
                name if Some(name) == active.as_ref() => theme::ACCENT,
                name if editor.rigging.doubtful.contains(name) => theme::WARNING,
                _ => theme::NOTE,
            };
            let grip = hovered.as_ref().filter(|hovered| hovered.0 == bone.name).map(|hovered| hovered.1);
            draw(&painter, camera, bone, colour, grip);
        }
    }
    let painter = ui.painter_at(whole);
    panes::title_halves(&painter, whole, ["Front", "Side"]);
    hovered.iter().for_each(|(name, _)| overlay::tag(&painter, pointer.spot, name));
    let picture = |camera| Picture {
        wireframe: settings.wireframe,
        ..Picture::plain(&editor.document, camera, ui.pixels_per_point())
    };
    cameras.iter().map(picture).collect()
}

fn draw(painter: &Painter, camera: &Camera, bone: &Bone, colour: Color32, hovered: Option<Grip>) {
    let Some((head, tail)) = camera.project(bone.head).zip(camera.project(bone.tail)) else { return };
    let lit = |grip| if hovered == Some(grip) { Color32::WHITE } else { colour };
    draw_bone(painter, [head, tail], lit(Grip::Shaft), 0.55);
    for (spot, grip) in [(tail, Grip::Tail), (head, Grip::Head)] {
        let radius = (0.12 * head.distance(tail)).clamp(2.0, 4.5) + f32::from(hovered == Some(grip));
        painter.circle(spot, radius, lit(grip), (1.0, theme::WELL));
    }
    // The active bone shows its roll by its own X and Z.
    if colour == theme::ACCENT {
        let middle = bone.head.midpoint(bone.tail);
        for (axis, colour) in [(Vec3::X, theme::ERROR), (Vec3::Z, Color32::from_rgb(60, 110, 255))] {
            let tip = middle + bone.frame().transform_vector3(axis) * 26.0 * camera.point_length(middle);
            painter.extend(
                camera.project(tip).map(|tip| egui::Shape::line_segment([head.lerp(tail, 0.5), tip], (2.0, colour))),
            );
        }
    }
}
