//! The hammer.

use super::*;

#[test]
fn the_hammer_refills_a_patch_and_a_whole_piece() {
    let mut model = abc(&grid(20, 10), |[x, y, _]| {
        if x.abs() < 0.35 && (0.15..0.85).contains(&y) {
            vec![0.0, 0.0, 1.0]
        } else {
            vec![0.5 - x / 2.0, 0.5 + x / 2.0]
        }
    });
    model.add_part("Buckle", &grid(1, 1).moved(|[x, y, _]| [0.8 + 0.01 * x, 0.5 + 0.01 * y, 0.05]), |_| {
        vec![0.0, 0.0, 1.0]
    });
    let mut document = model.open();
    assert!(run(&mut document, json!([{"op": "hammer"}])).warning().unwrap().contains("select"));
    run(&mut document, json!([{"op": "select_weight", "joint": "C"}, {"op": "hammer"}]));
    assert!(
        (weight_at(&document, [0.2, 0.5, 0.0], "B") - 0.6).abs() < 1e-3 && document.statistics().joints[2].points == 0
    );
    assert_weights(&document, [0.8, 0.5, 0.05], &[0.1, 0.9, 0.0]);
}

#[test]
fn the_hammer_mends_a_spot_on_a_real_arm() {
    let Some(mut patient) = Patient::of(MALE) else { return };
    let (spot, foot) = (joint_position(&patient.document, "lowerarm_l") + 0.05 * Vec3::Y, patient.sound.node("foot_r"));
    patient.spoil(|_, place, weights| {
        if is_near(place, spot, 0.04) {
            *weights = [(foot, 1.0)].into()
        }
    });
    let vertices = vertices_where(&patient.document, |place| place.distance(spot) < 0.04);
    patient.assert_cured(json!([{"op": "select", "vertices": vertices}, {"op": "hammer"}]), 0.15);
}
