//! From the row that a tool wants to the one that locks, deform flags and joins allow.

use rayon::prelude::*;

use super::touch::Touch;
use super::{Canvas, Edit, Obstacle, Touches};
use crate::base::PointId;
use crate::layers::Change;
use crate::weights::{Influence, Row, WeightTable, row};

/// A smaller change is rounding.
const LEAST_CHANGE: f32 = 1e-6;

/// Moves a row by `amount` toward `wanted`, and makes it add up to 1. Locked joints keep their
/// weights, and a joint that may receive none gets no more than it had.
pub(super) fn settle(
    canvas: &Canvas,
    point: PointId,
    before: &[Influence],
    wanted: &[Influence],
    amount: f32,
) -> Result<Row, Obstacle> {
    let (rules, surface) = (canvas.rules, canvas.posed.surface);
    let is_settled = |after: &[Influence]| {
        row::difference(after, before) < LEAST_CHANGE && (row::sum(before) - 1.0).abs() < LEAST_CHANGE
    };
    let whole = row::normalized(wanted);
    if whole.is_empty() || is_settled(&whole) {
        return Err(Obstacle::AlreadyThere);
    }
    let receives = |entry: &Influence| rules.may_receive(entry.joint);
    let fits = |entry: &Influence| row::weight(before, entry.joint) > 0.0 || surface.accepts(point, entry.joint);
    if amount >= 1.0 && before.iter().all(receives) && wanted.iter().all(|entry| receives(entry) && fits(entry)) {
        return Ok(whole);
    }
    let (locked, mut free): (Row, Row) = before.iter().copied().partition(|entry| rules.is_locked(entry.joint));
    let room = 1.0 - row::sum(&locked);
    let mut after: Row = wanted.iter().copied().filter(fits).collect();
    if after.is_empty() {
        return Err(Obstacle::ForeignJoint);
    }
    after.retain(|entry| !rules.is_locked(entry.joint));
    row::scale_to(&mut after, room, |_| true);
    row::scale_to(&mut free, room, |_| true);
    for entry in after.iter_mut().filter(|entry| !receives(entry)) {
        entry.weight = entry.weight.min(row::weight(&free, entry.joint));
    }
    let capped: f32 = after.iter().filter(|entry| !receives(entry)).map(|entry| entry.weight).sum();
    row::scale_to(&mut after, room - capped, receives);
    if room < LEAST_CHANGE || row::sum(&after) < room - LEAST_CHANGE {
        return Err(Obstacle::OthersLocked);
    }
    if amount < 1.0 && !free.is_empty() {
        after.iter_mut().for_each(|entry| entry.weight *= amount);
        row::add_scaled(&mut after, &free, 1.0 - amount);
        after.retain(|entry| entry.weight > 0.0);
    }
    row::add_scaled(&mut after, &locked, 1.0);
    match is_settled(&after) {
        true if locked.is_empty() && wanted.iter().all(receives) => Err(Obstacle::AlreadyThere),
        true => Err(Obstacle::OthersLocked),
        false => Ok(after),
    }
}

/// Settles every touched point toward what `wanted` gives for it, given whether the touch is the
/// mirrored one. Where both touches meet, it is their mean. An empty row leaves a point alone.
pub fn replace(
    canvas: &Canvas,
    touches: &Touches,
    weights: &WeightTable,
    wanted: impl Fn(PointId, bool) -> Row + Sync,
) -> Edit {
    let outcomes = touches.points.par_iter().with_min_len(256).map(|&(point, [own, mirrored])| {
        let wanted = match (own.amount > 0.0, mirrored.amount > 0.0) {
            (true, true) => {
                let rows = [false, true].map(|is_mirrored| row::normalized(&wanted(point, is_mirrored)));
                row::mean([(rows[0].as_slice(), own.amount), (rows[1].as_slice(), mirrored.amount)])
            }
            (_, is_mirrored) => wanted(point, is_mirrored),
        };
        (point, settle(canvas, point, weights.row(point), &wanted, own.amount.max(mirrored.amount)))
    });
    gather(touches.obstacle(), outcomes)
}

/// Like [`replace`], with a table that has both sides. It also covers the points that have its weights already,
/// so that a layer holds the whole of it, whatever changes beneath.
pub fn cover(canvas: &Canvas, touches: &Touches, weights: &WeightTable, wanted: &WeightTable) -> Edit {
    let covered: Vec<_> = touches.merged().filter(|&(point, _)| !wanted.row(point).is_empty()).collect();
    let outcome = |&(point, touch): &(PointId, Touch)| {
        let before = weights.row(point);
        match settle(canvas, point, before, wanted.row(point), touch.amount) {
            Err(Obstacle::AlreadyThere) => Ok(Row::from_slice(before)),
            outcome => outcome,
        }
    };
    let (mut edit, outcomes) = (Edit::blocked(touches.obstacle()), covered.par_iter().map(outcome).collect::<Vec<_>>());
    covered.iter().zip(outcomes).for_each(|(&(point, touch), outcome)| edit.take(point, outcome, touch.amount));
    edit
}

/// The outcomes come in rising point order.
pub(super) fn gather(
    obstacle: Obstacle,
    outcomes: impl IndexedParallelIterator<Item = (PointId, Result<Row, Obstacle>)>,
) -> Edit {
    let take = |mut edit: Edit, (point, outcome)| {
        edit.take(point, outcome, 0.0);
        edit
    };
    Edit::joined(obstacle, outcomes.fold_chunks(1024, || Edit::blocked(obstacle), take).collect())
}

/// Gives joined points one row: the mean of what the edit wants for them.
pub fn tie(canvas: &Canvas, mut edit: Edit, weights: &WeightTable) -> Edit {
    let joins = canvas.posed.joins;
    if joins.is_empty() {
        return edit;
    }
    let mut joined: Vec<Change> = edit.changes.extract_if(.., |change| !joins.group(change.point).is_empty()).collect();
    joined.sort_by_key(|change| joins.group(change.point)[0]);
    for changes in joined.chunk_by(|a, b| joins.group(a.point)[0] == joins.group(b.point)[0]) {
        let mean = row::mean(changes.iter().map(|change| (change.weights.as_slice(), 1.0)));
        let agree = changes.iter().all(|change| change.weights == changes[0].weights);
        for &point in joins.group(changes[0].point).iter().filter(|&&point| !canvas.posed.is_locked(point)) {
            let outcome = match agree && changes.iter().any(|change| change.point == point) {
                true => Ok(changes[0].weights.clone()),
                false => settle(canvas, point, weights.row(point), &mean, 1.0),
            };
            edit.take(point, outcome, changes[0].cover);
        }
    }
    edit.changes.sort_by_key(|change| change.point);
    edit
}
