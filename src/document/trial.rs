//! Runs a command on a copy of the document, on any thread, and shows the outcome as a preview.

use super::state::State;
use super::{Command, Document, Playhead, Report};
use crate::base::{Progress, Result, discard};

/// A copy of a document as it is without its preview.
pub struct Trial {
    document: Document,
    before: State,
    playhead: Playhead,
}

pub struct Tried {
    trial: Trial,
    label: &'static str,
    pub report: Report,
}

impl Document {
    pub fn trial(&self) -> Trial {
        Trial { document: self.working_copy(), before: self.settled_state().clone(), playhead: self.playhead }
    }

    /// Shows an outcome in place of the last preview, unless the document has been edited since the trial began.
    pub fn show(&mut self, Tried { trial, label, report }: Tried) -> bool {
        let fits = (self.gesture.is_none() || self.is_previewing()) && *self.settled_state() == trial.before;
        if fits {
            // A clip that plays meanwhile plays on, unless the command itself has chosen what to show.
            if trial.document.playhead != trial.playhead {
                self.playhead = trial.document.playhead;
            }
            discard(std::mem::replace(&mut self.state, trial.document.state));
            self.restance();
            self.hold_as_preview(label, trial.before, report);
        }
        fits
    }
}

impl Trial {
    pub fn progress(&self) -> &Progress {
        self.document.progress()
    }

    pub fn run(mut self, command: &Command) -> Result<Tried> {
        self.document.restore(self.before.clone());
        self.document.restance();
        let report = self.document.execute(command)?;
        Ok(Tried { trial: self, label: command.label(), report })
    }
}
