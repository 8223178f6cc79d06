//! The surface as it is shown: posed and morphed. Only what a question reaches is skinned.

use glam::Vec3;
use rayon::prelude::*;

use super::clusters::{CLUSTERS_PER_TASK, Search};
use super::{ClusterTree, Joins, PartState, Stance, Surface};
use crate::base::geometry::{Ray, blend, nearest_on_triangle};
use crate::base::{Bounds, PartId, PointId, TriangleId};
use crate::weights::{Field, Row, WeightTable, row};

#[derive(Clone, Copy)]
pub struct Posed<'a> {
    pub surface: &'a Surface,
    pub tree: &'a ClusterTree,
    pub weights: &'a WeightTable,
    pub stance: &'a Stance,
    pub part_states: &'a [PartState],
    /// A triangle with a hidden corner is neither shown nor met.
    pub hidden: Option<&'a Field>,
    pub joins: &'a Joins,
}

/// A place on the surface.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub part: PartId,
    pub corners: [PointId; 3],
    /// The corners' shares of the place.
    pub shares: Vec3,
    pub position: Vec3,
}

impl Posed<'_> {
    /// Where `part` draws one of its points.
    #[inline]
    pub fn position(&self, point: PointId, part: PartId) -> Vec3 {
        let part = self.surface.part(part);
        let mut position = self.surface.position(point);
        for morph in self.surface.morphs.get(point.index()) {
            position += morph.offset * self.stance.morphs[morph.channel.wrapping_add_signed(part.morph_shift) as usize];
        }
        self.surface.bindings[part.binding].skin(position, self.weights.row(point), &self.stance.palette)
    }

    /// The place that these points make up by these shares, if there are any.
    pub fn between(&self, shares: impl Iterator<Item = (PointId, f32)>) -> Option<Vec3> {
        let (mut sum, mut total) = (Vec3::ZERO, 0.0);
        for (point, share) in shares {
            sum += self.position(point, self.surface.parts_at(point).next()?) * share;
            total += share;
        }
        (total > 0.0).then(|| sum / total)
    }

    /// The weights at a place, under the names of the joints that move it.
    pub fn weights_at(&self, hit: &Hit) -> Row {
        let binding = &self.surface.bindings[self.surface.part(hit.part).binding];
        let mut blended = Row::new();
        for (corner, share) in hit.corners.into_iter().zip(hit.shares.to_array()) {
            row::add_scaled(&mut blended, self.weights.row(corner), share);
        }
        row::of(blended.iter().filter_map(|entry| Some((binding.shown_joint(entry.joint)?, entry.weight))))
    }

    pub fn is_hidden(&self, point: PointId) -> bool {
        self.hidden.is_some_and(|hidden| hidden.get(point) > 0.0)
    }

    pub fn has_hidden_corner(&self, triangle: TriangleId) -> bool {
        self.hidden.is_some() && self.surface.corners(triangle).into_iter().any(|corner| self.is_hidden(corner))
    }

    /// Whether the pointer and the brush meet the triangle.
    pub fn is_solid(&self, triangle: TriangleId) -> bool {
        self.part_states[self.surface.part_of(triangle).index()].is_solid() && !self.has_hidden_corner(triangle)
    }

    /// Whether the point is skinned, and a solid part shows it.
    pub fn is_in_reach(&self, point: PointId) -> bool {
        // A vertex that no triangle uses needs valid weights too, but belongs to no part that could be spared.
        let is_loose = || self.surface.triangles_at(point).is_empty() && self.is_all_editable();
        self.surface.is_skinned(point)
            && (self.surface.triangles_at(point).iter().any(|&triangle| self.is_solid(triangle)) || is_loose())
    }

    /// Whether every skinned point is editable, which spares asking for each.
    pub fn is_all_editable(&self) -> bool {
        self.hidden.is_none() && self.part_states.iter().all(|state| *state == PartState::default())
    }

    pub fn is_locked(&self, point: PointId) -> bool {
        self.surface.parts_at(point).any(|part| self.part_states[part.index()].locked)
    }

    /// Whether a tool may change the point.
    pub fn is_editable(&self, point: PointId) -> bool {
        self.is_in_reach(point) && !self.is_locked(point)
    }

    /// The points joined to this one, and those one edge away from any of them.
    pub fn neighbours(&self, point: PointId) -> impl Iterator<Item = PointId> {
        let links = self.joins.members(point).flat_map(|member| self.surface.adjacency().links(member));
        self.joins.members(point).skip(1).chain(links.map(|link| link.point))
    }

    /// Grows a patch from neighbour to neighbour. `takes` must refuse a point that the patch has already.
    pub fn flood(&self, patch: &mut Vec<PointId>, mut takes: impl FnMut(PointId) -> bool) {
        let mut done = 0;
        while let Some(&point) = patch.get(done) {
            patch.extend(self.neighbours(point).filter(|&next| takes(next)));
            done += 1;
        }
    }

    /// The box around all that is not hidden. This skins every point.
    pub fn bounds(&self, skinned_only: bool) -> Bounds {
        let parts = PartId::range(self.part_states.len()).filter(|&part| {
            !self.part_states[part.index()].hidden && (self.surface.part(part).is_skinned || !skinned_only)
        });
        Bounds::of(parts.flat_map(|part| {
            let drawn = self.surface.part(part);
            let points = &self.surface.pools[drawn.pool].points;
            let mut used = vec![false; points.len()];
            drawn.indices.iter().flatten().for_each(|&vertex| used[vertex as usize] = true);
            points
                .iter()
                .zip(used)
                .filter(|&(&point, used)| used && !self.is_hidden(point))
                .map(move |(&point, _)| self.position(point, part))
        }))
    }

    /// The first solid part that a ray meets, props included.
    pub fn pick(&self, ray: &Ray) -> Option<Hit> {
        self.best(true, |bounds| bounds.entered_by(ray), |corners| ray.meets(corners))
    }

    /// The nearest place on a solid, skinned part.
    pub fn nearest(&self, place: Vec3) -> Option<Hit> {
        let to_triangle = |corners| {
            let shares = nearest_on_triangle(place, corners);
            Some((place.distance(blend(corners, shares)), shares))
        };
        self.best(false, |bounds| Some(bounds.distance_to(place)), to_triangle)
    }

    /// Of the points of solid, skinned parts in the boxes that `reaches` accepts, those whose places `measure` takes.
    /// A point may come several times.
    pub fn points_where(
        &self,
        reaches: impl Fn(&Bounds) -> bool,
        measure: impl Fn(Vec3) -> Option<f32> + Sync,
    ) -> Vec<(PointId, f32)> {
        let mut gather = Gather { reaches, clusters: Vec::new() };
        self.search(false, &mut gather);
        gather.clusters.sort_unstable();
        let of_clusters = |clusters: &[usize]| {
            let mut found = Vec::new();
            for (number, cluster) in clusters.iter().map(|&number| (number, self.tree.cluster(number))) {
                let measured = |point: PointId| Some((point, measure(self.position(point, cluster.part))?));
                let shown = cluster.triangles().filter(|&triangle| !self.has_hidden_corner(triangle));
                match self.hidden {
                    None => found.extend(self.tree.own_corners(number).iter().copied().filter_map(measured)),
                    Some(_) => found.extend(shown.flat_map(|id| self.surface.corners(id)).filter_map(measured)),
                }
            }
            found
        };
        gather.clusters.par_chunks(CLUSTERS_PER_TASK).map(of_clusters).collect::<Vec<_>>().concat()
    }

    fn best(
        &self,
        with_props: bool,
        to_box: impl Fn(&Bounds) -> Option<f32>,
        to_triangle: impl Fn([Vec3; 3]) -> Option<(f32, Vec3)>,
    ) -> Option<Hit> {
        let mut best = Best { posed: self, to_box, to_triangle, distance: f32::INFINITY, hit: None };
        self.search(with_props, &mut best);
        best.hit
    }

    fn search(&self, with_props: bool, search: &mut impl Search) {
        for part in PartId::range(self.part_states.len()) {
            if self.part_states[part.index()].is_solid() && (with_props || self.surface.part(part).is_skinned) {
                self.tree.search(self.surface, self.stance, part, search);
            }
        }
    }
}

struct Best<'a, B, T> {
    posed: &'a Posed<'a>,
    to_box: B,
    to_triangle: T,
    distance: f32,
    hit: Option<Hit>,
}

impl<B: Fn(&Bounds) -> Option<f32>, T: Fn([Vec3; 3]) -> Option<(f32, Vec3)>> Search for Best<'_, B, T> {
    fn cost(&self, bounds: &Bounds) -> Option<f32> {
        (self.to_box)(bounds).filter(|&distance| distance < self.distance)
    }

    fn visit(&mut self, cluster: usize) {
        let (posed, cluster) = (self.posed, self.posed.tree.cluster(cluster));
        // Most corners belong to several of the triangles.
        let mut skinned = [(PointId(u32::MAX), Vec3::ZERO); 128];
        let mut place = |corner: PointId| {
            let known = &mut skinned[corner.index() % 128];
            if known.0 != corner {
                *known = (corner, posed.position(corner, cluster.part));
            }
            known.1
        };
        for corners in
            cluster.triangles().filter(|&id| !posed.has_hidden_corner(id)).map(|id| posed.surface.corners(id))
        {
            let places = [place(corners[0]), place(corners[1]), place(corners[2])];
            if let Some((distance, shares)) = (self.to_triangle)(places).filter(|found| found.0 < self.distance) {
                self.distance = distance;
                let shares = shares / shares.element_sum();
                self.hit = Some(Hit { part: cluster.part, corners, shares, position: blend(places, shares) });
            }
        }
    }
}

struct Gather<R> {
    reaches: R,
    clusters: Vec<usize>,
}

impl<R: Fn(&Bounds) -> bool> Search for Gather<R> {
    fn cost(&self, bounds: &Bounds) -> Option<f32> {
        (self.reaches)(bounds).then_some(0.0)
    }

    fn visit(&mut self, cluster: usize) {
        self.clusters.push(cluster);
    }
}
