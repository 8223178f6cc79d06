//! Keeps what is typed while a dialog opens for the dialog's field. On a slow frame the text would be lost, and the
//! Enter after it would take the suggestion in its place.

use std::mem::{Discriminant, discriminant};

use egui::{Context, Event, Key};

use super::dialogs::Dialog;

#[derive(Default)]
pub struct TypeAhead {
    waiting: Vec<Event>,
    /// The kind of dialog with a field that was up in the last frame, and for how many frames before.
    shown: Option<(Discriminant<Dialog>, u8)>,
}

fn is_typed(event: &Event) -> bool {
    matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_))
}

impl TypeAhead {
    /// Keeps the events that follow the key which opened a dialog, but for that key's own letter.
    pub fn keep(&mut self, later: &[Event]) {
        let later = if let [Event::Text(_), rest @ ..] = later { rest } else { later };
        self.waiting.splice(..0, later.iter().filter(|event| is_typed(event)).cloned());
    }

    /// Before anything reads the frame's input. A field gets it up to Enter, since the rest is for whatever comes next.
    pub fn deal(&mut self, context: &Context, dialog: Option<&Dialog>) {
        let has_field =
            |dialog: &&Dialog| matches!(dialog, Dialog::Path { .. } | Dialog::Words { .. } | Dialog::Search(_));
        let age = |kind| self.shown.filter(|shown| shown.0 == kind).map_or(0, |shown| shown.1.saturating_add(1));
        self.shown = dialog.filter(has_field).map(discriminant).map(|kind| (kind, age(kind)));
        if self.shown.is_none() && self.waiting.is_empty() {
            return;
        }
        context.input_mut(|input| self.waiting.extend(input.events.extract_if(.., |event| is_typed(event))));
        let is_enter = |event: &Event| matches!(event, Event::Key { key: Key::Enter, pressed: true, .. });
        let due = match self.shown {
            // The first frame only measures the dialog, and the second gives its field the focus.
            Some((_, ..2)) => 0,
            _ => self.waiting.iter().position(is_enter).map_or(self.waiting.len(), |enter| enter + 1),
        };
        context.input_mut(|input| input.events.extend(self.waiting.drain(..due)));
        if !self.waiting.is_empty() {
            context.request_repaint();
        }
    }
}
