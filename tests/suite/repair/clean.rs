//! Clean.

use serde_json::Value;
use sinew::weights::row;

use super::*;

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
            if chance(place, 1.0) < 0.03 {
                weights.clear()
            }
        });
        patient.assert_cured(clean(json!({})), 0.1);
        patient.spoil(|_, place, weights| {
            weights.values_mut().for_each(|weight| *weight *= 0.5 + chance(place, 2.0) / 2.0)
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
fn clean_reaches_a_vertex_that_no_triangle_uses() {
    let mut mesh = grid(2, 1);
    mesh.positions.push([2.0, 0.0, 0.0]);
    let mut document = abc(&mesh, |[x, ..]| if x > 1.5 { vec![] } else { vec![0.0, 1.0] }).open();
    run(&mut document, json!([{"op": "clean"}]));
    assert_weights(&document, [2.0, 0.0, 0.0], &[0.0, 1.0, 0.0]);
}

#[test]
fn clean_spares_far_weights_that_both_sides_have() {
    let Some(Patient { mut document, .. }) = Patient::of("horse.glb") else { return };
    assert_eq!(run(&mut document, json!([{"op": "clean", "below": 0}])).summary, None);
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
        succeed(folder.path(), words);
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
    let limited = sinew_line(folder.path(), "clean out.glb -o one.glb --max-influences 1");
    assert!(
        limited.stderr.is_empty() && String::from_utf8_lossy(&limited.stdout).contains("points changed"),
        "{limited:?}"
    );
    for (words, cause) in [
        ("clean in.glb -o x.glb --below 2", "below"),
        ("smooth in.glb -o x.glb --passes 0", "passes"),
        ("mirror in.glb -o x.glb --from up", "left, right"),
    ] {
        assert!(complaint(&sinew_line(folder.path(), words)).contains(cause) && !folder.path().join("x.glb").exists());
    }
}

#[test]
fn a_nearly_empty_point_that_loses_a_stray_leaves_the_other_holes_their_own_fill() {
    let (sound, file) = (sample(), Glb::parse(&sample_glb()));
    let [stray, holes @ ..] = ["shin.R", "shin.L", "upper_arm.L", "upper_arm.R", "head"].map(|name| {
        let [head, tail] = sound.anatomy().bone(sound.character(), joint(&sound, name));
        sound.character().surface.position(point_at(&sound, head.midpoint(tail)))
    });
    let spoiled = file.with_weights(|_, place, weights| {
        if is_near(place, stray, 1e-5) {
            *weights = [(file.node("hand.L"), 5e-4)].into();
        } else if holes.iter().any(|&hole| is_near(place, hole, 1e-5)) {
            weights.clear();
        }
    });
    let mut document = Document::from_bytes(spoiled).unwrap();
    let summary = run(&mut document, json!([{"op": "clean", "below": 0}])).summary.unwrap();
    assert!(summary.contains("1 with strays") && summary.contains("5 empty"), "{summary}");
    for place in holes.into_iter().chain([stray]) {
        let [found, expected] = [&document, &sound].map(|of| of.weights().row(point_at(of, place)));
        assert!(row::difference(found, expected) < 0.1, "{found:?} at {place}");
    }
}
