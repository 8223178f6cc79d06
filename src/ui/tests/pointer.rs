//! What the pointer does in the viewport.

use egui::{Event, Key, Modifiers, Pos2, vec2};
use sinew::weights::row;

use super::{Window, button};

const NONE: Modifiers = Modifiers::NONE;

fn down_the_leg(window: &Window) -> [Pos2; 2] {
    [window.on_bone("thigh.L", 0.2), window.on_bone("shin.L", 0.6)]
}

fn most_on_leg(window: &Window) -> f32 {
    let (document, forearm) = (window.document(), window.joint("forearm.L"));
    let surface = &document.character().surface;
    let leg = surface.point_ids().filter(|&point| surface.position(point).y < 0.8);
    leg.map(|point| row::weight(document.weights().row(point), forearm)).fold(0.0, f32::max)
}

#[test]
fn a_stroke_is_the_same_at_any_speed_and_is_one_undo_step() {
    let (mut fast, mut slow) = (Window::new(), Window::new());
    let [from, to] = down_the_leg(&fast);
    fast.drag(NONE, &[from, to]);
    slow.send([button(from, true, NONE)]);
    (1..=37).for_each(|step| slow.send([Event::PointerMoved(from.lerp(to, step as f32 / 37.0))]));
    slow.send([button(to, false, NONE)]);
    assert!(most_on_leg(&fast) > 0.45);
    assert!(
        fast.document()
            .weights()
            .rows()
            .zip(slow.document().weights().rows())
            .all(|(a, b)| row::difference(a, b) < 1e-3)
    );
    slow.press(Modifiers::COMMAND, Key::Z);
    assert!(!slow.document().has_unsaved_work() && slow.document().undo_label().is_none());
}

#[test]
fn pen_pressure_scales_the_stroke() {
    let mut window = Window::new();
    let path = down_the_leg(&window);
    window.send([Event::Touch {
        device_id: egui::TouchDeviceId(0),
        id: egui::TouchId(0),
        phase: egui::TouchPhase::Start,
        pos: path[0],
        force: Some(0.2),
    }]);
    window.drag(NONE, &path);
    assert!((0.09..=0.1).contains(&most_on_leg(&window)));
}

#[test]
fn ctrl_inverts_shift_blurs_and_escape_cancels() {
    let mut window = Window::new();
    let path = down_the_leg(&window);
    window.send([button(path[0], true, NONE), Event::PointerMoved(path[1])]);
    assert!(window.document().has_unsaved_work());
    window.press(NONE, Key::Escape);
    window.send([button(path[1], false, NONE)]);
    assert!(!window.document().has_unsaved_work());
    window.drag(NONE, &path);
    let drawn = most_on_leg(&window);
    window.drag(Modifiers::COMMAND, &path);
    assert!(most_on_leg(&window) < 0.6 * drawn);
    assert_eq!(window.editor().active_name().unwrap(), "forearm.L", "a drag never picks");
    window.drag(Modifiers::SHIFT, &path);
    assert_eq!(window.document().undo_label(), Some("Blur"));
}

#[test]
fn clicks_pick_a_bone_or_the_strongest_joint_and_alt_drag_orbits() {
    let mut window = Window::new();
    window.drag(Modifiers::COMMAND, &[window.on_bone("shin.R", 0.5)]);
    assert_eq!(window.editor().active_name().unwrap(), "shin.R");
    let on_skin = window.on_bone("thigh.L", 0.3) + vec2(14.0, 0.0);
    window.drag(Modifiers::ALT, &[on_skin]);
    assert_eq!(window.editor().active_name().unwrap(), "thigh.L");
    let head = window.on_bone("head", 0.5);
    window.drag(Modifiers::ALT, &[head, head + vec2(30.0, 0.0), head + vec2(90.0, 0.0)]);
    assert!(window.editor().viewpoint.shown.yaw < -0.3 && window.editor().active_name().unwrap() == "thigh.L");
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn nothing_is_painted_through_a_menu_or_from_a_panel() {
    let mut window = Window::new();
    let chest = window.on_bone("chest", 0.5);
    window.click("View");
    window.drag(NONE, &[chest]);
    window.drag(NONE, &[egui::pos2(1200.0, 90.0), chest]);
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn the_status_line_gives_weights_and_reasons() {
    let mut window = Window::new();
    let forearm = window.on_bone("forearm.L", 0.4);
    window.send([Event::PointerMoved(forearm)]);
    assert!(window.says("forearm.L  1.00") && window.picture().rings[0].is_some());
    window.press(NONE, Key::L);
    window.drag(NONE, &[forearm]);
    assert!(window.says("Nothing changed: the joint is locked"));
}

#[test]
fn keys_drag_the_brush_settings_and_sample_the_weight() {
    let mut window = Window::new();
    let chest = window.on_bone("chest", 0.5);
    window.send([Event::PointerMoved(chest)]);
    window.press(NONE, Key::F);
    window.send([Event::PointerMoved(chest + vec2(25.0, 0.0))]);
    window.drag(NONE, &[chest + vec2(25.0, 0.0)]);
    window.press(Modifiers::SHIFT, Key::F);
    window.send([Event::PointerMoved(chest)]);
    window.press(NONE, Key::Escape);
    window.press(Modifiers::SHIFT, Key::X);
    let settings = window.workspace().settings.clone();
    assert_eq!((settings.radius, settings.strength, settings.weight), (65.0, 0.5, 0.0));
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn r_turns_the_joint_with_the_pointer_and_t_peeks_at_the_bind_pose() {
    let mut window = Window::new();
    let [elbow, wrist] = [0.0, 1.0].map(|along| window.on_bone("forearm.L", along));
    window.send([Event::PointerMoved(wrist)]);
    window.press(NONE, Key::R);
    let turned = elbow + (wrist - elbow).rot90();
    window.send([Event::PointerMoved(turned)]);
    window.drag(NONE, &[turned]);
    assert!(
        window.on_bone("forearm.L", 1.0).distance(turned) < 5.0 && window.document().undo_label() == Some("Rotate")
    );
    window.0.key_down(Key::T);
    window.settle();
    assert!(window.on_bone("forearm.L", 1.0).distance(wrist) < 0.1);
    window.0.key_up(Key::T);
    window.press(Modifiers::ALT, Key::R);
    assert!(window.on_bone("forearm.L", 1.0).distance(wrist) < 0.1 && !window.document().is_posed_by_hand());
}

#[test]
fn the_gizmos_outer_ring_turns_the_joint_with_the_pointer() {
    let mut window = Window::new();
    window.press(NONE, Key::P);
    window.drag(NONE, &[window.on_bone("shin.L", 0.5)]);
    let [knee, ankle] = [0.0, 1.0].map(|along| window.on_bone("shin.L", along));
    let on_ring = |degrees: f32| knee + egui::Vec2::angled(degrees.to_radians()) * 72.0;
    window.send([Event::PointerMoved(on_ring(45.0))]);
    window.drag(NONE, &[45.0, 30.0, 0.0, -45.0].map(on_ring));
    assert!(window.on_bone("shin.L", 1.0).distance(knee + (ankle - knee).rot90()) < 12.0);
}

#[test]
fn a_stroke_takes_the_keys_back_from_a_text_field() {
    let mut window = Window::new();
    window.click("Search bones");
    window.drag(NONE, &down_the_leg(&window));
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.document().redo_label(), Some("Draw"));
}
