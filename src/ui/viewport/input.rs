//! Walks a frame's events in the order that they happened, so that nothing depends on how many of
//! them one frame holds.

use std::time::Duration;

use egui::{Context, Event, Key, Modifiers, MouseWheelUnit, Order, Pos2, Rect, TouchPhase};

use super::drag;
use crate::ui::Workspace;
use crate::ui::jobs::Kind;

const ZOOM_PER_NOTCH: f32 = 1.15;
const POINTS_PER_NOTCH: f32 = 40.0;
/// A panel's edge can be dragged from this far inside the viewport.
const PANEL_GRIP: f32 = 6.0;
/// A frame waits so long for dabs in the background, so that a light one shows in the frame that asked for it.
const DAB_PATIENCE: Duration = Duration::from_millis(6);

pub fn take_input(context: &Context, workspace: &mut Workspace, area: Option<Rect>, is_covered: bool, is_typing: bool) {
    let grip = egui::vec2(PANEL_GRIP, if workspace.settings.shows_table { PANEL_GRIP } else { 0.0 });
    let is_free = |spot: Pos2| {
        let is_bare =
            context.layer_id_at(spot).is_none_or(|layer| matches!(layer.order, Order::Background | Order::Tooltip));
        !is_covered && is_bare && area.is_some_and(|area| Rect::from_min_max(area.min, area.max - grip).contains(spot))
    };
    if let Some(editor) = &mut workspace.editor {
        editor.pointer.area = area;
    }
    let (events, modifiers) = context.input(|input| (input.events.clone(), input.modifiers));
    for (place, event) in events.iter().enumerate() {
        let had_dialog = workspace.dialog.is_some();
        match *event {
            Event::Key { key, physical_key, pressed, repeat, modifiers } => {
                let is_blocked =
                    is_covered || is_typing || workspace.dialog.is_some() || workspace.jobs.is_running(Kind::Open);
                if !(pressed && is_blocked) {
                    take_key(workspace, key, physical_key, pressed, repeat, modifiers);
                }
            }
            Event::PointerMoved(spot) => drag::moved(workspace, spot, is_free(spot)),
            Event::PointerButton { pos, button, pressed, modifiers } => {
                drag::moved(workspace, pos, is_free(pos));
                // egui takes the focus from a text field only on a click, and a stroke is a drag.
                if pressed && is_free(pos) {
                    context.memory_mut(|memory| memory.stop_text_input());
                }
                if pressed { drag::pressed(workspace, button, modifiers) } else { drag::released(workspace, button) }
            }
            _ => take_other(workspace, event),
        }
        if !had_dialog && workspace.dialog.is_some() {
            workspace.type_ahead.keep(&events[place + 1..]);
        }
    }
    drag::preview(workspace);
    if let Some(report) = workspace.editor.as_mut().and_then(|editor| editor.document.follow_stroke(DAB_PATIENCE)) {
        workspace.tell(Ok(report));
        context.request_repaint();
    }
    if let Some(editor) = &mut workspace.editor {
        editor.pointer.modifiers = modifiers;
        editor.pointer.is_over &= is_free(editor.pointer.spot) && context.dragged_id().is_none();
    }
    // The panels were drawn before these took effect.
    if !events.is_empty() {
        context.request_repaint();
    }
}

fn take_key(
    workspace: &mut Workspace,
    key: Key,
    physical: Option<Key>,
    pressed: bool,
    repeat: bool,
    modifiers: Modifiers,
) {
    if let Some(editor) = &mut workspace.editor {
        if key == Key::T {
            return editor.pointer.peeks = pressed && modifiers.is_none();
        }
        if !editor.pointer.is_idle() && key != Key::Space {
            return match (pressed, repeat) {
                (true, false) => drag::key_pressed(workspace, key),
                (true, true) => {}
                (false, _) => drag::key_released(workspace),
            };
        }
        if key == Key::Escape && pressed && editor.document.catching_up().is_some() {
            return editor.document.cancel_gesture();
        }
        match (&mut editor.form, key) {
            (_, Key::Enter | Key::Escape) if pressed && editor.retargeting.is_some() => {
                return workspace.end_retargeting(key == Key::Enter);
            }
            (Some(form), Key::Enter) if pressed => return form.is_accepted = true,
            (Some(_), Key::Escape) if pressed => return workspace.cancel_form(),
            _ => {}
        }
    }
    let keymap = workspace.preferences.keymap();
    // On layouts where digits need Shift, the key's place still says what it is.
    let by_place = physical
        .filter(|place| (Key::Num0..=Key::Num9).contains(place))
        .and_then(|place| keymap.verb(place, modifiers));
    if let Some(verb) = keymap.verb(key, modifiers).or(by_place).filter(|verb| pressed && (!repeat || verb.repeats())) {
        workspace.perform(verb);
    }
}

fn take_other(workspace: &mut Workspace, event: &Event) {
    let Some(editor) = &mut workspace.editor else { return };
    let zoom = match *event {
        Event::Touch { phase, force, .. } => {
            return editor.pointer.pressure = force.filter(|_| matches!(phase, TouchPhase::Start | TouchPhase::Move));
        }
        Event::PointerGone => return editor.pointer.is_over = false,
        Event::WindowFocused(false) => {
            editor.pointer.peeks = false;
            return drag::finish(workspace);
        }
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
            ZOOM_PER_NOTCH.powf(-delta.y / POINTS_PER_NOTCH)
        }
        Event::MouseWheel { delta, .. } => ZOOM_PER_NOTCH.powf(-delta.y),
        Event::Zoom(factor) => factor.recip(),
        _ => return,
    };
    let is_free = editor.pointer.is_over && editor.pointer.is_idle() && editor.retargeting.is_none();
    if let Some(camera) = super::panes::pointer_camera(editor, &workspace.settings).filter(|_| is_free) {
        let (area, spot) = (camera.area, editor.pointer.spot);
        let hit = editor.document.posed().pick(&camera.ray(spot));
        let toward = hit.map_or_else(|| camera.unproject(spot, camera.focus), |hit| hit.position);
        editor.viewpoint.zoom(zoom, area.contains(spot).then_some(toward));
    }
}
