//! One number from 0 to 1 for each point, such as a mask or a selection.

use super::{Row, WeightTable, row};
use crate::base::{JointId, PointId};

/// A table with one column, so it shares and compares as cheaply, and zeros take no memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Field(WeightTable);

const COLUMN: JointId = JointId(0);

impl Field {
    pub fn zeros(points: usize) -> Self {
        Self(WeightTable::empty(points))
    }

    pub fn from_fn(points: usize, value: impl Fn(PointId) -> f32 + Sync) -> Self {
        Self(WeightTable::from_fn(points, |point| as_row(value(point))))
    }

    pub fn get(&self, point: PointId) -> f32 {
        self.0.row(point).first().map_or(0.0, |entry| entry.weight)
    }

    /// Replaces values, given in rising point order.
    pub fn set(&mut self, values: &[(PointId, f32)]) {
        self.0.set_rows(&values.iter().map(|&(point, value)| (point, as_row(value))).collect::<Vec<_>>());
    }

    /// Of the points that are not zero.
    pub fn count(&self) -> usize {
        (0..self.0.chunk_count()).map(|chunk| self.0.chunk(chunk).items().len()).sum()
    }

    pub fn is_zero(&self) -> bool {
        self.0.filled_points().next().is_none()
    }

    /// For finding what changed.
    pub fn table(&self) -> &WeightTable {
        &self.0
    }
}

fn as_row(value: f32) -> Row {
    row::of([(COLUMN, value.clamp(0.0, 1.0))])
}
