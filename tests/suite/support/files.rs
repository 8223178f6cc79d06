//! Writing a document out, and reading it back.

use std::path::{Path, PathBuf};

use sinew::document::Document;

use super::Glb;

#[track_caller]
pub fn glb_of(document: &Document) -> Vec<u8> {
    document.snapshot().to_glb().unwrap()
}

pub fn exported(document: &Document) -> Glb {
    Glb::parse(&glb_of(document))
}

/// Exported, and opened again.
pub fn reopened(document: &Document) -> Document {
    Document::from_bytes(glb_of(document)).unwrap()
}

/// Saved as a project, and opened again.
#[track_caller]
pub fn reloaded(document: &Document) -> Document {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("work.sinew");
    document.snapshot().save(&path).unwrap();
    Document::open(&path).unwrap()
}

/// Writes the character with its range of motion as the clip `ROM`.
pub fn with_range_of_motion(document: &Document, folder: &Path, name: &str) -> PathBuf {
    let path = folder.join(name);
    document.snapshot().export_with_range_of_motion(&path).unwrap();
    path
}
