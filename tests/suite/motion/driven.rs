//! Twist and helper joints.

use serde_json::json;
use sinew::base::geometry::{distance_to_segment, nearest_on_segment};

use super::*;
use crate::support::judges::assert_as_valid;

fn with_both() -> Document {
    let mut document = sample();
    let upper = json!({"op": "add_twist", "joints": ["upper_arm.L", "upper_arm.R"], "count": 1});
    run(&mut document, json!([{"op": "add_twist"}, upper, {"op": "add_helper"}]));
    document
}

fn left_name(document: &Document, role: Role) -> String {
    name_of(document, find(document, role, Some(Side::Left)).unwrap())
}

/// The least share of its distance from the bone that any point of the left forearm or wrist keeps, when the
/// hand twists by 120°.
fn radius_kept(mut document: Document) -> f32 {
    document.seek(Playhead::Bind);
    let [elbow, wrist] = [Role::Forearm, Role::Hand].map(|role| role_position(&document, role, Some(Side::Left)));
    let (before, hand, end) = (vertices(&document), left_name(&document, Role::Hand), elbow.lerp(wrist, 2.0));
    run(&mut document, json!([{"op": "rotate", "joint": hand, "axis": wrist - elbow, "degrees": 120}]));
    let radius = |place: Vec3| distance_to_segment(place, elbow, end);
    let is_on_arm = |place: Vec3| {
        (0.025..0.5).contains(&nearest_on_segment(place, elbow, end)) && radius(place) < 0.3 * elbow.distance(wrist)
    };
    let pairs = before.into_iter().zip(vertices(&document)).filter(|pair| is_on_arm(pair.0));
    pairs.map(|(old, new)| radius(new) / radius(old)).min_by(f32::total_cmp).unwrap()
}

/// The same for the distance from a joint, of the skin around it, when it folds by 90° more.
fn girth_kept(mut document: Document, role: Role, toward: Vec3) -> f32 {
    let (name, before) = (left_name(&document, role), vertices(&document));
    let [pivot, tail] = document.anatomy().bone(document.character(), joint(&document, &name));
    run(&mut document, json!([{"op": "rotate", "joint": name, "axis": (tail - pivot).cross(toward), "degrees": 90}]));
    let pairs = before.into_iter().zip(vertices(&document)).filter(|pair| pair.0.distance(pivot) < 0.12);
    pairs.map(|(old, new)| new.distance(pivot) / old.distance(pivot)).min_by(f32::total_cmp).unwrap()
}

#[test]
fn two_twist_joints_keep_a_twisted_forearm_round() {
    let real = ["quaternius-male.glb", "sintel.glb"];
    let real =
        corpus().into_iter().flat_map(|corpus| real.map(|name| (name, std::fs::read(corpus.join(name)).unwrap())));
    for (name, bytes) in [("sample", sample_glb())].into_iter().chain(real) {
        let [plain, mut helped] = [0; 2].map(|_| Document::from_bytes(bytes.clone()).unwrap());
        run(&mut helped, json!([{"op": "add_twist", "count": 2}]));
        let [without, with] = [plain, helped].map(radius_kept);
        println!("{name}: {without:.3} of the radius without, {with:.3} with");
        assert!(without < 0.7 && with >= 0.9, "{name}");
    }
}

#[test]
fn helpers_hold_the_shoulder_the_elbow_and_the_knee() {
    for (role, toward) in [(Role::UpperArm, Vec3::Y), (Role::Forearm, Vec3::Z), (Role::Shin, Vec3::NEG_Z)] {
        let mut helped = sample();
        run(&mut helped, json!([{"op": "add_helper"}]));
        let [without, with] = [sample(), helped].map(|document| girth_kept(document, role, toward));
        println!("{role:?}: {without:.3} of the girth without, {with:.3} with");
        assert!(without < 0.75 && with > 0.9, "{role:?}");
    }
}

#[test]
fn they_move_nothing_at_rest_and_are_no_limbs_of_their_own() {
    let (plain, helped) = (sample(), with_both());
    assert!(gaps(&vertices(&plain), &vertices(&helped))[1] < 1e-6);
    assert_valid(helped.weights(), helped.character().surface.point_ids(), 4);
    for document in [reopened(&helped), helped] {
        let moves = |document: &Document| {
            let moves = document.anatomy().range_of_motion.extremes();
            moves.map(|(segment, extreme)| (segment.label, extreme.label)).collect::<Vec<_>>()
        };
        let (anatomy, count) = (document.anatomy(), plain.anatomy().roles.len());
        assert_eq!(moves(&document), moves(&plain));
        assert_eq!(anatomy.roles, [plain.anatomy().roles.clone(), vec![Some(Role::Twist); 12]].concat());
        assert_eq!(anatomy.twins[..count], plain.anatomy().twins);
        for name in ["forearm_twist1", "forearm_twist2", "upper_arm_twist1", "shin_helper"] {
            let [left, right] = ["L", "R"].map(|side| joint(&document, &format!("{name}.{side}")));
            assert!(document.rules().twin(left) == right && anatomy.range_of_motion.segment_of(left).is_some());
            assert!(document.character().surface.point_ids().any(|point| weight(
                &document,
                point,
                &format!("{name}.R")
            ) > 0.5));
        }
    }
}

#[test]
fn every_clip_of_an_export_plays_without_the_drivers_as_it_does_with_them() {
    let folder = tempfile::tempdir().unwrap();
    let source = with_range_of_motion(&stranger().open(), folder.path(), "other.glb");
    let own = edited(&std::fs::read(with_range_of_motion(&sample(), folder.path(), "own.glb")).unwrap(), |file| {
        (file["animations"][0]["name"], file["animations"][0]["extras"]) = ("Old".into(), json!({}));
    });
    let mut document = Document::from_bytes(own.clone()).unwrap();
    run(&mut document, json!([{"op": "add_twist"}, {"op": "add_helper"}, {"op": "retarget", "file": source}]));
    let kept = reloaded(&document);
    let bytes = std::fs::read(with_range_of_motion(&kept, folder.path(), "out.glb")).unwrap();
    assert_as_valid(&own, &bytes);

    let forget =
        |file: &mut Value| file["nodes"].as_array_mut().unwrap().iter_mut().for_each(|node| node["extras"] = json!({}));
    let [mut live, mut engine] =
        [bytes.clone(), edited(&bytes, forget)].map(|bytes| Document::from_bytes(bytes).unwrap());
    assert!(live.character().drivers.len() == 10 && engine.character().drivers.is_empty());
    assert!(glb_of(&live) == bytes);
    for (clip, moment) in
        ["Old", "other/ROM", "ROM"].into_iter().flat_map(|clip| (0..41).map(move |moment| (clip, moment)))
    {
        [&mut live, &mut engine].into_iter().for_each(|document| play(document, clip, moment as f32 / 41.0));
        assert!(gaps(&vertices(&live), &vertices(&engine))[1] < 3e-5, "{clip} at {moment}");
    }
}

#[test]
fn drivers_outlast_a_new_rest_pose_and_undo_takes_them_away() {
    let mut document = sample();
    run(&mut document, json!([{"op": "add_twist"}, {"op": "undo"}]));
    assert!(glb_of(&document) == sample_glb());
    run(&mut document, json!([{"op": "redo"}, {"op": "repose", "to": "t"}]));
    assert!(radius_kept(reopened(&document)) >= 0.9);
}

#[test]
fn what_cannot_be_driven_is_told() {
    let mut document = with_both();
    for (step, message) in [
        (json!({"op": "add_twist"}), "joint 'forearm.L': it has the twist joint 'forearm_twist1.L' already"),
        (json!({"op": "add_twist", "joints": ["shin.L"], "count": 0}), "count must be from 1 to 8"),
        (json!({"op": "add_twist", "joints": ["head"], "from": "tip"}), "it has no joint at its tip"),
        (json!({"op": "add_helper", "joints": ["hips"]}), "it has no parent"),
        (json!({"op": "add_helper", "joints": ["shin_helper.L"]}), "it is a twist or helper joint itself"),
        (
            json!({"op": "rotate", "joint": "forearm_twist1.L", "axis": [1, 0, 0], "degrees": 9}),
            "turn 'hand.L' instead",
        ),
    ] {
        let error = refused(&mut document, json!([step]));
        assert!(error.contains(message), "{error}");
    }
    let broken = edited(&glb_of(&document), |file| {
        let last = file["nodes"].as_array_mut().unwrap().last_mut().unwrap();
        last["extras"]["sinew_driver"]["follows"] = last["name"].clone();
    });
    let opened = Document::from_bytes(broken).unwrap();
    assert!(opened.character().drivers.len() == 11 && opened.character().warnings[0].contains("is not driven"));
}
