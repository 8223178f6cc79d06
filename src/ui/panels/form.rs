//! The open tool's card over the viewport: its settings, what it would change, Apply and Cancel.

use egui::{
    Align, Align2, Area, Button, Context, Frame, Id, Layout, ProgressBar, Rect, RichText, ScrollArea, Ui, vec2,
};
use sinew::base::counted;
use sinew::document::Command;

use super::form_settings::settings;
use crate::ui::action::Action;
use crate::ui::editor::Editor;
use crate::ui::form::Form;
use crate::ui::theme;
use crate::ui::workspace::sentence;

const WIDTH: f32 = 224.0;
/// Leaves room for the view's controls above it.
const INSET: egui::Vec2 = vec2(-10.0, 50.0);

pub fn form(context: &Context, area: Rect, editor: &mut Editor, progress: Option<f32>, actions: &mut Vec<Action>) {
    let Some(mut form) =
        editor.form.take_if(|form| !(form.is_accepted || form.is_dragged) || progress.is_some_and(|done| done > 0.0))
    else {
        return;
    };
    let card = Area::new(Id::new(("tool", form.command.label())))
        .pivot(Align2::RIGHT_TOP)
        .fixed_pos(area.right_top() + INSET)
        .fade_in(false);
    card.show(context, |ui| {
        Frame::new().fill(theme::PANEL).stroke((1.0, theme::HOVERED)).corner_radius(7).inner_margin(10).show(
            ui,
            |ui| {
                ui.set_width(WIDTH);
                ui.horizontal(|ui| {
                    ui.label(RichText::new(form.command.label()).size(15.0).color(egui::Color32::WHITE));
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.small(scope(editor, &form.command)));
                });
                let room = (context.content_rect().bottom() - area.top() - 190.0).max(50.0);
                ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                    form.preface.iter().for_each(|preface| drop(ui.weak(preface)));
                    settings(ui, editor, &mut form.command);
                });
                match progress.filter(|&done| done > 0.0) {
                    Some(done) => drop(
                        ui.add(
                            ProgressBar::new(done)
                                .fill(theme::ACCENT_GROUND)
                                .corner_radius(theme::RADIUS)
                                .show_percentage(),
                        ),
                    ),
                    None => outcome(ui, editor, &form),
                }

                ui.allocate_ui_with_layout(
                    vec2(WIDTH, theme::CONTROL_HEIGHT),
                    Layout::right_to_left(Align::Center),
                    |ui| {
                        let has_failed = matches!(form.tried, Some((_, Err(_))));
                        let apply = ui.add_enabled(!has_failed, Button::new("Apply").selected(true));
                        form.is_accepted |= apply.on_hover_text("Keep it\nEnter").clicked();
                        actions.extend(
                            ui.button("Cancel")
                                .on_hover_text("Leave all as it was\nEsc")
                                .clicked()
                                .then_some(Action::CancelForm),
                        );
                    },
                );
            },
        );
    });
    editor.form = Some(form);
}

fn selects(command: &Command) -> bool {
    matches!(command, Command::SelectWeight(_) | Command::SoftenSelection(_))
}

fn scope(editor: &Editor, command: &Command) -> RichText {
    use Command::*;
    let is_whole = matches!(
        command,
        Relink(_) | Follow(_) | Fix(_) | Orient(_) | Rig(_) | Repose(_) | AddTwist(_) | AddHelper(_) | Retarget(_)
    );
    let words = match editor.document.selection() {
        _ if selects(command) || is_whole => "",
        Some(_) => "the selection",
        None => "all that is shown",
    };
    RichText::new(words).color(theme::MUTED)
}

fn outcome(ui: &mut Ui, editor: &Editor, form: &Form) {
    match form.tried.as_ref().map(|(_, outcome)| outcome) {
        None => drop(ui.weak("Working…")),
        Some(Err(error)) => drop(ui.colored_label(theme::ACCENT, error)),
        Some(Ok(_)) if selects(&form.command) => {
            drop(ui.label(format!("{} selected", counted(editor.selected_count(), "point"))))
        }
        Some(Ok(report)) => {
            ui.colored_label(
                if report.obstacle.is_some() { theme::ACCENT } else { theme::TEXT },
                sentence(&report.outcome()),
            );
            report.remark.iter().for_each(|remark| drop(ui.colored_label(theme::ACCENT, sentence(remark))));
        }
    }
}
