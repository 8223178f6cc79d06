//! The table's cells. Only those in view are laid out, so its length costs nothing.

use egui::text::CCursorRange;
use egui::{
    Align2, Color32, FontId, Key, Rect, Response, ScrollArea, Sense, TextEdit, Ui, UiBuilder, Vec2, WidgetInfo,
    WidgetType, pos2, vec2,
};
use egui_phosphor::regular as icon;
use sinew::base::{JointId, PointId, names};
use sinew::document::Command;
use sinew::document::command::{Entry, Select, SetWeight, Vertices};
use sinew::weights::row;

use super::sheet::Sheet;
use crate::ui::action::Action;
use crate::ui::editor::Editor;
use crate::ui::theme;
use crate::ui::widgets::{end_that_fits, fitted_text};

const CELL: Vec2 = vec2(104.0, 21.0);
const LABEL_WIDTH: f32 = 150.0;

/// A cell that is being typed into.
pub struct Typing {
    point: PointId,
    joint: JointId,
    /// None until the field has been shown.
    text: Option<String>,
}

/// Gives the point whose row the pointer is over.
pub fn grid(
    ui: &mut Ui,
    editor: &Editor,
    sheet: &mut Sheet,
    typing: &mut Option<Typing>,
    actions: &mut Vec<Action>,
) -> Option<PointId> {
    let whole = vec2(LABEL_WIDTH + CELL.x * sheet.columns.len() as f32, CELL.y * (sheet.rows.len() + 1) as f32);
    let scroll = ScrollArea::both().id_salt("table").auto_shrink(false).min_scrolled_height(0.0);
    let shown = scroll.show_viewport(ui, |ui, view| {
        ui.set_min_size(whole);
        let frame = Rect::from_min_size(ui.max_rect().min + view.min.to_vec2(), view.size());
        let body = Rect::from_min_max(frame.min + vec2(LABEL_WIDTH, CELL.y), frame.max);
        let in_view = |axis: usize, count: usize| {
            (view.min[axis] / CELL[axis]) as usize..count.min((view.max[axis] / CELL[axis]) as usize + 1)
        };
        let (columns, rows) = (in_view(0, sheet.columns.len()), in_view(1, sheet.rows.len()));
        let place = |column: usize, line: usize| {
            Rect::from_min_size(body.min + (vec2(column as f32, line as f32) * CELL - view.min.to_vec2()), CELL)
        };
        let clipped = |ui: &mut Ui, name: &str, area: Rect| {
            let mut part = ui.new_child(UiBuilder::new().id_salt(name).max_rect(area));
            part.shrink_clip_rect(area);
            part
        };
        let (labels, mut cells) = (clipped(ui, "labels", frame.with_min_y(body.top())), clipped(ui, "cells", body));
        let (mut hovered, mut field) = (None, typing.take());
        for line in rows {
            let (point, across) = (sheet.rows[line], Rect::from_x_y_ranges(frame.x_range(), place(0, line).y_range()));
            hovered = hovered.or(labels.rect_contains_pointer(across).then_some(point));
            let ground =
                if hovered == Some(point) { theme::CONTROL } else { [Color32::TRANSPARENT, theme::WELL][1 - line % 2] };
            labels.painter().rect_filled(across, 0, ground);
            label(&labels, across.with_max_x(body.left()), editor, point, actions);
            for (column, joint) in columns.clone().map(|column| (column, sheet.columns[column])) {
                if let Some(mut open) = field.take_if(|open| (open.point, open.joint) == (point, joint)) {
                    let below = sheet.rows.get(line + 1).map(|&point| Typing { point, joint, text: None });
                    match type_into(&mut cells, place(column, line), editor, &mut open, actions) {
                        None => *typing = typing.take().or(Some(open)),
                        Some(true) => *typing = below.inspect(|_| ui.scroll_to_rect(place(column, line + 2), None)),
                        Some(false) => {}
                    }
                } else if cell(&cells, place(column, line), editor, point, joint).clicked() {
                    *typing = Some(Typing { point, joint, text: None });
                    actions.push(Action::Activate(joint));
                }
            }
        }
        let headings = clipped(ui, "headings", frame.with_min_x(body.left()));
        for column in columns {
            heading(
                &headings,
                Rect::from_min_size(pos2(place(column, 0).left(), frame.top()), CELL),
                editor,
                sheet,
                column,
                actions,
            );
        }
        fitted_text(ui, Rect::from_min_max(frame.min + vec2(6.0, 0.0), body.min), "Vertex", theme::MUTED);
        hovered
    });
    shown.inner
}

fn vertices_of(editor: &Editor, point: PointId) -> Vec<Vertices> {
    let vertex = editor.document.character().surface.vertex_of(point);
    vertex
        .into_iter()
        .map(|vertex| Vertices { mesh: vertex.mesh, primitive: vertex.primitive, indices: vec![vertex.index] })
        .collect()
}

fn number_of(editor: &Editor, point: PointId) -> usize {
    editor.document.character().surface.vertex_of(point).map_or(0, |vertex| vertex.index)
}

fn label(ui: &Ui, area: Rect, editor: &Editor, point: PointId, actions: &mut Vec<Action>) {
    let surface = &editor.document.character().surface;
    let part = surface.parts_at(point).next().map_or("", |part| &surface.part(part).name);
    let figure = ui.painter().text(
        area.left_center() + vec2(48.0, 0.0),
        Align2::RIGHT_CENTER,
        number_of(editor, point),
        FontId::monospace(11.5),
        theme::TEXT,
    );
    fitted_text(ui, area.with_min_x(figure.right() + 8.0), part, theme::MUTED);
    if ui.interact(area, ui.id().with(point), Sense::CLICK).on_hover_text("Select this point alone").clicked() {
        actions.push(Action::Apply(Command::Select(Select {
            vertices: vertices_of(editor, point),
            mode: Default::default(),
        })));
    }
}

fn heading(ui: &Ui, area: Rect, editor: &Editor, sheet: &mut Sheet, column: usize, actions: &mut Vec<Action>) {
    let (joint, response) = (sheet.columns[column], ui.interact(area, ui.id().with(column), Sense::CLICK));
    let (name, is_active) = (editor.joint_name(joint), editor.active == Some(joint));
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_active, format!("Column {name}")));
    ui.painter().rect_filled(
        area.shrink(1.0),
        theme::RADIUS,
        if is_active { theme::ACCENT_GROUND } else { theme::CONTROL },
    );
    let marks = [
        (sheet.sorted_by == Some(joint), icon::SORT_DESCENDING),
        (editor.document.rules().is_locked(joint), icon::LOCK_SIMPLE),
    ];
    let marks: String = marks.iter().filter(|mark| mark.0).map(|mark| format!("{} ", mark.1)).collect();
    let room = area.width() - 12.0 - 9.0 * marks.chars().count() as f32;
    let short = end_that_fits(ui, names::without_namespace(&name), room);
    fitted_text(
        ui,
        area.shrink2(vec2(6.0, 0.0)),
        &format!("{marks}{short}"),
        if is_active { theme::ACCENT } else { theme::TEXT },
    );
    if response.on_hover_text(format!("{name}\nClick to make it active, and again to sort by it")).clicked() {
        match is_active {
            true => sheet.sorted_by = Some(joint).filter(|_| sheet.sorted_by != Some(joint)),
            false => actions.push(Action::Activate(joint)),
        }
    }
}

fn figure(weight: f32) -> String {
    // A stray must not read as zero.
    if weight > 0.0 && weight < 0.0005 { "<0.001".to_owned() } else { format!("{weight:.3}") }
}

fn cell(ui: &Ui, area: Rect, editor: &Editor, point: PointId, joint: JointId) -> Response {
    let [weight, shown] =
        [editor.document.painted(), editor.document.weights()].map(|weights| row::weight(weights.row(point), joint));
    let response = ui.interact(area, ui.id().with((point, joint)), Sense::CLICK);
    response.widget_info(|| {
        WidgetInfo::labeled(
            WidgetType::Button,
            true,
            format!("{} at {}: {}", editor.joint_name(joint), number_of(editor, point), figure(weight)),
        )
    });
    let inner = area.shrink2(vec2(1.0, 2.0));
    ui.painter().rect_filled(
        inner.with_max_x(inner.left() + inner.width() * weight.min(1.0)),
        2,
        Color32::from_white_alpha(14),
    );
    let is_other = (weight - shown).abs() > 5e-4;
    let colour = if is_other {
        theme::ACCENT
    } else if weight > 0.0 {
        theme::TEXT
    } else {
        theme::FAINT
    };
    let text = if weight > 0.0 { figure(weight) } else { "·".to_owned() };
    ui.painter().text(
        area.right_center() - vec2(8.0, 0.0),
        Align2::RIGHT_CENTER,
        text,
        FontId::monospace(11.5),
        colour,
    );
    let caveat = if is_other {
        format!("It shows as {}, after the layers, the limit and normalizing.\n", figure(shown))
    } else {
        String::new()
    };
    response.on_hover_text(format!("{caveat}Click to type a weight. +0.1 adds, and -0.1 subtracts."))
}

/// None while it goes on; then whether Enter ended it.
fn type_into(ui: &mut Ui, area: Rect, editor: &Editor, typing: &mut Typing, actions: &mut Vec<Action>) -> Option<bool> {
    let (point, joint, is_new) = (typing.point, typing.joint, typing.text.is_none());
    let held = format!("{:.3}", row::weight(editor.document.painted().row(point), joint));
    let text = typing.text.get_or_insert_with(|| held.clone());
    let edit = TextEdit::singleline(text)
        .id_salt((point, joint, "typed"))
        .font(FontId::monospace(11.5))
        .horizontal_align(egui::Align::Max);
    let mut field = edit.desired_width(area.width()).show(&mut ui.new_child(UiBuilder::new().max_rect(area)));
    if is_new {
        field.state.cursor.set_char_range(Some(CCursorRange::select_all(&field.galley)));
        field.state.store(ui.ctx(), field.response.id);
        field.response.request_focus();
    }
    if field.response.has_focus() {
        return None;
    }
    let [entered, escaped] = [Key::Enter, Key::Escape].map(|key| ui.input(|input| input.key_pressed(key)));
    // Walking past a cell must not round it to three decimals.
    if !escaped && *text != held {
        actions.push(match parse(text) {
            Some((mode, value)) => Action::Apply(Command::SetWeight(SetWeight {
                joint: editor.joint_name(joint),
                mode,
                value: Some(value),
                vertices: Some(vertices_of(editor, point)),
            })),
            None => Action::Warn(format!("'{text}' is not a weight from 0 to 1")),
        });
    }
    Some(entered)
}

/// Takes a decimal comma and a percentage too. An emptied cell removes the weight.
fn parse(text: &str) -> Option<(Entry, f32)> {
    let text = text.trim().replace(',', ".");
    let (mode, number) = match text.split_at_checked(1) {
        Some(("+", rest)) => (Entry::Add, rest),
        Some(("-", rest)) => (Entry::Subtract, rest),
        _ if text.is_empty() => return Some((Entry::Remove, 0.0)),
        _ => (Entry::Replace, text.as_str()),
    };
    let (number, whole) = number.strip_suffix('%').map_or((number, 1.0), |percent| (percent, 100.0));
    Some((mode, number.trim().parse::<f32>().ok()? / whole)).filter(|entry| (0.0..=1.0).contains(&entry.1))
}
