//! Scripts and weights files as editors, shells and people leave them.

use serde_json::json;
use sinew::document::{Document, Script};

use crate::support::*;

fn model(names: [&str; 3]) -> Model {
    let mut model = abc(&grid(4, 2), ramp);
    names.into_iter().enumerate().for_each(|(node, name)| model.json["nodes"][node]["name"] = name.into());
    model.add_wave("Café");
    model
}

const NAMES: [&str; 3] = ["Fuß", "ひざ", "Épaule"];

const SCRIPT: &str = r#"{"version": 1, "steps": [
  {"op": "pose", "clip": "Café", "time": 0.25},
  {"op": "lock", "joints": ["ひざ"]},
  {"op": "flood", "joint": "Épaule", "mode": "add", "weight": 0.25},
  {"op": "flood", "joint": "Fuß", "mode": "add", "weight": 0.125}
]}
"#;

fn after(names: [&str; 3], script: &[u8]) -> sinew::base::Result<Document> {
    let mut document = model(names).open();
    Script::parse(script)?.run(&mut document)?;
    Ok(document)
}

#[test]
fn a_script_does_the_same_however_it_is_saved_or_capitalized() {
    let clean = after(NAMES, SCRIPT.as_bytes()).unwrap();
    assert_weights(&clean, [-1.0, 0.0, 0.0], &[0.875, 0.0, 0.125]);
    for (number, bytes) in savings(SCRIPT).iter().enumerate() {
        let other = after(NAMES, bytes).unwrap_or_else(|cause| panic!("saving {number}: {cause}"));
        assert!(glb_of(&other) == glb_of(&clean), "saving {number}");
        assert_eq!(joint_position(&other, "Épaule"), joint_position(&clean, "Épaule"));
    }
}

#[test]
fn a_weights_file_gives_the_same_however_it_is_saved_or_capitalized() {
    let folder = tempfile::tempdir().unwrap();
    let (path, painted) = (folder.path().join("weights.json"), after(NAMES, SCRIPT.as_bytes()).unwrap());
    painted.snapshot().export(&path).unwrap();
    for (number, bytes) in savings(&std::fs::read_to_string(&path).unwrap()).iter().enumerate() {
        std::fs::write(&path, bytes).unwrap();
        let mut document = model(NAMES).open();
        let report = run(&mut document, json!([{"op": "import_weights", "file": path}]));
        assert!(report.remark.is_none() && exported(&document).distance(&exported(&painted)) < 1e-6, "saving {number}");
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line_and_cause() {
    let changed = |old: &str, new: &str| SCRIPT.replacen(old, new, 1).into_bytes();
    let latin: Vec<u8> = SCRIPT.chars().map(|letter| letter as u8).collect();
    for (bytes, cause) in [
        (latin, "line 2: it has a letter that is not UTF-8"),
        (changed(r#""weight": 0.25"#, r#""weight": 0.25, "Weight": 1"#), "line 4: the key \"weight\" is given twice"),
        (changed("0.125}", "0.125},"), "line 6, column 1: its JSON is broken"),
        (changed("\"lock\"", "“lock”"), "use plain double quotes"),
        (changed("0.25},", "0.25}, // half"), "JSON has no comments"),
        (changed("0.125", "\"0,125\""), "line 5, step 4: flood.weight"),
        (changed("Fuß", "Fust"), "line 5, step 4: no joint is named 'Fust'; did you mean 'Fuß'?"),
        (changed("0.125", &format!("{}{}", "[".repeat(200), "]".repeat(200))), "line 5: it is nested past"),
        (Vec::new(), "empty"),
    ] {
        let message = after(NAMES, &bytes).err().expect(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
    let twins = ["Épaule", "ひざ", "ÉPAULE"];
    let message = after(twins, &changed("Épaule", "épaule")).err().unwrap().to_string();
    assert!(message.contains("line 4, step 3: the joint 'épaule' could be any of 'Épaule', 'ÉPAULE'"), "{message}");
    let decomposed = model(twins).open().character().skeleton.find_joint("E\u{301}PAULE").unwrap();
    assert_eq!(decomposed.index(), 2);
}

#[test]
fn a_morph_or_a_keyed_clip_in_another_case_is_the_same_one() {
    let mut model = model(NAMES);
    let offsets = model.accessor(&[0.0, 0.0, 1.0].repeat(15), "VEC3", F32);
    model.primitive(0)["targets"] = json!([{"POSITION": offsets}]);
    model.json["meshes"][0]["extras"] = json!({"targetNames": ["Smile"]});
    let mut document = model.open();
    run(&mut document, json!([{"op": "morph", "name": "SMILE", "weight": 0.5}]));
    assert_eq!(document.stance().morphs, [0.5]);
    run(&mut document, json!([{"op": "key_pose", "clip": "Test"}, {"op": "key_pose", "clip": "test"}]));
    assert_eq!(document.added_clips().iter().map(|added| &added.clip.name).collect::<Vec<_>>(), ["Test"]);
}
