//! New rest poses.

use glam::Quat;
use serde_json::json;

use super::*;
use crate::support::judges::assert_as_valid;

#[test]
fn the_arms_go_to_t_or_a_and_the_feet_together_on_the_floor() {
    for mut document in [sample(), stranger().open()] {
        let feet =
            |document: &Document| [Side::Left, Side::Right].map(|side| role_position(document, Role::Foot, Some(side)));
        let (before, floor) = (limbs(&document), feet(&document)[0].y);
        for (step, down) in
            [(json!({"op": "repose", "to": "t"}), 0.0_f32), (json!({"op": "repose", "to": "a", "stance": 0.5}), 45.0)]
        {
            run(&mut document, json!([step]));
            let (opened, (sin, cos)) = (reopened(&document), down.to_radians().sin_cos());
            let bones = limbs(&opened);
            for (bone, side) in [(0, 1.0), (1, 1.0), (4, -1.0), (5, -1.0)] {
                assert!(degrees(bones[bone], Vec3::new(side * cos, -sin, 0.0)) < 0.01, "{}", bones[bone]);
            }
            assert!(opened.character().bind.is_rest_pose);
            assert!(bones.iter().zip(&before).all(|(new, old)| (new.length() - old.length()).abs() < 1e-5));
        }
        let hips = role_position(&document, Role::Thigh, Some(Side::Left)).distance(role_position(
            &document,
            Role::Thigh,
            Some(Side::Right),
        ));
        let [left, right] = feet(&document);
        assert!((left.distance(right) - 0.5 * hips).abs() < 1e-4 && (left.y - floor).abs() < 1e-4, "{left} {right}");
    }
}

/// A sheet with normals, tangents, a morph of all three, a line, a prop, and a clip that keys only C.
fn furnished() -> Model {
    let mesh = grid(4, 1);
    let mut model = abc(&mesh, |[x, ..]| {
        if x < 0.0 {
            vec![1.0]
        } else if x < 0.7 {
            vec![0.0, 1.0]
        } else {
            vec![0.0, 0.0, 1.0]
        }
    });
    let mut each = |value: &[f32], shape| model.accessor(&value.repeat(mesh.positions.len()), shape, F32);
    let (normals, tangents) = (each(&[0.0, 0.0, 1.0], "VEC3"), each(&[1.0, 0.0, 0.0, -1.0], "VEC4"));
    let target = json!({"POSITION": each(&[0.1, 0.0, 0.0], "VEC3"), "NORMAL": each(&[0.2, 0.0, 0.0], "VEC3"), "TANGENT": each(&[0.0, 0.0, 0.3], "VEC3")});
    let mut line = model.primitive(0).clone();
    (line["mode"], line["targets"]) = (3.into(), json!([target]));
    let primitive = model.primitive(0);
    (primitive["attributes"]["NORMAL"], primitive["attributes"]["TANGENT"]) = (normals.into(), tangents.into());
    primitive["targets"] = json!([target]);
    line["targets"] = json!([{"POSITION": target["POSITION"]}]);
    let prop = json!({"primitives": [{"attributes": {"POSITION": primitive["attributes"]["POSITION"]}, "indices": primitive["indices"]}]});
    model.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(line);
    let prop = model.push("meshes", prop);
    model.add_node(json!({"name": "Prop", "mesh": prop, "translation": [0, 0, 1], "extras": {"mine": 1}}), Some(1));
    model.add_clip(
        "Nod",
        2,
        "rotation",
        "VEC4",
        [Quat::IDENTITY, Quat::from_rotation_z(1.0)].map(|key| key.to_array()).as_flattened(),
    );
    model
}

fn turn_b() -> Value {
    json!([{"op": "rotate", "joint": "B", "axis": [0, 1, 0], "degrees": 90}, {"op": "repose", "to": "pose"}])
}

#[test]
fn positions_normals_tangents_and_morphs_are_baked_and_a_prop_keeps_its_own() {
    let mut document = furnished().open();
    run(&mut document, turn_b());
    let (old, new) = (Glb::parse(&furnished().glb()), exported(&document));
    let [sheet, line] = [0, 1].map(|number| &new.json["meshes"][0]["primitives"][number]);
    // Vertex 0 is on A, and vertex 3, at (0.5, 0, 0), on B.
    for (accessor, still, turned) in [
        (&sheet["attributes"]["POSITION"], &[-1.0, 0.0, 0.0][..], &[0.0, 0.0, -0.5][..]),
        (&line["attributes"]["POSITION"], &[-1.0, 0.0, 0.0], &[0.0, 0.0, -0.5]),
        (&sheet["attributes"]["NORMAL"], &[0.0, 0.0, 1.0], &[1.0, 0.0, 0.0]),
        (&sheet["attributes"]["TANGENT"], &[1.0, 0.0, 0.0, -1.0], &[0.0, 0.0, -1.0, -1.0]),
        (&sheet["targets"][0]["POSITION"], &[0.1, 0.0, 0.0], &[0.0, 0.0, -0.1]),
        (&sheet["targets"][0]["NORMAL"], &[0.2, 0.0, 0.0], &[0.0, 0.0, -0.2]),
        (&sheet["targets"][0]["TANGENT"], &[0.0, 0.0, 0.3], &[0.3, 0.0, 0.0]),
    ] {
        let stored = new.stored(accessor);
        let is_near = |found: &[f64], expected: &[f64]| found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6);
        assert!(is_near(&stored[0], still) && is_near(&stored[3], turned), "{accessor}: {stored:?}");
    }
    assert_eq!(new.stored(&new.attributes(1)["POSITION"]), old.stored(&old.attributes(1)["POSITION"]));
    assert_eq!(new.json["nodes"][new.node("Prop")], old.json["nodes"][old.node("Prop")]);
    assert_as_valid(&furnished().glb(), &glb_of(&document));
}

#[test]
fn clips_look_the_same_even_on_joints_that_they_do_not_key() {
    let mut document = furnished().open();
    run(
        &mut document,
        json!([{"op": "rotate", "joint": "A", "axis": [0, 0, 1], "degrees": 30}, {"op": "key_pose", "clip": "Mine"}, {"op": "pose"}]),
    );
    let shown = |document: &mut Document| {
        ["Nod", "Mine"].map(|clip| {
            run(document, json!([{"op": "pose", "clip": clip, "time": 0.6}]));
            vertices(document)
        })
    };
    let before = shown(&mut document);
    run(&mut document, json!([{"op": "pose"}]));
    run(&mut document, turn_b());
    assert!(shown(&mut document).iter().zip(&before).all(|(new, old)| gaps(new, old)[1] < 1e-6));
}

#[test]
fn the_pose_on_show_becomes_the_mesh_with_its_painted_weights_as_one_undo_step() {
    let mut document = sample();
    let steps = json!([{"op": "add_layer", "name": "mine"}, {"op": "smooth", "passes": 5}, {"op": "pose", "clip": "ROM", "time": 25}]);
    run(&mut document, steps);
    let (shown, before) = (vertices(&document), glb_of(&document));
    run(&mut document, json!([{"op": "repose", "to": "pose"}]));
    let kept = reloaded(&document);
    assert!(gaps(&shown, &vertices(&sample()))[1] > 0.1 && gaps(&shown, &vertices(&reopened(&kept)))[1] < 1e-5);
    assert!(kept.layers().layers()[1].name == "mine" && exported(&kept).distance(&Glb::parse(&before)) < 1e-7);
    assert!(glb_of(&document).len() < before.len() + 4096);
    undo(&mut document, 1);
    assert!(glb_of(&document) == before && vertices(&document) == shown);
}

#[test]
fn what_cannot_be_reposed_is_told() {
    let mut shared = furnished();
    shared.add_node(json!({"mesh": 0}), None);
    let mut flat = furnished();
    flat.add_clip("Vanish", 2, "scale", "VEC3", &[0.0; 6]);
    for (model, steps, message) in [
        (furnished(), json!([{"op": "repose", "to": "t"}]), "it is no upright figure with arms"),
        (furnished(), json!([{"op": "repose", "stance": 1}]), "it does not stand on two legs"),
        (furnished(), json!([{"op": "repose"}]), "give a pose"),
        (shared, turn_b(), "mesh 'Sheet': it is drawn more than once"),
        (
            flat,
            json!([{"op": "pose", "clip": "Vanish"}, {"op": "repose", "to": "pose"}]),
            "joint 'C' is scaled to nothing",
        ),
    ] {
        let mut document = model.open();
        let error = refused(&mut document, steps);
        assert!(error.contains(message) && glb_of(&document) == model.glb(), "{error}");
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.glb"), sample_glb()).unwrap();
    assert!(complaint(&sinew_line(folder.path(), "repose in.glb -o t.glb")).contains("--to"));
    succeed(folder.path(), "repose in.glb --to t -o t.glb");
    let again = sinew_line(folder.path(), "repose t.glb --to t -o t.glb");
    assert!(String::from_utf8(again.stdout).unwrap().contains("that is the rest pose already"));
}

#[test]
fn real_characters_play_their_clips_as_before() {
    let Some(corpus) = corpus() else { return };
    for (name, to, clip) in [
        ("knight", "a", "Running_A"),
        ("lumberjack", "t", "Walk"),
        ("cesium-man", "t", "clip0"),
        ("mannequiny", "a", "run"),
    ] {
        let bytes = std::fs::read(corpus.join(format!("{name}.glb"))).unwrap();
        let [mut old, mut new] = [0; 2].map(|_| Document::from_bytes(bytes.clone()).unwrap());
        run(&mut new, json!([{"op": "repose", "to": to}]));
        assert_as_valid(&bytes, &glb_of(&new));
        let mut worst = [0.0_f32; 2];
        for share in (0..10).map(|moment| moment as f32 / 10.0) {
            [&mut old, &mut new].into_iter().for_each(|document| play(document, clip, share));
            assert!(old.stance().scene_from_node == new.stance().scene_from_node, "{name}");
            let found = gaps(&vertices(&old), &vertices(&new));
            worst = [0, 1].map(|which| worst[which].max(found[which]));
        }
        println!(
            "{name} to {to}: vertices within {:.3}% on average, and {:.2}% at most",
            100.0 * worst[0],
            100.0 * worst[1]
        );
        assert!(worst[0] < 0.002 && worst[1] < 0.02, "{name}");
    }
}
