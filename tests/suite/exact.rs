//! Flooding, typed values, and copy and paste.

use serde_json::json;

use crate::support::*;

#[test]
fn typed_values_replace_add_subtract_and_remove_within_the_locks() {
    let mut document = abc(&grid(2, 1), |_| vec![0.5, 0.3, 0.2]).open();
    let at_corner = |keys| {
        with(json!({"op": "set_weight", "joint": "A", "vertices": [{"mesh": 0, "primitive": 0, "indices": [0]}]}), keys)
    };
    for (step, expected) in [
        (at_corner(json!({"value": 0.8})), [0.8, 0.12, 0.08]),
        (at_corner(json!({"mode": "subtract", "value": 0.3})), [0.5, 0.3, 0.2]),
        (json!({"op": "lock", "joints": ["C"]}), [0.5, 0.3, 0.2]),
        (at_corner(json!({"mode": "add", "value": 0.1})), [0.6, 0.2, 0.2]),
        (at_corner(json!({"mode": "remove"})), [0.0, 0.8, 0.2]),
    ] {
        run(&mut document, json!([step]));
        assert_weights(&document, [-1.0, 0.0, 0.0], &expected);
        assert_weights(&document, [0.0, 0.0, 0.0], &[0.5, 0.3, 0.2]);
    }
    run(
        &mut document,
        json!([{"op": "select_brush", "radius": 1.5, "points": [[1, 1, 0]]}, {"op": "set_weight", "joint": "B", "value": 0.1}]),
    );
    assert_weights(&document, [0.0, 1.0, 0.0], &[0.7, 0.1, 0.2]);
    assert!(document.selection().unwrap().get(point_at(&document, [0.0, 1.0, 0.0])) < 0.5);
}

#[test]
fn a_flood_takes_every_draw_mode_and_the_mask() {
    for (keys, expected) in [
        (json!({"strength": 0.5}), 0.75),
        (json!({"mode": "add", "weight": 0.2}), 0.7),
        (json!({"mode": "subtract", "weight": 0.2}), 0.3),
        (json!({"mode": "scale", "weight": 1.2}), 0.6),
    ] {
        let mut document = abc(&grid(2, 1), |_| vec![0.5, 0.5]).open();
        assert_eq!(
            run(&mut document, json!([{"op": "add_layer"}, with(json!({"op": "flood", "joint": "A"}), keys)]))
                .changed_points,
            6
        );
        assert_weights(&document, [0.0; 3], &[expected, 1.0 - expected, 0.0]);
        run(&mut document, json!([{"op": "flood", "target": "mask", "weight": 0}]));
        assert_weights(&document, [0.0; 3], &[0.5, 0.5, 0.0]);
    }
}

#[test]
fn with_symmetry_each_side_gets_its_own_joint_whether_one_or_both_are_selected() {
    let tools = [
        json!([{"op": "flood", "joint": "tip.L"}]),
        json!([{"op": "rigid", "joint": "tip.L"}]),
        json!([{"op": "copy_weights", "point": [1, 0, 0]}, {"op": "paste_weights"}]),
    ];
    for (tool, least_x) in tools.iter().flat_map(|tool| [(tool, 0.0), (tool, -1.0)]) {
        let mut document = winged(20).open();
        let vertices = vertices_where(&document, |place| place.x >= least_x && place.y < 0.05);
        run(&mut document, json!([{"op": "options", "symmetry": true}, {"op": "select", "vertices": vertices}]));
        run(&mut document, tool.clone());
        assert_weights(&document, [0.1, 0.0, 0.0], &[0.0, 0.0, 1.0, 0.0, 0.0]);
        assert_weights(&document, [0.0, 0.0, 0.0], &[0.0, 0.0, 0.5, 0.0, 0.5]);
        assert!(asymmetry(&document) == 0.0 && weight_at(&document, [0.1, 0.5, 0.0], "body") == 1.0);
    }
}

#[test]
fn a_flood_takes_a_stray_joint_off_a_real_character() {
    let Some(mut patient) = Patient::of(MALE) else { return };
    let hand = patient.sound.node("hand_l");
    patient.spoil(|_, [_, y, _], weights| {
        if y < 0.3 && weights.len() < 4 {
            weights.values_mut().for_each(|weight| *weight *= 0.7);
            weights.insert(hand, 0.3);
        }
    });
    let feet = json!({"op": "select_box", "from": [-1, -1, 0], "to": [1, 0.5, 0], "through": true});
    patient.assert_cured(json!([feet, {"op": "flood", "joint": "hand_l", "mode": "subtract"}]), 0.01);
    patient.assert_cured(json!([feet, {"op": "set_weight", "joint": "hand_l", "mode": "remove"}]), 0.01);
}

#[test]
fn pasting_a_neighbours_weights_mends_the_crown_of_a_head() {
    let Some(mut patient) = Patient::of(MALE) else { return };
    let (foot, top) = (patient.sound.node("foot_l"), patient.document.character().surface.bounds.max.y);
    patient.spoil(|_, [_, y, _], weights| {
        if y > f64::from(top) - 0.03 {
            *weights = [(foot, 1.0)].into()
        }
    });
    let crown = vertices_where(&patient.document, |place| place.y > top - 0.03);
    patient.assert_cured(json!([{"op": "copy_weights", "point": [0.0, top - 0.07, 0.2]}, {"op": "select", "vertices": crown}, {"op": "paste_weights"}]), 0.1);
}
