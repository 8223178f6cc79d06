//! Blur: moves whole rows toward the mean of their surroundings.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::diffusion::Patch;
use super::{Canvas, Edit, Obstacle, Touches};
use crate::base::{Groups, JointId, PointId};
use crate::surface::Link;
use crate::weights::{Influence, Row, WeightTable, row};

/// How far one dab spreads weight, as a share of the brush radius.
const REACH: f32 = 0.2;
/// Changes fade out below twice this, or every joint under the brush would leave a trace everywhere.
const FAINT: f32 = 5e-4;

/// The touched points with those around them, ready to diffuse any value over.
pub(super) struct Surroundings {
    points: IndexSet<PointId, FxBuildHasher>,
    patch: Patch,
}

impl Surroundings {
    pub fn new(canvas: &Canvas, touches: &Touches, radius: f32) -> Self {
        let mut points: IndexSet<PointId, FxBuildHasher> = touches.points.iter().map(|&(point, _)| point).collect();
        let (mut links, mut areas) = (Groups::default(), Vec::new());
        for &(point, _) in &touches.points {
            let (ring, area) = ring_and_area(canvas, point);
            let number = |link: &Link| (points.insert_full(link.point).0 as u32, f64::from(link.strength));
            links.push(&ring.iter().map(number).collect::<Vec<_>>());
            areas.push(f64::from(area));
        }
        Self { points, patch: Patch::new(links, &areas, f64::from(radius * REACH)) }
    }

    /// How far a value moves at each touched point, at full amount.
    pub fn change(&self, value: impl Fn(PointId) -> f32) -> Vec<f64> {
        self.patch.change(&self.points.iter().map(|&point| f64::from(value(point))).collect::<Vec<_>>())
    }
}

pub fn blur(canvas: &Canvas, touches: &Touches, radius: f32, weights: &WeightTable) -> Edit {
    let around = Surroundings::new(canvas, touches, radius);
    let mut joints: Vec<JointId> =
        around.points.iter().flat_map(|&point| weights.row(point)).map(|entry| entry.joint).collect();
    joints.sort_unstable();
    joints.dedup();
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
    (2.0 * (step.abs() - FAINT)).clamp(0.0, step.abs()).copysign(step)
}

/// A point's links and area. With symmetry on they are averaged with its twin's, because the two
/// halves of a symmetric mesh are seldom triangulated alike.
fn ring_and_area(canvas: &Canvas, point: PointId) -> (Vec<Link>, f32) {
    let adjacency = canvas.posed.surface.adjacency();
    let Some((mirror, twin)) = canvas.mirror.and_then(|mirror| Some((mirror, mirror.mutual(point)?))) else {
        return (adjacency.links(point).to_vec(), adjacency.area(point));
    };
    let halved = |link: &Link| Link { strength: link.strength / 2.0, ..*link };
    let own = adjacency
        .links(point)
        .iter()
        .map(|link| if mirror.mutual(link.point).is_some() { halved(link) } else { *link });
    let borrowed = adjacency
        .links(twin)
        .iter()
        .filter_map(|link| Some(Link { point: mirror.mutual(link.point)?, ..halved(link) }));
    (own.chain(borrowed).collect(), adjacency.area(point).midpoint(adjacency.area(twin)))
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
