//! What a press starts, a move continues and a release ends.

use egui::{Key, Modifiers, PointerButton, Pos2};
use sinew::base::JointId;

use sinew::weights::row;

use super::brush::{Adjustment, Grip, Stroke};
use super::gradient::GradientDrag;
use super::rotate::Rotation;
use super::select::Outline;
use super::skeleton::JointDrag;
use super::translate::Translation;
use super::{bones, gizmo, panes, pins};
use crate::ui::camera::Camera;
use crate::ui::editor::Editor;
use crate::ui::keys::KeySet;
use crate::ui::review::Item;
use crate::ui::settings::{Settings, Tool};
use crate::ui::{Verb, Workspace};

/// A press that moves less than this is a click.
pub const CLICK_SLACK: f32 = 4.0;

pub enum Drag {
    /// A click would pick the joint; a drag does what it would have done anyway.
    Undecided {
        start: Pos2,
        joint: JointId,
        modifiers: Modifiers,
    },
    Navigate(Navigation, PointerButton),
    Stroke(Stroke),
    Gradient(GradientDrag),
    Outline(Outline),
    Gizmo,
    Joint(JointDrag),
    Sample,
    /// A note goes where the button comes up.
    Pin,
    /// These three follow the pointer with no button down, until a click.
    Rotate(Rotation),
    Translate(Translation),
    Adjust(Adjustment),
}

#[derive(Clone, Copy)]
pub enum Navigation {
    Orbit,
    Pan,
    Zoom,
}

fn parts(workspace: &mut Workspace) -> Option<(&mut Editor, &mut Settings, Camera)> {
    let editor = workspace.editor.as_mut()?;
    let camera = panes::pointer_camera(editor, &workspace.settings)?;
    Some((editor, &mut workspace.settings, camera))
}

/// The joint that a click would make active.
pub fn offered_joint(editor: &Editor, settings: &Settings, camera: &Camera) -> Option<JointId> {
    let pointer = &editor.pointer;
    match pointer.drag {
        Some(Drag::Undecided { joint, .. }) => return Some(joint),
        None if pointer.is_over => {}
        _ => return None,
    }
    let bone = || bones::at(editor, camera, pointer.spot);
    let strongest = || {
        let posed = editor.document.posed();
        row::strongest(&posed.weights_at(&posed.pick(&camera.ray(pointer.spot))?))
    };
    match settings.tool {
        Tool::Skeleton => None,
        _ if pointer.modifiers.alt => strongest(),
        // Ctrl-click deselects, and bones lie in front of most points.
        Tool::Select if !settings.is_brush() => None,
        _ if pointer.modifiers.command && !pointer.modifiers.shift => bone(),
        Tool::Pose if !pointer.gizmo.is_hovered() => bone(),
        _ => None,
    }
}

pub fn pressed(workspace: &mut Workspace, button: PointerButton, modifiers: Modifiers) {
    let Some((editor, settings, camera)) = parts(workspace) else { return };
    editor.pointer.modifiers = modifiers;
    match (&editor.pointer.drag, button) {
        (Some(Drag::Adjust(held)), PointerButton::Primary) if held.grip == Grip::Key => {
            let dragged = Adjustment::new(held.setting, settings, editor.pointer.spot, Grip::KeyAndButton);
            editor.pointer.drag = Some(Drag::Adjust(dragged));
        }
        (Some(Drag::Rotate(_) | Drag::Translate(_) | Drag::Adjust(_)), PointerButton::Primary) => finish(workspace),
        (Some(Drag::Navigate(..)), _) => {}
        (Some(_), PointerButton::Secondary) => cancel(workspace),
        (None, _) if editor.retargeting.is_some() => {
            editor.pointer.drag = editor.pointer.is_over.then_some(Drag::Navigate(Navigation::Orbit, button))
        }
        // The pane of earlier weights only turns the view.
        (None, PointerButton::Primary) if !camera.area.contains(editor.pointer.spot) && !modifiers.alt => {}
        (None, PointerButton::Primary) if editor.pointer.is_over => {
            let start = editor.pointer.spot;
            if settings.tool == Tool::Pose && modifiers.is_none() && gizmo::grab(editor, &camera) {
                editor.pointer.drag = Some(Drag::Gizmo);
                return workspace.suspend_form();
            }
            match offered_joint(editor, settings, &camera) {
                Some(joint) => editor.pointer.drag = Some(Drag::Undecided { start, joint, modifiers }),
                None => begin(workspace, start, modifiers),
            }
        }
        (None, PointerButton::Middle | PointerButton::Secondary) if editor.pointer.is_over => {
            let navigation = match (button, modifiers.alt) {
                (PointerButton::Secondary, true) => Navigation::Zoom,
                (_, true) => Navigation::Pan,
                _ if modifiers.shift => Navigation::Pan,
                _ => Navigation::Orbit,
            };
            editor.pointer.drag = Some(Drag::Navigate(navigation, button));
        }
        _ => {}
    }
}

/// Starts what the left button does, from where it went down.
fn begin(workspace: &mut Workspace, start: Pos2, modifiers: Modifiers) {
    // Painting goes on from what a tool previews; a new selection has the tool tried again.
    match workspace.settings.tool {
        _ if modifiers.alt => {}
        Tool::Select if workspace.settings.is_brush() => workspace.suspend_form(),
        Tool::Select | Tool::Pose | Tool::Sample | Tool::Note | Tool::Skeleton => {}
        Tool::Draw | Tool::Blur | Tool::Sharpen | Tool::Gradient | Tool::Erase => {
            workspace.keep_form();
            let Some(editor) = &workspace.editor else { return };
            // A stray click must not throw away a long bind.
            if editor.form.is_some() {
                return;
            }
            if editor.is_dense() && editor.document.subject().ready_mirror_map().is_none() {
                return workspace.inform("The character is still being prepared".to_owned());
            }
        }
    }
    let wake = workspace.waker();
    let Some((editor, settings, camera)) = parts(workspace) else { return };
    let drag = match settings.tool {
        _ if modifiers.alt => Ok(Some(Drag::Navigate(Navigation::Orbit, PointerButton::Primary))),
        Tool::Pose => Ok(None),
        Tool::Skeleton => Ok(JointDrag::begin(editor, &camera, start, modifiers).map(Drag::Joint)),
        Tool::Note => Ok(Some(Drag::Pin)),
        Tool::Sample => Ok(Some(Drag::Sample)),
        Tool::Gradient if !modifiers.shift => {
            Ok(Some(Drag::Gradient(GradientDrag::new(editor, &camera, start, modifiers.command))))
        }
        Tool::Select if !settings.is_brush() => {
            Ok(Some(Drag::Outline(Outline::new(start, &settings.select, modifiers))))
        }
        Tool::Draw | Tool::Blur | Tool::Sharpen | Tool::Gradient | Tool::Erase | Tool::Select => {
            Stroke::begin(editor, settings, &camera, start, modifiers, wake).map(|stroke| Some(Drag::Stroke(stroke)))
        }
    };
    match drag {
        Ok(drag) => editor.pointer.drag = drag,
        Err(error) => return workspace.tell(Err(error)),
    }
    if matches!(editor.pointer.drag, Some(Drag::Sample)) {
        sample(workspace);
    }
}

pub fn moved(workspace: &mut Workspace, spot: Pos2, is_over: bool) {
    let Some((editor, ..)) = parts(workspace) else { return };
    let step = spot - std::mem::replace(&mut editor.pointer.spot, spot);
    editor.pointer.is_over = is_over;
    if let Some(Drag::Undecided { start, modifiers, .. }) = editor.pointer.drag
        && start.distance(spot) > CLICK_SLACK
    {
        editor.pointer.drag = None;
        begin(workspace, start, modifiers);
    }
    let Some((editor, settings, camera)) = parts(workspace).filter(|_| step != egui::Vec2::ZERO) else { return };
    let mut drag = editor.pointer.drag.take();
    match &mut drag {
        Some(Drag::Navigate(Navigation::Orbit, _)) if settings.tool != Tool::Skeleton => editor.viewpoint.orbit(step),
        Some(Drag::Navigate(Navigation::Orbit | Navigation::Pan, _)) => editor.viewpoint.pan(step, &camera),
        Some(Drag::Navigate(Navigation::Zoom, _)) => editor.viewpoint.zoom((-(step.x + step.y) * 0.005).exp(), None),
        Some(Drag::Stroke(stroke)) => stroke.extend(editor, settings, &camera, spot),
        Some(Drag::Gradient(gradient)) => gradient.end = spot,
        Some(Drag::Outline(outline)) => outline.extend(spot),
        Some(Drag::Translate(translation)) => translation.follow(editor, &camera, spot),
        Some(Drag::Gizmo) => gizmo::drag(editor, &camera),
        Some(Drag::Rotate(rotation)) => rotation.follow(editor, &camera, spot),
        Some(Drag::Adjust(Adjustment { grip: Grip::Key, .. })) => {}
        Some(Drag::Adjust(adjustment)) => adjustment.follow(settings, spot),
        Some(Drag::Undecided { .. } | Drag::Sample | Drag::Pin | Drag::Joint(_)) | None => {}
    }
    editor.pointer.drag = drag;
    if matches!(editor.pointer.drag, Some(Drag::Sample)) {
        sample(workspace);
    }
}

/// A gradient and a snap go over much of the mesh, so they are worked out once a frame and not once an event.
pub fn preview(workspace: &mut Workspace) {
    let Some((editor, settings, camera)) = parts(workspace) else { return };
    if let Some(Drag::Joint(drag)) = &editor.pointer.drag {
        editor.rigging.pending = drag.command(editor, settings, &camera);
    }
    let (joint, target) = (editor.active_name(), editor.target(settings));
    let Some(Drag::Gradient(gradient)) = &mut editor.pointer.drag else { return };
    let Some(command) = gradient.next_command(joint, target, settings, &camera) else { return };
    if let Err(error) = workspace.preview_drag(command) {
        cancel(workspace);
        workspace.tell(Err(error));
    }
}

pub fn released(workspace: &mut Workspace, button: PointerButton) {
    let Some(editor) = &mut workspace.editor else { return };
    match editor.pointer.drag {
        Some(Drag::Adjust(Adjustment { grip: ref mut grip @ Grip::KeyAndButton, .. })) => *grip = Grip::Key,
        Some(Drag::Navigate(_, held)) if held == button => editor.pointer.drag = None,
        Some(Drag::Navigate(..) | Drag::Rotate(_) | Drag::Translate(_) | Drag::Adjust(_)) | None => {}
        Some(_) if button != PointerButton::Primary => {}
        Some(Drag::Undecided { joint, .. }) => {
            editor.pointer.drag = None;
            editor.activate(joint);
            workspace.notice = None;
        }
        Some(_) => finish(workspace),
    }
}

pub fn key_pressed(workspace: &mut Workspace, key: Key) {
    let Some((editor, _, camera)) = parts(workspace) else { return };
    let mut drag = editor.pointer.drag.take();
    match (&mut drag, [Key::X, Key::Y, Key::Z].iter().position(|&axis| axis == key)) {
        (Some(Drag::Rotate(rotation)), Some(axis)) => rotation.toggle_axis(editor, &camera, axis),
        (Some(Drag::Translate(translation)), Some(axis)) => translation.toggle_axis(editor, &camera, axis),
        _ => {}
    }
    editor.pointer.drag = drag;
    match key {
        Key::Escape => cancel(workspace),
        Key::Enter => finish(workspace),
        _ => {}
    }
}

pub fn key_released(workspace: &mut Workspace) {
    let is_held = |drag: &mut Drag| matches!(drag, Drag::Adjust(adjustment) if adjustment.grip != Grip::Free);
    workspace.editor.iter_mut().for_each(|editor| drop(editor.pointer.drag.take_if(is_held)));
}

pub fn finish(workspace: &mut Workspace) {
    preview(workspace);
    let Some((editor, settings, camera)) = parts(workspace) else { return };
    match (editor.pointer.is_editing(), editor.pointer.drag.take()) {
        (true, _) => {
            let report = workspace.finish_drag();
            workspace.tell(Ok(report));
        }
        (_, Some(Drag::Outline(outline))) => {
            outline.command(editor, &settings.select, &camera).iter().for_each(|command| workspace.apply(command))
        }
        (_, Some(Drag::Joint(_))) => {
            editor.rigging.pending.take().into_iter().for_each(|command| workspace.run(command))
        }
        (_, Some(Drag::Pin)) => {
            let (posed, spot) = (editor.document.posed(), editor.pointer.spot);
            match (pins::at(editor, &camera, spot), posed.pick(&camera.ray(spot))) {
                (Some(number), _) => workspace.show_item(Item::Note(number)),
                (None, Some(hit)) => workspace.begin_note(Some(hit.position)),
                (None, None) => {}
            }
        }
        _ => {}
    }
}

fn cancel(workspace: &mut Workspace) {
    if workspace.has_dragged_form() {
        workspace.cancel_form();
    }
    let Some(editor) = &mut workspace.editor else { return };
    match (editor.pointer.is_editing(), editor.pointer.drag.take()) {
        (true, _) => editor.document.cancel_gesture(),
        (_, Some(Drag::Joint(_))) => editor.rigging.pending = None,
        (_, Some(Drag::Adjust(adjustment))) => adjustment.cancel(&mut workspace.settings),
        _ => {}
    }
}

/// The verbs that act where the pointer is.
pub fn perform(workspace: &mut Workspace, verb: Verb) {
    if matches!(verb, Verb::Rotate | Verb::Move) {
        workspace.suspend_form();
    }
    let grip = if workspace.preferences.key_set == KeySet::Maya { Grip::Key } else { Grip::Free };
    let Some((editor, settings, _)) = parts(workspace) else { return };
    let spot = editor.pointer.spot;
    match verb {
        Verb::Adjust(setting) => {
            editor.pointer.drag = Some(Drag::Adjust(Adjustment::new(setting, settings, spot, grip)))
        }
        Verb::Rotate => {
            editor.pointer.drag = editor.active.map(|joint| Drag::Rotate(Rotation::new(editor, joint, spot)))
        }
        Verb::Move => {
            editor.pointer.drag = editor.active.map(|joint| Drag::Translate(Translation::new(editor, joint, spot)))
        }
        _ => sample(workspace),
    }
}

fn sample(workspace: &mut Workspace) {
    let Some((editor, settings, camera)) = parts(workspace) else { return };
    let posed = editor.document.posed();
    let hit = posed
        .pick(&camera.ray(editor.pointer.spot))
        .filter(|hit| editor.pointer.is_over && posed.surface.part(hit.part).is_skinned);
    let said = match hit.zip(editor.active) {
        Some((hit, joint)) => {
            settings.weight = row::weight(&posed.weights_at(&hit), joint).min(1.0);
            format!("The brush weight is now {:.3}", settings.weight)
        }
        None => "Point at the skin to sample its weight".to_owned(),
    };
    workspace.inform(said);
}
