//! Smooth: passes of averaging, over all joints together.

use rayon::prelude::*;

use crate::base::{Groups, PointId};
use crate::paint::rings::ring_and_area;
use crate::paint::settle::{gather, settle};
use crate::paint::{Canvas, Edit, Obstacle, Touches};
use crate::weights::{Influence, Row, WeightTable, fade_to_limit, row};

/// Going further than halfway to the neighbours would let noise flip from point to point.
const STEP: f32 = 0.5;
/// A joint that has crept in with less than this is no influence.
const TRACE: f32 = 1e-3;
const UNTOUCHED: u32 = u32::MAX;
/// So many points are worked on together.
const RUN: usize = 1024;

pub fn smooth(canvas: &Canvas, touches: &Touches, weights: &WeightTable, passes: usize) -> Edit {
    let touched: Vec<(PointId, f32)> = touches.merged().map(|(point, touch)| (point, touch.amount)).collect();
    let mut place_of = vec![UNTOUCHED; weights.point_count()];
    touched.iter().zip(0..).for_each(|(&(point, _), place)| place_of[point.index()] = place);
    let rings = Groups::from_fn(touched.len(), |place| {
        let mut ring = ring_and_area(canvas, touched[place].0).0;
        let whole: f32 = ring.iter().map(|link| link.strength).sum();
        ring.iter_mut().for_each(|link| link.strength /= whole);
        ring
    });
    let runs = || touched.par_chunks(RUN).enumerate();
    let first = |(_, run): (usize, &[(PointId, f32)])| {
        let mut rows = Groups::with_capacity(RUN, 0);
        run.iter().for_each(|&(point, _)| rows.push(&row::normalized(weights.row(point))));
        rows
    };
    let mut rows: Vec<Groups<Influence>> = runs().map(first).collect();
    for _ in 0..passes {
        let row_at = |point: PointId| match place_of[point.index()] {
            UNTOUCHED => weights.row(point),
            place => rows[place as usize / RUN].get(place as usize % RUN),
        };
        let averaged = |(number, run): (usize, &[(PointId, f32)])| {
            let (old, mut mixer) = (&rows[number], Mixer::new(canvas.rules.twins.len()));
            let mut new = Groups::with_capacity(RUN, old.items().len() + RUN / 4);
            for ((own, &(_, amount)), place) in old.iter().zip(run).zip(number * RUN..) {
                let around = rings.get(place).iter().map(|link| (row_at(link.point), link.strength));
                match around.clone().all(|(other, _)| other == own) {
                    true => new.push(own),
                    false => new.push(mixer.mix(own, around, STEP * amount, canvas)),
                }
            }
            new
        };
        rows = runs().map(averaged).collect();
    }

    let outcomes = touched.par_iter().enumerate().map(|(place, &(point, _))| {
        let mut wanted = Row::from_slice(rows[place / RUN].get(place % RUN));
        let before = weights.row(point);
        wanted.retain(|entry: &mut Influence| entry.weight >= TRACE || row::weight(before, entry.joint) > 0.0);
        // The locked weights come back, and take their places.
        wanted.retain(|entry| !canvas.rules.is_locked(entry.joint));
        before
            .iter()
            .filter(|entry| canvas.rules.is_locked(entry.joint))
            .for_each(|entry| row::set(&mut wanted, entry.joint, entry.weight));
        fade_to_limit(&mut wanted, canvas.limit, canvas.rules);
        let is_even = |obstacle| if obstacle == Obstacle::AlreadyThere { Obstacle::AlreadySmooth } else { obstacle };
        (point, settle(canvas, point, before, &wanted, 1.0).map_err(is_even))
    });
    gather(touches.obstacle(), outcomes)
}

/// Adds rows up by joint, with no searching.
struct Mixer {
    /// Zero between uses.
    sums: Vec<f32>,
    mixed: Row,
}

impl Mixer {
    fn new(joints: usize) -> Self {
        Self { sums: vec![0.0; joints], mixed: Row::new() }
    }

    /// A row that has gone `step` of the way to the mean of those around it, and adds up to 1.
    fn mix<'a>(
        &mut self,
        own: &[Influence],
        around: impl Iterator<Item = (&'a [Influence], f32)>,
        step: f32,
        canvas: &Canvas,
    ) -> &[Influence] {
        let (sums, mixed, mut whole) = (self.sums.as_mut_slice(), &mut self.mixed, 0.0);
        mixed.clear();
        mixed.extend_from_slice(own);
        // Marks the joints that are listed, and is far too small to count.
        own.iter().for_each(|entry| sums[entry.joint.index()] = f32::MIN_POSITIVE);
        for (other, share) in around {
            for entry in other {
                let sum = &mut sums[entry.joint.index()];
                if *sum == 0.0 {
                    *sum = f32::MIN_POSITIVE;
                    mixed.push(Influence { weight: 0.0, ..*entry });
                }
                *sum += entry.weight * share;
            }
        }
        mixed.iter().for_each(|entry| whole += sums[entry.joint.index()]);
        let step = if own.is_empty() {
            1.0
        } else if whole > TRACE * TRACE {
            step
        } else {
            0.0
        };
        let (kept, taken) = (1.0 - step, step / whole.max(f32::MIN_POSITIVE));
        for entry in mixed.as_mut_slice() {
            entry.weight = kept * entry.weight + taken * std::mem::take(&mut sums[entry.joint.index()]);
        }
        let count = mixed.len();
        if count > own.len() {
            mixed.sort_unstable_by_key(|entry| entry.joint);
        }
        if count > canvas.limit || mixed.iter().any(|entry| entry.weight <= TRACE * TRACE) {
            mixed.retain(|entry| entry.weight > TRACE * TRACE);
            // Within each pass, so that the next ones even out what the limit takes.
            fade_to_limit(mixed, canvas.limit, canvas.rules);
            row::scale_to(mixed, 1.0, |_| true);
        }
        mixed
    }
}
