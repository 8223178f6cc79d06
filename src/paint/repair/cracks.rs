//! Cracks: seams whose two sides lie on each other, and have different weights.

use rayon::prelude::*;

use super::backs;
use crate::base::places::{places, within};
use crate::base::{PointId, least};
use crate::surface::{Joins, Surface};
use crate::weights::{Row, WeightTable, row};

pub(crate) type Pair = [PointId; 2];

/// As a share of the character's size: how far a morph must part the two sides to show that they are meant to open.
const MORPHED_APART: f32 = 1e-3;
/// One side fits its surroundings clearly better if its misfit is this share of the other's.
const CLEARLY: f32 = 0.8;

/// The groups of points that meet along a seam and differ, in pairs that `may_join` allows. One side of a seam is an
/// open border. The other need not be: a fin or a lining may go on from it.
pub(crate) fn find(surface: &Surface, weights: &WeightTable, may_join: impl Fn(Pair) -> bool) -> Joins {
    let each_point = || (0..surface.point_count()).into_par_iter().map(PointId::new);
    let neighbours = |point: PointId| surface.adjacency().links(point).iter().map(|link| link.point);
    // A sheet may have each triangle twice, to show from both sides.
    let open_edges = |point: PointId| {
        neighbours(point).filter_map(move |next| {
            let mut apexes = apexes(surface, [point, next]);
            let apex = apexes.next()?;
            apexes.all(|other| surface.meet(other, apex)).then_some((surface.position(point), [point, next]))
        })
    };
    let tree = places(each_point().flat_map_iter(open_edges).collect::<Vec<_>>().into_iter());
    let across_from = |other: PointId| {
        let borders = within(&tree, surface.position(other), surface.same_place());
        borders.filter(move |&[point, _]| differ(weights, [point, other])).map(move |border| {
            ([border[0], other], neighbours(other).any(|end| continue_each_other(surface, border, [other, end])))
        })
    };
    let touching: Vec<(Pair, bool)> = each_point().flat_map_iter(across_from).collect();
    let backs = backs::parted(surface, &Vec::from_iter(touching.iter().map(|touch| touch.0)));
    let seams = touching.into_iter().filter_map(|(pair, continues)| continues.then_some(pair));
    Joins::new(seams.chain(backs).filter(|&pair| differ(weights, pair) && may_join(pair)).map(Vec::from))
}

pub(crate) fn differ(weights: &WeightTable, [a, b]: Pair) -> bool {
    row::difference(weights.row(a), weights.row(b)) > 1e-5
}

/// Whether two edges that start in one place end in one too, with other triangles. Copies of one triangle lie on each
/// other, and do not continue each other.
pub(super) fn continue_each_other(surface: &Surface, ours: Pair, theirs: Pair) -> bool {
    surface.meet(ours[1], theirs[1])
        && !apexes(surface, ours).any(|apex| apexes(surface, theirs).any(|other| surface.meet(apex, other)))
}

/// The third corners of the triangles along an edge.
fn apexes(surface: &Surface, [a, b]: Pair) -> impl Iterator<Item = PointId> {
    let corners = surface.triangles_along(a, b).flat_map(|triangle| surface.corners(triangle));
    corners.filter(move |corner| ![a, b].contains(corner))
}

/// Whether a morph parts the two, as it does lips: they may be meant to open.
pub(crate) fn morph_apart(surface: &Surface, [a, b]: Pair) -> bool {
    let is_in = |ours: PointId, theirs: PointId| {
        surface.morphs.get(ours.index()).iter().all(|our| {
            let offsets = surface.morphs.get(theirs.index()).iter().map(|their| their.offset);
            offsets.chain([glam::Vec3::ZERO]).any(|offset| offset.distance(our.offset) < MORPHED_APART * surface.size())
        })
    };
    !is_in(a, b) || !is_in(b, a)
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
