//! Draw, with normalizing, locks, footprints, parts and the influence limit.

use serde_json::{Value, json};
use sinew::document::Document;
use sinew::paint::Obstacle;

use crate::support::*;

const MIDDLE: [f32; 3] = [0.0, 0.5, 0.0];

fn even(weights: &[f32]) -> Document {
    abc(&grid(8, 4), |_| weights.to_vec()).open()
}

#[test]
fn a_stroke_takes_its_largest_dab_unless_it_accumulates() {
    for (accumulate, expected) in [(false, 0.6), (true, 0.8)] {
        let mut document = even(&[0.2, 0.8]);
        run(
            &mut document,
            json!([everywhere("A", json!({"strength": 0.5, "accumulate": accumulate, "points": [MIDDLE, MIDDLE]}))]),
        );
        assert_weights(&document, MIDDLE, &[expected, 1.0 - expected, 0.0]);
    }
}

#[test]
fn modes_inverses_and_pressure_follow_their_formulas() {
    for (keys, expected) in [
        (json!({"mode": "add", "weight": 0.4, "strength": 0.5}), 0.6),
        (json!({"mode": "subtract", "weight": 0.4, "strength": 0.5}), 0.2),
        (json!({"mode": "scale", "weight": 2, "strength": 0.5}), 0.6),
        (json!({"mode": "mix", "weight": 0.9, "invert": true}), 0.1),
        (json!({"mode": "add", "weight": 0.1, "invert": true}), 0.3),
        (json!({"strength": 0.5, "pressures": [0.5]}), 0.55),
    ] {
        let mut document = even(&[0.4, 0.6]);
        run(&mut document, json!([everywhere("A", keys)]));
        assert_weights(&document, MIDDLE, &[expected, 1.0 - expected, 0.0]);
    }
}

#[test]
fn the_others_share_the_rest_as_far_as_locks_allow() {
    for (weight, locked, expected) in
        [(0.8, vec![], [0.8, 0.12, 0.08]), (0.6, vec!["C"], [0.6, 0.2, 0.2]), (1.0, vec!["C"], [0.8, 0.0, 0.2])]
    {
        let mut document = even(&[0.5, 0.3, 0.2]);
        run(&mut document, json!([{"op": "lock", "joints": locked}, everywhere("A", json!({"weight": weight}))]));
        assert_weights(&document, MIDDLE, &expected);
    }
}

#[test]
fn a_stroke_that_can_change_nothing_says_why() {
    let mut document = even(&[0.5, 0.3, 0.2]);
    let mut obstacle = |steps| run(&mut document, steps).obstacle;
    assert_eq!(obstacle(json!([everywhere("A", json!({"weight": 0.5}))])), Some(Obstacle::AlreadyThere));
    assert_eq!(
        obstacle(json!([everywhere("A", json!({"radius": 0.01, "points": [[0.1, 0.1, 0]]}))])),
        Some(Obstacle::NoPoints)
    );
    assert_eq!(
        obstacle(json!([{"op": "lock", "joints": ["B", "C"]}, everywhere("A", json!({}))])),
        Some(Obstacle::OthersLocked)
    );
    assert_eq!(obstacle(json!([everywhere("A", json!({"weight": 0}))])), Some(Obstacle::OthersLocked));
    assert_eq!(obstacle(json!([everywhere("B", json!({}))])), Some(Obstacle::LockedJoint));
    assert!(!document.has_unsaved_work());
}

#[test]
fn freed_weight_goes_to_the_receiver_then_neighbours_then_the_parent_then_a_child() {
    let lower = |setup: Value, with_neighbours: bool| {
        let model =
            abc(&grid(8, 4), |[x, ..]| if with_neighbours && x > 0.7 { vec![0.0, 0.0, 1.0] } else { vec![0.0, 1.0] });
        let mut document = model.open();
        run(
            &mut document,
            json!([{"op": "deform", "joints": ["A", "C"]}, setup, everywhere("B", json!({"weight": 0.25, "radius": 0.1, "points": [MIDDLE]}))]),
        );
        document
    };
    assert_weights(&lower(json!({"op": "options", "receiver": "A"}), true), MIDDLE, &[0.75, 0.25, 0.0]);
    assert_weights(&lower(json!({"op": "options"}), true), MIDDLE, &[0.0, 0.25, 0.75]);
    assert_weights(&lower(json!({"op": "options"}), false), MIDDLE, &[0.75, 0.25, 0.0]);
    assert_weights(&lower(json!({"op": "lock", "joints": ["A"]}), false), MIDDLE, &[0.0, 0.25, 0.75]);
    assert_weights(
        &lower(json!({"op": "deform", "joints": ["A", "C"], "deform": false}), false),
        MIDDLE,
        &[0.0, 1.0, 0.0],
    );
}

#[test]
fn painting_a_joint_makes_it_deform_and_undo_takes_that_back() {
    let mut document = even(&[1.0]);
    assert_eq!(document.rules().deform, [true, false, false]);
    run(&mut document, json!([everywhere("C", json!({"weight": 0.5}))]));
    assert_eq!(document.rules().deform, [true, false, true]);
    undo(&mut document, 1);
    assert_eq!(document.rules().deform, [true, false, false]);
}

#[test]
fn without_normalize_the_base_holds_what_was_painted_and_the_result_still_sums_to_one() {
    let mut document = even(&[0.5, 0.5]);
    run(&mut document, json!([{"op": "options", "normalize": false}, everywhere("C", json!({}))]));
    assert_eq!(sinew::weights::row::sum(document.painted().row(point_at(&document, MIDDLE))), 2.0);
    assert_weights(&document, MIDDLE, &[0.25, 0.25, 0.5]);
}

#[test]
fn the_limit_is_live_and_loses_nothing_until_export() {
    let mut document = even(&[0.5, 0.3, 0.2]);
    run(&mut document, json!([{"op": "options", "max_influences": 2}]));
    assert_weights(&document, MIDDLE, &[0.625, 0.375, 0.0]);
    let folder = tempfile::tempdir().unwrap();
    let warnings = document.snapshot().export(&folder.path().join("out.glb")).unwrap().warnings;
    assert_eq!(warnings, ["45 points had more than 2 influences, and lost their smallest"]);
    run(&mut document, json!([{"op": "options", "max_influences": 3}]));
    assert_weights(&document, MIDDLE, &[0.5, 0.3, 0.2]);
}

#[test]
fn the_surface_footprint_is_round_whatever_the_triangulation() {
    let mut document = abc(&grid(80, 40), |_| vec![1.0]).open();
    run(
        &mut document,
        json!([{"op": "draw", "joint": "B", "radius": 0.4, "falloff": "linear", "points": [[0.01, 0.51, 0]]}]),
    );
    let surface = &document.character().surface;
    for point in surface.point_ids() {
        let expected = (1.0 - surface.position(point).distance([0.01, 0.51, 0.0].into()) / 0.4).max(0.0);
        assert!((weight(&document, point, "B") - expected).abs() < 0.01, "at {}", surface.position(point));
    }
}

/// A body with cloth just in front of it, and a wall far behind.
fn layered() -> Document {
    let mut model = abc(&grid(8, 4), |_| vec![1.0]);
    model.add_part("Cloth", &grid(8, 4).moved(|[x, y, _]| [x, y, 0.05]), |_| vec![1.0]);
    model.add_part("Wall", &grid(8, 4).moved(|[x, y, _]| [x, y, -2.0]), |_| vec![1.0]);
    model.open()
}

fn painted_layers(setup: Value, footprint: &str) -> [bool; 3] {
    let mut document = layered();
    run(
        &mut document,
        json!([setup, {"op": "draw", "joint": "B", "radius": 0.2, "footprint": footprint, "view": [0, 0, -1], "points": [[0, 0.5, 1]]}]),
    );
    assert_eq!(weight_at(&document, [0.5, 0.5, -2.0], "B"), 0.0);
    [0.05, 0.0, -2.0].map(|z| weight_at(&document, [0.0, 0.5, z], "B") > 0.5)
}

#[test]
fn each_footprint_reaches_as_deep_as_it_says() {
    let nothing = json!({"op": "options"});
    assert_eq!(painted_layers(nothing.clone(), "surface"), [true, false, false]);
    assert_eq!(painted_layers(nothing.clone(), "sphere"), [true, true, false]);
    assert_eq!(painted_layers(nothing, "through"), [true, true, true]);
}

#[test]
fn hidden_ghost_and_locked_parts_keep_their_weights() {
    let cloth = |flag: &str| json!({"op": "set_parts", "parts": ["Cloth"], flag: true});
    assert_eq!(painted_layers(cloth("hidden"), "surface"), [false, true, false]);
    assert_eq!(painted_layers(cloth("ghost"), "through"), [false, true, true]);
    assert_eq!(painted_layers(cloth("locked"), "surface"), [false, false, false]);
    assert_eq!(painted_layers(cloth("locked"), "sphere"), [false, true, false]);
}

#[test]
fn the_surface_footprint_crosses_from_one_mesh_to_the_next() {
    let mut model = abc(&grid(8, 4), |_| vec![1.0]);
    model.add_part("Upper", &grid(8, 4).moved(|[x, y, z]| [x, y + 1.0, z]), |_| vec![1.0]);
    let mut document = model.open();
    run(&mut document, json!([{"op": "draw", "joint": "B", "radius": 0.6, "points": [[0, 0.9, 0]]}]));
    assert!(weight_at(&document, [0.0, 1.25, 0.0], "B") > 0.1);
    assert_eq!(exported(&document).opened_seams(&Glb::parse(&model.glb())), 0);
}

#[test]
fn a_sampled_weight_can_be_painted() {
    let mut document = abc(&grid(8, 4), ramp).open();
    let too_soon = refused(&mut document, json!([everywhere("B", json!({"weight": "sampled"}))]));
    assert!(too_soon.contains("no weight has been sampled"), "{too_soon}");
    let report = run(&mut document, json!([{"op": "sample_weight", "joint": "B", "point": [0.4, 0.3, 1]}]));
    assert!((report.sampled_weight.unwrap() - 0.7).abs() < 1e-6);
    run(&mut document, json!([everywhere("B", json!({"weight": "sampled"}))]));
    assert_weights(&document, [-1.0, 0.0, 0.0], &[0.3, 0.7, 0.0]);
}

#[test]
fn locks_hold_in_the_result_without_normalize_and_say_when_they_move_the_limit() {
    let mut document = even(&[0.5, 0.3, 0.2]);
    run(
        &mut document,
        json!([{"op": "options", "normalize": false}, {"op": "lock", "joints": ["B", "C"]}, everywhere("A", json!({"weight": 0}))]),
    );
    assert_weights(&document, MIDDLE, &[0.5, 0.3, 0.2]);
    let mut document = even(&[0.5, 0.3, 0.2]);
    let report = run(&mut document, json!([{"op": "options", "max_influences": 2}, {"op": "lock", "joints": ["C"]}]));
    assert_weights(&document, MIDDLE, &[0.8, 0.0, 0.2]);
    assert!(report.warning().unwrap().starts_with("45 points show other weights"));
}
