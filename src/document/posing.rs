//! The pose: a clip at some time, and the user's own rotations on top.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::Document;
use super::command::{Rotate, SetPose};
use crate::anatomy::RangeOfMotion;
use crate::base::{Error, Result, names};
use crate::skeleton::{Clip, Pose};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClipId {
    RangeOfMotion,
    File(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Playhead {
    Rest,
    Bind,
    At(ClipId, f32),
}

impl Document {
    pub fn playhead(&self) -> Playhead {
        self.playhead
    }

    /// Moves the playhead. Playing and scrubbing are no edits, and leave no undo step.
    pub fn seek(&mut self, playhead: Playhead) {
        if std::mem::replace(&mut self.playhead, playhead) != playhead {
            self.restance();
        }
    }

    /// Shows the bare bind pose for a while, whatever the playhead and the rotations say.
    pub fn peek_at_bind_pose(&mut self, peeks: bool) {
        if std::mem::replace(&mut self.peeks_at_bind_pose, peeks) != peeks {
            self.restance();
        }
    }

    pub fn clip(&self, clip: ClipId) -> &Clip {
        match clip {
            ClipId::RangeOfMotion => &self.anatomy().range_of_motion.clip,
            ClipId::File(index) => &self.character().clips[index],
        }
    }

    pub fn has_rotations(&self) -> bool {
        !self.state.rotations.is_empty()
    }

    pub(super) fn restance(&mut self) {
        let pose = if self.peeks_at_bind_pose { self.character().bind.pose.clone() } else { self.pose() };
        self.stance = Arc::new(self.character().stance(pose));
    }

    fn pose(&self) -> Pose {
        let character = self.character();
        let mut pose =
            if self.playhead == Playhead::Bind { &character.bind.pose } else { &character.skeleton.rest }.clone();
        if let Playhead::At(clip, time) = self.playhead {
            self.clip(clip).sample(time, &character.skeleton, &mut pose);
        }
        for (&joint, &rotation) in self.state.rotations.iter() {
            pose.locals[character.skeleton.joint(joint).node.index()].rotation *= rotation;
        }
        pose
    }

    pub(super) fn set_pose(&mut self, command: &SetPose) -> Result<()> {
        if !(command.time >= 0.0 && command.time.is_finite()) {
            return Err(Error::invalid(format!("time must be 0 or more, not {}", command.time)));
        }
        self.playhead = match (&command.clip, command.bind) {
            (Some(_), true) => return Err(Error::invalid("give a clip or bind, not both")),
            (Some(name), false) => Playhead::At(self.find_clip(name)?, command.time),
            (None, _) if command.time > 0.0 => return Err(Error::invalid("a time needs a clip")),
            (None, true) => Playhead::Bind,
            (None, false) => Playhead::Rest,
        };
        Ok(())
    }

    /// The file's own clip goes first, should it be named like the range of motion.
    fn find_clip(&self, name: &str) -> Result<ClipId> {
        let clips = &self.character().clips;
        let known = clips.iter().map(|clip| clip.name.as_str()).chain([RangeOfMotion::CLIP_NAME]);
        let index = names::find("clip", name, known)?;
        Ok(if index < clips.len() { ClipId::File(index) } else { ClipId::RangeOfMotion })
    }

    pub(super) fn rotate(&mut self, command: &Rotate) -> Result<()> {
        let skeleton = &self.character().skeleton;
        let joint = skeleton.find_joint(&command.joint)?;
        let axis = command.axis.try_normalize().filter(|_| command.degrees.is_finite());
        let axis =
            axis.ok_or_else(|| Error::invalid("a rotation needs an axis that is not zero, and a finite angle"))?;
        let node = skeleton.joint(joint).node;
        let pose = self.pose();
        let scene_from_parent = skeleton.scene_from_parent(node, &skeleton.scene_from_nodes(&pose)).matrix3;
        // A mirrored parent turns the other way.
        let in_parent: Vec3 = scene_from_parent.inverse() * axis * scene_from_parent.determinant().signum();
        let Some(in_joint) = (pose.locals[node.index()].rotation.inverse() * in_parent).try_normalize() else {
            return Err(Error::invalid(format!("'{}' is scaled to nothing, and cannot be turned", command.joint)));
        };
        let rotation = Arc::make_mut(&mut self.state.rotations).entry(joint).or_default();
        *rotation = (*rotation * Quat::from_axis_angle(in_joint, command.degrees.to_radians())).normalize();
        Ok(())
    }
}
