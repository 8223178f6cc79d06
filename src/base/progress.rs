//! How far long work has come, and a way to stop it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use super::{Error, Result};

/// Clones share one state: a kernel reports to one, while another thread reads or cancels another.
#[derive(Clone, Debug)]
pub struct Progress {
    shared: Arc<Shared>,
    /// The stretch of the whole work that this handle's 0 to 1 stands for.
    start: f32,
    length: f32,
}

#[derive(Debug, Default)]
struct Shared {
    /// The bits of a float. Those of floats from zero up sort as the floats do.
    fraction: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Default for Progress {
    fn default() -> Self {
        Self { shared: Arc::default(), start: 0.0, length: 1.0 }
    }
}

impl Progress {
    /// How much of the whole work is done, from 0 to 1. It never falls.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.shared.fraction.load(Ordering::Relaxed))
    }

    pub fn cancel(&self) {
        self.shared.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.shared.is_cancelled.load(Ordering::Relaxed)
    }

    /// Fails once the work is cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Reports a fraction of this handle's stage as done. Fails once the work is cancelled.
    pub fn reach(&self, fraction: f32) -> Result<()> {
        self.check()?;
        let overall = (self.start + self.length * fraction.min(1.0)).min(1.0);
        if overall > 0.0 {
            self.shared.fraction.fetch_max(overall.to_bits(), Ordering::Relaxed);
        }
        Ok(())
    }

    /// A handle for the stage of the work between two fractions.
    pub fn stage(&self, from: f32, to: f32) -> Self {
        Self { shared: self.shared.clone(), start: self.start + self.length * from, length: self.length * (to - from) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stages_nest_and_the_fraction_never_falls() {
        let whole = Progress::default();
        whole.stage(0.5, 1.0).stage(0.0, 0.5).reach(0.5).unwrap();
        assert_eq!(whole.fraction(), 0.625);
        whole.reach(0.1).unwrap();
        assert_eq!(whole.fraction(), 0.625);
    }

    #[test]
    fn cancelling_from_another_thread_stops_every_stage() {
        let whole = Progress::default();
        let (stage, remote) = (whole.stage(0.2, 0.4), whole.clone());
        std::thread::spawn(move || remote.cancel()).join().unwrap();
        assert!(matches!(stage.reach(0.5), Err(Error::Cancelled)));
    }
}
