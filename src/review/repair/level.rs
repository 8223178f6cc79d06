//! Levels the peaks and pits of noise. Plain smoothing would also wear down the ramps and steps that are meant.

use super::Work;
use crate::base::{PointId, median};
use crate::weights::{Influence, Row, row};

/// The passes are the square of this length over that of the edges: on a dense mesh no peak of one point is meant.
const REACH: f32 = 0.035;
const PASSES: (usize, usize) = (2, 30);
const STEP: f32 = 0.35;
/// A joint comes to a point only if this share of its neighbours have it.
const SURROUNDED: f32 = 0.8;

impl Work<'_> {
    pub(super) fn level(&mut self, points: &[PointId]) {
        self.level_by(points, PASSES.0);
    }

    /// A copy cannot mend noise that the image has too. The points come in rising order.
    pub(super) fn level_where_both_sides_are(&mut self, noise: &[PointId]) {
        let map = self.exam.case.map;
        let has_noisy_image = |&point: &PointId| map.twin(point).shares().any(|it| noise.binary_search(&it.0).is_ok());
        self.level_by(&Vec::from_iter(noise.iter().copied().filter(has_noisy_image)), 0);
    }

    fn level_by(&mut self, points: &[PointId], least_passes: usize) {
        let exam = self.exam;
        let edges = points.iter().flat_map(|&point| exam.neighbours(point).map(move |next| exam.distance(point, next)));
        let Some(edge) = median(edges.filter(|&length| length > 0.0).collect()) else { return };
        for _ in 0..((REACH / edge).powi(2) as usize).clamp(least_passes, PASSES.1) {
            self.put(points.iter().map(|&point| (point, self.levelled(point))).collect::<Vec<_>>());
        }
    }

    /// The row goes a step toward its neighbours' mean if they all lie on one side of it, and stays if they balance.
    fn levelled(&self, point: PointId) -> Row {
        let (own, links) = (self.row(point), self.exam.surface.adjacency().links(point));
        let around = || links.iter().map(|link| (self.weights.row(link.point), link.strength));
        let mean = row::mean(around());
        let apart = around().map(|(other, strength)| strength * row::moved(&own, other)).sum::<f32>()
            / around().map(|(_, strength)| strength).sum::<f32>();
        if apart.is_nan() || apart == 0.0 {
            return own;
        }
        let step = STEP * (row::moved(&own, &mean) / apart).min(1.0).powi(2);
        let belongs = |entry: &mut Influence| {
            let has = |point: PointId| row::weight(self.exam.weights.row(point), entry.joint) > 0.0;
            has(point) || links.iter().filter(|link| has(link.point)).count() as f32 >= SURROUNDED * links.len() as f32
        };
        let mut mixed = row::mean([(own.as_slice(), 1.0 - step), (mean.as_slice(), step)]);
        mixed.retain(belongs);
        row::normalized(&mixed)
    }
}
