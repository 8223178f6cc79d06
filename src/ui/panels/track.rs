//! The timeline's track: labelled stretches of a clip, the marks of findings and notes, and the playhead.

use std::ops::Range;

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, WidgetInfo, WidgetType, lerp, pos2, remap_clamp, vec2};
use sinew::document::{ClipId, Playhead};

use super::review::colour_of;
use crate::ui::action::Action;
use crate::ui::editor::Editor;
use crate::ui::review::Item;
use crate::ui::theme;

/// The playhead snaps to a key from this far.
const KEY_GRIP: f32 = 6.0;
const MOST_MARKS: usize = 200;

struct Stretch {
    label: &'static str,
    seconds: Range<f32>,
    area: Rect,
    extremes: Vec<f32>,
}

impl Stretch {
    fn x_of(&self, time: f32) -> f32 {
        remap_clamp(time, self.seconds.start..=self.seconds.end, self.area.x_range())
    }
}

pub fn track(ui: &mut Ui, editor: &Editor, height: f32, actions: &mut Vec<Action>) {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width().max(1.0), height), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, "Timeline"));
    let painter = ui.painter().with_clip_rect(area.expand(4.0));
    painter.rect_filled(area, theme::RADIUS, theme::WELL);
    let Playhead::At(clip, time) = editor.document.playhead() else { return };
    let stretches = stretches(ui, editor, clip, area.shrink(2.0));
    let own = editor
        .active
        .and_then(|joint| editor.document.anatomy().range_of_motion.segment_of(joint))
        .map(|segment| segment.label);
    let played = editor.played_range(clip);
    for stretch in &stretches {
        let is_own = own == Some(stretch.label);
        let is_played = played.contains(&stretch.seconds.start);
        let ground = if is_own {
            theme::ACCENT_GROUND
        } else if is_played {
            theme::CONTROL
        } else {
            theme::PANEL
        };
        let block = stretch.area.shrink2(vec2(1.0, 0.0));
        painter.rect_filled(block, 3, ground);
        let colour = if is_own {
            theme::ACCENT
        } else if is_played {
            theme::TEXT
        } else {
            theme::FAINT
        };
        let label = painter.layout_no_wrap(stretch.label.to_owned(), label_font(), colour);
        let inset = ((block.width() - label.size().x) / 2.0).max(2.0);
        painter.with_clip_rect(block).galley(pos2(block.left() + inset, block.top() + 3.0), label, colour);
        for &extreme in &stretch.extremes {
            painter.vline(
                stretch.x_of(extreme),
                block.bottom() - 4.0..=block.bottom(),
                (1.0, colour.gamma_multiply(0.5)),
            );
        }
        if clip != ClipId::RangeOfMotion {
            let end = format!("{:.2} s", stretch.seconds.end);
            painter.text(block.right_center() - vec2(10.0, 0.0), Align2::RIGHT_CENTER, end, label_font(), theme::MUTED);
        }
    }
    let Some(last) = stretches.last() else { return };
    for &key in keys(editor, clip) {
        let centre = pos2(last.x_of(key), area.center().y);
        let corners = [vec2(0.0, -5.0), vec2(5.0, 0.0), vec2(0.0, 5.0), vec2(-5.0, 0.0)].map(|offset| centre + offset);
        painter.add(egui::Shape::convex_polygon(corners.to_vec(), theme::ACCENT, egui::Stroke::NONE));
    }
    let x_of = |time: f32| stretches.iter().find(|stretch| time < stretch.seconds.end).unwrap_or(last).x_of(time);
    let mark = |item: Item| match editor.playhead_of(&item)? {
        Playhead::At(its_clip, time) if its_clip == clip => Some((item, pos2(x_of(time), area.bottom() - 5.0))),
        _ => None,
    };
    let marks: Vec<(Item, egui::Pos2)> = editor.open_items().take(MOST_MARKS).filter_map(mark).collect();
    // The worst is drawn last, and so lies on top.
    for (item, centre) in marks.iter().rev() {
        painter.circle(*centre, 4.0, colour_of(editor, item), (1.0, theme::WELL));
    }
    let x = x_of(time);
    painter.rect(
        Rect::from_x_y_ranges(x - 1.0..=x + 1.0, area.y_range().expand(2.0)),
        1,
        Color32::WHITE,
        (1.0, theme::WELL),
        egui::StrokeKind::Outside,
    );

    let time_at = |x: f32| {
        let stretch = stretches.iter().find(|stretch| x < stretch.area.right()).unwrap_or(last);
        lerp(stretch.seconds.start..=stretch.seconds.end, remap_clamp(x, stretch.area.x_range(), 0.0..=1.0))
    };
    let marked = response.hover_pos().and_then(|pointer| marks.iter().find(|mark| mark.1.distance(pointer) < KEY_GRIP));
    if let Some((item, _)) = marked.filter(|_| response.clicked()) {
        actions.push(Action::Show(item.clone()));
    } else if let Some(pointer) = response.interact_pointer_pos() {
        let key = keys(editor, clip).iter().copied().find(|&key| (last.x_of(key) - pointer.x).abs() < KEY_GRIP);
        actions.push(Action::Seek(Playhead::At(clip, key.unwrap_or_else(|| time_at(pointer.x)))));
    }
    let under = response.hover_pos().filter(|_| clip == ClipId::RangeOfMotion);
    let under = under.and_then(|pointer| editor.document.anatomy().range_of_motion.at(time_at(pointer.x)));
    let what = under.map_or(String::new(), |(segment, extreme)| format!("{}: {}\n", segment.label, extreme.label));
    let told = marked.and_then(|(item, _)| match item {
        Item::Finding(id) => editor.finding(id).map(|finding| finding.message.clone()),
        Item::Note(number) => editor.note(*number).map(|note| note.text.clone()),
    });
    response.on_hover_text_at_pointer(told.unwrap_or_else(|| format!("{what}Drag to scrub. Left and Right step.")));
}

/// The times of the user's own keys.
fn keys(editor: &Editor, clip: ClipId) -> &[f32] {
    let ClipId::Added(place) = clip else { return &[] };
    editor.document.added_clips()[place].keys.as_deref().unwrap_or_default()
}

fn label_font() -> FontId {
    FontId::proportional(12.0)
}

/// A short segment gets room for its label, and what is left is shared by length.
fn stretches(ui: &Ui, editor: &Editor, clip: ClipId, area: Rect) -> Vec<Stretch> {
    let seconds = editor.document.clip(clip).seconds;
    if clip != ClipId::RangeOfMotion {
        let whole = Stretch {
            label: "",
            seconds: 0.0..seconds,
            area,
            extremes: if keys(editor, clip).is_empty() {
                (1..seconds.min(200.0).ceil() as u32).map(|second| second as f32).collect()
            } else {
                Vec::new()
            },
        };
        return (seconds > 0.0).then_some(whole).into_iter().collect();
    }
    let segments = &editor.document.anatomy().range_of_motion.segments;
    let label_width =
        |label: &str| ui.painter().layout_no_wrap(label.to_owned(), label_font(), theme::TEXT).size().x + 10.0;
    let labels: f32 = segments.iter().map(|segment| label_width(segment.label)).sum();
    let (squeeze, spare) = ((area.width() / labels).min(1.0), (area.width() - labels).max(0.0));
    let mut left = area.left();
    let stretch = |segment: &sinew::anatomy::Segment| {
        let width =
            label_width(segment.label) * squeeze + spare * (segment.seconds.end - segment.seconds.start) / seconds;
        left += width;
        Stretch {
            label: segment.label,
            seconds: segment.seconds.clone(),
            area: Rect::from_x_y_ranges(left - width..=left, area.y_range()),
            extremes: segment.extremes.iter().map(|extreme| extreme.time).collect(),
        }
    };
    segments.iter().map(stretch).collect()
}
