//! The project file.

use std::io::{Cursor, Read, Write};
use std::path::Path;
use std::time::Instant;

use serde_json::{Value, json};
use sinew::document::{ClipId, Document, Playhead};

use crate::support::*;

const VERSION_1: &[u8] = include_bytes!("../frozen/version-1.sinew");

/// The project with one entry changed.
fn rewritten(name: &str, change: impl Fn(&mut Vec<u8>)) -> Vec<u8> {
    let (mut old, mut new) =
        (zip::ZipArchive::new(Cursor::new(VERSION_1)).unwrap(), zip::ZipWriter::new(Cursor::new(Vec::new())));
    for index in 0..old.len() {
        let (mut entry, mut bytes) = (old.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        let own_name = String::from_utf8(entry.name_raw().to_vec()).unwrap();
        if own_name == name {
            change(&mut bytes);
        }
        new.start_file(own_name, zip::write::SimpleFileOptions::default()).unwrap();
        new.write_all(&bytes).unwrap();
    }
    new.finish().unwrap().into_inner()
}

fn with_manifest(pointer: &str, value: &Value) -> Vec<u8> {
    rewritten("manifest.json", |text| {
        let mut manifest: Value = serde_json::from_slice(text).unwrap();
        *manifest.pointer_mut(pointer).unwrap() = value.clone();
        *text = manifest.to_string().into_bytes();
    })
}

fn assert_is_version_1(document: &Document) {
    let joint = |name| joint(document, name);
    let (stack, rules, options) = (document.layers(), document.rules(), document.options());
    let describe = |layer: &std::sync::Arc<sinew::layers::Layer>| {
        (layer.opacity, layer.visible, layer.locked, layer.mirror.is_some(), layer.restricted)
    };
    assert_eq!(layer_names(document), ["Base", "wing ✓", "off"]);
    assert_eq!(
        stack.layers()[1..].iter().map(describe).collect::<Vec<_>>(),
        [(0.5, true, false, true, true), (1.0, false, true, false, false)]
    );
    assert_eq!(
        (stack.active(), stack.solo(), &stack.layers()[2].joints),
        (1, None, &[joint("body"), joint("tip")].into())
    );
    assert_weights(document, [1.0, 0.0, 0.0], &[0.6, 0.15, 0.0, 0.25]);
    assert_weights(document, [1.0, 1.0, 0.0], &[0.7, 0.175, 0.0, 0.125]);
    assert_weights(document, [-1.0, 0.0, 0.0], &[0.6, 0.0, 0.15, 0.25]);
    assert_weights(document, [0.0, 1.0, 0.0], &[0.25, 0.0, 0.0, 0.75]);
    assert_eq!(
        [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0]].map(|place| document.selection().unwrap().get(point_at(document, place))),
        [1.0, 0.0]
    );
    assert_eq!(
        (&rules.locked[..], &rules.deform[..]),
        (&[true, false, false, false][..], &[true, true, false, true][..])
    );
    assert_eq!(rules.twin(joint("arm.L")), joint("arm.R"));
    assert_eq!(
        (options.normalize, options.symmetry, options.max_influences, options.receiver),
        (false, true, 3, Some(joint("tip")))
    );
    assert!(
        document.part_states()[0].ghost
            && document.is_posed_by_hand()
            && document.playhead() == Playhead::At(ClipId::File(0), 0.5)
    );
    assert!(joint_position(document, "arm.L").abs_diff_eq([0.0, 1.0, 1.0].into(), 1e-5));
    let camera = document.view.camera.unwrap();
    assert_eq!(
        (camera.yaw, camera.distance, camera.orthographic, document.view.active_joint),
        (0.5, 6.0, true, Some(joint("tip")))
    );
    assert!(
        document.character().warnings.is_empty()
            && document.character().images[0].is_some()
            && !document.has_unsaved_work()
    );
}

#[test]
fn the_frozen_version_1_project_opens_whole_and_saves_whole() {
    let document = Document::from_bytes(VERSION_1.to_vec()).unwrap();
    assert_is_version_1(&document);
    assert_is_version_1(&reloaded(&document));
}

#[test]
fn hiding_every_layer_gives_the_original_even_after_the_source_is_gone() {
    let folder = folder_with_sample();
    let path = |name| folder.path().join(name);
    let paint = json!([{"op": "add_layer", "name": "a"}, everywhere("head", json!({"weight": 0.3})), {"op": "add_layer", "name": "b"},
        {"op": "blur", "radius": 0.2, "points": [[0.5, 1.3, 0]]}, {"op": "select_layer", "name": "Base"}, {"op": "pose", "clip": "ROM", "time": 1}]);
    std::fs::write(path("paint.json"), script(paint)).unwrap();
    // A script starts on the top layer, wherever the project was left.
    std::fs::write(
        path("hide.json"),
        script(json!([{"op": "set_layer", "visible": false}, {"op": "set_layer", "name": "a", "visible": false}])),
    )
    .unwrap();
    succeed(folder.path(), "apply hero.glb paint.json -o work.SINEW");
    succeed(folder.path(), "apply hero.glb paint.json -o direct.glb");
    std::fs::remove_file(path("hero.glb")).unwrap();
    succeed(folder.path(), "export work.SINEW -o painted.glb");
    succeed(folder.path(), "apply work.SINEW hide.json -o work.SINEW");
    succeed(folder.path(), "export work.SINEW -o original.glb");
    let [direct, painted, original] =
        ["direct.glb", "painted.glb", "original.glb"].map(|name| std::fs::read(path(name)).unwrap());
    assert!(painted == direct && painted != original && original == sample_glb());
    let info: Value = serde_json::from_str(&succeed(folder.path(), "info work.SINEW --json")).unwrap();
    assert!(
        info["layers"][1]["joints"].as_array().unwrap().contains(&json!("head"))
            && (info["height"].as_f64().unwrap() - 1.75).abs() < 0.01
    );
}

#[test]
fn a_damaged_oversized_or_newer_project_is_refused() {
    let refusal = |bytes: Vec<u8>| Document::from_bytes(bytes).err().expect("it should be refused").to_string();
    (2..VERSION_1.len()).for_each(|length| assert!(refusal(VERSION_1[..length].to_vec()).contains("truncated")));
    let mut flipped = VERSION_1.to_vec();
    flipped[VERSION_1.windows(5).position(|word| word == b"Sheet").unwrap()] ^= 1;
    // The size that the zip's directory gives for its first entry.
    let mut oversized = VERSION_1.to_vec();
    let directory = oversized.windows(4).position(|signature| signature == b"PK\x01\x02").unwrap();
    oversized[directory + 24..][..4].copy_from_slice(&0xf000_0000_u32.to_le_bytes());
    for (bytes, cause) in [
        (flipped, "damaged"),
        (oversized, "2 GiB"),
        (with_manifest("/version", &json!(3)), "of version 3, and this sinew opens up to version 2"),
        (with_manifest("/rig_edits", &json!([{}])), "newer sinew"),
        (with_manifest("/layers", &json!([])), "no layer"),
        (with_manifest("/layers/1/opacity", &json!(7)), "layer 'wing ✓': opacity"),
        (with_manifest("/joints/3/id", &json!(99)), "no joint has the id"),
        (rewritten("layers/1/weights.bin", |bytes| bytes.truncate(bytes.len() - 2)), "middle of a record"),
        (rewritten("layers/1/weights.bin", |bytes| bytes[12] = 200), "vertex 200"),
    ] {
        let message = refusal(bytes);
        assert!(message.contains(cause), "{message}");
    }
}

fn save_command(folder: &Path) -> std::process::Command {
    let mut command = sinew();
    command
        .current_dir(folder)
        .args(["apply", "work.sinew", "add.json", "-o", "work.sinew"])
        .stdout(std::process::Stdio::null());
    command
}

#[test]
fn a_kill_at_any_moment_of_a_save_leaves_the_old_or_the_new_project() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("work.sinew");
    // Bulk that is only carried along makes writing most of the run.
    let mut model = abc(&grid(8, 4), |_| vec![1.0]);
    model.view(&vec![7; 8 << 20]);
    model.open().snapshot().save(&path).unwrap();
    std::fs::write(
        folder.path().join("add.json"),
        script(json!([{"op": "add_layer"}, everywhere("B", json!({"strength": 0.1}))])),
    )
    .unwrap();
    let started = Instant::now();
    assert!(save_command(folder.path()).status().unwrap().success());
    let (whole_run, mut layers, mut kept_old) = (started.elapsed(), 2, 0);
    for round in 0..100 {
        let mut child = save_command(folder.path()).spawn().unwrap();
        std::thread::sleep(whole_run.mul_f64((f64::from(round) * 0.618_034).fract() * 1.2));
        child.kill().unwrap();
        child.wait().unwrap();
        let found = Document::open(&path).unwrap().layers().layers().len();
        assert!(found == layers || found == layers + 1);
        kept_old += usize::from(std::mem::replace(&mut layers, found) == found);
    }
    assert!(kept_old > 0, "no save was interrupted");
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_project_whole() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("work.sinew"), VERSION_1).unwrap();
    let output = sinew_on_a_full_disk(folder.path(), "sample -o work.sinew");
    assert!(complaint(&output).contains("work.sinew: cannot write it"));
    assert_eq!(std::fs::read(folder.path().join("work.sinew")).unwrap(), VERSION_1);
}

#[test]
fn the_frozen_version_2_project_opens_whole_and_saves_whole() {
    let frozen =
        || Document::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/version-2.sinew")).unwrap();
    for mut document in [frozen(), reloaded(&frozen())] {
        let (posed, clips) = (document.posed(), document.added_clips());
        assert!(document.subject().path.as_ref().unwrap().ends_with("frozen/hero.glb"));
        assert_eq!(
            (posed.surface.point_count(), posed.joins.point_count()),
            (15 + 15 + 9, 6),
            "the plates are parted, and joined"
        );
        assert!(
            posed.is_hidden(point_at(&document, [-1.0, 0.0, 0.0]))
                && !posed.is_hidden(point_at(&document, [1.0, 0.0, 0.0]))
        );
        assert_eq!(document.unsure().unwrap().get(point_at(&document, [0.7, 1.0, 0.9])), 1.0);
        assert_eq!(
            clips.iter().map(|added| (added.clip.name.as_str(), added.keys.as_deref())).collect::<Vec<_>>(),
            [("hero/Lift", None), ("mine", Some(&[0.0, 1.0][..]))]
        );
        assert!(document.playhead() == Playhead::At(ClipId::Added(1), 1.0) && document.stance().morphs == [0.25]);
        assert!(joint_position(&document, "C").abs_diff_eq([0.0, 1.1, 0.5].into(), 1e-5));
        assert_eq!(document.motion_degrees(document.anatomy().range_of_motion.extremes().next().unwrap().1), 12.0);
        assert!(
            exported(&document)
                .stored(&exported(&document).attributes(0)["WEIGHTS_0"])
                .iter()
                .flatten()
                .all(|weight| *weight >= 0.0)
        );
        assert_weights(&document, [0.5, 0.5, 0.02], &[0.25, 0.25, 0.5]);
        run(&mut document, json!([{"op": "select_parts", "parts": ["Right"]}, {"op": "rigid", "joint": "B"}]));
        assert_weights(&document, [0.5, 0.5, 0.02], &[0.0, 0.5, 0.5]);
    }
}
