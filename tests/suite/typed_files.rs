//! Scripts and weights files as editors, shells and people leave them, and names as text in what we write.

use serde_json::{Value, json};
use sinew::document::{Document, Script};

use crate::support::*;

fn model(names: [&str; 3]) -> Model {
    let mut model = abc(&grid(4, 2), |[x, ..]| vec![(1.0 - x) / 2.0, (1.0 + x) / 2.0]);
    names.into_iter().enumerate().for_each(|(node, name)| model.json["nodes"][node]["name"] = name.into());
    model.add_clip("Café", 1, "rotation", "VEC4", &[0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0]);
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

/// The same text, saved in other ways.
pub fn savings(text: &str) -> Vec<Vec<u8>> {
    let (marked, windows) = (format!("\u{feff}{text}"), text.replace('\n', "\r\n"));
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    vec![
        marked.clone().into(),
        format!("{windows}\x1a").into(),
        text.replace('\n', "\r").into(),
        utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        marked.chars().flat_map(|letter| u32::from(letter).to_le_bytes()).collect(),
        text.replace('É', "E\u{301}").replace('é', "e\u{301}").replace('ざ', "さ\u{3099}").into(),
        text.replace("Épaule", " épaule ").into(),
        text.to_uppercase().into(),
    ]
}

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
        assert!(other.snapshot().to_glb().unwrap() == clean.snapshot().to_glb().unwrap(), "saving {number}");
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

#[test]
fn names_cannot_steer_the_terminal_or_break_out_of_json_or_xml() {
    let name = "<b a=\"1\">&]]>\u{1b}[2J\u{9b}31m\n\u{202e}\u{2028}\0\u{ffff}../x";
    let mut model = abc(&grid(4, 2), |[x, ..]| if x < 0.0 { vec![0.3, 0.3] } else { Vec::new() });
    (0..4).for_each(|node| model.json["nodes"][node]["name"] = format!("{name}{node}").into());
    model.add_clip(name, 1, "translation", "VEC3", &[0.0; 6]);
    model.json["images"] = json!([{"uri": name}]);
    let folder = tempfile::tempdir().unwrap();
    let file = if cfg!(unix) { "a<&\u{1b}\".glb" } else { "a&.glb" };
    std::fs::write(folder.path().join(file), model.glb()).unwrap();
    let is_plain = |text: &str| !text.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{2028}', '\0']);
    let said = |arguments: &[&str]| {
        let output = sinew_in(folder.path(), arguments);
        let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(is_plain(&out) && is_plain(&error) && error.lines().count() <= 1, "{out}{error}");
        out
    };
    assert!(said(&["info", file]).contains("\\u{1b}[2J"));
    let info: Value = serde_json::from_str(&said(&["info", file, "--json"])).unwrap();
    assert_eq!(info["clips"][0]["name"], name);
    let findings: Value = serde_json::from_str(&said(&["check", file, "--json", "--junit", "out.xml"])).unwrap();
    assert_eq!(findings["file"], file);
    let xml = std::fs::read_to_string(folder.path().join("out.xml")).unwrap();
    assert!(is_plain(&xml) && xml.contains("&lt;b a=&quot;1&quot;&gt;&amp;") && !xml.contains(['\u{ffff}']), "{xml}");
    assert!(!xml.contains("<b "));
}
