//! Cracks: seams whose two sides lie on each other, and have different weights.

use rayon::prelude::*;

use crate::base::places::{places, within};
use crate::base::{PointId, least};
use crate::surface::{Joins, Surface};
use crate::weights::{Row, WeightTable, row};

/// As a share of the character's size: how far a morph must part the two sides to show that they are meant to open.
const MORPHED_APART: f32 = 1e-3;
/// One side fits its surroundings clearly better if its misfit is this share of the other's.
pub(crate) const CLEARLY: f32 = 0.8;

/// The groups of points that meet along an open border, and that `may_join` allows. The other side need not be open:
/// a fin or a lining may go on from it.
pub(crate) fn find(surface: &Surface, weights: &WeightTable, may_join: impl Fn(PointId) -> bool) -> Joins {
    let each_point = || (0..surface.point_count()).into_par_iter().map(PointId::new);
    let neighbours = |point: PointId| surface.adjacency().links(point).iter().map(|link| link.point);
    let apexes = |[a, b]: [PointId; 2]| {
        let corners = surface.triangles_along(a, b).flat_map(|triangle| surface.corners(triangle));
        corners.filter(move |corner| ![a, b].contains(corner))
    };
    // A sheet may have each triangle twice, to show from both sides.
    let open_edges = |point: PointId| {
        neighbours(point).filter_map(move |next| {
            let mut apexes = apexes([point, next]);
            let apex = apexes.next()?;
            apexes.all(|other| other == apex).then_some((surface.position(point), [point, next, apex]))
        })
    };
    let tree = places(each_point().flat_map_iter(open_edges).collect::<Vec<_>>().into_iter());
    let reach = surface.same_place();
    let meet = |a: PointId, b: PointId| surface.position(a).distance(surface.position(b)) <= reach;
    let across_from = |other: PointId| {
        let is_crack = move |&[point, next, apex]: &[PointId; 3]| {
            // Two copies of one triangle lie on each other, and do not continue each other.
            let continues = |&end: &PointId| meet(next, end) && !apexes([other, end]).any(|it| meet(apex, it));
            row::difference(weights.row(point), weights.row(other)) > 1e-5
                && neighbours(other).any(|end| continues(&end))
                && morph_alike(surface, point, other)
        };
        within(&tree, surface.position(other), reach).filter(is_crack).map(move |[point, ..]| vec![point, other])
    };
    let mut pairs: Vec<Vec<PointId>> = each_point().flat_map_iter(across_from).collect();
    pairs.retain(|pair| pair.iter().all(|&point| may_join(point)));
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
