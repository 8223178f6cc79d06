//! What the user has said of each joint.

use super::{Influence, Row, row};
use crate::base::JointId;

#[derive(Clone, Debug, PartialEq)]
pub struct JointRules {
    /// No tool changes a locked joint's weights.
    pub locked: Vec<bool>,
    /// No tool gives weight on its own to a joint that does not deform.
    pub deform: Vec<bool>,
    /// The joint on the other side; a centre joint is its own twin.
    pub twins: Vec<JointId>,
    /// The joint that each hangs from in the body.
    pub parents: Vec<Option<JointId>>,
}

impl JointRules {
    /// Unlocked, deforming, unpaired joints.
    pub fn new(joints: usize) -> Self {
        Self {
            locked: vec![false; joints],
            deform: vec![true; joints],
            twins: JointId::range(joints).collect(),
            parents: vec![None; joints],
        }
    }

    pub fn is_locked(&self, joint: JointId) -> bool {
        self.locked[joint.index()]
    }

    /// Whether a tool may hand weight to the joint unasked.
    pub fn may_receive(&self, joint: JointId) -> bool {
        self.deform[joint.index()] && !self.is_locked(joint)
    }

    pub fn twin(&self, joint: JointId) -> JointId {
        self.twins[joint.index()]
    }

    /// The twin of a joint that is not its own.
    pub fn partner(&self, joint: JointId) -> Option<JointId> {
        Some(self.twin(joint)).filter(|&twin| twin != joint)
    }

    /// Pairs two joints, parting them from their old twins. A joint paired with itself has none.
    pub fn pair(&mut self, a: JointId, b: JointId) {
        for former in [self.twin(a), self.twin(b)] {
            self.twins[former.index()] = former;
        }
        self.twins[a.index()] = b;
        self.twins[b.index()] = a;
    }

    /// Whether only one limb of a pair has the joint, as with that of a gun in one hand.
    pub fn is_on_one_limb(&self, joint: JointId) -> bool {
        self.partner(joint).is_none() && self.image(joint) != joint
    }

    /// The twin of the joint, or else of the nearest one above it that has a twin.
    fn image(&self, joint: JointId) -> JointId {
        let mut upward = std::iter::successors(Some(joint), |joint| self.parents[joint.index()]);
        upward.find_map(|joint| self.partner(joint)).unwrap_or(joint)
    }

    /// The row as the other side would have it.
    pub fn mirrored(&self, weights: &[Influence]) -> Row {
        row::of(weights.iter().map(|entry| (self.image(entry.joint), entry.weight)))
    }

    pub fn locked_sum(&self, weights: &[Influence]) -> f32 {
        let locked = weights.iter().filter(|entry| self.is_locked(entry.joint));
        locked.map(|entry| entry.weight).sum()
    }
}
