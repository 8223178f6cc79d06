//! Linear and radial gradients.

use glam::Vec3;
use rayon::prelude::*;
use serde::Deserialize;

use super::touch::Touch;
use super::{Canvas, Falloff, Obstacle, Touches, View};
use crate::base::{JointId, PointId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    #[default]
    Linear,
    Radial,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    /// What the joint, its parent, its children or their twist joints weigh on.
    #[default]
    Nearby,
    All,
}

#[derive(Clone, Copy, Debug)]
pub struct Gradient {
    pub shape: Shape,
    pub from: Vec3,
    pub to: Vec3,
    /// With a view, distances are measured on its screen.
    pub view: Option<View>,
    pub falloff: Falloff,
    pub strength: f32,
    pub weight: f32,
    /// With this, the weight runs from `weight` to it at full strength, and the amount does not fade.
    pub end_weight: Option<f32>,
}

impl Gradient {
    /// With `near`, it reaches only what that joint and its kin weigh on.
    pub fn touches(&self, canvas: &Canvas, near: Option<JointId>) -> Touches {
        let (posed, surface) = (&canvas.posed, canvas.posed.surface);
        let family = near.map(|joint| canvas.anatomy.family(joint)).unwrap_or_default();
        let touch = |point: PointId| {
            let in_family = |part| {
                let binding = &surface.bindings[surface.part(part).binding];
                posed
                    .weights
                    .row(point)
                    .iter()
                    .filter_map(|entry| binding.shown_joint(entry.joint))
                    .any(|joint| family[joint.index()])
            };
            let mut solid = surface.parts_at(point).filter(|part| posed.part_states[part.index()].is_solid());
            let part = solid.find(|&part| surface.part(part).is_skinned && (near.is_none() || in_family(part)))?;
            Some((point, self.touch_at(posed.position(point, part))?))
        };
        let direct: Vec<_> = (0..surface.point_count()).into_par_iter().map(PointId::new).filter_map(touch).collect();
        Touches::new(
            canvas,
            direct,
            |place| self.touch_at(place),
            None,
            if near.is_none() { Obstacle::NoPoints } else { Obstacle::OutOfReach },
        )
    }

    fn touch_at(&self, place: Vec3) -> Option<Touch> {
        let flatten = |place: Vec3| self.view.map_or(Some(place), |view| view.flatten(place, self.from));
        let (offset, span) = (flatten(place)? - self.from, flatten(self.to)? - self.from);
        let along = match self.shape {
            Shape::Linear => offset.dot(span) / span.length_squared(),
            Shape::Radial => offset.length() / span.length(),
        };
        let fade = self.falloff.at(along);
        along.is_finite().then_some(match self.end_weight {
            None => Touch { amount: self.strength * fade, weight: self.weight },
            Some(end) => Touch { amount: self.strength, weight: end + (self.weight - end) * fade },
        })
    }
}
