//! Matches the points that lie on the source itself, as most do when a mesh was only edited.
//!
//! Several sheets may pass through one place, such as closed lips or touching plates, each with
//! values of its own. A point belongs to the one that its own triangles lie along.

use glam::Vec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::correspondence::Placed;
use super::frame::Frame;
use super::nearest::{Face, Faces, Spot};
use super::parts::loose_points;
use crate::base::{PointId, least};
use crate::surface::Surface;

/// As shares of the size: a point this near lies on the source, and one this near to a corner is it.
pub const ON_SURFACE: f32 = 2e-5;
const ON_CORNER: f32 = 2e-6;
const MOST_RIVALS: usize = 64;
const MOST_OWN_TRIANGLES: usize = 8;

pub struct Coincidence<'a> {
    source: Placed<'a>,
    target: Placed<'a>,
    frame: &'a Frame,
    faces: &'a Faces,
    /// For source and target, the number that the file gives each point's first vertex.
    numbers: [Vec<u32>; 2],
    /// The source's points that no triangle uses, by the bits of their positions.
    loose: FxHashMap<[u32; 3], SmallVec<[PointId; 1]>>,
}

impl<'a> Coincidence<'a> {
    pub fn new(source: Placed<'a>, target: Placed<'a>, frame: &'a Frame, faces: &'a Faces) -> Self {
        let mut loose = FxHashMap::<_, SmallVec<_>>::default();
        for point in loose_points(source.surface, source.parts) {
            loose.entry(bits(source.positions[point.index()])).or_default().push(point);
        }
        Self { source, target, frame, faces, numbers: [source.surface, target.surface].map(vertex_numbers), loose }
    }

    /// The place on the source that a point of the target lies on, if there is one.
    pub fn spot_of(&self, point: PointId) -> Option<Spot> {
        let place = self.place(point);
        if let Some(twin) = self.loose_twin(point) {
            return Some(Spot { corners: [twin.0; 3], shares: Vec3::X, place, gap: 0.0 });
        }
        let near = self.faces.within(place, ON_SURFACE).take(MOST_RIVALS);
        let rivals: SmallVec<[(&Face, Spot); 8]> = near.map(|face| (face, snapped(face, place))).collect();
        let &(_, first) = rivals.first()?;
        let points = |spot: &Spot| spot.corner_shares().map(|(corner, _)| corner);
        if rivals.iter().all(|(_, spot)| points(spot).eq(points(&first))) {
            return Some(first);
        }
        least(rivals, |(face, spot)| self.unlikeness(point, face, spot)).map(|(_, spot)| spot)
    }

    fn place(&self, point: PointId) -> Vec3 {
        self.frame.place(self.target.positions[point.index()])
    }

    fn loose_twin(&self, point: PointId) -> Option<PointId> {
        let is_loose = self.target.surface.triangles_at(point).is_empty();
        let twins = self.loose.get(&bits(self.target.positions[point.index()])).filter(|_| is_loose)?;
        twins.iter().copied().min_by_key(|&twin| !self.has_same_number(twin, point))
    }

    fn has_same_number(&self, source: PointId, target: PointId) -> bool {
        self.numbers[0][source.index()] == self.numbers[1][target.index()]
    }

    /// Shape decides. Between sheets of one shape, the part's name does, then the vertex's number.
    fn unlikeness(&self, point: PointId, face: &Face, spot: &Spot) -> f32 {
        let (source, target, place) = (self.source.surface, self.target.surface, self.place(point));
        let misfit = |&triangle| {
            let own = Face { corners: [0; 3], places: target.corners(triangle).map(|corner| self.place(corner)) };
            let step = (own.places.iter().sum::<Vec3>() / 3.0 - place) / 4.0;
            let off = face.spot_nearest(place + step).gap / step.length().max(ON_CORNER);
            off + 1.0 - own.normal().dot(face.normal())
        };
        let shape = target.triangles_at(point).iter().take(MOST_OWN_TRIANGLES).map(misfit).fold(4.0, f32::min);
        let corner = PointId(spot.corners[spot.shares.max_position()]);
        let is_named_alike = source
            .parts_at(corner)
            .any(|theirs| target.parts_at(point).any(|ours| target.part(ours).name == source.part(theirs).name));
        let is_corner = spot.shares.max_element() == 1.0;
        let faults = [(!is_corner, 0.3), (!is_named_alike, 0.1), (!self.has_same_number(corner, point), 0.02)];
        shape + 0.5 * spot.gap / ON_SURFACE + faults.iter().filter(|fault| fault.0).map(|fault| fault.1).sum::<f32>()
    }
}

fn bits(position: Vec3) -> [u32; 3] {
    position.to_array().map(f32::to_bits)
}

fn vertex_numbers(surface: &Surface) -> Vec<u32> {
    let mut numbers = vec![u32::MAX; surface.point_count()];
    for (point, vertex) in surface.pools.iter().flat_map(|pool| pool.points.iter().zip(0..)) {
        numbers[point.index()] = numbers[point.index()].min(vertex);
    }
    numbers
}

/// The nearest spot, moved onto a corner if it is within rounding of one.
fn snapped(face: &Face, place: Vec3) -> Spot {
    let gaps = Vec3::from(face.places.map(|corner| corner.distance(place)));
    let corner = gaps.min_position();
    match gaps[corner] <= ON_CORNER {
        true => {
            Spot { corners: face.corners, shares: Vec3::AXES[corner], place: face.places[corner], gap: gaps[corner] }
        }
        false => face.spot_nearest(place),
    }
}
