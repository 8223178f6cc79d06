//! What the user has chosen that is not part of the document.

use sinew::paint::{Falloff, Footprint, Mode, Reach, Shape};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Draw,
    Blur,
    Gradient,
    Erase,
    Select,
    Sample,
    Pose,
}

/// The shader tells them apart by these numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shading {
    #[default]
    Heat = 0,
    ColourBlind = 1,
    AllJoints = 2,
    Influences = 3,
    Symmetry = 4,
    Textured = 5,
    LayerWeights = 6,
    LayerCover = 7,
    LayerMask = 8,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub tool: Tool,
    pub mode: Mode,
    pub weight: f32,
    pub strength: f32,
    /// On the screen, in points.
    pub radius: f32,
    pub falloff: Falloff,
    pub footprint: Footprint,
    pub accumulate: bool,
    pub gradient: GradientSettings,
    /// Whether tools paint the mask, on a layer that has one.
    pub paints_mask: bool,
    pub shading: Shading,
    pub zero_is_black: bool,
    pub wireframe: bool,
    pub bones: bool,
}

#[derive(Clone, Debug)]
pub struct GradientSettings {
    pub shape: Shape,
    pub falloff: Falloff,
    pub reach: Reach,
    /// Whether the weight runs to `end_weight`, where otherwise the amount fades.
    pub ramps: bool,
    pub end_weight: f32,
}

impl Settings {
    pub const RADII: std::ops::RangeInclusive<f32> = 2.0..=500.0;

    /// The brush weight, within what the mode takes.
    pub fn usable(&self, weight: f32) -> f32 {
        weight.clamp(0.0, self.mode.most_weight())
    }

    pub fn set_radius(&mut self, radius: f32) {
        self.radius = radius.round().clamp(*Self::RADII.start(), *Self::RADII.end());
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tool: Tool::Draw,
            mode: Mode::Mix,
            weight: 1.0,
            strength: 0.5,
            radius: 40.0,
            falloff: Falloff::Smooth,
            footprint: Footprint::Surface,
            accumulate: false,
            gradient: GradientSettings {
                shape: Shape::Linear,
                falloff: Falloff::Linear,
                reach: Reach::Nearby,
                ramps: false,
                end_weight: 0.0,
            },
            paints_mask: false,
            shading: Shading::Heat,
            zero_is_black: false,
            wireframe: false,
            bones: true,
        }
    }
}
