//! The many ordinary ways in which a file can say the same thing.

use base64::Engine;
use glam::{Mat4, Quat, Vec3};
use serde_json::json;
use sinew::base::PartId;
use sinew::document::Document;

use crate::support::judges::assert_as_valid;
use crate::support::*;

fn ramped() -> Model {
    abc(&grid(4, 2), ramp)
}

/// Each triangle's corners as drawn with B bent, rounded and in order.
fn drawn(mut document: Document) -> Vec<Vec<[i32; 3]>> {
    run(&mut document, json!([{"op": "rotate", "joint": "B", "axis": [0, 1, 0], "degrees": 70}]));
    let posed = document.posed();
    let corner = |&point| (posed.position(point, PartId(0)) * 1000.0).round().as_ivec3().to_array();
    let mut triangles: Vec<Vec<_>> =
        posed.surface.triangles.iter().map(|corners| corners.iter().map(corner).collect()).collect();
    triangles.iter_mut().for_each(|corners| corners.sort_unstable());
    triangles.sort();
    triangles
}

#[test]
fn other_spellings_of_a_file_give_the_same_character() {
    let changes: [fn(&mut Model); 7] = [
        |model| model.json["nodes"][3]["translation"] = json!([5, 5, 5]),
        |model| {
            model.json["nodes"][1] = json!({"name": "B", "children": [2], "matrix": Mat4::from_translation(Vec3::X)})
        },
        |model| drop(model.json.as_object_mut().unwrap().remove("scene")),
        |model| model.json.as_object_mut().unwrap().retain(|name, _| !name.starts_with("scene")),
        |model| model.attribute_accessor(0, "POSITION")["max"] = json!([0, 0, 0]),
        |model| model.attribute_accessor(0, "POSITION")["count"] = json!(15.0),
        |model| {
            model.json["nodes"][0]["children"] = json!([]);
            model.add_node(json!({"children": [1]}), Some(0));
        },
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut model = ramped();
        change(&mut model);
        assert_eq!(drawn(model.open()), drawn(ramped().open()), "change {number}");
    }
}

#[test]
fn gltf_text_opens_with_embedded_or_outside_buffers_under_any_name() {
    let (folder, model) = (tempfile::tempdir().unwrap(), ramped());
    std::fs::write(folder.path().join("dätä 1.bin"), &model.binary).unwrap();
    let embedded =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&model.binary));
    for uri in [embedded.as_str(), "d%C3%A4t%C3%A4%201.bin", "./dätä 1.bin"] {
        let text = with(
            model.json.clone(),
            json!({"buffers": [{"uri": uri, "byteLength": model.binary.len()}], "images": [{"uri": "gone.png"}]}),
        );
        let path = folder.path().join("HERO.GLB");
        std::fs::write(&path, format!("\u{feff}{text:#}")).unwrap();
        let document = Document::open(&path).unwrap();
        assert!(document.character().warnings[0].contains("gone.png"));
        assert_eq!(drawn(document), drawn(model.open()));
    }
}

#[test]
fn strips_and_fans_are_triangles_and_lines_are_left_alone() {
    for (mode, triangles) in [(4, 2), (5, 4), (6, 4)] {
        let mut model = ramped();
        let indices = model.accessor(&[0.0, 5.0, 1.0, 6.0, 2.0, 7.0], "SCALAR", U16);
        let lines = with(model.primitive(0).clone(), json!({"mode": 1}));
        *model.primitive(0) = with(model.primitive(0).clone(), json!({"mode": mode, "indices": indices}));
        model.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(lines);
        assert_eq!(model.open().character().surface.triangles.len(), triangles);
    }
}

#[test]
fn vertices_are_one_point_only_if_weights_and_morphs_agree_too() {
    let points = |model: &Model| model.open().character().surface.point_count();
    let mut model = abc(&grid(4, 2).split(), |_| vec![1.0]);
    assert_eq!(points(&model), 15);
    model.add_part("Alike", &grid(4, 2).moved(|[x, y, z]| [x + 5e-7, y, z]), |_| vec![1.0]);
    assert_eq!(points(&model), 15);
    let offsets = model.accessor(&[[0.0, 0.0, 0.1].repeat(5), vec![0.0; 30]].concat(), "VEC3", F32);
    model.primitive(1)["targets"] = json!([{"POSITION": offsets}]);
    assert_eq!(points(&model), 20);
    model.add_part("Plate", &grid(4, 2), |_| vec![0.0, 1.0]);
    assert_eq!(points(&model), 35);
}

#[test]
fn a_texture_transform_may_name_another_uv_set_than_its_texture() {
    for (transform, expected) in [(json!({}), 0.25), (json!({"texCoord": 0}), 0.0), (json!({"texCoord": 2}), 0.5)] {
        let mut model = ramped();
        for set in 0..3 {
            let uvs = model.accessor(&[set as f32 / 4.0; 2 * 15], "VEC2", F32);
            model.primitive(0)["attributes"][format!("TEXCOORD_{set}")] = uvs.into();
        }
        let texture = json!({"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": transform}});
        model.push("textures", json!({}));
        model.primitive(0)["material"] =
            model.push("materials", json!({"pbrMetallicRoughness": {"baseColorTexture": texture}})).into();
        assert_eq!(model.open().character().surface.pools[0].uvs[0].x, expected, "{transform}");
    }
}

#[test]
fn bad_weights_open_are_reported_and_export_untouched() {
    let mut model = ramped();
    let slots = model.accessor(&[[1.0, 1.0, 200.0, 0.0].repeat(14), vec![0.0; 4]].concat(), "VEC4", U8);
    let weights =
        model.accessor(&[[0.25, 0.25, 0.0, 0.0].repeat(14), vec![f32::NAN, -1.0, 0.0, 0.0]].concat(), "VEC4", F32);
    (model.primitive(0)["attributes"]["JOINTS_0"], model.primitive(0)["attributes"]["WEIGHTS_0"]) =
        (slots.into(), weights.into());
    let document = model.open();
    assert_weights(&document, [0.0; 3], &[0.0, 0.5, 0.0]);
    assert_weights(&document, [1.0, 1.0, 0.0], &[0.0; 3]);
    assert_eq!(document.character().vertices_with_bad_weights, 1);
    assert!(glb_of(&document) == model.glb());
}

#[test]
fn a_posed_rest_pose_has_an_upright_bind_pose_at_its_scale() {
    let mut model = ramped();
    model.json["nodes"][0]["rotation"] = json!(Quat::from_rotation_z(0.4));
    model.json["nodes"][1]["rotation"] = json!(Quat::from_rotation_y(0.5));
    model.json["scenes"][0]["nodes"] = json!([3]);
    model.add_node(json!({"children": [0], "scale": [2, 2, 2]}), None);
    let mut document = model.open();
    assert!(joint_position(&document, "C").z < -0.3);
    run(&mut document, json!([{"op": "pose", "bind": true}]));
    assert!(joint_position(&document, "C").abs_diff_eq(Vec3::new(1.2, 1.0, 0.0), 1e-5));
    assert!(document.character().surface.bounds.extent().abs_diff_eq(Vec3::new(4.0, 2.0, 0.0), 1e-5));
}

#[test]
fn unnamed_and_repeated_names_and_unplayable_channels_are_ordinary() {
    let mut model = ramped();
    (model.json["nodes"][1]["name"], model.json["nodes"][2]["name"]) = ("A".into(), "".into());
    model.add_clip("", 0, "pointer", "SCALAR", &[0.0, 1.0]);
    model.json["animations"][0]["channels"][0]["target"] =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {}}});
    let document = model.open();
    let names: Vec<&str> = document.character().skeleton.joints.iter().map(|joint| joint.name.as_str()).collect();
    assert_eq!((names, document.character().clips[0].name.as_str()), (vec!["A#0", "A#1", "node2"], "clip0"));
}

#[test]
fn of_two_characters_in_one_file_a_stroke_changes_only_the_one_that_it_is_on() {
    let Glb { mut json, binary } = Glb::parse(&sample_glb());
    let count = json["nodes"].as_array().unwrap().len();
    let shifted = |list: &serde_json::Value| {
        json!(Vec::from_iter(list.as_array().unwrap().iter().map(|node| node.as_u64().unwrap() as usize + count)))
    };
    for mut node in json["nodes"].as_array().unwrap().clone() {
        node["name"] = format!("other {}", node["name"].as_str().unwrap()).into();
        if node.get("children").is_some() {
            node["children"] = shifted(&node["children"]);
        }
        if node.get("mesh").is_some() {
            (node["mesh"], node["skin"]) = (1.into(), 1.into());
        }
        json["nodes"].as_array_mut().unwrap().push(node);
    }
    let skin = json!({"joints": shifted(&json["skins"][0]["joints"]), "inverseBindMatrices": json["skins"][0]["inverseBindMatrices"]});
    let (mesh, beside) = (
        json["meshes"][0].clone(),
        json!({"translation": [3, 0, 0], "children": shifted(&json["scenes"][0]["nodes"])}),
    );
    let mut model = Model::from(Glb { json, binary });
    for (list, item) in [("skins", skin), ("meshes", mesh), ("nodes", beside)] {
        model.push(list, item);
    }
    model.json["scenes"][0]["nodes"].as_array_mut().unwrap().push((2 * count).into());

    let (before, mut document) = (Glb::parse(&model.glb()), model.open());
    let knee = joint_position(&document, "other shin.L");
    run(&mut document, json!([{"op": "draw", "joint": "other hand.L", "radius": 0.1, "points": [knee]}]));
    let after = exported(&document);
    assert!(knee.x > 3.0 && after.weights(0) == before.weights(0) && after.weights(1) != before.weights(1));
    assert_as_valid(&model.glb(), &glb_of(&document));
}
