//! Smooth, Sharpen, hammer, clean, mirror, and moving weights.

use glam::Vec3;
use serde_json::{Value, json};
use sinew::document::Document;
use sinew::weights::{WeightTable, limit, row};

use crate::support::*;

fn noise(place: [f64; 3], salt: f64) -> f64 {
    ((place[0] * 1291.7 + place[1] * 7829.3 + place[2] * 3771.9 + salt).sin() * 43_758.545).rem_euclid(1.0)
}

fn is_near(place: [f64; 3], centre: Vec3, radius: f32) -> bool {
    glam::DVec3::from(place).as_vec3().distance(centre) < radius
}

#[test]
fn smoothing_takes_out_noise_and_tears_no_seam() {
    let Some(mut patient) = Patient::of(MALE) else { return };
    let elbow = joint_position(&patient.document, "lowerarm_l");
    let joints = ["upperarm_l", "lowerarm_l"].map(|name| patient.sound.node(name));
    patient.spoil(|_, place, weights| {
        if is_near(place, elbow, 0.1) {
            let share = (weights.get(&joints[0]).unwrap_or(&0.0) + noise(place, 0.0) - 0.5).clamp(0.0, 1.0);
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

    let mut document = abc(&grid(2, 1), |_| vec![0.5, 0.3, 0.2]).open();
    let mut dab = json!({"op": "sharpen", "radius": 9, "falloff": "constant", "points": vec![[0, 0, 0]; 12]});
    run(&mut document, json!([{"op": "lock", "joints": ["C"]}, dab]));
    assert_weights(&document, [0.0; 3], &[0.8, 0.0, 0.2]);
    dab["target"] = json!("mask");
    run(&mut document, json!([{"op": "add_layer"}, {"op": "fill_mask", "value": 0.6}, dab]));
    assert!(document.layers().active_layer().mask(point_at(&document, [0.0; 3])) > 0.999);
}

#[test]
fn blur_crosses_to_a_nearby_piece_only_when_asked() {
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

#[test]
fn clean_mends_each_kind_of_damage_on_real_characters() {
    for name in [MALE, "sintel.glb"] {
        let Some(mut patient) = Patient::of(name) else { return };
        // The character's own faults are not under test.
        run(&mut patient.document, json!([{"op": "clean", "below": 0}]));
        patient.sound = exported(&patient.document);
        let (hand, shin) = (patient.sound.node("hand_r"), joint_position(&patient.document, "calf_l"));
        let stain = |weights: &mut std::collections::BTreeMap<usize, f64>, share: f64| {
            if weights.len() < 4 && !weights.contains_key(&hand) {
                weights.values_mut().for_each(|weight| *weight *= 1.0 - share);
                weights.insert(hand, share);
            }
        };
        let clean = |keys: Value| json!([with(json!({"op": "clean", "below": 0}), keys)]);
        patient.spoil(|_, place, weights| {
            if noise(place, 1.0) < 0.03 {
                weights.clear()
            }
        });
        patient.assert_cured(clean(json!({})), 0.1);
        patient.spoil(|_, place, weights| {
            weights.values_mut().for_each(|weight| *weight *= 0.5 + noise(place, 2.0) / 2.0)
        });
        patient.assert_cured(clean(json!({})), 0.01);
        patient.spoil(|_, place, weights| {
            if is_near(place, shin, 0.09) {
                stain(weights, 0.4)
            }
        });
        patient.assert_cured(clean(json!({})), 0.01);
        patient.spoil(|_, place, weights| {
            if place[1] > 1.0 && weights.values().all(|&weight| weight > 0.01) {
                stain(weights, 0.008)
            }
        });
        let tiny = patient.document.statistics().joints.iter().map(|joint| joint.points).sum::<usize>();
        let report = run(&mut patient.document, clean(json!({"below": 0.009})));
        assert!(
            report.summary.unwrap().contains("tiny")
                && patient.document.weights().rows().flatten().all(|entry| entry.weight >= 0.009)
        );
        assert!(patient.document.statistics().joints.iter().map(|joint| joint.points).sum::<usize>() < tiny - 500);
    }
}

#[test]
fn clean_joins_cracks_for_good_and_leaves_sound_files_nearly_alone() {
    let Some(mut patient) = Patient::of("fox.glb") else { return };
    let head = patient.sound.node("b_Head_05");
    patient.spoil(|vertex, _, weights| {
        if vertex % 97 == 0 {
            *weights = [(head, 1.0)].into()
        }
    });
    patient.assert_cured(json!([{"op": "clean", "below": 0, "strays": false}]), 0.1);
    run(
        &mut patient.document,
        json!([{"op": "clean"}, {"op": "smooth"}, {"op": "blur", "radius": 90, "points": [[0, 40, 0]]}, {"op": "draw", "joint": "b_Hip_01", "radius": 60, "points": [[0, 60, 20]]}]),
    );
    assert_eq!(exported(&patient.document).opened_seams(&patient.sound), 0);

    for name in ["fox.glb", "knight.glb", "mannequiny.glb", "sintel.glb", "horse.glb", "godette.vrm"] {
        let mut patient = Patient::of(name).unwrap();
        let report = run(&mut patient.document, json!([{"op": "clean"}]));
        eprintln!("{name}: {:.4}, {}", patient.error(), report.outcome());
        assert!(patient.error() < 0.01, "{name}: {} {report:?}", patient.error());
        assert_eq!(run(&mut patient.document, json!([{"op": "clean"}])).changed_points, 0, "{name}");
    }
}

#[test]
fn the_clean_subcommand_gives_a_valid_file_and_a_project_gets_a_layer() {
    let folder = tempfile::tempdir().unwrap();
    let rows = [vec![0.6, 0.6], vec![], vec![1.0, f32::NAN], vec![1.0, -0.5], vec![0.5, 0.45, 0.05], vec![0.7, 0.3]];
    std::fs::write(
        folder.path().join("in.glb"),
        abc(&grid(5, 1), |[x, ..]| rows[((x + 1.0) * 2.5).round() as usize].clone()).glb(),
    )
    .unwrap();
    for words in [
        "clean in.glb -o out.glb --below 0.1",
        "clean in.glb -o out.sinew --max-influences 2",
        "export out.sinew -o layered.glb",
    ] {
        assert!(sinew_in(folder.path(), &words.split(' ').collect::<Vec<_>>()).status.success(), "{words}");
    }
    for name in ["out.glb", "layered.glb"] {
        let (findings, weights) =
            (judges::validator_findings(&folder.path().join(name)), Glb::read(&folder.path().join(name)).weights(0));
        assert!(findings.keys().all(|code| !code.contains("ACCESSOR")), "{findings:?}");
        assert!(
            weights.iter().all(|row| (row.values().sum::<f64>() - 1.0).abs() < 1e-6 && row.len() <= 2),
            "{weights:?}"
        );
    }
    assert_eq!(Document::open(&folder.path().join("out.sinew")).unwrap().layers().active_layer().name, "Clean");
    let limited = sinew_in(folder.path(), &["clean", "out.glb", "-o", "one.glb", "--max-influences", "1"]);
    assert!(
        limited.stderr.is_empty() && String::from_utf8_lossy(&limited.stdout).contains("points changed"),
        "{limited:?}"
    );
    for (words, cause) in [
        ("clean in.glb -o x.glb --below 2", "below"),
        ("smooth in.glb -o x.glb --passes 0", "passes"),
        ("mirror in.glb -o x.glb --from up", "left, right"),
    ] {
        assert!(
            complaint(&sinew_in(folder.path(), &words.split(' ').collect::<Vec<_>>())).contains(cause)
                && !folder.path().join("x.glb").exists()
        );
    }
}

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
                1 => *weights = [(joints[(noise(place, 0.0) * 5.0) as usize], 1.0)].into(),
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
        let hips = patient
            .document
            .character()
            .skeleton
            .joint_ids()
            .find(|&joint| patient.document.anatomy().role(joint) == Some(sinew::anatomy::Role::Hips));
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
    let mut document = crate::symmetry::winged(20).open();
    run(
        &mut document,
        json!([{"op": "flood", "joint": "arm.L", "weight": 0.4}, {"op": "select_at", "point": [0.1, 0, 0]}, {"op": "mirror"}]),
    );
    assert_weights(&document, [-0.1, 0.0, 0.0], &[0.6, 0.0, 0.0, 0.4, 0.0]);
    assert_weights(&document, [-0.2, 0.0, 0.0], &[0.6, 0.4, 0.0, 0.0, 0.0]);
    run(&mut document, json!([{"op": "select_none"}, {"op": "mirror"}]));
    assert_weights(&document, [0.0, 0.0, 0.0], &[0.6, 0.2, 0.0, 0.2, 0.0]);
    assert!(crate::symmetry::asymmetry(&document) < 1e-6);
    run(
        &mut document,
        json!([{"op": "flood", "joint": "body", "weight": 0.2}, {"op": "lock", "joints": ["body"]}, {"op": "select_at", "point": [-0.1, 0, 0]}, {"op": "rigid", "joint": "tip.R"}, {"op": "mirror", "from": "right"}]),
    );
    assert_weights(&document, [0.1, 0.0, 0.0], &[0.2, 0.0, 0.8, 0.0, 0.0]);
}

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

#[test]
fn clean_reaches_a_vertex_that_no_triangle_uses_and_spares_what_both_sides_have() {
    let mut mesh = grid(2, 1);
    mesh.positions.push([2.0, 0.0, 0.0]);
    let mut document = abc(&mesh, |[x, ..]| if x > 1.5 { vec![] } else { vec![0.0, 1.0] }).open();
    run(&mut document, json!([{"op": "clean"}]));
    assert_weights(&document, [2.0, 0.0, 0.0], &[0.0, 1.0, 0.0]);

    let Some(Patient { mut document, .. }) = Patient::of("horse.glb") else { return };
    assert_eq!(run(&mut document, json!([{"op": "clean", "below": 0}])).summary, None);
}
