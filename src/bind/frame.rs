//! Units in which a character's size is 1, so that no length depends on its scale or its place.

use glam::{DVec3, Vec3};

use crate::base::Bounds;
use crate::base::geometry::Plane;

/// Makes the size of a standing human about the diagonal of its box.
const SPREADS_PER_SIZE: f64 = 4.5;

#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub centre: Vec3,
    pub size: f32,
}

impl Frame {
    /// From the spread of the area about its centre. Unlike a box, that stays the same when the
    /// character is turned or subdivided.
    pub fn of(triangles: impl Iterator<Item = [Vec3; 3]> + Clone) -> Self {
        let bounds = Bounds::of(triangles.clone().flatten());
        let origin = bounds.centre().as_dvec3();
        let (mut area, mut first, mut second) = (0.0, DVec3::ZERO, 0.0);
        for corners in triangles {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3() - origin);
            let share = (b - a).cross(c - a).length();
            area += share;
            first += (a + b + c) * (share / 3.0);
            second += [a, b, c, a + b + c].map(DVec3::length_squared).iter().sum::<f64>() * (share / 12.0);
        }
        let centre = first / area;
        let size = (SPREADS_PER_SIZE * (second / area - centre.length_squared()).sqrt()) as f32;
        if size.is_normal() {
            Self { centre: (origin + centre).as_vec3(), size }
        } else {
            Self {
                centre: bounds.centre(),
                size: Some(bounds.diagonal()).filter(|size| size.is_normal()).unwrap_or(1.0),
            }
        }
    }

    /// A plane of the scene in these units.
    pub fn plane(&self, plane: Plane) -> Plane {
        Plane { offset: -plane.height_of(self.centre) / self.size, ..plane }
    }

    /// A place of the scene in these units. A broken matrix can put a joint anywhere, so the
    /// result is kept where distances do not overflow.
    pub fn place(&self, position: Vec3) -> Vec3 {
        let place = (position - self.centre) / self.size;
        if place.is_finite() { place.clamp(Vec3::splat(-1e6), Vec3::splat(1e6)) } else { Vec3::splat(1e6) }
    }
}
