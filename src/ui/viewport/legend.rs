//! The key to the colours on the character.

use egui::epaint::Mesh;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, pos2, vec2};

use super::overlay::{MARGIN, scrim};
use crate::ui::settings::{Settings, Shading};
use crate::ui::theme;

const WEIGHTS: [&str; 2] = ["0", "1"];
const BAR: egui::Vec2 = vec2(150.0, 8.0);

pub fn draw(painter: &Painter, settings: &Settings) {
    // It would lie over the captions.
    if painter.clip_rect().height() < 130.0 {
        return;
    }
    let start = painter.clip_rect().left_bottom() + vec2(MARGIN + 5.0, -MARGIN - 8.0);
    let ground = painter.add(egui::Shape::Noop);
    let end = match settings.shading {
        Shading::LayerMask => ramp(painter, start, &theme::MASK_RAMP, WEIGHTS, settings.zero_is_black),
        Shading::Heat | Shading::LayerWeights | Shading::LayerCover => {
            ramp(painter, start, &theme::HEAT_RAMP, WEIGHTS, settings.zero_is_black)
        }
        Shading::ColourBlind => ramp(painter, start, &theme::COLOUR_BLIND_RAMP, WEIGHTS, settings.zero_is_black),
        Shading::Influences => {
            swatches(painter, start, &theme::INFLUENCE_COLOURS, &["0", "1", "2", "3", "4", "5 or more"])
        }
        Shading::Symmetry => {
            swatches(painter, start, &theme::SYMMETRY_COLOURS, &["exact twin", "near twin", "unpaired"])
        }
        Shading::Stretch => {
            ramp(painter, start, &theme::STRETCH_RAMP, ["squeezed to a third", "stretched threefold"], false)
        }
        Shading::Difference => ramp(painter, start, &theme::DIFFERENCE_RAMP, ["the same", "all other bones"], false),
        Shading::Poke => swatches(painter, start, &theme::POKE_COLOURS, &["in the open", "should be covered"]),
        Shading::AllJoints | Shading::Textured | Shading::Plain => return,
    };
    painter.set(ground, scrim(Rect::from_x_y_ranges(start.x..=end, start.y - 7.0..=start.y + 7.0)));
}

/// Gives where the text ends.
fn label(painter: &Painter, start: Pos2, text: &str) -> f32 {
    painter.text(start, Align2::LEFT_CENTER, text, FontId::proportional(12.0), theme::TEXT).right()
}

fn ramp(painter: &Painter, start: Pos2, stops: &[[u8; 3]], [low, high]: [&str; 2], zero_is_black: bool) -> f32 {
    let bar = Rect::from_min_size(pos2(label(painter, start, low) + 7.0, start.y - BAR.y / 2.0), BAR);
    let mut mesh = Mesh::default();
    for (place, &stop) in stops.iter().enumerate() {
        let x = egui::lerp(bar.x_range(), place as f32 / (stops.len() - 1) as f32);
        [bar.top(), bar.bottom()].into_iter().for_each(|y| mesh.colored_vertex(pos2(x, y), theme::colour(stop)));
    }
    (0..2 * stops.len() as u32 - 2).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    painter.add(mesh);
    if zero_is_black {
        painter.rect_filled(bar.with_max_x(bar.left() + 5.0), 0, Color32::BLACK);
    }
    label(painter, pos2(bar.right() + 7.0, start.y), high)
}

fn swatches(painter: &Painter, mut start: Pos2, colours: &[[u8; 3]], names: &[&str]) -> f32 {
    const GAP: f32 = 12.0;
    for (&colour, name) in colours.iter().zip(names) {
        painter.circle_filled(start + vec2(5.0, 0.0), 5.0, theme::colour(colour));
        start.x = label(painter, start + vec2(15.0, 0.0), name) + GAP;
    }
    start.x - GAP
}
