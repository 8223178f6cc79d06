//! Whole bodies, with the twist and helper joints of rigs for games.

use serde_json::json;

use super::*;

/// A body of boxes in a T pose. Its upper arms run from 0.2 to 0.5 along x, and its forearms on to 0.8. Each of the
/// `extras` is on both sides, and `*` stands for the side; one can replace the hand. The `unused` joints have no weights.
fn body(root: &str, extras: &[(&str, &str, f32)], unused: &[&str]) -> Document {
    let mut joints: Vec<(String, Option<usize>, [f32; 3])> = Vec::new();
    let mut add = |name: String, parent: &str, place: [f32; 3]| {
        joints.push((name, joints.iter().position(|joint| joint.0 == parent), place));
    };
    for (name, parent, y) in [(root, "", 0.9), ("Hips", root, 1.0), ("Chest", "Hips", 1.3), ("Head", "Chest", 1.6)] {
        add(name.to_owned(), parent, [0.0, y, 0.0]);
    }
    let limbs = [
        ("*Shoulder", "Chest", [0.05, 1.44]),
        ("*UpperArm", "*Shoulder", [0.2, 1.44]),
        ("*Forearm", "*UpperArm", [0.5, 1.44]),
        ("*Hand", "*Forearm", [0.8, 1.44]),
        ("*Thigh", "Hips", [0.1, 0.9]),
        ("*Shin", "*Thigh", [0.1, 0.5]),
        ("*Foot", "*Shin", [0.1, 0.1]),
    ];
    for (side, sign) in [("Left", 1.0), ("Right", -1.0)] {
        let limbs = limbs.into_iter().filter(|limb| extras.iter().all(|extra| extra.0 != limb.0));
        let extras = extras.iter().map(|&(name, parent, x)| (name, parent, [x, 1.44]));
        for (name, parent, [x, y]) in limbs.chain(extras) {
            add(name.replace('*', side), &parent.replace('*', side), [x * sign, y, 0.0]);
        }
    }
    let joints: Vec<Joint> = joints.iter().map(|(name, parent, place)| (name.as_str(), *parent, *place)).collect();
    let boxes = [
        ([-8, 42, -4], [8, 75, 4]),
        ([-4, 75, -4], [4, 90, 4]),
        ([-47, 70, -2], [47, 74, 2]),
        ([2, 0, -3], [8, 42, 3]),
        ([-8, 0, -3], [-2, 42, 3]),
    ];
    let is_used = |joint: &Joint| unused.iter().all(|name| !joint.0.ends_with(name));
    let used: Vec<usize> = (0..joints.len()).filter(|&slot| is_used(&joints[slot])).collect();
    let (mut model, mut noise) = (Model::new(&joints), noise(used.len()));
    model.add_part("Body", &blocks(0.02, &boxes), |place| {
        let mut weights = vec![0.0; joints.len()];
        used.iter().zip(noise(place)).for_each(|(&slot, weight)| weights[slot] = weight);
        weights
    });
    model.open()
}

/// Asserts that at each distance along the left arm, the joint has at least that much of all the skin around it.
#[track_caller]
fn assert_along_arm(document: &Document, expected: &[(f32, &str, f32)]) {
    let weights = bound(document);
    for &(x, name, wanted) in expected {
        let (least, _) = range(document, &weights, name, |place| (place.x - x).abs() < 0.005);
        assert!(least >= wanted, "{name} has {least} at {x}");
    }
}

#[test]
fn a_twist_joint_takes_the_shoulder_or_the_wrist_wherever_its_pivot_is() {
    for (upper, lower, parent) in [(0.35, 0.65, "*Forearm"), (0.2, 0.8, "*Forearm"), (0.35, 0.65, "*UpperArm")] {
        let document = body("Root", &[("*ArmTwist", "*UpperArm", upper), ("*WristTwist", parent, lower)], &[]);
        let expected = [
            (0.28, "LeftArmTwist", 0.85),
            (0.44, "LeftUpperArm", 0.85),
            (0.56, "LeftForearm", 0.85),
            (0.64, "LeftForearm", 0.4),
            (0.64, "LeftWristTwist", 0.3),
            (0.74, "LeftWristTwist", 0.85),
        ];
        assert_along_arm(&document, &expected);
    }
}

#[test]
fn twist_joints_take_all_of_a_limb_whose_own_joint_has_no_weights() {
    for parent in ["*UpperArm", "*Shoulder"] {
        let twists = [("*Twist1", parent, 0.2), ("*Twist2", "*Twist1", 0.35)];
        let document = body("Root", &twists, &["UpperArm"]);
        assert_along_arm(&document, &[(0.28, "LeftTwist1", 0.75), (0.44, "LeftTwist2", 0.85)]);
        assert_eq!(range(&document, &bound(&document), "LeftUpperArm", |_| true).1, 0.0);
    }
}

#[test]
fn a_helper_at_the_elbow_takes_the_blend_there_and_no_more() {
    for parent in ["*Forearm", "*UpperArm"] {
        let document = body("Root", &[("*Bulge", parent, 0.5)], &[]);
        assert_along_arm(
            &document,
            &[(0.4, "LeftUpperArm", 0.95), (0.5, "LeftBulge", 0.6), (0.6, "LeftForearm", 0.95)],
        );
    }
}

#[test]
fn binding_gives_added_joints_what_adding_them_to_a_bound_body_does() {
    let add = json!([{"op": "add_twist"}, {"op": "add_twist", "joints": ["LeftUpperArm", "RightUpperArm"]}, {"op": "add_helper"}]);
    let mut document = body("Root", &[], &[]);
    run(&mut document, json!([{"op": "bind"}]));
    run(&mut document, add);
    let added = document.weights().clone();
    run(&mut document, json!([{"op": "bind"}]));
    let differences = added.rows().zip(document.weights().rows()).map(|(added, again)| row::difference(added, again));
    let largest = differences.fold(0.0, f32::max);
    assert!(largest < 0.2, "{largest}");
}

#[test]
fn a_root_named_for_an_eye_does_not_make_the_body_part_of_a_face() {
    let [named, plain] = ["EyeMonster", "Monster"].map(|root| bound(&body(root, &[], &[])));
    assert!(PointId::range(plain.point_count()).all(|point| named.row(point) == plain.row(point)));
}

#[test]
fn a_hand_that_hangs_from_a_control_is_bound_as_if_it_hung_from_its_arm() {
    let [loose, attached] = ["*HandIK", "*Forearm"].map(|parent| {
        let document = body("Root", &[("*HandIK", "Root", 0.8), ("*Hand", parent, 0.8)], &["IK", "Root"]);
        range(&document, &bound(&document), "LeftHand", |place| (place.x - 0.8).abs() < 0.005).0
    });
    assert!((loose - attached).abs() < 0.02, "{loose} {attached}");
}
