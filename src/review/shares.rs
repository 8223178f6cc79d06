//! A joint's *share* of a point is the weight on it and on all joints below it.
//!
//! Turning the joint by 60° moves the point by about its share times its distance from the pivot, the *lever*.
//! So an error in a share, times the lever, tells how bad a fault looks without posing anything.

use std::ops::Range;

use smallvec::SmallVec;

use crate::base::JointId;
use crate::skeleton::parents_first;
use crate::weights::{Influence, Row, WeightTable, row};

pub struct Shares {
    /// The weight of each joint over all points.
    totals: Vec<f32>,
    /// The nearest joint above each that carries weight.
    parents: Vec<Option<JointId>>,
    is_last: Vec<bool>,
    /// Where each joint and those below it come in a depth-first walk.
    spans: Vec<Range<usize>>,
}

impl Shares {
    pub fn new(body_parents: &[Option<JointId>], weights: &WeightTable) -> Self {
        let count = body_parents.len();
        let mut totals = vec![0.0; count];
        weights.rows().flatten().for_each(|entry| totals[entry.joint.index()] += entry.weight);
        let carries = |joint: usize| totals[joint] > 0.0;
        let order = parents_first(&body_parents.iter().map(|parent| parent.map(JointId::index)).collect::<Vec<_>>());
        let (mut parents, mut spans) = (vec![None; count], vec![0..0; count]);
        for (place, &joint) in order.iter().enumerate() {
            spans[joint] = place..place + 1;
            parents[joint] = body_parents[joint]
                .and_then(|parent| if carries(parent.index()) { Some(parent) } else { parents[parent.index()] });
        }
        for &joint in order.iter().rev() {
            if let Some(parent) = body_parents[joint] {
                spans[parent.index()].end = spans[parent.index()].end.max(spans[joint].end);
            }
        }
        let mut is_last = vec![true; count];
        let carrying = (0..count).filter(|&joint| carries(joint));
        carrying.filter_map(|joint| parents[joint]).for_each(|parent| is_last[parent.index()] = false);
        Self { totals, parents, is_last, spans }
    }

    pub fn total(&self, joint: JointId) -> f32 {
        self.totals[joint.index()]
    }

    pub fn carries(&self, joint: JointId) -> bool {
        self.total(joint) > 0.0
    }

    pub fn parent(&self, joint: JointId) -> Option<JointId> {
        self.parents[joint.index()]
    }

    /// Whether no joint below this one carries weight.
    pub fn is_last(&self, joint: JointId) -> bool {
        self.is_last[joint.index()]
    }

    fn moves(&self, joint: JointId, other: JointId) -> bool {
        self.spans[joint.index()].contains(&self.spans[other.index()].start)
    }

    /// The row need not add up to 1.
    pub fn of(&self, row: &[Influence], joint: JointId) -> f32 {
        let (mut moved, mut total) = (0.0, 0.0);
        for entry in row {
            total += entry.weight;
            moved += if self.moves(joint, entry.joint) { entry.weight } else { 0.0 };
        }
        moved / total.max(f32::MIN_POSITIVE)
    }

    /// How far the share is from 0 or 1.
    pub fn softness(&self, row: &[Influence], joint: JointId) -> f32 {
        0.5 - (self.of(row, joint) - 0.5).abs()
    }

    /// A row with the joint's share from `model`. On either side of the joint the weights keep their proportions,
    /// where the row has any.
    pub fn reshared(&self, own: &[Influence], model: &[Influence], joint: JointId) -> Row {
        let share = self.of(model, joint);
        let [moved, rest] = [true, false].map(|is_moved| {
            let part = |row: &[Influence]| -> Row {
                row.iter().copied().filter(|entry| self.moves(joint, entry.joint) == is_moved).collect()
            };
            row::normalized(&Some(part(own)).filter(|part| !part.is_empty()).unwrap_or_else(|| part(model)))
        });
        row::mean([(moved.as_slice(), share), (rest.as_slice(), 1.0 - share)])
    }

    /// The joints whose share can differ between two rows: those that move some of their joints, but not all.
    pub fn between(&self, a: &[Influence], b: &[Influence]) -> SmallVec<[JointId; 16]> {
        let mut found = SmallVec::<[JointId; 16]>::new();
        for entry in a.iter().chain(b) {
            for joint in std::iter::successors(Some(entry.joint), |joint| self.parents[joint.index()]) {
                if found.contains(&joint) || a.iter().chain(b).all(|other| self.moves(joint, other.joint)) {
                    break;
                }
                found.push(joint);
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::weights::row::testing::dense;

    #[test]
    fn a_share_counts_the_joints_below_and_only_those_under_the_fork_can_differ() {
        // 0 has the children 1 and 3, and 1 has the child 2.
        let parents = [None, Some(JointId(0)), Some(JointId(1)), Some(JointId(0))];
        let all = dense(&[0.1, 0.2, 0.3, 0.4]);
        let shares = Shares::new(&parents, &WeightTable::from_fn(1, |_| all.clone()));
        let found: Vec<f32> = JointId::range(4).map(|joint| shares.of(&all, joint)).collect();
        assert!(found.iter().zip([1.0, 0.5, 0.3, 0.4]).all(|(a, b)| (a - b).abs() < 1e-6), "{found:?}");
        let between = shares.between(&dense(&[0.0, 0.0, 1.0]), &dense(&[0.0, 0.0, 0.0, 1.0]));
        assert_eq!(between.as_slice(), [2, 1, 3].map(JointId));
    }
}
