//! Between points and the file's own vertices.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Part, Surface};
use crate::base::{Groups, PointId, least};

/// A vertex by the file's numbers. Primitives that share their vertices go by the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct VertexId {
    pub mesh: usize,
    pub primitive: usize,
    pub index: usize,
}

/// Vertices that are welded only to those with the same label. All others have the label 0.
pub type Parted = BTreeMap<VertexId, u32>;

impl Part {
    pub fn vertex(&self, index: usize) -> VertexId {
        VertexId { mesh: self.mesh, primitive: self.primitive, index }
    }
}

impl Surface {
    /// For each skinned pool, the first part that draws it.
    pub fn pool_owners(&self) -> impl Iterator<Item = &Part> {
        let mut is_seen = vec![false; self.pools.len()];
        self.parts.iter().filter(move |part| part.is_skinned && !std::mem::replace(&mut is_seen[part.pool], true))
    }

    /// The first vertex of a skinned point.
    pub fn vertex_of(&self, point: PointId) -> Option<VertexId> {
        let firsts = self.first_vertices.get_or_init(|| {
            let mut firsts = vec![None; self.point_count()];
            for part in self.pool_owners() {
                for (index, point) in self.pools[part.pool].points.iter().enumerate() {
                    firsts[point.index()].get_or_insert([part.mesh, part.primitive, index].map(|number| number as u32));
                }
            }
            firsts
        });
        let [mesh, primitive, index] = firsts[point.index()]?.map(|number| number as usize);
        Some(VertexId { mesh, primitive, index })
    }

    pub fn point_of(&self, vertex: VertexId) -> Option<PointId> {
        self.points_of(vertex.mesh, vertex.primitive).ok()?.get(vertex.index).copied()
    }

    /// The one of some points that lies nearest to their middle.
    pub fn most_central(&self, points: &[PointId]) -> Option<PointId> {
        let middle = points.iter().map(|&point| self.position(point)).sum::<Vec3>() / points.len() as f32;
        least(points.iter().copied(), |&point| self.position(point).distance_squared(middle))
    }

    /// For each vertex of a pool, the triangles that use it, as vertices.
    pub fn vertex_triangles(&self, pool: usize) -> Groups<[u32; 3]> {
        let triangles = self.parts.iter().filter(|part| part.pool == pool).flat_map(|part| &part.indices);
        let uses = triangles.flat_map(|&corners| corners.map(|vertex| (vertex as usize, corners)));
        Groups::collect(self.pools[pool].points.len(), uses)
    }

    /// Where vertices of a pool are, at the bind pose.
    pub fn vertex_positions(&self, pool: usize, vertices: [u32; 3]) -> [Vec3; 3] {
        vertices.map(|vertex| self.position(self.pools[pool].points[vertex as usize]))
    }
}
