//! Gives a crease a blend.

use std::collections::VecDeque;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::Work;
use super::widths::Widths;
use crate::base::{JointId, PointId, Sets, least, sorted};
use crate::review::Finding;
use crate::review::creases::JUMP;
use crate::review::lopsided::FAINT;
use crate::weights::{Influence, Row, row};

/// How far a blend reaches to either side of its middle, in radii of the loop, if the next joints' are one radius wide.
const REACH: f32 = 0.7;
/// The power by which it follows their width.
const KIN: f32 = 0.8;
/// If they have no blends, the width in radii: this much for each edge in a radius, within these bounds. A coarse mesh
/// is often meant to be rigid, and a dense one is not.
const USUAL_WIDTH: (f32, [f32; 2]) = (0.2, [0.2, 1.0]);
/// Artists blend around the pivot, so on a long edge the middle lies near the end that is closer to it. This is the
/// power of the ratio of the ends' levers.
const LEAN: i32 = 5;
/// The share that changes sides at the middle, and the least that does at the closer end, so that no step is left.
const MOST: f32 = 0.45;
const LEAST: f32 = 1.01 - JUMP;
/// The image of a ring is blended if its shares are on average this much nearer to one half.
const HARDER: f32 = 0.15;

/// An edge along which a joint's share jumps.
#[derive(Clone, Copy)]
struct Step {
    joint: JointId,
    /// The one closer to the pivot comes first.
    ends: [PointId; 2],
}

impl Work<'_> {
    pub(super) fn spread(&mut self, crease: &Finding, widths: &mut Widths) {
        let steps = self.steps(crease);
        let mut sets = Sets::new(steps.len());
        sets.join_alike(steps.iter().enumerate().flat_map(|(at, step)| step.ends.map(|end| ((step.joint, end), at))));
        // The changes add up, so that skin between two loops, as at the crotch, does not favour the later one.
        let mut blended = FxHashMap::<PointId, Row>::default();
        for steps in sets.gather(steps) {
            let (joint, ring) = (steps[0].joint, sorted(steps.iter().flat_map(|step| step.ends)));
            let ramp = || self.ramp(&steps, self.reach(&steps, &ring, widths.around(self.exam, joint)));
            for (point, wanted) in self.blend_of_image(&ring, joint, &crease.points).unwrap_or_else(ramp) {
                let sum = blended.entry(point).or_insert_with(|| self.row(point));
                row::add_scaled(sum, &wanted, 1.0);
                self.row(point).iter().for_each(|entry| row::add(sum, entry.joint, -entry.weight));
            }
        }
        self.put(blended.into_iter().map(|(point, sum)| (point, row::normalized(&sum))));
    }

    /// Where the shares of several joints jump along one edge, the joint with the nearest pivot has it.
    fn steps(&self, crease: &Finding) -> Vec<Step> {
        let (exam, mut steps) = (self.exam, Vec::new());
        for &(point, joint) in &crease.culprits {
            let jumps = |&next: &PointId| (self.share(next, joint) - self.share(point, joint)).abs() > JUMP;
            for next in exam.neighbours(point).filter(|&next| exam.is_bound(next)).filter(jumps) {
                let is_closer = (exam.lever(point, joint), point) < (exam.lever(next, joint), next);
                steps.push(Step { joint, ends: if is_closer { [point, next] } else { [next, point] } });
            }
        }
        let edge = |&Step { ends: [a, b], .. }: &Step| (a.min(b), a.max(b));
        let lever = |step: &Step| step.ends.iter().map(|&end| exam.lever(end, step.joint)).sum::<f32>();
        steps.sort_by_key(edge);
        steps.chunk_by(|a, b| edge(a) == edge(b)).filter_map(|rivals| least(rivals.iter().copied(), lever)).collect()
    }

    /// If the other side has a blend where the ring is, its share of that one joint, however else the sides differ.
    fn blend_of_image(&self, ring: &[PointId], joint: JointId, crease: &[PointId]) -> Option<Vec<(PointId, Row)>> {
        let softness = |row: &[Influence]| self.exam.shares.softness(row, joint);
        let harder =
            |point: PointId| Some(softness(&self.kindred_image(point, crease)?) - softness(self.weights.row(point)));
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

    fn reach(&self, steps: &[Step], ring: &[PointId], width_around: Option<f32>) -> f32 {
        let (places, count) = (ring.iter().map(|&point| self.exam.surface.position(point)), ring.len() as f32);
        let centre = places.clone().sum::<Vec3>() / count;
        let radius = self.exam.relative(places.map(|place| place.distance(centre)).sum::<f32>() / count);
        let edge =
            steps.iter().map(|step| self.exam.distance(step.ends[0], step.ends[1])).sum::<f32>() / steps.len() as f32;
        let (per_edge, [least, most]) = USUAL_WIDTH;
        let usual = (per_edge * radius / edge.max(f32::MIN_POSITIVE)).clamp(least, most);
        REACH * radius * width_around.map_or(usual, |width| width / radius).powf(KIN)
    }

    /// Only the creased joint's share is spread, and only where it has no blend: the rest is as the artist left it.
    fn ramp(&self, steps: &[Step], reach: f32) -> Vec<(PointId, Row)> {
        let closer_ends = sorted(steps.iter().map(|step| step.ends[0]));
        let blended = |(point, (distance, step)): (PointId, (f32, Step))| {
            let (own, shares) = (self.row(point), &self.exam.shares);
            let softness = shares.softness(&own, step.joint);
            let on_ramp = if softness < FAINT { MOST * (1.0 - distance / reach) } else { 0.0 };
            let wanted = on_ramp.max(if closer_ends.binary_search(&point).is_ok() { LEAST } else { 0.0 });
            let amount = (wanted - softness) / (1.0 - softness);
            let model = || row::mean([(own.as_slice(), 1.0 - amount), (self.gain(point, step).as_slice(), amount)]);
            (amount > 0.0).then(|| (point, shares.reshared(&own, &model(), step.joint)))
        };
        self.nearest_steps(steps, reach).into_iter().filter_map(blended).collect()
    }

    /// What a point takes from across a step: the joint, or its parent unless that moves none of the skin there.
    /// A step can skip joints of a chain, and the blend does not.
    fn gain(&self, point: PointId, Step { joint, ends }: Step) -> Row {
        if self.share(point, joint) < 0.5 {
            return row::of([(joint, 1.0)]);
        }
        let across = ends[usize::from(self.share(ends[1], joint) < self.share(ends[0], joint))];
        let is_there = |&parent: &JointId| {
            let mut around = self.exam.neighbours(across).chain([across]);
            self.share(across, parent) < 0.5 || around.any(|it| row::weight(self.weights.row(it), parent) > 0.0)
        };
        let parent = self.exam.shares.parent(joint).filter(is_there);
        parent.map_or_else(|| self.row(across), |parent| row::of([(parent, 1.0)]))
    }

    /// The steps' ends and the points within `reach`, each with how far the nearest middle of a step is, and that step.
    fn nearest_steps(&self, steps: &[Step], reach: f32) -> FxHashMap<PointId, (f32, Step)> {
        let (exam, mut found) = (self.exam, FxHashMap::<PointId, (f32, Step)>::default());
        let starts = |&step: &Step| {
            let [close, far] = step.ends.map(|end| exam.lever(end, step.joint).max(f32::EPSILON));
            let [from, to] = step.ends.map(|end| exam.surface.position(end));
            step.ends.map(|end| (end, step, from.lerp(to, (1.0 + (far / close).powi(LEAN)).recip())))
        };
        let mut queue: VecDeque<(PointId, Step, Vec3)> = steps.iter().flat_map(starts).collect();
        while let Some((point, step, middle)) = queue.pop_front() {
            let distance = exam.relative(exam.surface.position(point).distance(middle));
            let is_nearest = found.get(&point).is_none_or(|known| distance < known.0);
            if is_nearest && (distance < reach || step.ends.contains(&point)) {
                found.insert(point, (distance, step));
                let onward = exam.neighbours(point).filter(|&next| exam.is_bound(next));
                queue.extend(onward.map(|next| (next, step, middle)));
            }
        }
        found
    }

    fn share(&self, point: PointId, joint: JointId) -> f32 {
        self.exam.shares.of(self.weights.row(point), joint)
    }
}
