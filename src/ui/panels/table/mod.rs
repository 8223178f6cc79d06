//! The table of the selected points by joints, and the bar that edits a whole column.

mod grid;
mod sheet;

use egui::{Align, Button, Layout, RichText, Ui};
use sinew::base::{PointId, counted};
use sinew::document::Command;
use sinew::document::command::{Entry, SetWeight};

use crate::ui::action::Action;
use crate::ui::editor::Editor;
use crate::ui::widgets::{Tip, divider, icon_button, sized_number};
use crate::ui::{Verb, theme};

const ENTRIES: [(Entry, &str, &str); 4] = [
    (Entry::Replace, "Replace", "Set the active bone to the value, on every selected point"),
    (Entry::Add, "Add", "Add the value to the active bone, on every selected point"),
    (Entry::Subtract, "Subtract", "Take the value off the active bone, on every selected point"),
    (Entry::Remove, "Remove", "Take the active bone off every selected point"),
];

pub struct Table {
    pub sheet: sheet::Sheet,
    typing: Option<grid::Typing>,
    value: f32,
    /// The point whose row the pointer is over.
    pub hovered: Option<PointId>,
}

impl Default for Table {
    fn default() -> Self {
        Self { sheet: Default::default(), typing: None, value: 0.1, hovered: None }
    }
}

pub fn table(ui: &mut Ui, editor: &mut Editor, actions: &mut Vec<Action>) {
    let mut table = std::mem::take(&mut editor.table);
    table.sheet.columns.extend(editor.active.filter(|joint| !table.sheet.columns.contains(joint)));
    ui.horizontal(|ui| bar(ui, editor, &mut table.value, actions));
    if editor.document.selection().is_some() {
        table.hovered = grid::grid(ui, editor, &mut table.sheet, &mut table.typing, actions);
    } else {
        ui.centered_and_justified(|ui| ui.weak("Select points (S) to see and type their weights."));
    }
    editor.table = table;
}

fn bar(ui: &mut Ui, editor: &Editor, value: &mut f32, actions: &mut Vec<Action>) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let close = icon_button(ui, egui_phosphor::regular::X, "Close the table", theme::CONTROL_HEIGHT, false);
        actions.extend(
            close.tip("Close the table", Some(Verb::ToggleTable)).clicked().then_some(Action::Do(Verb::ToggleTable)),
        );
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.shrink_clip_rect(ui.max_rect());
            if editor.document.selection().is_none() {
                ui.disable();
            }
            sized_number(ui, "Value", value, 0.0..=1.0, 3, 108.0)
                .on_hover_text("What the buttons replace, add or subtract");
            for (mode, label, meaning) in ENTRIES {
                let joint = editor.active_name().filter(|_| ui.button(label).on_hover_text(meaning).clicked());
                actions.extend(joint.map(|joint| {
                    Action::Apply(Command::SetWeight(SetWeight { joint, mode, value: Some(*value), vertices: None }))
                }));
            }
            divider(ui);
            for (verb, label) in [(Verb::CopyWeights, "Copy"), (Verb::PasteWeights, "Paste")] {
                actions.extend(
                    ui.add_enabled(editor.can(verb), Button::new(label))
                        .tip(verb.label(), Some(verb))
                        .clicked()
                        .then_some(Action::Do(verb)),
                );
            }
            ui.label(RichText::new(counted(editor.selected_count(), "point")).color(theme::MUTED));
        });
    });
}
