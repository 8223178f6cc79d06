//! Rigid, weight by distance, the limb blend and the chain ramp.

use serde_json::json;

use crate::support::*;

/// A strip along the bones A (from x = -1), B (from 0) and C (from 0.6), all on A.
fn strip() -> Model {
    abc(&grid(20, 2).moved(|[x, y, _]| [x, 0.45 + 0.1 * y, 0.05]), |[x, ..]| {
        if x > 0.95 {
            vec![0.0, 0.0, 1.0]
        } else if x > 0.25 {
            vec![0.0, 1.0]
        } else {
            vec![1.0]
        }
    })
}

#[test]
fn a_limb_blend_has_the_width_and_the_middle_that_were_asked_for() {
    let mut document = strip().open();
    for (offset, expected) in [(0.0, [0.0, 0.156_25, 0.5, 0.843_75, 1.0]), (0.1, [0.0, 0.0, 0.156_25, 0.5, 0.843_75])] {
        run(&mut document, json!([{"op": "limb_blend", "joint": "B", "width": 0.4, "offset": offset}]));
        for (x, share) in [-0.2, -0.1, 0.0, 0.1, 0.2].into_iter().zip(expected) {
            assert_weights(&document, [x, 0.5, 0.05], &[1.0 - share, share, 0.0]);
        }
        assert_weights(&document, [1.0, 0.5, 0.05], &[0.0, 0.0, 1.0]);
    }
    assert!(refused(&mut document, json!([{"op": "limb_blend", "joint": "A", "width": 1}])).contains("no joint above"));
}

#[test]
fn a_ramp_runs_evenly_from_the_middle_of_each_bone_to_the_next() {
    let mut document = strip().open();
    run(&mut document, json!([{"op": "chain_ramp", "from": "B", "to": "A"}]));
    for (x, share) in [(-0.6, 0.0), (-0.3, 0.2), (0.0, 0.5), (0.1, 2.0 / 3.0), (0.4, 1.0)] {
        assert_weights(&document, [x, 0.5, 0.05], &[1.0 - share, share, 0.0]);
    }
    assert_weights(&document, [1.0, 0.5, 0.05], &[0.0, 0.0, 1.0]);
    run(&mut document, json!([{"op": "chain_ramp", "from": "A", "to": "B", "replace": true}]));
    assert_weights(&document, [1.0, 0.5, 0.05], &[0.0, 1.0, 0.0]);
    assert!(refused(&mut document, json!([{"op": "chain_ramp", "from": "A", "to": "A"}])).contains("not two joints"));
}

#[test]
fn weight_by_distance_follows_its_falloff() {
    let mut document = abc(&grid(20, 10), |_| vec![1.0, 0.001, 0.001]).open();
    run(
        &mut document,
        json!([{"op": "rigid", "joint": "A"}, {"op": "weight_by_distance", "joint": "B", "inner": 0.1, "outer": 0.3, "falloff": "linear"}]),
    );
    for (place, share) in
        [([0.3, 0.6, 0.0], 1.0), ([0.3, 0.7, 0.0], 0.5), ([-0.2, 0.5, 0.0], 0.5), ([0.3, 0.8, 0.0], 0.0)]
    {
        assert_weights(&document, place, &[1.0 - share, share, 0.0]);
    }
}

#[test]
fn they_bring_back_the_hardened_joints_of_a_real_character() {
    let Some(mut patient) = Patient::of(MALE) else { return };
    let harden = |patient: &mut Patient, names: &[&str]| {
        let joints: Vec<usize> = names.iter().map(|name| patient.sound.node(name)).collect();
        patient.spoil(|_, _, weights| {
            let pool: f64 = joints.iter().filter_map(|joint| weights.remove(joint)).sum();
            weights.extend((pool > 0.0).then_some((joints[0], pool)));
        });
    };
    harden(&mut patient, &["upperarm_l", "lowerarm_l"]);
    patient.assert_cured(json!([{"op": "limb_blend", "joint": "lowerarm_l", "width": 0.15}]), 0.3);
    harden(&mut patient, &["spine_01", "spine_02", "spine_03"]);
    patient.assert_cured(json!([{"op": "chain_ramp", "from": "spine_01", "to": "spine_03"}]), 0.35);
    harden(&mut patient, &["thigh_l", "calf_l"]);
    patient.assert_cured(json!([{"op": "select_weight", "joint": "thigh_l", "min": 0.5}, {"op": "weight_by_distance", "joint": "calf_l", "inner": 0.07, "outer": 0.13}]), 0.45);
}

#[test]
fn a_limb_blend_at_a_hip_leaves_the_other_leg_alone() {
    let Some(mut patient) = Patient::of(MALE) else { return };
    let report = run(&mut patient.document, json!([{"op": "limb_blend", "joint": "thigh_l", "width": 0.15}]));
    assert!(report.changed_points > 0);
    let (surface, before) = (&patient.document.character().surface, &patient.document.character().weights);
    assert!(
        patient.document.weights().points_apart_from(before).all(|point| surface.position(point).x > -1e-4),
        "it reached the other leg"
    );
}

#[test]
fn rigid_puts_a_machines_pieces_back_on_their_joints() {
    let Some(mut patient) = Patient::of("knight.glb") else { return };
    run(
        &mut patient.document,
        json!([{"op": "select_parts", "parts": ["Knight_Head"]}, {"op": "flood", "joint": "chest", "weight": 0.4}]),
    );
    patient.assert_cured(json!([{"op": "rigid", "joint": "head"}]), 1e-4);
    patient.assert_cured(json!([{"op": "rigid", "pieces": "strongest"}]), 1e-4);
}

#[test]
fn rigid_gives_each_piece_to_its_nearest_bone() {
    let mut model = abc(&grid(2, 1).moved(|[x, y, _]| [0.2 * x - 0.5, y, 0.1]), |_| vec![0.2, 0.8]);
    model.add_part("Plate", &grid(2, 1).moved(|[x, y, _]| [0.2 * x + 0.3, y, 0.1]), |_| vec![0.6, 0.4]);
    let mut document = model.open();
    run(&mut document, json!([{"op": "rigid", "pieces": "nearest"}]));
    assert_weights(&document, [-0.5, 0.0, 0.1], &[1.0, 0.0, 0.0]);
    assert_weights(&document, [0.3, 0.0, 0.1], &[0.0, 1.0, 0.0]);
}
