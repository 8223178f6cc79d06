//! From the scene to the pixels of one picture.

use glam::{DVec3, Mat3, Vec2, Vec3};

use super::view::{HALF_VIEW, View};
use crate::anatomy::Orientation;

pub struct Lens {
    pub width: usize,
    pub height: usize,
    pub eye: Vec3,
    /// The picture's right, its up, and the way toward the eye.
    pub axes: Mat3,
    /// The distance from the eye to the picture, in pixels.
    pub focal_length: f32,
}

/// A triangle as functions of the place in the picture. They hold for one that reaches behind the eye too,
/// so none has to be clipped.
pub struct Projected {
    /// Times (x, y, 1), each gives a corner's share divided by the depth.
    planes: [DVec3; 3],
}

impl Lens {
    pub fn new(view: &View, orientation: Orientation, [width, height]: [u32; 2]) -> Self {
        Self {
            width: width as usize,
            height: height as usize,
            eye: view.eye(orientation),
            axes: view.bearing.axes(orientation),
            focal_length: height as f32 / (2.0 * HALF_VIEW),
        }
    }

    /// The pixel's x and y times the depth, and the depth.
    pub fn project(&self, place: Vec3) -> Vec3 {
        let seen = self.axes.transpose() * (place - self.eye);
        let centre = Vec2::new(self.width as f32, self.height as f32) / 2.0;
        (Vec2::new(seen.x, -seen.y) * self.focal_length - centre * seen.z).extend(-seen.z)
    }
}

impl Projected {
    /// None for a triangle that is seen edge on.
    pub fn new(corners: [Vec3; 3]) -> Option<Self> {
        // The triangles of a dense mesh are too small for single precision.
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        let volume = a.dot(b.cross(c));
        volume.is_normal().then(|| Self { planes: [b.cross(c), c.cross(a), a.cross(b)].map(|plane| plane / volume) })
    }

    /// The corners' shares over the depth. None is negative inside the triangle, and their sum is the nearness.
    #[inline(always)]
    pub fn at(&self, x: f64, y: f64) -> DVec3 {
        let [a, b, c] = &self.planes;
        DVec3 { x: a.x * x + a.y * y + a.z, y: b.x * x + b.y * y + b.z, z: c.x * x + c.y * y + c.z }
    }

    /// The corners' shares of a place inside.
    pub fn shares(&self, x: f64, y: f64) -> Vec3 {
        let over_depth = self.at(x, y).max(DVec3::ZERO);
        (over_depth / over_depth.element_sum()).as_vec3()
    }
}
