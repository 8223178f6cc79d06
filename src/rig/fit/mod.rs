//! Fits a humanoid skeleton to a shape.
//!
//! The shape is stood up in each way that its symmetry allows, and filled with cells. The first way that shows two
//! legs, a trunk, two arms and a head gives the joints, all on centre lines.

mod arms;
mod body;
mod filling;
mod grid;
mod humanoid;
mod legs;
mod lines;
mod shape;
mod solid;
mod symmetry;
#[cfg(test)]
mod tests;

use glam::{Affine3A, Vec3};

pub use shape::Shape;
pub use symmetry::Symmetry;

use super::edit::Bone;
use crate::anatomy::Orientation;
use crate::base::geometry::Plane;
use crate::base::{Error, Progress, Result};
use body::{Body, Lack};
use solid::Solid;

/// A body that is posed unevenly may be more alike from front to back than from left to right.
const PLANES_TRIED: usize = 3;
/// Feet that reach this much further behind than ahead, as a share of their length, point backward.
const BACKWARD: f32 = -0.1;

#[derive(Clone, Debug)]
pub struct Fitted {
    /// Each after its parent.
    pub bones: Vec<Bone>,
    pub orientation: Orientation,
    pub doubts: Vec<Doubt>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    pub joints: Vec<String>,
    pub reason: &'static str,
}

/// `known` is how the shape stands, if the user has said so.
pub fn fit(shape: &Shape, known: Option<Orientation>, progress: &Progress) -> Result<Fitted> {
    let mut lack = Lack::Volume;
    let stances = if shape.bounds.diagonal().is_normal() { stances(shape, known) } else { Vec::new() };
    for (number, &(orientation, middle)) in stances.iter().enumerate() {
        progress.reach(number as f32 / stances.len() as f32)?;
        let turned = Orientation { front: Vec3::ZERO - orientation.front, ..orientation };
        let found = stand(shape, orientation, &middle).and_then(|(fitted, lead_of_toes)| {
            if lead_of_toes < BACKWARD && known.is_none() { Ok(stand(shape, turned, &middle)?.0) } else { Ok(fitted) }
        });
        match found {
            Ok(fitted) => return Ok(fitted),
            Err(found) => lack = lack.max(found),
        }
    }
    Err(Error::NotHumanoid(match lack {
        Lack::Volume => "it encloses no volume",
        Lack::Legs => "it does not stand on two legs",
        Lack::Arms => "it has no two arms held away from an upright trunk",
        Lack::Head => "it has no head above its arms",
        Lack::Uprightness => "much of it lies far ahead of or behind its trunk",
    }))
}

/// The ways in which the shape may stand, each with its middle plane. Those with glTF's up come first.
fn stances(shape: &Shape, known: Option<Orientation>) -> Vec<(Orientation, Plane)> {
    let symmetry = Symmetry::of(shape);
    if let Some(known) = known {
        return vec![(known, symmetry.plane_across(known.left()))];
    }
    let mut stances = Vec::new();
    for plane in symmetry.planes.iter().take(PLANES_TRIED) {
        stances.extend(symmetry.ups(plane).into_iter().map(|up| {
            // Unless the feet say otherwise it faces as in glTF, or as in Blender if Z is up.
            let front = plane.normal.cross(up);
            let front = front * front.dot(Vec3::new(0.01, -0.1, 1.0)).signum();
            (Orientation { up: up + Vec3::ZERO, front: front + Vec3::ZERO }, *plane)
        }));
    }
    stances.sort_by_key(|stance| stance.0.up.y < 0.98);
    stances
}

/// Also gives how clearly the feet point ahead.
fn stand(shape: &Shape, orientation: Orientation, middle: &Plane) -> std::result::Result<(Fitted, f32), Lack> {
    let axes = orientation.axes();
    let centre = shape.bounds.centre();
    let scene_from_body = Affine3A::from_mat3_translation(axes, centre - middle.normal * middle.height_of(centre));
    let solid = Solid::new(shape, scene_from_body.inverse());
    let body = Body::find(&solid)?;
    let fitted = Fitted { bones: humanoid::bones(&solid, &body), orientation, doubts: humanoid::doubts(&body) };
    Ok((fitted, body.lead_of_toes))
}
