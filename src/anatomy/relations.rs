//! Which joints are a joint's next of kin.

use glam::Vec3;

use super::figure::joints_parents_first;
use super::{Anatomy, Role, Side};
use crate::base::{JointId, greatest};
use crate::surface::Character;

impl Anatomy {
    pub fn role(&self, joint: JointId) -> Option<Role> {
        self.roles[joint.index()]
    }

    /// The joint's parent in the body, then that one's, up to the top.
    pub fn ancestors(&self, joint: JointId) -> impl Iterator<Item = JointId> {
        std::iter::successors(self.parents[joint.index()], |parent| self.parents[parent.index()])
    }

    /// The joint, then its ancestors.
    pub fn lineage(&self, joint: JointId) -> impl Iterator<Item = JointId> {
        std::iter::once(joint).chain(self.ancestors(joint))
    }

    /// Every joint, each after its parent in the body.
    pub fn body_order(&self) -> Vec<JointId> {
        joints_parents_first(self.parents.iter().copied())
    }

    pub fn children(&self, joint: JointId) -> impl Iterator<Item = JointId> {
        JointId::range(self.parents.len()).filter(move |child| self.parents[child.index()] == Some(joint))
    }

    /// The joint whose bone a twist joint serves. Any other joint serves its own.
    pub fn served_by(&self, joint: JointId) -> Option<JointId> {
        self.lineage(joint).find(|&above| self.role(above) != Some(Role::Twist))
    }

    /// The joint at which a limb's or a finger's bone ends, past any twist joints.
    pub fn next_in_limb(&self, joint: JointId) -> Option<JointId> {
        let role = match self.role(joint)? {
            Role::Shoulder => Role::UpperArm,
            Role::UpperArm => Role::Forearm,
            Role::Forearm => Role::Hand,
            Role::Thigh => Role::Shin,
            Role::Shin => Role::Foot,
            Role::Foot => Role::Toe,
            own @ (Role::Finger | Role::Thumb) => own,
            _ => return None,
        };
        let above =
            |below: JointId| self.ancestors(below).find(|&above| !matches!(self.role(above), None | Some(Role::Twist)));
        JointId::range(self.roles.len()).find(|&below| self.role(below) == Some(role) && above(below) == Some(joint))
    }

    /// For each joint, whether it is `joint`, its parent, its child or a twist joint of one of them.
    /// Joints that move no skin are looked through.
    pub fn family(&self, joint: JointId) -> Vec<bool> {
        let is_main = |joint: &JointId| self.role(*joint) != Some(Role::Twist);
        let owner = |joint: JointId| self.served_by(joint).unwrap_or(joint);
        let above =
            |joint: JointId| self.ancestors(joint).filter(is_main).find(|above| self.areas[above.index()] > 0.0);
        let centre = owner(joint);
        let parent = above(centre);
        let is_kin = |other: JointId| other == centre || Some(other) == parent || above(other) == Some(centre);
        JointId::range(self.parents.len()).map(|other| is_kin(owner(other))).collect()
    }

    /// How many steps through the body lead from one joint to another, counting only joints that `counts` picks.
    pub fn hops(&self, from: JointId, to: JointId, counts: impl Fn(JointId) -> bool) -> usize {
        let [ours, theirs] = [from, to].map(|joint| self.lineage(joint).collect::<Vec<_>>());
        let shared = ours.iter().rev().zip(theirs.iter().rev()).take_while(|(a, b)| a == b).count();
        let below_fork = |line: &[JointId]| line[..line.len() - shared].iter().filter(|&&joint| counts(joint)).count();
        below_fork(&ours) + below_fork(&theirs)
    }

    /// Where a joint's bone starts and ends, in the scene at the bind pose.
    pub fn bone(&self, character: &Character, joint: JointId) -> [Vec3; 2] {
        let node = character.skeleton.joint(joint).node;
        [character.bind.scene_from_node[node.index()].translation.into(), self.tails[joint.index()]]
    }

    /// The joint to start on: the left forearm, or else the major joint that moves the most skin.
    pub fn first_joint(&self) -> Option<JointId> {
        let joints = JointId::range(self.roles.len());
        let is_left_forearm =
            |joint: &JointId| self.role(*joint) == Some(Role::Forearm) && self.sides[joint.index()] == Some(Side::Left);
        joints.clone().find(is_left_forearm).or_else(|| {
            greatest(joints, |&joint| self.areas[joint.index()] * if self.role(joint).is_some() { 1.0 } else { 0.01 })
        })
    }
}
