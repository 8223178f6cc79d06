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

pub fn smooth(canvas: &Canvas, touches: &Touches, weights: &WeightTable, passes: usize) -> Edit {
    let touched: Vec<(PointId, f32)> = touches.merged().map(|(point, touch)| (point, touch.amount)).collect();
    let mut place_of = vec![UNTOUCHED; weights.point_count()];
    touched.iter().zip(0..).for_each(|(&(point, _), place)| place_of[point.index()] = place);
    let mut rings = Groups::default();
    touched.iter().for_each(|&(point, _)| rings.push(&ring_and_area(canvas, point).0));

    let mut rows: Vec<Row> = touched.par_iter().map(|&(point, _)| row::normalized(weights.row(point))).collect();
    for _ in 0..passes {
        let row_at = |point: PointId| rows.get(place_of[point.index()] as usize).map_or(weights.row(point), |row| row);
        let averaged = |(place, own): (usize, &Row)| {
            if rings.get(place).iter().all(|link| row_at(link.point) == own.as_slice()) {
                return own.clone();
            }
            let around = row::mean(rings.get(place).iter().map(|link| (row_at(link.point), link.strength)));
            let step = STEP * touched[place].1;
            let mut mixed = row::mean([(own.as_slice(), 1.0 - step), (around.as_slice(), step)]);
            mixed.retain(|entry| entry.weight > TRACE * TRACE);
            // Within each pass, so that the next ones even out what the limit takes.
            fade_to_limit(&mut mixed, canvas.limit, canvas.rules);
            row::normalized(&mixed)
        };
        rows = rows.par_iter().enumerate().with_min_len(256).map(averaged).collect();
    }

    let outcomes = rows.into_par_iter().zip(&touched).map(|(mut wanted, &(point, _))| {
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
