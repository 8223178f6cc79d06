//! Closes the seams that the old weights left open.
//!
//! Vertices are one point only if their weights agree, and the weights about to be replaced may be
//! noise. So points in one place are joined here if both lie on an open border. Closed lips and
//! touching plates have no border there, and stay apart.

use glam::Vec3;

use crate::base::places::{self, within};
use crate::base::sorted;
use crate::base::{Groups, PointId, Sets};
use crate::surface::Surface;

/// As a share of the size.
const TOLERANCE: f32 = 1e-5;
/// Keeps a heap of points in one spot from taking quadratic time.
const MOST_COMPARED: usize = 64;

/// The edges that no triangle runs back along, each as its own triangle runs along it.
pub fn borders(count: usize, triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let edges = triangles.iter().flat_map(|&[a, b, c]| [(a as usize, b), (b as usize, c), (c as usize, a)]);
    let ends = Groups::collect(count, edges);
    let times = |ends: &[u32], end: u32| ends.iter().filter(|&&other| other == end).count();
    let mut borders = Vec::new();
    for (from, own) in (0..).zip(ends.iter()) {
        let is_open = |&(place, &to): &(usize, &u32)| times(&own[..=place], to) > times(ends.get(to as usize), from);
        borders.extend(own.iter().enumerate().filter(is_open).map(|(_, &to)| [from, to]));
    }
    borders
}

/// Joins the points that lie on each other along borders or at the ends of an edge, unless a morph parts them.
/// `size` is the length in the scene that is 1 in `places`.
pub fn close(surface: &Surface, triangles: &[[u32; 3]], places: &[Vec3], size: f32) -> Sets {
    let rim: Vec<u32> = sorted(borders(places.len(), triangles).into_iter().flatten());
    let tree = places::places(rim.iter().map(|&point| (places[point as usize], PointId(point))));
    let travel = |point: PointId| surface.morphs.get(point.index()).iter().map(|morph| morph.offset).sum::<Vec3>();
    let mut sets = Sets::new(places.len());
    let across = rim.into_iter().map(PointId).flat_map(|point| {
        within(&tree, places[point.index()], TOLERANCE).take(MOST_COMPARED).map(move |other| (point, other))
    });
    let edges = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).map(|(a, b)| (PointId(a), PointId(b)));
    let vanishing = edges.filter(|(a, b)| places[a.index()].distance_squared(places[b.index()]) <= TOLERANCE.powi(2));
    for (point, other) in across.chain(vanishing) {
        if travel(point).distance(travel(other)) <= 100.0 * TOLERANCE * size {
            sets.join(point.index(), other.index());
        }
    }
    sets
}
