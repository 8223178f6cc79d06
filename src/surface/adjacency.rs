//! Which points are neighbours, how strongly, and which connected piece each lies on.

use rayon::prelude::*;
use smallvec::SmallVec;

use super::Surface;
use crate::base::{Groups, PointId};

/// A cotangent outside these bounds comes from a sliver or an obtuse corner. Keeping every link
/// positive keeps a mean of weights between the least and the greatest of them.
const COTANGENT_RANGE: (f32, f32) = (0.02, 50.0);

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub point: PointId,
    /// The edge's cotangent weight: the same from both ends, and free of scale.
    pub strength: f32,
}

#[derive(Debug)]
pub struct Adjacency {
    links: Groups<Link>,
    areas: Vec<f32>,
    pieces: Vec<u32>,
    piece_count: usize,
}

impl Adjacency {
    pub(super) fn new(surface: &Surface) -> Self {
        const BATCH: usize = 1 << 16;
        let count = surface.point_count();
        let (mut links, mut areas) = (Groups::default(), Vec::with_capacity(count));
        for start in (0..count).step_by(BATCH) {
            let points = (start..count.min(start + BATCH)).into_par_iter();
            for (ring, area) in points.map(|point| ring(surface, PointId::new(point))).collect::<Vec<_>>() {
                links.push(&ring);
                areas.push(area);
            }
        }
        let (pieces, piece_count) = pieces(&links);
        Self { links, areas, pieces, piece_count }
    }

    pub fn links(&self, point: PointId) -> &[Link] {
        self.links.get(point.index())
    }

    /// The point's share of the surface at the bind pose.
    pub fn area(&self, point: PointId) -> f32 {
        self.areas[point.index()]
    }

    pub fn piece(&self, point: PointId) -> usize {
        self.pieces[point.index()] as usize
    }

    pub fn piece_count(&self) -> usize {
        self.piece_count
    }
}

fn ring(surface: &Surface, point: PointId) -> (SmallVec<[Link; 8]>, f32) {
    let mut links = SmallVec::<[Link; 8]>::new();
    let mut area = 0.0;
    for &triangle in surface.triangles_at(point) {
        let mut corners = surface.corners(triangle);
        let own = corners.iter().position(|&corner| corner == point).unwrap_or(0);
        corners.rotate_left(own);
        let [here, next, last] = corners.map(|corner| surface.position(corner));
        let doubled_area = (next - here).cross(last - here).length();
        area += doubled_area / 6.0;
        for (neighbour, end, apex) in [(corners[1], next, last), (corners[2], last, next)] {
            let cotangent = (here - apex).dot(end - apex) / doubled_area;
            links.push(Link { point: neighbour, strength: if cotangent.is_finite() { cotangent / 2.0 } else { 0.0 } });
        }
    }
    links.sort_by_key(|link| link.point);
    let merged = links.chunk_by(|a, b| a.point == b.point).map(|sides| {
        let strength: f32 = sides.iter().map(|side| side.strength).sum();
        Link { point: sides[0].point, strength: strength.clamp(COTANGENT_RANGE.0, COTANGENT_RANGE.1) }
    });
    (merged.collect(), area)
}

fn pieces(links: &Groups<Link>) -> (Vec<u32>, usize) {
    let mut pieces = vec![u32::MAX; links.len()];
    let mut count = 0;
    let mut pending = Vec::new();
    for seed in 0..links.len() {
        if pieces[seed] != u32::MAX {
            continue;
        }
        pieces[seed] = count;
        pending.push(seed);
        while let Some(point) = pending.pop() {
            for link in links.get(point) {
                if std::mem::replace(&mut pieces[link.point.index()], count) == u32::MAX {
                    pending.push(link.point.index());
                }
            }
        }
        count += 1;
    }
    (pieces, count as usize)
}
