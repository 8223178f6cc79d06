//! Selecting and hiding.

use glam::Vec3;
use serde_json::{Value, json};
use sinew::document::Document;

use crate::support::*;

fn places(document: &Document) -> Vec<Vec3> {
    selected(document).into_iter().map(|point| document.character().surface.position(point)).collect()
}

fn count_after(document: &mut Document, step: Value) -> usize {
    run(document, json!([step]));
    selected(document).len()
}

/// Two sheets of 21 by 11 points, the front one over the right half only.
fn two_sheets() -> Document {
    let mut model = abc(&grid(20, 10), ramp);
    model.add_part("Front", &grid(20, 10).moved(|[x, y, _]| [0.55 + x / 2.0, 1.2 * y - 0.1, 0.2]), |_| {
        vec![0.0, 0.0, 1.0]
    });
    model.json["materials"] = json!([{"name": "cloth"}]);
    model.primitive(1)["material"] = json!(0);
    model.open()
}

#[test]
fn a_box_takes_what_is_in_sight_or_all_behind_it_too() {
    let mut document = two_sheets();
    let area = json!({"op": "select_box", "from": [-0.25, -1, 0], "to": [2, 2, 0], "view": [0, 0, -1]});
    assert_eq!(count_after(&mut document, area.clone()), 3 * 11 + 231);
    assert_eq!(count_after(&mut document, with(area.clone(), json!({"through": true}))), 13 * 11 + 231);
    assert_eq!(count_after(&mut document, with(area.clone(), json!({"view": [0, 0, 1], "mode": "subtract"}))), 9 * 20);
    // From near by, the front sheet covers more.
    assert_eq!(
        count_after(
            &mut document,
            with(
                area.clone(),
                json!({"view": [0, 0, -1], "eye": [0.5, 0.5, 0.6], "from": [-0.25, -5, 0], "to": [5, 5, 0]})
            )
        ),
        11 + 231
    );
    run(&mut document, json!([{"op": "set_parts", "parts": ["Front"], "ghost": true}]));
    assert_eq!(count_after(&mut document, area), 13 * 11);
}

#[test]
fn a_lasso_meets_the_posed_mesh_and_is_mirrored_with_symmetry_on() {
    let mut document = winged(20).open();
    let lasso = json!({"op": "select_lasso", "view": [0, 0, -1], "points": [[0.75, 1.05, 0], [2, 1.05, 0], [2, 3, 0], [0.75, 3, 0]]});
    let at_rest = count_after(&mut document, lasso.clone());
    run(&mut document, json!([{"op": "translate", "joint": "tip.L", "offset": [0, 1.2, 0]}]));
    assert!(at_rest < 9 && count_after(&mut document, lasso.clone()) == 3 * 11);
    run(&mut document, json!([{"op": "options", "symmetry": true}]));
    assert_eq!(count_after(&mut document, lasso), 6 * 11);
    let notched = json!({"op": "select_lasso", "points": [[-0.05, -1, 0], [0.25, -1, 0], [0.25, 0.05, 0], [0.05, 0.05, 0], [0.05, 2, 0], [-0.05, 2, 0]]});
    assert_eq!(count_after(&mut document, notched), 11 + 4);
}

#[test]
fn a_click_takes_a_point_a_piece_a_part_or_a_material() {
    let mut document = two_sheets();
    let click = |point: [f32; 3], more| with(json!({"op": "select_at", "point": point}), more);
    assert_eq!(count_after(&mut document, click([-0.52, 0.31, 0.0], json!({}))), 1);
    assert!(places(&document)[0].abs_diff_eq(Vec3::new(-0.5, 0.3, 0.0), 1e-6));
    assert_eq!(count_after(&mut document, click([0.5, 0.5, 0.3], json!({"extent": "piece", "mode": "add"}))), 232);
    assert_eq!(count_after(&mut document, json!({"op": "select_connected"})), 462);
    assert_eq!(count_after(&mut document, click([-0.5, 0.5, 0.0], json!({"extent": "part", "mode": "subtract"}))), 231);
    let front = selected(&document);
    for step in [
        click([0.5, 0.5, 0.3], json!({"extent": "material"})),
        json!({"op": "select_parts", "materials": ["cloth"]}),
        json!({"op": "select_parts", "parts": ["Front"]}),
    ] {
        run(&mut document, json!([{"op": "select_none"}, step]));
        assert_eq!(selected(&document), front);
    }
    assert!(refused(&mut document, json!([{"op": "select_parts", "materials": ["clot"]}])).contains("'cloth'"));
}

#[test]
fn it_grows_shrinks_softens_and_goes_by_weight() {
    let mut document = two_sheets();
    assert_eq!(count_after(&mut document, json!({"op": "select_weight", "joint": "A", "min": 0.89})), 3 * 11);
    assert_eq!(count_after(&mut document, json!({"op": "grow_selection", "steps": 2})), 5 * 11);
    assert_eq!(count_after(&mut document, json!({"op": "shrink_selection"})), 4 * 11);
    assert!(
        run(&mut document, json!([{"op": "select_influences", "count": 0}]))
            .warning()
            .unwrap()
            .contains("reach everything")
    );
    undo(&mut document, 1);
    run(&mut document, json!([{"op": "soften_selection", "distance": 0.2}, {"op": "flood", "joint": "C"}]));
    let shares = [-0.7, -0.6, -0.5].map(|x| weight_at(&document, [x, 0.5, 0.0], "C"));
    assert!(Vec3::from(shares).abs_diff_eq(Vec3::new(1.0, 0.5, 0.0), 1e-4), "{shares:?}");
    assert_eq!(
        count_after(&mut document, json!({"op": "select_influences", "count": 3})),
        document.statistics().influences[3]
    );
    assert_eq!(
        count_after(&mut document, json!({"op": "select_weight", "joint": "C"})),
        document.statistics().joints[2].points
    );
    assert_eq!((document.statistics().influences[3], document.statistics().joints[0].points), (11, 16 * 11));
}

#[test]
fn an_edge_loop_follows_the_quads_in_any_triangle_order_and_across_seams() {
    // Under the strong shear, only the file's order tells the quads from squarer ones across them.
    for (shear, is_shuffled) in [(0.6, false), (0.2, true)] {
        let mut mesh = grid(12, 12).moved(|[x, y, _]| [x - shear * y, y, 0.0]);
        if is_shuffled {
            mesh.triangles.sort_by_key(|corners| (corners[0] * 7919 + corners[1] * 104_729) % 251);
        }
        let mut document = abc(&mesh.split(), |_| vec![1.0]).open();
        assert_eq!(
            count_after(
                &mut document,
                json!({"op": "select_at", "point": [0.08 - 0.5 * shear, 0.5, 0], "extent": "loop"})
            ),
            13
        );
        assert!(places(&document).iter().all(|place| place.y == 0.5));
        assert_eq!(
            count_after(&mut document, json!({"op": "select_at", "point": [-0.54 * shear, 0.54, 0], "extent": "loop"})),
            13
        );
        assert!(places(&document).iter().all(|place| (place.x + shear * place.y).abs() < 1e-5));
        assert_eq!(count_after(&mut document, json!({"op": "select_at", "point": [0.08, 0, 0], "extent": "loop"})), 48);
    }
}

#[test]
fn an_edge_loop_rings_a_real_forearm() {
    let Some(Patient { mut document, .. }) = Patient::of(MALE) else { return };
    let (elbow, wrist) = (joint_position(&document, "lowerarm_l"), joint_position(&document, "hand_l"));
    let mut rings = 0;
    for step in 0..20 {
        run(
            &mut document,
            json!([{"op": "select_at", "point": elbow.lerp(wrist, 0.2 + 0.03 * step as f32) + 0.03 * Vec3::Y, "extent": "loop"}]),
        );
        let extent = sinew::base::Bounds::of(places(&document)).extent();
        rings += usize::from(extent.x < 0.05 && extent.y > 0.05 && extent.z > 0.05);
        assert!(selected(&document).len() >= 8 && extent.max_element() > 0.05, "{extent}");
    }
    assert!(rings > 0);
}

#[test]
fn hidden_points_are_neither_met_nor_changed() {
    let mut document = two_sheets();
    let dab = json!({"op": "draw", "joint": "A", "radius": 0.05, "points": [[0.5, 0.5, 0.3]]});
    run(&mut document, json!([{"op": "select_parts", "parts": ["Front"]}, {"op": "hide"}, dab]));
    assert!(document.selection().is_none() && weight_at(&document, [0.5, 0.5, 0.0], "A") > 0.99);
    run(&mut document, json!([{"op": "flood", "joint": "B"}, {"op": "reveal"}]));
    assert_weights(&document, [0.5, 0.5, 0.2], &[0.0, 0.0, 1.0]);

    run(&mut document, json!([{"op": "hide", "joints": ["C"], "isolate": true}, {"op": "flood", "joint": "A"}]));
    assert_weights(&document, [0.5, 0.5, 0.2], &[1.0, 0.0, 0.0]);
    assert_weights(&document, [0.5, 0.5, 0.0], &[0.0, 1.0, 0.0]);
    assert_eq!(count_after(&mut document, json!({"op": "select_all"})), 231);
    run(&mut document, json!([{"op": "reveal"}, {"op": "hide", "joints": ["A"]}]));
    assert!(
        document.posed().is_hidden(point_at(&document, [0.5, 0.5, 0.2]))
            && !document.posed().is_hidden(point_at(&document, [0.5, 0.5, 0.0]))
    );
    run(&mut document, json!([{"op": "undo"}, {"op": "hide", "parts": ["Front"], "isolate": true}]));
    assert!(document.hidden().is_none() && document.part_states()[0].hidden && !document.part_states()[1].hidden);
}
