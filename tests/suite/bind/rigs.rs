//! Skeletons whose hierarchy or axes could mislead.

use serde_json::json;

use super::*;

/// A model whose joints have their Y axes along these ways.
fn with_axes(joints: &[Joint], ways: &[Vec3]) -> Model {
    let world = |joint: usize| {
        Mat4::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, ways[joint]), joints[joint].2.into())
    };
    let mut model = Model::new(joints);
    for (joint, &(_, parent, _)) in joints.iter().enumerate() {
        let local = parent.map_or(Mat4::IDENTITY, world).inverse() * world(joint);
        let (_, rotation, translation) = local.to_scale_rotation_translation();
        let node = &mut model.json["nodes"][joint];
        (node["rotation"], node["translation"]) = (json!(rotation), json!(translation));
    }
    let inverses: Vec<f32> = (0..joints.len()).flat_map(|joint| world(joint).inverse().to_cols_array()).collect();
    model.json["skins"][0]["inverseBindMatrices"] = json!(model.accessor(&inverses, "MAT4", F32));
    model
}

#[test]
fn a_limb_whose_axes_point_back_up_it_is_bound_like_any_other() {
    let spine = (0..7).map(|at| ("spine", usize::checked_sub(at, 1), [0.0, 0.1 * at as f32, 0.0]));
    let limb =
        [("arm", Some(3), [0.1, 0.3, 0.0]), ("elbow", Some(7), [0.4, 0.3, 0.0]), ("hand", Some(8), [0.7, 0.3, 0.0])];
    let joints = Vec::from_iter(spine.chain(limb));
    let [along, against] = [Vec3::X, Vec3::NEG_X].map(|way| {
        let mut model = with_axes(&joints, &[&[Vec3::Y; 7][..], &[way; 3]].concat());
        model.add_part("Body", &blocks(0.02, &[([-4, -2, -4], [4, 35, 4]), ([4, 13, -2], [45, 17, 2])]), noise(10));
        let document = model.open();
        range(&document, &bound(&document), "elbow", |place| (0.2..0.3).contains(&place.x)).1
    });
    assert!(along < 0.05 && against < 0.05, "{along} {against}");
}

#[test]
fn a_last_bone_runs_along_a_wing_that_has_no_inside() {
    let joints = [
        ("body", None, [-1.0, 1.0, 0.0]),
        ("arm", Some(0), [-0.5, 1.0, 0.0]),
        ("finger", Some(1), [0.0, 1.0, 0.0]),
        ("hand", Some(1), [0.05, 1.0, 0.0]),
        ("tip", Some(3), [0.9, 1.0, 0.0]),
    ];
    let mut model = with_axes(&joints, &[Vec3::X, Vec3::X, Vec3::NEG_Y, Vec3::X, Vec3::X]);
    model.add_part("Wing", &grid(40, 20), noise(5));
    let document = model.open();
    let (least, _) = range(&document, &bound(&document), "finger", |place| place.x.abs() < 0.01 && place.y < 0.6);
    assert!(least > 0.8, "{least}");
}

#[test]
fn a_hand_that_hangs_from_the_hips_draws_no_weight_of_theirs_to_the_arm() {
    let mut model = Model::new(&[
        ("hips", None, [0.0, 0.0, 0.0]),
        ("chest", Some(0), [0.0, 0.5, 0.0]),
        ("arm", Some(1), [0.3, 0.5, 0.0]),
        ("forearm", Some(2), [0.3, 0.2, 0.0]),
        ("hand", Some(0), [0.3, -0.1, 0.0]),
    ]);
    let boxes = [([-5, -5, -5], [5, 28, 5]), ([5, 22, -3], [12, 28, 3]), ([12, -10, -3], [18, 28, 3])];
    model.add_part("Body", &blocks(0.02, &boxes), noise(5));
    let document = model.open();
    let (_, most) = range(&document, &bound(&document), "hips", |place| place.x > 0.2);
    assert!(most < 0.01, "{most}");
}

#[test]
fn a_root_outside_the_body_takes_the_trunk_if_the_joints_there_have_no_weights() {
    let mut model = Model::new(&[
        ("root", None, [0.0, 1.0, -0.5]),
        ("trunk", Some(0), [0.0, 1.0, 0.0]),
        ("head", Some(1), [0.0, 1.1, 0.0]),
        ("left", Some(1), [0.06, 0.4, 0.0]),
        ("right", Some(1), [-0.06, 0.4, 0.0]),
    ]);
    let mut weighted = noise(5);
    model.add_part("Body", &blocks(0.02, &[([-6, 10, -3], [6, 62, 3])]), |place| {
        let mut weights = weighted(place);
        (weights[0], weights[1]) = (weights[0] + weights[1], 0.0);
        weights
    });
    let document = model.open();
    let (least, _) = range(&document, &bound(&document), "root", |place| (0.65..0.85).contains(&place.y));
    assert!(least > 0.9, "{least}");
}

/// The least and the most weight of a joint on the chosen skin of a body made of boxes.
fn on_boxes(mut model: Model, boxes: &[([i32; 3], [i32; 3])], name: &str, chosen: impl Fn(Vec3) -> bool) -> (f32, f32) {
    let joints = model.json["skins"][0]["joints"].as_array().unwrap().len();
    model.add_part("Body", &blocks(0.02, boxes), noise(joints));
    let document = model.open();
    range(&document, &bound(&document), name, chosen)
}

#[test]
fn a_straight_chain_leaves_its_last_joints_their_own_axes() {
    let joints = [
        ("back", None, [0.0, 0.0, 0.0]),
        ("rump", Some(0), [0.0, 0.0, -0.3]),
        ("tail", Some(1), [0.0, 0.0, -0.6]),
        ("snout", None, [0.0, 0.0, 0.002]),
    ];
    let model = with_axes(&joints, &[Vec3::NEG_Z, Vec3::NEG_Z, Vec3::NEG_Z, Vec3::Z]);
    let (least, _) = on_boxes(model, &[([-3, -3, -40], [3, 3, 20])], "snout", |place| place.z > 0.15);
    assert!(least > 0.95, "{least}");
}

#[test]
fn a_head_keeps_its_skull_though_the_jaw_turns_about_the_same_place() {
    let joints = [
        ("back", None, [0.0, 0.0, -0.6]),
        ("neck", Some(0), [0.0, 0.0, -0.3]),
        ("head", Some(1), [0.0, 0.0, 0.0]),
        ("jaw", Some(2), [0.0, 0.0, 0.0]),
    ];
    let model = with_axes(&joints, &[Vec3::Z, Vec3::Z, Vec3::Z, Vec3::new(0.0, -0.6, 0.8)]);
    let (least, _) = on_boxes(model, &[([-3, -8, -35], [3, 3, 15])], "head", |place| place.z > 0.15 && place.y > 0.05);
    assert!(least > 0.9, "{least}");
}

#[test]
fn axes_that_point_only_roughly_at_their_children_still_aim_a_last_bone() {
    let spine = (0..4).map(|at| ("spine", usize::checked_sub(at, 1), [0.0, 0.25 * at as f32, 0.0]));
    let joints = Vec::from_iter(spine.chain([("limb", Some(0), [0.04, 0.4, 0.0])]));
    let [ahead, aslant] = [0.0, 0.45].map(|lean| {
        let model = with_axes(&joints, &[&[Vec3::new(0.0, 1.0, lean).normalize(); 4][..], &[Vec3::X]].concat());
        let boxes = [([-4, -2, -4], [4, 45, 4]), ([4, 18, -2], [25, 22, 2])];
        on_boxes(model, &boxes, "limb", |place| place.x < 0.1 && place.y > 0.58).1
    });
    assert!(ahead < 0.05 && aslant < 0.05, "{ahead} {aslant}");
}

#[test]
fn a_last_bone_inside_the_trunk_stops_before_the_next_limb() {
    let joints = [
        ("rump", None, [0.0, 0.0, 0.0]),
        ("back", Some(0), [0.0, 0.0, 0.45]),
        ("neck", Some(1), [0.0, 0.0, 0.9]),
        ("flank", Some(0), [0.08, 0.0, 0.1]),
    ];
    for (beyond, bound) in [(0.45, 0.3), (0.6, 0.05)] {
        let model = with_axes(&joints, &[Vec3::Z, Vec3::Z, Vec3::Z, Vec3::new(0.0, 0.02, 1.0).normalize()]);
        let (_, most) = on_boxes(model, &[([-7, -7, -5], [7, 7, 50])], "flank", |place| place.z > beyond);
        assert!(most < bound, "{most} beyond {beyond}");
    }
}

#[test]
fn hair_takes_less_of_the_back_that_it_lies_on_than_another_joint_would() {
    let [hair, other] = ["ponytail", "hump"].map(|name| {
        let joints = [
            ("hips", None, [0.0, 0.0, 0.0]),
            ("chest", Some(0), [0.0, 0.4, 0.0]),
            ("neck", Some(1), [0.0, 0.8, 0.0]),
            (name, Some(2), [0.0, 0.7, -0.025]),
            ("bone", Some(3), [0.0, 0.5, -0.025]),
        ];
        let model = with_axes(&joints, &[Vec3::Y, Vec3::Y, Vec3::Y, Vec3::NEG_Y, Vec3::NEG_Y]);
        on_boxes(model, &[([-6, -3, -6], [6, 48, 6])], "bone", |_| true).1
    });
    assert!(hair < 0.1 && other > 0.5, "{hair} {other}");
}
