//! The earlier weights, in place of the present ones or beside them.

use egui::{Align2, FontId, Painter, Rect, Shape, vec2};

use super::overlay::{MARGIN, scrim};
use crate::ui::comparison::Shown;
use crate::ui::editor::Editor;
use crate::ui::{Picture, theme};

/// The part of the viewport that shows the present weights, and takes the brush.
pub fn live_area(editor: &Editor, whole: Rect) -> Rect {
    if editor.comparison.shown == Shown::SideBySide { whole.with_min_x(whole.center().x.round()) } else { whole }
}

/// The live picture comes first.
pub fn pictures(painter: &Painter, editor: &Editor, whole: Rect, now: Picture) -> Vec<Picture> {
    let (area, name) = (live_area(editor, whole), editor.comparison.name());
    let before = Picture {
        weights: now.compared.clone(),
        compared: now.weights.clone(),
        limit: now.limit.max(editor.comparison.limit),
        rings: [None; 2],
        ..now.clone()
    };
    match editor.comparison.shown {
        Shown::After => vec![now],
        Shown::Before => {
            title(painter, area, &format!("Before: {name}"));
            vec![before]
        }
        Shown::SideBySide => {
            let left = area.translate(vec2(-area.width(), 0.0));
            title(painter, left, &format!("Before: {name}"));
            title(painter, area, "Now");
            painter.vline(area.left(), area.y_range(), (2.0, theme::CHROME));
            let area = left * now.pixels_per_point;
            vec![now, Picture { area, ..before }]
        }
    }
}

/// Names a pane, at its foot.
pub fn title(painter: &Painter, area: Rect, text: &str) {
    let ground = painter.add(Shape::Noop);
    let corner = area.right_bottom() - vec2(MARGIN + 5.0, MARGIN + 1.0);
    painter.set(
        ground,
        scrim(painter.text(corner, Align2::RIGHT_BOTTOM, text, FontId::proportional(13.0), theme::ACCENT)),
    );
}
