//! Centre lines through the solid: upright ones for the legs and the trunk, and branches for the arms.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec3, Vec3};

use super::solid::Solid;
use crate::base::greatest;

/// What a step aside costs an upright line, in cells of depth.
const SWERVE: f32 = 0.3;
const MOST_BRANCHES: usize = 24;

/// A line with one place at each height.
pub struct Column(pub Vec<Vec3>);

impl Column {
    /// The line along which `worth`, given each cell and its depth, sums to most.
    pub fn best(solid: &Solid, worth: impl Fn(IVec3, f32) -> Option<f32>) -> Option<Self> {
        let mut sums = vec![f32::NEG_INFINITY; solid.cells.len()];
        let mut below = vec![None; solid.cells.len()];
        for (place, &cell) in solid.cells.iter().enumerate() {
            let Some(worth) = worth(cell, solid.depth_of(cell)) else { continue };
            let mut best = 0.0;
            for (x, z) in (-1..=1).flat_map(|x| (-1..=1).map(move |z| (x, z))) {
                let Some(other) = solid.place_of(cell + IVec3::new(x, -1, z)) else { continue };
                let sum = sums[other] - SWERVE * (x * x + z * z) as f32;
                if sum > best {
                    (best, below[place]) = (sum, Some(other));
                }
            }
            sums[place] = best + worth;
        }
        let top = greatest(0..sums.len(), |&place| sums[place]).filter(|&top| sums[top] > 0.0);
        let cells: Vec<usize> = std::iter::successors(top, |&place| below[place]).collect();
        let places: Vec<Vec3> = cells.into_iter().rev().map(|place| solid.cells[place].as_vec3()).collect();
        (places.len() > 1).then(|| Self(smoothed(&places)))
    }

    pub fn bottom(&self) -> f32 {
        self.0[0].y
    }

    pub fn top(&self) -> f32 {
        self.0[self.0.len() - 1].y
    }

    /// Past either end, the place at that end.
    pub fn at(&self, height: f32) -> Vec3 {
        along(&self.0, height - self.bottom())
    }
}

/// The place this many steps along a line.
pub fn along(line: &[Vec3], steps: f32) -> Vec3 {
    let steps = steps.clamp(0.0, (line.len() - 1) as f32);
    line[steps as usize].lerp(line[steps.ceil() as usize], steps.fract())
}

fn smoothed(line: &[Vec3]) -> Vec<Vec3> {
    let mean = |at: usize| {
        let reach = at.min(line.len() - 1 - at).min(3);
        line[at - reach..=at + reach].iter().sum::<Vec3>() / (2 * reach + 1) as f32
    };
    (0..line.len()).map(mean).collect()
}

/// The same line in steps of one cell.
fn resampled(line: &[Vec3]) -> Vec<Vec3> {
    let (mut even, mut covered) = (vec![line[0]], 0.0);
    for pair in line.windows(2) {
        let length = pair[0].distance(pair[1]);
        while (even.len() as f32) < covered + length {
            even.push(pair[0].lerp(pair[1], (even.len() as f32 - covered) / length));
        }
        covered += length;
    }
    even
}

/// The lines from the solid's ends to `root`, the longest first, in steps of one cell. Each is apart from the
/// others for at least `shortest`. They take the widest way, so a hand that touches a hip is reached by its arm.
pub fn branches(solid: &Solid, root: Vec3, shortest: f32) -> Vec<Vec<Vec3>> {
    let Some(root) = solid.place_of(root.round().as_ivec3()) else { return Vec::new() };
    let (toward_root, lengths) = widest_ways(solid, root);
    let mut ends: Vec<usize> = (0..lengths.len()).filter(|&end| solid.depth_of(solid.cells[end]) > 0.0).collect();
    ends.sort_by(|&a, &b| lengths[b].total_cmp(&lengths[a]));
    let (mut is_taken, mut branches) = (vec![false; lengths.len()], Vec::new());
    is_taken[root] = true;
    for end in ends {
        let way = || std::iter::successors(Some(end), |&place| toward_root[place]);
        let Some(fork) = way().find(|&place| is_taken[place]) else { continue };
        // The way from any place on the skin to a centre line is as long as the body is thick there.
        if lengths[end] - lengths[fork] > shortest + solid.depth_of(solid.cells[fork]) && branches.len() < MOST_BRANCHES
        {
            way().for_each(|place| is_taken[place] = true);
            branches.push(resampled(&smoothed(&way().map(|place| solid.cells[place].as_vec3()).collect::<Vec<_>>())));
        }
    }
    branches
}

/// For each cell, the next on its way to the root, and the length of that way.
fn widest_ways(solid: &Solid, root: usize) -> (Vec<Option<usize>>, Vec<f32>) {
    let count = solid.cells.len();
    let toll = |&cell: &IVec3| f64::from(solid.depth_of(cell).max(0.0) + 0.3).powi(-4);
    let tolls: Vec<f64> = solid.cells.iter().map(toll).collect();
    let steps = (0..27).map(|step| IVec3::new(step % 3, step / 3 % 3, step / 9) - 1);
    let steps: Vec<(IVec3, f32)> = steps.map(|step| (step, step.as_vec3().length())).collect();
    let (mut costs, mut toward_root, mut lengths) = (vec![f64::INFINITY; count], vec![None; count], vec![0.0; count]);
    // Numbers that are not negative have the order of their bits.
    let mut pending = BinaryHeap::from([Reverse((0, root))]);
    costs[root] = 0.0;
    while let Some(Reverse((bits, place))) = pending.pop() {
        if bits != costs[place].to_bits() {
            continue;
        }
        for &(step, length) in &steps {
            let Some(next) = solid.place_of(solid.cells[place] + step) else { continue };
            let cost = costs[place] + f64::from(length) * tolls[next];
            if cost < costs[next] {
                (costs[next], toward_root[next], lengths[next]) = (cost, Some(place), lengths[place] + length);
                pending.push(Reverse((cost.to_bits(), next)));
            }
        }
    }
    (toward_root, lengths)
}
