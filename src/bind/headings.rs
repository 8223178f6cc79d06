//! Which way a joint's bone runs, by the axes that the rig's joints have.

use glam::Vec3;

use super::bones::{APART, Rig};
use crate::anatomy::{Orientation, Role, is_named_as_jaw};
use crate::base::{JointId, clearly_greatest, clearly_least};

/// The cosine at which an axis points at a child.
const POINTS_AT: f32 = 0.85;
/// The share of the bones that must run along one of their own axes for that to be the rig's rule.
const RULE_SHARE: f32 = 0.6;
/// The cosine at which it points at the next joint of a rig without a hierarchy, and how far off that may be.
const DEAD_AHEAD: f32 = 0.999;
const LONGEST_LOOSE: f32 = 0.5;
/// Up to this cosine two ways are at right angles, as a foot and its shin can be exactly.
const SQUARE: f32 = 1e-3;
/// From this cosine on, two joints have the same axis.
const UNTURNED: f32 = 0.9999;
/// How much more a foot points forward than along its shin, and how much less a jaw points down than forward.
const FOOT_FORWARD: f32 = 2.0;
const JAW_DROP: f32 = 0.6;
const AXES: [Vec3; 6] = [Vec3::Y, Vec3::X, Vec3::Z, Vec3::NEG_Y, Vec3::NEG_X, Vec3::NEG_Z];

impl Rig<'_> {
    fn axis(&self, joint: JointId, axis: Vec3) -> Vec3 {
        (self.turns[joint.index()] * axis).normalize_or_zero()
    }

    fn points_at(&self, joint: JointId, axis: Vec3, other: JointId) -> bool {
        self.axis(joint, axis).dot(self.direction(joint, other)) > POINTS_AT
    }

    /// The joints' own axis along which the rig's bones run, if there is one.
    pub fn rule(&self) -> Option<Vec3> {
        let parents = self.skeleton.joint_ids().filter(|&joint| self.deforms[joint.index()]);
        let parents: Vec<JointId> = parents.filter(|&joint| self.children(joint).next().is_some()).collect();
        let following = |axis: &Vec3| {
            let follows = |&&joint: &&JointId| self.children(joint).any(|child| self.points_at(joint, *axis, child));
            parents.iter().filter(follows).count() as f32
        };
        // Where no joint is turned at all, the axes are the scene's, and say nothing.
        let turns = |axis: &Vec3| {
            let mut joints = self.skeleton.joint_ids().filter(|&joint| self.deforms[joint.index()]);
            joints.any(|joint| self.axis(joint, *axis).dot(self.axis(parents[0], *axis)) < UNTURNED)
        };
        // One joint makes no rule, unless it is the usual one.
        let is_kept =
            |axis: &Vec3| following(axis) > (RULE_SHARE * parents.len() as f32).max(f32::from(*axis != Vec3::Y));
        clearly_greatest(AXES, following).filter(|axis| is_kept(axis) && turns(axis))
    }

    /// Whether the hierarchy says nothing of the joint's bone.
    pub fn is_loose(&self, joint: JointId) -> bool {
        self.children(joint).next().is_none() && self.before(joint).is_none_or(|above| !self.deforms[above.index()])
    }

    fn loose_joints(&self) -> impl Iterator<Item = JointId> {
        self.skeleton.joint_ids().filter(|&joint| self.deforms[joint.index()] && self.is_loose(joint))
    }

    /// Some rigs come with their joints side by side under one root.
    pub fn is_flat(&self) -> bool {
        let loose = self.loose_joints().count();
        loose > 2 && 2 * loose > self.deforms.iter().filter(|&&deforms| deforms).count()
    }

    /// The nearest joint that lies dead ahead.
    pub fn ahead(&self, joint: JointId, heading: Vec3) -> Option<JointId> {
        let is_ahead = |&other: &JointId| {
            (APART..LONGEST_LOOSE).contains(&self.distance(joint, other))
                && self.direction(joint, other).dot(heading) > DEAD_AHEAD
        };
        clearly_least(self.skeleton.joint_ids().filter(is_ahead), |&other| self.distance(joint, other))
    }

    /// The axis that points from each joint of a flat rig to the next.
    pub fn flat_rule(&self) -> Option<Vec3> {
        const MOST_ASKED: usize = 200;
        let asked: Vec<JointId> = self.loose_joints().take(MOST_ASKED).collect();
        let following = |axis: &Vec3| {
            asked.iter().filter(|&&joint| self.ahead(joint, self.axis(joint, *axis)).is_some()).count() as f32
        };
        clearly_greatest(AXES, following).filter(|axis| following(axis) > asked.len() as f32 / 3.0)
    }

    /// Which way the joint's bone would run if it had no children. Zero if nothing tells.
    pub fn heading(&self, joint: JointId, rule: Option<Vec3>) -> Vec3 {
        let before = self.before(joint);
        // An axis that the joint only has from the one above says nothing of its own bone.
        let leads_here = |above: JointId, axis: Vec3| {
            self.points_at(above, axis, joint) && self.axis(above, axis).dot(self.axis(joint, axis)) < UNTURNED
        };
        let inherited = || AXES.into_iter().find(|&axis| before.is_some_and(|above| leads_here(above, axis)));
        let onward = before.map_or(Vec3::ZERO, |above| self.direction(above, joint));
        match rule {
            Some(axis) if self.runs_backward(joint, axis) => self.axis(joint, -axis),
            Some(axis) => self.axis(joint, axis),
            None => inherited()
                .map(|axis| self.axis(joint, axis))
                .filter(|own| own.dot(onward) > SQUARE)
                .unwrap_or_else(|| self.usual_heading(joint, onward)),
        }
    }

    /// Where the axes do not tell, as in a VRM, a bone goes `onward` as the one before it does. A foot and a jaw turn to the front.
    fn usual_heading(&self, joint: JointId, onward: Vec3) -> Vec3 {
        let Orientation { up, front } = self.anatomy.orientation;
        match self.anatomy.role(joint) {
            Some(Role::Foot | Role::Toe) => (onward + front * FOOT_FORWARD).normalize_or_zero(),
            None if is_named_as_jaw(self.name(joint)) => (front - up * JAW_DROP).normalize_or_zero(),
            _ => onward,
        }
    }

    /// The one child in which the trunk, a limb or a tail goes on.
    pub fn next_in_body(&self, joint: JointId) -> Option<JointId> {
        let (role, in_limb) = (self.anatomy.role(joint)?, self.anatomy.next_in_limb(joint));
        let goes_on = |&child: &JointId| match (role, self.anatomy.role(child)) {
            (Role::Hips | Role::Spine | Role::Chest | Role::Neck, next) => {
                matches!(next, Some(Role::Spine | Role::Chest | Role::Neck | Role::Head))
            }
            (Role::Leg | Role::Tail, next) => next == Some(role),
            _ => Some(child) == in_limb,
        };
        let counts = |&child: &JointId| self.carries[child.index()] && self.distance(joint, child) > APART;
        let mut onward = self.anatomy.children(joint).filter(counts).filter(goes_on);
        onward.next().filter(|_| onward.next().is_none())
    }

    /// Some rigs run one side's limbs along their axis and the other side's against it. One joint alone that points
    /// away from its child is meant so, as a pelvis can be.
    fn runs_backward(&self, joint: JointId, axis: Vec3) -> bool {
        let leads_back = |joint: JointId| {
            let leads = |axis: Vec3| self.children(joint).any(|child| self.points_at(joint, axis, child));
            leads(-axis) && !leads(axis)
        };
        // The controls of a spine often run down it, and say nothing of the bones that hang from them.
        let led_back_by = |joint: JointId| {
            self.before(joint).filter(|&above| self.deforms[above.index()] && self.points_at(above, -axis, joint))
        };
        let is_in_chain = |joint: JointId| {
            leads_back(joint) && (led_back_by(joint).is_some() || self.children(joint).any(leads_back))
        };
        match self.children(joint).next() {
            Some(_) => is_in_chain(joint),
            None => led_back_by(joint).is_some_and(is_in_chain),
        }
    }
}
