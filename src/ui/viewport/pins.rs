//! The pins of open notes.

use egui::{Align2, Color32, FontId, Painter, Pos2, vec2};
use glam::Vec3;

use crate::ui::camera::Camera;
use crate::ui::editor::Editor;
use crate::ui::review::Item;
use crate::ui::theme;

const RADIUS: f32 = 9.0;
/// From the place to the middle of its pin's head.
const STEM: egui::Vec2 = vec2(12.0, -20.0);

fn on_screen<'a>(editor: &'a Editor, camera: &'a Camera) -> impl Iterator<Item = (u32, Pos2)> + 'a {
    let is_shown =
        |note: &&sinew::document::Note| !note.resolved || editor.review.chosen == Some(Item::Note(note.number));
    editor.document.notes().iter().filter(is_shown).filter_map(|note| {
        let posed = editor.document.posed();
        Some((note.number, camera.project(posed.between([(note.point(posed.surface)?, 1.0)].into_iter())?)?))
    })
}

pub fn at(editor: &Editor, camera: &Camera, spot: Pos2) -> Option<u32> {
    on_screen(editor, camera).find(|&(_, place)| (place + STEM).distance(spot) <= RADIUS).map(|(number, _)| number)
}

/// `draft` is the place of a note that is being written.
pub fn draw(painter: &Painter, editor: &Editor, camera: &Camera, draft: Option<Vec3>) {
    for (number, place) in on_screen(editor, camera) {
        pin(painter, place, &number.to_string(), editor.review.chosen == Some(Item::Note(number)));
    }
    draft.and_then(|place| camera.project(place)).into_iter().for_each(|place| pin(painter, place, "+", true));
}

fn pin(painter: &Painter, place: Pos2, text: &str, is_chosen: bool) {
    let rim = if is_chosen { (2.0, Color32::WHITE) } else { (1.0, theme::WELL) };
    painter.line_segment([place, place + STEM], (1.5, Color32::WHITE));
    painter.circle_filled(place, 2.5, Color32::WHITE);
    painter.circle(place + STEM, RADIUS, theme::NOTE, rim);
    painter.text(place + STEM, Align2::CENTER_CENTER, text, FontId::proportional(12.0), Color32::BLACK);
}
