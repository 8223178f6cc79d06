//! The brushes and the gradient.

use glam::Vec3;
use serde::{Deserialize, Deserializer};

use super::{Command, one};
use crate::paint::{Falloff, Footprint, Mode, Reach, Shape};

/// What of the active layer a tool paints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    #[default]
    Weights,
    Mask,
}

/// The keys that every brush has.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    pub strength: f32,
    pub radius: f32,
    pub falloff: Falloff,
    pub footprint: Footprint,
    pub points: &'a [Vec3],
    pub pressures: Option<&'a [f32]>,
    pub view: Option<Vec3>,
    pub eye: Option<Vec3>,
}

/// Declares a brush command: the keys of [`Path`], and its own. With `serde(flatten)`, an unknown
/// key would go unnoticed.
macro_rules! brush {
    ($name:ident { $($key:ident: $kind:ty),* }) => {
        #[derive(Clone, Debug, PartialEq, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $(#[serde(default)] pub $key: $kind,)*
            #[serde(default = "one")]
            pub strength: f32,
            pub radius: f32,
            #[serde(default)]
            pub falloff: Falloff,
            #[serde(default)]
            pub footprint: Footprint,
            pub points: Vec<Vec3>,
            pub pressures: Option<Vec<f32>>,
            pub view: Option<Vec3>,
            pub eye: Option<Vec3>,
        }

        impl $name {
            /// Along `path`, with its own keys at their defaults.
            pub fn along(path: Path) -> Self {
                let Path { strength, radius, falloff, footprint, view, eye, .. } = path;
                let (points, pressures) = (path.points.to_vec(), path.pressures.map(<[f32]>::to_vec));
                Self { $($key: Default::default(),)* strength, radius, falloff, footprint, points, pressures, view, eye }
            }

            fn path(&self) -> Path<'_> {
                let &Self { strength, radius, falloff, footprint, view, eye, .. } = self;
                let (points, pressures) = (self.points.as_slice(), self.pressures.as_deref());
                Path { strength, radius, falloff, footprint, points, pressures, view, eye }
            }
        }
    };
}

brush!(Draw { joint: Option<String>, target: Target, mode: Mode, weight: Weight, accumulate: bool, invert: bool });
brush!(Blur { target: Target, across: bool });
brush!(Sharpen { target: Target });
brush!(Erase {});
brush!(SelectBrush { invert: bool });

impl Command {
    /// None for a command that is not a brush.
    pub fn path(&self) -> Option<Path<'_>> {
        match self {
            Self::Draw(brush) => Some(brush.path()),
            Self::Blur(brush) => Some(brush.path()),
            Self::Sharpen(brush) => Some(brush.path()),
            Self::Erase(brush) => Some(brush.path()),
            Self::SelectBrush(brush) => Some(brush.path()),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gradient {
    pub joint: Option<String>,
    #[serde(default)]
    pub target: Target,
    #[serde(default)]
    pub shape: Shape,
    pub from: Vec3,
    pub to: Vec3,
    #[serde(default)]
    pub mode: Mode,
    #[serde(default)]
    pub weight: Weight,
    pub end_weight: Option<f32>,
    #[serde(default = "one")]
    pub strength: f32,
    #[serde(default = "linear")]
    pub falloff: Falloff,
    #[serde(default)]
    pub reach: Reach,
    #[serde(default)]
    pub invert: bool,
    pub view: Option<Vec3>,
    pub eye: Option<Vec3>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SampleWeight {
    pub joint: String,
    pub point: Vec3,
}

/// A brush weight: a number, or `"sampled"` for what the last `sample_weight` step found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weight {
    Value(f32),
    Sampled,
}

impl Default for Weight {
    fn default() -> Self {
        Self::Value(1.0)
    }
}

impl<'de> Deserialize<'de> for Weight {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        match value.as_f64() {
            Some(number) => Ok(Self::Value(number as f32)),
            None if value.as_str().is_some_and(|word| word.eq_ignore_ascii_case("sampled")) => Ok(Self::Sampled),
            None => Err(serde::de::Error::custom(format!("{value} is neither a number nor \"sampled\""))),
        }
    }
}

fn linear() -> Falloff {
    Falloff::Linear
}
