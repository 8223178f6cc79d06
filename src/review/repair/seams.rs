//! Gives the sides of a crack one row.

use rustc_hash::FxHashMap;

use super::Work;
use crate::base::{PointId, least, sorted};
use crate::paint::repair::cracks::vote;
use crate::review::cracks::Seams;
use crate::review::lopsided::FAINT;
use crate::weights::{Influence, Row, row};

/// The doubt about a side is the logarithm of its misfit, plus how far off a mirror image can be, or a fill.
const IMAGE_ERROR: f32 = 0.002;
const FILL_ERROR: f32 = 0.04;
/// Against it count the logarithms of the side's vertices, and of the share of the skin around that is as hard as it.
const COPIES: f32 = 2.5;
const ALIKE_AROUND: f32 = 0.6;
/// So does this, if a point beside the seam has its very blend: artists give whole rings one row.
const REPEATED: f32 = 1.5;
const SAME: f32 = 0.005;
/// One side is usually wrong all along, so the doubt about its next points counts too.
const ALONG: f32 = 0.5;

impl Work<'_> {
    /// Closes the seams at the `cracked` points, and gives their groups. A point that was mended before takes
    /// the row of a sound twin, or the repair would leave a crack of its own.
    pub(super) fn close(&mut self, seams: &Seams, cracked: &[PointId]) -> Vec<Vec<PointId>> {
        let is_mended = |point: &PointId| self.is_mended(*point);
        let is_cracked = |group: &[PointId]| group.iter().any(|point| cracked.binary_search(point).is_ok());
        let is_torn = |group: &[PointId]| group.iter().any(is_mended) && !seams.may_open(self.exam.case, group);
        let groups = seams.sides.groups().iter().filter(|group| is_cracked(group) || is_torn(group));
        let groups: Vec<&Vec<PointId>> = groups.collect();
        if groups.is_empty() {
            return Vec::new();
        }
        let all = sorted(groups.iter().flat_map(|group| group.iter().copied()));
        let (expected, copies) = (self.expected(&all), self.vertex_counts());
        let images: Vec<Option<Row>> = groups.iter().map(|group| self.image_of_a_side(group, &all)).collect();
        let of_group = |(group, image): (&&Vec<PointId>, &Option<Row>)| {
            let likely = image.as_deref().map_or((expected.row(group[0]), FILL_ERROR), |image| (image, IMAGE_ERROR));
            self.doubts(group, likely, &all, &copies)
        };
        let doubts: FxHashMap<PointId, f32> = groups.iter().zip(&images).flat_map(of_group).collect();
        let pooled = |point: &PointId| {
            let along = self.exam.surface.adjacency().links(*point).iter().filter_map(|link| doubts.get(&link.point));
            doubts[point] + ALONG * along.sum::<f32>()
        };
        let (mut rows, mut overruled) = (Vec::new(), Vec::new());
        for (&group, image) in groups.iter().zip(&images) {
            let winner = least(self.sound(group), pooled);
            let agreed: Row = winner
                .map_or_else(|| vote(self.exam.surface, &self.weights, &seams.sides, group), |point| self.row(point));
            let takers =
                group.iter().filter(|&point| (is_cracked(group) || is_mended(point)) && Some(*point) != winner);
            if image.is_some() && is_cracked(group) {
                overruled.extend(takers.clone());
            }
            rows.extend(takers.map(|&point| (point, agreed.clone())));
        }
        rows.extend(self.images_behind(&sorted(overruled), &all, &copies));
        let closed = groups.into_iter().filter(|group| is_cracked(group)).cloned().collect();
        self.put(rows);
        closed
    }

    fn is_mended(&self, point: PointId) -> bool {
        self.weights.row(point) != self.exam.weights.row(point)
    }

    /// The sides that may win.
    fn sound(&self, group: &[PointId]) -> impl Iterator<Item = PointId> {
        group.iter().copied().filter(|&point| !self.is_mended(point) && self.exam.is_bound(point))
    }

    /// The group's mirror image, if one of its sides has that row.
    fn image_of_a_side(&self, group: &[PointId], seams: &[PointId]) -> Option<Row> {
        let is_had = |image: &Row| self.sound(group).any(|point| row::moved(&self.row(point), image) < FAINT);
        self.image(group[0], seams).filter(is_had)
    }

    /// For each sound side, how much more doubtful it is than their mean.
    fn doubts(
        &self,
        group: &[PointId],
        (likely, error): (&[Influence], f32),
        seams: &[PointId],
        copies: &[u32],
    ) -> Vec<(PointId, f32)> {
        let beside = group.iter().flat_map(|&point| self.exam.surface.adjacency().links(point)).map(|link| link.point);
        let around = sorted(beside.filter(|point| seams.binary_search(point).is_err()));
        let is_hard = |point: PointId| self.weights.row(point).len() == 1;
        let doubt = |point: PointId| {
            let own = self.row(point);
            let misfit = row::moved(&own, likely) + self.lean(point, group) + error;
            let alike = around.iter().filter(|&&other| is_hard(other) == is_hard(point)).count();
            let is_repeated = !is_hard(point) && around.iter().any(|&other| row::moved(&own, &self.row(other)) < SAME);
            misfit.ln()
                - COPIES * (copies[point.index()].max(1) as f32).ln()
                - ALIKE_AROUND * (alike as f32).ln_1p()
                - REPEATED * f32::from(is_repeated)
        };
        let doubts: Vec<(PointId, f32)> = self.sound(group).map(|point| (point, doubt(point))).collect();
        let mean = doubts.iter().map(|entry| entry.1).sum::<f32>() / doubts.len() as f32;
        doubts.into_iter().map(|(point, doubt)| (point, doubt - mean)).collect()
    }

    /// On the centre line a row is its own image. This is how far it is from that, and zero elsewhere.
    fn lean(&self, point: PointId, group: &[PointId]) -> f32 {
        let is_central = self.exam.case.map.twin(group[0]).shares().any(|(twin, _)| group.contains(&twin));
        let own = self.row(point);
        if is_central { row::moved(&own, &self.exam.canvas.rules.mirrored(&own)) } else { 0.0 }
    }

    /// How many of the file's vertices each point stands for.
    fn vertex_counts(&self) -> Vec<u32> {
        let surface = self.exam.surface;
        let mut counts = vec![0; surface.point_count()];
        let vertices = surface.pool_owners().flat_map(|part| &surface.pools[part.pool].points);
        vertices.for_each(|point| counts[point.index()] += 1);
        counts
    }
}
