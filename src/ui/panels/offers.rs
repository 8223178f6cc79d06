//! What waits for the user's word at the foot of the viewport: a changed source file, unsure points, and
//! errors that went out with an export.

use egui::{Align2, Area, Button, Context, Frame, Id, Rect, Ui, vec2};
use sinew::base::names::counted;
use sinew::document::Command;
use sinew::review::Severity;

use crate::ui::action::Action;
use crate::ui::comparison::Shown;
use crate::ui::editor::Editor;
use crate::ui::files::Purpose;
use crate::ui::theme;

pub fn offers(context: &Context, area: Rect, editor: &mut Editor, actions: &mut Vec<Action>) {
    let changed = editor.source_watch.changed.clone().filter(|_| editor.form.is_none());
    let has_unsure = editor.document.unsure().is_some() && editor.form.is_none();
    let checks = &editor.review.checks;
    let errors = checks.is_current(&editor.document).then(|| checks.open(Severity::Error));
    editor.review.has_exported &= errors != Some(0);
    let errors = errors.filter(|_| editor.review.has_exported);
    if changed.is_none() && !has_unsure && errors.is_none() {
        return;
    }
    Area::new(Id::new("offers"))
        .pivot(Align2::RIGHT_BOTTOM)
        .fixed_pos(area.right_bottom() - vec2(10.0, if editor.comparison.shown == Shown::After { 10.0 } else { 44.0 }))
        .show(context, |ui| {
            if let Some(path) = changed {
                let text = format!("{} has changed on disk.", path.file_name().unwrap_or_default().display());
                let choices = [
                    ("Relink", "Move all the work onto the changed character"),
                    ("Not now", "File > Relink does it later"),
                ];
                if let Some(relinks) = offer(ui, &text, choices) {
                    editor.source_watch.changed = None;
                    actions.extend(relinks.then_some(Action::Chose(Purpose::Relink, path)));
                }
            }
            if let Some(errors) = errors {
                let text = format!("Exported with {}.", counted(errors, "open error"));
                if let Some(shows) =
                    offer(ui, &text, [("Review", "Go to the worst"), ("Dismiss", "Leave them for now")])
                {
                    editor.review.has_exported = false;
                    actions.extend(editor.open_items().next().filter(|_| shows).map(Action::Show));
                }
            }
            if has_unsure {
                let answer = offer(
                    ui,
                    "The hatched points were guessed.",
                    [("Select them", "Select the unsure points"), ("Dismiss", "Take the hatching away")],
                );
                actions.extend(answer.map(|selects| {
                    Action::Apply(if selects { Command::SelectUnsure {} } else { Command::ClearUnsure {} })
                }));
            }
        });
}

/// Gives whether the first or the second button was clicked.
fn offer(ui: &mut Ui, text: &str, [yes, no]: [(&str, &str); 2]) -> Option<bool> {
    let card = Frame::new()
        .fill(theme::PANEL)
        .stroke((1.0, theme::HOVERED))
        .corner_radius(7)
        .inner_margin(egui::Margin::symmetric(10, 6));
    let row = |ui: &mut Ui| {
        ui.label(text);
        let clicks =
            [ui.add(Button::new(yes.0).selected(true)).on_hover_text(yes.1), ui.button(no.0).on_hover_text(no.1)]
                .map(|button| button.clicked());
        clicks.contains(&true).then_some(clicks[0])
    };
    card.show(ui, |ui| ui.horizontal(row).inner).inner
}
