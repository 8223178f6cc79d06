//! Cracks: seams whose two sides lie on each other, and have different weights.

use rayon::prelude::*;

use crate::base::places::{places, within};
use crate::base::{PointId, least};
use crate::surface::{Joins, Surface};
use crate::weights::{Row, WeightTable, row};

/// As a share of the character's size: how far a morph must part the two sides to show that they are meant to open.
const MORPHED_APART: f32 = 1e-3;

/// The groups of points that meet along open borders, and that `may_join` allows.
pub(crate) fn find(surface: &Surface, weights: &WeightTable, may_join: impl Fn(PointId) -> bool) -> Joins {
    let open_edges = |point: usize| {
        let point = PointId::new(point);
        let neighbours = surface.adjacency().links(point).iter().map(|link| link.point);
        neighbours.filter(move |&next| surface.triangles_along(point, next).count() == 1).map(move |next| [point, next])
    };
    let edges: Vec<[PointId; 2]> = (0..surface.point_count()).into_par_iter().flat_map_iter(open_edges).collect();
    let tree = places(edges.iter().map(|&edge| (surface.position(edge[0]), edge)));
    let reach = surface.same_place();
    let apex = |[a, b]: [PointId; 2]| {
        let corners = surface.triangles_along(a, b).flat_map(|triangle| surface.corners(triangle));
        corners.filter(|corner| ![a, b].contains(corner)).map(|corner| surface.position(corner)).sum::<glam::Vec3>()
    };
    let mut pairs = Vec::new();
    for &[point, next] in edges.iter().filter(|edge| may_join(edge[0])) {
        for [other, other_next] in within(&tree, surface.position(point), reach).filter(|edge| edge[0] > point) {
            // Two copies of one triangle lie on each other, and do not continue each other.
            let continues = surface.position(next).distance(surface.position(other_next)) <= reach
                && apex([point, next]).distance(apex([other, other_next])) > reach;
            let differs = row::difference(weights.row(point), weights.row(other)) > 1e-5;
            if continues && differs && may_join(other) && morph_alike(surface, point, other) {
                pairs.push(vec![point, other]);
            }
        }
    }
    Joins::new(pairs)
}

fn morph_alike(surface: &Surface, a: PointId, b: PointId) -> bool {
    let is_in = |ours: PointId, theirs: PointId| {
        surface.morphs.get(ours.index()).iter().all(|our| {
            let offsets = surface.morphs.get(theirs.index()).iter().map(|their| their.offset);
            offsets.chain([glam::Vec3::ZERO]).any(|offset| offset.distance(our.offset) < MORPHED_APART * surface.size())
        })
    };
    is_in(a, b) && is_in(b, a)
}

/// The row for both sides: that of the side that fits the skin around the crack clearly better, else their mean.
pub(crate) fn vote(surface: &Surface, weights: &WeightTable, cracks: &Joins, group: &[PointId]) -> Row {
    const CLEARLY: f32 = 0.8;
    let links = || group.iter().flat_map(|&point| surface.adjacency().links(point));
    let is_sound = |point: PointId| cracks.group(point).is_empty();
    let has_sound = links().any(|link| is_sound(link.point));
    let around = row::mean(
        links().filter(|link| !has_sound || is_sound(link.point)).map(|link| (weights.row(link.point), link.strength)),
    );
    let sides: Vec<Row> =
        group.iter().map(|&point| row::normalized(weights.row(point))).filter(|side| !side.is_empty()).collect();
    let misfit = |side: &&Row| row::difference(side, &around);
    let Some(best) = least(&sides, misfit) else { return Row::new() };
    let rivals = sides.iter().filter(|side| CLEARLY * misfit(side) <= misfit(&best));
    row::mean(rivals.map(|side| (side.as_slice(), 1.0)))
}
