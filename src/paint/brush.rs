//! The choices that shape a brush.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::geometry::smoothstep;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Mix,
    Add,
    Subtract,
    Scale,
}

impl Mode {
    /// What `weight` becomes under a dab of this `amount`, with the brush set to `target`.
    pub fn blend(self, weight: f32, target: f32, amount: f32) -> f32 {
        let blended = match self {
            Self::Mix if amount >= 1.0 => target,
            Self::Mix => weight + amount * (target - weight),
            Self::Add => weight + amount * target,
            Self::Subtract => weight - amount * target,
            Self::Scale => weight + amount * (weight * target - weight),
        };
        blended.clamp(0.0, 1.0)
    }

    /// The highest brush weight that makes sense.
    pub fn most_weight(self) -> f32 {
        if self == Self::Scale { 2.0 } else { 1.0 }
    }

    /// The mode and brush weight that paint the other way.
    pub fn inverse(self, target: f32) -> (Self, f32) {
        match self {
            Self::Mix => (Self::Mix, 1.0 - target),
            Self::Add => (Self::Subtract, target),
            Self::Subtract => (Self::Add, target),
            Self::Scale => (Self::Scale, 2.0 - target),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Falloff {
    #[default]
    Smooth,
    Linear,
    Sharp,
    Constant,
}

impl Falloff {
    /// From 1 at the centre to 0 at the rim, where `distance` is 1.
    pub fn at(self, distance: f32) -> f32 {
        let nearness = (1.0 - distance).clamp(0.0, 1.0);
        match self {
            Self::Smooth => smoothstep(nearness),
            Self::Linear => nearness,
            Self::Sharp => nearness * nearness,
            Self::Constant => f32::from(nearness > 0.0),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Footprint {
    /// Along the skin, so that a finger does not paint its neighbour.
    #[default]
    Surface,
    /// Every part in reach, so that cloth and body take one stroke.
    Sphere,
    /// The circle on the screen, at any depth.
    Through,
}

/// A camera, as far as tools that work on the screen need one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Of unit length.
    pub direction: Vec3,
    /// None for an orthographic view.
    pub eye: Option<Vec3>,
}

impl View {
    /// Where `place` appears on the picture plane through `anchor`; nowhere if behind the eye.
    pub fn flatten(&self, place: Vec3, anchor: Vec3) -> Option<Vec3> {
        let Some(eye) = self.eye else { return Some(place - self.direction * (place - anchor).dot(self.direction)) };
        let depth = (place - eye).dot(self.direction);
        (depth > 0.0).then(|| eye + (place - eye) * ((anchor - eye).dot(self.direction) / depth))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mode_follows_its_formula_within_0_and_1() {
        assert_eq!(Mode::Mix.blend(0.25, 0.75, 0.5), 0.5);
        assert_eq!(Mode::Add.blend(0.25, 0.5, 0.5), 0.5);
        assert_eq!(Mode::Subtract.blend(0.75, 0.5, 0.5), 0.5);
        assert_eq!(Mode::Scale.blend(0.25, 2.0, 0.5), 0.375);
        assert_eq!(Mode::Add.blend(0.75, 1.0, 1.0), 1.0);
        assert_eq!(Mode::Subtract.blend(0.25, 1.0, 1.0), 0.0);
    }

    #[test]
    fn inverses_paint_the_other_way() {
        assert_eq!(Mode::Mix.inverse(0.75), (Mode::Mix, 0.25));
        assert_eq!(Mode::Add.inverse(0.75), (Mode::Subtract, 0.75));
        assert_eq!(Mode::Subtract.inverse(0.75), (Mode::Add, 0.75));
        assert_eq!(Mode::Scale.inverse(1.5), (Mode::Scale, 0.5));
    }

    #[test]
    fn falloffs_run_from_the_centre_to_the_rim() {
        let falloffs = [Falloff::Smooth, Falloff::Linear, Falloff::Sharp, Falloff::Constant];
        assert_eq!(falloffs.map(|falloff| falloff.at(0.0)), [1.0; 4]);
        assert_eq!(falloffs.map(|falloff| falloff.at(0.75)), [0.15625, 0.25, 0.0625, 1.0]);
        assert_eq!(falloffs.map(|falloff| falloff.at(1.0)), [0.0; 4]);
    }
}
