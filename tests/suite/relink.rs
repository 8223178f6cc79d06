//! Moving a project onto a changed character.

use std::path::Path;

use serde_json::json;
use sinew::document::Document;

use crate::support::*;

fn three_layers() -> Document {
    let mut document = abc(&grid(20, 10), ramp).open();
    let dab = |joint: &str, x: f32| json!({"op": "draw", "joint": joint, "strength": 0.8, "radius": 0.5, "points": [[x, 0.5, 0]]});
    run(
        &mut document,
        json!([dab("C", 0.9), {"op": "add_layer", "name": "left"}, dab("C", -0.5), {"op": "set_layer", "opacity": 0.5},
        {"op": "add_layer", "name": "middle"}, dab("B", 0.0), {"op": "draw", "target": "mask", "weight": 0, "radius": 0.3, "points": [[0.2, 0.5, 0]]},
        {"op": "lock", "joints": ["A"]}, {"op": "rotate", "joint": "B", "axis": [0, 0, 1], "degrees": 20}, {"op": "key_pose"}, {"op": "select_weight", "joint": "C", "min": 0.3}]),
    );
    document
}

fn relinked(document: &mut Document, model: &Model, folder: &Path) -> sinew::document::Report {
    std::fs::write(folder.join("new.glb"), model.glb()).unwrap();
    run(document, json!([{"op": "relink", "file": folder.join("new.glb")}]))
}

#[test]
fn three_layers_stay_three_on_a_subdivided_mesh_with_a_part_added() {
    let (folder, old) = (tempfile::tempdir().unwrap(), three_layers());
    old.snapshot().save(&folder.path().join("old.sinew")).unwrap();
    let mut model = abc(&subdivided(&grid(20, 10)), |_| vec![1.0, 0.1, 0.1]);
    model.add_part("Fin", &grid(4, 4).moved(|[x, y, _]| [-0.5, 0.5 + 0.1 * x, 0.01 + 0.5 * y]), |_| vec![1.0]);
    std::fs::write(folder.path().join("new.glb"), model.glb()).unwrap();
    let output = sinew_line(folder.path(), "relink old.sinew new.glb -o new.sinew");
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("moved 3 layers; 231 of 886 points are unchanged"),
        "{output:?}"
    );

    let mut new = Document::open(&folder.path().join("new.sinew")).unwrap();
    for point in old.character().surface.point_ids() {
        let same = point_at(&new, old.character().surface.position(point));
        assert_eq!(old.weights().row(point), new.weights().row(same));
        assert_eq!(old.selection().unwrap().get(point), new.selection().unwrap().get(same));
        for (before, after) in old.layers().layers().iter().zip(new.layers().layers()) {
            assert!(
                before.rows.row(point) == after.rows.row(same)
                    && before.mask(point) == after.mask(same)
                    && (&before.name, before.opacity) == (&after.name, after.opacity)
            );
        }
    }
    assert!(
        new.rules() == old.rules()
            && new.playhead() == old.playhead()
            && joint_position(&new, "C").abs_diff_eq(joint_position(&old, "C"), 1e-6)
    );
    let (between, tip) = ([-0.55, 0.5, 0.0], [-0.5, 0.5, 0.51]);
    assert!([between, tip].iter().all(|&place| (0.3..0.41).contains(&weight_at(&new, place, "C"))));
    assert_eq!([between, tip].map(|place| new.unsure().unwrap().get(point_at(&new, place))), [0.0, 1.0]);
    run(&mut new, json!([{"op": "set_layer", "name": "left", "visible": false}]));
    assert!(
        [between, tip].iter().all(|&place| weight_at(&new, place, "C") == 0.0)
            && weight_at(&new, [-0.05, 0.5, 0.0], "B") > 0.8
    );
    assert!(exported(&new).all_but_weights() == Glb::parse(&model.glb()).all_but_weights());
}

#[test]
fn a_changed_skeleton_keeps_the_work_and_a_new_cape_its_own_joint() {
    let (folder, mut document) = (tempfile::tempdir().unwrap(), three_layers());
    let before = document.weights().clone();
    let mut model = Model::new(&[
        ("rig:A", None, [-1.0, 0.5, 0.0]),
        ("cape", Some(0), [-1.0, 2.0, 0.0]),
        ("rig:B", Some(0), [0.05, 0.5, 0.0]),
    ]);
    model.add_part("Sheet", &grid(20, 10), |_| vec![0.5, 0.0, 0.5]);
    model.add_part("Cape", &grid(2, 2).moved(|[x, y, _]| [-0.8 + 0.1 * x, 1.5 + y, 0.0]), |_| vec![0.2, 0.8]);
    let old_on_b = weight_at(&document, [0.9, 0.5, 0.0], "B") + weight_at(&document, [0.9, 0.5, 0.0], "C");
    assert!(relinked(&mut document, &model, folder.path()).remark.unwrap().contains(": C"));
    assert_weights(&document, [0.9, 0.5, 0.0], &[1.0 - old_on_b, 0.0, old_on_b]);
    assert_weights(&document, [-0.8, 2.0, 0.0], &[0.2, 0.8, 0.0]);
    assert_eq!(document.rules().locked, [true, false, false]);
    undo(&mut document, 1);
    assert!(*document.weights() == before && document.character().skeleton.find_joint("C").is_ok());
}

#[test]
fn plates_that_the_new_file_welds_keep_their_own_weights_and_clothes_go_on_following() {
    let plates = |right: Vec<f32>| {
        let mut model = abc(&grid(4, 2).moved(|[x, y, _]| [x / 2.0 - 0.5, y, 0.0]), |_| vec![0.5, 0.5]);
        model.add_part("Right", &grid(4, 2).moved(|[x, y, _]| [x / 2.0 + 0.5, y, 0.0]), |_| right.clone());
        model.add_part("Patch", &grid(2, 2).moved(|[x, y, _]| [0.5 + 0.2 * x, y, 0.02]), |_| vec![1.0]);
        model
    };
    let (folder, mut document) = (tempfile::tempdir().unwrap(), plates(vec![0.0, 0.0, 1.0]).open());
    run(&mut document, json!([{"op": "follow", "parts": ["Patch"]}]));
    let before = exported(&document);
    relinked(&mut document, &plates(vec![0.5, 0.5]), folder.path());
    assert!(exported(&document).distance(&before) < 1e-7);
    run(&mut document, json!([{"op": "flood", "joint": "B"}]));
    assert_weights(&document, [0.5, 0.5, 0.02], &[0.0, 1.0, 0.0]);
}

#[test]
fn a_real_character_comes_back_scaled_or_without_its_skin() {
    let (Some(corpus), Some(mut patient)) = (corpus(), Patient::of(MALE)) else { return };
    run(&mut patient.document, json!([{"op": "add_layer"}, {"op": "smooth"}]));
    let folder = tempfile::tempdir().unwrap();
    patient.document.snapshot().save(&folder.path().join("old.sinew")).unwrap();
    let old = Document::open(&folder.path().join("old.sinew")).unwrap();
    std::fs::write(
        folder.path().join("large.glb"),
        remake::under_root(&patient.sound, glam::Mat4::from_scale(glam::Vec3::splat(100.0))),
    )
    .unwrap();
    for (file, scale) in [(folder.path().join("large.glb"), 100.0), (corpus.join("unrigged-human.glb"), 1.0)] {
        run(&mut patient.document, json!([{"op": "relink", "file": file}]));
        let (new, character) = (&patient.document, old.character());
        for point in character.surface.point_ids().step_by(37) {
            let same = point_at(new, scale * character.surface.position(point));
            let is_kept = |entry: &sinew::weights::Influence| {
                (weight(new, same, &character.skeleton.joint(entry.joint).name) - entry.weight).abs() < 1e-3
            };
            assert!(old.weights().row(point).iter().all(is_kept) && new.layers().layers().len() == 2, "{file:?}");
        }
        undo(&mut patient.document, 1);
    }
}
