//! Poses, and painting on the mesh as it is shown.

use glam::Vec3;
use serde_json::json;
use sinew::base::PartId;
use sinew::document::Document;

use crate::support::*;

fn hinged() -> Model {
    abc(&grid(8, 4), |[x, ..]| if x <= 0.0 { vec![1.0] } else { vec![0.0, 1.0] })
}

#[test]
fn the_brush_meets_the_posed_mesh_and_not_the_rest_pose() {
    let mut model = hinged();
    model.add_clip("Lift", 1, "translation", "VEC3", &[1.0, 0.0, 0.0, 1.0, 0.0, 4.0]);
    let mut document = model.open();
    run(
        &mut document,
        json!([{"op": "pose", "clip": "Lift", "time": 0.5}, {"op": "draw", "joint": "C", "radius": 0.1, "points": [[1, 0.5, 2], [0.75, 0.5, 2]]}]),
    );
    assert_weights(&document, [1.0, 0.5, 0.0], &[0.0, 0.0, 1.0]);
    assert_weights(&document, [0.75, 0.5, 0.0], &[0.0, 0.0, 1.0]);
}

#[test]
fn the_surface_does_not_run_away_from_a_stroke() {
    let mut document = hinged().open();
    let dabs = json!({"op": "draw", "joint": "A", "strength": 0.5, "accumulate": true, "radius": 0.1, "points": [[0, 0.5, -1], [0, 0.5, -1]]});
    run(&mut document, json!([{"op": "rotate", "joint": "B", "axis": [0, 1, 0], "degrees": 90}, dabs]));
    assert_weights(&document, [1.0, 0.5, 0.0], &[0.75, 0.25, 0.0]);
}

#[test]
fn morphs_and_props_follow_their_clips() {
    let mut model = hinged();
    let offsets = model.accessor(&[0.0, 0.0, 2.0].repeat(45), "VEC3", F32);
    model.primitive(0)["targets"] = json!([{"POSITION": offsets}]);
    model.json["meshes"][0]["weights"] = json!([0.25]);
    model.add_clip("Swell", 3, "weights", "SCALAR", &[0.0, 1.0]);
    let prop = model.push("meshes", json!({"primitives": [{"attributes": {"POSITION": model.json["meshes"][0]["primitives"][0]["attributes"]["POSITION"]}}]}));
    model.add_node(json!({"name": "Sword", "mesh": prop, "translation": [0, 3, 0]}), Some(1));
    let mut document = model.open();
    let first_vertex = |document: &Document, part: usize| {
        let surface = &document.character().surface;
        document.posed().position(surface.pools[surface.parts[part].pool].points[0], PartId::new(part))
    };
    assert_eq!(first_vertex(&document, 0), Vec3::new(-1.0, 0.0, 0.5));
    run(
        &mut document,
        json!([{"op": "pose", "clip": "Swell", "time": 0.75}, {"op": "rotate", "joint": "B", "axis": [0, 0, 1], "degrees": 180}]),
    );
    assert_eq!(first_vertex(&document, 0), Vec3::new(-1.0, 0.0, 1.5));
    assert!(first_vertex(&document, 1).abs_diff_eq(Vec3::new(1.0, -2.5, 0.0), 1e-5));
}

#[test]
fn a_rotation_is_about_the_scenes_axis_even_under_a_mirrored_parent() {
    let mut model = hinged();
    model.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    let mut document = model.open();
    let [pivot, before] = ["B", "C"].map(|joint| joint_position(&document, joint));
    run(&mut document, json!([{"op": "rotate", "joint": "B", "axis": [0, 0, 1], "degrees": 90}]));
    assert!(joint_position(&document, "C").abs_diff_eq(pivot + Vec3::Z.cross(before - pivot), 1e-5));
    run(&mut document, json!([{"op": "reset_pose"}]));
    assert_eq!(joint_position(&document, "C"), before);
}

#[test]
fn a_joint_moves_in_the_scene_under_a_turned_parent() {
    let mut document = abc(&grid(2, 1), |_| vec![1.0]).open();
    run(
        &mut document,
        json!([{"op": "rotate", "joint": "A", "axis": [0, 0, 1], "degrees": 90}, {"op": "translate", "joint": "B", "offset": [0.2, 0, 0]}]),
    );
    assert_at(&document, "C", [-0.8, 2.1, 0.0]);
    run(&mut document, json!([{"op": "reset_pose"}]));
    assert_at(&document, "C", [0.6, 0.5, 0.0]);
}

#[test]
fn a_pose_is_mirrored_and_flipped_whatever_the_joints_axes() {
    let real = Patient::of(MALE)
        .map(|patient| (patient.document, ["upperarm_l", "lowerarm_l", "hand_l", "hand_r", "spine_02"]));
    for (mut document, [upper, lower, left, right, spine]) in
        real.into_iter().chain([(sample(), ["upper_arm.L", "forearm.L", "hand.L", "hand.R", "spine"])])
    {
        let flipped = Vec3::new(-1.0, 1.0, 1.0);
        run(
            &mut document,
            json!([{"op": "rotate", "joint": upper, "axis": [1, 2, 3], "degrees": 50}, {"op": "rotate", "joint": lower, "axis": [0, 1, 0], "degrees": -70}, {"op": "translate", "joint": lower, "offset": [0.02, 0.05, 0.1]}, {"op": "mirror_pose", "from": "left"}]),
        );
        assert_at(&document, right, joint_position(&document, left) * flipped);
        run(&mut document, json!([{"op": "undo"}, {"op": "rotate", "joint": spine, "axis": [1, 1, 1], "degrees": 30}]));
        let before = [left, right].map(|hand| joint_position(&document, hand));
        run(&mut document, json!([{"op": "mirror_pose"}]));
        assert_at(&document, right, before[0] * flipped);
        assert_at(&document, left, before[1] * flipped);
    }
}
