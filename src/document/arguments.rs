//! Checks on the numbers that commands bring.

use std::ops::RangeInclusive;

use glam::Vec3;

use crate::base::{Error, Result};
use crate::paint::View;
use crate::weights::MAX_LIMIT;

pub fn within(name: &str, value: f32, range: RangeInclusive<f32>) -> Result<f32> {
    let complaint = || Error::invalid(format!("{name} must be from {} to {}, not {value}", range.start(), range.end()));
    Some(value).filter(|value| range.contains(value)).ok_or_else(complaint)
}

pub fn positive(name: &str, value: f32) -> Result<f32> {
    Some(value)
        .filter(|value| *value > 0.0 && value.is_finite())
        .ok_or_else(|| Error::invalid(format!("{name} must be above 0, not {value}")))
}

pub fn not_negative(name: &str, value: f32) -> Result<f32> {
    Some(value)
        .filter(|value| *value >= 0.0 && value.is_finite())
        .ok_or_else(|| Error::invalid(format!("{name} must be 0 or more, not {value}")))
}

pub fn influence_limit(limit: usize) -> Result<usize> {
    let complaint = || Error::invalid(format!("the influence limit must be from 1 to {MAX_LIMIT}, not {limit}"));
    Some(limit).filter(|limit| (1..=MAX_LIMIT).contains(limit)).ok_or_else(complaint)
}

pub fn finite(name: &str, place: Vec3) -> Result<Vec3> {
    Some(place)
        .filter(|place| place.length_squared().is_finite())
        .ok_or_else(|| Error::invalid(format!("{name} is too far out: {place}")))
}

pub fn view_from(direction: Option<Vec3>, eye: Option<Vec3>) -> Result<Option<View>> {
    let eye = eye.map(|eye| finite("eye", eye)).transpose()?;
    match direction.map(Vec3::try_normalize) {
        Some(Some(direction)) => Ok(Some(View { direction, eye })),
        Some(None) => Err(Error::invalid("view must be a direction, and not zero")),
        None if eye.is_some() => Err(Error::invalid("an eye needs a view direction")),
        None => Ok(None),
    }
}
