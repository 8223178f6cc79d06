//! The Review tab: findings, worst first, then notes, and the comparison with an earlier version.

use egui::{
    Align, Button, Color32, Frame, Label, Layout, Margin, RichText, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo,
    WidgetType,
};
use egui_phosphor::regular as icon;
use sinew::base::counted;
use sinew::document::command::{DeleteNote, SetNote};
use sinew::document::{Command, Note};
use sinew::review::{Finding, Severity};

use crate::ui::action::Action;
use crate::ui::comparison::Shown;
use crate::ui::editor::Editor;
use crate::ui::review::{Item, waive};
use crate::ui::widgets::{Tip, icon_button, switch};
use crate::ui::workspace::sentence;
use crate::ui::{Verb, theme};

/// Weights that are wrong all over give thousands, and the rest come up as these are mended.
const MOST_LISTED: usize = 200;

pub fn review(ui: &mut Ui, editor: &mut Editor, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            shortcuts(ui, editor, actions);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(verdict(editor)).truncate()));
        });
    });
    ui.horizontal_wrapped(|ui| {
        let repair = ui.add_enabled(editor.can(Verb::RepairErrors), Button::new("Repair errors"));
        let repair = repair.tip("Preview the repair of every error, on a new layer", Some(Verb::RepairErrors));
        let meaning = "Also rank the worst collapse, stretch and poke-through in the clip on show";
        let motion =
            switch(ui, "Motion", editor.review.checks.includes_motion).tip(meaning, Some(Verb::ToggleMotionCheck));
        actions.extend(motion.clicked().then_some(Action::Do(Verb::ToggleMotionCheck)));
        let report = ui.button("Report…").tip("Write one HTML page for the handoff", Some(Verb::WriteReport));
        actions.extend(repair.clicked().then_some(Action::Do(Verb::RepairErrors)));
        actions.extend(report.clicked().then_some(Action::Do(Verb::WriteReport)));
    });
    let reveals = std::mem::take(&mut editor.review.reveals);
    let mut list = List { editor, actions, reveals };
    ScrollArea::vertical().id_salt("review").auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| list.show(ui));
}

fn verdict(editor: &Editor) -> RichText {
    let checks = &editor.review.checks;
    let text = match [Severity::Error, Severity::Warning].map(|severity| checks.open(severity)) {
        _ if !checks.has_checked() => "Checking…".to_owned(),
        _ if checks.failure.is_some() => "Cannot check".to_owned(),
        [0, 0] => "Nothing found".to_owned(),
        [0, warnings] => counted(warnings, "warning"),
        [errors, 0] => counted(errors, "error"),
        [errors, warnings] => format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")),
    };
    RichText::new(text).color(if checks.is_current(&editor.document) { theme::TEXT } else { theme::FAINT })
}

fn shortcuts(ui: &mut Ui, editor: &Editor, actions: &mut Vec<Action>) {
    let (shown, against) = (editor.comparison.shown, editor.comparison.name());
    for (verb, sign, is_on, meaning) in [
        (
            Verb::AddNote,
            icon::CHAT_TEXT,
            false,
            "Add a note on this frame. The Note tool pins one to a place".to_owned(),
        ),
        (Verb::SideBySide, icon::COLUMNS, shown == Shown::SideBySide, format!("Side by side with {against}")),
        (Verb::Flip, icon::SWAP, shown == Shown::Before, format!("Flip between now and {against}")),
    ] {
        let button = icon_button(ui, sign, verb.label(), theme::CONTROL_HEIGHT, is_on).tip(&meaning, Some(verb));
        actions.extend(button.clicked().then_some(Action::Do(verb)));
    }
}

/// The colour of an open item, here, on the timeline and on its pin.
pub fn colour_of(editor: &Editor, item: &Item) -> Color32 {
    match item {
        Item::Finding(id) if editor.finding(id).is_some_and(|it| it.severity == Severity::Error) => theme::ERROR,
        Item::Finding(_) => theme::WARNING,
        Item::Note(_) => theme::NOTE,
    }
}

struct List<'a> {
    editor: &'a Editor,
    actions: &'a mut Vec<Action>,
    reveals: bool,
}

impl List<'_> {
    fn show(&mut self, ui: &mut Ui) {
        let (checks, notes) = (&self.editor.review.checks, self.editor.document.notes());
        ui.spacing_mut().item_spacing.y = 2.0;
        checks.failure.iter().for_each(|failure| drop(ui.colored_label(theme::ACCENT, failure)));
        let (waived, open): (Vec<_>, Vec<_>) = checks.findings.iter().partition(|finding| finding.waiver.is_some());
        let (resolved, pending): (Vec<_>, Vec<_>) = notes.iter().partition(|note| note.resolved);
        open.iter().take(MOST_LISTED).for_each(|finding| self.finding(ui, finding));
        if open.len() > MOST_LISTED {
            ui.weak(format!("and {} more", open.len() - MOST_LISTED));
        }
        heading(ui, "Notes", pending.len());
        pending.iter().for_each(|note| self.note(ui, note));
        heading(ui, "Waived and resolved", waived.len() + resolved.len());
        waived.iter().for_each(|finding| self.finding(ui, finding));
        resolved.iter().for_each(|note| self.note(ui, note));
    }

    fn finding(&mut self, ui: &mut Ui, finding: &Finding) {
        let (item, id) = (Item::Finding(finding.id.clone()), finding.id.clone());
        let sign = match (&finding.waiver, finding.severity) {
            (Some(_), _) => icon::CHECK,
            (None, Severity::Error) => icon::X_CIRCLE,
            (None, Severity::Warning) => icon::WARNING,
        };
        // A joint's name keeps its own case.
        let text = if finding.message.starts_with("the ") || finding.message.starts_with("a ") {
            sentence(&finding.message)
        } else {
            finding.message.clone()
        };
        let mut offers = Vec::new();
        if finding.is_repairable {
            offers.push(("Repair", "Preview its repair, on a new layer", Action::Repair(id.clone())));
        }
        offers.push(match finding.waiver {
            Some(_) => ("Reopen", "Withdraw the waiver", Action::Run(waive(finding, None))),
            None => ("Waive…", "Let it stay, and say why", Action::Do(Verb::Waive)),
        });
        let detail = finding.waiver.as_ref().map(|reason| format!("Waived: {reason}"));
        self.card(ui, Card { item, sign, text, detail, is_open: finding.waiver.is_none(), offers });
    }

    fn note(&mut self, ui: &mut Ui, note: &Note) {
        let change = |text, resolved| Command::SetNote(SetNote { note: note.number, text, resolved });
        let [turn, meaning] =
            if note.resolved { ["Reopen", "It wants more work"] } else { ["Resolve", "It is dealt with"] };
        let offers = vec![
            (turn, meaning, Action::Apply(change(None, Some(!note.resolved)))),
            ("Edit…", "Change its text", Action::AskForWords(change(Some(note.text.clone()), None))),
            ("Delete", "Delete the note", Action::Apply(Command::DeleteNote(DeleteNote { note: note.number }))),
        ];
        let when = note.clip.as_ref().map_or("rest pose".to_owned(), |clip| format!("{clip} at {:.2} s", note.time));
        let (sign, detail) =
            (if note.resolved { icon::CHECK } else { icon::CHAT_TEXT }, Some(format!("Note {} · {when}", note.number)));
        let (item, text) = (Item::Note(note.number), note.text.clone());
        self.card(ui, Card { item, sign, text, detail, is_open: !note.resolved, offers });
    }

    fn card(&mut self, ui: &mut Ui, Card { item, sign, text, detail, is_open, offers }: Card) {
        let is_chosen = self.editor.review.chosen.as_ref() == Some(&item);
        let colours = if is_open { [colour_of(self.editor, &item), theme::TEXT] } else { [theme::FAINT, theme::MUTED] };
        let card = ui.scope_builder(UiBuilder::new().id_salt(&item).sense(Sense::click()), |ui| {
            let idle = if ui.response().hovered() { theme::CONTROL } else { Color32::TRANSPARENT };
            let frame = Frame::new().fill(if is_chosen { theme::WELL } else { idle }).corner_radius(theme::RADIUS);
            frame.inner_margin(Margin::symmetric(5, 5)).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.spacing_mut().interact_size.y = 0.0;
                ui.horizontal_top(|ui| {
                    ui.label(RichText::new(sign).size(14.0).color(colours[0]));
                    ui.vertical(|ui| {
                        ui.label(RichText::new(text).color(colours[1]));
                        detail.into_iter().for_each(|detail| drop(ui.small(RichText::new(detail).color(theme::MUTED))));
                        if is_chosen {
                            ui.add_space(3.0);
                            ui.horizontal_wrapped(|ui| self.buttons(ui, offers));
                        }
                    });
                });
            });
        });
        let name = match &item {
            Item::Finding(id) => format!("Show {id}"),
            Item::Note(number) => format!("Show note {number}"),
        };
        card.response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_chosen, &name));
        if is_chosen && self.reveals {
            card.response.scroll_to_me(None);
        }
        self.actions.extend(card.response.clicked().then_some(Action::Show(item)));
    }

    fn buttons(&mut self, ui: &mut Ui, offers: Vec<(&str, &str, Action)>) {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (label, meaning, action) in offers {
            self.actions.extend(ui.button(label).on_hover_text(meaning).clicked().then_some(action));
        }
    }
}

struct Card {
    item: Item,
    sign: &'static str,
    text: String,
    detail: Option<String>,
    is_open: bool,
    /// Its buttons, while it is chosen: the label, what it means, and what it does.
    offers: Vec<(&'static str, &'static str, Action)>,
}

fn heading(ui: &mut Ui, title: &str, items: usize) {
    if items > 0 {
        ui.add_space(6.0);
        ui.small(RichText::new(title).color(theme::MUTED));
    }
}
