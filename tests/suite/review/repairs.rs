//! What a repair takes from the other side and the skin around, and what it leaves alone.

use super::planting::Dice;
use super::*;

fn blend(x: f32, middle: f32, width: f32) -> f32 {
    (0.5 + (x.abs() - middle) / width).clamp(0.0, 1.0)
}

fn sound(x: f32) -> [f32; 2] {
    [blend(x, 0.25, 0.3), blend(x, 0.65, 0.4)]
}

/// From −1 to 1, with no pattern.
fn jitter(x: f32, y: f32) -> f32 {
    let cell = (20.0 * (x + 1.0)).round() as u64 * 64 + (20.0 * y).round() as u64;
    Dice(cell).between(-1.0, 1.0)
}

fn fixed(model: &Model, kind: Kind) -> Document {
    let mut document = model.open();
    let found = findings(&document);
    let ids = Vec::from_iter(found.iter().filter(|found| found.kind == kind).map(|found| &found.id));
    assert!(!ids.is_empty(), "{found:?}");
    run(&mut document, json!([{"op": "fix", "findings": ids}]));
    document
}

#[test]
fn a_crease_takes_the_blend_of_its_twin_joint_though_the_sides_differ_elsewhere() {
    let model = arms(|x, _| if x > 0.0 { [blend(x, 0.2, 0.2), sound(x)[1].round()] } else { sound(x) });
    let document = fixed(&model, Kind::Crease);
    for x in [0.5, 0.6, 0.7, 0.8] {
        assert!((weight_at(&document, [x, 0.5, 0.0], "tip.L") - sound(x)[1]).abs() < 1e-4, "{x}");
    }
    assert!((weight_at(&document, [0.2, 0.5, 0.0], "arm.L") - 0.5).abs() < 1e-4);
}

#[test]
fn a_crease_is_spread_wider_beside_a_wide_blend_than_beside_a_narrow_one() {
    let beside = |width: f32| {
        let model = abc(&grid(80, 8), |[x, ..]| {
            let (b, c) = (f32::from(x > -0.5), (0.5 + (x - 0.5) / width).clamp(0.0, 1.0));
            vec![1.0 - b, b - c, c]
        });
        weight_at(&fixed(&model, Kind::Crease), [-0.525, 0.5, 0.0], "B")
    };
    let [narrow, wide] = [0.2, 0.9].map(beside);
    assert!(narrow > 0.0 && wide > narrow + 0.05, "{narrow} {wide}");
}

fn weights_along(document: &Document, x: f32, joint: &str) -> Vec<f32> {
    let surface = &document.character().surface;
    let ring = surface.point_ids().filter(|&point| (surface.position(point).x - x).abs() < 1e-4);
    let weights = Vec::from_iter(ring.map(|point| weight(document, point, joint)));
    assert_eq!(weights.len(), 5);
    weights
}

#[test]
fn a_crease_on_long_edges_is_blended_at_the_pivot_and_not_at_their_far_ends() {
    let model = abc(&strip(8), |[x, ..]| {
        let (b, c) = (f32::from(x >= 0.0), (2.0 * x - 0.7).clamp(0.0, 1.0));
        vec![1.0 - b, b - c, c]
    });
    let document = fixed(&model, Kind::Crease);
    assert!(weights_along(&document, 0.0, "A").iter().all(|weight| (0.3..0.5).contains(weight)));
    assert_eq!(weights_along(&document, -0.25, "A"), [1.0; 5]);
    assert_eq!(findings(&document), []);
}

#[test]
fn the_creases_of_two_joints_that_share_their_points_are_both_blended() {
    let mut model = Model::new(&[
        ("A", None, [-1.0, 0.5, 0.0]),
        ("B", Some(0), [-0.05, 0.5, 0.0]),
        ("C", Some(1), [0.05, 0.5, 0.0]),
    ]);
    model.add_part("Strip", &strip(40), |[x, ..]| [x < -0.01, x.abs() < 0.01, x > 0.01].map(f32::from).to_vec());
    assert_eq!(findings(&model.open()).len(), 1);
    let document = fixed(&model, Kind::Crease);
    for x in [-0.05, 0.05] {
        assert!(weights_along(&document, x, "B").iter().all(|&weight| weight > 0.1), "{x}");
    }
}

#[test]
fn a_dense_character_with_no_blend_at_all_gets_wide_ones_alike_on_both_sides() {
    let document = fixed(&arms(|x, _| [f32::from(x.abs() > 0.01), 0.0]), Kind::Crease);
    // The sheet's diagonals all lean one way, so the sides cannot match exactly.
    assert!(asymmetry(&document) < 0.05, "{}", asymmetry(&document));
    assert!(weight_at(&document, [0.15, 0.5, 0.0], "body") > 0.05);
}

#[test]
fn noise_that_reaches_the_centre_line_from_one_side_takes_the_other_sides_weights() {
    let even = |x: f32| [0.3 + 0.5 * x.abs(), 0.0];
    let model = arms(|x, y| {
        let is_spoiled = (0.01..0.22).contains(&x) && (0.38..0.62).contains(&y);
        [even(x)[0] + if is_spoiled { 0.25 * jitter(x, y) } else { 0.0 }, sound(x)[1].min(0.3)]
    });
    let document = fixed(&model, Kind::Noise);
    for x in [-0.1, -0.05, 0.05, 0.1, 0.15] {
        for y in [0.4, 0.45, 0.5, 0.55, 0.6] {
            assert!((weight_at(&document, [x, y, 0.0], "body") - 1.0 + even(x)[0]).abs() < 0.021, "{x} {y}");
        }
    }
}

#[test]
fn noise_that_both_sides_have_is_levelled_after_the_copy() {
    let mut model = Model::new(&ARMS);
    let even = |x: f32| 0.3 + 0.5 * x.abs();
    model.add_part("Sheet", &grid(120, 60), |[x, y, _]| {
        let is_spoiled = x.abs() < 0.15 && (0.35..0.65).contains(&y);
        on_arm(x, [even(x) + if is_spoiled { 0.25 * jitter(3.0 * x, 3.0 * y) } else { 0.0 }, sound(x)[1].min(0.3)])
    });
    let error = |document: &Document| {
        let surface = &document.character().surface;
        let at = |point: PointId| (weight(document, point, "body") - 1.0 + even(surface.position(point).x)).abs();
        surface.point_ids().map(at).sum::<f32>()
    };
    let (before, after) = (error(&model.open()), error(&fixed(&model, Kind::Noise)));
    assert!(after < 0.55 * before, "{before} {after}");
}

#[test]
fn a_repair_copies_nothing_from_another_limb_that_lies_where_the_mirror_image_would() {
    let mut model = Model::new(&[&ARMS[..], &[("tail", Some(0), [-0.8, 0.1, 0.0])]].concat());
    model.add_part("Sheet", &grid(40, 20), |[x, y, _]| match (x.abs() > 0.72 && y < 0.32, x > 0.0) {
        (true, true) => on_arm(x, [1.0, 0.7 + 0.3 * jitter(x, y)]),
        (true, false) => vec![0.0, 0.0, 0.0, 0.0, 0.0, 1.0],
        (false, _) => on_arm(x, sound(x)),
    });
    let (document, before) = (fixed(&model, Kind::Noise), model.open());
    let is_left = |point: &PointId| before.character().surface.position(*point).x > 0.0;
    let changed = document.weights().points_apart_from(before.weights()).filter(is_left);
    let tails = Vec::from_iter(changed.map(|point| weight(&document, point, "tail")));
    assert!(tails.len() > 5 && tails.iter().all(|&tail| tail == 0.0), "{tails:?}");
}

#[test]
fn noise_is_levelled_and_the_step_beside_it_is_kept() {
    let model = abc(&grid(40, 20).moved(|[x, y, _]| [x, y, 0.3 * x.powi(3)]), |[x, y, _]| {
        let share = if x < 0.28 { 0.0 } else { 0.7 + if x < 0.62 { 0.3 * jitter(x, y) } else { 0.0 } };
        vec![1.0 - share, share]
    });
    let errors = |document: &Document| {
        let surface = &document.character().surface;
        [(0.0..0.28, 0.0), (0.28..1.0, 0.7)].map(|(span, sound)| {
            let points = surface.point_ids().filter(|&point| span.contains(&surface.position(point).x));
            points.map(|point| (weight(document, point, "B") - sound).abs()).sum::<f32>()
        })
    };
    let ([_, before], [beyond_step, after]) = (errors(&model.open()), errors(&fixed(&model, Kind::Noise)));
    assert!(beyond_step == 0.0 && after < 0.8 * before, "{beyond_step} {before} {after}");
}

/// A body, and a glove in parts that begin at these places. It was painted across its seam with the body.
fn painted_glove(starts: &[f32]) -> Model {
    let mut model = Model::new(&ARMS);
    let band = |from: f32, to: f32| {
        grid((20.0 * (to - from)).round() as u32, 20).moved(|[x, y, _]| [from + (to - from) * (x + 1.0) / 2.0, y, 0.0])
    };
    model.add_part("Body", &band(-1.0, 0.6), |[x, ..]| on_arm(x, sound(x)));
    for (&from, &to) in starts.iter().zip(starts[1..].iter().chain(&[1.0])) {
        model.add_part("Glove", &band(from, to), |[x, y, _]| {
            let is_painted = x < 0.72 && (0.38..0.62).contains(&y);
            let is_meant = y == 0.5 && (0.72..0.77).contains(&x);
            on_arm(x, [1.0, sound(x)[1] + 0.3 * f32::from(is_painted) - 0.1 * f32::from(is_meant)])
        });
    }
    model
}

#[test]
fn skin_behind_a_crack_that_differs_across_a_sound_seam_is_left_alone() {
    let document = fixed(&painted_glove(&[0.6, 0.7]), Kind::Crack);
    let gain = |x: f32| weight_at(&document, [x, 0.5, 0.0], "tip.L") - sound(x)[1];
    assert!(gain(0.6).abs() < 1e-4 && (gain(0.65) - 0.3).abs() < 1e-4, "{} {}", gain(0.6), gain(0.65));
}

#[test]
fn a_crack_from_painting_one_side_of_a_seam_is_mended_with_the_paint_behind_it() {
    let document = fixed(&painted_glove(&[0.6]), Kind::Crack);
    // The point that was meant to differ from its image stays, and is all that is still told.
    assert_eq!(Vec::from_iter(findings(&document).iter().map(|it| (it.kind, it.points.len()))), [(Kind::Noise, 1)]);
    for (x, meant) in [(0.6, 0.0), (0.65, 0.0), (0.7, 0.0), (0.75, -0.1)] {
        assert!((weight_at(&document, [x, 0.5, 0.0], "tip.L") - sound(x)[1] - meant).abs() < 1e-4, "{x}");
    }
}

#[test]
fn a_whole_limb_with_no_weights_takes_its_twins_and_not_those_of_the_skin_beside_it() {
    let mut model = Model::new(&ARMS);
    for side in [1.0, -1.0] {
        let limb = grid(16, 8).moved(|[x, y, _]| [side * (0.65 + 0.35 * x), y, 0.0]);
        model.add_part("Limb", &limb, |[x, ..]| on_arm(x, sound(x)));
    }
    let unbound = Glb::parse(&model.glb()).with_weights(|_, [x, ..], weights| weights.retain(|_, _| x > 0.0));
    let mut document = Document::from_bytes(unbound).unwrap();
    let named = findings(&document)[0].joint.map(|joint| name_of(&document, joint));
    assert_eq!(named.as_deref(), Some("tip.R"));
    run(&mut document, json!([{"op": "fix"}]));
    assert!(asymmetry(&document) < 1e-5 && weight_at(&document, [-1.0, 0.5, 0.0], "tip.R") == 1.0);
}

#[test]
fn a_joint_that_lost_all_its_weight_to_its_twin_gets_it_back() {
    let mut model = Model::new(&ARMS);
    model.add_part("Sheet", &grid(40, 20), |[x, ..]| {
        // The sides are blended differently, so that the rim of the fault does not match its image.
        let [arm, tip] = if x > 0.0 { sound(x) } else { [blend(x, 0.3, 0.1), sound(x)[1]] };
        if x > 0.0 { on_arm(x, [arm, tip]) } else { vec![1.0 - arm, arm - tip, 0.0, 0.0, tip] }
    });
    let document = fixed(&model, Kind::Opposite);
    assert!((weight_at(&document, [-0.4, 0.5, 0.0], "arm.R") - 1.0).abs() < 1e-4);
    assert!((weight_at(&document, [-0.65, 0.5, 0.0], "arm.R") - 0.5).abs() < 1e-4);
}

#[test]
fn a_repair_copies_no_joint_that_only_the_other_limb_has() {
    let mut model = Model::new(&[&ARMS[..], &[("gun", Some(4), [-0.8, 0.5, 0.0])]].concat());
    model.add_part("Sheet", &grid(40, 20), |[x, y, _]| {
        let mut weights = on_arm(x, sound(x));
        if x < -0.87 {
            weights = vec![0.0, 0.0, 0.0, 0.0, 0.6, 0.4];
        } else if x > 0.87 {
            weights = vec![0.0, 0.0, f32::from(y > 0.12)];
        }
        weights
    });
    model.add_part("Studs", &grid(1, 1).moved(|[x, y, _]| [0.95 + 0.02 * x, y, 0.1]), |_| vec![0.0]);
    model.add_part("Studs", &grid(1, 1).moved(|[x, y, _]| [-0.95 + 0.02 * x, y, 0.1]), |_| {
        vec![0.0, 0.0, 0.0, 0.0, 0.6, 0.4]
    });
    let document = fixed(&model, Kind::Unbound);
    let surface = &document.character().surface;
    let left = surface.point_ids().filter(|&point| surface.position(point).x > 0.87);
    assert!(left.map(|point| weight(&document, point, "tip.L")).all(|weight| weight > 0.9));
}
