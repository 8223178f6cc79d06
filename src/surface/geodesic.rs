//! Distance along the posed skin.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::{Hit, Posed};
use crate::base::PointId;
use crate::base::geometry::distance_to_segment;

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
        let mut visits = FxHashMap::<PointId, Visit>::default();
        // The bits of a float that is not negative sort as it does.
        let mut front = BinaryHeap::<Reverse<(u32, PointId)>>::new();
        for corner in from.corners {
            let position = self.position(corner, from.part);
            let distance = position.distance(from.position);
            visits.insert(corner, Visit { position, distance });
            front.push(Reverse((distance.to_bits(), corner)));
        }
        while let Some(Reverse((bits, point))) = front.pop() {
            let here = visits[&point];
            if here.distance.to_bits() != bits {
                continue;
            }
            for &joined in self.joins.group(point) {
                if visits.get(&joined).is_none_or(|known| here.distance < known.distance) {
                    visits.insert(joined, here);
                    front.push(Reverse((bits, joined)));
                }
            }
            for &triangle in self.surface.triangles_at(point) {
                let part = self.surface.part_of(triangle);
                let is_other_instance = part != from.part
                    && self.surface.binding_at(point).is_shared
                    && self.surface.part(part).node != self.surface.part(from.part).node;
                if is_other_instance || !self.part_states[part.index()].is_solid() || self.has_hidden_corner(triangle) {
                    continue;
                }
                let [a, b, c] = self.surface.corners(triangle);
                let others = if a == point {
                    [b, c]
                } else if b == point {
                    [c, a]
                } else {
                    [a, b]
                };
                let seen = others.map(|other| {
                    let unseen = || Visit { position: self.position(other, part), distance: f32::INFINITY };
                    *visits.entry(other).or_insert_with(unseen)
                });
                for (other, there, beside) in [(others[0], seen[0], seen[1]), (others[1], seen[1], seen[0])] {
                    let distance = across(here, beside, there.position);
                    // A long edge can pass through the brush with both its ends outside.
                    let matters = || distance_to_segment(from.position, here.position, there.position) < radius;
                    if distance < there.distance * IMPROVEMENT && matters() {
                        visits.insert(other, Visit { distance, ..there });
                        front.push(Reverse((distance.to_bits(), other)));
                    }
                }
            }
        }
        visits.into_iter().map(|(point, visit)| (point, visit.distance)).filter(|found| found.1 < radius).collect()
    }
}

/// The distance at the third corner of a triangle. Laid flat, the distances at `a` and `b` fix
/// where the source would be; if the straight line from there misses their edge, go by `a`.
fn across(a: Visit, b: Visit, third: Vec3) -> f32 {
    let by_edge = a.distance + a.position.distance(third);
    let base = a.position.distance(b.position);
    if !b.distance.is_finite() || base == 0.0 {
        return by_edge;
    }
    let along = (b.position - a.position) / base;
    let offset = third - a.position;
    let target = Vec2::new(offset.dot(along), offset.reject_from_normalized(along).length());
    let x = (a.distance * a.distance - b.distance * b.distance + base * base) / (2.0 * base);
    let source = Vec2::new(x, -(a.distance * a.distance - x * x).sqrt());
    let crossing = source.x + (target.x - source.x) * source.y / (source.y - target.y);
    if (0.0..=base).contains(&crossing) { by_edge.min(source.distance(target)) } else { by_edge }
}
