//! Poses a skeleton by turns in the scene, along the links of the body and not those of the file. So a
//! joint's own axes never matter, and a foot that hangs from a control stays on its shin.

use glam::{Affine3A, Quat, Vec3};

use crate::anatomy::{Role, Side};
use crate::base::JointId;
use crate::bind::Rigged;
use crate::skeleton::{Pose, Transform};

/// Below this, a difference is rounding: in a matrix, or as a share of the character's size.
const UNMOVED: f32 = 2e-6;
const UNSCALED: f32 = 1e-4;

/// By joint, and from the bind pose.
#[derive(Clone, Debug)]
pub struct BodyPose {
    /// None turns with its parent in the body.
    pub turns: Vec<Option<Quat>>,
    /// On top of where its parent carries it.
    pub shifts: Vec<Vec3>,
}

/// The two long bones of an arm or a leg.
#[derive(Clone, Copy, Debug)]
pub struct Limb {
    pub upper: JointId,
    pub lower: Option<JointId>,
    pub end: Option<JointId>,
    /// The level direction away from the body.
    pub outward: Vec3,
}

pub fn with_role(rig: Rigged<'_>, role: Role) -> impl Iterator<Item = JointId> {
    rig.character.skeleton.joint_ids().filter(move |&joint| rig.anatomy.role(joint) == Some(role))
}

/// From a joint to the end of its bone, at the bind pose.
pub fn span(rig: Rigged, joint: JointId) -> Vec3 {
    rig.anatomy.next_in_limb(joint).map_or(rig.anatomy.tails[joint.index()], |next| rig.pivot(next)) - rig.pivot(joint)
}

/// The shortest turn from one direction to another; none if either has no length.
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    // Single precision takes a twentieth of a degree for no turn at all.
    let [from, to] = [from, to].map(|way| way.as_dvec3().try_normalize());
    from.zip(to).map_or(Quat::IDENTITY, |(from, to)| glam::DQuat::from_rotation_arc(from, to).as_quat())
}

impl Limb {
    pub fn at(rig: Rigged, upper: JointId) -> Self {
        let lower = rig.anatomy.next_in_limb(upper);
        let side = if rig.anatomy.sides[upper.index()] == Some(Side::Right) { -1.0 } else { 1.0 };
        let end = lower.and_then(|lower| rig.anatomy.next_in_limb(lower));
        Self { upper, lower, end, outward: rig.anatomy.orientation.left() * side }
    }

    /// The arms, given the upper arm's role, or the legs, given the thigh's.
    pub fn all(rig: Rigged, upper: Role) -> Vec<Self> {
        with_role(rig, upper).map(|joint| Self::at(rig, joint)).collect()
    }

    pub fn bones(&self) -> impl Iterator<Item = JointId> + use<> {
        std::iter::once(self.upper).chain(self.lower)
    }
}

impl BodyPose {
    pub fn still(rig: Rigged) -> Self {
        let count = rig.anatomy.parents.len();
        Self { turns: vec![None; count], shifts: vec![Vec3::ZERO; count] }
    }

    /// How each joint is carried from the bind pose, in the scene.
    pub fn motions(&self, rig: Rigged) -> Vec<Affine3A> {
        let mut motions = vec![Affine3A::IDENTITY; self.turns.len()];
        for joint in rig.anatomy.body_order() {
            let above = rig.anatomy.parents[joint.index()].map_or(Affine3A::IDENTITY, |parent| motions[parent.index()]);
            let pivot = rig.pivot(joint);
            let turned = self.turns[joint.index()].map_or(above, |turn| {
                Affine3A::from_rotation_translation(turn, above.transform_point3(pivot) - turn * pivot)
            });
            motions[joint.index()] = Affine3A::from_translation(self.shifts[joint.index()]) * turned;
        }
        motions
    }

    /// As the file's nodes have it. What has not moved against its parent keeps its very numbers.
    pub fn pose(&self, rig: Rigged) -> Pose {
        let (skeleton, bind) = (&rig.character.skeleton, &rig.character.bind);
        let (of_joints, size) = (self.motions(rig), rig.character.surface.size());
        let (mut pose, mut places) = (bind.pose.clone(), bind.scene_from_node.clone());
        let mut motions = vec![Affine3A::IDENTITY; places.len()];
        for &node in skeleton.nodes_in_order() {
            let (index, above) = (node.index(), skeleton.scene_from_parent(node, &motions));
            motions[index] = skeleton.joint_at(node).map_or(above, |joint| of_joints[joint.index()]);
            let (scene_from_parent, still) = (skeleton.scene_from_parent(node, &places), bind.pose.locals[index]);
            let wanted = scene_from_parent.inverse() * motions[index] * bind.scene_from_node[index];
            if motions[index] != above && wanted.is_finite() {
                let (local, found) = (&mut pose.locals[index], Transform::from_matrix_like(&wanted, &still));
                if scene_from_parent.transform_vector3(found.translation - still.translation).length() > UNMOVED * size
                {
                    local.translation = found.translation;
                }
                if !found.rotation.abs_diff_eq(still.rotation, UNMOVED) {
                    local.rotation = found.rotation;
                }
                // Under a parent that is scaled unevenly, a joint needs another scale to keep its size.
                if (found.scale / still.scale - Vec3::ONE).abs().max_element() > UNSCALED {
                    local.scale = found.scale;
                }
            }
            places[index] = scene_from_parent * pose.locals[index].matrix();
        }
        pose
    }

    /// How far the ankles have left their height at the bind pose, on average.
    pub fn ankle_rise(&self, rig: Rigged) -> f32 {
        let (motions, legs) = (self.motions(rig), Limb::all(rig, Role::Thigh));
        let rise = |leg: &Limb| {
            let last = leg.lower.unwrap_or(leg.upper);
            let ankle = rig.pivot(last) + span(rig, last);
            (motions[last.index()].transform_point3(ankle) - ankle).dot(rig.anatomy.orientation.up)
        };
        legs.iter().map(rise).sum::<f32>() / legs.len().max(1) as f32
    }
}
