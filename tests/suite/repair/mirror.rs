//! Mirroring one side onto the other.

use sinew::anatomy::Role;

use super::*;

#[test]
fn mirroring_restores_a_wrecked_half() {
    for (name, most) in [(MALE, 0.01), ("sintel.glb", 0.13)] {
        let Some(mut patient) = Patient::of(name) else { return };
        let joints = ["pelvis", "head", "hand_l", "calf_r", "hand_r"].map(|name| patient.sound.node(name));
        for (wreck, from, sign) in
            [(0, "left", -1.0), (1, "left", -1.0), (2, "left", -1.0), (3, "left", -1.0), (0, "right", 1.0)]
                .into_iter()
                .take(if name == MALE { 5 } else { 4 })
        {
            patient.spoil(|vertex, place, weights| match wreck {
                _ if sign * place[0] < 1e-4 => {}
                0 => *weights = [(joints[0], 1.0)].into(),
                1 => *weights = [(joints[(chance(place, 0.0) * 5.0) as usize], 1.0)].into(),
                2 => *weights = [(joints[vertex % 5], 1.0)].into(),
                _ => weights.clear(),
            });
            let report = run(&mut patient.document, json!([{"op": "mirror", "from": from}]));
            eprintln!("{name}, wreck {wreck} from {from}: {:.4}; {}", patient.error(), report.outcome());
            assert!(patient.error() < most, "{name}, wreck {wreck}: {}", patient.error());
        }
    }
}

#[test]
fn a_side_with_no_weights_left_is_mirrored_back_and_the_good_side_stays() {
    for name in ["knight.glb", "dragon.glb", "fox.glb", "horse.glb"] {
        let Some(mut patient) = Patient::of(name) else { return };
        run(&mut patient.document, json!([{"op": "mirror"}]));
        patient.sound = exported(&patient.document);
        let hips = find(&patient.document, Role::Hips, None);
        let hips = patient.document.character().skeleton.joint(hips.unwrap()).node.index();
        for wreck in [Default::default(), std::collections::BTreeMap::from([(hips, 1.0)])] {
            patient.spoil(|_, [x, ..], weights| {
                if x < -1e-4 {
                    weights.clone_from(&wreck)
                }
            });
            run(&mut patient.document, json!([{"op": "mirror"}]));
            eprintln!("{name} {wreck:?}: {}", patient.error());
            assert!(patient.error() < 0.04, "{name}, {wreck:?}: {}", patient.error());
        }
    }
}

#[test]
fn mirroring_keeps_the_centre_line_whole_and_obeys_the_selection_and_locks() {
    let mut document = winged(20).open();
    run(
        &mut document,
        json!([{"op": "flood", "joint": "arm.L", "weight": 0.4}, {"op": "select_at", "point": [0.1, 0, 0]}, {"op": "mirror"}]),
    );
    assert_weights(&document, [-0.1, 0.0, 0.0], &[0.6, 0.0, 0.0, 0.4, 0.0]);
    assert_weights(&document, [-0.2, 0.0, 0.0], &[0.6, 0.4, 0.0, 0.0, 0.0]);
    run(&mut document, json!([{"op": "select_none"}, {"op": "mirror"}]));
    assert_weights(&document, [0.0, 0.0, 0.0], &[0.6, 0.2, 0.0, 0.2, 0.0]);
    assert!(asymmetry(&document) < 1e-6);
    run(
        &mut document,
        json!([{"op": "flood", "joint": "body", "weight": 0.2}, {"op": "lock", "joints": ["body"]}, {"op": "select_at", "point": [-0.1, 0, 0]}, {"op": "rigid", "joint": "tip.R"}, {"op": "mirror", "from": "right"}]),
    );
    assert_weights(&document, [0.1, 0.0, 0.0], &[0.2, 0.0, 0.8, 0.0, 0.0]);
}
