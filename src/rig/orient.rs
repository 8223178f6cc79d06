//! Units and directions as users name them.

use std::str::FromStr;

use glam::{Quat, Vec3};
use serde::{Deserialize, Deserializer};

use crate::anatomy::Orientation;
use crate::base::{Error, Result};

/// The sine of the least angle between up and front.
const APART: f32 = 0.1;

/// A direction of unit length, written as `z`, `-y` or three numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis(pub Vec3);

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = text.trim().to_lowercase();
        let (sign, letter) =
            word.strip_prefix('-').map_or((1.0, word.trim_start_matches('+')), |letter| (-1.0, letter));
        let named =
            ["x", "y", "z"].iter().position(|name| *name == letter).map(|axis| Vec3::AXES[axis] * sign + Vec3::ZERO);
        let numbers: Option<Vec<f32>> =
            word.trim_matches(['[', ']']).split(',').map(|number| number.trim().parse().ok()).collect();
        let given = numbers.and_then(|numbers| Vec3::from_array(numbers.try_into().ok()?).try_normalize());
        let unknown = || Error::invalid(format!("{text} is no direction; give x, y, z, -x, -y, -z or three numbers"));
        named.or(given).map(Self).ok_or_else(unknown)
    }
}

impl<'de> Deserialize<'de> for Axis {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse).map_err(serde::de::Error::custom)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Units {
    Metres,
    Centimetres,
    Millimetres,
    Inches,
    Feet,
}

impl Units {
    pub const ALL: [Self; 5] = [Self::Metres, Self::Centimetres, Self::Millimetres, Self::Inches, Self::Feet];

    /// glTF is in metres, but a character 180 long was not made in them.
    pub fn likely(longest: f32) -> Self {
        match longest {
            ..30.0 => Self::Metres,
            ..600.0 => Self::Centimetres,
            _ => Self::Millimetres,
        }
    }

    pub fn name(self) -> &'static str {
        ["metres", "centimetres", "millimetres", "inches", "feet"][self as usize]
    }

    pub fn symbol(self) -> &'static str {
        ["m", "cm", "mm", "in", "ft"][self as usize]
    }

    pub fn in_metres(self) -> f32 {
        [1.0, 0.01, 0.001, 0.0254, 0.3048][self as usize]
    }
}

impl FromStr for Units {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = text.trim().to_lowercase().replace("meter", "metre");
        let known = Self::ALL.into_iter().find(|units| word == units.name() || word == units.symbol());
        known.ok_or_else(|| Error::invalid(format!("{text} is no unit; give m, cm, mm, in or ft")))
    }
}

impl TryFrom<String> for Units {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl Orientation {
    /// With what the user has said in place of what was found. The direction that is left out gives way.
    pub fn corrected(self, up: Option<Axis>, front: Option<Axis>) -> Result<Self> {
        let across = |way: Vec3, axis: Vec3| {
            Some(way.reject_from_normalized(axis)).filter(|across| across.length() > APART).map(Vec3::normalize)
        };
        let follows =
            |way: Vec3, from: Vec3, to: Vec3| across(way, to).unwrap_or(Quat::from_rotation_arc(from, to) * way);
        match (up, front) {
            (Some(Axis(up)), Some(Axis(front))) => {
                let front = across(front, up).ok_or_else(|| Error::invalid("up and front cannot be on one line"))?;
                Ok(Self { up, front })
            }
            (Some(Axis(up)), None) => Ok(Self { up, front: follows(self.front, self.up, up) }),
            (None, Some(Axis(front))) => Ok(Self { up: follows(self.up, self.front, front), front }),
            (None, None) => Ok(self),
        }
    }
}
