//! Blur: moves whole rows toward the mean of their surroundings.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::diffusion::Patch;
use super::rings::{bridges, ring_and_area};
use super::{Canvas, Edit, Obstacle, Touches};
use crate::base::{Groups, JointId, PointId};
use crate::surface::Link;
use crate::weights::{Influence, Row, WeightTable, row};

/// How far one dab spreads weight, as a share of the brush radius.
const REACH: f32 = 0.2;
/// The widest gap that it crosses, as such a share.
const WIDEST_GAP: f32 = 0.6;
/// Changes fade out below twice this, or every joint under the brush would leave a trace everywhere.
const FAINT: f32 = 5e-4;
const TOLERANCE: f64 = 1e-5;

#[derive(Clone, Copy, Debug)]
pub struct Spread {
    pub radius: f32,
    /// Whether it also crosses the gaps between separate pieces.
    pub across: bool,
}

/// The touched points with those around them, ready to diffuse any value over.
pub(super) struct Surroundings {
    points: IndexSet<PointId, FxBuildHasher>,
    patch: Patch,
}

impl Surroundings {
    pub fn new(canvas: &Canvas, touches: &Touches, Spread { radius, across }: Spread) -> Self {
        let mut points: IndexSet<PointId, FxBuildHasher> = touches.points.iter().map(|&(point, _)| point).collect();
        let (mut links, mut areas) = (Groups::default(), Vec::new());
        points.extend(touches.spared.iter().filter(|_| across));
        let bridges = if across {
            bridges(canvas, &points.iter().copied().collect::<Vec<_>>(), radius * WIDEST_GAP)
        } else {
            Vec::new()
        };
        let bridges = Groups::collect(points.len(), bridges.into_iter());
        for (place, &(point, _)) in touches.points.iter().enumerate() {
            let (ring, area) = ring_and_area(canvas, point);
            let number = |link: &Link| (points.insert_full(link.point).0 as u32, f64::from(link.strength));
            links.push(&ring.iter().map(number).chain(bridges.get(place).iter().copied()).collect::<Vec<_>>());
            areas.push(f64::from(area));
        }
        Self { points, patch: Patch::new(links, &areas, f64::from(radius * REACH)) }
    }

    /// How far a value moves at each touched point, at full amount.
    pub fn change(&self, value: impl Fn(PointId) -> f32) -> Vec<f64> {
        self.patch.change(&self.points.iter().map(|&point| f64::from(value(point))).collect::<Vec<_>>(), TOLERANCE)
    }
}

pub fn blur(canvas: &Canvas, touches: &Touches, spread: Spread, weights: &WeightTable) -> Edit {
    let around = Surroundings::new(canvas, touches, spread);
    let joints: Vec<JointId> = row::joints_of(around.points.iter().map(|&point| weights.row(point))).collect();
    let changes: Vec<Vec<f64>> =
        joints.par_iter().map(|&joint| around.change(|point| row::weight(weights.row(point), joint))).collect();
    let mut edit = Edit::blocked(touches.obstacle());
    for (place, (point, touch)) in touches.merged().enumerate() {
        let steps = joints
            .iter()
            .zip(&changes)
            .map(|(&joint, change)| (joint, without_trace(touch.amount * change[place] as f32)));
        edit.take(point, moved(canvas, point, weights.row(point), steps), 0.0);
    }
    edit
}

pub(super) fn without_trace(step: f32) -> f32 {
    // Weights or distances that overflow a float give no step at all.
    if step.is_finite() { (2.0 * (step.abs() - FAINT)).clamp(0.0, step.abs()).copysign(step) } else { 0.0 }
}

fn moved(
    canvas: &Canvas,
    point: PointId,
    before: &[Influence],
    steps: impl Iterator<Item = (JointId, f32)>,
) -> Result<Row, Obstacle> {
    let rules = canvas.rules;
    let mut after = Row::from_slice(before);
    let mut obstacle = Obstacle::AlreadySmooth;
    for (joint, step) in steps.filter(|&(_, step)| step != 0.0) {
        obstacle = Obstacle::OthersLocked;
        let may_rise = || rules.may_receive(joint) && canvas.posed.surface.accepts(point, joint);
        if if step > 0.0 { may_rise() } else { !rules.is_locked(joint) } {
            row::add(&mut after, joint, step);
        }
    }
    let is_free = |entry: &Influence| rules.may_receive(entry.joint);
    if canvas.normalize && after.as_slice() != before {
        let room = 1.0 - after.iter().filter(|entry| !is_free(entry)).map(|entry| entry.weight).sum::<f32>();
        if room < 1e-6 || !after.iter().any(is_free) {
            return Err(obstacle);
        }
        row::scale_to(&mut after, room, is_free);
    }
    Some(after).filter(|after| !after.is_empty() && row::difference(after, before) > 2e-7).ok_or(obstacle)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_that_is_faint_or_no_number_is_not_taken() {
        assert_eq!([0.5, -0.5, FAINT / 2.0, f32::NAN].map(without_trace), [0.5, -0.5, 0.0, 0.0]);
    }
}
