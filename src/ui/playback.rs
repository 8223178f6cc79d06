//! Playing, looping and stepping through a clip.

use std::ops::Range;

use sinew::document::{ClipId, Playhead};

use super::editor::Editor;

const STEP_SECONDS: f32 = 1.0 / 30.0;

#[derive(Clone, Debug)]
pub struct Playback {
    pub is_playing: bool,
    pub speed: f32,
    pub loops: bool,
    /// Whether to keep to the active joint's segment of the range of motion.
    pub keeps_to_joint: bool,
    /// When the last frame was played.
    last_frame: Option<f64>,
}

impl Default for Playback {
    fn default() -> Self {
        Self { is_playing: false, speed: 1.0, loops: true, keeps_to_joint: false, last_frame: None }
    }
}

impl Editor {
    /// The clip and time to go on from; in a still pose, the start of the first clip there is.
    fn position(&self) -> Option<(ClipId, f32)> {
        if let Playhead::At(clip, time) = self.document.playhead() {
            return Some((clip, time));
        }
        self.document.clip_ids().next().map(|clip| (clip, 0.0))
    }

    pub fn clip_name(&self, clip: ClipId) -> &str {
        if clip == ClipId::RangeOfMotion { "Range of motion" } else { &self.document.clip(clip).name }
    }

    /// The stretch of a clip that playing keeps to.
    pub fn played_range(&self, clip: ClipId) -> Range<f32> {
        let joint = self.active.filter(|_| self.playback.keeps_to_joint && clip == ClipId::RangeOfMotion);
        let segment = joint.and_then(|joint| self.document.anatomy().range_of_motion.segment_of(joint));
        segment.map_or(0.0..self.document.clip(clip).seconds, |segment| segment.seconds.clone())
    }

    pub fn set_playing(&mut self, plays: bool) {
        let Some((clip, time)) = self.position() else { return };
        self.playback.is_playing = plays;
        self.playback.last_frame = None;
        if plays {
            let range = self.played_range(clip);
            self.document.seek(Playhead::At(clip, if range.contains(&time) { time } else { range.start }));
        }
    }

    pub fn step(&mut self, frames: f32) {
        let Some((clip, time)) = self.position() else { return };
        self.playback.is_playing = false;
        self.document
            .seek(Playhead::At(clip, (time + frames * STEP_SECONDS).clamp(0.0, self.document.clip(clip).seconds)));
    }

    pub fn advance_playback(&mut self, context: &egui::Context) {
        let Playhead::At(clip, time) = self.document.playhead() else { return self.playback.is_playing = false };
        if !self.playback.is_playing {
            return;
        }
        let now = context.input(|input| input.time);
        let elapsed = self.playback.last_frame.replace(now).map_or(0.0, |then| (now - then) as f32);
        let range = self.played_range(clip);
        let mut time = if range.contains(&time) { time + elapsed * self.playback.speed } else { range.start };
        if time >= range.end {
            self.playback.is_playing = self.playback.loops && !range.is_empty();
            time = if self.playback.is_playing {
                range.start + (time - range.start) % (range.end - range.start)
            } else {
                range.end
            };
        }
        self.document.seek(Playhead::At(clip, time));
        context.request_repaint();
    }
}
