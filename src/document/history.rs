//! Undo and redo: earlier states, bounded by the memory that they do not share.

use std::collections::VecDeque;

use super::Playhead;
use super::state::State;
use crate::base::discard;

const DEFAULT_BUDGET: usize = 512 << 20;

struct Step {
    label: &'static str,
    /// The state on the other side of this step.
    state: State,
    /// Only a step that set the pose brings the playhead back; undoing a stroke must not jump in time.
    playhead: Option<Playhead>,
    bytes: usize,
}

pub(super) struct History {
    done: VecDeque<Step>,
    undone: VecDeque<Step>,
    pub budget: usize,
}

impl Default for History {
    fn default() -> Self {
        Self { done: VecDeque::new(), undone: VecDeque::new(), budget: DEFAULT_BUDGET }
    }
}

impl History {
    pub fn record(&mut self, label: &'static str, before: State, after: &State, playhead: Option<Playhead>) {
        self.undone.drain(..).for_each(discard);
        self.done.push_back(Step { label, bytes: before.bytes_apart_from(after), state: before, playhead });
        let mut held: usize = self.done.iter().map(|step| step.bytes).sum();
        // The last step can always be undone, whatever it takes.
        while held > self.budget && self.done.len() > 1 {
            held -= self.done[0].bytes;
            discard(self.done.pop_front());
        }
    }

    /// Takes one step back or forward from `state`, if there is one, and gives the state there.
    pub fn travel(&mut self, back: bool, state: &State, playhead: &mut Playhead) -> Option<State> {
        let (from, to) = if back { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        let mut step = from.pop_back()?;
        let reached = std::mem::replace(&mut step.state, state.clone());
        if let Some(other) = &mut step.playhead {
            std::mem::swap(other, playhead);
        }
        to.push_back(step);
        Some(reached)
    }

    pub fn labels(&self, back: bool) -> impl ExactSizeIterator<Item = &'static str> {
        if back { &self.done } else { &self.undone }.iter().rev().map(|step| step.label)
    }
}
