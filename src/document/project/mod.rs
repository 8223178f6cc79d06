//! The project file: one zip with the untouched source, a manifest, and the layers.
//! `docs/project.md` describes the format.

mod archive;
mod channels;
mod manifest;
mod read;
mod records;
mod write;

pub use manifest::{SavedCamera, SavedView};
pub use read::read;
pub use write::write;

pub const EXTENSION: &str = "sinew";

/// Whether a file is a zip, which a project is and a character is not.
pub fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK")
}

pub fn is_project_name(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}
