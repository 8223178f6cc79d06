//! What the other side of the body can tell of a spoiled place.

use std::cell::LazyCell;

use super::Work;
use crate::base::{PointId, sorted};
use crate::review::lopsided::{ALIKE, FAINT, bump, is_ragged, roughness};
use crate::review::{Finding, Kind};
use crate::weights::{Row, row};

/// The two sides were weighted alike if this share of the points that can tell match.
const MOSTLY: f32 = 0.8;
/// How many of a finding's points there may be for each that differs from the other side.
const SPARSEST_CREASE: usize = 3;
const SPARSEST_NOISE: usize = 12;
/// How many points may differ around a finding for each of its own: more is another way of weighting, and not the fault.
/// For noise it is half that, unless they all differ raggedly.
const WIDEST: usize = 6;
/// Nor does the fault reach further than this from the finding.
const FURTHEST: f32 = 0.1;
/// A patch with this many times its image's blend is the sound one of the two.
const HARDENED: f32 = 3.5;
/// The odds that a point is the noisy one of a pair are the ratios of their bumps and of their patches' roughness,
/// to these powers. Noise is mostly on one side, so a patch that is a little rougher tells more than one point does.
const ODDS: (f32, f32) = (4.0, 150.0);
/// Rows that are this smooth count as equally so.
const SMOOTH: f32 = 1e-3;

impl Work<'_> {
    /// The mirrored row of the point's image, unless it has none or that is among the `spoiled`, in rising order.
    pub(super) fn image(&self, point: PointId, spoiled: &[PointId]) -> Option<Row> {
        let sources = self.exam.case.map.twin(point).shares();
        if sources.clone().any(|(source, _)| spoiled.binary_search(&source).is_ok()) {
            return None;
        }
        let source = row::mean(sources.map(|(source, share)| (self.weights.row(source), share)));
        self.exam.mirrored(&source).filter(|image| !image.is_empty())
    }

    /// The same, unless it lies on another limb, as it can where the two sides are not posed alike.
    pub(super) fn kindred_image(&self, point: PointId, spoiled: &[PointId]) -> Option<Row> {
        let (own, image) = (self.weights.row(point), self.image(point, spoiled)?);
        let hops = self.exam.hops(row::strongest(&image)?, row::strongest(own)?);
        (hops <= 1 || image.iter().any(|entry| row::weight(own, entry.joint) > 0.0)).then_some(image)
    }

    /// Zero where there is no such image.
    fn gap(&self, point: PointId) -> f32 {
        self.kindred_image(point, &[point]).map_or(0.0, |image| row::moved(&image, &self.row(point)))
    }

    fn matches(&self, point: PointId, spoiled: &[PointId]) -> Option<bool> {
        Some(row::moved(&self.image(point, spoiled)?, &self.row(point)) < ALIKE)
    }

    fn mostly_match(&self, points: impl Iterator<Item = PointId>, spoiled: &[PointId]) -> bool {
        let verdicts: Vec<bool> = points.filter_map(|point| self.matches(point, spoiled)).collect();
        let matching = verdicts.iter().filter(|&&matches| matches).count();
        matching > 0 && matching as f32 >= MOSTLY * verdicts.len() as f32
    }

    /// The other side's rows for a patch whose rim matches it, or for a whole piece. Both lists come in rising order.
    pub(super) fn images_within_rim(&self, patch: &[PointId], spoiled: &[PointId]) -> Vec<(PointId, Row)> {
        let rim = self.exam.rim(patch);
        let sound = rim.iter().copied().filter(|point| spoiled.binary_search(point).is_err());
        if !rim.is_empty() && !self.mostly_match(sound, spoiled) {
            return Vec::new();
        }
        self.images(patch, spoiled)
    }

    fn images(&self, patch: &[PointId], spoiled: &[PointId]) -> Vec<(PointId, Row)> {
        patch.iter().filter_map(|&point| Some((point, self.image(point, spoiled)?))).collect()
    }

    /// Rows for all that differs from the other side around a finding, if the rest of the piece matches it.
    pub(super) fn images_around(&self, finding: &Finding) -> Option<Vec<(PointId, Row)>> {
        let (exam, points) = (self.exam, &finding.points);
        let sparsest = if finding.kind == Kind::Crease { SPARSEST_CREASE } else { SPARSEST_NOISE };
        let gap = |point: PointId| self.gap(point);
        let seeds: Vec<PointId> = points.iter().copied().filter(|&point| gap(point) >= ALIKE).collect();
        if sparsest * seeds.len() < points.len() {
            return None;
        }
        let near = exam.within(points, FURTHEST);
        let is_near = |point: PointId| near.binary_search(&point).is_ok();
        let on_side = |side: bool| {
            let own = seeds.iter().copied().filter(|&seed| self.side(seed) == side);
            exam.patches(own, |point| self.side(point) == side && gap(point) > FAINT && is_near(point))
        };
        let patches: Vec<Vec<PointId>> = [true, false].into_iter().flat_map(on_side).map(sorted).collect();
        let (all, adjacency) = (sorted(patches.iter().flatten().copied()), exam.surface.adjacency());
        let pieces = sorted(all.iter().map(|&point| adjacency.piece(point)));
        let others = exam.points().filter(|point| {
            self.weights.row(*point).len() > 1
                && pieces.binary_search(&adjacency.piece(*point)).is_ok()
                && all.binary_search(point).is_err()
        });
        let unlike = all.iter().filter(|&&point| gap(point) >= ALIKE).count();
        let widest = if finding.kind == Kind::Crease || is_ragged(exam, &all) { WIDEST } else { WIDEST / 2 };
        (unlike <= widest * points.len() && self.mostly_match(others, &all))
            .then(|| patches.iter().flat_map(|patch| self.mended(patch, finding)).collect())
    }

    /// Rows for the skin that was repainted together with the `wrong` sides of the `seams`, both in rising order.
    /// `copies` has the number of vertices at each point.
    pub(super) fn images_behind(&self, wrong: &[PointId], seams: &[PointId], copies: &[u32]) -> Vec<(PointId, Row)> {
        let is_behind = |point: &PointId| seams.binary_search(point).is_err();
        let gains = |point: PointId| {
            let Some(image) = self.kindred_image(point, &[point]) else { return Vec::new() };
            let gained = self.row(point).into_iter().filter(|it| it.weight > row::weight(&image, it.joint) + FAINT);
            gained.map(|entry| entry.joint).collect()
        };
        // Where other joints have gained than on the seam, the two sides differ for another reason.
        let painted = sorted(wrong.iter().flat_map(|&point| gains(point)));
        let is_painted = |point: PointId| gains(point).iter().any(|joint| painted.contains(joint));
        let patches = self.exam.patches(wrong.iter().copied(), |point| {
            if is_behind(&point) { is_painted(point) } else { wrong.binary_search(&point).is_ok() }
        });
        // On a flat-shaded mesh every edge is a seam.
        let is_faceted = 2 * copies.iter().filter(|&&count| count > 2).count() > copies.len();
        let mended = |patch: Vec<PointId>| {
            let (behind, on_seam): (Vec<_>, Vec<_>) = sorted(patch).into_iter().partition(is_behind);
            // Paint that parted one seam would have parted any other in the patch.
            let is_the_fault = (is_faceted || behind.iter().all(|point| copies[point.index()] == 1))
                && behind.len() <= WIDEST * on_seam.len()
                && behind.iter().any(|&point| self.gap(point) >= ALIKE);
            is_the_fault.then(|| {
                let spoiled = sorted(seams.iter().chain(&behind).copied());
                // Where the seam runs all around, its sound side has matched the image already.
                let is_enclosed = self.exam.rim(&behind).iter().all(|point| !is_behind(point));
                if is_enclosed { self.images(&behind, &spoiled) } else { self.images_within_rim(&behind, &spoiled) }
            })
        };
        patches.into_iter().filter_map(mended).flatten().collect()
    }

    fn side(&self, point: PointId) -> bool {
        self.exam.case.map.plane.height_of(self.exam.surface.position(point)) > 0.0
    }

    /// The mean weight that the points have beside their strongest.
    fn blend(&self, points: &[PointId]) -> f32 {
        let beside = |&point: &PointId| 1.0 - self.row(point).iter().map(|entry| entry.weight).fold(0.0, f32::max);
        points.iter().map(beside).sum::<f32>() / points.len() as f32
    }

    /// A patch takes the other side's rows, unless it is the sound one of the two.
    fn mended(&self, patch: &[PointId], finding: &Finding) -> Vec<(PointId, Row)> {
        let (exam, sources) = (self.exam, |point: PointId| self.exam.case.map.twin(point).shares());
        let twins = sorted(patch.iter().flat_map(|&point| sources(point).map(|source| source.0)));
        let is_over =
            |&point: &PointId| self.side(point) != self.side(patch[0]) || sources(point).any(|it| it.0 == point);
        let is_central = exam.rim(patch).iter().any(is_over);
        let rougher = LazyCell::new(|| ((roughness(exam, patch) + SMOOTH) / (roughness(exam, &twins) + SMOOTH)).ln());
        let is_sound = match (self.blend(patch), self.blend(&twins)) {
            // A hard patch can be smoother than a blended one, and has no noise.
            (ours, theirs) if ours > HARDENED * theirs => true,
            (ours, theirs) if finding.kind == Kind::Crease => ours > theirs,
            _ => !is_central && *rougher < 0.0,
        };
        if is_sound {
            return Vec::new();
        }
        // A fault on the centre line can spoil both sides, so there each pair of points is weighed.
        let share = |point: PointId| {
            let of_image = |measure: &dyn Fn(PointId) -> f32| -> f32 {
                sources(point).map(|(source, share)| share * measure(source)).sum()
            };
            if finding.kind == Kind::Crease {
                return f32::from(of_image(&|it| self.blend(&[it])) > self.blend(&[point]));
            }
            if sources(point).any(|(source, _)| source == point) {
                return 0.5;
            }
            let bumpier = ((bump(exam, point) + SMOOTH) / (of_image(&|it| bump(exam, it)) + SMOOTH)).ln();
            (1.0 + (-ODDS.0 * bumpier - ODDS.1 * *rougher).exp()).recip()
        };
        let mixed = |&point: &PointId| {
            let (image, share) = (self.image(point, &[])?, if is_central { share(point) } else { 1.0 });
            Some((point, row::mean([(image.as_slice(), share), (self.weights.row(point), 1.0 - share)])))
        };
        patch.iter().filter_map(mixed).collect()
    }
}
