//! Local coordinates that follow a limb.

use glam::{Mat3, Quat, Vec3};

/// An origin and three axes: along the limb, up from it, and to its side.
#[derive(Clone, Copy)]
pub struct Frame {
    pub origin: Vec3,
    along: Vec3,
    up: Vec3,
    side: Vec3,
}

impl Frame {
    /// `up` is only a hint: it is made perpendicular to `along`.
    pub fn new(origin: Vec3, along: Vec3, up: Vec3) -> Self {
        let along = along.normalize();
        let side = along.cross(up).normalize();
        Self { origin, along, up: side.cross(along), side }
    }

    pub fn point(&self, along: f32, up: f32, side: f32) -> Vec3 {
        self.origin + self.along * along + self.up * up + self.side * side
    }

    /// A frame whose origin, direction and up hint are given in this frame's coordinates.
    pub fn child(&self, origin: [f32; 3], along: [f32; 3], up: [f32; 3]) -> Self {
        let axes = Mat3::from_cols(self.along, self.up, self.side);
        let world = |local| axes * Vec3::from_array(local);
        Self::new(self.origin + world(origin), world(along), world(up))
    }

    /// The frame `distance` further on, turned downwards by the slope `droop`.
    pub fn advanced(&self, distance: f32, droop: f32) -> Self {
        self.child([distance, 0.0, 0.0], [1.0, -droop, 0.0], [0.0, 1.0, 0.0])
    }

    pub fn distance_along(&self, point: Vec3) -> f32 {
        (point - self.origin).dot(self.along)
    }

    /// The rotation of a bone in this frame: Y along the limb, as riggers expect, and Z up.
    pub fn bone_rotation(&self) -> Quat {
        Quat::from_mat3(&Mat3::from_cols(self.side, self.along, self.up)).normalize()
    }
}

/// The reflection across the character's centre plane. Zero stays positive zero.
pub fn mirrored(vector: Vec3) -> Vec3 {
    vector.with_x(0.0 - vector.x)
}
