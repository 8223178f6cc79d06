//! Joints that are never posed themselves: each takes a share of another joint's turn.

use glam::{Affine3A, Mat3A, Quat, Vec3};

use super::{BindPose, Channel, Clip, Interpolation, Pose, Property, Skeleton, Transform};
use crate::base::{JointId, NodeId};

/// Baked keys stay this near to the live turn, in radians.
const BAKE_TOLERANCE: f32 = 5e-4;
/// How often the gap between two keys may be halved for that.
const MOST_HALVINGS: u32 = 8;

/// What a driven joint does, whatever the skeleton's axes and numbering.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drive {
    /// The joint whose turn against the driven joint's parent is shared.
    pub follows: JointId,
    pub share: f32,
    /// Whether only the twist about the line from the parent to the driven joint counts.
    pub is_twist: bool,
}

#[derive(Clone, Debug)]
pub struct Driver {
    pub joint: JointId,
    /// The driven joint's parent.
    pub owner: JointId,
    pub drive: Drive,
    node: NodeId,
    /// The nodes from the common ancestor down to the parent, and down to the followed joint.
    lines: [Vec<NodeId>; 2],
    /// At the bind pose.
    followed_from_parent: Mat3A,
    still: Transform,
}

/// The angle by which a turn twists about a unit axis, from −π to π.
pub fn twist_angle(turn: Quat, axis: Vec3) -> f32 {
    let turn = if turn.w < 0.0 { -turn } else { turn };
    2.0 * turn.xyz().dot(axis).atan2(turn.w)
}

impl Driver {
    /// None if the joint has no parent, or the followed joint hangs from it.
    pub fn new(skeleton: &Skeleton, bind: &BindPose, joint: JointId, drive: Drive) -> Option<Self> {
        let (node, followed) = (skeleton.joint(joint).node, skeleton.joint(drive.follows).node);
        let mut lines = [skeleton.parent_node(node)?, followed].map(|end| skeleton.lineage(end).collect::<Vec<_>>());
        if lines[1].contains(&node) {
            return None;
        }
        lines.iter_mut().for_each(|line| line.reverse());
        let shared = lines[0].iter().zip(&lines[1]).take_while(|(ours, theirs)| ours == theirs).count();
        lines.iter_mut().for_each(|line| drop(line.drain(..shared)));
        let followed_from_parent = parent_from_followed(&lines, &bind.pose).inverse();
        let (owner, still) = (skeleton.joint(joint).parent?, bind.pose.locals[node.index()]);
        Some(Self { joint, owner, drive, node, lines, followed_from_parent, still })
    }

    fn rotation(&self, pose: &Pose) -> Quat {
        let moved = parent_from_followed(&self.lines, pose) * self.followed_from_parent;
        let turn = Transform::from_matrix(&Affine3A { matrix3: moved, ..Affine3A::IDENTITY }).rotation;
        let turn = if turn.w < 0.0 { -turn } else { turn };
        let whole = match self.drive.is_twist {
            true => self.still.translation.try_normalize().map_or(Vec3::ZERO, |axis| axis * twist_angle(turn, axis)),
            false => turn.to_scaled_axis(),
        };
        (Quat::from_scaled_axis(whole * self.drive.share) * self.still.rotation).normalize()
    }

    pub fn apply(&self, pose: &mut Pose) {
        pose.locals[self.node.index()].rotation = self.rotation(pose);
    }

    /// The keys that make an engine turn the joint through a clip as [`Self::apply`] does.
    pub fn bake(&self, clip: &Clip, skeleton: &Skeleton) -> Channel {
        let bears = |channel: &&Channel| {
            matches!(channel.property, Property::Rotation | Property::Scale)
                && self.lines.iter().any(|line| line.contains(&channel.node))
        };
        let channels = clip.channels.iter().filter(bears).cloned().collect();
        let bearing = Clip { name: String::new(), seconds: clip.seconds, channels };
        let mut pose = skeleton.rest.clone();
        let mut at = |time: f32| {
            bearing.sample(time, skeleton, &mut pose);
            self.rotation(&pose)
        };
        let mut pending: Vec<(f32, u32)> = bearing.key_times().into_iter().rev().map(|time| (time, 0)).collect();
        let first = pending.pop().map_or(clip.start(), |key| key.0);
        let mut keys = vec![(first, at(first))];
        while let Some((time, halvings)) = pending.pop() {
            let ((before, from), to) = (keys[keys.len() - 1], at(time));
            // An eased curve meets the straight one half way, so the middle alone would tell nothing.
            let strays = |share: f32| {
                let gap = at(before + (time - before) * share) * from.slerp(to, share).inverse();
                2.0 * gap.xyz().length() > BAKE_TOLERANCE
            };
            let middle = before.midpoint(time);
            if halvings < MOST_HALVINGS && before < middle && middle < time && [0.25, 0.5].into_iter().any(strays) {
                pending.extend([(time, halvings + 1), (middle, halvings + 1)]);
            } else {
                keys.push((time, if from.dot(to) < 0.0 { -to } else { to }));
            }
        }
        Channel {
            node: self.node,
            property: Property::Rotation,
            interpolation: Interpolation::Linear,
            times: keys.iter().map(|key| key.0).collect(),
            values: keys.iter().flat_map(|key| key.1.to_array()).collect(),
        }
    }
}

fn parent_from_followed(lines: &[Vec<NodeId>; 2], pose: &Pose) -> Mat3A {
    let [parent, followed] = lines
        .each_ref()
        .map(|line| line.iter().map(|node| pose.locals[node.index()].matrix().matrix3).product::<Mat3A>());
    parent.inverse() * followed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_twist_of_a_turn_ignores_its_swing_and_its_sign() {
        let turn = Quat::from_rotation_z(0.9) * Quat::from_rotation_x(-2.0);
        assert!([turn, -turn].iter().all(|&turn| (twist_angle(turn, Vec3::X) + 2.0).abs() < 1e-6));
    }
}
