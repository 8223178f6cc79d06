//! Finds the vertices that are one point: same position, same weights, same morph offsets.

use glam::{I64Vec3, Vec3};
use rustc_hash::FxHashMap;

use super::{MorphOffset, PoolInput};
use crate::weights::row;

/// Exporters round the copies of a vertex slightly differently.
const WEIGHT_TOLERANCE: f32 = 1e-5;
/// The same for their places: as a share of the size, and in steps of a quantized mesh, where it is a cell's diagonal.
const TOLERANCE: f32 = 2e-6;
const STEPS: f32 = 1.74;
/// Most vertices are then far enough from a cell's walls to look in one cell only.
const TOLERANCES_PER_CELL: f32 = 32.0;
/// Keeps a heap of vertices in one spot from taking quadratic time.
const MOST_COMPARED: usize = 256;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub pool: u32,
    pub index: u32,
}

pub struct Welded {
    /// The first vertex of each point.
    pub firsts: Vec<Vertex>,
    /// For each pool, each vertex's place in `firsts`.
    pub points: Vec<Vec<u32>>,
}

/// `morph_keys` gives equal numbers to the morph channels that mean the same in different meshes.
pub fn weld(pools: &[PoolInput], morph_keys: &[u32], size: f32) -> Welded {
    let tolerance_of = |pool: &PoolInput| (pool.quantization_step * STEPS).max(size * TOLERANCE).max(f32::MIN_POSITIVE);
    let reach = pools.iter().map(tolerance_of).fold(0.0, f32::max);
    // The half cell keeps round numbers, the centre line above all, off the walls.
    let cell_of = |place: Vec3| (place / (reach * TOLERANCES_PER_CELL) + 0.5).floor().as_i64vec3();
    let same = |a: Vertex, b: Vertex| {
        let (pool_a, pool_b) = (&pools[a.pool as usize], &pools[b.pool as usize]);
        let (a, b) = (a.index as usize, b.index as usize);
        let tolerance = tolerance_of(pool_a).max(tolerance_of(pool_b));
        let (morphs_a, morphs_b) = (pool_a.morphs.get(a), pool_b.morphs.get(b));
        pool_a.weld_group == pool_b.weld_group
            && pool_a.labels.get(a).unwrap_or(&0) == pool_b.labels.get(b).unwrap_or(&0)
            && pool_a.positions[a].distance(pool_b.positions[b]) <= tolerance
            && row::difference(pool_a.rows.get(a), pool_b.rows.get(b)) <= WEIGHT_TOLERANCE
            && (morphs_a == morphs_b
                || matched(morphs_a, morphs_b, morph_keys, tolerance)
                    && matched(morphs_b, morphs_a, morph_keys, tolerance))
    };

    let vertices = pools.iter().map(|pool| pool.positions.len()).sum();
    let mut latest_in_cell = FxHashMap::<I64Vec3, u32>::with_capacity_and_hasher(vertices, Default::default());
    let mut earlier_in_cell: Vec<u32> = Vec::new();
    let mut welded = Welded { firsts: Vec::new(), points: Vec::new() };
    for (pool, input) in pools.iter().enumerate() {
        let mut points = Vec::with_capacity(input.positions.len());
        for (index, &place) in input.positions.iter().enumerate() {
            let vertex = Vertex { pool: pool as u32, index: index as u32 };
            let twin = cells(cell_of(place - reach), cell_of(place + reach)).find_map(|cell| {
                let earlier = |&point: &u32| Some(earlier_in_cell[point as usize]).filter(|&point| point != NONE);
                let mut held = std::iter::successors(latest_in_cell.get(&cell).copied(), earlier).take(MOST_COMPARED);
                held.find(|&point| same(welded.firsts[point as usize], vertex))
            });
            points.push(twin.unwrap_or_else(|| {
                let point = welded.firsts.len() as u32;
                welded.firsts.push(vertex);
                earlier_in_cell.push(latest_in_cell.insert(cell_of(place), point).unwrap_or(NONE));
                point
            }));
        }
        welded.points.push(points);
    }
    welded
}

/// The cells of a box that is at most two wide.
fn cells(low: I64Vec3, high: I64Vec3) -> impl Iterator<Item = I64Vec3> {
    let span = move |axis: usize| (low[axis]..=high[axis]).take(2);
    span(0).flat_map(move |x| span(1).flat_map(move |y| span(2).map(move |z| I64Vec3::new(x, y, z))))
}

fn matched(ours: &[MorphOffset], theirs: &[MorphOffset], keys: &[u32], tolerance: f32) -> bool {
    ours.iter().all(|our| {
        let their = theirs.iter().find(|their| keys[their.channel as usize] == keys[our.channel as usize]);
        our.offset.distance(their.map_or(Vec3::ZERO, |their| their.offset)) <= tolerance
    })
}
