//! The pose: a clip at some time, and what the user has posed by hand on top.

use std::sync::Arc;

use super::Document;
use super::arguments::not_negative;
use super::command::SetPose;
use super::state::State;
use crate::base::{Error, Result, names};
use crate::skeleton::{Clip, Pose};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClipId {
    RangeOfMotion,
    File(usize),
    /// One that the user has keyed or loaded.
    Added(usize),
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

    /// Shows the bare bind pose for a while, whatever the playhead and the hand pose say.
    pub fn peek_at_bind_pose(&mut self, peeks: bool) {
        if std::mem::replace(&mut self.peeks_at_bind_pose, peeks) != peeks {
            self.restance();
        }
    }

    pub fn clip(&self, clip: ClipId) -> &Clip {
        self.state.clip(clip)
    }

    /// The range of motion if there is one, the added clips, then the file's.
    pub fn clip_ids(&self) -> impl Iterator<Item = ClipId> + Clone + use<> {
        let range_of_motion = (!self.anatomy().range_of_motion.is_empty()).then_some(ClipId::RangeOfMotion);
        range_of_motion
            .into_iter()
            .chain((0..self.added_clips().len()).map(ClipId::Added))
            .chain((0..self.character().clips.len()).map(ClipId::File))
    }

    pub(super) fn restance(&mut self) {
        // Undo can take away the clip that is on show.
        if matches!(self.playhead, Playhead::At(clip, _) if clip != ClipId::RangeOfMotion && !self.clip_ids().any(|known| known == clip))
        {
            self.playhead = Playhead::Rest;
        }
        let pose = if self.peeks_at_bind_pose { self.character().bind.pose.clone() } else { self.pose() };
        self.stance = Arc::new(self.character().stance(pose));
    }

    pub(super) fn pose(&self) -> Pose {
        let character = self.character();
        let mut pose =
            if self.playhead == Playhead::Bind { &character.bind.pose } else { &character.skeleton.rest }.clone();
        if let Playhead::At(clip, time) = self.playhead {
            self.clip(clip).sample(time, &character.skeleton, &mut pose);
        }
        self.state.hand_pose.lay_on(&mut pose, character);
        pose
    }

    pub(super) fn set_pose(&mut self, command: &SetPose) -> Result<()> {
        not_negative("time", command.time)?;
        self.playhead = match (&command.clip, command.bind) {
            (Some(_), true) => return Err(Error::invalid("give a clip or bind, not both")),
            (Some(name), false) => Playhead::At(self.find_clip(name)?, command.time),
            (None, _) if command.time > 0.0 => return Err(Error::invalid("a time needs a clip")),
            (None, true) => Playhead::Bind,
            (None, false) => Playhead::Rest,
        };
        Ok(())
    }

    /// Where a clip of this name is at a time; the rest pose, if there is none.
    pub fn playhead_at(&self, clip: Option<&str>, time: f32) -> Playhead {
        clip.and_then(|name| self.find_clip(name).ok()).map_or(Playhead::Rest, |clip| Playhead::At(clip, time))
    }

    pub fn find_clip(&self, name: &str) -> Result<ClipId> {
        self.state.find_clip(name)
    }
}

impl State {
    pub fn clip(&self, clip: ClipId) -> &Clip {
        match clip {
            ClipId::RangeOfMotion => self.range_of_motion(),
            ClipId::Added(index) => &self.added_clips[index].clip,
            ClipId::File(index) => &self.subject.character.clips[index],
        }
    }

    /// The file's own clip goes first, should it be named like the range of motion.
    pub fn find_clip(&self, name: &str) -> Result<ClipId> {
        let own = (0..self.subject.character.clips.len()).map(ClipId::File);
        let clips: Vec<ClipId> =
            (0..self.added_clips.len()).map(ClipId::Added).chain(own).chain([ClipId::RangeOfMotion]).collect();
        Ok(clips[names::find("clip", name, clips.iter().map(|&clip| self.clip(clip).name.as_str()))?])
    }
}
