//! What the stack comes to, kept up to date point by point.

use super::LayerStack;
use crate::base::PointId;
use crate::weights::{JointRules, Row, WeightTable, limit, row};

#[derive(Clone, Debug, PartialEq)]
pub struct Flat {
    /// What tools see and edit: the stack up to the active layer, which counts as fully shown.
    pub seen: WeightTable,
    /// What is shown and exported.
    pub result: WeightTable,
}

/// What turns the stack's rows into final ones.
pub struct Finish<'a> {
    /// The file's weights.
    pub source: &'a WeightTable,
    pub limit: usize,
    pub rules: &'a JointRules,
}

impl Flat {
    /// Of a stack that holds nothing but the file's weights.
    pub fn new(source: &WeightTable) -> Self {
        Self { seen: source.clone(), result: source.clone() }
    }

    /// Catches up with `stack`, having been true of `before`.
    pub fn follow(&mut self, stack: &LayerStack, before: &LayerStack, finish: &Finish) {
        self.update(stack, &stack.points_apart_from(before), finish);
    }

    /// Works these points out again. They come in rising order.
    pub fn update(&mut self, stack: &LayerStack, points: &[PointId], finish: &Finish) {
        match stack.active() {
            0 => self.seen = stack.active_layer().rows.clone(),
            _ => self.seen.rewrite(points, |&point| point, |&point| stack.seen(point)),
        }
        let finished = |&point: &PointId| finish.row(point, stack.composite(point, stack.layers().len()));
        self.result.rewrite(points, |&point| point, finished);
    }
}

impl Finish<'_> {
    fn row(&self, point: PointId, mut painted: Row) -> Row {
        let original = self.source.row(point);
        // With auto-normalize off, a point can be painted down to nothing or to its locked joints. No
        // file may hold that, so the file's own joints make up the sum.
        if painted.is_empty() {
            painted.extend_from_slice(original);
        } else if painted.iter().all(|entry| self.rules.is_locked(entry.joint)) && row::sum(&painted) < 0.999 {
            original
                .iter()
                .filter(|entry| !self.rules.is_locked(entry.joint))
                .for_each(|entry| row::set(&mut painted, entry.joint, entry.weight));
        }
        if painted.as_slice() == original && painted.len() <= self.limit {
            painted
        } else {
            limit(&painted, self.limit, self.rules)
        }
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
        stack.layer_mut(0).set_rows(&[(PointId(2), dense(&[1.0, 1.0])), (PointId(3), Row::new())]);
        let mut flat = Flat::new(&source);
        flat.update(
            &stack,
            &PointId::range(4).collect::<Vec<_>>(),
            &Finish { source: &source, limit: 2, rules: &JointRules::new(3) },
        );
        assert_row(flat.result.row(PointId(0)), &[0.5, 0.2]);
        assert_row(flat.result.row(PointId(1)), &[0.625, 0.375]);
        assert_row(flat.result.row(PointId(2)), &[0.5, 0.5]);
        assert_row(flat.result.row(PointId(3)), &[0.0, 1.0]);
    }
}
