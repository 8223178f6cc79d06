//! How two sets of weights on one surface differ.

use std::collections::BTreeMap;

use crate::base::JointId;
use crate::weights::{Field, WeightTable, row};

/// Less than this is rounding.
const LEAST: f32 = 1e-4;

pub struct Difference {
    /// For each point, how much weight has changed joints.
    pub amounts: Field,
    /// Each joint whose weight has changed, with at how many points, the most first.
    pub joints: Vec<(JointId, usize)>,
}

impl Difference {
    pub fn between(before: &WeightTable, after: &WeightTable) -> Self {
        let amounts = Field::from_fn(after.point_count(), |point| {
            Some(row::moved(before.row(point), after.row(point)).min(1.0))
                .filter(|&moved| moved >= LEAST)
                .unwrap_or(0.0)
        });
        let mut counts = BTreeMap::<JointId, usize>::new();
        for point in amounts.table().filled_points() {
            let [old, new] = [before, after].map(|table| table.row(point));
            let joints = old.iter().chain(new.iter().filter(|entry| row::weight(old, entry.joint) == 0.0));
            for entry in joints.filter(|it| (row::weight(old, it.joint) - row::weight(new, it.joint)).abs() >= LEAST) {
                *counts.entry(entry.joint).or_default() += 1;
            }
        }
        let mut joints = Vec::from_iter(counts);
        joints.sort_by_key(|&(_, points)| std::cmp::Reverse(points));
        Self { amounts, joints }
    }
}
