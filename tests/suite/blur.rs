//! Blur.

use glam::Vec3;
use serde_json::{Value, json};
use sinew::document::Document;
use sinew::weights::row;

use crate::support::*;

fn hard_edge([x, ..]: [f32; 3]) -> Vec<f32> {
    if x < 1e-4 { vec![1.0] } else { vec![0.0, 1.0] }
}

fn along_the_edge() -> Value {
    json!({"op": "blur", "radius": 0.4, "points": [[0, 0.3, 0], [0, 0.4, 0], [0, 0.5, 0], [0, 0.6, 0], [0, 0.7, 0]]})
}

/// The width of an even ramp that holds as much blended weight.
fn softness(document: &Document, columns: u32) -> f32 {
    let across =
        (0..=columns).map(|column| weight_at(document, [2.0 * column as f32 / columns as f32 - 1.0, 0.5, 0.0], "B"));
    across.map(|weight| 4.0 * weight.min(1.0 - weight) * 2.0 / columns as f32).sum()
}

#[test]
fn one_stroke_softens_as_wide_on_a_dense_mesh_as_on_a_coarse_one() {
    let [coarse, dense] = [24, 200].map(|columns| {
        let mut document = abc(&grid(columns, columns / 2), hard_edge).open();
        run(&mut document, json!([along_the_edge()]));
        softness(&document, columns)
    });
    assert!(dense > 0.25 && (coarse / dense - 1.0).abs() < 0.2, "{coarse} and {dense}");
}

#[test]
fn it_crosses_seams_without_tearing_them() {
    let [whole, split] = [grid(20, 10), grid(20, 10).split()].map(|mesh| {
        let model = abc(&mesh, hard_edge);
        let mut document = model.open();
        run(&mut document, json!([along_the_edge()]));
        assert_eq!(exported(&document).opened_seams(&Glb::parse(&model.glb())), 0);
        document
    });
    assert!(whole.has_unsaved_work() && whole.weights() == split.weights());
}

#[test]
fn it_leaves_locked_joints_alone_and_keeps_sums() {
    let mut document =
        abc(&grid(20, 10), |[x, y, _]| if x < 0.01 { vec![1.0 - y / 2.0, 0.0, y / 2.0] } else { vec![0.0, 1.0] })
            .open();
    let before = document.weights().clone();
    assert!(run(&mut document, json!([{"op": "lock", "joints": ["C"]}, along_the_edge()])).changed_points > 10);
    let c = joint(&document, "C");
    for (old, new) in before.rows().zip(document.weights().rows()) {
        assert_eq!(row::weight(old, c), row::weight(new, c));
        assert!((row::sum(new) - 1.0).abs() < 1e-6);
    }
}

#[test]
fn it_spreads_no_joint_that_does_not_deform_and_leaves_even_weights_be() {
    let mut document = abc(&grid(20, 10), hard_edge).open();
    let far = run(&mut document, json!([{"op": "blur", "radius": 0.2, "points": [[0.7, 0.5, 0]]}]));
    assert_eq!(far.obstacle, Some(sinew::paint::Obstacle::AlreadySmooth));
    run(&mut document, json!([{"op": "deform", "joints": ["B"], "deform": false}, along_the_edge()]));
    assert_eq!(weight_at(&document, [0.0, 0.5, 0.0], "B"), 0.0);
    assert!(weight_at(&document, [0.1, 0.5, 0.0], "A") > 0.1);
}

#[test]
fn it_crosses_to_a_nearby_piece_only_when_asked() {
    let mut model = abc(&grid(10, 5).moved(|[x, y, _]| [x / 2.0 - 0.51, y, 0.0]), |_| vec![1.0]);
    model.add_part("Glove", &grid(10, 5).moved(|[x, y, _]| [x / 2.0 + 0.51, y, 0.0]), |_| vec![0.0, 1.0]);
    let (mut document, dab) = (model.open(), json!({"op": "blur", "radius": 0.5, "points": [[0, 0.4, 0]]}));
    assert_eq!(run(&mut document, json!([with(dab.clone(), json!({"footprint": "sphere"}))])).changed_points, 0);
    run(&mut document, json!([with(dab, json!({"across": true}))]));
    assert!(
        [([-0.01, 0.4, 0.0], "B"), ([0.01, 0.4, 0.0], "A")]
            .iter()
            .all(|&(place, joint)| (0.2..0.5).contains(&weight_at(&document, place, joint)))
    );
}

#[test]
fn across_pieces_it_mends_real_clothes() {
    // Sintel's clothes lie on her body: one of them is spoiled, and takes its weights back from the others.
    let Some(mut patient) = Patient::of("sintel.glb") else { return };
    let knee = joint_position(&patient.document, "thigh_l") - 0.12 * Vec3::Y;
    let click = json!({"op": "select_at", "point": knee + 0.3 * Vec3::Z, "extent": "piece"});
    run(&mut patient.document, json!([click, {"op": "rigid", "joint": "head"}]));
    let blur =
        json!({"op": "blur", "radius": 0.6, "falloff": "constant", "footprint": "sphere", "points": vec![knee; 10]});
    assert_eq!(run(&mut patient.document, json!([blur])).changed_points, 0);
    patient.assert_cured(json!([with(blur, json!({"across": true}))]), 0.6);
}
