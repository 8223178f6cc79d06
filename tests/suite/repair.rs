//! The tools that repair weights, mostly on real characters that a test has damaged.

mod clean;
mod hammer;
mod mirror;
mod moving;
mod smoothing;

use glam::Vec3;
use serde_json::json;
use sinew::document::Document;

use crate::support::*;

/// From 0 to 1, and the same for every vertex in one place.
fn chance(place: [f64; 3], salt: f64) -> f64 {
    ((place[0] * 1291.7 + place[1] * 7829.3 + place[2] * 3771.9 + salt).sin() * 43_758.545).rem_euclid(1.0)
}

fn is_near(place: [f64; 3], centre: Vec3, radius: f32) -> bool {
    glam::DVec3::from(place).as_vec3().distance(centre) < radius
}
