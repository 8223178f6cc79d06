//! The colours that pictures share with the window, and the way between sRGB and light.

use std::sync::LazyLock;

use glam::{Vec3, Vec4};

use crate::base::JointId;

/// The colours of weights 0, 0.25, 0.5, 0.75 and 1, in sRGB.
pub const HEAT_RAMP: [[u8; 3]; 5] = [[0, 0, 128], [0, 159, 159], [0, 191, 0], [223, 223, 0], [255, 0, 0]];
/// Flat, since a GIF has no colours to spare for a gradient.
pub const BACKDROP: [u8; 3] = [58, 60, 65];

/// A joint's own colour, in sRGB. Steps of the golden ratio keep neighbours far apart in hue.
pub fn joint_colour(joint: JointId) -> [u8; 3] {
    let hue = (joint.0 as f32 * 0.618_034).fract();
    let pure = (((hue + Vec3::new(0.0, 2.0, 1.0) / 3.0).fract() * 6.0 - 3.0).abs() - 1.0).clamp(Vec3::ZERO, Vec3::ONE);
    let (saturation, value) = ([0.72, 0.5, 0.85][joint.index() % 3], [0.95, 0.8][joint.index() % 2]);
    encoded(Vec3::ONE.lerp(pure, saturation) * decode(value))
}

/// In sRGB, from 0 to 1.
pub(super) fn heat(weight: f32) -> Vec3 {
    let along = 4.0 * weight.clamp(0.0, 1.0);
    let stop = (along as usize).min(3);
    fractions(HEAT_RAMP[stop]).lerp(fractions(HEAT_RAMP[stop + 1]), along - stop as f32)
}

pub(super) fn fractions(colour: [u8; 3]) -> Vec3 {
    Vec3::from(colour.map(f32::from)) / 255.0
}

pub(super) fn linear(srgb: Vec3) -> Vec3 {
    srgb.map(decode)
}

pub(super) fn linear_texel([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    static TABLE: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|code| decode(code as f32 / 255.0)));
    Vec3::from([red, green, blue].map(|code| TABLE[usize::from(code)])).extend(f32::from(alpha) / 255.0)
}

pub(super) fn encoded(light: Vec3) -> [u8; 3] {
    let encode = |value: f32| if value <= 0.003_130_8 { 12.92 * value } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 };
    light.to_array().map(|value| (255.0 * encode(value) + 0.5) as u8)
}

fn decode(value: f32) -> f32 {
    if value <= 0.040_45 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}
