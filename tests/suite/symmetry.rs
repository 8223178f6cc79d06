//! Mirrored strokes.

use serde_json::json;
use sinew::anatomy::Twin;
use sinew::document::Document;

use crate::support::*;

fn mirrored(model: &Model, step: serde_json::Value) -> Document {
    let mut document = model.open();
    run(&mut document, json!([{"op": "options", "symmetry": true}, step]));
    document
}

#[test]
fn the_twin_joint_is_painted_at_the_twin_points_and_undo_restores_both() {
    let mut document = mirrored(
        &winged(20),
        json!({"op": "draw", "joint": "tip.L", "weight": 0.75, "radius": 0.05, "points": [[0.5, 0, 0]]}),
    );
    assert_weights(&document, [0.5, 0.0, 0.0], &[0.0, 0.25, 0.75, 0.0, 0.0]);
    assert_weights(&document, [-0.5, 0.0, 0.0], &[0.0, 0.0, 0.0, 0.25, 0.75]);
    undo(&mut document, 1);
    assert!(!document.has_unsaved_work());
}

#[test]
fn nothing_is_applied_twice_on_the_centre_line() {
    let on_centre =
        |joint, keys| with(json!({"op": "draw", "joint": joint, "radius": 0.05, "points": [[0, 0, 0]]}), keys);
    let document = mirrored(&winged(20), on_centre("arm.L", json!({"weight": 0.3})));
    assert_weights(&document, [0.0; 3], &[0.4, 0.3, 0.0, 0.3, 0.0]);
    let mut document = mirrored(&winged(20), on_centre("arm.L", json!({})));
    assert_weights(&document, [0.0; 3], &[0.0, 0.5, 0.0, 0.5, 0.0]);
    run(&mut document, json!([on_centre("body", json!({"mode": "add", "weight": 0.2, "accumulate": true}))]));
    assert_weights(&document, [0.0; 3], &[0.2, 0.4, 0.0, 0.4, 0.0]);
}

#[test]
fn it_works_in_a_lopsided_pose() {
    let mut document = winged(20).open();
    run(
        &mut document,
        json!([{"op": "options", "symmetry": true}, {"op": "rotate", "joint": "arm.L", "axis": [0, 1, 0], "degrees": -90}]),
    );
    run(&mut document, json!([{"op": "draw", "joint": "body", "radius": 0.05, "points": [[0.3, 0, 0.6]]}]));
    assert!(weight_at(&document, [-0.9, 0.0, 0.0], "body") > 0.99 && asymmetry(&document) == 0.0);
}

#[test]
fn a_locked_twin_stays_and_pairs_can_be_edited() {
    let stroke = json!({"op": "draw", "joint": "tip.L", "radius": 0.05, "points": [[0.5, 0, 0]]});
    let mut document = mirrored(&winged(20), json!({"op": "lock", "joints": ["tip.R"]}));
    run(&mut document, json!([stroke]));
    assert_weights(&document, [-0.5, 0.0, 0.0], &[0.0, 0.0, 0.0, 1.0, 0.0]);
    run(&mut document, json!([{"op": "pair", "joint": "tip.L", "mirror": "body"}, stroke]));
    assert!(weight_at(&document, [-0.5, 0.0, 0.0], "body") > 0.99);
}

#[test]
fn nearly_symmetric_points_are_not_missed_and_a_satchel_has_no_twin() {
    let mut model = winged(20);
    model.add_part("Shirt", &grid(20, 10).moved(|[x, y, _]| [x + 0.03 * (1.0 - x * x), y, 0.5]), |_| vec![1.0]);
    model.add_part("Satchel", &grid(2, 2).moved(|[x, y, _]| [0.5 + 0.1 * x, 0.4 + 0.2 * y, 0.505]), |_| vec![1.0]);
    let step =
        json!({"op": "draw", "joint": "arm.L", "radius": 0.3, "footprint": "sphere", "points": [[0.5, 0.5, 0.5]]});
    let document = mirrored(&model, step);
    let twin = |place: [f32; 3]| document.subject().mirror_map().twin(point_at(&document, place));
    assert!(
        matches!(twin([-0.4775, 0.5, 0.5]), Twin::Near(..)) && weight_at(&document, [-0.4775, 0.5, 0.5], "arm.R") > 0.9
    );
    assert_eq!(twin([0.5, 0.5, 0.505]), Twin::None);
}

#[test]
fn a_joint_that_only_one_limb_has_never_gets_weight_on_the_other() {
    let mut model = Model::new(&[
        ("body", None, [0.0, 0.5, 0.0]),
        ("arm.L", Some(0), [0.3, 0.5, 0.0]),
        ("tip.L", Some(1), [0.7, 0.5, 0.0]),
        ("arm.R", Some(0), [-0.3, 0.5, 0.0]),
        ("tip.R", Some(3), [-0.7, 0.5, 0.0]),
        ("gun", Some(2), [0.85, 0.5, 0.0]),
    ]);
    model.add_part("Sheet", &grid(20, 10), |[x, ..]| {
        let mut weights = vec![0.0; 6];
        weights[if x.abs() < 0.27 { 0 } else { 1 + usize::from(x.abs() > 0.67) + 2 * usize::from(x < 0.0) }] = 1.0;
        weights
    });
    let (place, image) = ([0.9, 0.5, 0.0], [-0.9, 0.5, 0.0]);
    let dab = |joint: &str, at| json!({"op": "draw", "joint": joint, "radius": 0.05, "points": [at]});
    let (on, off) = (json!({"op": "options", "symmetry": true}), json!({"op": "options", "symmetry": false}));
    let select = json!({"op": "select_brush", "radius": 0.05, "points": [place]});
    for steps in [
        json!([on, dab("gun", place)]),
        json!([off, select, on, {"op": "limb_blend", "joint": "gun", "width": 0.01, "replace": true}]),
        json!([off, dab("gun", place), dab("body", image), {"op": "mirror", "from": "left"}]),
        json!([off, dab("body", image), {"op": "add_layer"}, {"op": "set_layer", "mirror": "left"}, dab("gun", place)]),
        json!([off, dab("body", image), select, on, {"op": "chain_ramp", "from": "tip.L", "to": "gun", "replace": true}]),
    ] {
        let mut document = model.open();
        run(&mut document, steps.clone());
        assert!(weight_at(&document, place, "gun") > 0.3, "{steps}");
        assert!(weight_at(&document, image, "tip.R") > 0.99, "{steps}");
    }
}
