//! Weights alone, in and out.

use serde_json::{Value, json};
use sinew::document::{Document, Report};

use crate::support::*;

const VERSION_1: &str = include_str!("../frozen/weights-version-1.json");

fn import(document: &mut Document, text: &str) -> sinew::base::Result<Report> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("w.json"), text).unwrap();
    try_run(document, json!([{"op": "import_weights", "file": folder.path().join("w.json")}]))
        .map(|mut reports| reports.remove(0))
}

fn weights_file(document: &Document) -> Value {
    let folder = tempfile::tempdir().unwrap();
    document.snapshot().export(&folder.path().join("w.json")).unwrap();
    serde_json::from_slice(&std::fs::read(folder.path().join("w.json")).unwrap()).unwrap()
}

fn sheet() -> Document {
    abc(&grid(1, 1), |_| vec![1.0]).open()
}

#[test]
fn the_frozen_version_1_file_imports_whole_and_is_what_is_written() {
    for text in
        [VERSION_1.to_owned(), format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n").replace("\"B\"", "\"rig:b\""))]
    {
        let mut document = sheet();
        assert!(import(&mut document, &text).unwrap().warning().is_none());
        assert_weights(&document, [1.0, 0.0, 0.0], &[0.25, 0.75, 0.0]);
        assert_weights(&document, [1.0, 1.0, 0.0], &[0.0, 0.0, 1.0]);
        assert_eq!(weights_file(&document), serde_json::from_str::<Value>(VERSION_1).unwrap());
    }
}

#[test]
fn weights_come_back_by_number_and_by_position() {
    for name in ["sintel.glb", "mannequiny.glb", "godette.vrm", "knight.glb"] {
        let Some(mut patient) = Patient::of(name) else { return };
        let mut file = weights_file(&patient.document);
        let one = *patient.sound.skinned_vertices()[0].1.keys().next().unwrap();
        for is_renumbered in [false, true] {
            if is_renumbered {
                let mut vertices: Vec<Value> = file["parts"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .flat_map(|part| part["vertices"].as_array().unwrap().clone())
                    .collect();
                vertices.reverse();
                // As Z-up centimetres.
                for place in vertices
                    .iter_mut()
                    .flat_map(|vertex| vertex.as_object_mut().unwrap().values_mut())
                    .filter(|value| value.is_array())
                {
                    let [x, y, z] = [0, 1, 2].map(|axis| 100.0 * place[axis].as_f64().unwrap());
                    *place = json!([x, -z, y]);
                }
                file["parts"] = json!([{"vertices": vertices}]);
            }
            patient.spoil(|_, _, weights| *weights = [(one, 1.0)].into());
            let report = import(&mut patient.document, &file.to_string()).unwrap();
            assert!(
                patient.error() < 1e-4 && report.warning().is_none(),
                "{name}, {is_renumbered}: {} {report:?}",
                patient.error()
            );
        }
    }
}

#[test]
fn what_does_not_match_is_told_and_keeps_its_weights() {
    let mut document = sheet();
    let text = VERSION_1
        .replace("[1.0,1.0,0.0]", "[1.0,1.5,0.0]")
        .replace("{\"B\":0.75,\"A\":0.25}", "{\"B\":0.5,\"tail\":0.5}");
    let report = import(&mut document, &text).unwrap();
    assert_eq!(report.summary.unwrap(), "3 of 4 vertices matched");
    assert!(
        ["1 vertices", "'Sheet'", "'tail'"].iter().all(|word| report.remark.as_ref().unwrap().contains(word)),
        "{:?}",
        report.remark
    );
    assert_weights(&document, [1.0, 0.0, 0.0], &[0.0, 1.0, 0.0]);
    assert_weights(&document, [1.0, 1.0, 0.0], &[1.0, 0.0, 0.0]);
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let mut document = sheet();
    for (text, cause) in [
        (VERSION_1[..200].to_owned(), "JSON is broken"),
        ("glTF".to_owned(), "not a weights file"),
        (r#"{"version": 1, "steps": []}"#.to_owned(), "not a weights file"),
        (VERSION_1.replace("\"version\": 1", "\"version\": 2"), "of version 2"),
        (VERSION_1.replace("0.75", "-0.75"), "vertices[1]: -0.75 is not a weight for 'B'"),
        (VERSION_1.replace("0.75", "\"much\""), "parts[0].vertices[1].weights.B"),
        (VERSION_1.replace("[1.0,", "[7.0,").replace("[-1.0,", "[-9.0,"), "none of its weighted vertices"),
        (VERSION_1.replace("\"A\"", "\"x\"").replace("\"B\"", "\"y\"").replace("\"C\"", "\"z\""), "none of its joints"),
    ] {
        let message = import(&mut document, &text).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("w.json") && !document.has_unsaved_work(), "{message}");
    }
}

#[test]
fn the_subcommands_carry_weights_over_and_a_script_finds_files_beside_itself() {
    let folder = folder_with_sample();
    let path = |name: &str| folder.path().join(name);
    std::fs::create_dir(path("scripts")).unwrap();
    std::fs::write(path("scripts/take.json"), script(json!([{"op": "import_weights", "file": "../w.json"}]))).unwrap();
    for words in [
        "smooth hero.glb -o smooth.glb --passes 4",
        "weights export smooth.glb -o w.json",
        "weights import hero.glb w.json -o back.sinew",
        "export back.sinew -o back.glb",
        "apply hero.glb scripts/take.json -o scripted.glb",
        "mirror back.sinew -o mirrored.sinew --from right",
    ] {
        succeed(folder.path(), words);
    }
    let [hero, smooth, back, scripted] =
        ["hero.glb", "smooth.glb", "back.glb", "scripted.glb"].map(|name| Glb::read(&path(name)));
    assert!(hero.distance(&smooth) > 0.01 && back.distance(&smooth) < 1e-5 && scripted.distance(&smooth) < 1e-5);
    assert!(
        back.all_but_weights() == hero.all_but_weights()
            && Document::open(&path("mirrored.sinew")).unwrap().layers().layers().len() == 3
    );
    assert!(complaint(&sinew_line(folder.path(), "weights import hero.glb none.json -o x.glb")).contains("none.json"));
    assert!(complaint(&sinew_line(folder.path(), "weights")).contains("subcommand"));
}
