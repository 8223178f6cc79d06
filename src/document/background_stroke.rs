//! Lays a stroke's dabs on a thread of its own, so that a large brush on a dense mesh does not hold up the pointer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};

use super::state::State;
use super::{Document, Report};
use crate::base::Progress;
use crate::paint::Dab;
use crate::surface::Stance;

pub(super) struct BackgroundStroke {
    /// Each with the pose that it was aimed at. None once the stroke has had its last.
    dabs: Option<Sender<(Dab, Arc<Stance>)>>,
    /// One after each dab, and then one with the report.
    states: Receiver<(State, Option<Report>)>,
    given: usize,
    laid: usize,
    progress: Progress,
}

impl BackgroundStroke {
    /// `copy` has the stroke open. `wake` is called whenever there is more to show.
    pub fn start(mut copy: Document, wake: impl Fn() + Send + 'static) -> Self {
        let ((dabs, waiting), (painted, states)) = (unbounded::<(Dab, Arc<Stance>)>(), unbounded());
        let progress = copy.progress.clone();
        std::thread::spawn(move || {
            // Nobody listens to a stroke that was cancelled.
            let show = |state: &State, report| painted.send((state.clone(), report)).map(|()| wake()).unwrap_or(());
            for (dab, stance) in waiting {
                if copy.progress.is_cancelled() {
                    return;
                }
                copy.stance = stance;
                copy.dab(&dab);
                show(&copy.state, None);
            }
            let report = copy.finish_gesture();
            show(&copy.state, Some(report));
        });
        Self { dabs: Some(dabs), states, given: 0, laid: 0, progress }
    }

    pub fn dab(&mut self, dab: Dab, stance: Arc<Stance>) {
        self.given += usize::from(self.dabs.as_ref().is_some_and(|dabs| dabs.send((dab, stance)).is_ok()));
    }

    pub fn release(&mut self) {
        self.dabs = None;
    }

    /// The share of its dabs that have been laid, once it has been released.
    pub fn fraction(&self) -> Option<f32> {
        self.dabs.is_none().then(|| self.laid as f32 / (self.given + 1) as f32)
    }

    /// Brings `state` up to what has been painted, waiting at most so long for the rest. Gives the report once the
    /// stroke is done, or an error if its thread has died.
    pub fn follow(&mut self, state: &mut State, patience: Duration) -> Result<Option<Report>, RecvTimeoutError> {
        let started = Instant::now();
        while self.laid < self.given || self.dabs.is_none() {
            let report;
            (*state, report) = match self.states.recv_timeout(patience.saturating_sub(started.elapsed())) {
                Err(RecvTimeoutError::Timeout) => break,
                received => received?,
            };
            if report.is_some() {
                return Ok(report);
            }
            self.laid += 1;
        }
        Ok(None)
    }
}

impl Drop for BackgroundStroke {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
