//! VRM 0 and 1.

use glam::Vec3;
use serde_json::{Map, Value, json};
use sinew::anatomy::{Role, Side};
use sinew::document::Document;

use crate::support::*;

const PARTS: [(Role, &str); 11] = [
    (Role::Hips, "hips"),
    (Role::Chest, "chest"),
    (Role::Neck, "neck"),
    (Role::Head, "head"),
    (Role::Shoulder, "Shoulder"),
    (Role::UpperArm, "UpperArm"),
    (Role::Forearm, "LowerArm"),
    (Role::Hand, "Hand"),
    (Role::Thigh, "UpperLeg"),
    (Role::Shin, "LowerLeg"),
    (Role::Foot, "Foot"),
];

/// The sample's parts: each one's role, side, name in a VRM, and node.
fn parts() -> Vec<(Role, Option<Side>, String, usize)> {
    let document = sample();
    let sides = [(None, ""), (Some(Side::Left), "left"), (Some(Side::Right), "right")];
    let all = PARTS.into_iter().flat_map(|part| sides.map(|side| (part, side)));
    all.filter_map(|((role, name), (side, prefix))| {
        let node = document.character().skeleton.joint(find(&document, role, side)?).node.index();
        Some((role, side, format!("{prefix}{name}"), node))
    })
    .collect()
}

/// The sample with names that say the wrong thing, as a VRM of this version or as none.
fn misnamed(version: Option<u32>) -> Model {
    let mut model = Model::parse(&sample_glb());
    for (role, side, _, node) in parts() {
        let wrong = match role {
            Role::Neck => "Head",
            Role::Shoulder | Role::UpperArm | Role::Forearm => "Wing",
            _ => "Hair",
        };
        let other_side = side.map_or("", |side| if side == Side::Left { "_R" } else { "_L" });
        model.json["nodes"][node]["name"] = format!("{wrong}{node}{other_side}").into();
    }
    let listed: Vec<Value> = parts().iter().map(|part| json!({"bone": part.2, "node": part.3})).collect();
    let keyed: Map<String, Value> = parts().into_iter().map(|part| (part.2, json!({"node": part.3}))).collect();
    let (name, bones) = match version {
        Some(0) => ("VRM", json!(listed)),
        Some(_) => ("VRMC_vrm", json!(keyed)),
        None => return model,
    };
    model.json["extensions"] = json!({name: {"humanoid": {"humanBones": bones}, "meta": {"name": "試作"}}, "VRMC_springBone": {"springs": []}});
    model.json["extensionsUsed"] = json!([name, "VRMC_springBone"]);
    model
}

#[test]
fn the_humanoid_map_outranks_misleading_names() {
    let follows_map = |document: &Document| {
        parts().into_iter().all(|(role, side, _, node)| {
            find(document, role, side)
                .is_some_and(|joint| document.character().skeleton.joint(joint).node.index() == node)
        })
    };
    assert!(!follows_map(&misnamed(None).open()));
    for version in [0, 1] {
        let mut document = misnamed(Some(version)).open();
        assert!(follows_map(&document), "VRM {version}");
        assert_eq!(document.anatomy().twins, sample().anatomy().twins);
        assert_moves_like_a_human(&mut document, Vec3::Y, Vec3::Z);
    }
}

#[test]
fn a_vrm_goes_out_as_one_with_its_extensions_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.VRM");
    for version in [0, 1] {
        let (model, blur) =
            (misnamed(Some(version)), json!({"op": "blur", "radius": 0.3, "points": [[0.45, 1.28, 0]]}));
        let mut document = model.open();
        run(&mut document, json!([blur]));
        assert!(document.snapshot().export_with_range_of_motion(&path).unwrap().changed_vertices > 0);
        let after = Glb::read(&path).json;
        assert!(["extensions", "extensionsUsed", "nodes"].iter().all(|member| after[member] == model.json[member]));
    }
    assert!(sample().snapshot().export(&path).unwrap_err().to_string().contains("not a VRM"));
}

#[test]
fn a_malformed_humanoid_map_is_passed_over() {
    let mut model = abc(&grid(4, 2), |_| vec![0.5, 0.5]);
    let bones = json!([{"bone": "hips", "node": -1}, {"bone": "head", "node": 99}, {"bone": "neck", "node": 3}, 7, {"bone": "spine", "node": 1}]);
    model.json = with(
        model.json,
        json!({"extensionsUsed": ["VRM"], "extensions": {"VRM": {"humanoid": {"humanBones": bones}}}}),
    );
    assert_eq!(model.open().anatomy().roles[1], Some(Role::Spine));
    assert_eq!(model.open().character().humanoid.len(), 1);
}
