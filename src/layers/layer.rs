//! One layer.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Follow;
use crate::anatomy::Side;
use crate::base::{JointId, PointId};
use crate::weights::{Field, Row, WeightTable, row};

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// Unique within the stack.
    pub name: String,
    /// Above the base, a row adds up to at most 1, which is its cover.
    pub rows: WeightTable,
    /// One less the mask, so that an untouched mask takes no memory.
    pub masked: Field,
    pub opacity: f32,
    pub visible: bool,
    pub locked: bool,
    /// The side that is painted while the other is derived from it.
    pub mirror: Option<Side>,
    /// Every joint that it has had weights for, and those that the user added.
    pub joints: BTreeSet<JointId>,
    /// Whether tools give weight only to `joints`.
    pub restricted: bool,
    /// With it, the rows of some points are derived from the weights of others.
    pub follows: Option<Arc<Follow>>,
}

impl Layer {
    pub fn new(name: String, rows: WeightTable) -> Self {
        let mut layer = Self {
            name,
            masked: Field::zeros(rows.point_count()),
            rows,
            opacity: 1.0,
            visible: true,
            locked: false,
            mirror: None,
            joints: BTreeSet::new(),
            restricted: false,
            follows: None,
        };
        layer.joints = layer.weighted_joints();
        layer
    }

    pub fn mask(&self, point: PointId) -> f32 {
        1.0 - self.masked.get(point)
    }

    pub fn cover(&self, point: PointId) -> f32 {
        row::sum(self.rows.row(point)).min(1.0)
    }

    pub fn weighted_joints(&self) -> BTreeSet<JointId> {
        row::joints_of(self.rows.rows()).collect()
    }

    /// Replaces rows, given in rising point order.
    pub fn set_rows(&mut self, rows: &[(PointId, Row)]) {
        self.rewrite(rows, |edit| edit.0, |edit| &edit.1);
    }

    pub fn rewrite<T: Sync>(
        &mut self,
        edits: &[T],
        point: impl Fn(&T) -> PointId + Sync,
        row: impl Fn(&T) -> &Row + Sync,
    ) {
        let joints = || self.joints.extend(row::joints_of(edits.iter().map(|edit| row(edit).as_slice())));
        rayon::join(joints, || self.rows.rewrite(edits, &point, &row));
    }

    /// The points where its rows or its mask differ from those of `other`. Some may come twice.
    pub fn points_apart_from(&self, other: &Self) -> Vec<PointId> {
        let mut points = self.rows.all_points_apart_from(&other.rows);
        points.extend(self.masked.table().points_apart_from(other.masked.table()));
        points
    }

    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        size_of::<Self>()
            + self.joints.len() * size_of::<JointId>()
            + self.rows.bytes_apart_from(&other.rows)
            + self.masked.table().bytes_apart_from(other.masked.table())
    }
}
