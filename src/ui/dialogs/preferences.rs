//! The interface's scale, the colour ramp, and the keys.

use egui::{Align, Button, Event, Key, Layout, ScrollArea, TextEdit, Ui, WidgetInfo, WidgetType};

use super::{answer, search};
use crate::ui::keys::{Chord, KeySet, Rebinding};
use crate::ui::preferences::Preferences;
use crate::ui::widgets::{labelled, segments};
use crate::ui::{Shading, Verb, Workspace, theme};

const SCALES: [(f32, &str, &str); 5] = [
    (0.75, "75%", "Of the system's own scale"),
    (1.0, "100%", "The system's own scale"),
    (1.25, "125%", "Of the system's own scale"),
    (1.5, "150%", "Of the system's own scale"),
    (2.0, "200%", "Of the system's own scale"),
];
const RAMPS: [(Shading, &str, &str); 2] =
    [(Shading::Heat, "Heat", "From blue to red"), (Shading::ColourBlind, "Colour-blind", "From dark blue to yellow")];
const KEY_SETS: [(KeySet, &str, &str); 2] = [
    (KeySet::Usual, "Usual", "Close to Blender's"),
    (KeySet::Maya, "Maya", "F frames, B with a drag sizes the brush, Q selects, W moves and E rotates"),
];

#[derive(Debug, Default)]
pub struct Rebinder {
    filter: String,
    /// The verb that gets the next key.
    waiting: Option<Verb>,
    /// What the last choice did to another verb.
    remark: Option<String>,
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace, rebinder: &mut Rebinder) -> bool {
    let preferences = &mut workspace.preferences;
    rebinder.take_key(ui, preferences);
    ui.heading("Preferences");
    ui.spacing_mut().item_spacing.y = 6.0;
    labelled(ui, "Scale", |ui| segments(ui, &mut preferences.scale, &SCALES));
    let ramp = preferences.ramp;
    labelled(ui, "Colours", |ui| segments(ui, &mut preferences.ramp, &RAMPS));
    if preferences.ramp != ramp {
        workspace.settings.shading = preferences.ramp;
    }
    labelled(ui, "Keys", |ui| {
        segments(ui, &mut preferences.key_set, &KEY_SETS);
        let reset = ui.add_enabled(!preferences.keys.is_empty(), Button::new("Reset"));
        if reset.on_hover_text("Take back all your own keys").clicked() {
            preferences.keys.clear();
        }
        ui.add(TextEdit::singleline(&mut rebinder.filter).hint_text("Search").desired_width(f32::INFINITY).margin(4));
    });
    rebinder.list(ui, preferences);
    match (rebinder.waiting, &rebinder.remark) {
        (Some(_), _) => {
            ui.colored_label(theme::ACCENT, "Press the new key. Backspace leaves it none, and Esc as it is.")
        }
        (_, Some(remark)) => ui.colored_label(theme::ACCENT, remark),
        _ => ui.weak("Click a key to change it. The brush's settings are kept too."),
    };
    answer(ui, &["Close"]).is_some()
}

impl Rebinder {
    /// Takes the key away from everything else, so that Esc and Enter do not close the dialog.
    fn take_key(&mut self, ui: &Ui, preferences: &mut Preferences) {
        let Some(command) = self.waiting else { return };
        let is_typed = |event: &mut Event| matches!(event, Event::Key { pressed: true, .. } | Event::Text(_));
        let typed: Vec<Event> = ui.input_mut(|input| input.events.extract_if(.., is_typed).collect());
        let Some(&Event::Key { key, modifiers, .. }) = typed.first() else { return };
        self.waiting = None;
        let loser = preferences.keymap().verb(key, modifiers).filter(|&other| other != command);
        self.remark = loser.map(|loser| format!("That key was taken from: {}", loser.label()));
        match key {
            Key::Escape => {}
            Key::Enter | Key::T => self.remark = Some("Enter applies, and T peeks at the bind pose.".to_owned()),
            _ => {
                preferences.keys.retain(|own| own.command != command);
                let keys = (key != Key::Backspace).then(|| Chord::new(modifiers, key));
                preferences.keys.push(Rebinding { command, keys });
            }
        }
    }

    fn list(&mut self, ui: &mut Ui, preferences: &Preferences) {
        let (keymap, height) = (preferences.keymap(), (ui.ctx().content_rect().height() - 300.0).clamp(60.0, 320.0));
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let mut verbs = crate::ui::panels::all_verbs();
            search::narrow(&mut verbs, &self.filter, |(menu, verb)| [menu, verb.label()]);
            for (_, verb) in verbs {
                ui.horizontal(|ui| {
                    ui.label(verb.label());
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        ui.add_space(12.0);
                        let key =
                            Button::new(keymap.keys(verb).unwrap_or_default()).selected(self.waiting == Some(verb));
                        let key = ui.add_sized([120.0, theme::CONTROL_HEIGHT], key);
                        key.widget_info(|| {
                            WidgetInfo::labeled(WidgetType::Button, true, format!("Key for {}", verb.label()))
                        });
                        if key.clicked() {
                            self.waiting = Some(verb);
                        }
                    });
                });
            }
        });
    }
}
