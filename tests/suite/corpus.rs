//! Real characters, from the folder that `SINEW_CORPUS` names.

use glam::Vec3;
use serde_json::json;
use sinew::anatomy::{Role, Side, Twin};
use sinew::document::Document;
use sinew::weights::row;

use crate::support::judges::{assert_comparer_agrees, assert_nothing_new, validator_findings};
use crate::support::*;

const HUMANS: [&str; 9] = [
    "cesium-man.glb",
    "godette.vrm",
    "knight.glb",
    "lumberjack.glb",
    "mannequiny.glb",
    "quaternius-female.glb",
    "quaternius-male.glb",
    "rigify-clips/AnimationLibrary_Godot_Standard.gltf",
    "sintel.glb",
];
const ANIMALS: [&str; 4] = ["bird.glb", "dragon.glb", "fox.glb", "horse.glb"];

#[test]
fn every_file_exports_with_only_its_weights_changed() {
    let Some(corpus) = corpus() else { return };
    let folder = tempfile::tempdir().unwrap();
    let [unedited, edited, with_clip] = ["unedited.glb", "edited.glb", "rom.glb"].map(|name| folder.path().join(name));
    let mut painted_files = 0;
    for path in characters_in(&corpus) {
        eprintln!("{}", path.display());
        let mut document = Document::open(&path).unwrap();
        let original = std::fs::read(&path).unwrap();
        document.snapshot().export(&unedited).unwrap();
        assert!(!original.starts_with(b"glTF") || std::fs::read(&unedited).unwrap() == original);
        if !document.character().has_skin() {
            continue;
        }
        let joint = document.anatomy().first_joint().unwrap();
        let (name, size) = (name_of(&document, joint), document.character().surface.size());
        let dabs = json!({"radius": 0.1 * size, "points": [joint_position(&document, &name), [0, 0, 0]], "footprint": "sphere"});
        let draw = with(dabs.clone(), json!({"op": "draw", "joint": name, "weight": 0.37, "radius": 0.4 * size}));
        run(&mut document, json!([{"op": "options", "symmetry": true}, with(dabs, json!({"op": "blur"})), draw]));
        assert!(document.snapshot().export(&edited).unwrap().changed_vertices > 0);

        // These judges read plain files only; `compressed.rs` compares the others.
        if !document.subject().source.is_compressed() {
            let (before, after) = (Glb::read(&unedited), Glb::read(&edited));
            assert!(after.all_but_weights() == before.all_but_weights());
            assert_eq!(after.opened_seams(&before), 0);
            assert_comparer_agrees(&path, &edited);
        }
        let findings = validator_findings(&path);
        assert_nothing_new(&findings, &edited);
        document.snapshot().export_with_range_of_motion(&with_clip).unwrap();
        assert_nothing_new(&findings, &with_clip);
        painted_files += 1;
    }
    assert!(painted_files >= HUMANS.len() + ANIMALS.len());
}

#[test]
fn every_limb_joint_is_paired_with_its_like_on_the_other_side() {
    let Some(corpus) = corpus() else { return };
    for file in HUMANS.into_iter().chain(ANIMALS) {
        let document = Document::open(&corpus.join(file)).unwrap();
        let (anatomy, character) = (document.anatomy(), document.character());
        let position = |joint| pivot(character, joint);
        let is_trunk =
            |role| matches!(role, Role::Hips | Role::Spine | Role::Chest | Role::Neck | Role::Head | Role::Tail);
        let limb_joints: Vec<_> = character
            .skeleton
            .joint_ids()
            .filter(|&joint| anatomy.role(joint).is_some_and(|role| !is_trunk(role)))
            .collect();
        assert!(limb_joints.len() >= 14, "{file}");
        for joint in limb_joints {
            let (twin, name) = (anatomy.twins[joint.index()], &character.skeleton.joint(joint).name);
            assert!(twin != joint && anatomy.role(twin) == anatomy.role(joint), "{file}: {name}");
            assert!(
                anatomy.plane.reflect(position(joint)).distance(position(twin)) < 0.02 * character.surface.size(),
                "{file}: {name}"
            );
        }
    }
}

#[test]
fn symmetric_characters_pair_nearly_all_points_exactly() {
    let Some(corpus) = corpus() else { return };
    for file in ["quaternius-male", "quaternius-female", "cesium-man", "mannequiny", "horse", "dragon", "bird"] {
        let document = Document::open(&corpus.join(format!("{file}.glb"))).unwrap();
        let (surface, map) = (&document.character().surface, document.subject().mirror_map());
        let is_close = |&point: &_| {
            map.mutual(point).is_some_and(|twin| {
                (surface.position(twin) * Vec3::new(-1.0, 1.0, 1.0)).distance(surface.position(point))
                    < 1e-3 * surface.size()
            })
        };
        assert!(surface.point_ids().filter(is_close).count() as f32 >= 0.99 * surface.point_count() as f32, "{file}");
    }
    assert!(!Document::open(&corpus.join("hand.gltf")).unwrap().subject().mirror_map().is_symmetric());
}

#[test]
fn a_mirrored_stroke_lands_rightly_on_less_symmetric_characters() {
    let Some(corpus) = corpus() else { return };
    for (file, role) in ["sintel.glb", "knight.glb", "lumberjack.glb"]
        .into_iter()
        .flat_map(|file| [(file, Role::Forearm), (file, Role::Shin), (file, Role::UpperArm)])
    {
        for (side, other_side) in [(Side::Left, Side::Right), (Side::Right, Side::Left)] {
            let mut document = Document::open(&corpus.join(file)).unwrap();
            let [joint, twin] = [side, other_side].map(|side| find(&document, role, Some(side)).unwrap());
            let (name, size) = (name_of(&document, joint), document.character().surface.size());
            run(
                &mut document,
                json!([{"op": "pose", "bind": true}, {"op": "options", "symmetry": true, "max_influences": 12}]),
            );
            let (centre, radius) =
                (document.posed().nearest(joint_position(&document, &name)).unwrap().position, 0.06 * size);
            let dab = json!({"op": "draw", "joint": name, "radius": radius, "footprint": "sphere", "points": [centre]});
            run(&mut document, json!([dab]));

            let (surface, old) = (&document.character().surface, &document.character().weights);
            let gap = |point| (surface.position(point) * Vec3::new(-1.0, 1.0, 1.0)).distance(centre) / radius;
            let in_both = |point| surface.position(point).distance(centre) < radius;
            let gained =
                |point| row::weight(document.weights().row(point), twin) > row::weight(old.row(point), twin).min(0.999);
            let is_new = |&point: &_| gained(point) && row::weight(old.row(point), twin) < 0.999;
            // A near twin may be half this radius from the exact image.
            assert!(surface.point_ids().filter(is_new).all(|point| gap(point) < 1.5), "{file}, {name}: paint strayed");
            let under: Vec<_> = surface
                .point_ids()
                .filter(|&point| surface.is_skinned(point) && gap(point) < 0.75 && !in_both(point))
                .collect();

            // Sintel has wraps and a pad on one side only.
            let under: Vec<_> =
                under.into_iter().filter(|&point| document.subject().mirror_map().twin(point) != Twin::None).collect();
            let reached = under.iter().filter(|&&point| gained(point)).count();
            assert!(
                reached > 0 && reached as f32 >= 0.9 * under.len() as f32,
                "{file}, {name}: {reached} of {}",
                under.len()
            );
        }
    }
}

#[test]
fn every_human_moves_like_one() {
    let Some(corpus) = corpus() else { return };
    for file in HUMANS {
        eprintln!("{file}");
        let front = if file.ends_with(".vrm") { Vec3::NEG_Z } else { Vec3::Z };
        assert_moves_like_a_human(&mut Document::open(&corpus.join(file)).unwrap(), Vec3::Y, front);
    }
}

#[test]
fn animals_move_their_legs_wings_and_tails() {
    let Some(corpus) = corpus() else { return };
    for (file, has_wings) in ANIMALS.into_iter().zip([true, true, false, false]) {
        let document = Document::open(&corpus.join(file)).unwrap();
        let has = |label| document.anatomy().range_of_motion.segments.iter().any(|segment| segment.label == label);
        assert_eq!(
            ["spine", "neck", "legs", "tail", "wings", "elbows"].map(has),
            [true, true, true, true, has_wings, false],
            "{file}"
        );
        assert_eq!(document.anatomy().orientation.front, Vec3::Z);
    }
}
