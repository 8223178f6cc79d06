//! Turns a file's vertices and triangles into a [`Surface`] and its weights.

use glam::{DVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::weld::{Vertex, weld};
use super::{Binding, MorphOffset, Part, Pool, Surface};
use crate::base::geometry::morton_key;
use crate::base::{Bounds, Groups, NodeId, PointId, TriangleId};
use crate::weights::{Influence, WeightTable};

/// Vertices, already in the scene at the bind pose.
pub struct PoolInput {
    pub positions: Vec<Vec3>,
    /// Empty if the file has none; so too `uvs` and `colours`.
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colours: Vec<[u8; 4]>,
    pub rows: Groups<Influence>,
    pub morphs: Groups<MorphOffset>,
    pub binding: usize,
    /// Only pools of one group are welded together.
    pub weld_group: usize,
    /// Only vertices of one label are welded together. Empty if all have the label 0.
    pub labels: Vec<u32>,
    /// Zero for float positions.
    pub quantization_step: f32,
}

pub struct PartInput {
    pub name: String,
    pub node: NodeId,
    pub mesh: usize,
    pub primitive: usize,
    pub material: Option<usize>,
    pub pool: usize,
    pub binding: usize,
    pub morph_shift: i32,
    pub indices: Vec<[u32; 3]>,
}

impl Surface {
    pub fn build(
        pools: Vec<PoolInput>,
        parts: Vec<PartInput>,
        mut bindings: Vec<Binding>,
        morph_keys: &[u32],
    ) -> (Self, WeightTable) {
        let mut slots = 0;
        for binding in &mut bindings {
            binding.first_slot = slots;
            slots += binding.slots.len();
        }
        let is_skinned = |pool: &PoolInput| bindings[pool.binding].skin.is_some() && !pool.positions.is_empty();
        let has_skin = pools.iter().any(is_skinned);
        let body = pools.iter().filter(|pool| !has_skin || is_skinned(pool)).flat_map(|pool| &pool.positions).copied();
        let bounds = Bounds::of(body.clone());
        let welded = weld(&pools, morph_keys, diameter(body));

        let pool_of = |vertex: &Vertex| &pools[vertex.pool as usize];
        let position_of = |vertex: &Vertex| pool_of(vertex).positions[vertex.index as usize];
        let keyed =
            welded.firsts.iter().zip(0..).map(|(first, place)| (morton_key(position_of(first), &bounds), place));
        let mut in_space: Vec<(u64, u32)> = keyed.collect();
        in_space.par_sort_unstable();
        let mut ids = vec![PointId(0); in_space.len()];
        for (point, &(_, place)) in in_space.iter().enumerate() {
            ids[place as usize] = PointId::new(point);
        }
        let firsts: Vec<Vertex> = in_space.iter().map(|&(_, place)| welded.firsts[place as usize]).collect();

        let weights = WeightTable::from_fn(firsts.len(), |point| {
            let first = &firsts[point.index()];
            pool_of(first).rows.get(first.index as usize)
        });
        let morphs =
            Groups::from_fn(firsts.len(), |point| pool_of(&firsts[point]).morphs.get(firsts[point].index as usize));
        let positions: Vec<Vec3> = firsts.par_iter().map(position_of).collect();
        let binding_of_point = firsts.iter().map(|first| pool_of(first).binding as u32).collect();

        let into_pool = |(input, places): (PoolInput, Vec<u32>)| Pool {
            points: places.into_iter().map(|place| ids[place as usize]).collect(),
            normals: input.normals,
            uvs: input.uvs,
            colours: input.colours,
            binding: input.binding,
        };
        let mut pools: Vec<Pool> = pools.into_iter().zip(welded.points).map(into_pool).collect();
        let mut triangles = Vec::new();
        let parts: Vec<Part> =
            parts.into_iter().map(|input| add_part(input, &pools, &bindings, &mut triangles)).collect();
        let uses =
            triangles.iter().zip(0..).flat_map(|(corners, id)| corners.map(|point| (point.index(), TriangleId(id))));
        let (triangles_of_point, ()) =
            rayon::join(|| Groups::collect(positions.len(), uses), || fill_in_normals(&mut pools, &parts, &positions));
        let surface = Self {
            triangles_of_point,
            positions,
            morphs,
            triangles,
            parts,
            pools,
            bindings,
            bounds,
            binding_of_point,
            adjacency: Default::default(),
            quads: Default::default(),
            first_vertices: Default::default(),
        };
        (surface, weights)
    }
}

/// Of the ball around the places' mean that holds them. Unlike a box's diagonal, it stays the same when they are turned.
fn diameter(places: impl Iterator<Item = Vec3> + Clone) -> f32 {
    let (sum, count) =
        places.clone().fold((DVec3::ZERO, 0.0), |(sum, count), place| (sum + place.as_dvec3(), count + 1.0));
    let mean = sum / count;
    2.0 * places.map(|place| place.as_dvec3().distance_squared(mean)).fold(0.0, f64::max).sqrt() as f32
}

fn add_part(input: PartInput, pools: &[Pool], bindings: &[Binding], triangles: &mut Vec<[PointId; 3]>) -> Part {
    let points = &pools[input.pool].points;
    let start = triangles.len();
    let as_points = input.indices.iter().map(|corners| corners.map(|vertex| points[vertex as usize]));
    triangles.extend(as_points.filter(|[a, b, c]| a != b && b != c && c != a));
    radsort::sort_by_key(&mut triangles[start..], |&[a, b, c]| a.min(b).min(c).0);
    Part {
        name: input.name,
        node: input.node,
        mesh: input.mesh,
        primitive: input.primitive,
        material: input.material,
        pool: input.pool,
        binding: input.binding,
        is_skinned: bindings[input.binding].skin.is_some(),
        morph_shift: input.morph_shift,
        indices: input.indices,
        triangle_ids: start as u32..triangles.len() as u32,
    }
}

/// Gives a pool without normals those of the faces around each vertex.
fn fill_in_normals(pools: &mut [Pool], parts: &[Part], positions: &[Vec3]) {
    for (number, pool) in pools.iter_mut().enumerate().filter(|(_, pool)| pool.normals.is_empty()) {
        pool.normals = vec![Vec3::ZERO; pool.points.len()];
        for corners in parts.iter().filter(|part| part.pool == number).flat_map(|part| &part.indices) {
            let [a, b, c] = corners.map(|vertex| positions[pool.points[vertex as usize].index()]);
            corners.iter().for_each(|&vertex| pool.normals[vertex as usize] += (b - a).cross(c - a));
        }
        pool.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
    }
}
