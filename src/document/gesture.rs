//! Commands that arrive bit by bit while the pointer is down. However long a gesture lasts, it
//! becomes one undo step, or none.

use std::sync::Arc;
use std::time::Duration;

use super::background_stroke::BackgroundStroke;
use super::state::State;
use super::stroke::Stroke;
use super::{Command, Document, Report};
use crate::base::{Result, discard};
use crate::paint::{Dab, Tip};
use crate::surface::{Posed, Stance};

pub(super) struct Gesture {
    label: &'static str,
    before: State,
    kind: Kind,
}

enum Kind {
    Stroke(Box<Stroke>, Tip),
    Background(BackgroundStroke),
    /// A command that is run again and again, each time from the state and pose at the start.
    Preview(Arc<Stance>, Report),
}

impl Document {
    /// Starts a brush command whose dabs will come through [`Self::dab`].
    pub fn begin_stroke(&mut self, command: &Command) -> Result<()> {
        self.finish_gesture();
        let (stroke, tip) = self.new_stroke(command)?;
        let kind = Kind::Stroke(Box::new(stroke), tip);
        self.gesture = Some(Gesture { label: command.label(), before: self.state.clone(), kind });
        Ok(())
    }

    /// Like [`Self::begin_stroke`], but dabs are laid on another thread, and show through [`Self::follow_stroke`].
    /// `wake` is called when there is more to show.
    pub fn begin_stroke_in_background(&mut self, command: &Command, wake: impl Fn() + Send + 'static) -> Result<()> {
        self.finish_gesture();
        let mut copy = self.working_copy();
        copy.begin_stroke(command)?;
        let kind = Kind::Background(BackgroundStroke::start(copy, wake));
        self.gesture = Some(Gesture { label: command.label(), before: self.state.clone(), kind });
        Ok(())
    }

    pub fn dab(&mut self, dab: &Dab) {
        let mut gesture = self.gesture.take();
        match gesture.as_mut().map(|gesture| &mut gesture.kind) {
            Some(Kind::Stroke(stroke, tip)) => self.add_dab(stroke, tip, dab),
            Some(Kind::Background(stroke)) => stroke.dab(*dab, self.stance.clone()),
            _ => {}
        }
        self.gesture = gesture;
    }

    /// Like [`Self::finish_gesture`], but a stroke in the background ends only when it has caught up.
    pub fn release_gesture(&mut self) -> Option<Report> {
        let Some(Gesture { kind: Kind::Background(stroke), .. }) = &mut self.gesture else {
            return Some(self.finish_gesture());
        };
        stroke.release();
        None
    }

    /// Shows what has been painted in the background, waiting at most so long for more. Gives the report when a
    /// released stroke ends.
    pub fn follow_stroke(&mut self, patience: Duration) -> Option<Report> {
        let Some(Gesture { kind: Kind::Background(stroke), .. }) = &mut self.gesture else { return None };
        let Ok(report) = stroke.follow(&mut self.state, patience) else {
            self.cancel_gesture();
            let remark = Some("the stroke stopped on a fault in sinew, and was taken back".to_owned());
            return Some(Report { remark, ..Report::default() });
        };
        self.gesture.take_if(|_| report.is_some()).into_iter().for_each(|done| self.record(done.label, done.before));
        report
    }

    /// How far a stroke has come that was released and is still catching up.
    pub fn catching_up(&self) -> Option<f32> {
        let Some(Gesture { kind: Kind::Background(stroke), .. }) = &self.gesture else { return None };
        stroke.fraction()
    }

    /// The surface to aim dabs at: during a stroke, it keeps the weights that it began with.
    pub fn canvas_surface(&self) -> Posed<'_> {
        let stroke = self.gesture.as_ref().filter(|_| !self.is_previewing());
        Posed { weights: &stroke.map_or(&self.state, |gesture| &gesture.before).flat.result, ..self.posed() }
    }

    /// Shows what a command would do, in place of the last one previewed.
    pub fn preview(&mut self, command: &Command) -> Result<()> {
        let (before, stance) = match self.gesture.take() {
            Some(Gesture { before, kind: Kind::Preview(stance, _), .. }) => (before, stance),
            other => {
                self.gesture = other;
                self.finish_gesture();
                (self.state.clone(), self.stance.clone())
            }
        };
        self.restore(before.clone());
        self.stance = stance.clone();
        let outcome = self.execute(command);
        if outcome.is_err() {
            self.restore(before.clone());
        }
        let report = outcome.as_ref().cloned().unwrap_or_default();
        self.gesture = Some(Gesture { label: command.label(), before, kind: Kind::Preview(stance, report) });
        self.restance();
        outcome.map(drop)
    }

    /// The state that the gesture began with, or else the present one.
    pub(super) fn settled_state(&self) -> &State {
        self.gesture.as_ref().map_or(&self.state, |gesture| &gesture.before)
    }

    pub fn is_previewing(&self) -> bool {
        matches!(self.gesture, Some(Gesture { kind: Kind::Preview(..), .. }))
    }

    /// Makes the present state the preview of a command that was run elsewhere on `before`.
    pub(super) fn hold_as_preview(&mut self, label: &'static str, before: State, report: Report) {
        self.gesture = Some(Gesture { label, before, kind: Kind::Preview(self.stance.clone(), report) });
    }

    /// Keeps what the gesture did. It waits for a stroke in the background.
    pub fn finish_gesture(&mut self) -> Report {
        let Some(Gesture { label, before, kind }) = self.gesture.take() else { return Report::default() };
        let report = match kind {
            Kind::Stroke(stroke, _) => self.end_dabs(&stroke),
            Kind::Preview(_, report) => report,
            Kind::Background(mut stroke) => {
                stroke.release();
                self.gesture = Some(Gesture { label, before, kind: Kind::Background(stroke) });
                return self.follow_stroke(Duration::MAX).unwrap_or_default();
            }
        };
        self.record(label, before);
        report
    }

    fn record(&mut self, label: &'static str, before: State) {
        if self.state != before {
            self.history.record(label, before, &self.state, None);
        }
    }

    pub fn cancel_gesture(&mut self) {
        if let Some(gesture) = self.gesture.take() {
            let shown = self.state.clone();
            self.restore(gesture.before);
            discard(shown);
            self.restance();
        }
    }
}
