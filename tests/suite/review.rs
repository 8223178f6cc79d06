//! Check and Fix.

mod motion;
mod notes;
mod planting;
mod rates;
mod repairs;
mod report;
mod seams;
mod strays;
mod subtle;

use serde_json::{Value, json};
use sinew::anatomy::{Role, Side};
use sinew::base::PointId;
use sinew::document::Document;
use sinew::review::{Finding, Kind, Limits, Severity};

use crate::support::*;

fn findings(document: &Document) -> Vec<Finding> {
    document.checkup().findings(Limits::default()).unwrap()
}

fn blended([x, _, _]: [f32; 3]) -> Vec<f32> {
    let share = (x + 0.5).clamp(0.0, 1.0);
    vec![1.0 - share, share]
}

/// A sheet that is sound but for these rows, at these places.
fn sheet(faults: &[([f32; 2], &[f32])]) -> Model {
    abc(&grid(8, 4), |place| {
        faults.iter().find(|fault| fault.0 == place[..2]).map_or_else(|| blended(place), |fault| fault.1.to_vec())
    })
}

/// A bent strip, which has no mirror image.
fn strip(columns: u32) -> Mesh {
    grid(columns, 4).moved(|[x, y, _]| [x, 0.4 + 0.2 * y, 0.3 * x.powi(3)])
}

const ARMS: [(&str, Option<usize>, [f32; 3]); 5] = [
    ("body", None, [0.0, 0.5, 0.0]),
    ("arm.L", Some(0), [0.2, 0.5, 0.0]),
    ("tip.L", Some(1), [0.6, 0.5, 0.0]),
    ("arm.R", Some(0), [-0.2, 0.5, 0.0]),
    ("tip.R", Some(3), [-0.6, 0.5, 0.0]),
];

/// The row that gives the arm and the tip on one side of [`ARMS`] these shares.
fn on_arm(x: f32, [arm, tip]: [f32; 2]) -> Vec<f32> {
    if x > 0.0 { vec![1.0 - arm, arm - tip, tip] } else { vec![1.0 - arm, 0.0, 0.0, arm - tip, tip] }
}

/// A symmetric sheet with an arm to each side.
fn arms(shares: impl Fn(f32, f32) -> [f32; 2]) -> Model {
    let mut model = Model::new(&ARMS);
    model.add_part("Sheet", &grid(40, 20), |[x, y, _]| on_arm(x, shares(x, y)));
    model
}

/// The sample, with a dab of the left hand on the right foot.
fn sample_with_stray() -> (Document, String) {
    let mut document = sample();
    let [hand, foot] = [(Role::Hand, Side::Left), (Role::Foot, Side::Right)]
        .map(|(role, side)| name_of(&document, find(&document, role, Some(side)).unwrap()));
    let place = joint_position(&document, &foot);
    run(&mut document, json!([{"op": "draw", "joint": hand, "weight": 0.6, "radius": 0.04, "points": [place]}]));
    (document, hand)
}

#[test]
fn a_stray_is_told_in_words_with_a_pose_that_shows_it_and_keeps_its_id_through_other_edits() {
    let (mut document, hand) = sample_with_stray();
    let checkup = document.checkup();
    let found = std::thread::spawn(move || checkup.findings(Limits::default())).join().unwrap().unwrap().remove(0);
    assert_eq!(found.severity, Severity::Error);
    assert!(found.message.contains("on the right") && found.message.contains(&hand), "{}", found.message);

    let (mut sound, moment) = (sample(), found.moment.clone().unwrap());
    let pose = json!([{"op": "pose", "clip": moment.clip, "time": moment.time}]);
    run(&mut document, pose.clone());
    run(&mut sound, pose);
    let gap = |&point: &PointId| {
        let part = sound.character().surface.parts_at(point).next().unwrap();
        document.posed().position(point, part).distance(sound.posed().position(point, part))
    };
    assert!(found.points.iter().map(gap).fold(0.0, f32::max) > 0.1);

    run(&mut document, json!([{"op": "pose"}, {"op": "draw", "joint": hand, "radius": 0.05, "points": [[0, 3, 0]]}]));
    let later = findings(&document);
    assert!(later.len() > 1 && later.iter().any(|other| other.id == found.id && other.points == found.points));
}

#[test]
fn fix_lands_on_a_new_layer_changes_only_the_flagged_place_and_obeys_locks() {
    let (mut document, hand) = sample_with_stray();
    let (spoiled, found) = (document.weights().clone(), findings(&document).remove(0));
    let report = run(&mut document, json!([{"op": "lock", "joints": [hand]}, {"op": "fix"}]));
    assert!(report.obstacle.is_some() && report.remark.unwrap().contains(&found.id));
    assert!(*document.weights() == spoiled && document.layers().layers().len() == 1);

    run(&mut document, json!([{"op": "undo"}, {"op": "undo"}, {"op": "fix", "findings": [found.id]}]));
    assert_eq!(document.weights().points_apart_from(&spoiled).collect::<Vec<_>>(), found.points);
    assert_eq!(document.layers().active_layer().name, "Fix");
    assert!(findings(&document).iter().all(|finding| finding.severity == Severity::Warning));
    let refusal = refused(&mut document, json!([{"op": "fix", "findings": [found.id]}]));
    assert!(refusal.contains("no finding is named"), "{refusal}");
    undo(&mut document, 1);
    assert!(*document.weights() == spoiled);
}

#[test]
fn fix_takes_only_the_findings_that_are_named_whatever_is_selected() {
    let mut document = sheet(&[([0.0, 0.5], &[]), ([0.75, 0.0], &[0.0, 0.5]), ([-1.0, 1.0], &[1.0, -1.0])]).open();
    let found = findings(&document);
    assert_eq!(found.iter().map(|finding| finding.kind).collect::<Vec<_>>(), [Kind::Unbound, Kind::Sum]);
    assert_eq!((found[0].points.clone(), found[1].points.len()), (vec![point_at(&document, [0.0, 0.5, 0.0])], 2));
    let elsewhere = json!({"op": "select", "vertices": [{"mesh": 0, "primitive": 0, "indices": [0]}]});
    run(&mut document, json!([elsewhere, {"op": "fix", "findings": [found[0].id]}]));
    assert!((weight_at(&document, [0.0, 0.5, 0.0], "B") - 0.5).abs() < 0.01);
    assert_eq!(findings(&document), found[1..]);
    run(&mut document, json!([{"op": "fix"}]));
    assert_eq!(findings(&reopened(&document)), []);
}

#[test]
fn the_check_sees_weights_as_an_export_rounds_them() {
    let over_limit = |component: u32| {
        let mut model = abc(&grid(2, 2), |_| vec![1.0]);
        let whole = if component == U8 { 255.0 } else { 1.0 };
        let weights = model.accessor([[whole, 0.0, 0.0, 0.0]; 9].as_flattened(), "VEC4", component);
        model.json["accessors"][weights]["normalized"] = (component == U8).into();
        model.primitive(0)["attributes"]["WEIGHTS_0"] = weights.into();
        let mut document = model.open();
        run(&mut document, json!([{"op": "flood", "joint": "B", "weight": 0.001}]));
        document.checkup().findings(Limits { influences: Some(1), joints: None }).unwrap().len()
    };
    assert_eq!([F32, U8].map(over_limit), [1, 0]);
}

#[test]
fn the_subcommands_report_in_each_format_and_exit_with_the_verdict() {
    let folder = tempfile::tempdir().unwrap();
    let mut holed = sheet(&[([0.75, 0.5], &[])]);
    holed.json["nodes"][1]["name"] = "<img src=\"x\">&\u{1b}[2J".into();
    let mut bare = sheet(&[]);
    bare.json["nodes"][3].as_object_mut().unwrap().remove("skin");
    let creased = abc(&grid(32, 8), |[x, _, _]| if x < 0.0 { vec![1.0] } else { vec![0.0, 1.0] });
    let worse = sheet(&[([0.75, 0.5], &[]), ([-0.75, 0.0], &[])]);
    for (name, model) in
        [("sound", sheet(&[])), ("holed", holed), ("bare", bare), ("creased", creased), ("worse", worse)]
    {
        std::fs::write(folder.path().join(format!("{name}.glb")), model.glb()).unwrap();
    }
    let call = |line: &str| sinew_line(folder.path(), line);
    let told = |line: &str, code: i32| {
        let output = call(line);
        assert_eq!(output.status.code(), Some(code), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let listed = |line: &str, code: i32| -> Vec<Value> {
        told(&format!("check --json {line}"), code).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };

    let lines = listed("sound.glb holed.glb bare.glb --junit out.xml", 1);
    assert_eq!(lines[0], json!({"version": 1, "file": "sound.glb", "passed": true, "findings": [], "waived": []}));
    let hole = lines[1]["findings"][0].as_object().unwrap();
    assert_eq!(Vec::from_iter(hole.keys()), ["id", "kind", "severity", "joint", "clip", "time", "message", "vertices"]);
    assert_eq!(hole["vertices"], json!([{"mesh": 0, "primitive": 0, "indices": [25]}]));
    assert!(lines[2]["findings"][0]["message"].as_str().unwrap().contains("no skin"));
    let xml = std::fs::read_to_string(folder.path().join("out.xml")).unwrap();
    assert!(xml.contains("tests=\"3\" failures=\"2\"") && xml.contains("&lt;img src=&quot;x&quot;&gt;&amp;"), "{xml}");
    assert!(!xml.contains('\u{1b}') && !told("check holed.glb", 1).contains('\u{1b}'));

    assert_eq!(listed("creased.glb", 0)[0]["findings"][0]["kind"], "crease");
    assert_eq!(listed("creased.glb --strict", 1)[0]["passed"], false);
    assert!(told("check sound.glb --max-influences 1", 1).contains("15 vertices have up to 2 influences"));
    assert!(told("check sound.glb --max-joints 1", 1).contains("2 joints move"));
    told("check sound.glb --max-joints 2 --max-influences 2", 0);
    told("check holed.glb --before worse.glb", 0);
    assert_eq!(listed("worse.glb --before holed.glb", 1)[0]["findings"].as_array().unwrap().len(), 1);

    told("fix holed.glb -o mended.glb", 0);
    told("fix creased.glb -o softened.sinew --warnings", 0);
    told("check mended.glb softened.sinew --strict", 0);
    told("fix sound.glb -o limited.glb --max-influences 1", 0);
    told("check limited.glb --max-influences 1", 0);

    assert!(complaint(&call("check holed.glb missing.glb --junit none.xml")).contains("missing.glb"));
    assert!(!folder.path().join("none.xml").exists());
    assert!(complaint(&call("check --junit sound.glb holed.glb")).contains("--junit"));
    assert!(complaint(&call("check sound.glb --max-influences 0")).contains("--max-influences"));
    assert!(complaint(&call("fix bare.glb -o out.glb")).contains("no skin"));
}
