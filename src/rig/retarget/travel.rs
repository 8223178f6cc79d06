//! Where the body goes. This is the only translation that is carried over, so limbs keep their lengths.

use glam::{Affine3A, Vec3};
use serde::Deserialize;

use super::alignment::Alignment;
use super::{JointMap, Pair};
use crate::anatomy::Role;
use crate::base::{Error, JointId, Result};
use crate::bind::Rigged;
use crate::rig::body_pose::{BodyPose, Limb, span, with_role};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RootMotion {
    #[default]
    Scale,
    /// The body stays over its place, and still rises and sinks.
    Drop,
}

#[derive(Clone, Debug)]
pub struct Travel {
    pub size_ratio: f32,
    /// For level travel.
    scale: f32,
    /// The joint that carries the body, in the target and in the source.
    carriers: [JointId; 2],
    /// The point that each carries, at the bind pose: between the hip joints, if there are any.
    seats: [Vec3; 2],
    /// Keeps the feet on the floor where aligning has straightened or bent the legs.
    lift: f32,
    /// The joints above the body from which engines take root motion.
    roots: Option<[JointId; 2]>,
}

impl Travel {
    pub fn new(
        pair: Pair,
        map: &JointMap,
        alignment: &Alignment,
        root_motion: RootMotion,
        scale: Option<f32>,
    ) -> Result<Self> {
        let Pair { source, target } = pair;
        let mapped = |joint: JointId| Some([joint, map.source_of(joint)?]);
        let working = target.anatomy.body_order().into_iter().filter(|joint| target.anatomy.areas[joint.index()] > 0.0);
        let carriers = with_role(target, Role::Hips).chain(working).find_map(mapped).ok_or_else(|| {
            Error::invalid("none of its joints is like one that moves the character; say which go together in the map")
        })?;
        let legs = [target, source].map(|rig| Limb::all(rig, Role::Thigh));
        let has_legs = legs.iter().all(|legs| !legs.is_empty());
        let measures = |rig: Rigged, legs: &[Limb]| {
            let length: f32 = legs.iter().flat_map(Limb::bones).map(|joint| span(rig, joint).length()).sum();
            let seat: Vec3 = legs.iter().map(|leg| rig.pivot(leg.upper)).sum();
            (length / legs.len() as f32, seat / legs.len() as f32)
        };
        let [ours, theirs] = match has_legs {
            true => [measures(target, &legs[0]), measures(source, &legs[1])],
            false => [(target, 0), (source, 1)].map(|(rig, which)| {
                let seat = rig.pivot(carriers[which]);
                (map.pairs().map(|(own, from)| rig.pivot([own, from][which]).distance(seat)).sum(), seat)
            }),
        };
        let by_surface = target.character.surface.size() / source.character.surface.size();
        let size_ratio = [ours.0 / theirs.0, by_surface].into_iter().find(|ratio| ratio.is_normal()).unwrap_or(1.0);
        let aligned =
            BodyPose { turns: alignment.turns.iter().copied().map(Some).collect(), ..BodyPose::still(target) };
        Ok(Self {
            size_ratio,
            scale: if root_motion == RootMotion::Drop { 0.0 } else { scale.unwrap_or(size_ratio) },
            carriers,
            seats: [ours.1, theirs.1],
            lift: -aligned.ankle_rise(target),
            roots: root(target, carriers[0]).zip(root(source, carriers[1])).map(Into::into),
        })
    }

    /// Shifts a body that has its turns. The source's nodes are at `places`, and its joints have made `motions`.
    pub fn carry(&self, pair: Pair, places: &[Affine3A], motions: &[Affine3A], body: &mut BodyPose) {
        let (facing, up) = (pair.facing(), pair.target.anatomy.orientation.up);
        let level = |way: Vec3| way.reject_from_normalized(up) * self.scale;
        if let Some([own, from]) = self.roots {
            // A root moves no skin, so files often give it no sound bind matrix.
            let skeleton = &pair.source.character.skeleton;
            let node = skeleton.joint(from).node.index();
            let gone = places[node].translation - skeleton.scene_from_nodes(&skeleton.rest)[node].translation;
            body.shifts[own.index()] = level(facing * Vec3::from(gone));
        }
        let gone = facing * (motions[self.carriers[1].index()].transform_point3(self.seats[1]) - self.seats[1]);
        let wanted = self.seats[0] + level(gone) + up * (gone.dot(up) * self.size_ratio + self.lift);
        let reached = body.motions(pair.target)[self.carriers[0].index()].transform_point3(self.seats[0]);
        body.shifts[self.carriers[0].index()] += wanted - reached;
    }
}

/// The lowest joint above the carrier that has all the body below it in the file.
fn root(rig: Rigged, carrier: JointId) -> Option<JointId> {
    let skeleton = &rig.character.skeleton;
    let is_above = |top: JointId, joint: JointId| {
        skeleton.lineage(skeleton.joint(joint).node).any(|node| node == skeleton.joint(top).node)
    };
    let body = || skeleton.joint_ids().filter(|&joint| rig.anatomy.role(joint).is_some());
    let height = |joint: JointId| rig.pivot(joint).dot(rig.anatomy.orientation.up);
    let floor = body().map(height).fold(height(carrier), f32::min);
    let is_on_floor = |top: JointId| height(top) <= floor.midpoint(height(carrier));
    rig.anatomy.ancestors(carrier).find(|&top| is_on_floor(top) && body().all(|joint| is_above(top, joint)))
}
