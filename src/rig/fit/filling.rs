//! Tells inside from outside for meshes that are open, overlap, or come in many pieces.
//!
//! Each cell looks six ways. A sheet, such as a cape or a card of hair, encloses nothing and so leaves no trace.

use glam::{DVec2, IVec2, Vec3};

use super::grid::Grid;

/// Keeps the rows off the edges of a mesh that is modelled on round numbers.
const ASIDE: DVec2 = DVec2::new(0.001_37, 0.002_11);
/// Two faces nearer than this, in cells, are the two sides of one sheet.
const BACK_TO_BACK: f32 = 0.01;

/// Of the six ways: how many leave more shells than they enter, how many first meet the back of a face, and how
/// many meet anything.
#[derive(Clone, Copy, Default)]
struct Votes {
    wrapped: u8,
    backs: u8,
    blocked: u8,
}

pub fn inside(grid: &Grid, triangles: impl Iterator<Item = [Vec3; 3]> + Clone) -> Vec<bool> {
    let mut votes = vec![Votes::default(); grid.count()];
    for axis in 0..3 {
        let mut crossings = Vec::new();
        triangles.clone().for_each(|corners| cross(grid, axis, corners, &mut crossings));
        crossings
            .sort_unstable_by(|a, b| a.row.cmp(&b.row).then(a.along.total_cmp(&b.along)).then(a.exit.cmp(&b.exit)));
        for row in crossings.chunk_by(|a, b| a.row == b.row) {
            let (total, mut behind, mut next) = (row.iter().map(|crossing| crossing.exit).sum::<i32>(), 0, 0);
            for step in 0..grid.size[axis] {
                while let Some(crossing) = row.get(next).filter(|at| at.along < (grid.low[axis] + step) as f32) {
                    (behind, next) = (behind + crossing.exit, next + 1);
                }
                let votes = &mut votes[row[0].row + (step * grid.strides[axis]) as usize];
                let [before, after] = [next.checked_sub(1).map(|last| &row[last]), row.get(next)];
                votes.wrapped += u8::from(behind < 0) + u8::from(total - behind > 0);
                votes.backs +=
                    u8::from(before.is_some_and(|at| at.exit < 0)) + u8::from(after.is_some_and(|at| at.exit > 0));
                votes.blocked += u8::from(before.is_some()) + u8::from(after.is_some());
            }
        }
    }
    votes
        .into_iter()
        .map(|votes| votes.wrapped >= 5 || votes.backs >= 4 || votes.blocked == 6 && votes.backs >= 2)
        .collect()
}

/// Where a row passes through a face.
struct Crossing {
    /// The index of the row's first cell.
    row: usize,
    along: f32,
    /// 1 if it passes from the back to the front, else -1.
    exit: i32,
}

fn cross(grid: &Grid, axis: usize, corners: [Vec3; 3], crossings: &mut Vec<Crossing>) {
    let [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    let [a, b, c] = corners.map(|corner| DVec2::new(corner[u].into(), corner[v].into()) + ASIDE);
    // Far from the origin, rounding can put a corner outside the grid.
    let (first, size) = (IVec2::new(grid.low[u], grid.low[v]), IVec2::new(grid.size[u], grid.size[v]));
    let low = a.min(b).min(c).ceil().as_ivec2().max(first);
    let high = a.max(b).max(c).floor().as_ivec2().min(first + size - 1);
    let area = (b - a).perp_dot(c - a);
    for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
        let place = DVec2::new(x.into(), y.into());
        let shares = [(b, c), (c, a), (a, b)].map(|(from, to)| ((from - place).perp_dot(to - place) / area) as f32);
        if shares.iter().all(|share| (0.0..=1.0).contains(share)) {
            let exit = if area > 0.0 { 1 } else { -1 };
            // A face is met from its front a little early, so that a sheet with two sides shows no back.
            let along =
                (0..3).map(|corner| shares[corner] * corners[corner][axis]).sum::<f32>() + BACK_TO_BACK * exit as f32;
            let row = ((x - grid.low[u]) * grid.strides[u] + (y - grid.low[v]) * grid.strides[v]) as usize;
            crossings.push(Crossing { row, along, exit });
        }
    }
}
