//! Clips to test with: keyed by hand, the range of motion at other angles, and those of other files.

use serde_json::json;
use sinew::document::{ClipId, Document, Playhead};

use crate::support::*;

fn morphing() -> Model {
    let mut model = abc(&grid(1, 1), |_| vec![0.5, 0.5]);
    model.primitive(0)["targets"] = json!([{"POSITION": model.accessor(&[0.0, 0.0, 1.0].repeat(4), "VEC3", F32)}]);
    model.json["meshes"][0]["extras"] = json!({"targetNames": ["smile"]});
    model
}

#[test]
fn keys_make_a_clip_that_is_saved_and_never_exported() {
    let mut document = morphing().open();
    let depth = |document: &Document| document.posed().position(point_at(document, [0.0; 3]), Default::default()).z;
    run(
        &mut document,
        json!([{"op": "morph", "name": "smile", "weight": 0.5}, {"op": "translate", "joint": "B", "offset": [0, 1, 0]}]),
    );
    assert!(
        depth(&document) == 0.5 && refused(&mut document, json!([{"op": "morph", "name": "smil"}])).contains("'smile'")
    );
    run(
        &mut document,
        json!([{"op": "key_pose", "clip": "test"}, {"op": "rotate", "joint": "B", "axis": [0, 0, 1], "degrees": 90}, {"op": "key_pose", "clip": "test"}]),
    );
    assert!(!document.is_posed_by_hand() && document.playhead() == Playhead::At(ClipId::Added(0), 2.0));
    assert_at(&document, "C", [0.0, 2.1, 0.0]);
    run(&mut document, json!([{"op": "pose", "clip": "test", "time": 0.5}]));
    assert_at(&document, "C", [0.6, 1.0, 0.0]);
    assert!(depth(&document) == 0.25 && document.has_unsaved_work() && glb_of(&document) == morphing().glb());
    run(&mut document, json!([{"op": "delete_key", "clip": "test", "time": 1}]));
    assert_eq!(document.added_clips()[0].keys.as_deref(), Some(&[0.0, 2.0][..]));
    undo(&mut document, 5);
    assert!(document.added_clips().is_empty() && document.playhead() == Playhead::Rest && document.is_posed_by_hand());
    assert!(refused(&mut document, json!([{"op": "key_pose", "clip": "ROM"}])).contains("not a clip of your own"));
}

#[test]
fn the_range_of_motion_takes_other_angles() {
    let mut document = sample();
    let (_, folded) =
        document.anatomy().range_of_motion.extremes().find(|(segment, _)| segment.label == "elbows").unwrap();
    let (time, label, usual) = (folded.time, folded.label, folded.degrees);
    let bend = |document: &Document| {
        let [shoulder, elbow, wrist] =
            ["upper_arm.L", "forearm.L", "hand.L"].map(|joint| joint_position(document, joint));
        (elbow - shoulder).angle_between(wrist - elbow).to_degrees()
    };
    run(&mut document, json!([{"op": "pose", "clip": "ROM", "time": time}]));
    let full = bend(&document);
    run(&mut document, json!([{"op": "set_motion", "segment": "elbows", "move": label, "degrees": usual - 40.0}]));
    assert!((full - bend(&document) - 40.0).abs() < 1.0, "{full} {}", bend(&document));
    run(&mut document, json!([{"op": "set_motion", "segment": "elbows", "move": label}]));
    assert_eq!(bend(&document), full);
}

#[test]
fn another_files_clips_play_by_joint_name_in_any_units_and_frame() {
    // No mesh, centimetres, a namespace, and an armature that is Z-up.
    let mut theirs = Model::new(&[]);
    theirs
        .json
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["skins", "accessors", "bufferViews"].contains(&key.as_str()));
    let quarter = std::f32::consts::FRAC_1_SQRT_2;
    theirs.add_node(
        json!({"name": "Armature", "rotation": [-quarter, 0, 0, quarter], "scale": [0.01, 0.01, 0.01]}),
        None,
    );
    theirs.add_node(
        json!({"name": "rig:A", "translation": [-100, 0, 50], "rotation": [quarter, 0, 0, quarter]}),
        Some(0),
    );
    theirs.add_node(json!({"name": "rig:B", "translation": [100, 0, 0]}), Some(1));
    theirs.add_node(json!({"name": "rig:C", "translation": [60, 0, 0]}), Some(2));
    theirs.add_node(json!({"name": "tail"}), Some(1));
    theirs.add_clip("Hop", 1, "translation", "VEC3", &[-100.0, 0.0, 50.0, -100.0, 0.0, 150.0]);
    theirs.add_clip("Bend", 2, "rotation", "VEC4", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, quarter, quarter]);
    theirs.add_clip("Wag", 4, "translation", "VEC3", &[0.0; 6]);
    let folder = tempfile::tempdir().unwrap();
    let load = json!({"op": "load_clips", "file": folder.path().join("moves.glb")});
    std::fs::write(folder.path().join("moves.glb"), theirs.glb()).unwrap();

    let mut document = morphing().open();
    assert!(run(&mut document, json!([load, load])).warning().unwrap().contains("'tail'"));
    run(&mut document, json!([{"op": "pose", "clip": "Hop", "time": 1}]));
    assert_at(&document, "C", [0.6, 1.5, 0.0]);
    run(&mut document, json!([{"op": "pose", "clip": "moves/Bend", "time": 1}, {"op": "delete_clip", "clip": "Hop"}]));
    assert_at(&document, "C", [0.0, 1.1, 0.0]);
    assert!(glb_of(&document) == morphing().glb());
    assert!(refused(&mut sample(), json!([load])).contains("not on the same skeleton"));
}

#[test]
fn a_real_characters_own_clips_play_the_same_when_loaded() {
    let (Some(corpus), Some(Patient { mut document, .. })) = (corpus(), Patient::of("knight.glb")) else { return };
    run(&mut document, json!([{"op": "pose", "clip": "Running_A", "time": 0.3}]));
    let hand = joint_position(&document, "hand.l");
    run(
        &mut document,
        json!([{"op": "load_clips", "file": corpus.join("knight.glb")}, {"op": "pose", "clip": "knight/Running_A", "time": 0.3}]),
    );
    assert_at(&document, "hand.l", hand);
}
