//! On a dense mesh, work on all the points leaves the frame thread, and still comes to the same.

use egui::{Key, Modifiers};

use super::Window;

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
        window.drag(Modifiers::NONE, &[window.on_bone("upper_arm.L", 0.2), window.on_bone("forearm.L", 0.8)]);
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
    window.workspace().perform(crate::ui::Verb::Flood);
    assert!(window.has_command_running() && !window.document().has_unsaved_work());
    window.workspace().cancel_form();
    window.finish_jobs();
    assert!(!window.document().has_unsaved_work());
}
