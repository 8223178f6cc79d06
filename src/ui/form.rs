//! A whole-mesh tool whose settings are open. Its command is tried off the frame thread whenever they
//! change, and stays a preview until it is applied.

use sinew::document::{Command, Report, command};

use super::Workspace;
use super::editor::Editor;
use super::jobs::Kind;
use super::workspace::sentence;

pub struct Form {
    pub command: Command,
    /// The command that was last tried, and what came of it.
    pub tried: Option<(Command, Result<Report, String>)>,
    /// Whether to apply it as soon as its preview is there.
    pub is_accepted: bool,
    /// Whether a drag sets it, so that it has no card.
    pub is_dragged: bool,
    /// What the card says above its settings.
    pub preface: Option<String>,
    /// Commands that were given while this one was still running.
    pub queue: Vec<Command>,
    /// The tool that was open, and is again after this one.
    pub interrupted: Option<Box<Form>>,
}

impl Form {
    pub fn new(command: Command) -> Self {
        Self {
            command,
            tried: None,
            is_accepted: false,
            is_dragged: false,
            preface: None,
            queue: Vec::new(),
            interrupted: None,
        }
    }

    /// With no settings to show.
    pub fn accepted(command: Command) -> Self {
        Self { is_accepted: true, ..Self::new(command) }
    }

    /// The tools that are about one joint follow the active one.
    pub fn aim_at(&mut self, name: String) {
        match &mut self.command {
            Command::Flood(command::Flood { joint: Some(joint), .. })
            | Command::Rigid(command::Rigid { joint: Some(joint), .. })
            | Command::WeightByDistance(command::WeightByDistance { joint, .. })
            | Command::LimbBlend(command::LimbBlend { joint, .. })
            | Command::SelectWeight(command::SelectWeight { joint, .. }) => *joint = name,
            _ => {}
        }
    }
}

impl Workspace {
    /// In place of any that is open, whose preview goes. What has been applied must end first.
    pub(super) fn open_form(&mut self, form: Form) {
        if let Some(running) = self.editor.as_ref().and_then(Editor::running_command) {
            return self.warn(format!("{} is still running. Esc cancels it.", running.label()));
        }
        self.cancel_form();
        self.notice = None;
        self.editor.iter_mut().zip([form]).for_each(|(editor, form)| editor.form = Some(form));
    }

    /// Applies a command that takes a while, after any that is still running.
    pub(super) fn run(&mut self, command: Command) {
        match self.editor.as_mut().and_then(|editor| editor.form.as_mut()).filter(|form| form.is_accepted) {
            Some(running) => running.queue.push(command),
            None => self.open_form(Form::accepted(command)),
        }
    }

    /// Sets any open tool aside until this one is done.
    pub(super) fn interrupt_form(&mut self, form: Form) {
        self.suspend_form();
        if let Some(editor) = &mut self.editor {
            editor.form = Some(Form { interrupted: editor.form.take().map(Box::new), ..form });
        }
    }

    /// Takes the preview away, to be tried again on whatever comes of another edit.
    pub(super) fn suspend_form(&mut self) {
        let Some(editor) = &mut self.editor else { return };
        self.jobs.cancel(Kind::Tool);
        if editor.form.as_mut().and_then(|form| form.tried.take()).is_some() {
            editor.document.cancel_gesture();
            editor.follow_subject();
        }
    }

    pub(super) fn cancel_form(&mut self) {
        self.suspend_form();
        if let Some(editor) = &mut self.editor {
            editor.form = editor.form.take().and_then(|form| form.interrupted).map(|open| *open);
        }
    }

    /// Applies what is on show. A tool that has nothing to show yet stays open.
    pub(super) fn keep_form(&mut self) {
        let Some((form, document)) = self
            .editor
            .as_mut()
            .and_then(|editor| Some((editor.form.take_if(|form| form.tried.is_some())?, &mut editor.document)))
        else {
            return;
        };
        self.jobs.cancel(Kind::Tool);
        let Some((command, outcome)) = form.tried else { return };
        document.finish_gesture();
        outcome.iter().for_each(|report| self.after_rigging(&command, report));
        self.editor.iter_mut().zip(form.interrupted).for_each(|(editor, open)| editor.form = Some(*open));
        let mut queue = form.queue.into_iter();
        if let Some(next) = queue.next() {
            self.interrupt_form(Form { queue: queue.collect(), ..Form::accepted(next) });
        }
        match outcome {
            Ok(report) => self.tell_of(&command, report),
            Err(text) => self.warn(text),
        }
    }

    /// Shows what a drag would do: at once, or on a dense mesh as often as it can be worked out.
    pub(super) fn preview_drag(&mut self, command: Command) -> sinew::base::Result<()> {
        let Some(editor) = &mut self.editor else { return Ok(()) };
        let is_slow = command.may_take_long() && editor.is_dense();
        match &mut editor.form {
            Some(form) if form.is_dragged => (form.command, form.is_accepted) = (command, false),
            _ if is_slow => self.interrupt_form(Form { is_dragged: true, ..Form::new(command) }),
            _ => return editor.document.preview(&command),
        }
        Ok(())
    }

    /// Keeps what a drag showed, as one undo step.
    pub(super) fn finish_drag(&mut self) -> Report {
        let is_form = self.has_dragged_form();
        match &mut self.editor {
            Some(Editor { form: Some(form), .. }) if is_form => form.is_accepted = true,
            Some(editor) => return editor.document.release_gesture().unwrap_or_default(),
            None => {}
        }
        Report::default()
    }

    pub(super) fn has_dragged_form(&self) -> bool {
        self.editor.as_ref().and_then(|editor| editor.form.as_ref()).is_some_and(|form| form.is_dragged)
    }

    /// One trial runs at a time; settings that change meanwhile are tried when it ends.
    pub(super) fn follow_form(&mut self) {
        let is_at_rest = |editor: &&Editor| !editor.is_mid_edit() && !editor.is_sliding;
        let Some(editor) = self.editor.as_ref().filter(|editor| is_at_rest(editor) || self.has_dragged_form()) else {
            return;
        };
        let Some(form) = editor.form.as_ref().filter(|_| !self.jobs.is_running(Kind::Tool)) else { return };
        if form.tried.as_ref().is_some_and(|(tried, _)| *tried == form.command) {
            if form.is_accepted {
                self.keep_form();
                // No event would bring the frame that shows it, or that starts the next in the queue.
                (self.jobs.wake)();
            }
            return;
        }
        let (trial, command) = (editor.document.trial(), form.command.clone());
        self.jobs.start_with_progress(Kind::Tool, command.label().to_owned(), trial.progress().clone(), move || {
            let tried = trial.run(&command);
            Box::new(move |workspace, context| {
                let Some(Editor { form: Some(form), document, .. }) = &mut workspace.editor else { return };
                form.tried = match tried {
                    Ok(tried) => Some((command, Ok(tried.report.clone()))).filter(|_| document.show(tried)),
                    Err(error) if error.is_not_humanoid() => return workspace.offer_skeleton_editor(&error),
                    Err(error) => {
                        document.cancel_gesture();
                        Some((command, Err(sentence(&error.to_string()))))
                    }
                };
                workspace.editor.iter_mut().for_each(Editor::follow_subject);
                context.request_repaint();
            })
        });
    }
}
