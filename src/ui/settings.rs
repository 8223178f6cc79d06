//! What the user has chosen that is not part of the document.

use serde::{Deserialize, Serialize};
use sinew::paint::select::Extent;
use sinew::paint::{Falloff, Footprint, Mode, Reach, Shape};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    #[default]
    Draw,
    Blur,
    Sharpen,
    Gradient,
    Erase,
    Select,
    Sample,
    Pose,
    Note,
    Skeleton,
}

/// The shader tells them apart by these numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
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
    Difference = 9,
    Stretch = 10,
    Poke = 11,
    Plain = 12,
}

/// Each with its name and its meaning.
pub const SHADINGS: [(Shading, &str, &str); 13] = [
    (Shading::Heat, "Heat", "The active bone's weight, from blue to red"),
    (Shading::ColourBlind, "Colour-blind", "The active bone's weight, from dark blue to yellow"),
    (Shading::AllJoints, "All bones", "Every bone in its own colour"),
    (Shading::Influences, "Influences", "How many bones each point follows"),
    (Shading::Symmetry, "Symmetry", "Which points have a mirror twin"),
    (Shading::Textured, "Textured", "The file's own colours"),
    (Shading::Plain, "Plain", "The form alone"),
    (Shading::Stretch, "Stretch", "Where the pose stretches the skin, in red, and squeezes it, in blue"),
    (
        Shading::Poke,
        "Poke-through",
        "Skin that clothes cover at the bind pose is red, so any red that shows has come out",
    ),
    (Shading::Difference, "Difference", "How much weight has changed bones, against the original or another version"),
    (Shading::LayerWeights, "Layer", "The active bone's weight in the active layer alone"),
    (Shading::LayerCover, "Layer cover", "How much the active layer covers of what lies below"),
    (Shading::LayerMask, "Layer mask", "The active layer's mask: white shows the layer, black hides it"),
];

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
    /// Whether Blur crosses to other pieces.
    pub across: bool,
    pub select: SelectSettings,
    /// Whether the Pose tool moves joints, where otherwise it turns them.
    pub pose_moves: bool,
    /// Whether a joint that is dragged goes to the middle of the limb, and whether its twin follows.
    pub snaps_joints: bool,
    pub mirrors_joints: bool,
    pub shows_table: bool,
    pub gradient: GradientSettings,
    /// Whether tools paint the mask, on a layer that has one.
    pub paints_mask: bool,
    pub shading: Shading,
    pub zero_is_black: bool,
    /// Whether to skin by dual quaternions, to compare with what glTF does.
    pub dual_quaternions: bool,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SelectShape {
    #[default]
    Box,
    Lasso,
    Brush,
}

#[derive(Clone, Debug, Default)]
pub struct SelectSettings {
    pub shape: SelectShape,
    /// What a click takes.
    pub extent: Extent,
    pub through: bool,
}

impl Settings {
    pub const RADII: std::ops::RangeInclusive<f32> = 2.0..=500.0;

    /// The brush weight, within what the mode takes.
    pub fn usable(&self, weight: f32) -> f32 {
        weight.clamp(0.0, self.mode.most_weight())
    }

    /// Whether a drag lays dabs.
    pub fn is_brush(&self) -> bool {
        match self.tool {
            Tool::Draw | Tool::Blur | Tool::Sharpen | Tool::Erase => true,
            Tool::Select => self.select.shape == SelectShape::Brush,
            Tool::Gradient | Tool::Sample | Tool::Pose | Tool::Note | Tool::Skeleton => false,
        }
    }

    /// Choosing Select again goes to its next shape.
    pub fn use_tool(&mut self, tool: Tool) {
        if std::mem::replace(&mut self.tool, tool) == Tool::Select && tool == Tool::Select {
            self.select.shape = match self.select.shape {
                SelectShape::Box => SelectShape::Lasso,
                SelectShape::Lasso => SelectShape::Brush,
                SelectShape::Brush => SelectShape::Box,
            };
        }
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
            across: false,
            select: SelectSettings::default(),
            pose_moves: false,
            snaps_joints: false,
            mirrors_joints: true,
            shows_table: false,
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
            dual_quaternions: false,
            wireframe: false,
            bones: true,
        }
    }
}
