//! The status line: the weights under the pointer, the last word from a tool, and a hint.

use egui::{Align, Label, Layout, RichText, Ui};
use sinew::weights::row;

use crate::ui::editor::Editor;
use crate::ui::jobs::Jobs;
use crate::ui::settings::Settings;
use crate::ui::theme;
use crate::ui::workspace::Notice;

const MOST_WEIGHTS: usize = 4;

pub fn status(ui: &mut Ui, editor: &Editor, settings: &Settings, notice: &Option<Notice>, jobs: &Jobs) {
    let painting = editor.document.catching_up().map(|done| format!("Painting, {:.0}% · Esc cancels", 100.0 * done));
    let busy_with = painting.as_deref().or(jobs.busy_with());
    let (text, colour) = match (busy_with, notice) {
        (Some(work), _) => (work, theme::TEXT),
        (_, Some(notice)) if editor.pointer.is_idle() => {
            (notice.text.as_str(), if notice.is_warning { theme::ACCENT } else { theme::TEXT })
        }
        _ if editor.retargeting.is_some() => ("Drag to orbit · Enter bakes · Esc cancels", theme::MUTED),
        _ if editor.form.is_some() => ("Enter applies · Esc cancels · Space plays", theme::MUTED),
        _ => (editor.pointer.hint(settings), theme::MUTED),
    };
    ui.allocate_ui_with_layout(
        [ui.available_width(), theme::CONTROL_HEIGHT].into(),
        Layout::right_to_left(Align::Center),
        |ui| {
            if busy_with.is_some() {
                ui.add(egui::Spinner::new().size(13.0));
            }
            ui.add(Label::new(RichText::new(text).color(colour)).truncate());
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| weights(ui, editor));
        },
    );
}

fn weights(ui: &mut Ui, editor: &Editor) {
    let Some(hit) = &editor.pointer.hit else { return };
    let part = editor.document.character().surface.part(hit.part);
    let weights = row::ranked(&editor.document.posed().weights_at(hit));
    let mut text = egui::text::LayoutJob::default();
    let mut add = |words: &str, font, colour| {
        text.append(words, 0.0, egui::TextFormat { valign: Align::Center, ..egui::TextFormat::simple(font, colour) })
    };
    let (words, figures) = (egui::FontId::proportional(13.0), egui::FontId::monospace(11.5));
    for entry in weights.iter().take(MOST_WEIGHTS) {
        let colour = if editor.active == Some(entry.joint) { theme::ACCENT } else { theme::TEXT };
        add(&format!("{}  ", editor.joint_name(entry.joint)), words.clone(), colour);
        // A stray must not read as zero.
        add(
            &if entry.weight < 0.005 { "<0.01  ".to_owned() } else { format!("{:.2}  ", entry.weight) },
            figures.clone(),
            theme::MUTED,
        );
    }
    match weights.len() {
        0 => add(
            &format!("{}: {}", part.name, if part.is_skinned { "no weights here" } else { "a prop" }),
            words,
            theme::MUTED,
        ),
        count if count > MOST_WEIGHTS => add(&format!("and {} more", count - MOST_WEIGHTS), words, theme::MUTED),
        _ => {}
    }
    ui.add(Label::new(text).truncate());
}
