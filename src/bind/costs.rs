//! Joints that artists give more or less skin than their bones would take.

use super::bones::{Bone, Rig, with_ancestors};
use crate::anatomy::is_named_as_detail;

/// A skull is kept in one piece.
const HEAD: f32 = 0.85;
/// An ear, a lid or a lock of hair moves itself, and not the skull or the back that its bone lies beside.
const DETAIL: f32 = 1.45;

pub fn set(bones: &mut [Bone], rig: &Rig) {
    // A root can have the character's name, such as "Eye Monster".
    let bears_body = with_ancestors(rig.skeleton, rig.anatomy.roles.iter().map(Option::is_some).collect());
    let mut is_detail = vec![false; rig.skeleton.joints.len()];
    for id in rig.skeleton.joints_in_order() {
        let joint = rig.skeleton.joint(id);
        let is_below_one = joint.parent.is_some_and(|parent| is_detail[parent.index()]);
        // Whatever its name, what lies to one side on a head is no part of the skull.
        let is_beside_head =
            rig.anatomy.sides[id.index()].is_some() && rig.anatomy.ancestors(id).any(|up| rig.is_head(up));
        is_detail[id.index()] =
            !bears_body[id.index()] && (is_below_one || is_beside_head || is_named_as_detail(&joint.name));
    }
    for bone in bones {
        if rig.is_head(bone.joint) {
            bone.cost = HEAD;
        } else if is_detail[bone.joint.index()] {
            bone.cost = DETAIL;
        }
    }
}
