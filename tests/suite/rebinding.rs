//! Bind and Transfer as commands: layers, locks, the selection, and the subcommands.

use serde_json::json;
use sinew::document::Document;
use sinew::weights::row;

use crate::support::*;

#[test]
fn a_bind_lands_whole_on_a_new_layer_and_is_one_undo_step() {
    let mut document = sample();
    assert!(run(&mut document, json!([{"op": "bind"}])).changed_points > 1000);
    let bound = document.weights().clone();
    assert!(layer_names(&document) == ["Base", "Bind"] && asymmetry(&document) < 1e-4);
    run(&mut document, json!([{"op": "select_layer", "name": "Base"}, {"op": "flood", "joint": "head"}]));
    assert!(
        bound.rows().zip(document.weights().rows()).all(|(a, b)| row::difference(a, b) < 1e-5),
        "it covers what lies beneath"
    );
    undo(&mut document, 3);
    assert!(!document.has_unsaved_work());
    assert!(refused(&mut document, json!([{"op": "bind", "softness": 3}])).contains("softness is 3"));
    assert_eq!(layer_names(&document), ["Base"]);
}

#[test]
fn a_bind_keeps_to_the_selection_the_locks_and_the_chosen_joints() {
    let mut document = sample();
    let (before, hand) = (document.weights().clone(), joint(&document, "hand.L"));
    let arm = vertices_where(&document, |place| place.x > 0.3);
    run(
        &mut document,
        json!([{"op": "lock", "joints": ["hand.L"]}, {"op": "select", "vertices": arm}, {"op": "bind", "joints": ["chest", "hand.L", "forearm.L"], "method": "distance"}]),
    );
    let surface = &document.character().surface;
    let changed: Vec<_> = document.weights().points_apart_from(&before).collect();
    assert!(changed.len() > 100 && changed.iter().all(|&point| surface.position(point).x > 0.3));
    assert!(
        changed
            .iter()
            .all(|&point| (weight(&document, point, "hand.L") - row::weight(before.row(point), hand)).abs() < 1e-6)
    );
    assert!(changed.iter().all(|&point| {
        ["chest", "hand.L", "forearm.L"].map(|joint| weight(&document, point, joint)).iter().sum::<f32>() > 0.9999
    }));
}

#[test]
fn a_transfer_between_parts_marks_what_it_guessed() {
    let mut document = dressed().open();
    let report = run(
        &mut document,
        json!([{"op": "transfer", "from_parts": ["Sheet"]}, {"op": "select_unsure"}, {"op": "undo"}, {"op": "undo"}, {"op": "transfer", "from_parts": ["Sheet"], "parts": ["Shirt"]}]),
    );
    assert_weights(&document, [-0.3, 0.5, 0.02], &[0.65, 0.35, 0.0]);
    assert!(report.summary.unwrap().contains("unsure") && layer_names(&document) == ["Base", "Transfer"]);
    run(&mut document, json!([{"op": "select_unsure"}, {"op": "clear_unsure"}]));
    assert!(
        selected(&document).contains(&point_at(&document, [0.5, 0.5, 0.6]))
            && !selected(&document).contains(&point_at(&document, [-0.3, 0.5, 0.02]))
    );
    assert!(document.unsure().is_none() && refused(&mut document, json!([{"op": "transfer"}])).contains("name a file"));
}

#[test]
fn a_transfer_does_not_jump_the_gap_between_the_legs() {
    // The inner side of the left trouser leg is baggy, and lies nearer to the right leg than to its own.
    let joints =
        [("hips", None, [0.0, 1.0, 0.0]), ("leg.L", Some(0), [0.1, 0.9, 0.0]), ("leg.R", Some(0), [-0.1, 0.9, 0.0])];
    let (mut model, at) = (Model::new(&joints), |x: f32, y: f32| glam::Vec3::new(x, y, 0.0));
    for (name, x, weights) in [("Left", 0.1, vec![0.0, 1.0]), ("Right", -0.1, vec![0.0, 0.0, 1.0])] {
        model.add_part(name, &tube((at(x, 0.9), [0.07; 2]), (at(x, 0.0), [0.07; 2]), 24, 12), |_| weights.clone());
    }
    model.add_part("Trouser", &tube((at(0.08, 0.8), [0.1; 2]), (at(0.08, 0.1), [0.1; 2]), 24, 12), |_| vec![1.0]);
    let mut document = model.open();
    run(&mut document, json!([{"op": "transfer", "from_parts": ["Left", "Right"]}]));
    assert!(
        document
            .character()
            .surface
            .points_of(2, 0)
            .unwrap()
            .iter()
            .all(|&point| weight(&document, point, "leg.L") > 0.99)
    );
}

#[test]
fn the_subcommands_bind_and_give_a_bare_mesh_a_skeleton_that_undo_takes_back() {
    let folder = folder_with_sample();
    let (path, hero) = (|name: &str| folder.path().join(name), sample());
    std::fs::write(path("bare.glb"), bare(&skin_of(&hero)).glb()).unwrap();
    for words in [
        "bind hero.glb -o bound.sinew --method heat --joints all",
        "bind hero.glb -o bound.glb",
        "transfer bare.glb --from bound.sinew -o rigged.sinew",
        "export rigged.sinew -o rigged.glb",
        "transfer hero.glb --from bound.glb -o same.glb",
    ] {
        succeed(folder.path(), words);
    }
    let [original, bound, same] = ["hero.glb", "bound.glb", "same.glb"].map(|name| Glb::read(&path(name)));
    assert!(
        bound.all_but_weights() == original.all_but_weights()
            && bound.distance(&original) > 0.01
            && same.distance(&bound) < 1e-5
    );
    assert_eq!(layer_names(&Document::open(&path("bound.sinew")).unwrap()), ["Base", "Bind"]);
    let rigged = Document::open(&path("rigged.glb")).unwrap();
    assert!(
        rigged.character().skeleton.joints.len() == hero.character().skeleton.joints.len()
            && rigged.statistics().influences[0] == 0
    );
    assert!(complaint(&sinew_line(folder.path(), "bind bare.glb -o x.glb")).contains("no skeleton"));
    assert!(complaint(&sinew_line(folder.path(), "transfer hero.glb --from bare.glb -o x.glb")).contains("no skin"));

    let mut document = Document::open(&path("bare.glb")).unwrap();
    run(
        &mut document,
        json!([{"op": "transfer", "file": path("hero.glb")}, {"op": "pose", "clip": "ROM", "time": 1}, {"op": "smooth"}]),
    );
    assert!(document.has_unsaved_work());
    undo(&mut document, 3);
    assert!(!document.character().has_skin() && !document.has_unsaved_work());
}
