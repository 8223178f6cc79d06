//! Which points are neighbours, how strongly, and which connected piece each lies on.

use rayon::prelude::*;
use smallvec::SmallVec;

use super::Surface;
use crate::base::{Groups, PointId, Sets, TriangleId};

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
        let links = Groups::from_fn(surface.point_count(), |point| surface.ring(PointId::new(point)));
        let areas = (0..surface.point_count()).into_par_iter().map(|point| surface.area(PointId::new(point))).collect();
        let (pieces, piece_count) = surface.pieces();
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

/// These work out what [`Adjacency`] keeps, for those who need too little of it to pay for the rest.
impl Surface {
    pub fn ring(&self, point: PointId) -> SmallVec<[Link; 16]> {
        let (mut links, here) = (SmallVec::<[Link; 16]>::new(), self.position(point));
        for &triangle in self.triangles_at(point) {
            let others = self.corners_after(triangle, point);
            let (next, last) = (self.position(others[0]), self.position(others[1]));
            let doubled_area = (next - here).cross(last - here).length();
            for (neighbour, end, apex) in [(others[0], next, last), (others[1], last, next)] {
                let cotangent = (here - apex).dot(end - apex) / doubled_area;
                links.push(Link {
                    point: neighbour,
                    strength: if cotangent.is_finite() { cotangent / 2.0 } else { 0.0 },
                });
            }
        }
        links.sort_by_key(|link| link.point);
        links.dedup_by(|next, kept| (next.point == kept.point).then(|| kept.strength += next.strength).is_some());
        links.iter_mut().for_each(|link| link.strength = link.strength.clamp(COTANGENT_RANGE.0, COTANGENT_RANGE.1));
        links
    }

    pub fn area(&self, point: PointId) -> f32 {
        let third = |&triangle: &TriangleId| {
            let [a, b, c] = self.corners(triangle);
            (self.position(b) - self.position(a)).cross(self.position(c) - self.position(a)).length() / 6.0
        };
        self.triangles_at(point).iter().map(third).fold(0.0, |sum, third| sum + third)
    }

    /// The connected piece of each point, numbered by their first points, and how many there are.
    pub fn pieces(&self) -> (Vec<u32>, usize) {
        let mut sets = Sets::new(self.point_count());
        for [a, b, c] in &self.triangles {
            sets.join(a.index(), b.index());
            sets.join(a.index(), c.index());
        }
        sets.numbered(|_| true)
    }
}
