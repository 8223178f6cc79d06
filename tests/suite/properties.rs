//! What must hold after any sequence of commands. The sequences are random, from fixed seeds.

use glam::Vec3;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use sinew::base::PartId;
use sinew::base::geometry::{blend, nearest_on_triangle};
use sinew::document::Document;
use sinew::weights::{WeightTable, row};

use crate::support::*;

const JOINTS: [&str; 5] = ["body", "arm.L", "tip.L", "arm.R", "tip.R"];

fn place() -> impl Strategy<Value = [f32; 3]> {
    [-1.1_f32..1.1, -0.1_f32..1.2, -0.2_f32..0.2]
}

fn share() -> impl Strategy<Value = f32> {
    prop_oneof![Just(0.0), Just(1.0), 0.0_f32..1.0, 0.0_f32..1.0]
}

fn tool() -> impl Strategy<Value = Value> {
    let brush = || {
        let (falloffs, footprints) =
            (select(&["smooth", "linear", "sharp", "constant"][..]), select(&["surface", "sphere", "through"][..]));
        (share(), 0.05_f32..0.9, falloffs, footprints, prop::collection::vec(place(), 1..4)).prop_map(|(strength, radius, falloff, footprint, points)| {
            json!({"strength": strength, "radius": radius, "falloff": falloff, "footprint": footprint, "points": points})
        })
    };
    let blend = || {
        (select(&JOINTS[..]), select(&["mix", "add", "subtract", "scale"][..]), share(), any::<bool>()).prop_map(
            |(joint, mode, weight, invert)| json!({"joint": joint, "mode": mode, "weight": weight, "invert": invert}),
        )
    };
    let gradient = (blend(), place(), place(), select(&["linear", "radial"][..]), prop::option::of(share()));
    prop_oneof![
        3 => (brush(), blend(), any::<bool>()).prop_map(|(brush, blend, builds)| with(with(brush, blend), json!({"op": "draw", "accumulate": builds}))),
        1 => brush().prop_map(|brush| with(brush, json!({"op": "blur"}))),
        1 => gradient.prop_map(|(blend, from, to, shape, end)| with(blend, json!({"op": "gradient", "from": from, "to": to, "shape": shape, "end_weight": end}))),
    ]
}

/// The tools that need no brush, and the selection that limits them.
fn whole_tool() -> impl Strategy<Value = Value> {
    let joint = || select(&JOINTS[..]);
    let plain = vec![
        json!({"op": "smooth"}),
        json!({"op": "hammer"}),
        json!({"op": "mirror"}),
        json!({"op": "mirror", "from": "right"}),
        json!({"op": "clean", "below": 0.1}),
        json!({"op": "select_none"}),
        json!({"op": "move_weights", "from": "body", "to": "arm.L", "strength": 0.5}),
        json!({"op": "move_weights", "from": "tip.L", "to": "arm.L", "swap": true}),
        json!({"op": "chain_ramp", "from": "arm.L", "to": "tip.L"}),
    ];
    prop_oneof![
     4 => select(plain),
     2 => (place(), 0.2_f32..0.9).prop_map(|(point, radius)| json!({"op": "select_brush", "points": [point], "radius": radius})),
     1 => (place(), 0.2_f32..0.9).prop_map(|(point, radius)| json!({"op": "sharpen", "points": [point], "radius": radius})),
     1 => (joint(), share(), share()).prop_map(|(joint, weight, strength)| json!({"op": "flood", "joint": joint, "weight": weight, "strength": strength})),
     1 => joint().prop_map(|joint| json!({"op": "rigid", "joint": joint})),
     1 => (joint(), 0.1_f32..0.6).prop_map(|(joint, outer)| json!({"op": "weight_by_distance", "joint": joint, "outer": outer})),
     1 => (select(&JOINTS[1..]), 0.1_f32..0.6).prop_map(|(joint, width)| json!({"op": "limb_blend", "joint": joint, "width": width})),
    ]
}

fn pose() -> impl Strategy<Value = Value> {
    (select(&JOINTS[..]), -90_f32..90.0)
        .prop_map(|(joint, degrees)| json!({"op": "rotate", "joint": joint, "axis": [0, 1, 1], "degrees": degrees}))
}

fn any_step() -> impl Strategy<Value = Value> {
    let flagged = || (select(&JOINTS[..]), any::<bool>());
    prop_oneof![
        8 => tool(), 5 => whole_tool(),
        1 => pose(),
        2 => flagged().prop_map(|(joint, locked)| json!({"op": "lock", "joints": [joint], "locked": locked})),
        1 => flagged().prop_map(|(joint, deform)| json!({"op": "deform", "joints": [joint], "deform": deform})),
        1 => (any::<bool>(), 1..6).prop_map(|(symmetry, most)| json!({"op": "options", "symmetry": symmetry, "max_influences": most})),
        1 => (prop::bool::weighted(0.8), prop::option::of(select(&JOINTS[..])))
            .prop_map(|(normalize, receiver)| json!({"op": "options", "normalize": normalize, "receiver": receiver})),
    ]
}

/// Some of these fail, such as merging the base, and must then change nothing.
fn layer_step() -> impl Strategy<Value = Value> {
    let named = |op: &'static str| {
        select(&["Base", "Layer 1", "Layer 2", "Layer 3"][..]).prop_map(move |name| json!({"op": op, "name": name}))
    };
    let spot = || {
        (place(), 0.2_f32..0.9, share())
            .prop_map(|(point, radius, strength)| json!({"points": [point], "radius": radius, "strength": strength}))
    };
    let side = prop::option::of(select(&["left", "right"][..]));
    prop_oneof![
    4 => Just(json!({"op": "add_layer"})),
    2 => named("select_layer"),
    3 => Just(json!({"op": "merge_down"})),
    1 => prop_oneof![named("duplicate_layer"), named("delete_layer"), named("invert_mask")],
    1 => (named("move_layer"), 1..4).prop_map(|(step, to)| with(step, json!({"to": to}))),
    2 => (named("set_layer"), share(), prop::bool::weighted(0.8), prop::bool::weighted(0.1)).prop_map(|(step, opacity, visible, solo)| with(step, json!({"opacity": opacity, "visible": visible, "solo": solo}))),
    1 => side.prop_map(|side| json!({"op": "set_layer", "mirror": side})),
    1 => spot().prop_map(|spot| with(spot, json!({"op": "erase"}))),
    2 => spot().prop_map(|spot| with(spot, json!({"op": "draw", "target": "mask", "weight": 0}))),
    1 => spot().prop_map(|spot| with(spot, json!({"op": "select_brush"}))),
    ]
}

fn state(document: &Document) -> impl PartialEq + use<> {
    let pose = document.stance().scene_from_node.clone();
    (
        document.layers().clone(),
        document.selection().cloned(),
        document.weights().clone(),
        document.painted().clone(),
        document.rules().clone(),
        *document.options(),
        pose,
    )
}

fn check_rows(document: &Document) -> Result<(), TestCaseError> {
    for weights in document.weights().rows() {
        prop_assert!((1..=document.options().max_influences).contains(&weights.len()), "{weights:?}");
        prop_assert!(
            (row::sum(weights) - 1.0).abs() < 2e-6 && weights.iter().all(|entry| entry.weight > 0.0),
            "{weights:?}"
        );
    }
    Ok(())
}

fn check_locks(document: &Document, before: &WeightTable, after: &WeightTable) -> Result<(), TestCaseError> {
    for joint in document.character().skeleton.joint_ids().filter(|&joint| document.rules().is_locked(joint)) {
        prop_assert!(
            before.rows().zip(after.rows()).all(|(old, new)| row::weight(old, joint) == row::weight(new, joint))
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(20_261), failure_persistence: None, ..Config::default() })]

    #[test]
    fn sums_locks_and_undo_hold(steps in prop::collection::vec(any_step(), 1..20)) {
        let mut document = winged(24).open();
        let mut states = vec![state(&document)];
        let mut was_always_normalized = true;
        for step in &steps {
            let (painted, shown) = (document.painted().clone(), document.weights().clone());
            run(&mut document, json!([step]));
            was_always_normalized &= document.options().normalize;
            check_rows(&document)?;
            check_locks(&document, &painted, document.painted())?;
            let locks = document.rules().locked.iter().filter(|&&locked| locked).count();
            if was_always_normalized && step.get("strength").is_some() && locks < document.options().max_influences {
                check_locks(&document, &shown, document.weights())?;
            }
            states.push(state(&document));
        }
        for expected in states.iter().rev().skip(1) {
            undo(&mut document, 1);
            prop_assert!(state(&document) == *expected);
        }
        prop_assert!(glb_of(&document) == winged(24).glb());
        for expected in &states[1..] {
            run(&mut document, json!([{"op": "redo"}]));
            prop_assert!(state(&document) == *expected);
        }
        let reopened = reopened(&document);
        prop_assert!(reopened.weights().rows().zip(document.weights().rows()).all(|(a, b)| row::difference(a, b) < 2e-6));
    }

    #[test]
    fn random_stacks_sum_merge_undo_and_reopen(steps in prop::collection::vec(prop_oneof![layer_step(), any_step()], 1..30)) {
        let mut document = winged(16).open();
        // With no cut, a merge's rounding cannot tip which weights are kept.
        run(&mut document, json!([{"op": "options", "max_influences": 5}, {"op": "add_layer"}]));
        let mut states = vec![state(&document)];
        for step in steps.iter().filter(|step| step.get("max_influences").is_none()) {
            let before = document.weights().clone();
            match try_run(&mut document, json!([step])) {
                Ok(_) => states.push(state(&document)),
                Err(_) => prop_assert!(state(&document) == states[states.len() - 1]),
            }
            check_rows(&document)?;
            if step["op"] == "merge_down" || step["op"] == "select_layer" {
                prop_assert!(before.rows().zip(document.weights().rows()).all(|(a, b)| row::difference(a, b) < 2e-6));
            }
        }
        prop_assert!(state(&reloaded(&document)) == state(&document));
        for expected in states.iter().rev().skip(1) {
            undo(&mut document, 1);
            prop_assert!(state(&document) == *expected);
        }
    }

    #[test]
    fn a_symmetric_character_stays_symmetric(steps in prop::collection::vec(prop_oneof![5 => tool(), 4 => whole_tool(), 1 => pose()], 1..12)) {
        let mut document = winged(24).open();
        run(&mut document, json!([{"op": "options", "symmetry": true}]));
        for step in steps {
            run(&mut document, json!([step]));
            prop_assert!(asymmetry(&document) <= 1e-6, "{} after {step}", asymmetry(&document));
        }
    }

    #[test]
    fn picking_agrees_with_skinning_everything(steps in prop::collection::vec(prop_oneof![tool(), pose()], 1..8), target in place()) {
        let mut document = winged(24).open();
        run(&mut document, json!(steps));
        let (posed, target) = (document.posed(), Vec3::from(target));
        let triangles = posed.surface.triangles.iter().map(|corners| corners.map(|corner| posed.position(corner, PartId(0))));
        let gaps = triangles.map(|corners| blend(corners, nearest_on_triangle(target, corners)).distance(target));
        prop_assert!((posed.nearest(target).unwrap().position.distance(target) - gaps.fold(f32::INFINITY, f32::min)).abs() < 1e-5);
    }
}

#[test]
fn a_failed_command_changes_nothing() {
    let mut document = winged(24).open();
    let before = state(&document);
    for step in [
        json!({"op": "draw", "joint": "tip.L", "radius": 0.5, "points": [[0, 0, 0], [0, 1, 0]], "pressures": [1, 7]}),
        json!({"op": "options", "symmetry": true, "max_influences": 13}),
        json!({"op": "lock", "joints": ["body", "nobody"]}),
    ] {
        assert!(try_run(&mut document, json!([step])).is_err());
        assert!(state(&document) == before && document.undo_label().is_none());
    }
}
