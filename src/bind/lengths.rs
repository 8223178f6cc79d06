//! How far a bone runs where no child ends it.

use glam::Vec3;

use super::bones::{APART, Bone, Rig};
use super::winding::Winding;
use crate::anatomy::Role;
use crate::base::JointId;

/// The cosine at which a joint lies in the way of a bone.
const IN_LINE: f32 = 0.99;
/// How far a bone reaches toward a child off to the side, and toward the skin if it has no child.
const BRANCH_LENGTH: f32 = 0.85;
const LEAF_LENGTH: f32 = 0.75;
/// A child with nothing below it, such as a fin, has little skin, and a long branch would take that.
const BRANCH_TO_LEAF: f32 = 0.45;
/// A free bone may come this near to another joint's, as a share of its own length, once it is this long.
const CLEARANCE: (f32, f32) = (0.4, 0.05);
/// The length of a bone that starts outside the mesh and ends at no child.
const LONGEST_OUTSIDE: f32 = 0.02;
/// The most that the last bone of a finger has of the length of the one before.
const FINGERTIP: f32 = 1.5;
/// A bone this near to the skin runs along it, as in a wing or a flat tail. It must do so for more than this
/// many times as far, which one that only leaves the skin does not.
const ALONG_SKIN: (f32, f32) = (0.012, 3.0);

impl Rig<'_> {
    /// Most of the way out of the mesh, but not past another joint.
    pub fn free_length(&self, joint: JointId, heading: Vec3, winding: &Winding) -> f32 {
        if heading == Vec3::ZERO {
            return 0.0;
        }
        let at = |length: f32| self.pivots[joint.index()] + heading * length;
        let inside = winding.is_inside(at(APART)).then(|| run(|length| winding.is_inside(at(length))));
        let before = self.before(joint);
        let outside = || before.map_or(0.0, |above| self.distance(joint, above) / 2.0).min(LONGEST_OUTSIDE);
        // Once out, it does not go deep again: a fingertip would run on into the thigh.
        let along = run(|length| length <= inside.unwrap_or(0.0) || winding.gap(at(length)) < ALONG_SKIN.0);
        let within = inside.map_or_else(outside, |inside| LEAF_LENGTH * inside);
        let length = within.max(LEAF_LENGTH * (along - ALONG_SKIN.0 * ALONG_SKIN.1));
        let role = self.anatomy.role(joint).filter(|role| matches!(role, Role::Finger | Role::Thumb));
        let knuckle = before.filter(|&above| role.is_some() && self.anatomy.role(above) == role);
        let length = knuckle.map_or(length, |above| length.min(FINGERTIP * self.distance(joint, above)));
        let others = self.skeleton.joint_ids().filter(|&other| self.deforms[other.index()] && self.stops(other, joint));
        let in_line = others.filter(|&other| {
            self.distance(joint, other) > APART && self.direction(joint, other).dot(heading) > IN_LINE
        });
        in_line.map(|other| self.distance(joint, other)).fold(length, f32::min)
    }

    /// A bone of the trunk runs on between the limbs.
    fn stops(&self, other: JointId, joint: JointId) -> bool {
        let is_trunk = self.anatomy.role(joint).is_some_and(Role::is_trunk);
        other != joint && !(is_trunk && self.anatomy.sides[other.index()].is_some())
    }

    /// A branch stops where it leaves the mesh: the hands and feet of a rig for inverse kinematics hang from its trunk.
    pub fn branch_end(&self, joint: JointId, child: JointId, winding: &Winding) -> Vec3 {
        let at = |share: f32| self.pivots[joint.index()].lerp(self.pivots[child.index()], share);
        let is_outside = |share: &f32| !winding.is_inside(at(*share));
        let exit = (1..10).map(|tenths| tenths as f32 / 10.0).find(is_outside).filter(|_| !is_outside(&0.05));
        let length = if self.is_leaf(child) && !self.is_head(joint) { BRANCH_TO_LEAF } else { BRANCH_LENGTH };
        at(length * exit.unwrap_or(1.0))
    }

    /// Inside a trunk the way to the skin is long. A free bone stops where it runs into another joint's place.
    pub fn clear_of(&self, bone: Bone, others: &[Bone]) -> Bone {
        let (heading, length) = (bone.end - bone.start).normalize_and_length();
        if !bone.is_free || length <= CLEARANCE.1 || self.is_head(bone.joint) {
            return bone;
        }
        let is_clear = |length: f32| {
            let place = bone.start + heading * length;
            let is_far = |other: &Bone| other.nearest(place).distance(place) > CLEARANCE.0 * length;
            length < CLEARANCE.1 || others.iter().all(|other| !self.stops(other.joint, bone.joint) || is_far(other))
        };
        Bone { end: bone.start + heading * length.min(run(is_clear)), ..bone }
    }
}

/// The length up to which `holds` does.
fn run(holds: impl Fn(f32) -> bool) -> f32 {
    const STEP: f32 = 0.01;
    const STEPS: usize = 40;
    let steps = (1..STEPS).take_while(|&step| holds(step as f32 * STEP)).count();
    let halves = std::iter::successors(Some(STEP / 2.0), |step| Some(step / 2.0)).take(16);
    halves.fold(steps as f32 * STEP, |length, step| if holds(length + step) { length + step } else { length })
}
