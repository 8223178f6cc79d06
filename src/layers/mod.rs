//! The layer stack, and the step from it to the weights that are shown and exported.

use std::sync::Arc;

use rayon::prelude::*;

use crate::base::PointId;
use crate::weights::{Chunk, JointRules, Row, WeightTable, limit};

/// The weights as painted: with no cap on a row, and not always normalized. The stack holds one
/// layer, the base, which starts as the file's weights.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerStack {
    base: WeightTable,
}

/// What turns painted rows into final ones.
pub struct Finish<'a> {
    /// The file's weights.
    pub source: &'a WeightTable,
    pub limit: usize,
    pub rules: &'a JointRules,
}

impl LayerStack {
    pub fn new(base: WeightTable) -> Self {
        Self { base }
    }

    /// The weights that tools see and edit.
    pub fn seen(&self) -> &WeightTable {
        &self.base
    }

    /// Takes a tool's rows, in rising point order.
    pub fn store(&mut self, rows: &[(PointId, Row)]) {
        self.base.set_rows(rows);
    }

    /// The chunks whose result may differ from that of `other`.
    pub fn chunks_apart_from(&self, other: &Self) -> Vec<usize> {
        self.base.chunks_apart_from(&other.base)
    }

    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        self.base.bytes_apart_from(&other.base)
    }

    /// Brings these chunks of `result` up to date.
    pub fn flatten(&self, chunks: &[usize], finish: &Finish, result: &mut WeightTable) {
        let flat: Vec<Arc<Chunk>> = chunks.par_iter().map(|&chunk| finish.chunk(&self.base, chunk)).collect();
        for (&chunk, rows) in chunks.iter().zip(flat) {
            if rows != *result.chunk(chunk) {
                result.set_chunk(chunk, rows);
            }
        }
    }
}

impl Finish<'_> {
    fn chunk(&self, painted: &WeightTable, chunk: usize) -> Arc<Chunk> {
        let (painted, source) = (painted.chunk(chunk), self.source.chunk(chunk));
        let mut rows = Chunk::default();
        for (row, original) in painted.iter().zip(source.iter()) {
            // With auto-normalize off a point can be painted empty, and no file may hold that.
            let row = if row.is_empty() { original } else { row };
            if row == original && row.len() <= self.limit {
                rows.push(row);
            } else {
                rows.push(&limit(row, self.limit, self.rules));
            }
        }
        [source, painted].into_iter().find(|known| ***known == rows).map_or_else(|| Arc::new(rows), Arc::clone)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::weights::row::testing::{assert_row, dense};

    #[test]
    fn only_edited_rows_and_those_over_the_limit_are_finished() {
        let rows = [dense(&[0.5, 0.2]), dense(&[0.5, 0.3, 0.2]), dense(&[1.0]), dense(&[0.0, 1.0])];
        let source = WeightTable::from_fn(4, |point| rows[point.index()].clone());
        let mut stack = LayerStack::new(source.clone());
        stack.store(&[(PointId(2), dense(&[1.0, 1.0])), (PointId(3), Row::new())]);
        let mut result = source.clone();
        stack.flatten(&[0], &Finish { source: &source, limit: 2, rules: &JointRules::new(3) }, &mut result);
        assert_row(result.row(PointId(0)), &[0.5, 0.2]);
        assert_row(result.row(PointId(1)), &[0.625, 0.375]);
        assert_row(result.row(PointId(2)), &[0.5, 0.5]);
        assert_row(result.row(PointId(3)), &[0.0, 1.0]);
    }
}
