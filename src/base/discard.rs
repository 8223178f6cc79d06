use std::sync::LazyLock;

use crossbeam_channel::{Sender, unbounded};

/// Not the shared pool, where a dab would wait behind the freeing.
static BIN: LazyLock<Sender<Box<dyn Send>>> = LazyLock::new(|| {
    let (sender, receiver) = unbounded();
    // With no thread to be had the receiver is gone, and each value is dropped where it is sent.
    std::thread::Builder::new().spawn(move || receiver.into_iter().for_each(drop)).ok();
    sender
});

/// Drops a value on another thread: freeing a dense character takes longer than a frame.
pub fn discard(value: impl Send + 'static) {
    BIN.send(Box::new(value)).ok();
}
