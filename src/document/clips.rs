//! Clips that are for testing only, and stay out of the character: the user's keyed poses, other
//! files' clips, and the range of motion with other angles.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::arguments::{not_negative, within};
use super::command::{DeleteKey, KeyPose, SetMotion};
use super::state::State;
use super::{ClipId, Document, Playhead, Report};
use crate::anatomy::Extreme;
use crate::base::{Error, Result, counted, names};
use crate::gltf::{self, Source};
use crate::skeleton::{Adoption, Clip, Pose};

const USUAL_NAME: &str = "My poses";
const SECONDS_BETWEEN_KEYS: f32 = 1.0;
/// Past half a turn between two keys, a joint would go the short way round.
const MOST_DEGREES: f32 = 360.0;

#[derive(Clone, Debug)]
pub struct AddedClip {
    pub clip: Arc<Clip>,
    /// The times of the user's keys; None for a clip from another file.
    pub keys: Option<Vec<f32>>,
}

impl AddedClip {
    /// A time this near to a key means that key.
    pub const SAME_KEY: f32 = 0.02;
}

impl PartialEq for AddedClip {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.clip, &other.clip)
    }
}

#[derive(Clone, Debug)]
pub(super) struct TunedMotion {
    /// In degrees, by the move's number.
    pub angles: BTreeMap<usize, f32>,
    pub clip: Arc<Clip>,
}

impl PartialEq for TunedMotion {
    fn eq(&self, other: &Self) -> bool {
        self.angles == other.angles
    }
}

impl State {
    pub fn range_of_motion(&self) -> &Clip {
        self.tuned_motion.as_ref().map_or(&self.subject.anatomy.range_of_motion.clip, |tuned| &tuned.clip)
    }
}

impl Document {
    pub fn added_clips(&self) -> &[AddedClip] {
        &self.state.added_clips
    }

    /// How far a move of the range of motion goes.
    pub fn motion_degrees(&self, extreme: &Extreme) -> f32 {
        self.state
            .tuned_motion
            .as_ref()
            .and_then(|tuned| tuned.angles.get(&extreme.number))
            .copied()
            .unwrap_or(extreme.degrees)
    }

    pub(super) fn set_motion(&mut self, command: &SetMotion) -> Result<()> {
        let motion = &self.anatomy().range_of_motion;
        let labels = motion.segments.iter().map(|segment| segment.label);
        let chosen = motion.segments[names::find("segment", &command.segment, labels)?].label;
        let moves = motion.extremes().filter(|(segment, _)| segment.label == chosen).map(|(_, extreme)| extreme);
        let labels: Vec<&str> = moves.clone().map(|extreme| extreme.label).collect();
        let label = labels[names::find("move", &command.label, labels.iter().copied())?];
        let degrees = command.degrees.map(|degrees| within("degrees", degrees, 0.0..=MOST_DEGREES)).transpose()?;
        let mut angles = self.state.tuned_motion.as_ref().map(|tuned| tuned.angles.clone()).unwrap_or_default();
        for extreme in moves.filter(|extreme| extreme.label == label) {
            angles.remove(&extreme.number);
            angles.extend(degrees.map(|degrees| (extreme.number, degrees)));
        }
        self.state.tuned_motion = (!angles.is_empty())
            .then(|| TunedMotion { clip: Arc::new(motion.with_angles(self.character(), &angles)), angles });
        Ok(())
    }

    /// The pose goes into the clip, so nothing stays posed by hand, and the playhead goes to the key.
    pub(super) fn key_pose(&mut self, command: &KeyPose) -> Result<()> {
        let name = command.clip.as_deref().unwrap_or(USUAL_NAME);
        if name.trim().is_empty() {
            return Err(Error::invalid("a clip's name cannot be empty"));
        }
        let (place, mut keys) = match self.find_clip(name) {
            Ok(_) => self.keyed_clip(name)?,
            Err(_) => (self.added_clips().len(), vec![(0.0, self.character().skeleton.rest.clone())]),
        };
        let after_last = keys.last().map_or(0.0, |key| key.0 + SECONDS_BETWEEN_KEYS);
        let time = not_negative("time", command.time.unwrap_or(after_last))?;
        let time = keys.iter().map(|key| key.0).find(|key| (key - time).abs() <= AddedClip::SAME_KEY).unwrap_or(time);
        keys.retain(|key| key.0 != time);
        keys.insert(keys.partition_point(|key| key.0 < time), (time, self.pose()));
        self.put_keys(place, name, &keys);
        (self.state.hand_pose, self.playhead) = (Arc::default(), Playhead::At(ClipId::Added(place), time));
        Ok(())
    }

    pub(super) fn delete_key(&mut self, command: &DeleteKey) -> Result<()> {
        let (place, mut keys) = self.keyed_clip(&command.clip)?;
        let at = keys.iter().position(|key| (key.0 - command.time).abs() <= AddedClip::SAME_KEY);
        keys.remove(at.ok_or_else(|| Error::invalid(format!("'{}' has no key at {} s", command.clip, command.time)))?);
        if keys.is_empty() {
            return self.delete_clip(&command.clip);
        }
        self.put_keys(place, &command.clip, &keys);
        Ok(())
    }

    /// Its place among the added clips, and its keys.
    fn keyed_clip(&self, name: &str) -> Result<(usize, Vec<(f32, Pose)>)> {
        let not_keyed = || Error::invalid(format!("'{name}' is not a clip of your own keys; choose another name"));
        let ClipId::Added(place) = self.find_clip(name)? else { return Err(not_keyed()) };
        let AddedClip { clip, keys } = &self.added_clips()[place];
        let poses = keys
            .as_ref()
            .ok_or_else(not_keyed)?
            .iter()
            .map(|&time| (time, clip.pose(time, &self.character().skeleton)));
        Ok((place, poses.collect()))
    }

    fn put_keys(&mut self, place: usize, name: &str, keys: &[(f32, Pose)]) {
        let name = self.added_clips().get(place).map_or(name, |added| &added.clip.name);
        let clip = Arc::new(Clip::of_poses(name.to_owned(), keys, &self.character().skeleton));
        let clips = &mut self.state.added_clips;
        clips.splice(
            place..clips.len().min(place + 1),
            [AddedClip { clip, keys: Some(keys.iter().map(|key| key.0).collect()) }],
        );
    }

    pub(super) fn delete_clip(&mut self, name: &str) -> Result<()> {
        let ClipId::Added(place) = self.find_clip(name)? else {
            return Err(Error::invalid(format!(
                "'{name}' belongs to the character; only keyed and loaded clips can be deleted"
            )));
        };
        self.state.added_clips.remove(place);
        if let Playhead::At(ClipId::Added(shown), time) = self.playhead
            && shown >= place
        {
            self.playhead = if shown == place { Playhead::Rest } else { Playhead::At(ClipId::Added(shown - 1), time) };
        }
        Ok(())
    }

    pub(super) fn load_clips(&mut self, path: &Path) -> Result<Report> {
        let source = Source::open(path)?;
        let ((skeleton, clips), subject) = (gltf::animation(&source)?, self.subject().clone());
        if clips.is_empty() {
            return Err(Error::invalid("it has no clips"));
        }
        let adoption = Adoption::new(&subject.character.skeleton, &skeleton)?;
        for clip in &clips {
            let name = self.free_clip_name(&clip.name, path, &[]);
            self.state.added_clips.push(AddedClip { clip: Arc::new(adoption.adopt(clip, name)), keys: None });
        }
        let strangers: BTreeSet<&str> = clips.iter().flat_map(|clip| adoption.strangers(clip)).collect();
        let remark = (!strangers.is_empty()).then(|| {
            format!("the clips also move {}, which the character lacks", names::some_of(strangers.into_iter()))
        });
        Ok(Report { summary: Some(format!("loaded {}", counted(clips.len(), "clip"))), remark, ..Report::default() })
    }

    /// Files of one clip each often give them all the same name, so one that is taken gets its file's in front.
    pub(super) fn free_clip_name(&self, name: &str, path: &Path, coming: &[Clip]) -> String {
        let file = path.file_stem().unwrap_or_default().to_string_lossy();
        let longer =
            (1..).map(|number| if number == 1 { format!("{file}/{name}") } else { format!("{file}/{name} {number}") });
        let is_free = |name: &String| {
            self.clip_ids().chain([ClipId::RangeOfMotion]).all(|clip| self.clip(clip).name != *name)
                && coming.iter().all(|clip| clip.name != *name)
        };
        std::iter::once(name.to_owned()).chain(longer).find(is_free).unwrap_or_default()
    }
}
