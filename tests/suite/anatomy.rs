//! Recognising skeletons, and the range of motion that follows.

use glam::{Quat, Vec3};
use serde_json::json;
use sinew::anatomy::Role;
use sinew::base::geometry::distance_to_segment;

use crate::support::*;

#[test]
fn a_human_is_recognised_without_names_however_it_is_placed() {
    let roles = sample().anatomy().roles.clone();
    let lying = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    for (turn, scale) in [
        (Quat::IDENTITY, 1.0),
        (Quat::from_rotation_y(2.2), 100.0),
        (Quat::from_rotation_y(std::f32::consts::PI), 0.01),
        (lying, 1.0),
    ] {
        let mut model = Model::parse(&sample_glb());
        model.json["nodes"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|node| drop(node.as_object_mut().unwrap().remove("name")));
        let roots = model.json["scenes"][0]["nodes"].take();
        model.add_node(json!({"children": roots, "rotation": turn, "scale": Vec3::splat(scale), "translation": Vec3::new(2.0, 0.0, -1.0) * scale}), None);
        let mut document = model.open();
        assert_eq!(document.anatomy().roles, roles);
        assert_eq!(document.subject().mirror_map().exact, document.character().surface.point_count());
        assert_moves_like_a_human(&mut document, turn * Vec3::Y, turn * Vec3::Z);
    }
}

#[test]
fn a_fist_curls_toward_the_palm() {
    let mut document = sample();
    go_to(&mut document, "fists", "closed");
    for side in ["L", "R"] {
        let [wrist, knuckle, middle, last] = ["hand", "middle.01", "middle.02", "middle.03"]
            .map(|joint| joint_position(&document, &format!("{joint}.{side}")));
        assert!((middle - knuckle).normalize().y < -0.5 && (last - middle).dot(knuckle - wrist) < 0.0);
    }
}

/// A rig as game engines have them: a root on the floor, twist joints beside the chain, feet that
/// hang from IK controls, and joints with no weights.
fn game_rig() -> Model {
    let mut joints: Vec<(String, Option<usize>, [f32; 3])> = Vec::new();
    let mut add = |name: String, parent: &str, position| {
        joints.push((name, joints.iter().position(|joint| joint.0 == parent), position))
    };
    for (name, parent, y) in [
        ("root", "", 0.0),
        ("Hips", "root", 1.0),
        ("Spine", "Hips", 1.1),
        ("Spine1", "Spine", 1.3),
        ("Neck", "Spine1", 1.5),
        ("Head", "Neck", 1.6),
    ] {
        add(name.to_owned(), parent, [0.0, y, 0.0]);
    }
    for (side, sign) in [("Left", 1.0), ("Right", -1.0)] {
        for (name, parent, [x, y, z]) in [
            ("Shoulder", "Neck", [0.05, 1.45, 0.0]),
            ("Arm", "*Shoulder", [0.18, 1.45, 0.0]),
            ("ForeArm", "*Arm", [0.46, 1.45, 0.0]),
            ("Hand", "*ForeArm", [0.72, 1.45, 0.0]),
            ("ForeArmTwist", "*Arm", [0.6, 1.45, 0.0]),
            ("UpLeg", "Hips", [0.1, 0.95, 0.0]),
            ("Leg", "*UpLeg", [0.1, 0.52, 0.0]),
            ("FootIK", "root", [0.1, 0.09, 0.0]),
            ("Foot", "*FootIK", [0.1, 0.09, 0.0]),
            ("ToeBase", "*Foot", [0.1, 0.02, 0.13]),
        ] {
            add(format!("{side}{name}"), &parent.replace('*', side), [x * sign, y, z]);
        }
    }
    let mut model = Model::new(
        &joints.iter().map(|(name, parent, position)| (name.as_str(), *parent, *position)).collect::<Vec<Joint>>(),
    );
    for (slot, (name, _, [x, y, z])) in
        joints.iter().enumerate().filter(|(_, joint)| joint.0 != "root" && !joint.0.ends_with("IK"))
    {
        let reach = if *y > 1.4 && *x != 0.0 {
            [0.06 * x.signum(), 0.0]
        } else if name.ends_with("Leg") {
            [0.0, -0.2]
        } else {
            [0.0, 0.02]
        };
        let patch = grid(2, 2).moved(|[u, v, _]| [x + reach[0] + 0.04 * u, y + reach[1] + 0.08 * (v - 0.5), z + 0.01]);
        model.add_part(name, &patch, |_| (0..=slot).map(|other| f32::from(other == slot)).collect());
    }
    model
}

#[test]
fn twist_joints_and_ik_feet_go_with_their_limbs() {
    let mut document = game_rig().open();
    assert_moves_like_a_human(&mut document, Vec3::Y, Vec3::Z);
    go_to(&mut document, "elbows", "folded");
    let [elbow, twist, wrist] =
        ["LeftForeArm", "LeftForeArmTwist", "LeftHand"].map(|joint| joint_position(&document, joint));
    assert!(distance_to_segment(twist, elbow, wrist) < 1e-4);

    go_to(&mut document, "forearms", "palms up");
    let turned = |name: &str| {
        let skeleton = &document.character().skeleton;
        let place = document.stance().scene_from_node[skeleton.joint(skeleton.find_joint(name).unwrap()).node.index()];
        place.transform_vector3(Vec3::Y).angle_between(Vec3::Y).to_degrees()
    };
    assert!(
        turned("LeftForeArm") < 1.0 && (40.0..75.0).contains(&turned("LeftForeArmTwist")) && turned("LeftHand") > 80.0
    );

    let shoulder = joint_position(&document, "LeftArm");
    go_to(&mut document, "neck", "twist left");
    assert!(joint_position(&document, "LeftArm").distance(shoulder) < 1e-5);
}

/// Each joint gets a patch of skin that hangs from the place which `skin` gives for its own.
fn with_patches(joints: &[Joint], skin: impl Fn([f32; 3]) -> [f32; 3]) -> Model {
    let mut model = Model::new(joints);
    for (slot, &(name, _, place)) in joints.iter().enumerate() {
        let [x, y, z] = skin(place);
        let patch = grid(2, 2).moved(|[u, v, _]| [x + 0.05 * u, y - 0.1 * v, z]);
        model.add_part(name, &patch, |_| (0..=slot).map(|other| f32::from(other == slot)).collect());
    }
    model
}

fn add_legs(joints: &mut Vec<Joint>, host: usize) {
    // Each pair stands wider than the last, or the body would be as symmetric from front to back.
    let width = 0.1 + 0.02 * joints.len() as f32;
    for x in [width, -width] {
        let (z, top) = (joints[host].2[2], joints.len());
        joints.extend([(host, 0.9), (top, 0.5), (top + 1, 0.1)].map(|(parent, y)| ("Bone", Some(parent), [x, y, z])));
    }
}

#[test]
fn a_beast_whose_root_is_at_its_shoulders_has_four_legs_and_its_tail_behind() {
    for (head, tail) in [("Head", "Tail"), ("Snout", "Tail"), ("Head", "End")] {
        let mut joints: Vec<Joint> = vec![
            ("Front", None, [0.0, 1.0, 0.5]),
            ("Middle", Some(0), [0.0, 1.0, 0.0]),
            ("Rear", Some(1), [0.0, 1.0, -0.5]),
            ("Collar", Some(0), [0.0, 1.1, 0.7]),
            (head, Some(3), [0.0, 1.2, 0.9]),
            (tail, Some(2), [0.0, 1.0, -0.8]),
        ];
        add_legs(&mut joints, 0);
        add_legs(&mut joints, 2);
        let document = with_patches(&joints, |place| place).open();
        let roles = &document.anatomy().roles;
        assert_eq!(roles[6..], [Some(Role::Leg); 12], "{head}, {tail}");
        assert!(roles[4] == Some(Role::Head) && (tail != "Tail" || roles[5] == Some(Role::Tail)), "{roles:?}");
    }
}

#[test]
fn a_beast_whose_chains_fork_below_its_chest_is_not_upright() {
    let mut joints: Vec<Joint> = vec![
        ("Body", None, [0.0, 0.7, 0.4]),
        ("Front", Some(0), [0.0, 1.0, 0.5]),
        ("Rear", Some(0), [0.0, 1.0, -0.5]),
        ("Head", Some(1), [0.0, 1.2, 0.9]),
    ];
    add_legs(&mut joints, 1);
    add_legs(&mut joints, 2);
    assert_eq!(with_patches(&joints, |place| place).open().anatomy().roles[4..], [Some(Role::Leg); 12]);
}

#[test]
fn a_foot_whose_joint_is_at_its_toes_still_tells_the_front() {
    for sign in [1.0, -1.0] {
        let mut joints: Vec<Joint> = vec![("Hips", None, [0.0, 1.0, 0.0]), ("Head", Some(0), [0.0, 1.6, 0.0])];
        add_legs(&mut joints, 0);
        for foot in [4, 7] {
            joints[foot].2[2] = 0.2 * sign;
        }
        let document = with_patches(&joints, |[x, y, z]| [x, y, z / 2.0]).open();
        assert_eq!(document.anatomy().orientation.front, Vec3::Z * sign);
    }
}

#[test]
fn a_jaw_or_a_tail_tells_the_front_of_a_body_with_no_legs() {
    for (name, ahead) in [("Jaw", 0.3), ("Tail", -0.3)] {
        for sign in [1.0, -1.0] {
            let joints = [
                ("Body", None, [0.0, 1.0, 0.0]),
                ("Fin", Some(0), [0.3, 1.0, 0.0]),
                ("Fin", Some(0), [-0.3, 1.0, 0.0]),
                (name, Some(0), [0.0, 1.0, ahead * sign]),
            ];
            let document = with_patches(&joints, |place| place).open();
            assert_eq!(document.anatomy().orientation.front, Vec3::Z * sign, "{name}");
        }
    }
}

#[test]
fn a_chain_of_ten_thousand_joints_opens_and_bends() {
    let joints: Vec<Joint> =
        (0..10_000_usize).map(|joint| ("", joint.checked_sub(1), [0.0, joint as f32 * 1e-4, 0.0])).collect();
    let mut model = Model::new(&joints);
    model.add_part("Rope", &grid(2, 8), |[_, y, _]| {
        (0..10_000).map(|joint| f32::from(joint == (y * 9999.0) as usize)).collect()
    });
    let mut document = model.open();
    go_to(&mut document, "chains", "bend");
    assert!(joint_position(&document, "node9999").z.abs() > 0.3);
}
