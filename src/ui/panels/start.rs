//! What the window shows with no file open.

use std::path::PathBuf;

use egui::{Button, RichText, Ui, vec2};

use crate::ui::action::Action;
use crate::ui::purpose::Purpose;
use crate::ui::widgets::Tip;
use crate::ui::{Verb, theme};

pub fn start(ui: &mut Ui, paths: &[PathBuf], actions: &mut Vec<Action>) {
    ui.vertical_centered(|ui| {
        ui.add_space((ui.available_height() / 2.0 - 170.0 - 13.0 * paths.len() as f32).max(0.0));
        ui.label(RichText::new(egui_phosphor::regular::BONE).size(56.0).color(theme::ACCENT));
        ui.label(RichText::new("sinew").size(36.0));
        ui.weak("Paint skin weights while the character moves.");
        ui.add_space(22.0);
        for (verb, meaning) in [
            (Verb::Open, "Open a .glb, .gltf, .vrm or .sinew"),
            (Verb::OpenSample, "Open a built-in character whose elbows and knees need work"),
        ] {
            let button = Button::new(RichText::new(verb.label()).size(14.0)).selected(verb == Verb::Open);
            if ui.add_sized(vec2(220.0, 36.0), button).tip(meaning, Some(verb)).clicked() {
                actions.push(Action::Do(verb));
            }
        }
        ui.add_space(14.0);
        ui.weak("or drop a file on this window");
        ui.add_space(18.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        egui::ScrollArea::vertical().show(ui, |ui| recent(ui, paths, actions));
    });
}

/// Each with its folder, since characters often share a name.
pub fn recent(ui: &mut Ui, paths: &[PathBuf], actions: &mut Vec<Action>) {
    for path in paths {
        let [name, folder] = [path.file_name(), path.parent().and_then(|folder| folder.file_name())]
            .map(|name| name.unwrap_or_default().to_string_lossy());
        let button = Button::new(&*name).right_text(RichText::new(folder).color(theme::MUTED));
        let response = ui.add_sized(vec2(320.0, theme::CONTROL_HEIGHT), button.frame_when_inactive(false).truncate());
        if response.on_hover_text(path.display().to_string()).clicked() {
            actions.push(Action::Chose(Purpose::Open, path.clone()));
        }
    }
}
