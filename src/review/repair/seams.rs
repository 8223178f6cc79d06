//! Gives the sides of a crack one row.

use super::Work;
use crate::base::{PointId, least, sorted};
use crate::paint::repair::cracks::{CLEARLY, vote};
use crate::review::cracks::Seams;
use crate::review::lopsided::FAINT;
use crate::weights::{Row, row};

/// A side with only one in this many of the vertices is the wrong one, however well it fits.
const OUTVOTED: u32 = 5;

impl Work<'_> {
    /// Closes the seams at the `cracked` points, and gives their groups. A point that was mended before takes
    /// the row of a sound twin, or the repair would leave a crack of its own.
    pub(super) fn close(&mut self, seams: &Seams, cracked: &[PointId]) -> Vec<Vec<PointId>> {
        let is_mended = |point: &PointId| self.weights.row(*point) != self.exam.weights.row(*point);
        let is_cracked = |group: &[PointId]| group.iter().any(|point| cracked.binary_search(point).is_ok());
        let is_torn = |group: &[PointId]| group.iter().any(is_mended) && !seams.may_open(self.exam.case, group);
        let groups = seams.sides.groups().iter().filter(|group| is_cracked(group) || is_torn(group));
        let groups: Vec<&Vec<PointId>> = groups.collect();
        if groups.is_empty() {
            return Vec::new();
        }
        let all = sorted(groups.iter().flat_map(|group| group.iter().copied()));
        let (expected, copies) = (self.expected(&all), self.vertex_counts());
        let (mut rows, mut overruled) = (Vec::new(), Vec::new());
        for &group in &groups {
            let sound = group.iter().copied().filter(|point| !is_mended(point) && self.exam.is_bound(*point));
            let sound: Vec<PointId> = sound.collect();
            let total: u32 = sound.iter().map(|point| copies[point.index()]).sum();
            let is_had = |image: &Row| sound.iter().any(|&point| row::moved(&self.row(point), image) < FAINT);
            let image = self.image(group[0], &all).filter(is_had);
            let likely = image.as_deref().unwrap_or(expected.row(group[0]));
            let misfit = |point: &PointId| row::moved(&self.row(*point), likely) + self.lean(*point, group);
            let majority = sound.iter().copied().find(|point| 2 * copies[point.index()] > total);
            let fitting = least(sound.iter().copied(), misfit);
            let is_outvoted = |best: &PointId| image.is_none() && OUTVOTED * copies[best.index()] <= total;
            let is_clear = |best: &PointId| {
                majority.is_none_or(|most| misfit(best) < CLEARLY * misfit(&most) && !is_outvoted(best))
            };
            let winner = fitting.filter(is_clear).or(majority);
            let agreed: Row = winner
                .map_or_else(|| vote(self.exam.surface, &self.weights, &seams.sides, group), |point| self.row(point));
            let takers =
                group.iter().filter(|&point| (is_cracked(group) || is_mended(point)) && Some(*point) != winner);
            if image.is_some() && is_cracked(group) {
                overruled.extend(takers.clone());
            }
            rows.extend(takers.map(|&point| (point, agreed.clone())));
        }
        rows.extend(self.images_behind(&sorted(overruled), &all));
        let closed = groups.into_iter().filter(|group| is_cracked(group)).cloned().collect();
        self.put(rows);
        closed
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
