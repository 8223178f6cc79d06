//! The two deliberate flaws, and the cut to the four influences that glTF stores.
//!
//! The sound weights are set on the cage, and smoothed by subdivision.

use super::frame::Frame;
use super::skeleton::{self, FOREARM, JOINT_COUNT, Joint, SHIN, THIGH, UPPER_ARM, opposite};
use super::surface::{Surface, Vertex};
use crate::base::geometry::smoothstep;

/// The length of the blend across each joint, in metres. About 0.1 would look right.
const ELBOW_BLEND: f32 = 0.008;
const KNEE_BLEND: f32 = 0.5;

pub fn spoil_elbow_and_knee(half: &mut Surface) {
    let (elbow, knee) = (skeleton::forearm(), skeleton::shin());
    for vertex in &mut half.vertices {
        reblend(vertex, [UPPER_ARM, FOREARM], &elbow, ELBOW_BLEND);
        reblend(vertex, [THIGH, SHIN], &knee, KNEE_BLEND);
    }
}

fn reblend(vertex: &mut Vertex, [parent, child]: [Joint; 2], pivot: &Frame, length: f32) {
    let total = vertex.weights[parent] + vertex.weights[child];
    let progress = (pivot.distance_along(vertex.position) / length + 0.5).clamp(0.0, 1.0);
    let share = smoothstep(progress);
    vertex.weights[parent] = total * (1.0 - share);
    vertex.weights[child] = total * share;
}

/// Weights as glTF stores them: largest first, summing to one, joint 0 beside each zero.
#[derive(Clone, Copy)]
pub struct Influences {
    pub joints: [u8; 4],
    pub weights: [f32; 4],
}

impl Influences {
    /// Weights below this would only show as stray specks.
    const SMALLEST: f32 = 0.002;

    pub fn strongest(weights: &[f32; JOINT_COUNT]) -> Self {
        let mut order: [Joint; JOINT_COUNT] = std::array::from_fn(|joint| joint);
        order.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
        // Lowering all by the fifth largest fades an influence out instead of cutting it off, and
        // drops both of a left and right pair that tie for the last place.
        let floor = weights[order[4]].max(Self::SMALLEST);
        let kept: [f32; 4] = std::array::from_fn(|slot| (weights[order[slot]] - floor).max(0.0));
        let total: f32 = kept.iter().sum();
        Self {
            joints: std::array::from_fn(|slot| if kept[slot] > 0.0 { order[slot] as u8 } else { 0 }),
            weights: kept.map(|weight| weight / total),
        }
    }

    pub fn mirrored(self) -> Self {
        Self { joints: self.joints.map(|joint| opposite(joint.into()) as u8), ..self }
    }
}
