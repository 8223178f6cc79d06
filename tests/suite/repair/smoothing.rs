//! Smooth and Sharpen.

use sinew::weights::{WeightTable, limit, row};

use super::*;

#[test]
fn smoothing_takes_out_noise_and_tears_no_seam() {
    let Some(mut patient) = Patient::of(MALE) else { return };
    let elbow = joint_position(&patient.document, "lowerarm_l");
    let joints = ["upperarm_l", "lowerarm_l"].map(|name| patient.sound.node(name));
    patient.spoil(|_, place, weights| {
        if is_near(place, elbow, 0.1) {
            let share = (weights.get(&joints[0]).unwrap_or(&0.0) + chance(place, 0.0) - 0.5).clamp(0.0, 1.0);
            *weights = [(joints[0], share), (joints[1], 1.0 - share)].into();
        }
    });
    let vertices = vertices_where(&patient.document, |place| place.distance(elbow) < 0.1);
    patient.assert_cured(json!([{"op": "select", "vertices": vertices}, {"op": "smooth", "passes": 2}]), 0.75);

    for name in ["fox.glb", "sintel.glb"] {
        let Patient { sound, mut document } = Patient::of(name).unwrap();
        assert!(run(&mut document, json!([{"op": "smooth", "passes": 5}])).changed_points > 200);
        assert_eq!(exported(&document).opened_seams(&sound), 0);
    }
}

/// The sum of the squares of how far each point's weights lie from its neighbours' mean.
fn lumpiness(document: &Document, weights: &WeightTable) -> f32 {
    let surface = &document.character().surface;
    let around =
        |point| row::mean(surface.adjacency().links(point).iter().map(|link| (weights.row(link.point), link.strength)));
    surface.point_ids().map(|point| row::difference(weights.row(point), &around(point)).powi(2)).sum()
}

#[test]
fn smoothing_stays_within_the_limit_without_the_lumps_of_a_cut() {
    let Some(Patient { mut document, .. }) = Patient::of(MALE) else { return };
    run(&mut document, json!([{"op": "options", "max_influences": 12}, {"op": "smooth", "passes": 30}]));
    let free = document.weights().clone();
    let cut = WeightTable::from_fn(free.point_count(), |point| limit(free.row(point), 4, document.rules()));
    run(&mut document, json!([{"op": "undo"}, {"op": "undo"}, {"op": "smooth", "passes": 30}]));
    assert!(free.rows().any(|row| row.len() > 6) && document.painted().rows().all(|row| row.len() <= 4));
    let [ours, cut, free] = [document.weights(), &cut, &free].map(|weights| lumpiness(&document, weights));
    eprintln!("lumpiness {ours}, cut {cut}, with no limit {free}");
    assert!(ours - free < 0.5 * (cut - free), "{ours} {cut} {free}");
}

#[test]
fn sharpen_narrows_a_blend_that_was_blurred_too_far() {
    let Some(mut patient) = Patient::of(MALE) else { return };
    let knee = joint_position(&patient.document, "calf_l");
    let brush = |op: &str, dabs: usize| json!({"op": op, "radius": 0.3, "footprint": "sphere", "falloff": "constant", "points": vec![knee; dabs]});
    run(&mut patient.document, json!([{"op": "select_weight", "joint": "calf_l"}, brush("blur", 1)]));
    patient.assert_cured(json!([brush("sharpen", 2)]), 0.6);
}

#[test]
fn sharpen_obeys_locks_and_works_on_a_mask() {
    let mut document = abc(&grid(2, 1), |_| vec![0.5, 0.3, 0.2]).open();
    let mut dab = json!({"op": "sharpen", "radius": 9, "falloff": "constant", "points": vec![[0, 0, 0]; 12]});
    run(&mut document, json!([{"op": "lock", "joints": ["C"]}, dab]));
    assert_weights(&document, [0.0; 3], &[0.8, 0.0, 0.2]);
    dab["target"] = json!("mask");
    run(&mut document, json!([{"op": "add_layer"}, {"op": "fill_mask", "value": 0.6}, dab]));
    assert!(document.layers().active_layer().mask(point_at(&document, [0.0; 3])) > 0.999);
}
