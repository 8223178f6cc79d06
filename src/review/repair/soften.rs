//! Mends creases and noise: from the other side where that is safe, and else by smoothing.

use rustc_hash::FxHashMap;

use super::Work;
use crate::base::{JointId, PointId, median, sorted};
use crate::paint::repair::smooth;
use crate::paint::{Canvas, Touches};
use crate::review::{Finding, Kind};
use crate::weights::{Field, Row, row};

/// How far a crease is spread, in radii of its loop.
const SPREAD: f32 = 0.55;
const MOST_PASSES: f32 = 400.0;
const NOISE_PASSES: usize = 2;

impl Work<'_> {
    pub(super) fn soften(&mut self, finding: &Finding) {
        if let Some(images) = self.images_around(finding) {
            return self.put(images);
        }
        if finding.kind == Kind::Noise {
            return self.smooth(&finding.points, NOISE_PASSES);
        }
        let is_flagged = |point: PointId| finding.points.binary_search(&point).is_ok();
        self.exam.patches(finding.points.iter().copied(), is_flagged).iter().for_each(|ring| self.spread(ring));
    }

    /// Only the creased joint's share is spread: the other borders nearby are as the artist left them.
    fn spread(&mut self, ring: &[PointId]) {
        let (exam, count) = (self.exam, ring.len() as f32);
        let places = ring.iter().map(|&point| exam.surface.position(point));
        let centre = places.clone().sum::<glam::Vec3>() / count;
        let reach = SPREAD * exam.relative(places.map(|place| place.distance(centre)).sum::<f32>() / count);
        let edges = ring.iter().flat_map(|&point| exam.neighbours(point).map(move |next| exam.distance(point, next)));
        let Some(edge) = median(edges.filter(|&length| length > 0.0).collect()) else { return };
        // A pass goes halfway to the neighbours, and so spreads a step by about half an edge.
        let wanted = (2.0 * reach / edge).powi(2).min(MOST_PASSES);
        let passes = wanted.ceil() as usize;
        // On a coarse mesh one pass is more blend than an artist gives.
        let amount = wanted / passes as f32 * (1.0 - 0.5 / wanted.max(1.0).sqrt());
        let (band, before, joint) = (self.within(ring, 2.0 * reach), self.weights.clone(), self.creased_joint(ring));
        self.smooth(&band, passes);
        if let Some(joint) = joint {
            let reshared = |&point: &PointId| {
                let model = row::mean([(self.weights.row(point), amount), (before.row(point), 1.0 - amount)]);
                (point, exam.shares.reshared(before.row(point), &model, joint))
            };
            self.put(band.iter().map(reshared).collect::<Vec<_>>());
        }
    }

    /// The joint whose share changes most along the edges at a ring.
    fn creased_joint(&self, ring: &[PointId]) -> Option<JointId> {
        let (shares, mut changes) = (&self.exam.shares, Row::new());
        for (a, b) in ring.iter().flat_map(|&point| self.exam.neighbours(point).map(move |next| (point, next))) {
            let [a, b] = [a, b].map(|end| self.weights.row(end));
            for joint in shares.between(a, b) {
                row::add(&mut changes, joint, (shares.of(a, joint) - shares.of(b, joint)).powi(2));
            }
        }
        row::strongest(&changes)
    }

    /// The points, and those that edges lead to within `reach` of the one that they start from.
    fn within(&self, points: &[PointId], reach: f32) -> Vec<PointId> {
        let mut origins: FxHashMap<PointId, PointId> = points.iter().map(|&point| (point, point)).collect();
        let (mut found, mut done) = (points.to_vec(), 0);
        while let Some(&point) = found.get(done) {
            let origin = origins[&point];
            for next in self.exam.neighbours(point).filter(|&next| self.exam.distance(origin, next) < reach) {
                origins.entry(next).or_insert_with(|| {
                    found.push(next);
                    origin
                });
            }
            done += 1;
        }
        sorted(found)
    }

    /// The points come in rising order.
    fn smooth(&mut self, points: &[PointId], passes: usize) {
        let place = Field::from_fn(self.weights.point_count(), |point| f32::from(points.binary_search(&point).is_ok()));
        let canvas = Canvas { selection: Some(&place), ..self.exam.canvas };
        let edit = smooth(&canvas, &Touches::whole(&canvas, 1.0, 1.0), &self.weights, passes);
        self.put(edit.changes.into_iter().map(|change| (change.point, change.weights)));
    }
}
