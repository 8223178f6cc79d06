//! Long work, off the frame thread.

use std::sync::Arc;

use crossbeam_channel::{Receiver, TryRecvError, bounded};
use sinew::base::Progress;

use super::Workspace;

/// What a finished job does on the frame thread.
pub type Finish = Box<dyn FnOnce(&mut Workspace, &egui::Context) + Send>;

/// Makes an idle window draw a frame.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Open,
    Write,
    /// Tries the open tool.
    Tool,
    /// Readies something that may be wanted later.
    Prepare,
    /// Keeps the findings up to date.
    Check,
    /// Keeps the statistics and the table up to date.
    Count,
    /// Reads another version.
    Compare,
    /// Writes the preferences.
    Remember,
}

struct Job {
    kind: Kind,
    label: String,
    progress: Progress,
    result: Receiver<Finish>,
}

pub struct Jobs {
    running: Vec<Job>,
    turn: Option<Receiver<()>>,
    pub wake: Wake,
}

impl Default for Jobs {
    fn default() -> Self {
        Self { running: Vec::new(), turn: None, wake: Arc::new(|| {}) }
    }
}

impl Jobs {
    pub fn start(&mut self, kind: Kind, label: String, work: impl FnOnce() -> Finish + Send + 'static) {
        self.start_with_progress(kind, label, Progress::default(), work);
    }

    /// For work that reports to `progress`, and stops when that is cancelled.
    pub fn start_with_progress(
        &mut self,
        kind: Kind,
        label: String,
        progress: Progress,
        work: impl FnOnce() -> Finish + Send + 'static,
    ) {
        let (sender, result) = bounded(1);
        let wake = self.wake.clone();
        std::thread::spawn(move || {
            // Nobody listens to a job that was cancelled.
            if sender.send(beside_the_frame(kind, work)).is_ok() {
                wake();
            }
        });
        self.running.push(Job { kind, label, progress, result });
    }

    /// Like [`Self::start`], but after those started this way before it: of two exports to one
    /// file, the later must win.
    pub fn start_in_turn(&mut self, kind: Kind, label: String, work: impl FnOnce() -> Finish + Send + 'static) {
        let (done, next_turn) = bounded::<()>(0);
        let earlier = self.turn.replace(next_turn);
        self.start(kind, label, move || {
            // Nothing is ever sent: the wait ends when the earlier job drops its sender.
            earlier.into_iter().flatten().for_each(drop);
            let finish = work();
            drop(done);
            finish
        });
    }

    /// Throws away the results of these jobs.
    pub fn cancel(&mut self, kind: Kind) {
        self.running.extract_if(.., |job| job.kind == kind).for_each(|job| job.progress.cancel());
    }

    /// How far a running job has come; 0 if it cannot tell.
    pub fn fraction(&self, kind: Kind) -> Option<f32> {
        self.running.iter().find(|job| job.kind == kind).map(|job| job.progress.fraction())
    }

    pub fn is_running(&self, kind: Kind) -> bool {
        self.running.iter().any(|job| job.kind == kind)
    }

    /// What the user is waiting for.
    pub fn busy_with(&self) -> Option<&str> {
        self.running
            .iter()
            .find(|job| !matches!(job.kind, Kind::Prepare | Kind::Check | Kind::Remember))
            .map(|job| job.label.as_str())
    }

    pub fn take_finished(&mut self) -> Vec<Finish> {
        let mut finished: Vec<Finish> = Vec::new();
        self.running.retain(|job| {
            let label = job.label.clone();
            match job.result.try_recv() {
                Err(TryRecvError::Empty) => return true,
                Ok(finish) => finished.push(finish),
                Err(TryRecvError::Disconnected) => finished.push(Box::new(move |workspace, _| {
                    workspace.show_error(
                        "Something went wrong",
                        format!("{label} stopped on a fault in sinew. Your work is as it was."),
                    );
                })),
            }
            false
        });
        finished
    }
}

/// On threads of its own: in the shared pool, a dab or a pick would wait for its turn behind the job.
fn beside_the_frame(kind: Kind, work: impl FnOnce() -> Finish + Send) -> Finish {
    let threads = match kind {
        Kind::Remember => return work(),
        // It runs after every stroke, and leaves room for the next.
        Kind::Check => rayon::current_num_threads().div_ceil(2),
        _ => rayon::current_num_threads(),
    };
    match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_job_that_takes_all_its_threads_leaves_the_shared_pool_free() {
        let ((began, has_begun), (release, released)) = (crossbeam_channel::unbounded(), bounded::<()>(0));
        let mut jobs = Jobs::default();
        jobs.start(Kind::Prepare, "Waiting".to_owned(), move || {
            rayon::broadcast(|context| (began.send(context.num_threads()), released.recv()));
            Box::new(|_, _| {})
        });
        let threads = has_begun.recv().unwrap();
        has_begun.iter().take(threads - 1).for_each(drop);
        let (answer, answered) = bounded(1);
        rayon::spawn(move || answer.send(()).unwrap());
        let outcome = answered.recv_timeout(Duration::from_secs(60));
        drop(release);
        assert_eq!(outcome, Ok(()));
    }
}
