//! One point's weights: positive, in joint order, each joint at most once.

use smallvec::SmallVec;

use crate::base::{JointId, greatest};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Influence {
    pub joint: JointId,
    pub weight: f32,
}

pub type Row = SmallVec<[Influence; 8]>;

/// Builds a row from pairs in any order, adding up those of one joint.
pub fn of(pairs: impl IntoIterator<Item = (JointId, f32)>) -> Row {
    let mut row = Row::new();
    for (joint, weight) in pairs {
        add(&mut row, joint, weight);
    }
    row
}

pub fn weight(row: &[Influence], joint: JointId) -> f32 {
    row.iter().find(|entry| entry.joint == joint).map_or(0.0, |entry| entry.weight)
}

pub fn sum(row: &[Influence]) -> f32 {
    row.iter().map(|entry| f64::from(entry.weight)).sum::<f64>() as f32
}

pub fn strongest(row: &[Influence]) -> Option<JointId> {
    greatest(row, |entry| entry.weight).map(|entry| entry.joint)
}

/// The joints that any of the rows has, in order.
pub fn joints_of<'a>(rows: impl Iterator<Item = &'a [Influence]>) -> impl Iterator<Item = JointId> {
    let mut is_there = Vec::new();
    for entry in rows.flatten() {
        if entry.joint.index() >= is_there.len() {
            is_there.resize(entry.joint.index() + 1, false);
        }
        is_there[entry.joint.index()] = true;
    }
    JointId::range(is_there.len()).zip(is_there).filter_map(|(joint, is_there)| is_there.then_some(joint))
}

/// The entries from the largest down, ties in joint order.
pub fn ranked(row: &[Influence]) -> Row {
    let mut ranked = Row::from_slice(row);
    ranked.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    ranked
}

/// Sets one weight; zero or less removes the joint.
#[inline]
pub fn set(row: &mut Row, joint: JointId, weight: f32) {
    let place = row.iter().take_while(|entry| entry.joint < joint).count();
    match (row.get(place).is_some_and(|entry| entry.joint == joint), weight > 0.0) {
        (true, true) => row[place].weight = weight,
        (true, false) => drop(row.remove(place)),
        (false, true) => {
            row.push(Influence { joint, weight });
            let entries = row.as_mut_slice();
            (place..entries.len() - 1).rev().for_each(|at| entries.swap(at, at + 1));
        }
        (false, false) => {}
    }
}

pub fn add(row: &mut Row, joint: JointId, amount: f32) {
    let total = weight(row, joint) + amount;
    set(row, joint, total);
}

/// Adds `share` of every weight of `other`.
pub fn add_scaled(row: &mut Row, other: &[Influence], share: f32) {
    for entry in other {
        add(row, entry.joint, entry.weight * share);
    }
}

/// Scales the weights that `chosen` picks so that they add up to `total`.
pub fn scale_to(row: &mut Row, total: f32, chosen: impl Fn(&Influence) -> bool) {
    let (entries, mut has_zero) = (row.as_mut_slice(), false);
    let held: f64 = entries.iter().filter(|entry| chosen(entry)).map(|entry| f64::from(entry.weight)).sum();
    for entry in entries {
        if chosen(entry) {
            entry.weight = (f64::from(entry.weight) / held * f64::from(total)) as f32;
        }
        has_zero |= entry.weight <= 0.0 || entry.weight.is_nan();
    }
    if has_zero {
        row.retain(|entry| entry.weight > 0.0);
    }
}

pub fn normalized(row: &[Influence]) -> Row {
    let mut normalized = Row::from_slice(row);
    scale_to(&mut normalized, 1.0, |_| true);
    normalized
}

/// The rows, each by its share, as one that adds up to 1; empty if they all are.
pub fn mean<'a>(rows: impl IntoIterator<Item = (&'a [Influence], f32)>) -> Row {
    let mut total = Row::new();
    rows.into_iter().for_each(|(row, share)| add_scaled(&mut total, row, share));
    normalized(&total)
}

/// How much weight must change joints to make one row the other.
pub fn moved(a: &[Influence], b: &[Influence]) -> f32 {
    let excess = |ours: &[Influence], theirs| {
        ours.iter().map(|entry| (entry.weight - weight(theirs, entry.joint)).max(0.0)).sum::<f32>()
    };
    excess(a, b).max(excess(b, a))
}

/// The largest difference in any joint's weight.
pub fn difference(a: &[Influence], b: &[Influence]) -> f32 {
    let gap = |entry: &Influence| (weight(a, entry.joint) - weight(b, entry.joint)).abs();
    a.iter().chain(b).map(gap).fold(0.0, f32::max)
}

#[cfg(test)]
pub(crate) mod testing {
    use super::*;

    /// A row that gives joint `i` the weight `weights[i]`.
    pub fn dense(weights: &[f32]) -> Row {
        of(JointId::range(weights.len()).zip(weights.iter().copied()))
    }

    #[track_caller]
    pub fn assert_row(row: &[Influence], expected: &[f32]) {
        let expected = dense(expected);
        assert!(row.len() == expected.len() && difference(row, &expected) < 1e-6, "{row:?} is not {expected:?}");
    }
}
