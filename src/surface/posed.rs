//! The surface as it is shown: posed and morphed. Only what a question reaches is skinned.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::clusters::Search;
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

    /// Whether the point is skinned, and a solid part shows it.
    pub fn is_in_reach(&self, point: PointId) -> bool {
        let is_met = |&triangle: &TriangleId| {
            self.part_states[self.surface.part_of(triangle).index()].is_solid() && !self.has_hidden_corner(triangle)
        };
        // A vertex that no triangle uses needs valid weights too, but belongs to no part that could be spared.
        let is_loose = || {
            self.surface.triangles_at(point).is_empty()
                && self.hidden.is_none()
                && self.part_states.iter().all(|state| *state == PartState::default())
        };
        self.surface.is_skinned(point) && (self.surface.triangles_at(point).iter().any(is_met) || is_loose())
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

    /// The points of solid, skinned parts in the boxes that `reaches` accepts, with their places.
    /// A point comes once for each part that draws it.
    pub fn points_where(&self, reaches: impl Fn(&Bounds) -> bool) -> Vec<(PointId, Vec3)> {
        let mut gather = Gather { posed: self, reaches, seen: FxHashSet::default(), found: Vec::new() };
        self.search(false, &mut gather);
        gather.found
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

    fn visit(&mut self, part: PartId, triangle: TriangleId) {
        if self.posed.has_hidden_corner(triangle) {
            return;
        }
        let corners = self.posed.surface.corners(triangle);
        let places = corners.map(|corner| self.posed.position(corner, part));
        if let Some((distance, shares)) = (self.to_triangle)(places).filter(|found| found.0 < self.distance) {
            self.distance = distance;
            let shares = shares / shares.element_sum();
            self.hit = Some(Hit { part, corners, shares, position: blend(places, shares) });
        }
    }
}

struct Gather<'a, R> {
    posed: &'a Posed<'a>,
    reaches: R,
    seen: FxHashSet<(PartId, PointId)>,
    found: Vec<(PointId, Vec3)>,
}

impl<R: Fn(&Bounds) -> bool> Search for Gather<'_, R> {
    fn cost(&self, bounds: &Bounds) -> Option<f32> {
        (self.reaches)(bounds).then_some(0.0)
    }

    fn visit(&mut self, part: PartId, triangle: TriangleId) {
        if self.posed.has_hidden_corner(triangle) {
            return;
        }
        for corner in self.posed.surface.corners(triangle) {
            if self.seen.insert((part, corner)) {
                self.found.push((corner, self.posed.position(corner, part)));
            }
        }
    }
}
