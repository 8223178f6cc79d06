//! Gives each joint its role and its side.

use serde::{Deserialize, Serialize};

use super::Orientation;
use super::body::Body;
use super::figure::Figure;
use super::hints::Word;
use crate::base::JointId;
use crate::base::geometry::Plane;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Hips,
    Spine,
    Chest,
    Neck,
    Head,
    Shoulder,
    UpperArm,
    Forearm,
    Hand,
    Thumb,
    Finger,
    Thigh,
    Shin,
    Foot,
    Toe,
    Twist,
    /// Any joint of a leg that does not carry an upright body.
    Leg,
    Wing,
    Tail,
}

impl Role {
    pub fn is_long_bone(self) -> bool {
        matches!(self, Self::UpperArm | Self::Forearm | Self::Thigh | Self::Shin)
    }

    pub fn is_trunk(self) -> bool {
        matches!(self, Self::Hips | Self::Spine | Self::Chest)
    }

    pub fn is_upper_limb(self) -> bool {
        matches!(self, Self::UpperArm | Self::Thigh)
    }
}

pub fn roles(figure: &Figure, body: &Body) -> Vec<Option<Role>> {
    let mut roles = vec![None; figure.joints.len()];
    let mut give = |role: Role, joints: &mut dyn Iterator<Item = JointId>| {
        joints.for_each(|joint| roles[joint.index()] = Some(role))
    };
    for (chains, role) in [(&body.beast_legs, Role::Leg), (&body.wings, Role::Wing), (&body.tails, Role::Tail)] {
        give(role, &mut chains.iter().flat_map(|chain| figure.branch(chain.top())));
    }
    let trunk = &body.trunk;
    give(Role::Spine, &mut trunk.spine.iter().copied());
    give(Role::Chest, &mut trunk.spine.last().copied().filter(|_| trunk.spine.len() > 1).into_iter());
    give(Role::Neck, &mut trunk.neck.iter().copied());
    give(Role::Head, &mut trunk.head.into_iter());
    give(Role::Hips, &mut trunk.hips.into_iter());
    for hand in &body.hands {
        give(Role::Hand, &mut std::iter::once(hand.wrist));
        give(Role::Thumb, &mut hand.thumb.iter().copied());
        give(Role::Finger, &mut hand.fingers.iter().flatten().copied());
    }
    for (limbs, [upper, lower, end]) in
        [(&body.arms, [Role::UpperArm, Role::Forearm, Role::Hand]), (&body.legs, [Role::Thigh, Role::Shin, Role::Foot])]
    {
        for limb in limbs {
            give(Role::Twist, &mut limb.bones().flat_map(|bone| &bone.twists).map(|twist| twist.joint));
            give(upper, &mut std::iter::once(limb.upper.joint));
            give(lower, &mut limb.lower.iter().map(|bone| bone.joint));
            give(end, &mut limb.end.into_iter());
        }
    }
    give(Role::Shoulder, &mut body.arms.iter().filter_map(|arm| arm.girdle));
    give(Role::Toe, &mut body.legs.iter().filter_map(|leg| toe(figure, &leg.beyond)));
    roles
}

pub fn toe(figure: &Figure, beyond_foot: &[JointId]) -> Option<JointId> {
    let is_toe = |joint: &JointId| {
        let hint = &figure[*joint].hint;
        !hint.is_end && (figure[*joint].area > 0.0 || hint.word == Some(Word::Toe))
    };
    beyond_foot.iter().copied().find(is_toe)
}

/// A paired joint's side is where its branch lies; an unpaired one has only its name to go by.
pub fn sides(figure: &Figure, twins: &[JointId], plane: &Plane, orientation: &Orientation) -> Vec<Option<Side>> {
    let leftward = |joint: JointId| {
        let chain = std::iter::successors(Some(joint), |&joint| figure.main_child(joint)).take(4);
        let height: f32 = chain.map(|joint| plane.height_of(figure[joint].position)).sum();
        height * plane.normal.dot(orientation.left())
    };
    let side = |joint: JointId| {
        let twin = twins[joint.index()];
        let lead = leftward(joint) - leftward(twin);
        if twin == joint && !figure[joint].is_sided {
            return None;
        }
        if twin == joint || lead.abs() < 1e-3 * figure.size && figure[joint].hint.side.is_some() {
            return figure[joint].hint.side;
        }
        Some(if lead > 0.0 || lead == 0.0 && joint < twin { Side::Left } else { Side::Right })
    };
    figure.ids().map(side).collect()
}
