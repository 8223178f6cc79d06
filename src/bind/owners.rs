//! Which joint moves the bones of one that is to get no weight.

use super::bones::Rig;
use super::winding::Winding;
use crate::anatomy::Role;
use crate::base::JointId;

/// The least distance from a root on the floor to the body.
const LEAST_STAND: f32 = 0.05;

impl Rig<'_> {
    /// For each joint, itself if it is `usable`, or else the one that its bones go to.
    pub fn owners(&self, usable: &[bool], winding: &Winding) -> Vec<Option<JointId>> {
        let is_body = |joint: JointId| usable[joint.index()] && !self.is_stand(joint, winding);
        let in_body: Vec<bool> = self.skeleton.joint_ids().map(is_body).collect();
        let mut owners = self.nearest_above(if in_body.contains(&true) { &in_body } else { usable });
        // A stand has no bone of its own, but it alone moves the joints inside the body that have no weights.
        let is_left_out = |index: usize| !self.deforms[index] && winding.is_inside(self.pivots[index]);
        for (index, stand) in self.nearest_above(usable).into_iter().enumerate() {
            owners[index] = owners[index].or_else(|| stand.filter(|_| is_left_out(index)));
        }
        // Hips with no weights, and no joint above them to move them, go with the lowest joint of the spine.
        let is_trunk = |joint: &JointId| self.anatomy.role(*joint).is_some_and(Role::is_trunk);
        let lowest = self.skeleton.joints_in_order().filter(is_trunk).find(|joint| usable[joint.index()]);
        for index in self.skeleton.joint_ids().filter(is_trunk).map(JointId::index) {
            owners[index] = owners[index].or_else(|| lowest.filter(|_| is_left_out(index)));
        }
        owners
    }

    fn nearest_above(&self, usable: &[bool]) -> Vec<Option<JointId>> {
        let mut owners: Vec<Option<JointId>> = vec![None; usable.len()];
        for joint in self.skeleton.joints_in_order() {
            let above = self.skeleton.joint(joint).parent.and_then(|parent| owners[parent.index()]);
            owners[joint.index()] = usable[joint.index()].then_some(joint).or(above);
        }
        owners
    }

    /// Whether the joint is a root on the floor: the way from it up to a skeleton that lies inside
    /// the mesh runs through open air. Such a joint often has a few stray weights, and should have none.
    fn is_stand(&self, joint: JointId, winding: &Winding) -> bool {
        let parent = |joint: &JointId| self.skeleton.joint(*joint).parent;
        let above = |joint: JointId| std::iter::successors(parent(&joint), parent);
        let is_far_and_open = |child: JointId| {
            let at = |along: f32| self.pivots[joint.index()].lerp(self.pivots[child.index()], along);
            self.distance(joint, child) > LEAST_STAND
                && [0.1, 0.3, 0.5].into_iter().all(|along| !winding.is_inside(at(along)))
        };
        let below = self
            .skeleton
            .joint_ids()
            .filter(|&other| self.deforms[other.index()] && above(other).any(|up| up == joint));
        !above(joint).any(|up| self.deforms[up.index()])
            && self.children(joint).any(|child| self.carries[child.index()] && is_far_and_open(child))
            && below.filter(|other| winding.is_inside(self.pivots[other.index()])).nth(2).is_some()
    }
}
