//! How twist and helper joints take their weight from the joints that they serve.

use super::{Influence, Row, row};
use crate::base::JointId;

/// Ramps the weight of `from` over `joints`. The first has it all where `progress` is 0, and the last where it is 1.
pub fn along(weights: &mut Row, from: JointId, joints: &[JointId], progress: f32) {
    let held = row::weight(weights, from);
    let station = progress * (joints.len() - 1) as f32;
    for (step, &joint) in joints.iter().enumerate().filter(|_| held > 0.0) {
        row::set(weights, joint, held * (1.0 - (station - step as f32).abs()));
    }
}

/// The joints on the two sides of a pivot, where a helper makes `share` of the turn.
#[derive(Clone, Debug)]
pub struct Across {
    pub above: Vec<JointId>,
    pub below: Vec<JointId>,
    pub share: f32,
}

impl Across {
    /// The helper stands in for a mix of the two sides in its own proportion, which is where they collapse.
    pub fn share_out(&self, weights: &mut Row, helper: JointId) {
        let sides = [(&self.above, 1.0 - self.share), (&self.below, self.share)].map(|(joints, share)| {
            let is_in = |entry: &Influence| joints.contains(&entry.joint);
            (weights.iter().copied().filter(is_in).collect::<Row>(), share)
        });
        let taken = sides.iter().map(|(side, share)| row::sum(side) / share).fold(1.0, f32::min);
        for (side, share) in sides.iter().filter(|_| taken > 0.0) {
            let kept = 1.0 - taken * share / row::sum(side);
            let kept = if kept < 1e-5 { 0.0 } else { kept };
            side.iter().for_each(|entry| row::set(weights, entry.joint, entry.weight * kept));
        }
        row::set(weights, helper, taken);
    }
}
