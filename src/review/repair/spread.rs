//! Gives a crease a blend.

use rustc_hash::FxHashMap;

use super::Work;
use crate::base::{JointId, PointId, median, sorted};
use crate::paint::repair::smooth;
use crate::paint::{Canvas, Touches};
use crate::review::lopsided::FAINT;
use crate::weights::{Field, Influence, Row, row};

/// How far a crease is spread, in radii of its loop.
const SPREAD: f32 = 0.55;
/// How much the width of the blends at the neighbouring joints counts against that.
const KIN: f32 = 0.35;
/// A narrower blend is a crease itself, and tells nothing.
const LEAST_WIDTH: f32 = 2e-4;
/// The image of a ring is blended if its shares are on average this much nearer to one half.
const HARDER: f32 = 0.15;
const MOST_PASSES: f32 = 400.0;

impl Work<'_> {
    pub(super) fn spread(&mut self, crease: &[PointId]) {
        let is_flagged = |point: PointId| crease.binary_search(&point).is_ok();
        for ring in self.exam.patches(crease.iter().copied(), is_flagged) {
            let Some(joint) = self.creased_joint(&ring) else { continue };
            match self.blend_of_image(&ring, joint, crease) {
                Some(rows) => self.put(rows),
                None => self.spread_ring(&ring, joint),
            }
        }
    }

    /// If the other side has a blend where the ring is, its share of that one joint, however else the sides differ.
    fn blend_of_image(&self, ring: &[PointId], joint: JointId, crease: &[PointId]) -> Option<Vec<(PointId, Row)>> {
        let hardness = |row: &[Influence]| (self.exam.shares.of(row, joint) - 0.5).abs();
        let harder =
            |point: PointId| Some(hardness(self.weights.row(point)) - hardness(&self.kindred_image(point, crease)?));
        let band = self.exam.patches(ring.iter().copied(), |point| harder(point).is_some_and(|by| by > FAINT)).concat();
        let mean = ring.iter().filter_map(|&point| harder(point)).sum::<f32>() / ring.len() as f32;
        let reshared = |&point: &PointId| {
            Some((
                point,
                self.exam.shares.reshared(self.weights.row(point), &self.kindred_image(point, crease)?, joint),
            ))
        };
        (mean > HARDER).then(|| band.iter().filter_map(reshared).collect())
    }

    /// Only the creased joint's share is spread: the other borders nearby are as the artist left them.
    fn spread_ring(&mut self, ring: &[PointId], joint: JointId) {
        let (exam, count) = (self.exam, ring.len() as f32);
        let places = ring.iter().map(|&point| exam.surface.position(point));
        let centre = places.clone().sum::<glam::Vec3>() / count;
        let usual = SPREAD * exam.relative(places.map(|place| place.distance(centre)).sum::<f32>() / count);
        let reach = self.width_around(joint).map_or(usual, |width| usual * (width / usual).powf(KIN));
        let edges = ring.iter().flat_map(|&point| exam.neighbours(point).map(move |next| exam.distance(point, next)));
        let Some(edge) = median(edges.filter(|&length| length > 0.0).collect()) else { return };
        // A pass goes halfway to the neighbours, and so spreads a step by about half an edge.
        let wanted = (2.0 * reach / edge).powi(2).min(MOST_PASSES);
        let passes = wanted.ceil() as usize;
        // On a coarse mesh one pass is more blend than an artist gives.
        let amount = wanted / passes as f32 * (1.0 - 0.8 / wanted.max(1.0).sqrt());
        let (band, before) = (self.within(ring, 2.0 * reach), self.weights.clone());
        self.smooth(&band, passes);
        let reshared = |&point: &PointId| {
            let model = row::mean([(self.weights.row(point), amount), (before.row(point), 1.0 - amount)]);
            (point, exam.shares.reshared(before.row(point), &model, joint))
        };
        self.put(band.iter().map(reshared).collect::<Vec<_>>());
    }

    /// How softly the character is weighted there: the geometric mean of the blends at the joint's parent and children.
    fn width_around(&self, joint: JointId) -> Option<f32> {
        let shares = &self.exam.shares;
        let children = self.exam.character.skeleton.joint_ids().filter(|&other| shares.parent(other) == Some(joint));
        let widths = children.chain(shares.parent(joint)).map(|other| self.width(other));
        let logs: Vec<f32> = widths.filter(|&width| width > LEAST_WIDTH && width.is_finite()).map(f32::ln).collect();
        (!logs.is_empty()).then(|| (logs.iter().sum::<f32>() / logs.len() as f32).exp())
    }

    /// The deviation of the Gaussian blur that would make this joint's blend out of a step. Over the skin, such a
    /// share s has ∫ s(1 − s) = deviation / √π × ∫ |∇s|.
    fn width(&self, joint: JointId) -> f32 {
        let (exam, mut blended, mut slope) = (self.exam, 0.0, 0.0);
        let share = |point: PointId| exam.shares.of(exam.weights.row(point), joint);
        for (point, own) in exam.points().map(|point| (point, share(point))).filter(|&(_, own)| own > 0.0) {
            for link in exam.surface.adjacency().links(point) {
                let (other, length) = (share(link.point), exam.distance(point, link.point));
                // An edge is met from both ends, unless the joint does not move the other.
                let area = link.strength * length * if other > 0.0 { 0.5 } else { 1.0 };
                blended += area * length * (own * (1.0 - own)).midpoint(other * (1.0 - other));
                slope += area * (own - other).abs();
            }
        }
        std::f32::consts::PI.sqrt() * blended / slope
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
    pub(super) fn within(&self, points: &[PointId], reach: f32) -> Vec<PointId> {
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
