//! Commands that arrive bit by bit while the pointer is down. However long a gesture lasts, it
//! becomes one undo step, or none.

use std::sync::Arc;

use super::state::State;
use super::stroke::Stroke;
use super::{Command, Document, Report};
use crate::base::Result;
use crate::paint::{Dab, Tip};
use crate::surface::{Posed, Stance};

pub(super) struct Gesture {
    label: &'static str,
    before: State,
    kind: Kind,
}

enum Kind {
    Stroke(Box<Stroke>, Tip),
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

    pub fn dab(&mut self, dab: &Dab) {
        let mut gesture = self.gesture.take();
        if let Some(Gesture { kind: Kind::Stroke(stroke, tip), .. }) = &mut gesture {
            self.add_dab(stroke, tip, dab);
        }
        self.gesture = gesture;
    }

    /// The surface to aim dabs at: during a stroke, it keeps the weights that it began with.
    pub fn canvas_surface(&self) -> Posed<'_> {
        let stroke = self.gesture.as_ref().filter(|gesture| matches!(gesture.kind, Kind::Stroke(..)));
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

    /// Keeps what the gesture did.
    pub fn finish_gesture(&mut self) -> Report {
        let Some(gesture) = self.gesture.take() else { return Report::default() };
        let report = match gesture.kind {
            Kind::Stroke(stroke, _) => self.end_dabs(&stroke),
            Kind::Preview(_, report) => report,
        };
        if self.state != gesture.before {
            self.history.record(gesture.label, gesture.before, &self.state, None);
        }
        report
    }

    pub fn cancel_gesture(&mut self) {
        if let Some(gesture) = self.gesture.take() {
            self.restore(gesture.before);
            self.restance();
        }
    }
}
