//! Weights alone, as JSON. `docs/weights-file.md` describes the format.

mod alignment;
mod format;
mod import;
mod matching;
mod write;

pub use write::write;

pub fn is_json_name(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}
