//! Layers, masks, the selection and live mirror, through scripts.

use serde_json::{Value, json};
use sinew::document::Document;
use sinew::paint::Obstacle;
use sinew::weights::row;

use crate::support::*;

const MIDDLE: [f32; 3] = [0.0, 0.5, 0.0];
const CORNER: [f32; 3] = [-1.0, 0.0, 0.0];

fn base() -> Model {
    abc(&grid(8, 4), |_| vec![0.8, 0.2])
}

/// 0.8 and 0.2, under a layer "fix" and then these steps.
fn layered(steps: Value) -> Document {
    let mut document = base().open();
    run(&mut document, json!([{"op": "add_layer", "name": "fix"}]));
    try_run(&mut document, steps).unwrap();
    document
}

fn half_c() -> Value {
    everywhere("C", json!({"weight": 0.5}))
}

fn at_middle(op: &str, more: Value) -> Value {
    with(json!({"op": op, "radius": 0.1, "points": [MIDDLE]}), more)
}

#[track_caller]
fn assert_stored(document: &Document, expected: [f32; 3]) {
    let stored = document.layers().active_layer().rows.row(point_at(document, MIDDLE));
    let expected = row::of(document.character().skeleton.joint_ids().zip(expected));
    assert!(row::difference(stored, &expected) < 1e-6 && stored.len() == expected.len(), "{stored:?}");
}

#[test]
fn the_worked_values_come_out_in_the_export() {
    for (weight, opacity, expected) in
        [(0.5, 1.0, [0.4, 0.1, 0.5]), (0.5, 0.5, [0.6, 0.15, 0.25]), (1.0, 1.0, [0.0, 0.0, 1.0])]
    {
        let document = layered(
            json!([everywhere("C", json!({"weight": weight})), {"op": "set_layer", "name": "fix", "opacity": opacity}]),
        );
        assert_stored(&document, [0.0, 0.0, weight]);
        let written = exported(&document).weights(0).remove(0);
        assert!(
            (0..3).all(|joint| (written.get(&joint).unwrap_or(&0.0) - expected[joint]).abs() < 1e-6),
            "{written:?}"
        );
    }
}

#[test]
fn tools_edit_what_is_seen_and_store_the_least_that_shows_it() {
    let lowered = layered(json!([everywhere("A", json!({"mode": "subtract", "weight": 0.4}))]));
    assert_stored(&lowered, [0.0, 0.5, 0.0]);
    assert_stored(&layered(json!([everywhere("A", json!({"weight": 0}))])), [0.0, 1.0, 0.0]);
    assert_stored(&layered(json!([everywhere("A", json!({"weight": 0.8}))])), [0.64, 0.16, 0.0]);
    assert_stored(
        &layered(json!([everywhere("C", json!({"mode": "subtract"})), at_middle("blur", json!({}))])),
        [0.0; 3],
    );
    let faint = layered(json!([{"op": "set_layer", "opacity": 0.1}, {"op": "lock", "joints": ["B"]}, half_c()]));
    assert_weights(&faint, MIDDLE, &[0.75, 0.2, 0.05]);
}

#[test]
fn every_tool_gives_on_a_layer_what_it_gives_on_the_base() {
    let steps = json!([
        {"op": "options", "symmetry": true},
        {"op": "lock", "joints": ["tip.L", "tip.R"]},
        {"op": "blur", "radius": 0.5, "points": [[0.4, 0.5, 0]]},
        {"op": "draw", "joint": "arm.L", "mode": "subtract", "strength": 0.6, "radius": 0.4, "points": [[0.5, 0.2, 0]]},
        {"op": "gradient", "joint": "body", "shape": "radial", "from": [0.2, 1, 0], "to": [0.7, 1, 0]},
    ]);
    let [mut on_base, mut on_layer] = [winged(24).open(), winged(24).open()];
    run(&mut on_layer, json!([{"op": "add_layer"}]));
    for document in [&mut on_base, &mut on_layer] {
        run(document, steps.clone());
    }
    assert!(on_base.weights().rows().zip(on_layer.weights().rows()).all(|(a, b)| row::difference(a, b) < 1e-5));
    assert!(on_layer.layers().layers()[0].rows == on_layer.character().weights && on_base.has_unsaved_work());
}

#[test]
fn erase_reveals_what_is_below_and_on_the_base_the_files_weights() {
    let mut document =
        layered(json!([half_c(), at_middle("erase", json!({"strength": 0.5, "points": [MIDDLE, MIDDLE]}))]));
    assert_weights(&document, MIDDLE, &[0.6, 0.15, 0.25]);
    run(&mut document, json!([at_middle("erase", json!({}))]));
    assert_stored(&document, [0.0; 3]);
    assert_eq!(run(&mut document, json!([at_middle("erase", json!({}))])).obstacle, Some(Obstacle::NothingToErase));

    let mut document = base().open();
    run(&mut document, json!([half_c(), at_middle("erase", json!({"radius": 9, "falloff": "constant"}))]));
    assert!(glb_of(&document) == base().glb());
}

#[test]
fn layers_are_reordered_soloed_duplicated_and_deleted() {
    let mut document = layered(json!([half_c(), {"op": "add_layer"}, everywhere("B", json!({}))]));
    assert_weights(&document, MIDDLE, &[0.0, 1.0, 0.0]);
    run(&mut document, json!([{"op": "move_layer", "to": 1}, {"op": "set_layer", "rename": "under"}]));
    assert_weights(&document, MIDDLE, &[0.0, 0.5, 0.5]);
    run(&mut document, json!([{"op": "set_layer", "name": "fix", "solo": true}]));
    assert_weights(&document, MIDDLE, &[0.4, 0.1, 0.5]);
    assert_eq!(run(&mut document, json!([half_c()])).obstacle, Some(Obstacle::HiddenLayer));
    run(&mut document, json!([{"op": "duplicate_layer", "name": "fix"}, {"op": "delete_layer", "name": "under"}]));
    assert_eq!((layer_names(&document), document.layers().active()), (vec!["Base", "fix", "fix copy 1"], 2));
    assert_weights(&document, MIDDLE, &[0.2, 0.05, 0.75]);
    run(&mut document, json!([{"op": "set_layer", "visible": false}, {"op": "delete_layer", "name": "fix"}]));
    assert!(glb_of(&document) == base().glb());
}

#[test]
fn what_would_lose_work_is_refused() {
    let mut document =
        layered(json!([half_c(), {"op": "set_layer", "locked": true}, {"op": "add_layer", "name": "top"}]));
    for (step, cause) in [
        (json!({"op": "merge_down"}), "'fix' is locked"),
        (json!({"op": "delete_layer", "name": "fix"}), "'fix' is locked"),
        (json!({"op": "invert_mask", "name": "fix"}), "'fix' is locked"),
        (json!({"op": "delete_layer", "name": "Base"}), "base layer cannot be deleted"),
        (json!({"op": "set_layer", "name": "Base", "visible": false}), "always fully shown"),
        (json!({"op": "fill_mask", "name": "Base"}), "no mask"),
        (json!({"op": "move_layer", "to": 0}), "base stays"),
        (json!({"op": "add_layer", "name": "fix"}), "already a layer"),
        (json!({"op": "select_layer", "name": "fox"}), "did you mean 'fix'"),
        (json!({"op": "layer_joints", "name": "fix", "joints": ["C"], "held": false}), "erase them first"),
    ] {
        let message = refused(&mut document, json!([step]));
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(
        run(&mut document, json!([{"op": "select_layer", "name": "fix"}, everywhere("A", json!({}))])).obstacle,
        Some(Obstacle::LockedLayer)
    );
}

#[test]
fn a_restricted_layer_gives_weight_only_to_its_joints() {
    let mut document = layered(json!([{"op": "layer_joints", "joints": ["C"]}, {"op": "set_layer", "restrict": true}]));
    assert_eq!(run(&mut document, json!([everywhere("B", json!({}))])).obstacle, Some(Obstacle::NotInLayer));
    run(&mut document, json!([at_middle("draw", json!({"joint": "C"})), at_middle("blur", json!({"radius": 0.6}))]));
    assert!(weight_at(&document, [0.25, 0.5, 0.0], "C") > 0.01);
    assert_weights(&document, MIDDLE, &[0.0, 0.0, 1.0]);
}

#[test]
fn masks_are_painted_blurred_faded_inverted_and_filled() {
    let c = |document: &Document, x: f32| weight_at(document, [x, 0.5, 0.0], "C");
    let mut document =
        layered(json!([half_c(), at_middle("draw", json!({"target": "mask", "weight": 0, "strength": 0.5}))]));
    assert_weights(&document, MIDDLE, &[0.6, 0.15, 0.25]);
    run(&mut document, json!([at_middle("blur", json!({"target": "mask", "radius": 0.6}))]));
    assert!(c(&document, 0.0) > 0.3 && c(&document, 0.25) < 0.5);
    run(
        &mut document,
        json!([{"op": "fill_mask", "value": 0}, {"op": "gradient", "target": "mask", "from": [1, 0, 0], "to": [-1, 0, 0]}]),
    );
    assert_eq!([-1.0, 0.5, 1.0].map(|x| c(&document, x)), [0.0, 0.375, 0.5]);
    run(&mut document, json!([{"op": "invert_mask"}]));
    assert_eq!([-1.0, 0.5, 1.0].map(|x| c(&document, x)), [0.5, 0.125, 0.0]);
    run(&mut document, json!([{"op": "fill_mask", "joint": "A"}]));
    assert!((c(&document, 1.0) - 0.4).abs() < 1e-6);
    run(
        &mut document,
        json!([{"op": "select", "vertices": [{"mesh": 0, "primitive": 0, "indices": [0]}]}, {"op": "fill_mask", "selection": true}]),
    );
    assert_eq!((weight_at(&document, CORNER, "C"), c(&document, 0.0)), (0.5, 0.0));
    assert_stored(&document, [0.0, 0.0, 0.5]);
}

#[test]
fn the_selection_limits_every_tool() {
    let painted = |selecting: Value| {
        let document = layered(json!([at_middle("select_brush", json!({})), selecting, half_c()]));
        [MIDDLE, CORNER].map(|place| weight_at(&document, place, "C") > 0.0)
    };
    let corner = json!([{"mesh": 0, "primitive": 0, "indices": [0]}]);
    assert_eq!(painted(json!({"op": "options"})), [true, false]);
    assert_eq!(painted(json!({"op": "invert_selection"})), [false, true]);
    assert_eq!(painted(json!({"op": "select", "vertices": corner})), [false, true]);
    assert_eq!(painted(json!({"op": "select", "vertices": corner, "mode": "add"})), [true, true]);
    assert_eq!(painted(json!({"op": "select_none"})), [true, true]);
    let mut document = layered(json!([{"op": "select_all"}, at_middle("select_brush", json!({"invert": true}))]));
    assert_eq!(
        run(&mut document, json!([at_middle("draw", json!({"joint": "C"}))])).obstacle,
        Some(Obstacle::Unselected)
    );
}

#[test]
fn a_live_mirror_derives_the_other_side_and_keeps_it_so() {
    let dab = |op: &str, x: f32, more| with(json!({"op": op, "radius": 0.3, "points": [[x, 0.4, 0]]}), more);
    let mut document = winged(24).open();
    run(
        &mut document,
        json!([{"op": "add_layer"}, dab("draw", 0.2, json!({"joint": "tip.L"})), dab("draw", -0.8, json!({"joint": "body"}))]),
    );
    assert!(asymmetry(&document) > 0.5);
    run(&mut document, json!([{"op": "set_layer", "mirror": "left"}]));
    assert!(
        weight_at(&document, [-0.25, 0.4, 0.0], "tip.R") > 0.5 && weight_at(&document, [-0.8, 0.4, 0.0], "body") == 0.0
    );
    for step in [
        dab("draw", -0.6, json!({"joint": "tip.R"})),
        dab("blur", 0.1, json!({})),
        dab("erase", -0.2, json!({"strength": 0.5})),
        dab("draw", 0.5, json!({"target": "mask", "weight": 0})),
        json!({"op": "fill_mask", "joint": "arm.L"}),
    ] {
        assert!(run(&mut document, json!([step])).changed_points > 0 && asymmetry(&document) < 1e-6, "{step}");
    }
}

#[test]
fn locks_hold_on_the_derived_side_over_lopsided_weights() {
    let dab = |joint: &str, x: f32| json!({"op": "draw", "joint": joint, "strength": 0.6, "radius": 0.3, "points": [[x, 0.4, 0]]});
    let mut document = winged(24).open();
    run(
        &mut document,
        json!([dab("tip.R", -0.5), {"op": "lock", "joints": ["tip.R"]}, {"op": "add_layer"}, {"op": "set_layer", "mirror": "left"}]),
    );
    let (before, locked) = (document.weights().clone(), joint(&document, "tip.R"));
    run(&mut document, json!([dab("body", 0.5)]));
    assert!(weight_at(&document, [-0.5, 0.4, 0.0], "body") > 0.2);
    assert!(
        before
            .rows()
            .zip(document.weights().rows())
            .all(|(old, new)| (row::weight(old, locked) - row::weight(new, locked)).abs() < 2e-6)
    );
}
