//! The neighbours that smoothing mixes a point with.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::{Canvas, Falloff};
use crate::base::places::{nearest, places};
use crate::base::{Bounds, PointId};
use crate::surface::Link;

pub(super) type Ring = SmallVec<[Link; 16]>;

/// A point's links and area, and those of the points joined to it.
pub(super) fn ring_and_area(canvas: &Canvas, point: PointId) -> (Ring, f32) {
    let (mut ring, area) = own_ring_and_area(canvas, point);
    // As stiff as a whole ring, and the same from both ends.
    ring.extend(canvas.posed.joins.members(point).skip(1).map(|point| Link { point, strength: 4.0 }));
    (ring, area)
}

/// With symmetry on they are averaged with its twin's, because the two halves of a symmetric mesh are
/// seldom triangulated alike.
fn own_ring_and_area(canvas: &Canvas, point: PointId) -> (Ring, f32) {
    let adjacency = canvas.posed.surface.adjacency();
    let Some((mirror, twin)) = canvas.mirror.and_then(|mirror| Some((mirror, mirror.mutual(point)?))) else {
        return (Ring::from_slice(adjacency.links(point)), adjacency.area(point));
    };
    let halved = |link: &Link| Link { strength: link.strength / 2.0, ..*link };
    let own = adjacency
        .links(point)
        .iter()
        .map(|link| if mirror.mutual(link.point).is_some() { halved(link) } else { *link });
    let borrowed = adjacency
        .links(twin)
        .iter()
        .filter_map(|link| Some(Link { point: mirror.mutual(link.point)?, ..halved(link) }));
    (own.chain(borrowed).collect(), adjacency.area(point).midpoint(adjacency.area(twin)))
}

/// Links each of the points to the nearest of them on every other piece within `reach`, at the bind
/// pose. Each link is given from both ends, by places in `points`.
pub(super) fn bridges(canvas: &Canvas, points: &[PointId], reach: f32) -> Vec<(usize, (u32, f64))> {
    let (surface, mut pieces) = (canvas.posed.surface, BTreeMap::<usize, Vec<usize>>::new());
    let position = |place: usize| surface.position(points[place]);
    (0..points.len()).for_each(|place| pieces.entry(surface.adjacency().piece(points[place])).or_default().push(place));
    let mut bridges = Vec::new();
    for (&piece, members) in &pieces {
        let (bounds, tree) = (
            Bounds::of(members.iter().map(|&place| position(place))),
            places(members.iter().map(|&place| (position(place), place))),
        );
        let others = pieces.iter().filter(|other| *other.0 != piece).flat_map(|other| other.1);
        for &from in others.filter(|&&from| bounds.distance_to(position(from)) < reach) {
            let Some(to) = nearest(&tree, position(from)) else { continue };
            let strength = f64::from(Falloff::Smooth.at(position(from).distance(position(to)) / reach));
            if strength > 0.0 {
                bridges.extend([(from, (to as u32, strength)), (to, (from as u32, strength))]);
            }
        }
    }
    bridges
}
