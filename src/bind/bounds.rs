//! Skin that a joint must not have, however near its bone is. It goes back to the joint above.

use glam::Vec3;

use super::bones::{Bone, Rig};
use super::claims::{Claim, cosine_from};
use super::ramp::ramp;
use super::winding::Winding;
use crate::anatomy::{Role, is_named_as_loose};
use crate::base::JointId;
use crate::weights::row;

/// The sines, behind the top of a chain, between which the skin ceases to be the chain's.
const BEHIND: (f32, f32) = (0.0, 0.5);
/// The share by which a claim that was handed back fades sooner, so that the joint does not seep back in.
const FIRMER: f32 = 0.5;
/// The cosine at which a bone points back at the joint above.
const TURNS_BACK: f32 = 0.7;

/// A plane through a pivot, beyond which one joint's claim goes to another.
pub struct Bound {
    pub joint: JointId,
    pub heir: JointId,
    pub pivot: Vec3,
    pub outward: Vec3,
    /// Of the angle to the plane, where the claim starts to go and where all of it has gone.
    pub sines: (f32, f32),
    /// A place that the skin must see from inside. A lower lip does not see the skull, wherever the mouth was thought to be.
    pub in_sight_of: Option<Vec3>,
}

impl Bound {
    pub fn apply(&self, claim: &mut Claim, site: usize, place: Vec3, winding: &Winding) {
        let weight = row::weight(&claim.row, self.joint);
        let beyond = weight * ramp(cosine_from(self.pivot, place, self.outward), self.sines);
        if beyond > 0.0 {
            let moved = beyond * (1.0 - self.in_sight_of.map_or(0.0, |seen| winding.blockage(site, seen).any));
            row::set(&mut claim.row, self.joint, weight - moved);
            row::add(&mut claim.row, self.heir, moved);
            claim.cost *= 1.0 - FIRMER * moved;
        }
    }
}

/// What lies behind the top of a lock of hair, a skirt or a leg would swing against the rest of it.
pub fn at_chain_tops(bones: &[Bone], rig: &Rig) -> Vec<Bound> {
    let bound = |bone: &Bone| {
        let heir = rig.bone_above(bone.joint, bones)?;
        let outward = (bone.start - bone.end).try_normalize()?;
        // Such a bone's way is a wrong guess.
        let turns_back = bone.is_free && outward.dot(rig.direction(heir, bone.joint)) > TURNS_BACK;
        (is_top(rig, bone.joint, heir) && !turns_back).then_some(Bound {
            joint: bone.joint,
            heir,
            pivot: bone.start,
            outward,
            sines: BEHIND,
            in_sight_of: None,
        })
    };
    bones.iter().filter(|bone| rig.is_own(bone)).filter_map(bound).collect()
}

/// An arm and a head are none: a shoulder's cap and a chin lie behind their joints, and go with them.
fn is_top(rig: &Rig, joint: JointId, above: JointId) -> bool {
    let (role, role_above) = (rig.anatomy.role(joint), rig.anatomy.role(above));
    match role {
        None => role_above.is_some() && !rig.is_leaf(joint) && is_named_as_loose(rig.name(joint)),
        Some(Role::Thigh | Role::Leg | Role::Tail | Role::Wing) => role != role_above,
        _ => false,
    }
}
