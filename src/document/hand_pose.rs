//! What the user has posed by hand. It lies on top of whatever clip is on show.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat3A, Quat, Vec3};

use super::Document;
use super::arguments::{finite, within};
use super::command::{Morph, Rotate, Translate};
use crate::anatomy::Side;
use crate::base::{Error, JointId, Result, names};
use crate::skeleton::Pose;
use crate::surface::Character;

/// Morphs are made for 0 to 1, and overdriven now and then.
pub(super) const MORPH_WEIGHTS: std::ops::RangeInclusive<f32> = -10.0..=10.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct HandPose {
    /// In each joint's own space.
    pub rotations: BTreeMap<JointId, Quat>,
    /// In the space of each joint's parent.
    pub translations: BTreeMap<JointId, Vec3>,
    /// By name, in place of the clip's.
    pub morphs: BTreeMap<String, f32>,
}

impl HandPose {
    pub fn len(&self) -> usize {
        self.rotations.len() + self.translations.len() + self.morphs.len()
    }

    pub fn lay_on(&self, pose: &mut Pose, character: &Character) {
        let node = |joint: &JointId| character.skeleton.joint(*joint).node.index();
        self.rotations.iter().for_each(|(joint, &rotation)| pose.locals[node(joint)].rotation *= rotation);
        self.translations.iter().for_each(|(joint, &offset)| pose.locals[node(joint)].translation += offset);
        for (weight, name) in pose.morphs.iter_mut().zip(&character.morph_names) {
            *weight = self.morphs.get(name).copied().unwrap_or(*weight);
        }
    }
}

impl Document {
    pub fn is_posed_by_hand(&self) -> bool {
        self.state.hand_pose.len() > 0
    }

    /// The joint, and the axes of its parent in the scene as posed.
    fn posed_parent(&self, name: &str, pose: &Pose) -> Result<(JointId, Mat3A)> {
        let (skeleton, joint) = (&self.character().skeleton, self.find_joint(name)?);
        Ok((joint, skeleton.scene_from_parent(skeleton.joint(joint).node, &skeleton.scene_from_nodes(pose)).matrix3))
    }

    pub(super) fn rotate(&mut self, command: &Rotate) -> Result<()> {
        let pose = self.pose();
        let (joint, scene_from_parent) = self.posed_parent(&command.joint, &pose)?;
        self.refuse_driven(joint)?;
        let axis = command.axis.try_normalize().filter(|_| command.degrees.is_finite());
        let axis =
            axis.ok_or_else(|| Error::invalid("a rotation needs an axis that is not zero, and a finite angle"))?;
        // A mirrored parent turns the other way.
        let in_parent: Vec3 = scene_from_parent.inverse() * axis * scene_from_parent.determinant().signum();
        let own = pose.locals[self.character().skeleton.joint(joint).node.index()].rotation;
        let Some(in_joint) = (own.inverse() * in_parent).try_normalize() else {
            return Err(Error::invalid(format!("'{}' is scaled to nothing, and cannot be turned", command.joint)));
        };
        let rotation = Arc::make_mut(&mut self.state.hand_pose).rotations.entry(joint).or_default();
        *rotation = (*rotation * Quat::from_axis_angle(in_joint, command.degrees.to_radians())).normalize();
        Ok(())
    }

    pub(super) fn translate(&mut self, command: &Translate) -> Result<()> {
        let (joint, scene_from_parent) = self.posed_parent(&command.joint, &self.pose())?;
        let in_parent: Vec3 = scene_from_parent.inverse() * finite("offset", command.offset)?;
        if !in_parent.is_finite() {
            return Err(Error::invalid(format!("'{}' is scaled to nothing, and cannot be moved", command.joint)));
        }
        let total = self.state.hand_pose.translations.get(&joint).copied().unwrap_or_default() + in_parent;
        if !total.is_finite() {
            return Err(Error::invalid(format!("the offset takes '{}' further than a number holds", command.joint)));
        }
        Arc::make_mut(&mut self.state.hand_pose).translations.insert(joint, total);
        Ok(())
    }

    pub(super) fn morph(&mut self, command: &Morph) -> Result<()> {
        let known = &self.character().morph_names;
        let name = known[names::find("morph", &command.name, known.iter().map(String::as_str))?].clone();
        let weight = command.weight.map(|weight| within("weight", weight, MORPH_WEIGHTS)).transpose()?;
        let morphs = &mut Arc::make_mut(&mut self.state.hand_pose).morphs;
        morphs.remove(&name);
        morphs.extend(weight.map(|weight| (name, weight)));
        Ok(())
    }

    /// Goes through the joints' axes at the bind pose, so it does not matter how a rig mirrors them.
    pub(super) fn mirror_pose(&mut self, from: Option<Side>) {
        let (subject, rules, old) = (self.subject().clone(), self.rules().clone(), self.state.hand_pose.clone());
        let (skeleton, bind) = (&subject.character.skeleton, &subject.character.bind);
        let plane = crate::base::geometry::Plane { offset: 0.0, ..subject.anatomy.plane };
        let reflection = Mat3A::from_cols_array_2d(&Vec3::AXES.map(|axis| plane.reflect(axis).to_array()));
        let own_axes = |joint: JointId| bind.scene_from_node[skeleton.joint(joint).node.index()].matrix3;
        let parent_axes =
            |joint: JointId| skeleton.scene_from_parent(skeleton.joint(joint).node, &bind.scene_from_node).matrix3;
        let sources: Vec<JointId> =
            skeleton.joint_ids().filter(|&joint| from.is_none() || self.lead_side(joint) == from).collect();
        let new = Arc::make_mut(&mut self.state.hand_pose);
        for (joint, twin) in sources.into_iter().map(|joint| (joint, rules.twin(joint))) {
            let turned = old.rotations.get(&joint).and_then(|rotation| {
                let (twin_from_joint, (axis, angle)) =
                    (own_axes(twin).inverse() * reflection * own_axes(joint), rotation.to_axis_angle());
                Some(Quat::from_axis_angle(
                    (twin_from_joint * axis).try_normalize()?,
                    angle * twin_from_joint.determinant().signum(),
                ))
            });
            let moved = old
                .translations
                .get(&joint)
                .map(|&offset| parent_axes(twin).inverse() * reflection * parent_axes(joint) * offset);
            new.rotations.remove(&twin);
            new.translations.remove(&twin);
            new.rotations.extend(turned.map(|rotation| (twin, rotation)));
            new.translations.extend(moved.filter(|offset| offset.is_finite()).map(|offset| (twin, offset)));
        }
    }
}
