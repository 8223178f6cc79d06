//! The earlier weights, in place of the present ones or beside them.

use egui::{Painter, Rect};

use super::panes;
use crate::ui::Picture;
use crate::ui::comparison::Shown;
use crate::ui::editor::Editor;

/// The live picture comes first.
pub fn pictures(painter: &Painter, editor: &Editor, whole: Rect, now: Picture) -> Vec<Picture> {
    let title = format!("Before: {}", editor.comparison.name());
    let before = |now: &Picture| Picture {
        weights: now.compared.clone(),
        compared: now.weights.clone(),
        limit: now.limit.max(editor.comparison.limit),
        rings: [None; 2],
        ..now.clone()
    };
    match editor.comparison.shown {
        Shown::After => vec![now],
        Shown::Before => {
            panes::title(painter, whole, &title);
            vec![before(&now)]
        }
        Shown::SideBySide => {
            panes::title_halves(painter, whole, [&title, "Now"]);
            let left = Picture { area: panes::halves(whole)[0] * now.pixels_per_point, ..before(&now) };
            vec![now, left]
        }
    }
}
