//! Opening, recovering and quitting, and asking for paths, without ever losing work on the way.

use std::path::PathBuf;

use sinew::document::command::{ImportWeights, LoadClips, Relink, Transfer};
use sinew::document::{ClipId, Command, Document, PROJECT_EXTENSION, Playhead};

use super::Workspace;
use super::dialogs::Dialog;
use super::form::Form;
use super::jobs::Kind;
use super::purpose::{Departure, EXTENSIONS, Purpose};
use super::stamp::Stamp;

#[derive(Clone, Debug)]
pub struct FileRequest {
    pub purpose: Purpose,
    /// A folder to open from, or a file to write.
    pub suggestion: PathBuf,
}

impl Workspace {
    /// Of several files, such as a `.gltf` with its buffers and images, opens the character.
    pub fn open_dropped(&mut self, paths: Vec<PathBuf>) {
        let is_known = |path: &&PathBuf| {
            path.extension().is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
        };
        if let Some(path) = paths.iter().find(is_known).or(paths.first()) {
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
                let Some(Dialog::Path { purpose: asked, text, .. }) = &mut workspace.dialog else { return };
                let Some(path) = answer.filter(|_| *asked == purpose) else { return };
                match path.map(|path| (purpose.complete(path.clone()), path)) {
                    // The system asked about replacing another name than this one, so the field must.
                    Some((full, given)) if full != given && full.exists() => *text = full.display().to_string(),
                    chosen => {
                        workspace.dialog = None;
                        chosen.into_iter().for_each(|(full, _)| workspace.use_path(purpose.clone(), full));
                    }
                }
            })
        });
    }

    /// Asks the system for a dialog, and offers a path field too, in case none answers.
    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        let editor = self.editor.as_ref();
        let source = editor.map_or("sinew".into(), |editor| {
            editor.file.as_ref().map_or(editor.name.clone().into(), |file| file.path.clone())
        });
        let source: PathBuf = std::path::absolute(&source).unwrap_or(source);
        let extension =
            if editor.is_some_and(|editor| editor.document.subject().source.is_vrm()) { "vrm" } else { "glb" };
        let beside = |suffix: &str| {
            source.with_file_name(format!("{}-{suffix}.{extension}", source.file_stem().unwrap_or_default().display()))
        };
        let suggestion = match purpose {
            Purpose::SaveProfile(_) => beside("skeleton").with_extension("json"),
            Purpose::ExportWeights => beside("weights").with_extension("json"),
            Purpose::Report => beside("report").with_extension("html"),
            Purpose::Save(_) => source.with_extension(PROJECT_EXTENSION),
            Purpose::Export(_) => {
                editor.and_then(|editor| editor.last_export.clone()).unwrap_or_else(|| beside("painted"))
            }
            Purpose::ExportWithRangeOfMotion => beside("rom"),
            _ => source.with_file_name(""),
        };
        self.dialog =
            Some(Dialog::Path { purpose: purpose.clone(), text: suggestion.display().to_string(), is_new: true });
        self.file_request = Some(FileRequest { purpose, suggestion });
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Open => self.ask_to_depart(Departure::Open(path)),
            Purpose::ImportWeights => {
                self.open_form(Form::new(Command::ImportWeights(ImportWeights { file: path, tolerance: None })))
            }
            Purpose::LoadClips => self.load_clips(path),
            Purpose::Transfer => {
                self.open_form(Form::new(Command::Transfer(Transfer { file: Some(path), ..Default::default() })))
            }
            Purpose::Relink => self.open_form(Form::new(Command::Relink(Relink { file: path }))),
            Purpose::Compare => self.compare_with(path),
            Purpose::Report => self.write_report(path),
            Purpose::TakeSkeleton => self.take_skeleton(path),
            Purpose::Retarget => self.begin_retargeting(path),
            _ => self.ask_to_write(purpose, path),
        }
    }

    /// Goes to the first of the new clips.
    fn load_clips(&mut self, file: PathBuf) {
        let first = self.editor.as_ref().map_or(0, |editor| editor.document.added_clips().len());
        self.apply(&Command::LoadClips(LoadClips { file }));
        if let Some(editor) = self.editor.as_mut().filter(|editor| editor.document.added_clips().len() > first) {
            editor.document.seek(Playhead::At(ClipId::Added(first), 0.0));
        }
    }

    pub(super) fn ask_to_depart(&mut self, departure: Departure) {
        self.keep_form();
        match self.editor.as_ref().is_some_and(|editor| editor.document.has_unsaved_work()) {
            true => self.dialog = Some(Dialog::Unsaved(departure)),
            false => self.depart(departure),
        }
    }

    pub(super) fn depart(&mut self, departure: Departure) {
        match departure {
            Departure::Quit => self.is_quitting = true,
            Departure::Recover => self.recover(),
            Departure::Sample => self.load("the sample".to_owned(), Document::sample, |workspace, document| {
                workspace.show(document, None, None)
            }),
            Departure::Open(path) => {
                // Taken first, so that a change during the reading counts as one.
                let stamp = Stamp::of(&path);
                self.load(
                    path.display().to_string(),
                    move || Document::open(&path),
                    |workspace, document| workspace.show(document, stamp, None),
                );
            }
        }
    }

    fn recover(&mut self) {
        let Some(autosave) = self.autosave.as_mut().filter(|autosave| !autosave.abandoned.is_empty()) else { return };
        let (slot, origin) = autosave.abandoned.remove(0);
        let path = slot.work();
        self.load(
            path.display().to_string(),
            move || Document::open(&path),
            move |workspace, mut document| {
                document.mark_unsaved();
                workspace.show(document, origin.file, None);
                if let Some((autosave, editor)) = workspace.autosave.as_mut().zip(workspace.editor.as_ref()) {
                    autosave.adopt(slot, editor);
                }
                workspace.inform("Recovered. Save it to keep it.".to_owned());
            },
        );
    }

    fn load(
        &mut self,
        name: String,
        read: impl FnOnce() -> sinew::base::Result<Document> + Send + 'static,
        show: impl FnOnce(&mut Self, Document) + Send + 'static,
    ) {
        self.dialog = Some(Dialog::Opening);
        self.jobs.cancel(Kind::Open);
        self.jobs.start(Kind::Open, format!("Opening {name}"), move || {
            let opened = read().inspect(|document| _ = document.subject().mirror_map());
            Box::new(move |workspace, _| match opened {
                Ok(document) => {
                    workspace.dialog.take_if(|dialog| matches!(dialog, Dialog::Opening));
                    let former =
                        workspace.editor.as_ref().map(|editor| editor.file.as_ref().map(|file| file.path.clone()));
                    show(workspace, document);
                    // The command line's output was meant for the character that it opened.
                    let file =
                        workspace.editor.as_ref().and_then(|editor| editor.file.as_ref()).map(|file| file.path.clone());
                    workspace.fixed_output.take_if(|_| former.is_some_and(|former| former != file));
                }
                Err(error) => workspace.show_error("Cannot open the file", format!("{name}: {error}")),
            })
        });
    }
}
