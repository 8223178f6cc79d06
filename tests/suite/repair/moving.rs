//! Moving weights from joint to joint.

use super::*;

#[test]
fn moving_and_swapping_put_weights_back_on_their_joints() {
    let Some(mut patient) = Patient::of(MALE) else { return };
    let [left, right, spare] = ["calf_l", "calf_r", "root"].map(|name| patient.sound.node(name));
    patient.spoil(|_, _, weights| {
        *weights = weights.iter().map(|(&node, &weight)| (if node == left { spare } else { node }, weight)).collect()
    });
    patient.assert_cured(json!([{"op": "move_weights", "from": "root", "to": "calf_l"}]), 1e-4);
    patient.spoil(|_, _, weights| {
        *weights = weights
            .iter()
            .map(|(&node, &weight)| {
                (
                    if node == left {
                        right
                    } else if node == right {
                        left
                    } else {
                        node
                    },
                    weight,
                )
            })
            .collect()
    });
    let swap = json!({"op": "move_weights", "from": "calf_r", "to": "calf_l", "swap": true});
    patient.assert_cured(json!([swap]), 1e-4);
    patient.assert_cured(
        json!([{"op": "pair", "joint": "calf_l", "mirror": "calf_r"}, {"op": "options", "symmetry": true}, swap]),
        1e-4,
    );
    assert!(
        run(&mut patient.document, json!([{"op": "lock", "joints": ["calf_r"]}, swap]))
            .warning()
            .unwrap()
            .contains("locked")
    );
}
