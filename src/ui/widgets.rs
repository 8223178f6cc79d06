//! The controls that several panels share. Each has a tooltip, with its key if it has one.

use std::ops::RangeInclusive;

use egui::{
    Align2, Button, Color32, ComboBox, DragValue, FontId, Rect, Response, RichText, Sense, Ui, WidgetInfo, WidgetType,
    vec2,
};
use sinew::base::JointId;

use super::editor::Editor;
use super::{Verb, theme};

const ROW_FONT: FontId = FontId::proportional(13.0);
/// What a drop-down list keeps for its caret and padding.
const LIST_MARGINS: f32 = 36.0;

pub trait Tip {
    fn tip(self, text: &str, verb: Option<Verb>) -> Response;
}

impl Tip for Response {
    fn tip(self, text: &str, verb: Option<Verb>) -> Response {
        self.on_hover_ui(|ui| {
            ui.label(text);
            if let Some(keys) = verb.map(|verb| verb.keys(ui.ctx())).filter(|keys| !keys.is_empty()) {
                ui.label(RichText::new(keys).color(theme::ACCENT));
            }
        })
    }
}

/// A square button that shows an icon, and is known to assistive tools by `name`.
pub fn icon_button(ui: &mut Ui, icon: &str, name: &str, side: f32, is_on: bool) -> Response {
    let (area, response) = ui.allocate_exact_size(vec2(side, side), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_on, name));
    let idle = if response.hovered() { theme::HOVERED } else { Color32::TRANSPARENT };
    ui.painter().rect_filled(area, theme::RADIUS, if is_on { theme::ACCENT_GROUND } else { idle });
    let colour = if is_on { theme::ACCENT } else { theme::TEXT };
    ui.painter().text(area.center(), Align2::CENTER_CENTER, icon, FontId::proportional((side * 0.6).round()), colour);
    response
}

/// A switch at the end of a list row. It is faint in its usual state, so that the exceptions stand out.
pub fn row_switch(ui: &Ui, area: Rect, icon: &str, name: &str, stands_out: bool) -> Response {
    let response = ui.interact(area, ui.id().with(name), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, stands_out, name));
    let idle = if response.hovered() { theme::TEXT } else { theme::FAINT };
    ui.painter().text(
        area.center(),
        Align2::CENTER_CENTER,
        icon,
        FontId::proportional(14.0),
        if stands_out { theme::ACCENT } else { idle },
    );
    response
}

/// One line of text, cut short with an ellipsis if it does not fit in `area`.
pub fn fitted_text(ui: &Ui, area: Rect, text: &str, colour: Color32) {
    let mut job = egui::text::LayoutJob::simple_singleline(text.to_owned(), ROW_FONT, colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(area.width());
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(area.left_center() - vec2(0.0, galley.size().y / 2.0), galley, colour);
}

/// A joint's name, which loses its start if it does not fit in `area`.
pub fn fitted_name(ui: &Ui, area: Rect, name: &str, colour: Color32) {
    fitted_text(ui, area, &end_that_fits(ui, name, area.width()), colour);
}

/// Long names of joints all start alike, and end with what tells them apart.
pub fn end_that_fits(ui: &Ui, name: &str, width: f32) -> String {
    let fits = |text: &str| ui.painter().layout_no_wrap(text.to_owned(), ROW_FONT, theme::TEXT).size().x < width;
    if fits(name) {
        return name.to_owned();
    }
    let from = |start: usize| format!("…{}", &name[start..]);
    let starts: Vec<usize> = name.char_indices().map(|letter| letter.0).collect();
    from(starts.get(starts.partition_point(|&start| !fits(&from(start)))).copied().unwrap_or(name.len()))
}

pub fn switch(ui: &mut Ui, label: &str, is_on: bool) -> Response {
    ui.add(Button::new(label).selected(is_on))
}

/// A number to drag or type, on a bar that fills with it.
pub fn number(ui: &mut Ui, label: &str, value: &mut f32, range: RangeInclusive<f32>) -> Response {
    let decimals = if range.end() - range.start() > 10.0 { 0 } else { 2 };
    sized_number(ui, label, value, range, decimals, 108.0)
}

/// As wide as there is room for.
pub fn wide_number(ui: &mut Ui, label: &str, value: &mut f32, range: RangeInclusive<f32>, decimals: usize) -> Response {
    sized_number(ui, label, value, range, decimals, ui.available_width())
}

pub fn sized_number(
    ui: &mut Ui,
    label: &str,
    value: &mut f32,
    range: RangeInclusive<f32>,
    decimals: usize,
    width: f32,
) -> Response {
    let span = range.end() - range.start();
    // Over a long range, the small values are the ones that are used.
    let is_long = decimals == 0 && span > 2.0 * width;
    let (area, _) = ui.allocate_exact_size(vec2(width, theme::CONTROL_HEIGHT), Sense::hover());
    let share = ((*value - range.start()) / span).clamp(0.0, 1.0);
    let filled = area.with_max_x(area.left() + width * if is_long { share.sqrt() } else { share });
    ui.painter().rect_filled(area, theme::RADIUS, theme::CONTROL);
    ui.painter().with_clip_rect(filled).rect_filled(area, theme::RADIUS, theme::FILLED);
    let layout = egui::Layout::centered_and_justified(egui::Direction::TopDown);
    let mut field = ui.new_child(egui::UiBuilder::new().max_rect(area).layout(layout).id_salt(label));
    let states = &mut field.visuals_mut().widgets;
    states.inactive.weak_bg_fill = Color32::TRANSPARENT;
    (states.hovered.weak_bg_fill, states.active.weak_bg_fill) =
        (Color32::from_white_alpha(8), Color32::from_white_alpha(8));
    let drag = DragValue::new(value)
        .range(range)
        .clamp_existing_to_range(false)
        .prefix(format!("{label}  "))
        .fixed_decimals(decimals);
    field.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    field.add(drag.speed(if is_long { 1.0 } else { span / width }))
}

/// A drop-down list of values, each with its name and what it does.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, name: &str, value: &mut T, choices: &[(T, &str, &str)]) -> Response {
    const WIDTH: f32 = 88.0;
    let current = choices.iter().find(|choice| choice.0 == *value).map_or("", |choice| choice.1);
    // A combo box does not move to the next line of a wrapping row on its own.
    if ui.layout().main_wrap() && ui.available_size_before_wrap().x < WIDTH {
        ui.end_row();
    }
    // By default a list scrolls after six choices, with nothing to show that there are more.
    let list = ComboBox::from_id_salt(name).width(WIDTH).height(ui.ctx().content_rect().height());
    let list = list.icon(caret).selected_text(current).show_ui(ui, |ui| {
        for &(option, label, meaning) in choices {
            ui.selectable_value(value, option, label).on_hover_text(meaning);
        }
    });
    list.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, name));
    list.response.on_hover_text(name)
}

/// A drop-down list of any length, as wide as there is room for. Assistive tools know it by `name`.
pub fn wide_list(ui: &mut Ui, name: &str, current: &str, rows: impl FnOnce(&mut Ui)) -> Response {
    let list = ComboBox::from_id_salt(name).width(ui.available_width()).height(420.0).truncate().icon(caret);
    let list = list.selected_text(current).show_ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        rows(ui);
    });
    list.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, name));
    list.response
}

/// A row of switches of which one is on.
pub fn segments<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(T, &str, &str)]) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for &(option, label, meaning) in choices {
            if switch(ui, label, *value == option).on_hover_text(meaning).clicked() {
                *value = option;
            }
        }
    });
}

/// A control with its name to the left of it.
pub fn labelled<T>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        let (_, area) = ui.allocate_space(vec2(if label.len() > 8 { 88.0 } else { 48.0 }, theme::CONTROL_HEIGHT));
        fitted_text(ui, area, label, theme::MUTED);
        control(ui)
    });
    row.inner
}

/// A list of all joints, and of `none` if that has a name. Gives the new choice, by name, when it changes.
pub fn joint_choice(
    ui: &mut Ui,
    editor: &Editor,
    label: &str,
    none: Option<&str>,
    meaning: &str,
    current: Option<JointId>,
) -> Option<Option<String>> {
    let name =
        |joint: Option<JointId>| joint.map_or(none.unwrap_or_default().to_owned(), |joint| editor.joint_name(joint));
    let mut chosen = current;
    labelled(ui, label, |ui| {
        let shown = end_that_fits(ui, &name(current), ui.available_width() - LIST_MARGINS);
        let list = wide_list(ui, label, &shown, |ui| {
            let joints = editor.document.character().skeleton.joints_in_order().map(Some);
            for option in none.map(|_| None).into_iter().chain(joints) {
                ui.selectable_value(&mut chosen, option, name(option));
            }
        });
        list.on_hover_text(meaning);
    });
    (chosen != current).then(|| chosen.map(|joint| editor.joint_name(joint)))
}

pub fn caret(ui: &Ui, area: Rect, _: &egui::style::WidgetVisuals, _: bool) {
    ui.painter().text(
        area.center(),
        Align2::CENTER_CENTER,
        egui_phosphor::regular::CARET_DOWN,
        FontId::proportional(11.0),
        theme::MUTED,
    );
}

pub fn divider(ui: &mut Ui) {
    let (area, _) = ui.allocate_exact_size(vec2(9.0, theme::CONTROL_HEIGHT), Sense::hover());
    ui.painter().vline(area.center().x, area.y_range().shrink(3.0), (1.0, theme::HOVERED));
}
