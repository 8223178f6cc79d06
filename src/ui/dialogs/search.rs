//! Finds a command by some of its words.

use egui::{Button, Key, Modifiers, RichText, TextEdit, Ui};

use crate::ui::action::Action;
use crate::ui::panels::all_verbs;
use crate::ui::{Verb, Workspace, theme};

const MOST_LISTED: usize = 12;

#[derive(Debug, Default)]
pub struct Search {
    text: String,
    chosen: usize,
}

/// Those that have every word in their label or their menu's title. Labels that start with it come first.
pub fn matching(text: &str) -> Vec<(&'static str, Verb)> {
    let (text, mut verbs) = (text.trim().to_lowercase(), all_verbs());
    verbs.retain(|(menu, verb)| {
        let words = format!("{menu} {}", verb.label()).to_lowercase();
        text.split_whitespace().all(|word| words.contains(word))
    });
    verbs.sort_by_key(|(_, verb)| !verb.label().to_lowercase().starts_with(&text));
    verbs
}

impl Search {
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, actions: &mut Vec<Action>) -> bool {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let field = TextEdit::singleline(&mut self.text).hint_text("Search the commands");
        let field = ui.add(field.desired_width(f32::INFINITY).margin(6));
        field.request_focus();
        let found = matching(&self.text).into_iter().filter(|&(_, verb)| workspace.can(verb) && verb != Verb::Search);
        let found: Vec<_> = found.take(MOST_LISTED).collect();
        let moved = (self.chosen + usize::from(down)).saturating_sub(usize::from(up));
        self.chosen = if field.changed() { 0 } else { moved.min(found.len().saturating_sub(1)) };
        if found.is_empty() {
            ui.weak("No command that can be used now has these words");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let row = |(place, (menu, verb)): (usize, (&str, Verb))| {
            let label = (verb.label(), RichText::new(menu).small().color(theme::MUTED));
            let row = Button::selectable(place == self.chosen, label).shortcut_text(verb.keys(ui.ctx()));
            let is_clicked = ui.add(row.min_size([ui.available_width(), 0.0].into())).clicked();
            (is_clicked || enter && place == self.chosen).then_some(Action::Do(verb))
        };
        let asked: Vec<Action> = found.into_iter().enumerate().filter_map(row).collect();
        let closes = !asked.is_empty();
        actions.extend(asked);
        closes
    }
}
