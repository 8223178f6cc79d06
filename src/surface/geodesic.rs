//! Distance along the posed skin.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec3};

use super::{Hit, Posed};
use crate::base::PointId;
use crate::base::geometry::distance_to_segment;
use crate::weights::PointMap;

/// A path must be shorter by this factor to be followed again.
const IMPROVEMENT: f32 = 0.999;

#[derive(Clone, Copy)]
struct Visit {
    position: Vec3,
    distance: f32,
}

impl Posed<'_> {
    /// The points within `radius` of a place, measured along the skin, with their distances.
    ///
    /// The front crosses triangles instead of following edges, so the brush is round whatever the
    /// triangulation.
    pub fn along_surface(&self, from: &Hit, radius: f32) -> Vec<(PointId, f32)> {
        let mut front = Front::new();
        for corner in from.corners {
            let position = self.position(corner, from.part);
            front.reach(corner, Visit { position, distance: position.distance(from.position) });
        }
        let is_all_open = self.is_all_editable() && !self.surface.binding_at(from.corners[0]).is_shared;
        while let Some((point, here)) = front.next() {
            for &joined in if self.joins.is_empty() { &[] } else { self.joins.group(point) } {
                if here.distance < front.visits.get_mut(joined).distance {
                    front.reach(joined, here);
                }
            }
            let is_inside = here.position.distance(from.position) < radius;
            for &triangle in self.surface.triangles_at(point) {
                let part = self.surface.part_of(triangle);
                let is_other_instance = || {
                    self.surface.binding_at(point).is_shared
                        && self.surface.part(part).node != self.surface.part(from.part).node
                };
                let is_closed = || !self.part_states[part.index()].is_solid() || self.has_hidden_corner(triangle);
                if !is_all_open && (is_other_instance() || is_closed()) {
                    continue;
                }
                let [next, last] = self.surface.corners_after(triangle, point);
                let mut seen = |other: PointId| {
                    let visit = front.visits.get_mut(other);
                    if visit.position.x.is_nan() {
                        visit.position = self.position(other, part);
                    }
                    *visit
                };
                let (at_next, at_last) = (seen(next), seen(last));
                for (other, there, beside) in [(next, at_next, at_last), (last, at_last, at_next)] {
                    if there.distance <= here.distance.min(beside.distance) {
                        continue;
                    }
                    let distance = across(here, beside, there.position);
                    // A long edge can pass through the brush with both its ends outside.
                    let matters =
                        || is_inside || distance_to_segment(from.position, here.position, there.position) < radius;
                    if distance < there.distance * IMPROVEMENT && matters() {
                        front.reach(other, Visit { distance, ..there });
                    }
                }
            }
        }
        let reached = front.reached.iter().map(|&point| (point, front.visits.get_mut(point).distance));
        reached.filter(|found| found.1 < radius).collect()
    }
}

struct Front {
    /// A point's position is NaN until it has been skinned.
    visits: PointMap<Visit>,
    /// A distance's bits, which sort as it does since it is not negative, and then its point.
    queue: BinaryHeap<Reverse<u64>>,
    reached: Vec<PointId>,
}

impl Front {
    fn new() -> Self {
        let visits = PointMap::new(Visit { position: Vec3::NAN, distance: f32::INFINITY });
        Self { visits, queue: BinaryHeap::new(), reached: Vec::new() }
    }

    fn reach(&mut self, point: PointId, visit: Visit) {
        let former = std::mem::replace(self.visits.get_mut(point), visit);
        self.reached.extend(former.distance.is_infinite().then_some(point));
        self.queue.push(Reverse(u64::from(visit.distance.to_bits()) << 32 | u64::from(point.0)));
    }

    /// The nearest point that has not been followed since it was last reached.
    fn next(&mut self) -> Option<(PointId, Visit)> {
        loop {
            let Reverse(key) = self.queue.pop()?;
            let (point, bits) = (PointId(key as u32), (key >> 32) as u32);
            if self.visits.get_mut(point).distance.to_bits() == bits {
                return Some((point, *self.visits.get_mut(point)));
            }
        }
    }
}

/// The distance at the third corner of a triangle. Laid flat, the distances at `a` and `b` fix
/// where the source would be; if the straight line from there misses their edge, go by `a`.
fn across(a: Visit, b: Visit, third: Vec3) -> f32 {
    let (edge, offset) = (b.position - a.position, third - a.position);
    let (base, by_edge) = (edge.length_squared(), a.distance + offset.length());
    // A farther `b` has its own turn later, with `a` settled.
    if b.distance > a.distance || base == 0.0 {
        return by_edge;
    }
    // All in units of one over the edge's length, which spares dividing.
    let target = Vec2::new(offset.dot(edge), offset.cross(edge).length());
    let x = (a.distance * a.distance - b.distance * b.distance + base) / 2.0;
    let source = Vec2::new(x, -(a.distance * a.distance * base - x * x).sqrt());
    let is_crossed = (0.0..=base * (target.y - source.y)).contains(&source.perp_dot(target));
    if is_crossed { by_edge.min((source.distance_squared(target) / base).sqrt()) } else { by_edge }
}
