//! The few things that stop the user: errors, unsaved work, a path, and the dialogs in this folder.

mod history;
mod key_sheet;
mod preferences;
mod search;

use std::path::{Path, PathBuf};

use egui::{Align, Button, Context, Frame, Id, Key, Layout, Modal, TextEdit, Ui};

use sinew::document::Command;

use super::action::Action;
use super::editor::Editor;
use super::jobs::Kind;
use super::purpose::{Departure, Purpose};
use super::{Workspace, theme};

const WIDTH: f32 = 440.0;

#[derive(Debug)]
pub enum Dialog {
    Error {
        title: &'static str,
        message: String,
    },
    Unsaved(Departure),
    Path {
        purpose: Purpose,
        text: String,
        is_new: bool,
    },
    ChangedOnDisk(Purpose, PathBuf),
    /// For the text of a note or a waiver.
    Words {
        command: Command,
        is_new: bool,
    },
    Opening,
    Keys,
    Search(search::Search),
    History,
    Preferences(preferences::Rebinder),
}

impl Dialog {
    pub fn words(command: Command) -> Self {
        Self::Words { command, is_new: true }
    }
}

pub fn show(context: &Context, workspace: &mut Workspace, actions: &mut Vec<Action>) {
    let Some(mut taken) = workspace.dialog.take() else { return };
    let dialog = &mut taken;
    let frame = Frame::popup(&context.global_style()).inner_margin(18).corner_radius(8);
    let id = Id::new(std::mem::discriminant(dialog));
    let mut modal = Modal::new(id).frame(frame);
    // The character must stay in sight.
    let aside = match dialog {
        Dialog::Words { .. } => Some((egui::Align2::CENTER_BOTTOM, [0.0, -76.0])),
        Dialog::History => Some((egui::Align2::RIGHT_TOP, [-8.0, 72.0])),
        Dialog::Search(_) => Some((egui::Align2::CENTER_TOP, [0.0, 90.0])),
        _ => None,
    };
    if let Some((corner, offset)) = aside {
        modal = modal.area(Modal::default_area(id).anchor(corner, offset)).backdrop_color(egui::Color32::TRANSPARENT);
    }
    let shown = modal.show(context, |ui| {
        ui.spacing_mut().item_spacing.y = 12.0;
        let width = if matches!(dialog, Dialog::History) { WIDTH / 2.0 } else { WIDTH };
        ui.set_width(width.min(context.content_rect().width() - 60.0));
        match dialog {
            Dialog::Error { title, message } => {
                ui.heading(*title);
                ui.add(egui::Label::new(message.as_str()).selectable(true));
                answer(ui, &["OK"]).is_some()
            }
            Dialog::Unsaved(departure) => {
                workspace.editor.as_ref().is_none_or(|editor| unsaved(ui, editor, departure, actions))
            }
            Dialog::ChangedOnDisk(purpose, path) => changed_on_disk(ui, purpose, path, actions),
            Dialog::Path { purpose, text, is_new } => path(ui, purpose, text, std::mem::take(is_new), actions),
            Dialog::Words { command, is_new } => words(ui, command, std::mem::take(is_new), actions),
            Dialog::Opening => {
                ui.horizontal(|ui| {
                    (ui.spinner(), ui.add(egui::Label::new(workspace.jobs.busy_with().unwrap_or_default()).truncate()))
                });
                ui.with_layout(Layout::top_down(Align::Max), |ui| ui.button("Cancel").clicked()).inner
            }
            Dialog::Keys => key_sheet::show(ui, &workspace.preferences.keymap()),
            Dialog::Search(search) => search.show(ui, workspace, actions),
            Dialog::History => {
                workspace.editor.as_ref().is_none_or(|editor| history::show(ui, &editor.document, actions))
            }
            Dialog::Preferences(rebinder) => preferences::show(ui, workspace, rebinder),
        }
    });
    if shown.inner || shown.should_close() {
        workspace.jobs.cancel(Kind::Open);
        context.request_repaint();
    } else {
        workspace.dialog = Some(taken);
    }
}

/// A row of buttons. The first is the default, which Enter presses.
fn answer(ui: &mut Ui, choices: &[&str]) -> Option<usize> {
    let mut chosen = ui
        .input(|input| input.key_pressed(Key::Enter))
        .then_some(0)
        .filter(|_| ui.memory(|memory| memory.focused().is_none()));
    ui.allocate_ui_with_layout([ui.available_width(), 28.0].into(), Layout::right_to_left(Align::Center), |ui| {
        for (place, &choice) in choices.iter().enumerate() {
            if ui.add(Button::new(choice).selected(place == 0).min_size([0.0, 28.0].into())).clicked() {
                chosen = Some(place);
            }
        }
    });
    chosen
}

fn unsaved(ui: &mut Ui, editor: &Editor, departure: &Departure, actions: &mut Vec<Action>) -> bool {
    ui.heading("Keep your work?");
    ui.label(format!("{} has changes that are in no file yet.", editor.name));
    // An export keeps no layers.
    let is_flat = !editor.document.needs_project();
    let chosen =
        answer(ui, &["Save the project", "Cancel", "Discard changes", "Export first"][..3 + usize::from(is_flat)]);
    actions.extend(match chosen {
        Some(0) => Some(Action::SaveBefore(departure.clone())),
        Some(2) => Some(Action::Discard(departure.clone())),
        Some(3) => Some(Action::ExportBefore(departure.clone())),
        _ => None,
    });
    chosen.is_some()
}

fn changed_on_disk(ui: &mut Ui, purpose: &Purpose, path: &Path, actions: &mut Vec<Action>) -> bool {
    ui.heading("The file has changed on disk");
    ui.label(format!(
        "Something else has written {} since it was opened or saved here. Replacing it loses those changes.",
        path.display()
    ));
    let chosen = answer(ui, &["Choose another name", "Cancel", "Replace"]);
    actions.extend(match chosen {
        Some(0) => Some(Action::AskForPath(purpose.clone())),
        Some(2) => Some(Action::Overwrite(purpose.clone(), path.to_owned())),
        _ => None,
    });
    chosen.is_some()
}

fn path(ui: &mut Ui, purpose: &Purpose, text: &mut String, is_new: bool, actions: &mut Vec<Action>) -> bool {
    let [heading, verb] = purpose.words();
    ui.heading(heading);
    let label = ui.weak("Choose in the system's dialog, or type a path.");
    let mut field = TextEdit::singleline(text).desired_width(f32::INFINITY).margin(6).show(ui);
    if is_new {
        // All selected, so that typing or pasting a path replaces the suggestion.
        field.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
        field.state.store(ui.ctx(), field.response.id);
        field.response.request_focus();
    }
    field.response.response.labelled_by(label.id);
    let path = purpose.complete(typed_path(text));
    let replaces = !purpose.reads() && path.exists();
    if replaces {
        ui.colored_label(theme::ACCENT, "That file exists, and will be replaced.");
    }
    let chosen = answer(ui, &[if replaces { "Replace" } else { verb }, "Cancel"]);
    if chosen == Some(0) {
        actions.push(Action::Chose(purpose.clone(), path));
    }
    chosen.is_some()
}

fn words(ui: &mut Ui, command: &mut Command, is_new: bool, actions: &mut Vec<Action>) -> bool {
    let (heading, verb, text) = match command {
        Command::AddNote(note) => ("What should be looked at here?", "Add the note", &mut note.text),
        Command::SetNote(note) => ("The note's text", "Change it", note.text.get_or_insert_default()),
        Command::Waive(waive) => ("Why may it stay?", "Waive", waive.reason.get_or_insert_default()),
        _ => return true,
    };
    let label = ui.label(heading);
    let field = ui.add(TextEdit::singleline(text).desired_width(f32::INFINITY).margin(6)).labelled_by(label.id);
    let (chosen, is_blank) = (answer(ui, &[verb, "Cancel"]), text.trim().is_empty());
    if is_new || chosen == Some(0) && is_blank {
        field.request_focus();
        return false;
    }
    if chosen == Some(0) {
        // A waiver has its finding looked for again, which takes as long as a check.
        actions.push(if matches!(command, Command::Waive(_)) { Action::Run } else { Action::Apply }(command.clone()));
    }
    chosen.is_some()
}

/// Takes a path as people paste it: in quotes, or from their home folder.
fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches(['"', '\'']));
    path.strip_prefix("~")
        .ok()
        .and_then(|rest| Some(std::env::home_dir()?.join(rest)))
        .unwrap_or_else(|| path.to_owned())
}
