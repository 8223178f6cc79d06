//! Finds, for each of the character's vertices, the one that a weights file has for it.

use rayon::prelude::*;

use super::format::{Vertex, WeightsFile};
use crate::base::geometry::{blend, nearest_on_triangle};
use crate::base::least;
use crate::base::places::{Places, places};
use crate::surface::{Part, Surface};

/// Keeps a heap of vertices in one place from taking quadratic time.
const MOST_RIVALS: usize = 64;

/// A part of the file, and a vertex of that.
pub type Entry = (usize, usize);

pub struct Matcher<'a> {
    surface: &'a Surface,
    file: &'a WeightsFile,
    tolerance: f32,
    /// Made only if some part's numbering differs.
    tree: std::sync::OnceLock<Places<Entry>>,
}

impl<'a> Matcher<'a> {
    pub fn new(surface: &'a Surface, file: &'a WeightsFile, tolerance: f32) -> Self {
        Self { surface, file, tolerance, tree: Default::default() }
    }

    pub fn vertex(&self, (part, vertex): Entry) -> &'a Vertex<String> {
        &self.file.parts[part].vertices[vertex]
    }

    /// For each vertex of the part's pool: by number if a part of its name has them all in the same places, else by position.
    pub fn entries(&self, part: &Part) -> Vec<Option<Entry>> {
        let (points, near) = (&self.surface.pools[part.pool].points, self.surface.same_place());
        let namesake = self.file.parts.iter().position(|theirs| theirs.name == part.name);
        let is_numbered_alike = |&theirs: &usize| {
            let vertices = &self.file.parts[theirs].vertices;
            vertices.len() == points.len()
                && vertices.iter().zip(points).all(|(vertex, &point)| {
                    vertex.position.distance(self.surface.position(point)) <= near.min(self.tolerance)
                })
        };
        if let Some(theirs) = namesake.filter(is_numbered_alike) {
            return (0..points.len()).map(|vertex| Some((theirs, vertex))).collect();
        }
        let tree = self.tree.get_or_init(|| {
            let parts = self.file.parts.iter().enumerate();
            places(parts.flat_map(|(number, part)| {
                part.vertices.iter().enumerate().map(move |(index, vertex)| (vertex.position, (number, index)))
            }))
        });
        let triangles = self.surface.vertex_triangles(part.pool);
        let entry = |(index, &point): (usize, &crate::base::PointId)| {
            let place = self.surface.position(point);
            let mut found = tree
                .nearest_neighbor_iter_with_distance_2(&place.to_array())
                .map(|(found, squared)| (found.data, squared.sqrt()))
                .peekable();
            let gap = found.peek().map(|nearest| nearest.1).filter(|&gap| gap <= self.tolerance)?;
            let mut rivals: Vec<Entry> =
                found.take_while(|rival| rival.1 <= gap + near).take(MOST_RIVALS).map(|rival| rival.0).collect();
            if rivals.iter().any(|rival| Some(rival.0) == namesake) {
                rivals.retain(|rival| Some(rival.0) == namesake);
            }
            let off_own_skin = |&rival: &Entry| {
                let Some(beside) = self.vertex(rival).beside else { return f32::INFINITY };
                let own =
                    triangles.get(index).iter().map(|&vertices| self.surface.vertex_positions(part.pool, vertices));
                own.map(|corners| blend(corners, nearest_on_triangle(beside, corners)).distance(beside))
                    .fold(f32::INFINITY, f32::min)
            };
            least(rivals, off_own_skin)
        };
        points.par_iter().enumerate().map(entry).collect()
    }
}
