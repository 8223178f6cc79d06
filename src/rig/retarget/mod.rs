//! Plays one skeleton's clips on another.
//!
//! What is carried over is each joint's turn in the scene since its own bind pose, seen from its own
//! body. The target is first turned to stand as the source was bound.

mod alignment;
mod joint_map;
mod keys;
mod travel;

use glam::{Affine3A, Quat, Vec3};

pub use joint_map::JointMap;
pub use travel::RootMotion;

use super::body_pose::{BodyPose, arc, span};
use crate::anatomy::Role;
use crate::base::geometry::nearest_on_segment;
use crate::base::{JointId, Result};
use crate::bind::{Rigged, best_turn};
use crate::skeleton::{Pose, twist_angle};
use alignment::Alignment;
use travel::Travel;

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub source: Rigged<'a>,
    pub target: Rigged<'a>,
}

impl Pair<'_> {
    /// From the source's up and front to the target's.
    pub fn facing(&self) -> Quat {
        let [to, from] = [self.target, self.source].map(|rig| rig.anatomy.orientation.axes());
        Quat::from_mat3(&(to * from.transpose())).normalize()
    }
}

/// All that is the same for every frame. It is used with the pair that it was made for.
#[derive(Clone, Debug)]
pub struct Retargeting {
    pub map: JointMap,
    alignment: Alignment,
    travel: Travel,
    twists: Vec<SharedTwist>,
}

/// One of the target's own twist joints, which the source has nothing for.
#[derive(Clone, Debug)]
struct SharedTwist {
    joint: JointId,
    bone: JointId,
    end: JointId,
    axis: Vec3,
    share: f32,
}

impl Retargeting {
    /// With no `scale`, travel goes by the lengths of the legs.
    pub fn new(pair: Pair, map: JointMap, root_motion: RootMotion, scale: Option<f32>) -> Result<Self> {
        let alignment = Alignment::new(pair, &map);
        let travel = Travel::new(pair, &map, &alignment, root_motion, scale)?;
        Ok(Self { twists: shared_twists(pair.target, &map), map, alignment, travel })
    }

    /// The target's size over the source's.
    pub fn size_ratio(&self) -> f32 {
        self.travel.size_ratio
    }

    /// The target's pose for a pose of the source.
    pub fn pose(&self, pair: Pair, of_source: &Pose) -> Pose {
        let (source, facing) = (pair.source.character, pair.facing());
        let places = source.skeleton.scene_from_nodes(of_source);
        let motion = |joint: &crate::skeleton::Joint| {
            let moved = places[joint.node.index()] * source.bind.scene_from_node[joint.node.index()].inverse();
            if moved.is_finite() { moved } else { Affine3A::IDENTITY }
        };
        let motions: Vec<Affine3A> = source.skeleton.joints.iter().map(motion).collect();
        let mut body = BodyPose::still(pair.target);
        for (joint, from) in self.map.pairs() {
            let moved = motions[from.index()].matrix3;
            // A joint that a clip scales to nothing has no turn to give.
            if moved.determinant().is_normal() {
                let own = best_turn(Vec3::AXES.into_iter().map(|axis| (axis, moved * axis, 1.0)), 0.0);
                let turn = facing * own * facing.inverse() * self.alignment.turns[joint.index()];
                // Clips also point a bone by moving the next joint, or the twist joints between.
                let correction = self.alignment.aims[joint.index()]
                    .map_or(Quat::IDENTITY, |aim| arc(turn * aim.own, facing * aim.posed(pair.source, &motions)));
                body.turns[joint.index()] = Some((correction * turn).normalize());
            }
        }
        for blend in &self.map.blends {
            let [below, above] = blend.between.map(|joint| body.turns[joint.index()]);
            body.turns[blend.joint.index()] = below.zip(above).map(|(below, above)| below.slerp(above, blend.share));
        }
        for twist in &self.twists {
            body.turns[twist.joint.index()] =
                body.turns[twist.bone.index()].zip(body.turns[twist.end.index()]).map(|(bone, end)| {
                    bone * Quat::from_axis_angle(
                        twist.axis,
                        twist.share * twist_angle(bone.inverse() * end, twist.axis),
                    )
                });
        }
        self.travel.carry(pair, &places, &motions, &mut body);
        let mut pose = body.pose(pair.target);
        pair.target.character.drive(&mut pose);
        pose
    }
}

/// A forearm's or a shin's twist joints take the twist of the hand or foot, by their place on the bone.
fn shared_twists(target: Rigged, map: &JointMap) -> Vec<SharedTwist> {
    let is_twist = |joint: JointId| target.anatomy.role(joint) == Some(Role::Twist);
    let shared = |joint: JointId| {
        let bone = target.anatomy.served_by(joint)?;
        let is_lower = matches!(target.anatomy.role(bone), Some(Role::Forearm | Role::Shin));
        let end = target.anatomy.next_in_limb(bone).filter(|_| is_lower)?;
        let share = nearest_on_segment(target.pivot(joint), target.pivot(bone), target.pivot(end)).clamp(0.25, 0.75);
        Some(SharedTwist { joint, bone, end, axis: span(target, bone).try_normalize()?, share })
    };
    let is_free = |&joint: &JointId| is_twist(joint) && map.source_of(joint).is_none();
    target.anatomy.body_order().into_iter().filter(is_free).filter_map(shared).collect()
}
