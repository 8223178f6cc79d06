//! How the viewport is divided, and the camera of the part that takes the pointer.

use std::f32::consts::FRAC_PI_2;

use egui::{Align2, FontId, Painter, Rect, Shape, vec2};

use super::overlay::{MARGIN, scrim};
use crate::ui::camera::Camera;
use crate::ui::comparison::Shown;
use crate::ui::editor::Editor;
use crate::ui::settings::{Settings, Tool};
use crate::ui::theme;

pub fn halves(whole: Rect) -> [Rect; 2] {
    let right = whole.with_min_x(whole.center().x.round());
    [right.translate(vec2(-right.width(), 0.0)), right]
}

/// The part of the viewport that shows the present weights, and takes the brush.
pub fn live_area(editor: &Editor, whole: Rect) -> Rect {
    if editor.comparison.shown == Shown::SideBySide { halves(whole)[1] } else { whole }
}

/// The skeleton editor's front and side views.
pub fn flat_cameras(editor: &mut Editor, whole: Rect) -> [Camera; 2] {
    let [left, right] = halves(whole);
    [editor.viewpoint.flat_camera(left, 0.0), editor.viewpoint.flat_camera(right, FRAC_PI_2)]
}

/// A drag keeps to the pane in which it began.
pub fn pointer_camera(editor: &mut Editor, settings: &Settings) -> Option<Camera> {
    let whole = editor.pointer.area?;
    if settings.tool != Tool::Skeleton {
        return Some(editor.viewpoint.camera(live_area(editor, whole)));
    }
    if editor.pointer.is_idle() {
        editor.pointer.pane = usize::from(editor.pointer.spot.x >= whole.center().x);
    }
    Some(flat_cameras(editor, whole)[editor.pointer.pane])
}

/// Names a pane, at its foot.
pub fn title(painter: &Painter, area: Rect, text: &str) {
    let ground = painter.add(Shape::Noop);
    let corner = area.right_bottom() - vec2(MARGIN + 5.0, MARGIN + 1.0);
    let written = painter.text(corner, Align2::RIGHT_BOTTOM, text, FontId::proportional(13.0), theme::ACCENT);
    painter.set(ground, scrim(written));
}

/// Names both halves, and draws the line between them.
pub fn title_halves(painter: &Painter, whole: Rect, titles: [&str; 2]) {
    halves(whole).into_iter().zip(titles).for_each(|(half, text)| title(painter, half, text));
    painter.vline(halves(whole)[1].left(), whole.y_range(), (2.0, theme::CHROME));
}
