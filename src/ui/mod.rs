//! The panels and the viewport's input, in egui alone. Panels read the document and return
//! actions; nothing here knows of Bevy or the GPU.

mod action;
mod autosave;
mod camera;
mod checking;
mod commands;
mod comparison;
mod counting;
mod dialogs;
mod editor;
mod files;
mod fonts;
mod form;
mod form_kinds;
mod jobs;
mod keys;
mod panels;
mod picture;
mod playback;
mod preferences;
mod purpose;
mod recovery;
mod reporting;
mod retargeting;
mod review;
mod rigging;
mod settings;
mod source_watch;
mod stamp;
#[cfg(test)]
mod tests;
pub mod theme;
mod type_ahead;
mod verbs;
mod viewport;
mod widgets;
mod workspace;
mod writing;

use egui::{CentralPanel, Frame, Margin, Panel, Ui};

pub use camera::Orbit;
pub use files::FileRequest;
pub use jobs::Wake;
pub use picture::{Picture, Ring};
pub use preferences::usual_file as preferences_file;
pub use recovery::usual_folder as autosave_folder;
pub use settings::Shading;
pub use sinew::raster::Texture;
pub use stamp::Stamp;
pub use verbs::Verb;
pub use workspace::Workspace;

/// Lays out one frame, and handles its input. Gives what to draw behind it.
pub fn show(ui: &mut Ui, workspace: &mut Workspace) -> Vec<Picture> {
    workspace.collect_jobs(ui.ctx());
    workspace.keep_counting();
    workspace.type_ahead.deal(ui.ctx(), workspace.dialog.as_ref());
    workspace.preferences.keymap().publish(ui.ctx());
    // Asked before the panels run, so that the click or key that closes a menu does nothing else.
    let is_covered = workspace.dialog.is_some() || egui::Popup::is_any_open(ui.ctx());
    let is_typing = ui.ctx().text_edit_focused();
    let mut actions = Vec::new();
    let bar = |vertical: i8| Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(10, vertical));

    Panel::top("menu")
        .frame(bar(2).fill(theme::CHROME))
        .show_inside(ui, |ui| panels::menu(ui, workspace, &mut actions));
    let Workspace { editor, settings, preferences, notice, jobs, .. } = workspace;
    let area = if let Some(editor) = editor {
        editor.advance_playback(ui.ctx());
        editor.table.hovered = None;
        Panel::top("options").frame(bar(6)).show_inside(ui, |ui| panels::options(ui, editor, settings, &mut actions));
        Panel::bottom("status")
            .frame(bar(0).fill(theme::CHROME))
            .show_inside(ui, |ui| panels::status(ui, editor, settings, notice, jobs));
        Panel::bottom("timeline").frame(bar(6)).show_inside(ui, |ui| {
            let can_play = settings.tool != settings::Tool::Skeleton && editor.retargeting.is_none();
            ui.add_enabled_ui(can_play, |ui| panels::timeline(ui, editor, &mut actions))
        });
        let rail = Panel::left("tools").frame(bar(0).inner_margin(6)).resizable(false).exact_size(44.0);
        rail.show_inside(ui, |ui| panels::tools(ui, settings, &mut actions));
        let most = (ui.available_width() * 0.4).max(200.0);
        let side = Panel::right("side").frame(bar(8)).default_size(256.0).size_range(200.0..=most);
        side.show_inside(ui, |ui| panels::side(ui, editor, settings, &mut actions));
        if settings.shows_table {
            let most = (ui.available_height() * 0.7).max(80.0);
            let table = Panel::bottom("table")
                .frame(bar(6))
                .resizable(true)
                .default_size((ui.available_height() * 0.4).min(190.0))
                .size_range(80.0..=most);
            table.show_inside(ui, |ui| panels::table(ui, editor, &mut actions));
        }
        let area = ui.available_rect_before_wrap();
        panels::form(ui.ctx(), area, editor, jobs.fraction(jobs::Kind::Tool), &mut actions);
        panels::offers(ui.ctx(), area, editor, settings, &mut preferences.shows_hint, &mut actions);
        Some(area).filter(|area| area.width() >= 2.0 && area.height() >= 2.0)
    } else {
        CentralPanel::default()
            .frame(bar(0))
            .show_inside(ui, |ui| panels::start(ui, &preferences.recent, &mut actions));
        None
    };
    if let Some(autosave) = &mut workspace.autosave {
        panels::recovery_offer(ui.ctx(), autosave, &mut actions);
    }
    dialogs::show(ui.ctx(), workspace, &mut actions);

    // The panels were drawn before these took effect.
    if !actions.is_empty() {
        ui.ctx().request_repaint();
    }
    actions.into_iter().for_each(|action| workspace.act(action));
    viewport::take_input(ui.ctx(), workspace, area, is_covered, is_typing);
    workspace.follow_form();
    workspace.watch_source(ui.ctx());
    workspace.keep_work();
    workspace.keep_preferences(ui.ctx());
    let pictures = area.map_or_else(Vec::new, |area| viewport::show(ui, workspace, area));
    // Last, so that this frame does not share the cores with them.
    workspace.prepare();
    workspace.keep_checking();
    pictures
}
