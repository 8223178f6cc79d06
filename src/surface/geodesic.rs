//! Distance along the posed skin.

use std::hint::{black_box, select_unpredictable};

use glam::{Vec2, Vec3};

use super::buckets::Buckets;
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
    /// The points within `radius` of a place, measured along the skin, in rising order and with their distances.
    ///
    /// The front crosses triangles instead of following edges, so the brush is round whatever the
    /// triangulation.
    pub fn along_surface(&self, from: &Hit, radius: f32) -> Vec<(PointId, f32)> {
        let places = from.corners.map(|corner| self.position(corner, from.part));
        let farthest = places.iter().map(|place| place.distance(from.position)).fold(0.0, f32::max);
        let mut front = Front::new(farthest / 4.0);
        for (corner, position) in from.corners.into_iter().zip(places) {
            front.reach(corner, Visit { position, distance: position.distance(from.position) });
        }
        let is_all_open = self.is_all_editable() && !self.surface.binding_at(from.corners[0]).is_shared;
        while let Some((point, here)) = front.next() {
            for &joined in if self.joins.is_empty() { &[] } else { self.joins.group(point) } {
                if here.distance < front.visits.get_mut(joined).distance {
                    front.reach(joined, here);
                }
            }
            for &triangle in self.surface.triangles_at(point) {
                let is_other_instance = || {
                    self.surface.binding_at(point).is_shared
                        && self.surface.part(self.surface.part_of(triangle)).node != self.surface.part(from.part).node
                };
                if !is_all_open && (is_other_instance() || !self.is_solid(triangle)) {
                    continue;
                }
                let [next, last] = self.surface.corners_after(triangle, point);
                let mut seen = |other: PointId| {
                    let visit = front.visits.get_mut(other);
                    if visit.position.x.is_nan() {
                        // Asked for now, its triangles are in the cache when its turn comes.
                        let around = self.surface.triangles_at(other);
                        black_box([around[0], around[around.len() - 1]].map(|it| self.surface.corners(it)[0]));
                        visit.position = self.position(other, self.surface.part_of(triangle));
                    }
                    *visit
                };
                let (at_next, at_last) = (seen(next), seen(last));
                let mut offer = |other: PointId, there: Visit, distance: f32| {
                    // A long edge can pass through the brush with both its ends outside.
                    let passes_through = || {
                        here.distance + distance - here.position.distance(there.position) < 2.0 * radius
                            && distance_to_segment(from.position, here.position, there.position) < radius
                    };
                    if distance < there.distance * IMPROVEMENT && (here.distance < radius || passes_through()) {
                        front.reach(other, Visit { distance, ..there });
                    }
                };
                let is_next_nearer = at_next.distance <= at_last.distance;
                let [(near, at_near), (far, at_far)] = select_unpredictable(
                    is_next_nearer,
                    [(next, at_next), (last, at_last)],
                    [(last, at_last), (next, at_next)],
                );
                // A farther corner has its own turn later, with this one settled.
                if at_near.distance <= here.distance {
                    // Only at an obtuse corner can a path come out shorter than at the edge that it crosses.
                    let is_obtuse = || (here.position - at_far.position).dot(at_near.position - at_far.position) < 0.0;
                    if at_far.distance > here.distance || is_obtuse() {
                        offer(far, at_far, across(here, at_near, at_far.position));
                    }
                } else {
                    offer(near, at_near, here.distance + here.position.distance(at_near.position));
                    offer(far, at_far, here.distance + here.position.distance(at_far.position));
                }
            }
        }
        let reached = front.visits.iter().map(|(point, visit)| (point, visit.distance));
        reached.filter(|found| found.1 < radius).collect()
    }
}

struct Front {
    /// A point's position is NaN until it has been skinned.
    visits: PointMap<Visit>,
    queue: Buckets<PointId>,
}

impl Front {
    fn new(least: f32) -> Self {
        let visits = PointMap::new(Visit { position: Vec3::NAN, distance: f32::INFINITY });
        Self { visits, queue: Buckets::new(least) }
    }

    fn reach(&mut self, point: PointId, visit: Visit) {
        *self.visits.get_mut(point) = visit;
        self.queue.push(visit.distance, point);
    }

    /// The nearest point that has not been followed since it was last reached.
    fn next(&mut self) -> Option<(PointId, Visit)> {
        loop {
            let (distance, point) = self.queue.pop()?;
            let visit = *self.visits.get_mut(point);
            if visit.distance == distance {
                return Some((point, visit));
            }
        }
    }
}

/// The distance at the third corner of a triangle. Laid flat, the distances at `a` and `b` fix
/// where the source would be; if the straight line from there misses their edge, go by `a`.
fn across(a: Visit, b: Visit, third: Vec3) -> f32 {
    let (edge, offset) = (b.position - a.position, third - a.position);
    let (base, side) = (edge.length_squared(), offset.length_squared());
    let by_edge = a.distance + side.sqrt();
    if base == 0.0 {
        return by_edge;
    }
    // All in units of one over the edge's length, which spares dividing.
    let along = offset.dot(edge);
    let target = Vec2::new(along, (side * base - along * along).max(0.0).sqrt());
    let x = (a.distance * a.distance - b.distance * b.distance + base) / 2.0;
    let source = Vec2::new(x, -(a.distance * a.distance * base - x * x).sqrt());
    let is_crossed = (0.0..=base * (target.y - source.y)).contains(&source.perp_dot(target));
    if is_crossed { by_edge.min((source.distance_squared(target) / base).sqrt()) } else { by_edge }
}
