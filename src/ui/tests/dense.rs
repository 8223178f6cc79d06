//! On a dense mesh, work on all the points leaves the frame thread, and still comes to the same.

use egui::{Event, Key, Modifiers};

use super::{Window, button};
use crate::ui::Verb;
use crate::ui::form_kinds::FormKind;

fn dense() -> Window {
    let mut window = Window::new();
    window.workspace().editor.as_mut().unwrap().dense_from = 0;
    window.document().subject().mirror_map();
    window
}

#[test]
fn keys_given_at_once_and_a_dragged_gradient_give_the_same_weights_and_steps() {
    let windows = [Window::new(), dense()].map(|mut window| {
        window.0.key_press_modifiers(Modifiers::SHIFT, Key::N);
        window.0.key_press_modifiers(Modifiers::SHIFT, Key::A);
        window.0.key_press_modifiers(Modifiers::COMMAND, Key::X);
        window.0.key_press_modifiers(Modifiers::ALT, Key::A);
        (0..2).for_each(|_| window.finish_jobs());
        window.press(Modifiers::NONE, Key::G);
        stroke_down_the_arm(&mut window);
        window.finish_jobs();
        window
    });
    let [light, dense] = windows.each_ref().map(Window::document);
    assert_eq!(Vec::from_iter(light.steps(true)), Vec::from_iter(dense.steps(true)));
    assert!(light.weights() == dense.weights() && *dense.weights() != dense.character().weights);
}

#[test]
fn a_flood_does_not_hold_up_the_frame_and_can_be_cancelled() {
    let mut window = dense();
    window.workspace().perform(Verb::Flood);
    assert!(window.has_command_running() && !window.document().has_unsaved_work());
    window.workspace().cancel_form();
    window.finish_jobs();
    assert!(!window.document().has_unsaved_work());
}

fn stroke_down_the_arm(window: &mut Window) {
    window.drag(Modifiers::NONE, &[window.on_bone("upper_arm.L", 0.2), window.on_bone("forearm.L", 0.8)]);
}

#[test]
fn strokes_in_the_background_paint_the_same_even_if_a_command_follows_at_once() {
    let windows = [Window::new(), dense()].map(|mut window| {
        stroke_down_the_arm(&mut window);
        window.press(Modifiers::NONE, Key::B);
        stroke_down_the_arm(&mut window);
        window.press(Modifiers::COMMAND, Key::Z);
        window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        window.finish_jobs();
        window
    });
    let [light, dense] = windows.each_ref().map(Window::document);
    assert_eq!(Vec::from_iter(dense.steps(true)), ["Blur", "Draw"]);
    assert!(light.weights() == dense.weights() && *dense.weights() != dense.character().weights);
}

#[test]
fn escape_takes_back_a_stroke_that_is_still_catching_up() {
    let mut window = dense();
    let spot = window.on_bone("forearm.L", 0.5);
    let escape =
        Event::Key { key: Key::Escape, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
    window.send([button(spot, true, Modifiers::NONE), button(spot, false, Modifiers::NONE), escape]);
    window.finish_jobs();
    assert!(!window.document().has_unsaved_work() && window.document().undo_label().is_none());
    window.drag(Modifiers::NONE, &[spot]);
    window.finish_jobs();
    assert!(window.document().has_unsaved_work());
}

#[test]
fn an_open_tool_comes_back_after_a_long_command_and_the_table_follows() {
    let mut window = dense();
    window.workspace().perform(Verb::ToggleTable);
    window.workspace().perform(Verb::Start(FormKind::Smooth));
    window.finish_jobs();
    window.workspace().perform(Verb::SelectAll);
    assert!(window.has_command_running());
    (0..2).for_each(|_| window.finish_jobs());
    assert_eq!(window.editor().table.sheet.rows.len(), window.document().weights().point_count());
    window.press(Modifiers::NONE, Key::Enter);
    window.finish_jobs();
    assert_eq!(Vec::from_iter(window.document().steps(true)), ["Smooth", "Select"]);
}
