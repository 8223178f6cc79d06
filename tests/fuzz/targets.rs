//! What is done with each kind of input. An error is a good outcome, and a panic is a find.

use serde_json::{Value, json};
use sinew::document::{Document, Script};

use super::seeds;

pub struct Target {
    pub name: &'static str,
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// The JSON keys that mutation keeps to; none means all.
    pub focus: &'static [&'static str],
    /// Whether the input was accepted.
    pub run: fn(&[u8]) -> bool,
}

pub const TARGETS: [Target; 6] = [
    Target { name: "glb", seeds: seeds::characters, focus: &[], run: character },
    Target {
        name: "accessors",
        seeds: seeds::encodings,
        focus: &["accessors", "buffer", "primitives"],
        run: character,
    },
    Target { name: "project", seeds: seeds::projects, focus: &[], run: character },
    Target { name: "script", seeds: seeds::scripts, focus: &[], run: script },
    Target { name: "profile", seeds: seeds::profiles, focus: &[], run: profile },
    Target { name: "weights", seeds: seeds::weights_files, focus: &[], run: weights },
];

pub fn step(document: &mut Document, step: Value) -> bool {
    let script = Script::parse(json!({"version": 1, "steps": [step]}).to_string().as_bytes());
    script.and_then(|script| script.run(document)).is_ok()
}

/// Whatever opens must pose and take a stroke.
fn character(bytes: &[u8]) -> bool {
    let Ok(mut document) = Document::from_bytes(bytes.to_vec()) else { return false };
    let character = document.character();
    let joint = character.skeleton.joints.last().map(|joint| joint.name.clone());
    let clip = character.clips.first().map_or("ROM".to_owned(), |clip| clip.name.clone());
    for next in [
        json!({"op": "options", "symmetry": true}),
        json!({"op": "pose", "clip": clip, "time": 0.5}),
        json!({"op": "draw", "joint": joint, "weight": 0.3, "radius": 1.5, "footprint": "sphere", "points": [[0, 0, 0]]}),
        json!({"op": "blur", "radius": 1, "points": [[0, 0, 0]]}),
    ] {
        step(&mut document, next);
    }
    assert_export_opens(&document);
    true
}

fn assert_export_opens(document: &Document) {
    if let Some(cause) = document.snapshot().to_glb().ok().and_then(|bytes| Document::from_bytes(bytes).err()) {
        panic!("an export does not open: {cause}");
    }
}

/// Steps that name a file are left out, so that nothing on disk is read.
fn script(bytes: &[u8]) -> bool {
    let Ok(mut script) = Script::parse(bytes) else { return false };
    script.steps.retain_mut(|step| step.file_mut().is_none());
    let mut document = seeds::document();
    for step in &script.steps {
        let _ = document.apply(step);
    }
    assert_export_opens(&document);
    true
}

fn profile(bytes: &[u8]) -> bool {
    read_by(seeds::sheet().open(), "take_skeleton", bytes)
}

fn weights(bytes: &[u8]) -> bool {
    read_by(seeds::document(), "import_weights", bytes)
}

fn read_by(mut document: Document, op: &str, bytes: &[u8]) -> bool {
    let file = tempfile::NamedTempFile::with_suffix(".json").unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    let is_taken = step(&mut document, json!({"op": op, "file": file.path()}));
    if is_taken {
        assert_export_opens(&document);
    }
    is_taken
}
