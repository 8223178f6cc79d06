//! Merge by distance, and parting what was welded.

use serde_json::json;
use sinew::document::Document;

use crate::support::*;

#[test]
fn merged_points_share_their_weights_from_then_on() {
    let mut model = abc(&grid(4, 2).moved(|[x, y, _]| [x / 2.0 - 0.5005, y, 0.0]), |_| vec![1.0]);
    model.add_part("Other", &grid(4, 2).moved(|[x, y, _]| [x / 2.0 + 0.5005, y, 0.0]), |_| vec![0.0, 1.0]);
    let mut document = model.open();
    let [left, right] = [-0.0005, 0.0005].map(|x| [x, 0.5, 0.0]);
    assert!(run(&mut document, json!([{"op": "merge_points", "distance": 0.0005}])).warning().is_some());
    assert_eq!(run(&mut document, json!([{"op": "merge_points"}])).changed_points, 6);
    assert_weights(&document, left, &[0.5, 0.5, 0.0]);
    run(&mut document, json!([{"op": "draw", "joint": "C", "radius": 0.5, "points": [[-0.1, 0.5, 0]]}]));
    assert!(
        weight_at(&document, left, "C") == weight_at(&document, right, "C")
            && weight_at(&document, [0.25, 0.5, 0.0], "C") > 0.1
    );
    run(
        &mut document,
        json!([{"op": "part_points"}, {"op": "select_parts", "parts": ["Other"]}, {"op": "rigid", "joint": "B"}]),
    );
    assert!(weight_at(&document, left, "C") > 0.5 && weight_at(&document, right, "C") == 0.0);
}

#[test]
fn a_wide_merge_does_not_run_a_mesh_together() {
    let mut document = abc(&grid(20, 10), ramp).open();
    run(&mut document, json!([{"op": "merge_points", "distance": 0.12}]));
    assert!(document.posed().joins.is_empty());
}

#[test]
fn merging_closes_the_seams_of_a_real_character() {
    let Some(mut patient) = Patient::of("fox.glb") else { return };
    let head = patient.sound.node("b_Head_05");
    // The copies of each vertex err in opposite ways.
    patient.spoil(|vertex, _, weights| {
        if let [a, b] = weights.keys().copied().collect::<Vec<_>>()[..]
            && a != head
        {
            let shift = weights[&a].min(weights[&b]) * if vertex % 2 == 0 { 0.5 } else { -0.5 };
            *weights = [(a, weights[&a] + shift), (b, weights[&b] - shift)].into();
        }
    });
    patient.assert_cured(json!([{"op": "merge_points"}]), 0.3);
    run(&mut patient.document, json!([{"op": "redo"}]));
    assert_eq!(exported(&patient.document).opened_seams(&patient.sound), 0);
}

/// Two sheets that meet along y = 0 and face each other, the upper with a UV seam along every edge.
fn lips() -> Model {
    let mut mesh = grid(4, 2).moved(|[x, y, _]| [x, 0.2 * y, y]).split();
    mesh.triangles.iter_mut().for_each(|corners| corners.reverse());
    let mut mesh = mesh.joined(&grid(4, 2).moved(|[x, y, _]| [x, -0.2 * y, y]));
    mesh.triangles.iter_mut().for_each(|corners| corners.reverse());
    abc(&mesh, |_| vec![1.0])
}

#[test]
fn lips_part_with_their_seams_layers_and_undo_whole() {
    let mut document = lips().open();
    let points = document.weights().point_count();
    run(
        &mut document,
        json!([{"op": "add_layer"}, {"op": "flood", "joint": "C", "weight": 0.5}, {"op": "part_points"}]),
    );
    assert_eq!(document.weights().point_count(), points + 5);
    run(
        &mut document,
        json!([{"op": "select_at", "point": [0, -0.1, 0.5], "extent": "piece"}, {"op": "move_weights", "from": "A", "to": "B"}, {"op": "select_none"}, {"op": "clean"}]),
    );
    let is_parted = |document: &Document| {
        let weights = exported(document).weights(0);
        weights[..48].iter().all(|row| row.keys().eq(&[0, 2])) && weights[48..].iter().all(|row| row.keys().eq(&[1, 2]))
    };

    assert!(is_parted(&document) && is_parted(&reloaded(&document)));
    undo(&mut document, 7);
    assert!(document.weights().point_count() == points && !document.has_unsaved_work());
    run(&mut document, json!([{"op": "part_points", "between": "seams"}]));
    assert_eq!(document.weights().point_count(), 48 + 15);
}

#[test]
fn parting_lets_a_real_characters_touching_piece_take_its_own_weights_and_opens_no_uv_seam() {
    let Some(mut patient) = Patient::of("sintel.glb") else { return };
    let welded = Patient::of("sintel.glb").unwrap().document;
    run(&mut patient.document, json!([{"op": "part_points"}]));
    let (old, new) = (&welded.character().surface, &patient.document.character().surface);
    let sizes = |surface: &sinew::surface::Surface| {
        let mut sizes = vec![0; surface.adjacency().piece_count()];
        surface.point_ids().for_each(|point| sizes[surface.adjacency().piece(point)] += 1);
        surface
            .triangles
            .iter()
            .map(|corners| {
                (corners.map(|corner| surface.position(corner)), sizes[surface.adjacency().piece(corners[0])])
            })
            .collect::<Vec<_>>()
    };
    let once: std::collections::HashMap<String, usize> =
        sizes(old).into_iter().map(|(corners, size)| (format!("{corners:?}"), size)).collect();
    let (freed, _) = sizes(new).into_iter().find(|(corners, size)| 2 * size < once[&format!("{corners:?}")]).unwrap();
    let steps = [
        json!({"op": "select_at", "point": freed.iter().sum::<glam::Vec3>() / 3.0, "extent": "piece"}),
        json!({"op": "rigid", "joint": "root"}),
    ];
    run(&mut patient.document, json!(steps));
    (patient.sound, patient.document) = (exported(&patient.document), welded);
    run(&mut patient.document, json!(steps));
    assert!(patient.error() > 1e-4, "welded, its neighbours go with it");
    run(&mut patient.document, json!([{"op": "undo"}, {"op": "undo"}, {"op": "part_points"}, steps[0], steps[1]]));
    assert_eq!(patient.error(), 0.0);

    for name in ["fox.glb", "cesium-man.glb", MALE] {
        assert!(
            run(&mut Patient::of(name).unwrap().document, json!([{"op": "part_points"}])).obstacle.is_some(),
            "{name}"
        );
    }
}
