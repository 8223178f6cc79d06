//! The offer to take back work that a crash left behind. It stops nobody who wants to start afresh.

use egui::{Align2, Area, Button, Context, Frame, Id};

use crate::ui::action::Action;
use crate::ui::autosave::Autosave;
use crate::ui::theme;

pub fn recovery_offer(context: &Context, autosave: &mut Autosave, actions: &mut Vec<Action>) {
    let Some((slot, origin)) = autosave.abandoned.first() else { return };
    let name = if origin.name.is_empty() { "a character" } else { &origin.name };
    let age = match slot.saved_at().and_then(|time| time.elapsed().ok()).map_or(0, |age| age.as_secs() / 60) {
        ..2 => "a moment".to_owned(),
        minutes @ ..120 => format!("{minutes} minutes"),
        minutes @ ..2880 => format!("{} hours", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    };
    let text = format!("Unsaved work on {name} was kept from {age} ago.");
    Area::new(Id::new("recovery")).anchor(Align2::LEFT_BOTTOM, [54.0, -116.0]).show(context, |ui| {
        Frame::popup(ui.style()).stroke((1.0, theme::ACCENT)).inner_margin(12).show(ui, |ui| {
            ui.set_width(360.0);
            ui.label(text);
            ui.horizontal(|ui| {
                if ui.add(Button::new("Recover").selected(true)).on_hover_text("Open the work as it was").clicked() {
                    actions.push(Action::Recover);
                }
                if ui.button("Later").on_hover_text("Offer it again at the next start").clicked() {
                    autosave.abandoned.remove(0);
                } else if ui.button("Discard").on_hover_text("Delete it for good").clicked() {
                    autosave.abandoned.remove(0).0.discard();
                }
            });
        });
    });
}
