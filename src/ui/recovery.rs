//! Autosaves on disk. Each running copy has a folder of its own, and holds a lock in it that the
//! system lets go of however the process ends. An unlocked folder is work that a crash left behind.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use sinew::base::{Error, Result, files};
use sinew::document::Snapshot;

use super::stamp::Stamp;

const LOCK: &str = "lock";
const WORK: &str = "work.sinew";
const ORIGIN: &str = "origin.json";

/// Where the work came from.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Origin {
    pub name: String,
    pub file: Option<Stamp>,
}

#[derive(Debug)]
pub struct Slot {
    folder: PathBuf,
    lock: File,
}

/// The user's folder for autosaves.
pub fn usual_folder() -> Option<PathBuf> {
    let folders = directories::ProjectDirs::from("", "", "sinew")?;
    Some(folders.state_dir().unwrap_or(folders.data_local_dir()).join("recovery"))
}

impl Slot {
    pub fn create(root: &Path) -> Result<Self> {
        let failed = Error::io("make a folder for it");
        fs::create_dir_all(root).map_err(&failed)?;
        let folder = tempfile::Builder::new().prefix("work-").tempdir_in(root).map_err(&failed)?.keep();
        let lock = File::create(folder.join(LOCK)).map_err(&failed)?;
        lock.lock().map_err(&failed)?;
        Ok(Self { folder, lock })
    }

    /// Claims all work that no running copy holds, the newest first.
    pub fn abandoned(root: &Path) -> Vec<Self> {
        let folders = fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.path());
        let claim = |folder: PathBuf| {
            let lock = File::options().write(true).open(folder.join(LOCK)).ok()?;
            lock.try_lock().ok().map(|()| Self { folder, lock })
        };
        let mut slots: Vec<Self> = folders.filter(|folder| folder.join(WORK).exists()).filter_map(claim).collect();
        slots.sort_by_key(|slot| std::cmp::Reverse(slot.saved_at()));
        slots
    }

    pub fn work(&self) -> PathBuf {
        self.folder.join(WORK)
    }

    pub fn saved_at(&self) -> Option<SystemTime> {
        self.work().metadata().and_then(|found| found.modified()).ok()
    }

    /// The work opens without this, so a missing or damaged one is no error.
    pub fn origin(&self) -> Origin {
        fs::read(self.folder.join(ORIGIN)).ok().and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default()
    }

    pub fn write(&self, snapshot: &Snapshot, origin: &Origin) -> Result<()> {
        // A path that is not Unicode cannot be written down, and the work matters more.
        files::replace(&self.folder.join(ORIGIN), &serde_json::to_vec(origin).unwrap_or_default(), |_| Ok(()))?;
        snapshot.save(&self.work())
    }

    /// What cannot be removed is offered once more, which does no harm.
    pub fn discard(self) {
        let _ = fs::remove_file(self.work());
        drop(self.lock);
        let _ = fs::remove_dir_all(self.folder);
    }
}
