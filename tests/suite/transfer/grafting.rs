//! Skeletons and clips given to meshes that have no skin.

use sinew::base::greatest;

use super::*;

/// Grafts, and checks that the file is valid and looks as it did.
#[track_caller]
fn grafted(source: &Document, target: &Document) -> Document {
    let subject = target.subject();
    let bytes = graft(&subject.source, &subject.character, source.character(), &transferred(source, target)).unwrap();
    assert_as_valid(subject.source.bytes(), &bytes);
    let result = Document::from_bytes(bytes).unwrap();
    let (before, after) = (&subject.character.surface, &result.character().surface);
    assert!(after.parts.len() == before.parts.len() && after.parts.iter().all(|part| part.is_skinned));
    let shown = result.posed().bounds(true);
    assert!(shown.min.distance(before.bounds.min).max(shown.max.distance(before.bounds.max)) < 1e-4 * before.size());
    assert_valid(&result.character().weights, after.point_ids(), 4);
    result
}

/// A grafted character's rows, by vertex and under the source's joints.
fn rows_as_source(source: &Document, result: &Document) -> Vec<Row> {
    let back = |own: JointId| joint(source, &name_of(result, own));
    let rows = vertex_rows(result, PartId(0), &result.character().weights);
    rows.iter().map(|row| row::of(row.iter().map(|entry| (back(entry.joint), entry.weight)))).collect()
}

#[test]
fn a_bare_mesh_of_another_size_takes_the_skeleton_and_plays_its_clips() {
    let source = animated();
    let character = source.character();
    let mut model = bare(&skin_of(&source));
    let to = Mat4::from_scale_rotation_translation(
        Vec3::splat(40.0),
        Quat::from_rotation_y(std::f32::consts::PI),
        Vec3::new(9.0, 3.0, -70.0),
    );
    model.json["nodes"][0]["matrix"] = json!(to.to_cols_array());
    model.json["extras"] = json!({"kept": true});
    let result = grafted(&source, &model.open());
    assert_eq!(Glb::parse(result.subject().source.bytes()).json["extras"], json!({"kept": true}));
    assert!(posed_error(character, &rows_as_source(&source, &result)) < 1e-3);
    assert!(!character.clips.is_empty() && result.character().clips.len() == character.clips.len());
    let shown = |document: &Document, point: PointId| {
        let (character, surface) = (document.character(), &document.character().surface);
        let (clip, mut pose) = (character.clips.last().unwrap(), character.skeleton.rest.clone());
        clip.sample(1.0, &character.skeleton, &mut pose);
        surface.binding_at(point).skin(
            surface.position(point),
            character.weights.row(point),
            &character.stance(pose).palette,
        )
    };
    let pairs = character.surface.point_ids().zip(points_in(&result, PartId(0))).step_by(97);
    assert!(pairs.clone().any(|(old, _)| shown(&source, old).distance(character.surface.position(old)) > 0.05));
    assert!(
        pairs
            .into_iter()
            .all(|(old, &new)| to.transform_point3(shown(&source, old)).distance(shown(&result, new)) < 0.01)
    );
}

#[test]
fn a_bare_mesh_in_another_pose_gets_its_joints_inside_its_limbs() {
    let source = sample();
    let (character, (points, joints)) = (source.character(), with_arms_turned(&source, 37.0));
    let result = grafted(&source, &bare(&mesh_of(character, &points)).open());
    let off = |(own, place): (&sinew::skeleton::Joint, &Vec3)| joint_position(&result, &own.name).distance(*place);
    let (farthest, error) = (
        character.skeleton.joints.iter().zip(&joints).map(off).fold(0.0, f32::max),
        posed_error(character, &rows_as_source(&source, &result)),
    );
    assert!(farthest < 0.01 && error < 0.02, "{farthest} {error}");
}

#[test]
fn instances_mirrors_and_lines_survive_a_graft() {
    let mut source =
        Model::new(&[("A", None, [0.0; 3]), ("B", Some(0), [0.5, 0.5, 0.0]), ("C", Some(0), [-0.5, 0.5, 0.0])]);
    source.add_part("Sheet", &grid(8, 4), |[x, ..]| vec![0.0, f32::from(x > 0.0), f32::from(x <= 0.0)]);
    source.add_clip("lift", 1, "translation", "VEC3", &[0.5, 0.5, 0.0, 0.5, 1.0, 0.0]);
    let mut target = bare(&grid(3, 3).moved(|[x, y, z]| [0.65 + 0.35 * x, y, z]));
    let lines = json!({"attributes": target.primitive(0)["attributes"].clone(), "mode": 1});
    target.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(lines);
    target.add_node(json!({"name": "Mirrored", "mesh": 0, "scale": [-1, 1, 1]}), Some(0));
    let result = grafted(&source.open(), &target.open());
    let surface = &result.character().surface;
    assert_eq!(
        [0.8, -0.8].map(|x| ["B", "C"].map(|name| weight_at(&result, [x, 0.4, 0.0], name))),
        [[1.0, 0.0], [0.0, 1.0]]
    );
    let faces_front = |corners: &[PointId; 3]| {
        let [a, b, c] = corners.map(|corner| surface.position(corner));
        (b - a).cross(c - a).z > 0.0
    };
    assert!(surface.triangles.iter().all(faces_front));
}

#[test]
fn real_bare_humans_take_real_rigs() {
    let Some(corpus) = corpus() else { return };
    let open = |file: &str| Document::open(&corpus.join(file)).unwrap();
    for (source, target) in [
        ("quaternius-male.glb", "unrigged-human.glb"),
        ("quaternius-male.glb", "unrigged-human-a-pose.glb"),
        ("mannequiny.glb", "unrigged-human-a-pose.glb"),
        ("cesium-man.glb", "unrigged-human.glb"),
    ] {
        let (source, target) = (open(source), open(target));
        let result = grafted(&source, &target);
        assert_eq!(result.character().clips.len(), source.character().clips.len());
        let (surface, anatomy) = (&result.character().surface, result.anatomy());
        let fingertip = greatest(surface.point_ids(), |&point| surface.position(point).x).unwrap();
        let (hand, owner) = (
            find(&result, Role::Hand, Some(Side::Left)).unwrap(),
            row::strongest(result.character().weights.row(fingertip)).unwrap(),
        );
        assert!(owner == hand || anatomy.ancestors(owner).any(|above| above == hand), "{}", source.subject().name);
        assert!(
            pivot(result.character(), hand).distance(surface.position(fingertip)) < 0.12 * surface.size(),
            "{}",
            source.subject().name
        );
    }
}
