//! Clothes that follow the body.

use serde_json::json;
use sinew::document::Document;

use crate::support::*;

const ON_SHIRT: [f32; 3] = [-0.3, 0.5, 0.02];

fn on_body(joint: &str, weight: f32) -> serde_json::Value {
    json!({"op": "draw", "joint": joint, "weight": weight, "radius": 0.25, "falloff": "constant", "points": [[-0.3, 0.5, -0.1]]})
}

#[test]
fn the_clothes_follow_paint_on_any_layer_through_undo_and_a_save() {
    let mut document = dressed().open();
    run(&mut document, json!([{"op": "follow", "parts": ["Shirt"]}]));
    assert_weights(&document, ON_SHIRT, &[0.65, 0.35, 0.0]);
    run(&mut document, json!([on_body("B", 1.0)]));
    assert_weights(&document, ON_SHIRT, &[0.0, 1.0, 0.0]);
    run(&mut document, json!([{"op": "undo"}, {"op": "select_layer", "name": "Base"}, on_body("A", 1.0)]));
    assert_weights(&document, ON_SHIRT, &[1.0, 0.0, 0.0]);

    let mut document = reloaded(&document);
    run(
        &mut document,
        json!([{"op": "select_layer", "name": "Follow"}, {"op": "add_layer", "name": "top"}, on_body("C", 1.0), {"op": "set_layer", "opacity": 0.5}]),
    );
    assert_weights(&document, ON_SHIRT, &[0.5, 0.0, 0.5]);
    run(&mut document, json!([{"op": "unfollow", "name": "Follow"}, {"op": "delete_layer"}]));
    assert_weights(&document, ON_SHIRT, &[0.5, 0.0, 0.5]);
    assert_weights(&document, [-0.3, 0.5, 0.0], &[1.0, 0.0, 0.0]);
}

#[test]
fn their_own_joints_keep_their_weights_and_a_buckle_stays_rigid() {
    let mut model = abc(&grid(20, 10), ramp);
    model.add_part("Skirt", &grid(10, 4).moved(|[x, y, _]| [0.5 * x, 0.3 + 0.4 * y, 0.02]), |_| vec![0.6, 0.0, 0.4]);
    model.add_part("Buckle", &grid(2, 2).moved(|[x, y, _]| [0.8 + 0.03 * x, 0.5 + 0.02 * y, 0.03]), |_| vec![1.0]);
    let mut document = model.open();
    let bend =
        |document: &Document| weight_at(document, [0.83, 0.5, 0.03], "B") - weight_at(document, [0.77, 0.5, 0.03], "B");
    run(&mut document, json!([{"op": "select_parts", "parts": ["Skirt", "Buckle"]}, {"op": "follow"}]));
    assert_weights(&document, ON_SHIRT, &[0.39, 0.21, 0.4]);
    assert!(bend(&document) == 0.0 && weight_at(&document, [0.8, 0.5, 0.03], "B") > 0.85);
    let report = run(&mut document, json!([{"op": "flood", "joint": "B"}]));
    assert!(report.warning().unwrap().contains("follow the body"), "{report:?}");
    run(&mut document, json!([{"op": "delete_layer"}, {"op": "follow", "rigid_pieces": false, "own_joints": []}]));
    assert_weights(&document, ON_SHIRT, &[0.65, 0.35, 0.0]);
    assert!((bend(&document) - 0.03).abs() < 1e-4);
}

#[test]
fn two_parts_that_follow_each_other_come_to_rest() {
    let mut document = dressed().open();
    run(
        &mut document,
        json!([{"op": "follow", "parts": ["Shirt"]}, {"op": "follow", "parts": ["Sheet"], "own_joints": []}, {"op": "select_layer", "name": "Base"}, on_body("C", 0.5)]),
    );
    let settled = document.weights().clone();
    run(&mut document, json!([{"op": "select_layer", "name": "Follow"}, {"op": "select_layer", "name": "Base"}]));
    assert!(*document.weights() == settled && weight_at(&document, ON_SHIRT, "C") == 0.5);
    assert!(refused(&mut document, json!([{"op": "follow"}])).contains("select the clothes"));
}
