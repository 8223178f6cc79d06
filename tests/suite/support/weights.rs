//! Reading and judging a document's weights.

use glam::Vec3;
use sinew::base::PointId;
use sinew::document::Document;
use sinew::weights::{WeightTable, row};

use super::{joint, point_at};

pub fn weight(document: &Document, point: PointId, name: &str) -> f32 {
    row::weight(document.weights().row(point), joint(document, name))
}

pub fn weight_at(document: &Document, place: impl Into<Vec3>, joint: &str) -> f32 {
    weight(document, point_at(document, place), joint)
}

/// Checks the weights of all joints, in their order, at a place.
#[track_caller]
pub fn assert_weights(document: &Document, place: [f32; 3], expected: &[f32]) {
    let row = document.weights().row(point_at(document, place));
    let found: Vec<f32> = document.character().skeleton.joint_ids().map(|joint| row::weight(row, joint)).collect();
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5),
        "{found:?} is not {expected:?}"
    );
}

/// Checks that the points have valid rows of at most `limit` joints.
#[track_caller]
pub fn assert_valid(weights: &WeightTable, points: impl IntoIterator<Item = PointId>, limit: usize) {
    for point in points {
        let row = weights.row(point);
        let is_valid =
            row.len() <= limit && (row::sum(row) - 1.0).abs() < 1e-5 && row.iter().all(|entry| entry.weight > 0.0);
        assert!(is_valid && row.is_sorted_by_key(|entry| entry.joint), "{point:?} has {row:?}");
    }
}

/// The most that a point's weights differ from the mirror of its twin's.
pub fn asymmetry(document: &Document) -> f32 {
    let (map, weights) = (document.subject().mirror_map(), document.weights());
    let gap = |point| {
        row::difference(weights.row(point), &document.rules().mirrored(weights.row(map.mutual(point).unwrap())))
    };
    document.character().surface.point_ids().map(gap).fold(0.0, f32::max)
}
