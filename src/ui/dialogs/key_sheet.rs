//! Every key and pointer move, at a glance.

use egui::{Grid, RichText, ScrollArea, Ui};

use super::answer;
use crate::ui::keys::Keymap;
use crate::ui::theme;

const POINTER: [(&str, &str); 9] = [
    ("Paint", "Drag"),
    ("Paint the inverse", "Ctrl+drag"),
    ("Blur", "Shift+drag"),
    ("Pick a bone", "Ctrl+click"),
    ("Pick the skin's strongest", "Alt+click"),
    ("Orbit", "Right, middle or Alt+drag"),
    ("Pan", "Shift+right or middle drag"),
    ("Zoom", "Wheel"),
    ("Peek at the bind pose", "Hold T"),
];

pub fn show(ui: &mut Ui, keymap: &Keymap) -> bool {
    let screen = ui.ctx().content_rect();
    let columns = if screen.width() > 1000.0 { 3 } else { 1 };
    ui.set_width(310.0 * columns as f32);
    ui.heading("Keys");
    let pointer = POINTER.iter().map(|&(what, how)| (what, how.to_owned()));
    let rows: Vec<(&str, String)> = pointer
        .chain(keymap.verbs().into_iter().map(|verb| (verb.label(), keymap.keys(verb).unwrap_or_default())))
        .collect();
    ScrollArea::vertical().max_height(screen.height() - 180.0).min_scrolled_height(screen.height() - 180.0).show(
        ui,
        |ui| {
            let height = rows.len().div_ceil(columns);
            Grid::new("keys").spacing([18.0, 0.0]).min_col_width(70.0).show(ui, |ui| {
                for line in 0..height {
                    for (what, how) in rows.iter().skip(line).step_by(height) {
                        ui.label(*what);
                        ui.label(RichText::new(how).color(theme::ACCENT));
                    }
                    ui.end_row();
                }
            });
        },
    );
    answer(ui, &["Close"]).is_some()
}
