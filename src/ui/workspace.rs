//! All that the window holds.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use sinew::base::{JointId, discard};
use sinew::document::{Command, Document, Report, Subject};

use super::autosave::Autosave;
use super::dialogs::Dialog;
use super::editor::Editor;
use super::files::FileRequest;
use super::form::Form;
use super::jobs::{Jobs, Kind, Wake};
use super::preferences::{Preferences, Store};
use super::settings::Settings;
use super::type_ahead::TypeAhead;
use super::{Orbit, Stamp, fonts};

/// A line for the status bar, which stays until the next edit.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_warning: bool,
}

impl Notice {
    pub fn of_tool(command: &Command, report: &Report) -> Self {
        let said: Vec<String> = std::iter::once(report.outcome()).chain(report.remark.clone()).collect();
        let text = if report.changed_points > 0 {
            format!("{}: {}", command.label(), said.join("; "))
        } else {
            sentence(&said.join("; "))
        };
        Self { text, is_warning: report.warning().is_some() }
    }
}

#[derive(Default)]
pub struct Workspace {
    pub(super) editor: Option<Editor>,
    pub(super) settings: Settings,
    pub(super) preferences: Preferences,
    pub(super) store: Option<Store>,
    pub(super) dialog: Option<Dialog>,
    pub(super) type_ahead: TypeAhead,
    pub(super) notice: Option<Notice>,
    pub(super) jobs: Jobs,
    /// Where the command line said that exports go.
    pub(super) fixed_output: Option<PathBuf>,
    /// A system dialog that the app should open.
    pub(super) file_request: Option<FileRequest>,
    pub(super) is_quitting: bool,
    pub(super) autosave: Option<Autosave>,
    prepared: Weak<Subject>,
}

impl Workspace {
    pub fn new(fixed_output: Option<PathBuf>) -> Self {
        Self { fixed_output, ..Self::default() }
    }

    /// Puts a character on show, in place of the last. Only the built-in sample has no file.
    pub fn show(&mut self, document: Document, file: Option<Stamp>, joint: Option<JointId>) {
        let character = document.character();
        let warnings = Some(character.warnings.join("; ")).filter(|joined| !joined.is_empty());
        self.notice = warnings.map(|text| Notice { text, is_warning: true });
        self.leave_skeleton_editor();
        file.iter().for_each(|file| self.preferences.remember(&file.path));
        discard(self.editor.replace(Editor::new(document, file, joint)));
        self.autosave.iter_mut().for_each(Autosave::clear);
        [Kind::Prepare, Kind::Tool, Kind::Check, Kind::Compare].into_iter().for_each(|kind| self.jobs.cancel(kind));
    }

    /// The editor, unless another character has come since a job began on this one.
    pub(super) fn editor_of(&mut self, subject: &Arc<Subject>) -> Option<&mut Editor> {
        self.editor.as_mut().filter(|editor| Arc::ptr_eq(editor.document.subject(), subject))
    }

    pub fn show_error(&mut self, title: &'static str, message: String) {
        self.dialog = Some(Dialog::Error { title, message });
    }

    pub fn title(&self) -> String {
        match &self.editor {
            Some(editor) => {
                format!("{}{} — sinew", if editor.document.has_unsaved_work() { "• " } else { "" }, editor.name)
            }
            None => "sinew".to_owned(),
        }
    }

    /// `wake` makes an idle window draw a frame. Autosaves go to a folder in `autosaves`.
    pub fn connect(&mut self, wake: impl Fn() + Send + Sync + 'static, autosaves: Option<PathBuf>) {
        self.jobs.wake = Arc::new(wake);
        self.autosave = autosaves.map(|root| Autosave::start(root, self.jobs.wake.clone()));
    }

    /// Whether all that follows the opening of a character is done.
    pub fn is_settled(&self) -> bool {
        let is_checked = self.editor.as_ref().is_some_and(|editor| editor.review.checks.has_checked());
        is_checked && !self.jobs.is_running(Kind::Prepare)
    }

    /// Whether a click or a key would have to wait for the last stroke.
    pub fn is_catching_up(&self) -> bool {
        self.editor.as_ref().is_some_and(|editor| editor.document.catching_up().is_some())
    }

    pub fn waker(&self) -> Wake {
        self.jobs.wake.clone()
    }

    pub fn has_character(&self) -> bool {
        self.editor.is_some()
    }

    pub fn fixed_output(&self) -> Option<&Path> {
        self.fixed_output.as_deref()
    }

    /// Gives a function that writes the autosave now, from any thread, and waits for it.
    pub fn rescuer(&self) -> impl Fn() + Send + Sync + use<> {
        let hurry = self.autosave.as_ref().map(Autosave::hurry);
        move || hurry.iter().for_each(|hurry| hurry())
    }

    pub(super) fn keep_work(&mut self) {
        if let Some(text) =
            self.autosave.as_mut().zip(self.editor.as_ref()).and_then(|(autosave, editor)| autosave.follow(editor))
        {
            self.warn(text);
        }
    }

    /// Whether the user has quit, and nothing is still being written. The autosave goes then: the
    /// work was saved or given up.
    pub fn close_if_done(&mut self) -> bool {
        let is_done = self.is_quitting && !self.jobs.is_running(Kind::Write) && !self.jobs.is_running(Kind::Remember);
        self.autosave.take_if(|_| is_done).iter_mut().for_each(Autosave::clear);
        is_done
    }

    /// Where the camera should be, and where it is. They differ while it glides.
    pub fn orbits(&mut self) -> Option<(Orbit, &mut Orbit)> {
        self.editor.as_mut().map(|editor| (editor.viewpoint.goal, &mut editor.viewpoint.shown))
    }

    /// An open tool is tried again on the outcome, but Undo takes back the tool itself.
    pub(super) fn apply(&mut self, command: &Command) {
        if matches!(command, Command::Undo {} | Command::Redo {})
            && self.editor.as_ref().is_some_and(|editor| editor.form.is_some())
        {
            return self.cancel_form();
        }
        match self.editor.as_ref().filter(|editor| editor.is_dense()) {
            // A quick command must not overtake one that is still running.
            Some(editor) if editor.running_command().is_some() => return self.run(command.clone()),
            Some(_) if command.may_take_long() => return self.interrupt_form(Form::accepted(command.clone())),
            _ => {}
        }
        self.suspend_form();
        let Some(editor) = &mut self.editor else { return };
        editor.is_sliding = false;
        let outcome = editor.document.apply(command);
        editor.follow_subject();
        match outcome {
            Ok(report) => self.tell_of(command, report),
            failure => self.tell(failure),
        }
    }

    /// A tool says how much it changed. Other commands speak only if there is something to say.
    pub(super) fn tell_of(&mut self, command: &Command, report: Report) {
        use Command::*;
        let paints = matches!(
            command,
            Flood(_) | SetWeight(_) | PasteWeights {} | Smooth(_) | Hammer {} | Clean(_) | Mirror(_) | MoveWeights(_)
        );
        let blocks_in = matches!(command, Rigid(_) | WeightByDistance(_) | LimbBlend(_) | ChainRamp(_));
        let binds = matches!(command, Bind(_) | Transfer(_) | Follow(_) | ImportWeights(_) | MergePoints(_));
        match paints || blocks_in || binds || report.summary.is_some() {
            true => self.notice = Some(Notice::of_tool(command, &report)),
            false => self.tell(Ok(report)),
        }
    }

    pub(super) fn tell(&mut self, outcome: sinew::base::Result<Report>) {
        let warning = outcome.map_or_else(|error| Some(error.to_string()), |report| report.warning());
        self.notice = warning.map(|text| Notice { text: sentence(&text), is_warning: true });
    }

    pub(super) fn warn(&mut self, text: String) {
        self.notice = Some(Notice { text, is_warning: true });
    }

    pub(super) fn inform(&mut self, text: String) {
        self.notice = Some(Notice { text, is_warning: false });
    }

    pub(super) fn collect_jobs(&mut self, context: &egui::Context) {
        for finish in self.jobs.take_finished() {
            finish(self, context);
            // A letter that is drawn for the first time reaches the GPU a frame later.
            context.request_repaint();
        }
    }

    /// Readies what the first mirrored stroke, the textured view and foreign names will need.
    pub(super) fn prepare(&mut self) {
        let Some(editor) = &self.editor else { return };
        let subject = editor.document.subject().clone();
        if std::mem::replace(&mut self.prepared, Arc::downgrade(&subject)).ptr_eq(&self.prepared) {
            return;
        }
        if fonts::need_wide_font(&subject.character) {
            self.jobs.start(Kind::Prepare, "Finding a font".to_owned(), || {
                let font = fonts::find_wide_font();
                Box::new(|_, context| font.into_iter().for_each(|font| context.add_font(font)))
            });
        }
        self.jobs.start(Kind::Prepare, "Preparing the character".to_owned(), move || {
            subject.mirror_map();
            subject.character.surface.adjacency();
            let (textures, warnings) = sinew::raster::decode_textures(&subject.character);
            Box::new(move |workspace, _| {
                if let Some(editor) = workspace
                    .editor
                    .as_mut()
                    .filter(|editor| Arc::ptr_eq(&editor.document.subject().source, &subject.source))
                {
                    (editor.textures, editor.texture_warnings) = (Some(textures.into()), warnings);
                }
            })
        });
    }
}

/// The core's messages start in lower case, so that they can follow a place. A file's or a joint's name keeps its case.
pub(super) fn sentence(text: &str) -> String {
    let starts_with_name = text.split(' ').next().is_some_and(|word| word.contains(['.', '_', '/']));
    let mut letters = text.chars();
    letters
        .next()
        .filter(|_| !starts_with_name)
        .map_or(text.to_owned(), |first| first.to_uppercase().chain(letters).collect())
}
