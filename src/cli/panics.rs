//! A bug in a subcommand ends as an error does: in one line.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

use anyhow::{Result, anyhow};

/// The latest panic, which may have been on any thread.
static CAUSE: Mutex<String> = Mutex::new(String::new());

/// Silences panics for the rest of the process, and gives one that ends `work` as an error.
pub fn as_error<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map_or_else(String::new, |place| format!(" ({}:{})", place.file(), place.line()));
        if let Ok(mut cause) = CAUSE.lock() {
            *cause = format!("{}{place}", panic.payload_as_str().unwrap_or("no cause is known"));
        }
    }));
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let cause = CAUSE.lock().map(|cause| cause.clone()).unwrap_or_default();
        Err(anyhow!("stopped by a bug in sinew, and no file was left half written: {cause}"))
    })
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    #[test]
    fn a_panic_on_a_worker_thread_becomes_an_error_with_its_cause() {
        let usual_hook = std::panic::take_hook();
        let outcome = super::as_error(|| {
            (0..4).into_par_iter().for_each(|row| assert!(row != 3, "row {row} is lost"));
            Ok(())
        });
        std::panic::set_hook(usual_hook);
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains("row 3 is lost (src") && !message.contains('\n'), "{message}");
    }
}
