//! The steps that can be undone and redone. A click goes to one.

use egui::{Button, RichText, ScrollArea, Ui};
use sinew::document::{Command, Document};

use super::answer;
use crate::ui::action::Action;
use crate::ui::theme;

pub fn show(ui: &mut Ui, document: &Document, actions: &mut Vec<Action>) -> bool {
    ui.heading("History");
    let mut steps: Vec<&str> = document.steps(true).chain(["The start"]).collect();
    steps.reverse();
    let present = steps.len() - 1;
    steps.extend(document.steps(false));
    let room = ui.ctx().content_rect().height() - 260.0;
    let list = ScrollArea::vertical().max_height(room).min_scrolled_height(room).stick_to_bottom(true);
    list.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (place, step) in steps.into_iter().enumerate() {
            let text = RichText::new(step).color(if place > present { theme::FAINT } else { theme::TEXT });
            let row = Button::selectable(place == present, text).right_text(RichText::new(place.to_string()).weak());
            if ui.add(row.min_size([ui.available_width(), 0.0].into())).clicked() {
                let step = if place < present { Command::Undo {} } else { Command::Redo {} };
                actions.extend(std::iter::repeat_n(Action::Apply(step), place.abs_diff(present)));
            }
        }
    });
    answer(ui, &["Close"]).is_some()
}
