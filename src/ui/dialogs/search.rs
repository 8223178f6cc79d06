//! Finds a command, a bone, a clip or a view by some of its words.

use egui::{Button, Key, Modifiers, RichText, TextEdit, Ui};
use sinew::document::Playhead;

use crate::ui::action::Action;
use crate::ui::panels::all_verbs;
use crate::ui::settings::SHADINGS;
use crate::ui::{Verb, Workspace, theme};

const MOST_LISTED: usize = 12;

#[derive(Debug, Default)]
pub struct Search {
    text: String,
    chosen: usize,
}

struct Entry {
    /// A menu's title, or what kind of thing it is.
    group: &'static str,
    label: String,
    action: Action,
}

/// Keeps those that have every word in their group or their label. Labels that start with the text come first.
pub fn narrow<T>(items: &mut Vec<T>, text: &str, words_of: impl Fn(&T) -> [&str; 2]) {
    let text = text.trim().to_lowercase();
    items.retain(|item| {
        let words = words_of(item).join(" ").to_lowercase();
        text.split_whitespace().all(|word| words.contains(word))
    });
    items.sort_by_key(|item| {
        let label = words_of(item)[1].to_lowercase();
        (label.trim_end_matches('…') != text, !label.starts_with(&text))
    });
}

fn entries(workspace: &Workspace) -> Vec<Entry> {
    let verbs = all_verbs().into_iter().filter(|&(_, verb)| workspace.can(verb) && verb != Verb::Search);
    let mut entries: Vec<Entry> =
        verbs.map(|(group, verb)| Entry { group, label: verb.label().to_owned(), action: Action::Do(verb) }).collect();
    if let Some(editor) = &workspace.editor {
        let document = &editor.document;
        let bone = |joint| Entry { group: "bone", label: editor.joint_name(joint), action: Action::Activate(joint) };
        let clip = |id| Entry {
            group: "clip",
            label: editor.clip_name(id).to_owned(),
            action: Action::Seek(Playhead::At(id, 0.0)),
        };
        entries.extend(document.character().skeleton.joints_in_order().map(bone).chain(document.clip_ids().map(clip)));
        let view = |(shading, name, _): (_, &str, _)| Entry {
            group: "view",
            label: name.to_owned(),
            action: Action::Shade(shading),
        };
        entries.extend(SHADINGS.map(view));
    }
    entries
}

impl Search {
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, actions: &mut Vec<Action>) -> bool {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let field = TextEdit::singleline(&mut self.text).hint_text("A command, a bone, a clip or a view");
        let field = ui.add(field.desired_width(f32::INFINITY).margin(6));
        field.request_focus();
        let mut found = entries(workspace);
        narrow(&mut found, &self.text, |entry| [entry.group, &entry.label]);
        found.truncate(MOST_LISTED);
        let moved = (self.chosen + usize::from(down)).saturating_sub(usize::from(up));
        self.chosen = if field.changed() { 0 } else { moved.min(found.len().saturating_sub(1)) };
        if found.is_empty() {
            ui.weak("Nothing that can be used now has these words");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let row = |(place, Entry { group, label, action }): (usize, Entry)| {
            let keys = if let Action::Do(verb) = action { verb.keys(ui.ctx()) } else { String::new() };
            let label = (label, RichText::new(group).small().color(theme::MUTED));
            let row = Button::selectable(place == self.chosen, label).shortcut_text(keys).truncate();
            let is_clicked = ui.add(row.min_size([ui.available_width(), 0.0].into())).clicked();
            (is_clicked || enter && place == self.chosen).then_some(action)
        };
        let asked: Vec<Action> = found.into_iter().enumerate().filter_map(row).collect();
        let closes = !asked.is_empty();
        actions.extend(asked);
        closes
    }
}
