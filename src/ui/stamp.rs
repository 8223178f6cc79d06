//! Telling whether someone else has written a file since we read or wrote it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Stamp {
    pub path: PathBuf,
    bytes: u64,
    modified: SystemTime,
}

impl Stamp {
    /// None if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let found = path.metadata().ok()?;
        Some(Self { path: path.canonicalize().ok()?, bytes: found.len(), modified: found.modified().ok()? })
    }
}
