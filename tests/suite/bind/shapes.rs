//! The shapes that plain bone heat gets wrong.

use super::*;

#[test]
fn nothing_leaks_to_a_finger_whose_bone_is_the_nearer() {
    // The thin finger's bone is 0.025 from the thick one's side, whose own is 0.04 away.
    let mut model = Model::new(&[
        ("palm", None, [0.02, 0.0, 0.0]),
        ("thick", Some(0), [0.2, 0.0, -0.04]),
        ("thick tip", Some(1), [0.4, 0.0, -0.04]),
        ("thin", Some(0), [0.2, 0.0, 0.025]),
        ("thin tip", Some(3), [0.4, 0.0, 0.025]),
    ]);
    model.add_part(
        "Hand",
        &blocks(0.01, &[([0, -4, -8], [20, 4, 4]), ([20, -4, -8], [60, 4, 0]), ([20, -2, 1], [60, 2, 4])]),
        noise(5),
    );
    let document = model.open();
    let weights = bound(&document);
    for (name, is_thick) in [("thick", true), ("thick tip", true), ("thin", false), ("thin tip", false)] {
        let on_other = range(&document, &weights, name, |place| place.x > 0.26 && (place.z < 0.005) != is_thick);
        assert_eq!(on_other.1, 0.0, "{name}");
    }
}

#[test]
fn one_joint_takes_all_the_toes() {
    let joints = [("foot", None, [0.0, 0.0, 0.0]), ("toes", Some(0), [0.3, 0.0, 0.0])];
    let toes = [-8, -2, 4].map(|z| ([32, -2, z], [46, 2, z + 4]));
    let mut model = Model::new(&joints);
    model.add_part("Foot", &blocks(0.01, &[&[([-4, -4, -8], [32, 4, 8])], &toes[..]].concat()), noise(2));
    let document = model.open();
    let (least, _) = range(&document, &bound(&document), "toes", |place| place.x > 0.42);
    assert!(least > 0.8, "{least}");
}

#[test]
fn a_chin_that_hangs_below_the_heads_joint_goes_with_the_head() {
    let body = sample();
    let (character, head) = (body.character(), joint_position(&body, "head"));
    let mut model = skeleton_of(character, str::to_owned, |_, place| place);
    // The lower face is drawn forward and down, to below the joint.
    let draw = |[x, y, z]: [f32; 3]| {
        let amount = ((y - head.y) / 0.03).clamp(0.0, 1.0) * ((z - head.z) / 0.08).clamp(0.0, 1.0);
        [x, y - 0.06 * amount, z + 0.05 * amount]
    };
    model.add_part("Body", &skin_of(&body).moved(draw), noise(character.skeleton.joints.len()));
    let document = model.open();
    let is_chin = |place: Vec3| place.z > head.z + 0.11 && (place.y - head.y + 0.02).abs() < 0.02;
    let (least, _) = range(&document, &bound(&document), "head", is_chin);
    assert!(least > 0.8, "{least}");
}

#[test]
fn a_pack_that_stands_off_the_back_does_not_go_with_the_head() {
    let body = sample();
    let (character, head) = (body.character(), joint_position(&body, "head"));
    let mut model = skeleton_of(character, str::to_owned, |_, place| place);
    // The upper back is drawn out and up, to the height of the joint.
    let draw = |[x, y, z]: [f32; 3]| {
        let is_back = x.abs() < 0.13 && (0.12..0.3).contains(&(head.y - y)) && z < head.z - 0.05;
        if is_back { [x, y + 0.1, z - 0.25] } else { [x, y, z] }
    };
    model.add_part("Body", &skin_of(&body).moved(draw), noise(character.skeleton.joints.len()));
    let document = model.open();
    let (_, most) = range(&document, &bound(&document), "head", |place| place.z < head.z - 0.29);
    assert!(most < 0.05, "{most}");
}

#[test]
fn nothing_leaks_between_the_lips() {
    let mut model = Model::new(&[
        ("neck", None, [0.0, -0.2, -0.1]),
        ("head", Some(0), [0.0, 0.04, -0.1]),
        ("crown", Some(1), [0.0, 0.25, -0.1]),
        ("jaw", Some(1), [0.0, -0.02, -0.04]),
        ("chin", Some(3), [0.0, -0.05, 0.13]),
    ]);
    let (neck, back) = (([-4, -22, -14], [4, -8, -6]), ([-8, -8, -18], [8, 28, -2]));
    let mesh = blocks(0.01, &[neck, back, ([-8, 1, -2], [8, 28, 15]), ([-8, -8, -2], [8, 0, 15])]);
    let mut slots = noise(3);
    // The upper lip comes down to touch the lower one, and is a point apart by its weights alone.
    let closed = mesh.moved(|[x, y, z]| [x, if z > 0.135 && (y - 0.01).abs() < 1e-4 { 1e-9 } else { y }, z]);
    model.add_part("Head", &closed, |[_, y, z]| match (z > 0.135 && y.abs() < 1e-4, slots([0.0; 3])) {
        (true, _) => vec![0.0, f32::from(y > 0.0), 0.0, f32::from(y == 0.0)],
        (false, slots) => vec![slots[0], slots[1], 0.0, slots[2]],
    });
    let document = model.open();
    let weights = bound(&document);
    let lips = points_in(&document, part(&document, "Head")).iter().zip(mesh.positions);
    let (mut upper, mut lower) = (0.0_f32, 1.0_f32);
    for (&point, [_, y, _]) in lips.filter(|(_, [_, y, z])| *z > 0.125 && y.abs() < 0.025) {
        let on_jaw = row::weight(weights.row(point), joint(&document, "jaw"));
        (upper, lower) = if y > 0.005 { (upper.max(on_jaw), lower) } else { (upper, lower.min(on_jaw)) };
    }
    assert!(upper < 0.01 && lower > 0.99, "the jaw has {upper} of the upper lip, and {lower} of the lower");
}

#[test]
fn no_leg_or_finger_of_a_real_character_moves_its_neighbour() {
    let files = corpus()
        .into_iter()
        .flat_map(|corpus| ["sintel.glb", "quaternius-female.glb", "mannequiny.glb"].map(|file| corpus.join(file)));
    for document in std::iter::once(sample()).chain(files.map(|path| Document::open(&path).unwrap())) {
        let (character, anatomy, weights) = (document.character(), document.anatomy(), bound(&document));
        let [hip, knee] =
            [Role::Thigh, Role::Shin].map(|role| pivot(character, find(&document, role, Some(Side::Left)).unwrap()));
        let finger = |joint| {
            std::iter::once(joint)
                .chain(anatomy.ancestors(joint))
                .filter(|&up| anatomy.role(up) == Some(Role::Finger))
                .last()
        };
        for point in character.surface.point_ids() {
            let (place, row) = (character.surface.position(point), weights.row(point));
            let side = if place.x * hip.x > 0.0 { Side::Right } else { Side::Left };
            let is_crossed =
                row.iter().any(|entry| anatomy.sides[entry.joint.index()] == Some(side) && entry.weight > 0.01);
            assert!(!is_crossed || place.y > hip.lerp(knee, 0.45).y, "{}: {row:?} at {place}", document.subject().name);
            let is_all_leg = row.iter().all(|entry| anatomy.sides[entry.joint.index()].is_some());
            assert!(is_all_leg || place.y > knee.y, "{}: {row:?} at {place}", document.subject().name);
            // Past the first knuckle.
            let own = row::strongest(row).and_then(|joint| finger(joint).filter(|&base| base != joint));
            let is_mixed = row
                .iter()
                .any(|entry| finger(entry.joint).is_some_and(|base| Some(base) != own) && entry.weight > 0.01);
            assert!(own.is_none() || !is_mixed, "{}: {row:?} at {place}", document.subject().name);
        }
    }
}

#[test]
fn a_skirt_blends_both_legs_whether_thin_or_lined() {
    let sample = sample();
    let (character, thin) = (sample.character(), skirt_around(&sample));
    let mut lined = thin.clone();
    lined.triangles.extend(thin.triangles.iter().map(|&[a, b, c]| [a, c, b]));
    for skirt in [thin, lined] {
        let mut model = skeleton_of(character, str::to_owned, |_, place| place);
        model.add_part("Body", &skin_of(&sample), noise(character.skeleton.joints.len()));
        model.add_part("Skirt", &skirt, |_| vec![0.0, 1.0]);
        let document = model.open();
        let weights = bound(&document);
        let rows: Vec<Row> =
            points_in(&document, part(&document, "Skirt")).iter().map(|&point| weights.row(point).into()).collect();
        let on_leg = |row: &Row, side| -> f32 {
            row.iter()
                .filter(|entry| document.anatomy().sides[entry.joint.index()] == Some(side))
                .map(|entry| entry.weight)
                .sum()
        };
        let hem = &rows[rows.len() - 96..];
        let (front, left) = (&hem[0], &hem[24]);
        assert!(
            on_leg(front, Side::Left).min(on_leg(front, Side::Right)) > 0.35 && on_leg(left, Side::Left) > 0.9,
            "{front:?} {left:?}"
        );
        let steps = hem.windows(2).map(|two| (on_leg(&two[0], Side::Left) - on_leg(&two[1], Side::Left)).abs());
        assert!(steps.fold(0.0, f32::max) < 0.12);
    }
}

#[test]
fn a_buckle_follows_the_skin_under_it_unless_it_is_on_its_own() {
    // The buckle sits on the trunk, and is nearer to the bone of the arm beside it.
    let mut model = Model::new(&[
        ("trunk", None, [0.0, 0.05, 0.0]),
        ("neck", Some(0), [0.0, 0.9, 0.0]),
        ("arm", Some(1), [0.3, 0.9, 0.0]),
        ("hand", Some(2), [0.3, 0.2, 0.0]),
    ]);
    model.add_part(
        "Body",
        &blocks(0.02, &[([-10, 0, -6], [10, 50, 6]), ([10, 43, -1], [16, 47, 1]), ([14, 4, -1], [16, 47, 1])]),
        noise(4),
    );
    model.add_part(
        "Buckle",
        &blocks(0.01, &[([20, 40, -2], [22, 44, 2])]).moved(|[x, y, z]| [x + 0.001, y, z]),
        |_| vec![1.0],
    );
    let document = model.open();
    let parts = [part(&document, "Buckle")];
    for (on_its_own, name) in [(false, "trunk"), (true, "arm")] {
        let weights =
            try_bind(&document, &Request { wanted: Wanted::Parts(&parts), on_its_own, ..request(&document) }).unwrap();
        let points = points_in(&document, parts[0]);
        assert_eq!(weights.filled_points().count(), points.len());
        assert!(points.iter().all(|&point| row::weight(weights.row(point), joint(&document, name)) > 0.99), "{name}");
    }
}

#[test]
fn an_eye_has_its_ball_and_nothing_else() {
    let mut model = Model::new(&[
        ("body", None, [0.0, 0.05, 0.0]),
        ("head", Some(0), [0.0, 0.8, 0.0]),
        ("left", Some(1), [0.05, 0.9, 0.09]),
        ("right", Some(1), [-0.05, 0.9, 0.09]),
    ]);
    model.add_part("Body", &blocks(0.02, &[([-5, 0, -5], [5, 50, 5])]), noise(4));
    for (name, x) in [("Left", 0.05), ("Right", -0.05)] {
        let round = |place: [f32; 3]| (Vec3::from(place).normalize() * 0.02 + Vec3::new(x, 0.9, 0.09)).into();
        model.add_part(name, &blocks(1.0, &[([-2; 3], [2; 3])]).moved(round), |_| vec![1.0]);
    }
    let document = model.open();
    let weights = bound(&document);
    for (name, expected) in [("Left", 1.0), ("Right", 0.0), ("Body", 0.0)] {
        let points = points_in(&document, part(&document, name));
        assert!(
            points.iter().all(|&point| row::weight(weights.row(point), joint(&document, "left")) == expected),
            "{name}"
        );
    }
}

#[test]
fn a_root_on_the_floor_gets_nothing_though_it_had_weights() {
    let mut model = Model::new(&[
        ("root", None, [0.0, 0.0, 0.0]),
        ("hips", Some(0), [0.0, 0.9, 0.0]),
        ("left", Some(1), [0.1, 0.8, 0.0]),
        ("right", Some(1), [-0.1, 0.8, 0.0]),
    ]);
    model.add_part(
        "Body",
        &blocks(0.02, &[([-9, 40, -4], [9, 60, 4]), ([1, 0, -4], [9, 40, 4]), ([-9, 0, -4], [-1, 40, 4])]),
        noise(4),
    );
    let document = model.open();
    assert_eq!(range(&document, &bound(&document), "root", |_| true).1, 0.0);
}

#[test]
fn a_rig_without_a_hierarchy_is_bound_along_its_joints_axes() {
    let mut model = Model::new(&[
        ("a", None, [0.0, 0.0, 0.0]),
        ("b", None, [0.0, 0.4, 0.0]),
        ("c", None, [0.0, 0.8, 0.0]),
        ("end", None, [0.0, 1.2, 0.0]),
    ]);
    model.add_part("Arm", &blocks(0.02, &[([-2, -1, -2], [2, 61, 2])]), noise(3));
    let document = model.open();
    let weights = bound(&document);
    for (name, low) in [("a", 0.0), ("b", 0.4), ("c", 0.8)] {
        assert!(range(&document, &weights, name, |place| (low + 0.1..low + 0.3).contains(&place.y)).0 > 0.95, "{name}");
    }
}

#[test]
fn a_limb_goes_with_its_bones_though_they_run_just_outside_it() {
    let mut model = Model::new(&[
        ("body", None, [-0.3, 0.0, 0.0]),
        ("chest", Some(0), [0.3, 0.0, 0.0]),
        ("thigh", Some(0), [-0.07, -0.1, 0.0]),
        ("shin", Some(2), [-0.07, -0.22, 0.0]),
        ("foot", Some(3), [-0.07, -0.34, 0.0]),
    ]);
    let (trunk, leg) = (([-20, -5, -5], [20, 5, 5]), ([-2, -20, -2], [2, -5, 2]));
    model.add_part("Beast", &blocks(0.02, &[trunk, leg]), noise(5));
    let document = model.open();
    let (_, most) = range(&document, &bound(&document), "body", |place| place.y < -0.29);
    assert!(most < 0.1, "{most}");
}

#[test]
fn a_fin_that_is_its_own_piece_goes_with_the_bone_that_points_at_it() {
    let mut model = Model::new(&[
        ("body", None, [0.0, 0.05, 0.0]),
        ("back", Some(0), [0.0, 0.4, 0.0]),
        ("tail", Some(1), [0.0, 0.8, 0.0]),
        ("fin", Some(1), [0.06, 0.4, 0.0]),
    ]);
    model.add_part("Body", &blocks(0.02, &[([-5, 0, -5], [5, 50, 5])]), noise(4));
    model.add_part("Fin", &grid(4, 2).moved(|[x, y, _]| [0.195 + 0.1 * x, 0.3 + 0.2 * y, 0.005]), |_| vec![1.0]);
    let document = model.open();
    let (least, _) = range(&document, &bound(&document), "fin", |place| place.x > 0.12);
    assert!(least > 0.95, "{least}");
}
