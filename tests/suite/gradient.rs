//! Gradients.

use serde_json::{Value, json};
use sinew::document::{Document, Script};

use crate::support::*;

fn step(more: Value) -> Value {
    with(json!({"op": "gradient", "joint": "B", "from": [0.5, 0.5, 0], "to": [-0.5, 0.5, 0]}), more)
}

fn across(document: &Document, y: f32) -> [f32; 5] {
    [-1.0, -0.5, 0.0, 0.25, 1.0].map(|x| (weight_at(document, [x, y, 0.0], "B") * 1000.0).round() / 1000.0)
}

fn after(more: Value) -> Document {
    let mut document = abc(&grid(8, 4), |_| vec![0.8, 0.2]).open();
    run(&mut document, json!([step(more)]));
    document
}

#[test]
fn a_linear_gradient_fades_from_its_strength_to_nothing() {
    assert_eq!(across(&after(json!({})), 0.0), [0.2, 0.2, 0.6, 0.8, 1.0]);
    assert_eq!(across(&after(json!({"mode": "add", "weight": 0.4, "strength": 0.5})), 1.0), [0.2, 0.2, 0.3, 0.35, 0.4]);
}

#[test]
fn a_radial_gradient_fades_outward() {
    assert_eq!(across(&after(json!({"shape": "radial"})), 0.5), [0.2, 0.2, 0.6, 0.8, 0.6]);
}

#[test]
fn a_ramp_runs_from_one_weight_to_another() {
    assert_eq!(across(&after(json!({"weight": 0.9, "end_weight": 0.1})), 0.5), [0.1, 0.1, 0.5, 0.7, 0.9]);
}

#[test]
fn with_a_view_it_is_measured_on_the_screen() {
    let from_afar = json!({"shape": "radial", "from": [0.5, 0.5, 5], "to": [-0.5, 0.5, -7], "view": [0, 0, -1]});
    assert_eq!(across(&after(from_afar), 0.5), [0.2, 0.2, 0.6, 0.8, 0.6]);
}

#[test]
fn a_drag_down_a_forearm_leaves_the_hip_alone_unless_it_reaches_all() {
    for (reach, reaches_hip) in [("nearby", false), ("all", true)] {
        let mut document = sample();
        let [wrist, elbow, hip] = ["hand.L", "forearm.L", "thigh.L"].map(|joint| joint_position(&document, joint));
        let to = elbow + (elbow - wrist) * 4.0;
        run(&mut document, json!([{"op": "gradient", "joint": "forearm.L", "from": wrist, "to": to, "reach": reach}]));
        assert!(weight_at(&document, elbow + (elbow - wrist) * 0.3, "forearm.L") > 0.5);
        assert_eq!(weight_at(&document, hip, "forearm.L") > 0.0, reaches_hip);
    }
}

#[test]
fn previews_replace_each_other_and_end_as_one_undo_step_or_none() {
    let command = |more| Script::parse(&script(json!([step(more)]))).unwrap().steps.remove(0);
    let mut document = abc(&grid(8, 4), |_| vec![0.8, 0.2]).open();
    document.preview(&command(json!({}))).unwrap();
    document.cancel_gesture();
    assert!(!document.has_unsaved_work() && document.undo_label().is_none());

    document.preview(&command(json!({"to": [-1, 0.5, 0]}))).unwrap();
    // The mesh moves on, and the gradient stays on the positions that it began with.
    document.seek(sinew::document::Playhead::At(sinew::document::ClipId::RangeOfMotion, 1.0));
    document.preview(&command(json!({}))).unwrap();
    document.finish_gesture();
    assert!(document.weights() == after(json!({})).weights());
    undo(&mut document, 1);
    assert!(!document.has_unsaved_work() && document.undo_label().is_none());
}
