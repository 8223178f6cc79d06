//! Which sheets that lie on each other are cracked, and how a crack is closed.

use super::*;

fn kinds(document: &Document) -> Vec<(Kind, Severity)> {
    findings(document).iter().map(|found| (found.kind, found.severity)).collect()
}

fn reversed(mesh: &Mesh) -> Mesh {
    let triangles = mesh.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect();
    Mesh { positions: mesh.positions.clone(), triangles }
}

#[test]
fn a_back_face_that_was_painted_without_its_front_is_one_crack() {
    // In the middle, with points that touch no sound one; and all over, where the faces have no point in common.
    for reach in [0.3, 2.0] {
        let mut model = abc(&grid(16, 8), |[x, ..]| ramp([0.5 * x, 0.0, 0.0]));
        model.add_part("Back", &reversed(&grid(16, 8)), |[x, y, _]| {
            let is_painted = x.abs() < reach && (y - 0.5).abs() < reach;
            ramp([0.5 * x + 0.3 * f32::from(is_painted), 0.0, 0.0])
        });
        let mut document = model.open();
        assert_eq!(kinds(&document), [(Kind::Crack, Severity::Error)], "{reach}");
        run(&mut document, json!([{"op": "fix"}]));
        let surface = &document.character().surface;
        let middle = surface.point_ids().filter(|&point| surface.position(point) == [0.125, 0.5, 0.0].into());
        let faces = Vec::from_iter(middle.map(|point| weight(&document, point, "B")));
        assert!(faces.len() == 2 && faces[0] == faces[1], "{reach}: {faces:?}");
    }
}

#[test]
fn stacked_sheets_and_solids_that_touch_are_no_crack() {
    let feather = grid(4, 2).joined(&reversed(&grid(4, 2)));
    let [left, right] = [-2, 0].map(|x| blocks(0.5, &[([x, 0, 0], [x + 2, 2, 2])]));
    for [first, second] in [[&feather, &feather], [&left, &right]] {
        let mut model = abc(first, |_| vec![1.0]);
        model.add_part("Second", second, |_| vec![0.0, 1.0]);
        assert_eq!(kinds(&model.open()), []);
    }
}

#[test]
fn a_seam_is_one_finding_however_coarse_and_only_a_warning_if_a_morph_opens_it() {
    let mut model = abc(&grid(4, 1), |_| vec![1.0]);
    model.add_part("Lip", &grid(4, 1).moved(|[x, y, z]| [x, y - 1.0, z]), |_| vec![0.6, 0.4]);
    assert_eq!(kinds(&model.open()), [(Kind::Crack, Severity::Error)]);

    let opening = model.accessor(&[0.0, -0.1, 0.0].repeat(10), "VEC3", F32);
    model.primitive(1)["targets"] = json!([{"POSITION": opening}]);
    let mut document = model.open();
    assert_eq!(kinds(&document), [(Kind::Crack, Severity::Warning)]);
    run(&mut document, json!([{"op": "fix"}]));
    assert_eq!(document.weights().points_apart_from(model.open().weights()).count(), 0);
    run(&mut document, json!([{"op": "fix", "warnings": true}]));
    assert_eq!(kinds(&document), []);
}

#[test]
fn a_sheet_that_is_sewn_onto_another_cracks_if_their_weights_differ() {
    let with_fin = |offset: f32| {
        let mut model = sheet(&[]);
        let fin = grid(8, 2).moved(|[x, y, _]| [x, 0.5, 0.3 * y]);
        model.add_part("Fin", &fin, |[x, y, z]| blended([if x == 0.25 && z == 0.0 { x - offset } else { x }, y, z]));
        model.open()
    };
    assert_eq!(findings(&with_fin(0.0)), []);
    let mut cracked = with_fin(0.3);
    assert_eq!(Vec::from_iter(findings(&cracked).iter().map(|found| found.kind)), [Kind::Crack]);
    run(&mut cracked, json!([{"op": "fix"}]));
    let surface = &cracked.character().surface;
    let seam = surface.point_ids().filter(|&point| surface.position(point).distance([0.25, 0.5, 0.0].into()) < 1e-6);
    assert_eq!(Vec::from_iter(seam.map(|point| (weight(&cracked, point, "B") - 0.75).abs() < 1e-5)), [true; 2]);
}

#[test]
fn closed_sheets_that_cross_crack_for_sure_on_one_side_and_may_be_lips_on_both() {
    let parted_at = |places: &[f32]| {
        let mut model = Model::new(&ARMS);
        let shares = |x: f32| [(4.0 * x.abs() - 0.4).clamp(0.0, 1.0), (2.0 * x.abs() - 0.8).clamp(0.0, 1.0)];
        model.add_part("Sleeve", &grid(40, 4), |[x, ..]| on_arm(x, shares(x)));
        model.add_part("Lining", &grid(40, 4).moved(|[x, y, _]| [x, 0.5, y - 0.5]), |[x, _, z]| {
            let is_parted = z == 0.0 && places.iter().any(|place| (x - place).abs() < 0.06);
            on_arm(x, [shares(x)[0], shares(x)[1] - 0.1 * f32::from(is_parted)])
        });
        kinds(&model.open()).into_iter().filter(|found| found.0 == Kind::Crack).collect::<Vec<_>>()
    };
    assert_eq!(parted_at(&[]), []);
    assert_eq!(parted_at(&[0.8]), [(Kind::Crack, Severity::Error)]);
    assert_eq!(parted_at(&[0.8, -0.8]), [(Kind::Crack, Severity::Warning)]);
}

#[test]
fn solids_with_an_edge_or_a_corner_in_common_crack_unless_both_are_rigid() {
    let has_crack = |depth, second: &[f32]| {
        let mut model = abc(&blocks(0.5, &[([0, 0, 0], [2, 2, 2])]), |_| vec![1.0]);
        model.add_part("Fin", &blocks(0.5, &[([2, 2, depth], [4, 4, depth + 2])]), |_| second.to_vec());
        kinds(&model.open()).iter().any(|found| found.0 == Kind::Crack)
    };
    for depth in [0, 2] {
        assert_eq!([has_crack(depth, &[0.5, 0.5]), has_crack(depth, &[0.0, 1.0])], [true, false], "{depth}");
    }
}

#[test]
fn one_corner_of_a_flat_shaded_mesh_yields_to_the_others_though_it_fits_its_surroundings_better() {
    let mut seen = 0;
    let model = abc(&grid(8, 4).split().moved(|[x, y, _]| [x, y, 0.3 * x.powi(3)]), |place| {
        let is_peak = place[..2] == [0.25, 0.5];
        seen += i32::from(is_peak);
        if is_peak && seen > 1 { vec![0.1, 0.9] } else { ramp(place) }
    });
    let mut document = model.open();
    run(&mut document, json!([{"op": "fix"}]));
    let surface = &document.character().surface;
    let peak = surface.point_ids().filter(|&point| surface.position(point).truncate() == [0.25, 0.5].into());
    assert_eq!(Vec::from_iter(peak.map(|point| (weight(&document, point, "B") - 0.9).abs() < 1e-5)), [true; 2]);
}

#[test]
fn on_the_centre_line_the_side_that_treats_both_arms_alike_wins() {
    let mut model = Model::new(&ARMS);
    for side in [-1.0, 1.0] {
        model.add_part("Half", &grid(4, 4).moved(|[x, y, _]| [0.5 * (x + side), y, 0.0]), |[x, y, _]| match (x, y) {
            // The wrong row is nearer to the mean of its neighbours than the right one.
            (0.0, 0.5) if side > 0.0 => vec![0.6, 0.3, 0.0, 0.1],
            (0.0, 0.5) => vec![0.8, 0.1, 0.0, 0.1],
            (0.0, _) => vec![0.6, 0.2, 0.0, 0.2],
            _ => on_arm(x, [0.4 + 0.6 * x.abs(), 0.0]),
        });
    }
    let mut document = model.open();
    run(&mut document, json!([{"op": "fix"}]));
    let surface = &document.character().surface;
    let middle = surface.point_ids().filter(|&point| surface.position(point) == [0.0, 0.5, 0.0].into());
    assert_eq!(Vec::from_iter(middle.map(|point| (weight(&document, point, "body") - 0.8).abs() < 1e-5)), [true; 2]);
}

#[test]
fn one_side_wins_all_along_a_seam_though_the_other_fits_a_little_better_at_one_point() {
    let mut model = Model::new(&[("A", None, [-1.0, 0.5, 0.0]), ("B", Some(0), [0.0, 0.5, 0.0])]);
    let right = |y: f32| if y == 0.5 { 0.38 } else { 0.5 };
    for side in [-1.0, 1.0] {
        let half = grid(4, 4).moved(|[x, y, _]| [0.5 * (x + side), y, 0.04 * (x + side + 2.0).powi(2)]);
        model.add_part("Half", &half, |[x, y, _]| match x {
            0.0 if side > 0.0 => vec![0.8 - right(y), 0.2 + right(y)],
            0.0 => vec![1.0 - right(y), right(y)],
            _ => ramp([x, y, 0.0]),
        });
    }
    let mut document = model.open();
    run(&mut document, json!([{"op": "fix"}]));
    let surface = &document.character().surface;
    let seam = Vec::from_iter(surface.point_ids().filter(|&point| surface.position(point).x == 0.0));
    let is_right = |&point: &PointId| (weight(&document, point, "B") - right(surface.position(point).y)).abs() < 1e-5;
    assert_eq!((seam.len(), seam.iter().all(is_right)), (10, true));
}

#[test]
fn faces_that_were_painted_alone_on_a_flat_shaded_mesh_take_the_other_sides_weights() {
    let mesh = grid(40, 20).split();
    let is_painted = |triangle: &[u32; 3]| {
        let mut corners = triangle.iter().map(|&corner| mesh.positions[corner as usize]);
        corners.all(|[x, y, _]| (0.49..0.66).contains(&x) && (0.39..0.56).contains(&y))
    };
    let mut painted = mesh.triangles.iter().flat_map(|triangle| [is_painted(triangle); 3]);
    let mut model = Model::new(&ARMS);
    model.add_part("Sheet", &mesh, |[x, ..]| {
        let added = 0.3 * f32::from(painted.next().unwrap());
        on_arm(x, [(4.0 * x.abs() - 0.4).clamp(0.0, 1.0), (2.0 * x.abs() - 0.8).clamp(0.0, 1.0) + added])
    });
    let mut document = model.open();
    run(&mut document, json!([{"op": "fix"}]));
    assert!((weight_at(&document, [0.55, 0.45, 0.0], "tip.L") - 0.3).abs() < 1e-5);
}

#[test]
fn the_side_of_a_seam_that_has_the_blend_of_its_ring_wins() {
    let ring = |x: f32| if x == 0.25 { 0.9 } else { f32::from(x > 0.25) };
    let bent = |lift: f32| grid(8, 4).moved(|[x, y, _]| [x, y + lift, 0.3 * x.powi(3)]);
    let mut model = abc(&bent(0.0), |[x, ..]| vec![1.0 - ring(x), ring(x)]);
    model.add_part("Hem", &bent(1.0), |[x, y, _]| {
        let share = if x == 0.25 && y == 1.0 { 0.8 } else { ring(x) };
        vec![1.0 - share, share]
    });
    let mut document = model.open();
    run(&mut document, json!([{"op": "fix"}]));
    let surface = &document.character().surface;
    let on_ring = surface.point_ids().filter(|&point| surface.position(point).x == 0.25);
    assert!(on_ring.map(|point| weight(&document, point, "B")).all(|weight| (weight - 0.9).abs() < 1e-5));
}
