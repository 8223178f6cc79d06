//! Weights carried from one surface to another, and skeletons grafted onto bare meshes.

mod carrying;
mod grafting;

use glam::{Mat4, Quat, Vec3};
use serde_json::json;
use sinew::anatomy::{Role, Side};
use sinew::base::{Error, JointId, PartId, PointId, Progress};
use sinew::bind::{
    Correspondence, Fit, Placed, Rigged, Tolerance, Transfer, Transferred, body_parts, match_joints, transfer,
};
use sinew::document::Document;
use sinew::gltf::graft;
use sinew::weights::{Field, Row, WeightTable, row};

use crate::support::judges::assert_as_valid;
use crate::support::scorer::{Scorer, export};
use crate::support::*;

fn rigged(document: &Document) -> Rigged<'_> {
    Rigged { character: document.character(), anatomy: document.anatomy() }
}

fn try_transfer(source: &Document, target: &Document, progress: &Progress) -> sinew::base::Result<Transferred> {
    let request = Transfer {
        source: rigged(source),
        weights: &source.character().weights,
        source_parts: &body_parts(&source.character().surface),
        target: rigged(target),
        target_parts: &body_parts(&target.character().surface),
        fits: true,
        tolerance: Tolerance::default(),
        limit: Some(4),
    };
    transfer(&request, progress)
}

#[track_caller]
fn transferred(source: &Document, target: &Document) -> Transferred {
    let result = try_transfer(source, target, &Progress::default()).unwrap();
    let surface = &target.character().surface;
    assert_valid(&result.weights, body_parts(surface).into_iter().flat_map(|part| points_in(target, part).to_vec()), 4);
    result
}

fn correspondence(source: (&Document, &[PartId]), target: (&Document, &[PartId])) -> Correspondence {
    let [source, target] =
        [source, target].map(|(document, parts)| Placed::at_bind_pose(&document.character().surface, parts));
    Correspondence::new(source, target, Tolerance::default(), &Progress::default()).unwrap()
}

fn vertex_rows(document: &Document, part: PartId, weights: &WeightTable) -> Vec<Row> {
    points_in(document, part).iter().map(|&point| weights.row(point).into()).collect()
}

/// The mean distance, in percent of the size, between a character's points as its own weights
/// pose them and as `rows` do.
fn posed_error(character: &sinew::surface::Character, rows: &[Row]) -> f32 {
    let (surface, stances) = (&character.surface, [0, 1, 2].map(|seed| character.stance(jumbled(character, seed))));
    let gaps = stances.iter().flat_map(|stance| {
        surface.point_ids().zip(rows).map(move |(point, row)| {
            let [own, found] =
                [character.weights.row(point), row].map(|row| skinned(character, stance, surface.position(point), row));
            own.distance(found)
        })
    });
    100.0 * gaps.sum::<f32>() / (3 * surface.point_count()) as f32 / surface.size()
}

/// The bind pose with the arms raised or lowered, as places of the points and of the joints.
fn with_arms_turned(document: &Document, degrees: f32) -> (Vec<Vec3>, Vec<Vec3>) {
    let character = document.character();
    let mut pose = character.bind.pose.clone();
    for (side, sign) in [(Side::Left, 1.0), (Side::Right, -1.0)] {
        let node = character.skeleton.joint(find(document, Role::UpperArm, Some(side)).unwrap()).node.index();
        let axis = character.bind.scene_from_node[node].inverse().transform_vector3(Vec3::Z).normalize();
        pose.locals[node].rotation *= Quat::from_axis_angle(axis, sign * degrees.to_radians());
    }
    let (stance, surface) = (character.stance(pose), &character.surface);
    (
        surface
            .point_ids()
            .map(|point| skinned(character, &stance, surface.position(point), character.weights.row(point)))
            .collect(),
        character.skeleton.joint_ids().map(|joint| stance.joint_position(&character.skeleton, joint)).collect(),
    )
}

/// A character's skeleton and its weighted body, as a new file.
fn copy_of(character: &sinew::surface::Character, rename: impl Fn(&str) -> String) -> Model {
    let mut model = skeleton_of(character, rename, |_, place| place);
    let mut points = character.surface.point_ids();
    model.add_part("Body", &mesh_of(character, &character.surface.positions), |_| {
        let own = character.weights.row(points.next().unwrap());
        character.skeleton.joints_in_order().map(|joint| row::weight(own, joint)).collect()
    });
    model
}

#[test]
fn the_same_surface_at_four_times_the_density_gets_the_same_weights() {
    let Some((corpus, scorer)) = corpus().zip(Scorer::find()) else { return };
    let folder = tempfile::tempdir().unwrap();
    let [dense, scrambled, result] = ["dense.glb", "scrambled.glb", "result.glb"].map(|name| folder.path().join(name));
    for file in ["fox.glb", "cesium-man.glb", "knight.glb", "lumberjack.glb", "mannequiny.glb", "sintel.glb"] {
        let source = Document::open(&corpus.join(file)).unwrap();
        let vertices = body_parts(&source.character().surface).into_iter().map(|part| points_in(&source, part).len());
        scorer.densify(&corpus.join(file), vertices.sum::<usize>() + 1, &dense);
        scorer.scramble(&dense, &scrambled);
        let target = Document::open(&scrambled).unwrap();
        export(&target, &transferred(&source, &target).weights, &result);
        assert!(scorer.mean_error(&dense, &result) <= 0.05, "{file}");
    }
}

#[test]
fn a_loose_skirt_does_not_tear_between_the_legs_where_copying_does() {
    let files = corpus()
        .into_iter()
        .flat_map(|corpus| ["quaternius-male.glb", "quaternius-female.glb"].map(|file| corpus.join(file)));
    for source in std::iter::once(sample()).chain(files.map(|path| Document::open(&path).unwrap())) {
        let (character, skirt, stances) = (source.character(), skirt_around(&source), extremes(&source));
        let target = bare(&skirt).open();
        let result = transferred(&source, &target);
        assert!(result.fit == Fit::NONE && !result.unsure.is_empty() && result.unsure.len() < skirt.positions.len());
        let found = correspondence((&source, &body_parts(&character.surface)), (&target, &[PartId(0)]));
        let copy = |&point: &PointId| {
            let mut row = Row::new();
            found
                .match_of(point)
                .unwrap()
                .points()
                .for_each(|(from, share)| row::add_scaled(&mut row, character.weights.row(from), share));
            row
        };
        let copied: Vec<Row> = points_in(&target, PartId(0)).iter().map(copy).collect();
        let [torn, whole] = [copied, vertex_rows(&target, PartId(0), &result.weights)]
            .map(|rows| worst_stretch(character, &stances, &skirt, &rows));
        eprintln!("{}: {torn} {whole}, {} unsure", source.subject().name, result.unsure.len());
        assert!(torn > 20.0 && whole < 6.0, "{}: {torn} and {whole}", source.subject().name);
    }
}

#[test]
fn a_target_may_differ_in_scale_place_pose_and_names() {
    let source = sample();
    let (character, (points, joints)) = (source.character(), with_arms_turned(&source, 35.0));
    let to = Mat4::from_scale_rotation_translation(
        Vec3::splat(100.0),
        Quat::from_rotation_y(3.0),
        Vec3::new(500.0, 0.0, 30.0),
    );
    let mut model = skeleton_of(
        character,
        |name| format!("rig:{}", name.to_uppercase()),
        |joint, _| to.transform_point3(joints[joint.index()]),
    );
    let points: Vec<Vec3> = points.into_iter().map(|point| to.transform_point3(point)).collect();
    model.add_part("Body", &mesh_of(character, &points), noise(joints.len()));
    let target = model.open();
    let result = transferred(&source, &target);
    assert_eq!(result.joints.unmatched().count(), 0);
    let back = |like: JointId| JointId::new(result.joints.likes.iter().position(|&known| known == Some(like)).unwrap());
    let rows = vertex_rows(&target, PartId(0), &result.weights);
    let rows: Vec<Row> =
        rows.iter().map(|row| row::of(row.iter().map(|entry| (back(entry.joint), entry.weight)))).collect();
    let error = posed_error(character, &rows);
    assert!(error < 0.02, "{error}");
}

#[test]
fn joints_match_by_name_and_the_rest_fall_to_an_ancestor() {
    let chain = |names: &[&'static str]| {
        let joints: Vec<Joint> = names
            .iter()
            .enumerate()
            .map(|(at, &name)| (name, at.checked_sub(1), [0.0, (at * at) as f32 / 9.0, 0.0]))
            .collect();
        let mut model = Model::new(&joints);
        model.add_part("Sheet", &grid(4, 4), noise(names.len()));
        model.open()
    };
    let (source, target) =
        (chain(&["DEF-One", "DEF-two_a", "DEF-three", "DEF-four", "DEF-five"]), chain(&["x:three", "x:ONE", "x:TwoA"]));
    let found = match_joints(rigged(&source), rigged(&target));
    assert_eq!(found.likes, [Some(JointId(1)), Some(JointId(2)), Some(JointId(0)), None, None]);
    assert_eq!(found.unmatched().collect::<Vec<_>>(), [JointId(3), JointId(4)]);
    assert_eq!(found.heirs[4], Some(JointId(0)));
}

#[test]
fn joints_with_no_names_match_by_anatomy() {
    let source = sample();
    let character = source.character();
    let order: Vec<JointId> = character.skeleton.joints_in_order().collect();
    let model = copy_of(character, |_| String::new());
    let found = match_joints(rigged(&source), rigged(&model.open()));
    assert!(
        order.iter().enumerate().all(|(place, joint)| found.likes[joint.index()] == Some(JointId::new(place))),
        "{found:?}"
    );
}

#[test]
fn weights_cross_between_real_rigs_onto_the_same_limbs() {
    let Some(corpus) = corpus() else { return };
    let source = Document::open(&corpus.join("quaternius-male.glb")).unwrap();
    for (file, most) in [
        ("rigify-clips/AnimationLibrary_Godot_Standard.gltf", 0.06),
        ("mannequiny.glb", 0.15),
        ("cesium-man.glb", 1.3),
        ("sintel.glb", 0.3),
    ] {
        let target = Document::open(&corpus.join(file)).unwrap();
        let result = transferred(&source, &target);
        for (role, side) in [Role::UpperArm, Role::Forearm, Role::Hand, Role::Thigh, Role::Shin, Role::Foot]
            .into_iter()
            .flat_map(|role| [Side::Left, Side::Right].map(|side| (role, Some(side))))
        {
            assert_eq!(
                result.joints.likes[find(&source, role, side).unwrap().index()],
                find(&target, role, side),
                "{file}: {role:?}"
            );
        }
        let error = posed_error(target.character(), &result.weights.rows().map(Row::from).collect::<Vec<_>>());
        eprintln!("{file}: {error}, {} unsure", result.unsure.len());
        assert!(error < most, "{file}: {error}");
    }
}

#[test]
fn a_refusal_names_its_cause_and_cancelling_stops_the_work() {
    let (sheet, unskinned) = (abc(&grid(4, 2), |_| vec![1.0]).open(), bare(&grid(2, 2)).open());
    let refusal = |source, target| try_transfer(source, target, &Progress::default()).unwrap_err().to_string();
    assert!(refusal(&unskinned, &sheet).contains("the source has no skin"));
    let result = transferred(&sheet, &sheet);
    assert!(
        graft(&sheet.subject().source, sheet.character(), sheet.character(), &result)
            .unwrap_err()
            .to_string()
            .contains("has a skin already")
    );
    let progress = Progress::default();
    progress.cancel();
    assert!(matches!(try_transfer(&sheet, &unskinned, &progress), Err(Error::Cancelled)));
}

#[test]
fn odd_sources_and_targets_give_valid_weights_or_a_refusal() {
    let line = Mesh {
        positions: vec![[0.0; 3], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0], [5.0; 3]],
        triangles: vec![[0, 1, 2], [0, 0, 1]],
    };
    let dot = Mesh { positions: vec![[1.0; 3]; 3], triangles: vec![[0, 1, 2]] };
    let half_weighted = abc(&grid(4, 2), |[x, ..]| vec![f32::from(x < 0.0)]).open();
    let sources = [half_weighted, abc(&line, |_| vec![1.0]).open()]
        .into_iter()
        .chain(corpus().map(|corpus| Document::open(&corpus.join("recursive-skeletons.glb")).unwrap()));
    for source in sources {
        for mesh in [&line, &dot, &grid(3, 3)] {
            transferred(&source, &bare(mesh).open());
        }
        transferred(&source, &Document::from_bytes(source.subject().source.bytes().to_vec()).unwrap());
    }
    let refusal =
        try_transfer(&abc(&dot, |_| vec![1.0]).open(), &bare(&line).open(), &Progress::default()).unwrap_err();
    assert!(refusal.to_string().contains("no triangles"));
}

#[test]
fn pieces_that_all_but_meet_keep_their_own_weights_on_the_same_mesh() {
    let mut model = abc(&grid(4, 2), |_| vec![1.0]);
    model.add_part("Other", &grid(4, 2).moved(|[x, y, _]| [x, y + 1.0003, 0.0]), |_| vec![0.0, 1.0]);
    let document = model.open();
    let (parts, weights) = (body_parts(&document.character().surface), &document.character().weights);
    let carried = correspondence((&document, &parts), (&document, &parts)).carry(weights, &Progress::default());
    assert!(carried.unwrap() == *weights);
}
