//! Small sound inputs to start from, all made by the project itself.

use std::sync::OnceLock;

use base64::Engine;
use glam::Mat4;
use serde_json::{Value, json};
use sinew::document::{Document, Snapshot};

use super::targets::step;
use crate::support::model::{F32, Model, U8, U16, abc, grid, ramp};
use crate::support::packing::{EXT_MESHOPT, KHR_MESHOPT};

pub fn sheet() -> Model {
    let mut model = abc(&grid(2, 2), ramp);
    model.add_wave("Wave");
    model
}

/// With a second skin, a prop, a morph, a material and a humanoid map.
fn dressed() -> Model {
    let mut model = sheet();
    let hat = model.add_part("Hat", &grid(2, 1).moved(|[x, y, _]| [x, y, 0.1]).split(), |_| vec![1.0]);
    model.json["nodes"][hat]["skin"] = model.push("skins", json!({"joints": [1], "skeleton": 1})).into();
    model.add_node(json!({"mesh": 1, "matrix": Mat4::from_rotation_x(1.0)}), Some(2));
    let offsets = model.accessor(&[0.0, 0.0, 0.1].repeat(9), "VEC3", F32);
    (model.primitive(0)["targets"], model.primitive(0)["material"]) = (json!([{"POSITION": offsets}]), 0.into());
    model.json["meshes"][0]["extras"] = json!({"targetNames": ["Smile"]});
    model.add_clip("Talk", 3, "weights", "SCALAR", &[0.0, 0.0, 1.0, 1.0, 1.0, 0.0]);
    model.json["animations"][1]["samplers"][0]["interpolation"] = "CUBICSPLINE".into();
    let image = model.view(b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR");
    model.push("images", json!({"bufferView": image, "mimeType": "image/png"}));
    model.push("textures", json!({"source": 0}));
    model.push("materials", json!({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    let bones = json!({"hips": {"node": 0}, "leftUpperLeg": {"node": 1}, "rightUpperLeg": {"node": 2}});
    model.json["extensions"] = json!({"VRMC_vrm": {"humanoid": {"humanBones": bones}}});
    model.push("extensionsUsed", "VRMC_vrm".into());
    model
}

pub fn document() -> Document {
    static GLB: OnceLock<Vec<u8>> = OnceLock::new();
    Document::from_bytes(GLB.get_or_init(|| dressed().glb()).clone()).unwrap()
}

pub fn characters() -> Vec<Vec<u8>> {
    let Model { mut json, binary } = sheet();
    let uri = format!("data:application/gltf-buffer;base64,{}", base64::prelude::BASE64_STANDARD.encode(&binary));
    json["buffers"] = json!([{"uri": uri, "byteLength": binary.len()}]);
    vec![sheet().glb(), dressed().glb(), json.to_string().into_bytes()]
}

pub fn encodings() -> Vec<Vec<u8>> {
    let mut model = sheet();
    let weights = model.accessor(&[55.0, 200.0, 0.0, 0.0].repeat(9), "VEC4", U8);
    model.json["accessors"][weights]["normalized"] = true.into();
    model.primitive(0)["attributes"]["WEIGHTS_1"] = weights.into();
    model.primitive(0)["attributes"]["JOINTS_1"] = model.accessor(&[2.0, 1.0, 0.0, 0.0].repeat(9), "VEC4", U16).into();
    let (place, value) = (model.view(&[3, 0]), model.view(bytemuck::cast_slice(&[0.5_f32, 0.5, 0.0, 0.0])));
    let sparse =
        json!({"count": 1, "indices": {"bufferView": place, "componentType": U16}, "values": {"bufferView": value}});
    model.attribute_accessor(0, "WEIGHTS_0")["sparse"] = sparse.clone();
    let offsets = model.push("accessors", json!({"componentType": F32, "type": "VEC3", "count": 9, "sparse": sparse}));
    (model.primitive(0)["targets"], model.primitive(0)["mode"]) = (json!([{"POSITION": offsets}]), 5.into());
    model.json["bufferViews"][1]["byteStride"] = 12.into();
    let mut filtered = sheet().meshopt(KHR_MESHOPT);
    filtered.json["bufferViews"][6]["extensions"][KHR_MESHOPT]["filter"] = "EXPONENTIAL".into();
    [model, sheet().meshopt(EXT_MESHOPT), filtered, sheet().draco(0)].map(|model| model.glb()).into()
}

fn steps() -> Vec<Value> {
    let steps = json!([
        {"op": "options", "symmetry": true, "max_influences": 3},
        {"op": "add_layer", "name": "top"},
        {"op": "pose", "clip": "Wave", "time": 0.3},
        {"op": "rotate", "joint": "B", "axis": [0, 1, 0], "degrees": 40},
        {"op": "morph", "name": "Smile", "weight": 0.5},
        {"op": "key_pose"},
        {"op": "lock", "joints": ["A"]},
        {"op": "draw", "joint": "C", "weight": 0.5, "radius": 2, "falloff": "smooth", "points": [[0, 0, 0]]},
        {"op": "gradient", "joint": "B", "from": [1, 0, 0], "to": [-1, 0, 0]},
        {"op": "select", "vertices": [{"mesh": 0, "primitive": 0, "indices": [1, 4]}]},
        {"op": "flood", "joint": "C", "mode": "add", "weight": 0.2},
        {"op": "set_layer", "name": "top", "opacity": 0.5},
    ]);
    steps.as_array().unwrap().clone()
}

pub fn scripts() -> Vec<Vec<u8>> {
    let text = |steps: &[Value]| format!("{:#}", json!({"version": 1, "steps": steps}));
    let wide = format!("\u{feff}{}", text(&steps()[..2])).encode_utf16().flat_map(u16::to_le_bytes).collect();
    vec![text(&steps()).into_bytes(), wide]
}

/// What `write` makes of a document that has been worked on.
fn written(write: fn(&Snapshot, &std::path::Path)) -> Vec<u8> {
    let (mut document, folder) = (document(), tempfile::tempdir().unwrap());
    assert!(steps().into_iter().all(|next| step(&mut document, next)));
    write(&document.snapshot(), &folder.path().join("seed"));
    std::fs::read(folder.path().join("seed")).unwrap()
}

pub fn projects() -> Vec<Vec<u8>> {
    let frozen = [&include_bytes!("../frozen/version-1.sinew")[..], include_bytes!("../frozen/version-2.sinew")];
    frozen.map(Vec::from).into_iter().chain([written(|snapshot, path| snapshot.save(path).unwrap())]).collect()
}

pub fn weights_files() -> Vec<Vec<u8>> {
    vec![written(|snapshot, path| drop(snapshot.export_weights(path).unwrap()))]
}

pub fn profiles() -> Vec<Vec<u8>> {
    vec![written(|snapshot, path| snapshot.save_profile(path, sinew::rig::profile::Up::Z).unwrap())]
}
