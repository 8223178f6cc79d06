//! Opening, exporting and quitting, and never losing work on the way.

use std::path::{Path, PathBuf};

use sinew::document::Document;

use super::Workspace;
use super::dialogs::Dialog;
use super::editor::SAMPLE_NAME;
use super::jobs::Kind;
use super::workspace::Notice;

/// A step that leaves the open character behind.
#[derive(Clone, Debug, PartialEq)]
pub enum Departure {
    Open(PathBuf),
    Sample,
    Quit,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Open,
    /// With what is to follow once the work is safe.
    Export(Option<Departure>),
    ExportWithRangeOfMotion,
}

#[derive(Clone, Debug)]
pub struct FileRequest {
    pub purpose: Purpose,
    /// A folder to open from, or a file to export to.
    pub suggestion: PathBuf,
}

impl Workspace {
    /// Of several files, such as a `.gltf` with its buffers and images, opens the character.
    pub fn open_dropped(&mut self, paths: Vec<PathBuf>) {
        let is_character = |path: &&PathBuf| {
            path.extension()
                .is_some_and(|found| ["glb", "gltf", "vrm"].iter().any(|known| found.eq_ignore_ascii_case(known)))
        };
        if let Some(path) = paths.iter().find(is_character).or(paths.first()) {
            self.ask_to_depart(Departure::Open(path.clone()));
        }
    }

    pub fn take_file_request(&mut self) -> Option<FileRequest> {
        self.file_request.take()
    }

    /// Waits, off the frame thread, for the system's dialog: for a path, a cancel, or `None` if no
    /// dialog answered. The answer counts only while the path field for it is still up.
    pub fn await_file_dialog(
        &mut self,
        purpose: Purpose,
        wait: impl FnOnce() -> Option<Option<PathBuf>> + Send + 'static,
    ) {
        self.jobs.start(Kind::Prepare, "The file dialog".to_owned(), move || {
            let answer = wait();
            Box::new(move |workspace, _| {
                let is_awaited =
                    matches!(&workspace.dialog, Some(Dialog::Path { purpose: asked, .. }) if *asked == purpose);
                let Some(path) = answer.filter(|_| is_awaited) else { return };
                workspace.dialog = None;
                if let Some(path) = path {
                    workspace.use_path(purpose, path);
                }
            })
        });
    }

    /// Asks the system for a dialog, and offers a path field too, in case none answers.
    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        let editor = self.editor.as_ref();
        let source = editor.and_then(|editor| editor.path.as_deref()).unwrap_or(Path::new(SAMPLE_NAME));
        let source = std::path::absolute(source).unwrap_or_else(|_| source.to_owned());
        let extension =
            if editor.is_some_and(|editor| editor.document.subject().source.is_vrm()) { "vrm" } else { "glb" };
        let beside = |suffix: &str| {
            source.with_file_name(format!("{}-{suffix}.{extension}", source.file_stem().unwrap_or_default().display()))
        };
        let suggestion = match purpose {
            Purpose::Open => source.with_file_name(""),
            Purpose::Export(_) => {
                editor.and_then(|editor| editor.last_export.clone()).unwrap_or_else(|| beside("painted"))
            }
            Purpose::ExportWithRangeOfMotion => beside("rom"),
        };
        self.dialog =
            Some(Dialog::Path { purpose: purpose.clone(), text: suggestion.display().to_string(), is_new: true });
        self.file_request = Some(FileRequest { purpose, suggestion });
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Open => self.ask_to_depart(Departure::Open(path)),
            Purpose::Export(then) => self.export_to(path, false, then),
            Purpose::ExportWithRangeOfMotion => self.export_to(path, true, None),
        }
    }

    pub(super) fn ask_to_depart(&mut self, departure: Departure) {
        match self.editor.as_ref().is_some_and(|editor| editor.document.has_unsaved_work()) {
            true => self.dialog = Some(Dialog::Unsaved(departure)),
            false => self.depart(departure),
        }
    }

    pub(super) fn depart(&mut self, departure: Departure) {
        let path = match departure {
            Departure::Quit => return self.is_quitting = true,
            Departure::Open(path) => Some(path),
            Departure::Sample => None,
        };
        let name = path.as_deref().unwrap_or(Path::new(SAMPLE_NAME)).display().to_string();
        self.dialog = Some(Dialog::Opening);
        self.jobs.cancel(Kind::Open);
        self.jobs.start(Kind::Open, format!("Opening {name}"), move || {
            let opened = path.as_deref().map_or_else(|| Document::from_bytes(sinew::sample::glb()), Document::open);
            Box::new(move |workspace, _| match opened {
                Ok(document) => {
                    workspace.dialog.take_if(|dialog| matches!(dialog, Dialog::Opening));
                    // The command line's output was meant for the character that it opened.
                    workspace.fixed_output.take_if(|_| workspace.editor.is_some());
                    workspace.show(document, path.as_deref(), None);
                }
                Err(error) => workspace.show_error("Cannot open the file", format!("{name}: {error}")),
            })
        });
    }

    /// Exports to where the last export went, or asks where.
    pub(super) fn export(&mut self, then: Option<Departure>) {
        match self.editor.as_ref().and_then(|editor| editor.last_export.clone()).or_else(|| self.fixed_output.clone()) {
            Some(path) => self.export_to(path, false, then),
            None => self.ask_for_path(Purpose::Export(then)),
        }
    }

    fn export_to(&mut self, path: PathBuf, with_range_of_motion: bool, then: Option<Departure>) {
        let Some(editor) = &self.editor else { return };
        let snapshot = editor.document.snapshot();
        self.jobs.start_in_turn(Kind::Export, format!("Exporting {}", path.display()), move || {
            let outcome =
                if with_range_of_motion { snapshot.export_with_range_of_motion(&path) } else { snapshot.export(&path) };
            Box::new(move |workspace, _| match outcome {
                Ok(exported) => {
                    let done =
                        format!("Exported {}: {} vertices have new weights", path.display(), exported.changed_vertices);
                    let text =
                        std::iter::once(done).chain(exported.warnings.iter().cloned()).collect::<Vec<_>>().join("; ");
                    workspace.notice = Some(Notice { text, is_warning: !exported.warnings.is_empty() });
                    if let Some(editor) = workspace.editor.as_mut().filter(|editor| snapshot.is_of(&editor.document)) {
                        editor.document.mark_kept(&snapshot);
                        editor.last_export = Some(path).filter(|_| !with_range_of_motion).or(editor.last_export.take());
                    }
                    then.into_iter().for_each(|departure| workspace.ask_to_depart(departure));
                }
                Err(error) => {
                    workspace.is_quitting = false;
                    workspace.show_error("Cannot export", format!("{}: {error}", path.display()));
                }
            })
        });
    }
}
