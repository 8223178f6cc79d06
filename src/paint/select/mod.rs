//! The ways to find points to select.

mod outline;

use rayon::prelude::*;
use serde::Deserialize;

pub use outline::within_outline;

use super::Falloff;
use super::front::Front;
use crate::base::geometry::distance_to_segment;
use crate::base::{PartId, PointId, least};
use crate::surface::{Hit, Posed, Surface};

/// How much a click takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    #[default]
    Point,
    Loop,
    Piece,
    Part,
    Material,
}

/// For each point of the surface, whether it is one of these.
pub fn flags(surface: &Surface, points: impl IntoIterator<Item = PointId>) -> Vec<bool> {
    let mut flags = vec![false; surface.point_count()];
    points.into_iter().for_each(|point| flags[point.index()] = true);
    flags
}

pub fn nearest_point(posed: &Posed, hit: &Hit) -> PointId {
    least(hit.corners, |&corner| posed.position(corner, hit.part).distance(hit.position)).unwrap_or(hit.corners[0])
}

pub fn at(posed: &Posed, hit: &Hit, extent: Extent) -> Vec<bool> {
    let surface = posed.surface;
    match extent {
        Extent::Point => flags(surface, posed.joins.members(nearest_point(posed, hit))),
        Extent::Loop => {
            let sides = (0..3).map(|side| [hit.corners[side], hit.corners[(side + 1) % 3]]);
            let gap = |&[a, b]: &[PointId; 2]| {
                distance_to_segment(hit.position, posed.position(a, hit.part), posed.position(b, hit.part))
            };
            let edge = least(sides.filter(|&side| !surface.quads().is_diagonal(surface, side)), gap);
            flags(surface, edge.into_iter().flat_map(|edge| surface.quads().edge_loop(surface, edge)))
        }
        Extent::Piece => connected(posed, hit.corners),
        Extent::Part => of_parts(surface, |part| part == hit.part),
        Extent::Material => of_parts(surface, |part| surface.part(part).material == surface.part(hit.part).material),
    }
}

pub fn of_parts(surface: &Surface, is_chosen: impl Fn(PartId) -> bool) -> Vec<bool> {
    let triangles = PartId::range(surface.parts.len())
        .filter(|&part| is_chosen(part))
        .flat_map(|part| surface.part(part).triangle_ids.clone());
    flags(surface, triangles.flat_map(|triangle| surface.triangles[triangle as usize]))
}

/// All that hangs together with the seeds. Hidden points cut a piece apart.
pub fn connected(posed: &Posed, seeds: impl IntoIterator<Item = PointId>) -> Vec<bool> {
    let mut pending: Vec<PointId> = seeds.into_iter().collect();
    let mut found = flags(posed.surface, pending.iter().copied());
    while let Some(point) = pending.pop() {
        let shown = posed.neighbours(point).filter(|&next| !posed.is_hidden(next));
        pending.extend(shown.filter(|next| !std::mem::replace(&mut found[next.index()], true)));
    }
    found
}

/// Each share becomes the largest in the point's ring or, to shrink, the smallest.
pub fn grown(posed: &Posed, shares: &[f32], shrinks: bool) -> Vec<f32> {
    let pick = if shrinks { f32::min } else { f32::max };
    let around = |point: usize| {
        let shown = posed.neighbours(PointId::new(point)).filter(|&next| !posed.is_hidden(next));
        shown.map(|next| shares[next.index()]).fold(shares[point], pick)
    };
    (0..shares.len()).into_par_iter().map(around).collect()
}

/// The shares with an edge that fades out over `width`, measured along the skin at the bind pose.
pub fn softened(posed: &Posed, shares: &[f32], width: f32) -> Vec<f32> {
    let mut distances = vec![width; shares.len()];
    let mut front = Front::new();
    let core = shares.iter().copied().fold(0.0, f32::max) / 2.0;
    for point in posed.surface.point_ids().filter(|point| shares[point.index()] > core) {
        distances[point.index()] = 0.0;
        front.push(0.0, point);
    }
    while let Some((so_far, point)) = front.pop() {
        for next in posed.neighbours(point).filter(|&next| !posed.is_hidden(next)) {
            let distance = so_far + posed.surface.position(point).distance(posed.surface.position(next));
            if distance < distances[next.index()] {
                distances[next.index()] = distance;
                front.push(distance, next);
            }
        }
    }
    shares
        .iter()
        .zip(distances)
        .map(|(share, distance)| share.max(2.0 * core * Falloff::Smooth.at(distance / width)))
        .collect()
}
