//! Collapse, stretch and poke-through.

use glam::{Quat, Vec3};
use serde_json::{Value, json};
use sinew::base::Progress;
use sinew::document::Document;
use sinew::review::{Finding, Kind, Severity};

use crate::support::*;

type Weights = fn([f32; 3]) -> Vec<f32>;

/// An upright limb with its joint halfway up, and a clip that turns the joint.
fn limb(turn: Quat, sleeve: Option<(f32, Weights)>) -> Model {
    let mut model =
        Model::new(&[("A", None, [0.0; 3]), ("B", Some(0), [0.0, 1.0, 0.0]), ("C", Some(1), [0.0, 2.0, 0.0])]);
    let around = |radius: f32| tube((Vec3::Y * 2.0, [radius; 2]), (Vec3::ZERO, [radius; 2]), 24, 40);
    model.add_part("Skin", &around(0.2), blended);
    if let Some((radius, weights)) = sleeve {
        model.add_part("Sleeve", &around(radius), weights);
    }
    model.add_clip("Turn", 1, "rotation", "VEC4", &[Quat::IDENTITY.to_array(), turn.to_array()].concat());
    model
}

fn blended([_, y, _]: [f32; 3]) -> Vec<f32> {
    let share = ((y - 0.8) / 0.4).clamp(0.0, 1.0);
    vec![1.0 - share, share]
}

fn late([x, y, z]: [f32; 3]) -> Vec<f32> {
    blended([x, y - 0.15, z])
}

fn found(document: &Document, kind: Kind) -> Option<Finding> {
    let all = document.checkup().motion_findings(Some("Turn"), &Progress::default()).unwrap();
    assert!(all.iter().all(|finding| finding.severity == Severity::Warning && !finding.is_repairable));
    all.into_iter().find(|finding| finding.kind == kind)
}

#[test]
fn a_twist_pinches_by_the_cosine_of_half_its_angle_and_asks_for_a_twist_joint() {
    let twist = found(&limb(Quat::from_rotation_y(120_f32.to_radians()), None).open(), Kind::Collapse).unwrap();
    assert!(twist.message.contains("50%") && twist.message.contains("needs a twist joint, not paint"), "{twist:?}");
    assert_eq!(twist.moment.map(|at| (at.clip, at.time)), Some(("Turn".to_owned(), 1.0)));
    let bend = found(&limb(Quat::from_rotation_z(120_f32.to_radians()), None).open(), Kind::Collapse).unwrap();
    assert!(bend.message.contains("50% of its width when B bends"), "{}", bend.message);
    assert_eq!(found(&limb(Quat::from_rotation_z(0.5), None).open(), Kind::Collapse), None);
}

#[test]
fn a_hard_edge_stretches_and_a_scaled_joint_does_not() {
    let mut document = limb(Quat::from_rotation_z(0.6), None).open();
    assert_eq!(found(&document, Kind::Stretch), None);
    run(&mut document, json!([{"op": "limb_blend", "joint": "B", "width": 0.01, "offset": 0.025, "replace": true}]));
    assert!(found(&document, Kind::Stretch).unwrap().message.contains("when B turns"));

    let mut grown = limb(Quat::IDENTITY, None);
    grown.json["animations"] = json!([]);
    grown.add_clip("Turn", 0, "scale", "VEC3", &[1.0, 1.0, 1.0, 3.0, 3.0, 3.0]);
    assert_eq!(grown.open().checkup().motion_findings(Some("Turn"), &Progress::default()).unwrap(), []);
}

#[test]
fn skin_pokes_only_through_a_shown_sleeve_that_covered_it_and_is_weighted_otherwise() {
    let dressed = |radius, weights| limb(Quat::from_rotation_z(0.8), Some((radius, weights))).open();
    let mut document = dressed(0.21, late);
    let poke = found(&document, Kind::Poke).unwrap();
    assert!(poke.message.starts_with("'Skin' pokes through 'Sleeve'"), "{}", poke.message);
    assert!(!document.checkup().covered_points().is_zero());
    run(&mut document, json!([{"op": "set_parts", "parts": ["Sleeve"], "hidden": true}]));
    assert!(found(&document, Kind::Poke).is_none() && document.checkup().covered_points().is_zero());
    assert_eq!(found(&dressed(0.21, blended), Kind::Poke), None);
    // These two already intersect.
    assert_eq!(found(&dressed(0.2001, late), Kind::Poke), None);
}

#[test]
fn check_ranks_a_few_of_each_kind_as_warnings_and_none_against_the_same_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.glb"), sample_glb()).unwrap();
    let listed = |more: &[&str]| {
        let output = sinew_in(folder.path(), &[&["check", "a.glb", "--json"], more].concat());
        assert!(output.status.success(), "{output:?}");
        let findings = serde_json::from_slice::<Value>(&output.stdout).unwrap()["findings"].take();
        findings.as_array().unwrap().iter().filter(|it| it["kind"] == "collapse" && it["severity"] == "warning").count()
    };
    assert_eq!([listed(&[]), listed(&["--motion"]), listed(&["--motion", "--before", "a.glb"])], [0, 3, 0]);
    assert!(complaint(&sinew_line(folder.path(), "check a.glb --clip RAM")).contains("ROM"));
}
