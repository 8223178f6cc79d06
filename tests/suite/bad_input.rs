//! Broken files and scripts give a message that names the cause, and never a panic.

use serde_json::{Value, json};
use sinew::document::{Document, Script};

use crate::mutations::mutate::pointers;
use crate::support::*;

fn model() -> Model {
    let mut model = abc(&grid(2, 2), |_| vec![0.5, 0.5]);
    model.add_wave("Wave");
    model
}

#[track_caller]
fn assert_refused(bytes: Vec<u8>, cause: &str) {
    let message = Document::from_bytes(bytes).err().expect(cause).to_string();
    assert!(message.contains(cause), "'{message}' does not say '{cause}'");
}

#[test]
fn other_formats_are_named() {
    for (start, cause) in [
        (&b"Kaydara FBX Binary  \0"[..], "FBX"),
        (b"BLENDER-v300", ".blend"),
        (b"# cube\nv 0 0 0\n", "OBJ"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
        (b"glTF\x01\0\0\0\x14\0\0\0", "glTF 1.0"),
        (br#"{"asset": {"version": "1.0"}, "nodes": {}}"#, "glTF 1.0"),
        (br#"{"version": 1}"#, "not glTF"),
        (b"", "empty"),
    ] {
        assert_refused(start.to_vec(), cause);
    }
}

#[test]
fn each_fault_is_named_with_its_element() {
    let deep = (0..130).fold(json!(0), |inner, _| json!([inner]));
    for (pointer, value, cause) in [
        ("/skins/0/joints", json!([0]), "mesh 'Sheet', primitive 0: vertex 0: joint 1 of 1"),
        ("/skins/0/joints", json!([0, 1, 99]), "skin 0: there is no node 99"),
        ("/skins/0/joints", json!(vec![0; 65_536]), "65535 joints"),
        ("/nodes/2", json!({"children": [0]}), "cycle"),
        ("/nodes/3", json!({"name": "Sheet", "mesh": 4}), "node 'Sheet': there is no mesh 4"),
        ("/nodes/0/translation", json!("up"), "nodes[0].translation"),
        ("/accessors/1/count", json!(4000), "POSITION: accessor 1: its 4000 elements run past"),
        ("/accessors/1", json!({"componentType": F32, "type": "VEC3", "count": 20_000_001}), "20 million"),
        ("/accessors/3/count", json!(2), "WEIGHTS_0: accessor 3 has 2 elements for 9 vertices"),
        ("/bufferViews/1/byteOffset", json!(1e18), "buffer view 1"),
        ("/animations/0/samplers/0/output", json!(1), "animation 'Wave', channel 0: its 2 keys need 8 numbers"),
        ("/meshes/0/primitives", json!([]), "no mesh with triangles"),
        ("/asset", json!({"version": "2.0", "extras": deep}), "128 levels"),
    ] {
        let mut model = model();
        *model.json.pointer_mut(pointer).unwrap() = value;
        assert_refused(model.glb(), cause);
    }
}

#[test]
fn a_buffer_is_read_only_from_the_models_folder() {
    let folder = tempfile::tempdir().unwrap();
    let (inner, secret) = (folder.path().join("model"), folder.path().join("secret.bin"));
    std::fs::create_dir(&inner).unwrap();
    std::fs::write(&secret, model().binary).unwrap();
    let open = |more: Value| {
        std::fs::write(inner.join("hero.glb"), Model { json: with(model().json, more), ..model() }.glb()).unwrap();
        Document::open(&inner.join("hero.glb"))
    };
    for (uri, cause) in [
        ("../secret.bin", "outside the model's folder"),
        ("a/%2e%2e/..\\secret.bin", "outside the model's folder"),
        (secret.to_str().unwrap(), "never opens"),
        ("file:secret.bin", "never opens"),
        ("gone.bin", "buffer 0: 'gone.bin': cannot read"),
    ] {
        let message = open(json!({"buffers": [{"uri": uri, "byteLength": 8}]})).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(open(json!({"images": [{"uri": "../secret.bin"}]})).unwrap().character().images[0].is_none());
}

/// Whatever opens must also pose, paint, mirror and export without a panic.
fn exercise(bytes: Vec<u8>) -> bool {
    let Ok(mut document) = Document::from_bytes(bytes) else { return false };
    let joint = document.character().skeleton.joints.last().map_or(String::new(), |joint| joint.name.clone());
    let blur = json!({"op": "blur", "radius": 1, "points": [[0, 0, 0]]});
    for step in [
        json!({"op": "options", "symmetry": true}),
        json!({"op": "pose", "clip": "Wave", "time": 0.5}),
        everywhere(&joint, json!({"weight": 0.3})),
        blur,
    ] {
        let _ = try_run(&mut document, json!([step]));
    }
    document.snapshot().to_glb().is_ok_and(|bytes| Document::from_bytes(bytes).is_ok())
}

#[test]
fn every_truncation_is_refused() {
    let bytes = model().glb();
    assert!(exercise(bytes.clone()));
    assert!((0..bytes.len()).all(|length| Document::from_bytes(bytes[..length].to_vec()).is_err()));
}

#[test]
fn no_wrong_value_anywhere_panics() {
    let mut paths = Vec::new();
    pointers(&model().json, String::new(), &mut paths);
    let wrong = [
        json!(0),
        json!(1),
        json!(2),
        json!(3),
        json!(-1),
        json!(1e30),
        json!(1e-30),
        json!(u64::MAX),
        json!(null),
        json!([]),
        json!({}),
    ];
    let mut opened = 0;
    for (path, value) in
        paths.iter().filter(|path| !path.is_empty()).flat_map(|path| wrong.iter().map(move |value| (path, value)))
    {
        let mut model = model();
        *model.json.pointer_mut(path).unwrap() = value.clone();
        opened += usize::from(
            std::panic::catch_unwind(|| exercise(model.glb())).unwrap_or_else(|_| panic!("{path} = {value}")),
        );
    }
    for (word, number) in (0..model().binary.len() / 4)
        .flat_map(|word| [f32::NAN, f32::MAX, 0.0, 1e-38, -1e11].map(|number| (word, number)))
    {
        let mut model = model();
        model.binary[4 * word..][..4].copy_from_slice(&number.to_le_bytes());
        opened += usize::from(
            std::panic::catch_unwind(|| exercise(model.glb())).unwrap_or_else(|_| panic!("word {word} = {number}")),
        );
    }
    assert!(opened > 500, "the changes should often leave a file that opens");
}

#[test]
fn a_wrong_step_is_named_by_its_number() {
    for (step, cause) in [
        (json!({"op": "paint"}), "unknown op `paint`"),
        (json!({"op": "undo", "times": 2}), "unknown key `times`"),
        (json!({"op": "blur", "points": []}), "missing key `radius`"),
        (json!({"op": "blur", "points": [], "radius": "big"}), "blur.radius"),
        (json!({"op": "blur", "points": [], "radius": 0}), "radius must be above 0"),
        (json!({"joint": "A"}), "no \"op\""),
        (everywhere("A", json!({"mode": "paint"})), "unknown choice `paint`"),
        (everywhere("A", json!({"weight": 1.5})), "weight must be from 0 to 1"),
        (everywhere("b2", json!({})), "did you mean 'B'?"),
        (json!({"op": "pose", "clip": "waves"}), "did you mean 'Wave'?"),
    ] {
        let message = refused(&mut model().open(), json!([{"op": "options"}, step]));
        assert!(message.starts_with("step 2: ") && message.contains(cause), "{message}");
    }
    assert!(Script::parse(br#"{"version": 2, "steps": []}"#).unwrap_err().to_string().contains("version 2"));
}
