//! The list of parts, which can be hidden, ghosted and locked.

use egui::{Rect, ScrollArea, Sense, Ui, vec2};
use egui_phosphor::regular as icon;
use sinew::document::Command;
use sinew::document::command::{Hide, SelectParts, SetParts};
use sinew::surface::{Part, PartState};

use super::side::ROW_HEIGHT;
use crate::ui::action::Action;
use crate::ui::editor::Editor;
use crate::ui::theme;
use crate::ui::widgets::{fitted_text, row_switch};

pub fn parts(ui: &mut Ui, editor: &Editor, actions: &mut Vec<Action>) {
    let (parts, states) = (&editor.document.character().surface.parts, editor.document.part_states());
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().id_salt("parts").auto_shrink(false).show_rows(ui, ROW_HEIGHT, parts.len(), |ui, range| {
        range.for_each(|place| row(ui, editor, &parts[place], states[place], actions));
    });
}

fn row(ui: &mut Ui, editor: &Editor, part: &Part, state: PartState, actions: &mut Vec<Action>) {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    if response.contains_pointer() {
        ui.painter().rect_filled(area, theme::RADIUS, theme::CONTROL);
    }
    let kind = if part.is_skinned { "" } else { "\nA prop: it follows a node, and has no weights" };
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Part {}", part.name)));
    let response = response.on_hover_text(format!(
        "{}\n{} triangles{kind}\nClick to select or isolate it",
        part.name,
        part.indices.len()
    ));
    egui::Popup::menu(&response).show(|ui| menu(ui, editor, part, actions));
    let cell = |from_right: f32| {
        Rect::from_min_size([area.right() - 8.0 - 22.0 * from_right, area.top()].into(), vec2(22.0, ROW_HEIGHT))
    };
    let text = format!("{}  {}", if part.is_skinned { icon::PERSON } else { icon::CUBE }, part.name);
    fitted_text(
        ui,
        area.with_min_x(area.left() + 4.0).with_max_x(cell(3.0).left()),
        &text,
        if state.hidden { theme::FAINT } else { theme::TEXT },
    );

    let switch = |place: f32, icon: &str, verb: &str, is_on: bool, meaning: &str| {
        row_switch(ui, cell(place), icon, &format!("{verb} {}", part.name), is_on)
            .on_hover_text(meaning)
            .clicked()
            .then_some(!is_on)
    };
    let hidden = switch(3.0, if state.hidden { icon::EYE_SLASH } else { icon::EYE }, "Hide", state.hidden, "Hide it");
    let ghost = switch(2.0, icon::GHOST, "Ghost", state.ghost, "Ghost it: seen, while the brush passes through");
    let lock_icon = if state.locked { icon::LOCK_SIMPLE } else { icon::LOCK_SIMPLE_OPEN };
    let locked = part
        .is_skinned
        .then(|| switch(1.0, lock_icon, "Lock", state.locked, "Lock it: its weights never change"))
        .flatten();
    if hidden.or(ghost).or(locked).is_some() {
        actions.push(Action::Apply(Command::SetParts(SetParts {
            parts: vec![part.name.clone()],
            hidden,
            locked,
            ghost,
        })));
    }
}

fn menu(ui: &mut Ui, editor: &Editor, part: &Part, actions: &mut Vec<Action>) {
    let (parts, material) = (
        vec![part.name.clone()],
        part.material.map(|material| editor.document.character().materials[material].name.clone()),
    );
    let select = |parts, materials| Command::SelectParts(SelectParts { parts, materials, ..Default::default() });
    let items = [
        part.is_skinned.then(|| ("Select it".to_owned(), select(parts.clone(), Vec::new()))),
        material.map(|name| (format!("Select its material, {name}"), select(Vec::new(), vec![name]))),
        Some(("Isolate it".to_owned(), Command::Hide(Hide { parts, isolate: true, ..Default::default() }))),
        Some(("Show all".to_owned(), Command::Reveal {})),
    ];
    ui.spacing_mut().item_spacing.y = 0.0;
    actions.extend(
        items
            .into_iter()
            .flatten()
            .filter(|(label, _)| ui.button(label).clicked())
            .map(|(_, command)| Action::Apply(command)),
    );
}
