//! Faint and slight strays, and what a stray pushes out of a row.

use super::*;

fn told(document: &Document) -> Vec<(Kind, Severity, usize)> {
    findings(document).iter().map(|found| (found.kind, found.severity, found.points.len())).collect()
}

/// A chain of six joints along a strip, the last with this weight added at the places on its far end.
fn chain(stray: f32, places: &[f32]) -> Document {
    let pivots = [-1.0, -0.4, -0.1, 0.2, 0.5, 0.8];
    let names = ["A", "B", "C", "D", "E", "F"];
    let mut model =
        Model::new(&Vec::from_iter((0..6).map(|at| (names[at], at.checked_sub(1), [pivots[at], 0.0, 0.0]))));
    model.add_part("Strip", &grid(40, 2).moved(|[x, y, _]| [x, 0.1 * y - 0.05, 0.1 * x.powi(3)]), |[x, y, _]| {
        let share = |at: usize| pivots.get(at).map_or(0.0, |pivot| (0.5 + 4.0 * (x - pivot)).clamp(0.0, 1.0));
        let added = stray * f32::from(y == 0.0 && places.iter().any(|place| (x - place).abs() < 0.01));
        let mut weights = Vec::from_iter((0..6).map(|at| if at == 0 { 1.0 } else { share(at) } - share(at + 1)));
        (weights[0], weights[5]) = (weights[0] - added, weights[5] + added);
        weights
    });
    model.open()
}

#[test]
fn a_faint_weight_from_afar_is_an_error_if_it_shows_and_its_specks_are_one_finding() {
    assert_eq!(told(&chain(0.002, &[-0.9])), []);
    for stray in [0.01, 0.04] {
        let mut document = chain(stray, &[-0.9, -0.6]);
        assert_eq!(told(&document), [(Kind::Stray, Severity::Error, 2)], "{stray}");
        run(&mut document, json!([{"op": "fix"}]));
        assert_eq!(document.weights().points_apart_from(chain(0.0, &[]).weights()).count(), 0);
    }
}

#[test]
fn a_trace_of_the_same_joint_elsewhere_leaves_a_strays_id_alone() {
    let mut document = chain(0.5, &[-0.6]);
    let before = findings(&document).remove(0);
    let place = [-0.9, 0.0, 0.1 * (-0.9_f32).powi(3)];
    run(&mut document, json!([{"op": "draw", "joint": "F", "weight": 0.03, "radius": 0.02, "points": [place]}]));
    let after = findings(&document).remove(0);
    assert!(after.points.len() == 2 && after.points[0] < before.points[0], "{:?}", after.points);
    assert_eq!(after.id, before.id);
}

#[test]
fn the_weight_that_a_stray_pushed_out_of_a_full_row_comes_back() {
    let mut model = Model::new(&[
        ("A", None, [-0.9, 0.5, 0.0]),
        ("B", Some(0), [-0.8, 0.5, 0.0]),
        ("C", Some(1), [-0.7, 0.5, 0.0]),
        ("D", Some(2), [-0.6, 0.5, 0.0]),
        ("E", Some(3), [0.2, 0.5, 0.0]),
        ("F", Some(4), [0.7, 0.5, 0.0]),
    ]);
    model.add_part("Near", &grid(8, 8).moved(|[x, y, _]| [0.3 * x - 0.7, y, 0.0]), |[x, y, _]| {
        let is_spoiled = (x + 0.7).hypot(y - 0.5) < 0.01;
        if is_spoiled { vec![0.32, 0.24, 0.16, 0.0, 0.0, 0.28] } else { vec![0.4, 0.3, 0.2, 0.1] }
    });
    model.add_part("Far", &grid(8, 8).moved(|[x, y, _]| [0.3 * x + 0.7, y, 0.1]), |_| {
        vec![0.0, 0.0, 0.0, 0.0, 0.5, 0.5]
    });
    let mut document = model.open();
    run(&mut document, json!([{"op": "fix"}]));
    let mended = ["A", "D", "F"].map(|joint| weight_at(&document, [-0.7, 0.5, 0.0], joint));
    assert!(mended.iter().zip([0.4, 0.1, 0.0]).all(|(found, expected)| (found - expected).abs() < 1e-4), "{mended:?}");
}

/// Two legs under hips. At this height, some of the left's weight is the right's, and a stroke lies beside that.
fn bled_legs(height: f32, bleed: f32, stroke: f32) -> Document {
    let joints =
        [("hips", None, [0.0, 1.0, 0.0]), ("leg.L", Some(0), [0.5, 1.0, 0.0]), ("leg.R", Some(0), [-0.5, 1.0, 0.0])];
    let mut model = Model::new(&joints);
    model.add_part("Sheet", &grid(40, 20), |[x, y, _]| {
        let is_level = (y - height).abs() < 0.06;
        let leg = 0.9 * (1.0 - y) + stroke * f32::from((0.11..0.31).contains(&x) && is_level);
        let crossed = bleed * f32::from((0.04..0.11).contains(&x) && is_level);
        let left = leg * if x == 0.0 { 0.5 } else { f32::from(x > 0.0) } - crossed;
        vec![1.0 - leg, left, leg - left]
    });
    model.open()
}

#[test]
fn weight_from_the_other_side_is_placed_by_what_the_skin_there_follows() {
    let is_on_hips = |height: f32| {
        let found = findings(&bled_legs(height, 0.15, 0.0)).remove(0);
        assert_eq!(found.kind, Kind::Opposite);
        found.message.contains("hips")
    };
    assert_eq!([is_on_hips(0.75), is_on_hips(0.25)], [true, false]);
}

#[test]
fn weight_from_just_across_the_centre_line_is_told_where_the_other_side_has_none() {
    let with_bleed = |bleed: f32, stroke: f32| bled_legs(0.25, bleed, stroke);
    let crossed = |document: &Document| Vec::from_iter(told(document).into_iter().filter(|it| it.0 == Kind::Opposite));
    assert_eq!(crossed(&with_bleed(0.07, 0.0)), []);
    // A light one is an error only if nothing else sets the sides apart there.
    assert_eq!(crossed(&with_bleed(0.15, 0.1)), [(Kind::Opposite, Severity::Warning, 6)]);
    assert_eq!(crossed(&with_bleed(0.15, 0.0)), [(Kind::Opposite, Severity::Error, 6)]);

    let errors = |document: &Document| Vec::from_iter(told(document).into_iter().filter(|it| it.1 == Severity::Error));
    let mut document = with_bleed(0.4, 0.0);
    assert_eq!(errors(&document), [(Kind::Opposite, Severity::Error, 6)]);
    run(&mut document, json!([{"op": "fix"}]));
    assert!(errors(&document).is_empty() && asymmetry(&document) < 1e-5);
}

#[test]
fn a_joint_that_has_taken_all_of_its_twins_skin_gives_it_back() {
    // With the tips' pivots far apart, and in one place, where only their names tell their sides.
    for pivot in [0.6, 0.0] {
        let with_tips = |is_taken: bool| {
            let mut model = Model::new(&[
                ("body", None, [0.0, 0.5, 0.0]),
                ("tip.L", Some(0), [pivot, 0.5, 0.0]),
                ("tip.R", Some(0), [-pivot, 0.5, 0.0]),
                ("leg.L", Some(0), [0.3, 0.25, 0.0]),
                ("leg.R", Some(0), [-0.3, 0.25, 0.0]),
                ("foot.L", Some(3), [0.4, 0.05, 0.0]),
                ("foot.R", Some(4), [-0.4, 0.05, 0.0]),
            ]);
            model.add_part("Sheet", &grid(40, 20), |[x, y, _]| {
                let (tip, side) = ((4.0 * x.abs() - 2.0).clamp(0.0, 1.0), usize::from(x < 0.0));
                let leg = (1.0 - tip) * (1.0 - 2.0 * y).max(0.0) * (4.0 * x.abs()).min(1.0);
                let mut weights = vec![0.0; 7];
                (weights[0], weights[if is_taken { 1 } else { 1 + side }]) = (1.0 - tip - leg, tip);
                (weights[3 + side], weights[5 + side]) = (leg * (0.5 + y), leg * (0.5 - y));
                weights
            });
            model.open()
        };
        let mut document = with_tips(true);
        let errors = findings(&document).into_iter().filter(|found| found.severity == Severity::Error);
        assert_eq!(Vec::from_iter(errors.map(|found| found.kind)), [Kind::Opposite], "{pivot}");
        run(&mut document, json!([{"op": "fix"}]));
        for (x, joint) in [(0.6, "tip.L"), (-0.6, "tip.R"), (-1.0, "tip.R")] {
            let [mended, sound] = [&document, &with_tips(false)].map(|it| weight_at(it, [x, 0.5, 0.0], joint));
            assert!((mended - sound).abs() < 1e-5, "{pivot} {x}: {mended}");
        }
    }
}
