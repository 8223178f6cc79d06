//! Axis-aligned boxes.

use glam::Vec3;

use super::geometry::Ray;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::with)
    }

    pub fn with(self, point: Vec3) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn centre(&self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { (self.min + self.max) / 2.0 }
    }

    pub fn extent(&self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.max - self.min }
    }

    pub fn diagonal(&self) -> f32 {
        self.extent().length()
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn corners(self) -> impl Iterator<Item = Vec3> {
        (0..8).map(move |bits| {
            let high = glam::BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            Vec3::select(high, self.max, self.min)
        })
    }

    pub fn distance_to(&self, point: Vec3) -> f32 {
        point.distance(point.max(self.min).min(self.max))
    }

    /// How far along `ray` it enters the box; zero from inside.
    pub fn entered_by(&self, ray: &Ray) -> Option<f32> {
        let (mut near, mut far) = (0.0_f32, f32::INFINITY);
        for axis in 0..3 {
            let (origin, step) = (ray.origin[axis], ray.direction[axis]);
            if step == 0.0 {
                if origin < self.min[axis] || origin > self.max[axis] {
                    return None;
                }
                continue;
            }
            let (a, b) = ((self.min[axis] - origin) / step, (self.max[axis] - origin) / step);
            near = near.max(a.min(b));
            far = far.min(a.max(b));
        }
        (near <= far * (1.0 + 1e-6)).then_some(near)
    }
}
