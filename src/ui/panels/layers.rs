//! The list of layers, with the buttons that rearrange it.

use egui::{Align, Color32, Key, Layout, Rect, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;
use sinew::document::Command;
use sinew::document::command::{NamedLayer, SetLayer};

use super::layer_options::layer_options;
use super::side::ROW_HEIGHT;
use crate::ui::action::Action;
use crate::ui::editor::Editor;
use crate::ui::settings::Settings;
use crate::ui::widgets::{Tip, fitted_text, icon_button, row_switch};
use crate::ui::{Verb, theme};

const MOST_ROWS: usize = 5;

/// From right to left.
const BUTTONS: [(Verb, &str); 6] = [
    (Verb::DeleteLayer, icon::TRASH),
    (Verb::MergeDown, icon::ARROW_LINE_DOWN),
    (Verb::LowerLayer, icon::CARET_DOWN),
    (Verb::RaiseLayer, icon::CARET_UP),
    (Verb::DuplicateLayer, icon::COPY),
    (Verb::AddLayer, icon::PLUS),
];

/// How tall the panel wants to be.
pub fn height(editor: &Editor) -> f32 {
    let stack = editor.document.layers();
    let bars = 2.0 * (theme::CONTROL_HEIGHT + 6.0);
    bars + stack.layers().len().min(MOST_ROWS) as f32 * ROW_HEIGHT + 8.0
}

pub fn layers(ui: &mut Ui, editor: &mut Editor, settings: &Settings, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        ui.weak("Layers");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (verb, icon) in BUTTONS {
                let button = ui
                    .add_enabled_ui(editor.can(verb), |ui| {
                        icon_button(ui, icon, verb.label(), theme::CONTROL_HEIGHT, false)
                    })
                    .inner;
                actions.extend(button.tip(verb.label(), Some(verb)).clicked().then_some(Action::Do(verb)));
            }
        });
    });
    let count = editor.document.layers().layers().len();
    let room = (ui.available_height() - theme::CONTROL_HEIGHT - 6.0).max(ROW_HEIGHT);
    ScrollArea::vertical().id_salt("layers").auto_shrink(false).min_scrolled_height(ROW_HEIGHT).max_height(room).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            (0..count).rev().for_each(|place| row(ui, editor, place, actions));
        },
    );
    ui.horizontal(|ui| layer_options(ui, editor, settings, actions));
}

fn row(ui: &mut Ui, editor: &mut Editor, place: usize, actions: &mut Vec<Action>) {
    let stack = editor.document.layers().clone();
    let (layer, is_active) = (&stack.layers()[place], stack.active() == place);
    let name = Some(layer.name.clone());
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::SelectableLabel, true, is_active, &layer.name));
    let idle = if response.contains_pointer() { theme::CONTROL } else { Color32::TRANSPARENT };
    ui.painter().rect_filled(area, theme::RADIUS, if is_active { theme::ACCENT_GROUND } else { idle });
    if is_active && std::mem::replace(&mut editor.side.active_layer, place) != place {
        response.scroll_to_me(None);
    }
    let response = response.on_hover_ui(|ui| {
        let joints: Vec<String> = layer.joints.iter().take(12).map(|&joint| editor.joint_name(joint)).collect();
        let more = if layer.joints.len() > joints.len() {
            format!(" and {} more", layer.joints.len() - joints.len())
        } else {
            String::new()
        };
        ui.label(if joints.is_empty() {
            "Holds no bones yet".to_owned()
        } else {
            format!("Holds {}{more}", joints.join(", "))
        });
        ui.weak("Double-click to rename");
    });
    if response.double_clicked() {
        editor.side.renaming = Some((place, layer.name.clone()));
    } else if response.clicked() && !is_active {
        actions.push(Action::Apply(Command::SelectLayer(NamedLayer { name: name.clone() })));
    }

    let cell = |left: f32| Rect::from_min_size([left, area.top()].into(), vec2(22.0, ROW_HEIGHT));
    let switch = |ui: &Ui, left: f32, icon: &str, verb: &str, is_on: bool, meaning: &str| {
        row_switch(ui, cell(left), icon, &format!("{verb} layer {}", layer.name), is_on)
            .on_hover_text(meaning)
            .clicked()
    };
    let eye = if layer.visible { icon::EYE } else { icon::EYE_SLASH };
    let lock = if layer.locked { icon::LOCK_SIMPLE } else { icon::LOCK_SIMPLE_OPEN };
    let is_solo = stack.solo() == Some(place);
    let visible =
        (place > 0 && switch(ui, area.left() + 2.0, eye, "Hide", !layer.visible, "Hide it")).then_some(!layer.visible);
    let solo = switch(ui, area.right() - 52.0, icon::STAR, "Solo", is_solo, "Solo: show only this layer over the base")
        .then_some(!is_solo);
    let locked = switch(ui, area.right() - 30.0, lock, "Lock", layer.locked, "Lock it against every tool")
        .then_some(!layer.locked);

    let label = area.with_min_x(area.left() + 26.0).with_max_x(area.right() - 54.0);
    let mut rename = None;
    if let Some((_, text)) = editor.side.renaming.as_mut().filter(|renaming| renaming.0 == place) {
        let field = ui.place(label, TextEdit::singleline(text).margin(vec2(2.0, 2.0)));
        if field.lost_focus() {
            let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
            rename = editor
                .side
                .renaming
                .take()
                .map(|(_, text)| text.trim().to_owned())
                .filter(|text| !is_cancelled && *text != layer.name);
        } else if !field.has_focus() {
            field.request_focus();
        }
    } else {
        let colour = if is_active {
            theme::ACCENT
        } else if stack.is_shown(place) {
            theme::TEXT
        } else {
            theme::FAINT
        };
        let marks = [
            (layer.mirror.is_some(), icon::FLIP_HORIZONTAL),
            (!layer.masked.is_zero(), icon::CIRCLE_HALF),
            (layer.restricted, icon::FUNNEL),
            (layer.follows.is_some(), icon::LINK),
        ];
        let text =
            marks.iter().filter(|mark| mark.0).fold(layer.name.clone(), |text, mark| format!("{text}  {}", mark.1));
        fitted_text(ui, label, &text, colour);
    }
    if visible.or(solo).or(locked).is_some() || rename.is_some() {
        actions.push(Action::Apply(Command::SetLayer(SetLayer {
            name,
            rename,
            visible,
            solo,
            locked,
            ..Default::default()
        })));
    }
}
