//! The layers panel.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use sinew::weights::row;

use super::{Window, button};
use crate::ui::Shading;

const NONE: Modifiers = Modifiers::NONE;

fn names(window: &Window) -> Vec<String> {
    window.document().layers().layers().iter().map(|layer| layer.name.clone()).collect()
}

fn is_original(window: &Window) -> bool {
    window.picture().weights == window.document().character().weights
}

fn with_painted_layer() -> Window {
    let mut window = Window::new();
    window.click("Add a layer");
    window.drag(NONE, &[window.on_bone("chest", 0.3)]);
    assert!(!is_original(&window));
    window
}

#[test]
fn a_layer_painted_to_a_half_exports_the_worked_values() {
    let mut window = Window::new();
    let blend = r#"{"version": 1, "steps": [
        {"op": "options", "symmetry": false},
        {"op": "draw", "joint": "hips", "radius": 9, "falloff": "constant", "footprint": "sphere", "points": [[0, 1, 0]]},
        {"op": "draw", "joint": "spine", "weight": 0.2, "radius": 9, "falloff": "constant", "footprint": "sphere", "points": [[0, 1, 0]]}]}"#;
    sinew::document::Script::parse(blend.as_bytes())
        .unwrap()
        .run(&mut window.workspace().editor.as_mut().unwrap().document)
        .unwrap();
    ["Add a layer", "Falloff", "Constant"].into_iter().for_each(|label| window.click(label));
    window.drag(NONE, &[window.on_bone("chest", 0.3)]);
    let exported = |window: &Window| {
        let reopened = sinew::document::Document::from_bytes(window.document().snapshot().to_glb().unwrap()).unwrap();
        let painted = reopened.weights().rows().find(|weights| weights.len() == 3).unwrap();
        ["hips", "spine", "forearm.L"].map(|joint| (row::weight(painted, window.joint(joint)) * 1e5).round() / 1e5)
    };
    assert_eq!(exported(&window), [0.4, 0.1, 0.5]);
    window.0.get_all_by_role(Role::SpinButton).last().unwrap().click();
    window.settle();
    window.send([Event::Text("0.5".to_owned())]);
    window.press(NONE, Key::Enter);
    assert_eq!(exported(&window), [0.6, 0.15, 0.25]);
}

#[test]
fn dragging_the_opacity_shows_at_once_and_is_one_undo_step() {
    let mut window = with_painted_layer();
    window.press(NONE, Key::Space);
    let bar = window.0.get_all_by_role(Role::SpinButton).last().unwrap().rect().center();
    window.send([Event::PointerMoved(bar)]);
    window.send([button(bar, true, NONE)]);
    (1..=8).for_each(|step| window.send([Event::PointerMoved(bar - vec2(20.0 * step as f32, 0.0))]));
    assert!(is_original(&window) && window.editor().playback.is_playing);
    window.send([button(bar, false, NONE)]);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!((window.picture().layer.opacity, window.document().undo_label()), (1.0, Some("Draw")));
}

#[test]
fn the_buttons_rearrange_hide_rename_and_merge() {
    let mut window = with_painted_layer();
    window.click("Hide layer Layer 1");
    assert!(is_original(&window));
    ["Hide layer Layer 1", "Duplicate the layer", "Lower the layer"].into_iter().for_each(|label| window.click(label));
    assert_eq!(names(&window), ["Base", "Layer 1 copy 1", "Layer 1"]);
    let row = window.0.get_by_label("Layer 1").rect().center();
    window.0.run_steps(10);
    window.send(
        [Event::PointerMoved(row)]
            .into_iter()
            .chain([true, false, true, false].map(|pressed| button(row, pressed, NONE))),
    );
    window.press(Modifiers::COMMAND, Key::A);
    window.send([Event::Text("elbow".to_owned())]);
    window.press(NONE, Key::Enter);
    ["elbow", "Merge down"].into_iter().for_each(|label| window.click(label));
    assert!(names(&window).len() == 2 && window.document().selection().is_none() && !is_original(&window));
    window.click("Delete the layer");
    assert!(is_original(&window));
}

#[test]
fn the_last_views_of_the_shading_list_take_a_click_without_scrolling() {
    let mut window = with_painted_layer();
    for (label, shading) in [("Layer cover", Shading::LayerCover), ("Layer mask", Shading::LayerMask)] {
        ["Shading", label].into_iter().for_each(|label| window.click(label));
        assert!(window.picture().shading == shading, "{label}");
    }
}

#[test]
fn masks_erase_and_the_selection_work_with_the_pointer() {
    let mut window = with_painted_layer();
    let (chest, painted) = (window.on_bone("chest", 0.3), window.picture().layer.clone());
    window.click("Mask");
    window.drag(Modifiers::COMMAND, &[chest - vec2(20.0, 0.0), chest]);
    assert!(
        window.picture().shading == Shading::LayerMask
            && !window.picture().layer.masked.is_zero()
            && window.picture().layer.rows == painted.rows
    );
    window.press(NONE, Key::K);
    window.press(NONE, Key::E);
    window.drag(NONE, &[chest]);
    assert!(window.picture().layer.rows != painted.rows);
    window.press(NONE, Key::S);
    window.drag(NONE, &[window.on_bone("shin.L", 0.5)]);
    ["Layer options", "Mask: from the selection"].into_iter().for_each(|label| window.click(label));
    assert!(is_original(&window) && window.picture().selection.is_some());
}

#[test]
fn the_tree_can_list_only_the_layers_joints() {
    let mut window = with_painted_layer();
    ["hand.L", "Layer options", "Add the selected bones", "Only the layer's bones"]
        .into_iter()
        .for_each(|label| window.click(label));
    assert_eq!(
        ["hand.L", "forearm.L", "forearm.R", "chest"].map(|joint| window.0.query_by_label(joint).is_some()),
        [true, true, true, false]
    );
}
