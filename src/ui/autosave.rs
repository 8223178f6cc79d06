//! Keeps unsaved work in a recovery slot, from a thread of its own.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded, unbounded};
use sinew::document::Snapshot;

use super::editor::Editor;
use super::recovery::{Origin, Slot};

/// From the first edit that is not yet kept to the write. Further edits do not put it off.
const DELAY: Duration = Duration::from_secs(5);
/// The writer may itself be waiting for the thread that hurries it.
const MOST_WAIT: Duration = Duration::from_secs(60);

enum Order {
    Keep(Box<(Snapshot, Origin)>),
    /// The work was saved or given up.
    Clear,
    /// Recovered work goes on in its old slot, so that it is never without one.
    Adopt(Slot),
    /// Writes what is waiting, and then drops this.
    Hurry {
        _done: Sender<()>,
    },
    Stop,
}

pub struct Autosave {
    orders: Sender<Order>,
    thread: Option<JoinHandle<()>>,
    failures: Receiver<String>,
    sent: Option<Snapshot>,
    /// Work that earlier runs left behind.
    pub abandoned: Vec<(Slot, Origin)>,
}

impl Autosave {
    pub fn start(root: PathBuf, wake: Arc<dyn Fn() + Send + Sync>) -> Self {
        let abandoned = Slot::abandoned(&root)
            .into_iter()
            .map(|slot| {
                let origin = slot.origin();
                (slot, origin)
            })
            .collect();
        let ((orders, inbox), (outbox, failures)) = (unbounded(), unbounded());
        let report = move |failure: String| outbox.send(failure).into_iter().for_each(|()| wake());
        let thread = std::thread::spawn(move || serve(&inbox, &root, report));
        Self { orders, thread: Some(thread), failures, sent: None, abandoned }
    }

    /// Called every frame. Gives why the last autosave failed, if it did.
    pub fn follow(&mut self, editor: &Editor) -> Option<String> {
        if !editor.document.has_unsaved_work() {
            self.clear();
        } else if self.sent.as_ref().is_none_or(|sent| !sent.is_current(&editor.document)) {
            let snapshot = self.sent.insert(editor.snapshot()).clone();
            self.send(Order::Keep(Box::new((snapshot, editor.origin()))));
        }
        self.failures.try_recv().ok()
    }

    pub fn clear(&mut self) {
        if self.sent.take().is_some() {
            self.send(Order::Clear);
        }
    }

    pub fn adopt(&mut self, slot: Slot, editor: &Editor) {
        self.send(Order::Adopt(slot));
        self.sent = Some(editor.snapshot());
    }

    /// Gives a function that has the waiting work written at once.
    pub fn hurry(&self) -> impl Fn() + Send + Sync + use<> {
        let (orders, writer) = (self.orders.clone(), self.thread.as_ref().map(|thread| thread.thread().id()));
        move || {
            let (done, written) = bounded(0);
            if writer != Some(std::thread::current().id()) && orders.send(Order::Hurry { _done: done }).is_ok() {
                let _ = written.recv_timeout(MOST_WAIT);
            }
        }
    }

    fn send(&self, order: Order) {
        // The thread ends only when it is told to.
        let _ = self.orders.send(order);
    }
}

/// Waits for the last order to be carried out, on a normal exit and in a panic alike.
impl Drop for Autosave {
    fn drop(&mut self) {
        self.send(Order::Stop);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn serve(inbox: &Receiver<Order>, root: &std::path::Path, report: impl Fn(String)) {
    let mut slot: Option<Slot> = None;
    let mut pending: Option<(Box<(Snapshot, Origin)>, Instant)> = None;
    loop {
        let received = match &pending {
            Some((_, due)) if Instant::now() >= *due => Err(RecvTimeoutError::Timeout),
            Some((_, due)) => inbox.recv_deadline(*due),
            None => inbox.recv().map_err(RecvTimeoutError::from),
        };
        match received {
            Ok(Order::Keep(work)) => pending = Some((work, pending.map_or(Instant::now() + DELAY, |(_, due)| due))),
            Ok(Order::Clear) => {
                pending = None;
                slot.take().into_iter().for_each(Slot::discard);
            }
            Ok(Order::Adopt(adopted)) => slot.replace(adopted).into_iter().for_each(Slot::discard),
            due @ (Ok(Order::Hurry { .. } | Order::Stop) | Err(_)) => {
                if let Some((work, _)) = pending.take() {
                    let held = slot.take().map_or_else(|| Slot::create(root), Ok);
                    if let Err(error) = held.and_then(|held| slot.insert(held).write(&work.0, &work.1)) {
                        report(format!("Autosave failed, so save your work yourself: {}: {error}", root.display()));
                    }
                }
                if matches!(due, Ok(Order::Stop) | Err(RecvTimeoutError::Disconnected)) {
                    return;
                }
            }
        }
    }
}
