//! The correspondence itself, as layers and clothes use it.

use super::*;

/// Two blocks that touch, on a joint each, and a copy of the first on a third.
fn touching(mesh: impl Fn(Mesh) -> Mesh) -> Model {
    let mut model =
        Model::new(&[("A", None, [0.0; 3]), ("B", Some(0), [0.0, 1.0, 0.0]), ("C", Some(0), [1.0, 0.0, 0.0])]);
    let [low, high] = [0, 2].map(|y| mesh(blocks(0.5, &[([0, y, 0], [2, y + 2, 2])])));
    let (both, mut vertices) = (low.clone().joined(&high), 0..);
    model.add_part("Blocks", &both, |[x, ..]| match vertices.next().unwrap() < low.positions.len() {
        true => vec![1.0 - 0.3 * x, 0.0, 0.3 * x],
        false => vec![0.0, 1.0],
    });
    model.add_part("Copy", &low, |_| vec![0.0, 0.0, 1.0]);
    model
}

#[test]
fn an_edited_mesh_keeps_exact_values_also_where_sheets_coincide() {
    let (old, mut new) = (touching(|mesh| mesh).open(), touching(|mesh| subdivided(&mesh)));
    new.add_part("Added", &blocks(0.2, &[([1, 15, 1], [3, 17, 3])]), |_| vec![1.0]);
    let new = new.open();
    let (old_surface, surface) = (&old.character().surface, &new.character().surface);
    let found = correspondence((&old, &body_parts(old_surface)), (&new, &body_parts(surface)));
    // A layer's rows need not add up to 1.
    let layer = WeightTable::from_fn(old_surface.point_count(), |point| {
        row::of(old.character().weights.row(point).iter().map(|entry| (entry.joint, entry.weight / 2.0)))
    });
    let carried = found.carry(&layer, &Progress::default()).unwrap();
    let mut added = points_in(&new, part(&new, "Added")).to_vec();
    added.sort();
    assert_eq!(found.unsure_points(), added);
    let mut exact = 0;
    for point in surface.point_ids().filter(|point| !added.contains(point)) {
        let mut expected = Row::new();
        row::add_scaled(&mut expected, new.character().weights.row(point), 0.5);
        assert!(row::difference(carried.row(point), &expected) < 1e-6, "{}", surface.position(point));
        if let Some(same) = found.match_of(point).unwrap().exact() {
            assert!(carried.row(point) == layer.row(same) && surface.position(point) == old_surface.position(same));
            exact += 1;
        }
    }
    assert_eq!(exact, old_surface.point_count());
    assert!(added.iter().all(|&point| (row::weight(carried.row(point), JointId(1)) - 0.5).abs() < 1e-4));
    let mask = Field::from_fn(old_surface.point_count(), |point| old_surface.position(point).y / 2.0);
    let mask = found.carry_field(&mask, &Progress::default()).unwrap();
    assert!(
        surface.point_ids().all(|point| (mask.get(point) - (surface.position(point).y / 2.0).min(1.0)).abs() < 1e-4)
    );
}

#[test]
fn the_linear_map_is_short_and_agrees_with_the_solve_and_keeps_a_buckle_rigid() {
    let sample = sample();
    let (character, skirt) = (sample.character(), skirt_around(&sample));
    let mut model = copy_of(character, str::to_owned);
    model.add_part("Skirt", &skirt, |_| vec![1.0]);
    let corner = Vec3::from(skirt.positions[0]) + Vec3::Z * 0.001;
    model.add_part(
        "Buckle",
        &blocks(0.01, &[([-2, -2, 0], [2, 2, 1])]).moved(|place| (corner + Vec3::from(place)).into()),
        |_| vec![1.0],
    );
    let document = model.open();
    let ([body, skirt, buckle], weights) =
        (["Body", "Skirt", "Buckle"].map(|name| part(&document, name)), &document.character().weights);
    let found = correspondence((&document, &[body]), (&document, &[skirt, buckle]));
    let solved = found.carry(weights, &Progress::default()).unwrap();
    let [supple, rigid] = [false, true].map(|rigid| found.linear_map(rigid, &Progress::default()).unwrap());
    let mut worst = 0.0_f32;
    for &point in points_in(&document, skirt) {
        let (list, mut mapped) = (rigid.get(point.index()), Row::new());
        list.iter().for_each(|&(from, share)| row::add_scaled(&mut mapped, weights.row(from), share));
        assert!(list.len() <= 72 && (list.iter().map(|entry| entry.1).sum::<f32>() - 1.0).abs() < 1e-5);
        worst = worst.max(row::difference(&mapped, solved.row(point)));
    }
    assert!(worst < 0.1, "{worst}");
    assert!(points_in(&document, body).iter().all(|point| rigid.get(point.index()).is_empty()));
    let is_rigid = |map: &sinew::base::Groups<(PointId, f32)>| {
        points_in(&document, buckle).windows(2).all(|two| map.get(two[0].index()) == map.get(two[1].index()))
    };
    assert!(is_rigid(&rigid) && !is_rigid(&supple));
}

#[test]
fn a_lining_is_as_sure_as_the_cloth_that_it_backs() {
    let ring = |y: f32, radius: f32| (Vec3::new(0.0, y, 0.0), [radius; 2]);
    let mut model = Model::new(&[("A", None, [0.0; 3]), ("B", Some(0), [0.0, 0.5, 0.0])]);
    let bands = |[_, y, _]: [f32; 3]| vec![f32::from((y - 0.5).abs() > 0.22), f32::from((y - 0.5).abs() <= 0.22)];
    model.add_part("Leg", &tube(ring(1.0, 0.1), ring(0.0, 0.1), 16, 20), bands);
    // Down the outside, and back up the inside.
    let fold = |[x, y, z]: [f32; 3]| if y > 0.0 { [x * 1.15, y, z * 1.15] } else { [x * 1.1, -y, z * 1.1] };
    model.add_part("Sleeve", &tube(ring(1.0, 0.1), ring(-1.0, 0.1), 16, 40).moved(fold), |_| vec![1.0]);
    let document = model.open();
    let found = correspondence((&document, &[part(&document, "Leg")]), (&document, &[part(&document, "Sleeve")]));
    let carried = found.carry(&document.character().weights, &Progress::default()).unwrap();
    let angle = std::f32::consts::TAU / 32.0;
    let inside = point_at(&document, [0.11 * angle.sin(), 0.5, 0.11 * angle.cos()]);
    assert!(found.match_of(inside).unwrap().is_sure && row::weight(carried.row(inside), JointId(1)) > 0.999);
}
