//! Turns the target to stand as the source was bound: T or A, bent or straight.
//!
//! Limbs and fingers are aimed like the source's. The trunk, the head, the collarbones and the feet are
//! not: every bind pose has them upright, level and flat, and their bones differ only by the rigger's habit.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::{JointMap, Pair};
use crate::anatomy::Role;
use crate::base::{JointId, greatest};
use crate::bind::Rigged;
use crate::rig::body_pose::{Limb, arc, span, with_role};

/// The sine of the bend from which a limb shows its own hinge. Less is only where the joint sits.
const CLEAR_BEND: f32 = 0.42;

#[derive(Clone, Debug)]
pub struct Alignment {
    /// By joint of the target, in its scene.
    pub turns: Vec<Quat>,
    pub aims: Vec<Option<Aim>>,
}

/// A bone of the target that must point as one of the source does.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub own: Vec3,
    from: JointId,
    to: Option<JointId>,
}

impl Aim {
    /// The source's bone, given how each of its joints has moved.
    pub fn posed(&self, source: Rigged, motions: &[Affine3A]) -> Vec3 {
        let place = |joint: JointId| motions[joint.index()].transform_point3(source.pivot(joint));
        let tail = || motions[self.from.index()].transform_point3(source.anatomy.tails[self.from.index()]);
        self.to.map_or_else(tail, place) - place(self.from)
    }
}

impl Alignment {
    pub fn new(pair: Pair, map: &JointMap) -> Self {
        let (Pair { source, target }, facing) = (pair, pair.facing());
        let count = target.anatomy.roles.len();
        let (mut turns, mut aims) = (vec![Quat::IDENTITY; count], vec![None; count]);
        for joint in target.anatomy.body_order() {
            let above = target.anatomy.parents[joint.index()].map_or(Quat::IDENTITY, |parent| turns[parent.index()]);
            turns[joint.index()] = above;
            let Some((role, from)) = target.anatomy.role(joint).zip(map.source_of(joint)) else { continue };
            let (own, theirs) = (span(target, joint), facing * span(source, from));
            let to = source.anatomy.next_in_limb(from);
            let has_ends = to.is_some() && target.anatomy.next_in_limb(joint).is_some();
            let is_aimed = match role {
                Role::UpperArm | Role::Forearm | Role::Thigh | Role::Shin => true,
                // The last bone of a finger has only its skin to tell where it points.
                Role::Finger | Role::Thumb => has_ends,
                _ => false,
            };
            aims[joint.index()] = is_aimed.then_some(Aim { own, from, to });
            let aimed = if is_aimed { arc(above * own, theirs) * above } else { above };
            let level = |way: Vec3| way.reject_from_normalized(target.anatomy.orientation.up);
            turns[joint.index()] = match role {
                Role::UpperArm | Role::Thigh if source.anatomy.role(from) == Some(role) => {
                    between([own, hinge(target, joint)], [theirs, facing * hinge(source, from)]).unwrap_or(aimed)
                }
                Role::Hand => palm(pair, map, [joint, from], above),
                Role::Foot if has_ends && [own, theirs].iter().all(|&way| level(way).length() > 0.3 * way.length()) => {
                    arc(level(own), level(theirs))
                }
                Role::Foot => Quat::IDENTITY,
                _ => aimed,
            };
        }
        Self { turns, aims }
    }
}

/// The turn that takes one direction to another, and a second direction as near to its own as it can.
fn between(from: [Vec3; 2], to: [Vec3; 2]) -> Option<Quat> {
    let frame = |[along, across]: [Vec3; 2]| {
        let (along, normal) = (along.try_normalize()?, along.cross(across).try_normalize()?);
        Some(Quat::from_mat3(&Mat3::from_cols(along, normal, along.cross(normal))))
    };
    Some((frame(to)? * frame(from)?.inverse()).normalize())
}

/// The axis about which an elbow or a knee folds. It settles the roll of the bone above.
fn hinge(rig: Rigged, upper: JointId) -> Vec3 {
    let (limb, orientation, way) = (Limb::at(rig, upper), rig.anatomy.orientation, span(rig, upper));
    let (in_t_pose, folds_toward) = match rig.anatomy.role(upper) {
        Some(Role::Thigh) => (-orientation.up, -orientation.front),
        _ => (limb.outward, orientation.front),
    };
    let usual = arc(in_t_pose, way) * in_t_pose.cross(folds_toward);
    let lower = limb.lower.map_or(Vec3::ZERO, |lower| span(rig, lower).normalize_or_zero());
    let own = way.normalize_or_zero().cross(lower);
    if own.length() > CLEAR_BEND && own.normalize().dot(usual) > 0.0 { own } else { usual }
}

/// Lays the target's knuckles along the source's. A hand without fingers goes with its forearm.
fn palm(pair: Pair, map: &JointMap, [hand, from]: [JointId; 2], of_forearm: Quat) -> Quat {
    let (Pair { source, target }, facing) = (pair, pair.facing());
    let is_knuckle = |&joint: &JointId| {
        target.anatomy.ancestors(joint).find(|&above| target.anatomy.role(above).is_some()) == Some(hand)
    };
    let reaches = |joint: JointId| {
        let like = map.source_of(joint).filter(|&like| source.anatomy.ancestors(like).any(|above| above == from))?;
        Some([target.pivot(joint) - target.pivot(hand), facing * (source.pivot(like) - source.pivot(from))])
    };
    let knuckles: Vec<[Vec3; 2]> = with_role(target, Role::Finger).filter(is_knuckle).filter_map(reaches).collect();
    let [own, theirs] = [0, 1].map(|rig| knuckles.iter().map(|knuckle| knuckle[rig]).sum::<Vec3>());
    let gaps = knuckles.iter().flat_map(|a| knuckles.iter().map(move |b| [a[0] - b[0], a[1] - b[1]]));
    // A mitten has one finger, which says nothing of the roll, and whose knuckle may lie anywhere across the hand.
    let across = greatest(gaps, |gap| gap[0].length()).filter(|_| knuckles.len() > 2);
    across.and_then(|across| between([own, across[0]], [theirs, across[1]])).unwrap_or(of_forearm)
}
