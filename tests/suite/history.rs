//! Undo.

use serde_json::json;
use sinew::document::{ClipId, Playhead};

use crate::support::*;

#[test]
fn history_is_bounded_by_memory_and_not_by_a_count() {
    let undoable = |budget: usize| {
        let mut document = abc(&grid(8, 4), |_| vec![1.0]).open();
        document.set_history_budget(budget);
        for step in 1..=500 {
            run(&mut document, json!([everywhere("B", json!({"weight": step as f32 / 1000.0}))]));
        }
        std::iter::from_fn(|| document.undo_label().map(|_| undo(&mut document, 1))).count()
    };
    assert_eq!(undoable(64 << 20), 500);
    assert!((10..100).contains(&undoable(64 << 10)));
    assert_eq!(undoable(0), 1);
}

#[test]
fn undoing_a_stroke_leaves_the_playhead_and_undoing_a_pose_brings_it_back() {
    let mut document = abc(&grid(8, 4), ramp).open();
    run(&mut document, json!([{"op": "pose", "clip": "ROM", "time": 1}, everywhere("C", json!({}))]));
    document.seek(Playhead::At(ClipId::RangeOfMotion, 2.5));
    undo(&mut document, 1);
    assert_eq!(document.playhead(), Playhead::At(ClipId::RangeOfMotion, 2.5));
    undo(&mut document, 1);
    assert_eq!(document.playhead(), Playhead::Rest);
}
