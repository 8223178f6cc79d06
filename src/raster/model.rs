//! The triangles that are on show, skinned and morphed.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::base::PartId;
use crate::surface::{Part, Posed};

/// Smaller meshes are not worth a second thread.
const LEAST_JOB: usize = 2048;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub place: Vec3,
    pub normal: Vec3,
}

#[derive(Clone, Copy)]
pub struct Triangle {
    pub part: PartId,
    /// Where the vertices of the part's pool start in the model.
    pub first: u32,
    /// As vertices of that pool.
    pub corners: [u32; 3],
}

pub struct Model {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<Triangle>,
}

impl Model {
    /// Ghosts are left out, like what is hidden.
    pub fn new(posed: &Posed) -> Self {
        let (mut vertices, mut triangles, mut firsts) = (Vec::new(), Vec::new(), FxHashMap::default());
        for id in PartId::range(posed.part_states.len()).filter(|id| posed.part_states[id.index()].is_solid()) {
            let part = posed.surface.part(id);
            let pool = &posed.surface.pools[part.pool];
            let first = *firsts.entry((part.pool, part.binding, part.morph_shift)).or_insert_with(|| {
                let first = vertices.len() as u32;
                let all = (0..pool.points.len()).into_par_iter().with_min_len(LEAST_JOB);
                vertices.par_extend(all.map(|vertex| Vertex {
                    place: posed.position(pool.points[vertex], id),
                    normal: turned_normal(posed, part, vertex),
                }));
                first
            });
            let is_hidden = |&vertex: &u32| posed.is_hidden(pool.points[vertex as usize]);
            let shown = part.indices.iter().filter(|corners| !corners.iter().any(is_hidden));
            triangles.extend(shown.map(|&corners| Triangle { part: id, first, corners }));
        }
        Self { vertices, triangles }
    }

    pub fn corners(&self, triangle: &Triangle) -> [&Vertex; 3] {
        triangle.corners.map(|corner| &self.vertices[(triangle.first + corner) as usize])
    }

    /// Of the corners of all triangles, so most come several times.
    pub fn places(&self) -> impl Iterator<Item = Vec3> {
        self.triangles.iter().flat_map(|triangle| self.corners(triangle)).map(|vertex| vertex.place)
    }
}

fn turned_normal(posed: &Posed, part: &Part, vertex: usize) -> Vec3 {
    let (pool, binding) = (&posed.surface.pools[part.pool], &posed.surface.bindings[part.binding]);
    let turned =
        |slot: usize| posed.stance.palette[binding.first_slot + slot].matrix3 * Vec3A::from(pool.normals[vertex]);
    let row = posed.weights.row(pool.points[vertex]).iter();
    let blended = row.map(|entry| turned(binding.slot_of(entry.joint).unwrap_or(0)) * entry.weight);
    blended.reduce(|sum, more| sum + more).unwrap_or_else(|| turned(0)).normalize_or_zero().into()
}
