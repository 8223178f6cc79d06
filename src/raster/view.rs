//! Where a picture is taken from, and the nearest view that holds some places.

use glam::{Mat3, Vec2, Vec3, Vec4};

use crate::anatomy::Orientation;

/// The tangent of half the vertical field of view: a long lens, which keeps proportions.
pub const HALF_VIEW: f32 = 0.25;

/// A direction to look from, in radians. Zero is the character's front; yaw goes round to its left, and pitch above it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bearing {
    pub yaw: f32,
    pub pitch: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub target: Vec3,
    pub bearing: Bearing,
    /// From the target to the eye, in the scene's units.
    pub distance: f32,
}

impl Bearing {
    pub const fn degrees(yaw: f32, pitch: f32) -> Self {
        Self { yaw: yaw.to_radians(), pitch: pitch.to_radians() }
    }

    /// The columns are the picture's right, its up, and the way toward the eye.
    pub fn axes(self, orientation: Orientation) -> Mat3 {
        orientation.axes() * Mat3::from_rotation_y(self.yaw) * Mat3::from_rotation_x(-self.pitch)
    }
}

impl View {
    pub fn eye(&self, orientation: Orientation) -> Vec3 {
        self.target + self.bearing.axes(orientation).z_axis * self.distance
    }
}

/// Gathers places, of one pose or of many, and keeps only the four planes that enclose them.
#[derive(Clone, Copy, Debug)]
pub struct Framing {
    bearing: Bearing,
    axes: Mat3,
    /// The tangents of the half angles that the places may fill.
    slopes: Vec2,
    /// How far out the right, top, left and bottom planes lie.
    reach: Vec4,
    nearest: f32,
}

impl Framing {
    /// The share of the picture that the places take.
    const FILL: f32 = 0.9;

    pub fn new(bearing: Bearing, orientation: Orientation, aspect: f32) -> Self {
        let (axes, slopes) = (bearing.axes(orientation), Vec2::new(aspect, 1.0) * HALF_VIEW * Self::FILL);
        Self { bearing, axes, slopes, reach: Vec4::NEG_INFINITY, nearest: f32::NEG_INFINITY }
    }

    pub fn with(mut self, place: Vec3) -> Self {
        let seen = self.axes.transpose() * place;
        if seen.is_finite() {
            let (across, lean) = (seen.truncate(), self.slopes * seen.z);
            self.reach = self.reach.max(Vec4::from((lean + across, lean - across)));
            self.nearest = self.nearest.max(seen.z);
        }
        self
    }

    pub fn union(self, other: Self) -> Self {
        Self { reach: self.reach.max(other.reach), nearest: self.nearest.max(other.nearest), ..self }
    }

    pub fn view(&self) -> View {
        let (high, low) = (Vec2::new(self.reach.x, self.reach.y), Vec2::new(self.reach.z, self.reach.w));
        let eye_depth = ((high + low) / (2.0 * self.slopes)).max_element();
        let target = self.axes * ((high - low) / 2.0).extend(self.nearest);
        let distance = Some(eye_depth - self.nearest).filter(|distance| distance.is_normal() && *distance > 0.0);
        let target = if target.is_finite() { target } else { Vec3::ZERO };
        View { target, bearing: self.bearing, distance: distance.unwrap_or(1.0) }
    }
}
