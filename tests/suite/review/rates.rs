//! How many planted faults the check finds in real characters, and how much of them Fix removes.

use rayon::prelude::*;
use serde_json::json;
use sinew::document::Document;
use sinew::review::{Finding, Kind, Severity};

use super::findings;
use super::planting::{Dice, Host};
use crate::support::*;

const CHARACTERS: [&str; 11] = [
    "fox.glb",
    "cesium-man.glb",
    "sintel.glb",
    "mannequiny.glb",
    "knight.glb",
    "lumberjack.glb",
    "godette.vrm",
    "quaternius-male.glb",
    "horse.glb",
    "dragon.glb",
    "bird.glb",
];

/// `SINEW_FAULTS` asks for more of each kind in each character, for a closer measure.
fn faults_each() -> u64 {
    std::env::var("SINEW_FAULTS").map_or(4, |count| count.parse().unwrap())
}

/// Whether a new or changed finding of the kind covers the fault, and the share of its posed error that Fix removes.
fn trial(name: &str, host: &Host, known: &[Finding], kind: Kind, seed: u64) -> Option<(bool, f32)> {
    let mut planted = host.plant(kind, &mut Dice(seed))?;
    let is_warning = matches!(kind, Kind::Crease | Kind::Noise);
    // A stray on a limb whose twin it names is also weight from the other side.
    let is_foreign = |kind| matches!(kind, Kind::Stray | Kind::Opposite);
    let mut covering = findings(&planted.document);
    covering.retain(|finding| {
        !known.iter().any(|old| (&old.id, &old.vertices, old.size) == (&finding.id, &finding.vertices, finding.size))
            && planted.points.iter().any(|point| finding.points.binary_search(point).is_ok())
    });
    let is_found = covering.iter().any(|found| found.kind == kind || is_foreign(found.kind) && is_foreign(kind));
    let chosen = covering.iter().filter(|finding| is_warning || finding.severity == Severity::Error);
    let (ids, damage) = (chosen.map(|finding| &finding.id).collect::<Vec<_>>(), host.posed_error(&planted.document));
    run(&mut planted.document, json!([{"op": "fix", "findings": ids}]));
    let removed = 1.0 - host.posed_error(&planted.document) / damage;
    if !is_found || removed < if is_warning { 0.0 } else { 0.9 } {
        let told: Vec<_> = covering.iter().map(|finding| (finding.severity, &finding.message)).collect();
        eprintln!(
            "{name}, {kind:?} {seed}: found {is_found}, removed {removed:.2} of {} vertices; {told:?}",
            planted.points.len()
        );
    }
    Some((is_found, removed))
}

#[track_caller]
fn assert_rates(kind: Kind, least_found: f32, least_removed: f32) {
    let Some(folder) = corpus() else { return };
    let of_character = |(number, name): (usize, &&str)| {
        let host = Host::new(Document::open(&folder.join(name)).unwrap());
        let (known, seeds) = (findings(&host.sound), (0..faults_each()).map(|seed| 1000 * number as u64 + seed));
        seeds.filter_map(|seed| trial(name, &host, &known, kind, seed)).collect::<Vec<_>>()
    };
    let trials: Vec<(bool, f32)> = CHARACTERS.par_iter().enumerate().flat_map_iter(of_character).collect();
    let found = trials.iter().filter(|trial| trial.0).count() as f32 / trials.len() as f32;
    let removed = trials.iter().map(|trial| trial.1).sum::<f32>() / trials.len() as f32;
    eprintln!("== {kind:?}: {} planted, {found:.3} found, {removed:.3} removed", trials.len());
    assert!(trials.len() >= 2 * CHARACTERS.len() && found >= least_found && removed >= least_removed);
}

#[test]
fn unbound_points_are_found_and_filled() {
    assert_rates(Kind::Unbound, 1.0, 0.95);
}

#[test]
fn cracks_are_found_and_closed() {
    assert_rates(Kind::Crack, 1.0, 0.95);
}

#[test]
fn strays_are_found_and_removed() {
    assert_rates(Kind::Stray, 0.97, 0.95);
}

#[test]
fn weights_from_the_other_side_are_found_and_removed() {
    assert_rates(Kind::Opposite, 0.97, 0.95);
}

#[test]
fn creases_are_found_and_softened() {
    assert_rates(Kind::Crease, 0.88, 0.35);
}

#[test]
fn noise_is_found_and_smoothed() {
    assert_rates(Kind::Noise, 0.88, 0.35);
}

#[test]
fn untouched_characters_get_few_findings_and_fix_hardly_moves_them() {
    let Some(folder) = corpus() else { return };
    let others = [
        "quaternius-female.glb",
        "hand.gltf",
        "twist-cubic-spline.gltf",
        "recursive-skeletons.glb",
        "rigged-simple.gltf",
    ];
    let judge = |name: &&str| {
        let [sound, mut fixed] = [(); 2].map(|()| Document::open(&folder.join(name)).unwrap());
        let (count, host) = (findings(&sound).len(), Host::new(sound));
        run(&mut fixed, json!([{"op": "fix"}]));
        let errors = findings(&fixed).iter().filter(|finding| finding.severity == Severity::Error).count();
        let moved = host.posed_error(&fixed);
        eprintln!("== {name}: {count} findings, moved by {moved:.5}, {errors} errors left");
        count <= 10 && moved <= 0.005 && errors == 0
    };
    let failing: Vec<&str> = CHARACTERS.into_iter().chain(others).filter(|name| !judge(name)).collect();
    assert!(failing.is_empty(), "{failing:?}");
}
