//! What the other side of the body can tell of a spoiled place.

use super::Work;
use crate::base::{PointId, sorted};
use crate::weights::{Row, row};

/// Rows that differ by less weight than this match.
const ALIKE: f32 = 0.05;
/// The two sides were weighted alike if this share of the points that can tell match.
const MOSTLY: f32 = 0.8;
/// A larger patch than this many times the finding is another way of weighting, and not the fault.
const LARGEST_PATCH: usize = 6;

impl Work<'_> {
    /// The mirrored row of the point's image, unless it has none or that is among the `spoiled`, in rising order.
    fn image(&self, point: PointId, spoiled: &[PointId]) -> Option<Row> {
        let sources = self.map.twin(point).shares();
        if sources.clone().any(|(source, _)| spoiled.binary_search(&source).is_ok()) {
            return None;
        }
        let source = row::mean(sources.map(|(source, share)| (self.weights.row(source), share)));
        (!source.is_empty()).then(|| self.exam.canvas.rules.mirrored(&source))
    }

    fn matches(&self, point: PointId, spoiled: &[PointId]) -> Option<bool> {
        Some(row::moved(&self.image(point, spoiled)?, &self.row(point)) < ALIKE)
    }

    fn mostly_match(&self, points: impl Iterator<Item = PointId>, spoiled: &[PointId]) -> bool {
        let verdicts: Vec<bool> = points.filter_map(|point| self.matches(point, spoiled)).collect();
        let matching = verdicts.iter().filter(|&&matches| matches).count();
        matching > 0 && matching as f32 >= MOSTLY * verdicts.len() as f32
    }

    /// The other side's rows for a patch whose rim matches it. Both lists come in rising order.
    pub(super) fn images_within_rim(&self, patch: &[PointId], spoiled: &[PointId]) -> Vec<(PointId, Row)> {
        let rim = self.exam.rim(patch).into_iter().filter(|point| spoiled.binary_search(point).is_err());
        if !self.mostly_match(rim, spoiled) {
            return Vec::new();
        }
        patch.iter().filter_map(|&point| Some((point, self.image(point, spoiled)?))).collect()
    }

    /// The other side's rows for all that differs from it around some points, if the rest of the piece matches it.
    pub(super) fn images_around(&self, points: &[PointId]) -> Option<Vec<(PointId, Row)>> {
        let differs = |point: PointId| self.matches(point, points) == Some(false);
        let seeds: Vec<PointId> = points.iter().copied().filter(|&point| differs(point)).collect();
        if 2 * seeds.len() < points.len() {
            return None;
        }
        let patch = sorted(self.exam.patches(seeds, differs).into_iter().flatten());
        let adjacency = self.exam.surface.adjacency();
        let pieces = sorted(patch.iter().map(|&point| adjacency.piece(point)));
        let others = self.exam.points().filter(|point| {
            self.weights.row(*point).len() > 1
                && pieces.binary_search(&adjacency.piece(*point)).is_ok()
                && patch.binary_search(point).is_err()
        });
        // A patch that holds its own image would only trade places with it.
        let is_one_sided = patch.iter().all(|&point| self.image(point, &patch).is_some());
        (patch.len() <= LARGEST_PATCH * points.len() && is_one_sided && self.mostly_match(others, &patch))
            .then(|| patch.iter().filter_map(|&point| Some((point, self.image(point, &patch)?))).collect())
    }
}
