//! The searchable tree of joints, with their locks and deform flags.

use egui::{Color32, Rect, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;
use sinew::base::JointId;
use sinew::document::Command;
use sinew::document::command::{Deform, Lock};

use super::side::ROW_HEIGHT;
use crate::ui::action::Action;
use crate::ui::editor::Editor;
use crate::ui::widgets::{Tip, fitted_name, icon_button, row_switch};
use crate::ui::{Verb, theme};

/// Below a fork, and down a plain chain. Long chains would otherwise leave no room for names.
const INDENTS: [f32; 2] = [9.0, 3.0];
/// What deep joints keep for their name and switches.
const LEAST_ROW: f32 = 185.0;

pub fn tree(ui: &mut Ui, editor: &mut Editor, actions: &mut Vec<Action>) {
    let hint = format!("{}  Search", icon::MAGNIFYING_GLASS);
    let search = ui
        .with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
            let side = &mut editor.side;
            let filter =
                icon_button(ui, icon::FUNNEL, "Only the layer's bones", theme::CONTROL_HEIGHT, side.only_layer_joints);
            side.only_layer_joints ^= filter.tip("List only the bones that the active layer holds", None).clicked();
            ui.add(
                TextEdit::singleline(&mut side.search)
                    .hint_text(hint)
                    .desired_width(f32::INFINITY)
                    .margin(vec2(6.0, 4.0)),
            )
        })
        .inner;
    search.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, "Search bones"));
    let is_submitted = search.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    search.on_hover_text("Find bones by name. Enter picks the first.");

    let reveal = editor.side.reveal.take();
    let skeleton = &editor.document.character().skeleton;
    for above in std::iter::successors(reveal, |&joint| skeleton.joint(joint).parent).skip(1) {
        editor.side.folded.remove(&above);
    }
    let rows = rows(editor);
    actions.extend(
        rows.first()
            .filter(|_| is_submitted && !editor.side.search.is_empty())
            .map(|&(joint, _)| Action::Activate(joint)),
    );
    if rows.is_empty() {
        ui.weak(if editor.document.character().skeleton.joints.is_empty() {
            "This file has no bones."
        } else {
            "No bone matches."
        });
        return;
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut list = ScrollArea::vertical().auto_shrink(false);
    let wanted = rows.iter().position(|row| Some(row.0) == reveal).map(|place| (place as f32 + 0.5) * ROW_HEIGHT);
    if let Some(middle) = wanted.filter(|&middle| editor.side.in_view.is_none_or(|seen| !seen.contains(middle))) {
        list = list.vertical_scroll_offset((middle - ui.available_height() / 2.0).max(0.0));
    }
    let shown = list.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
        rows[range].iter().for_each(|&(joint, depth)| row(ui, editor, joint, depth, actions))
    });
    let top = shown.state.offset.y;
    editor.side.in_view = Some(egui::Rangef::new(top, top + shown.inner_rect.height()));
}

/// The joints to list, each with its indent. Search results are flat.
fn rows(editor: &Editor) -> Vec<(JointId, Option<f32>)> {
    let skeleton = &editor.document.character().skeleton;
    let search = editor.side.search.to_lowercase();
    if !search.trim().is_empty() || editor.side.only_layer_joints {
        let is_listed = |joint: &JointId| {
            !editor.side.only_layer_joints || editor.document.layers().active_layer().joints.contains(joint)
        };
        let matches = |joint: &JointId| {
            search.split_whitespace().all(|word| skeleton.joint(*joint).name.to_lowercase().contains(word))
        };
        return skeleton.joints_in_order().filter(is_listed).filter(matches).map(|joint| (joint, None)).collect();
    }
    let mut depths: Vec<Option<f32>> = vec![None; skeleton.joints.len()];
    let mut rows = Vec::new();
    for joint in skeleton.joints_in_order() {
        depths[joint.index()] = match skeleton.joint(joint).parent {
            Some(parent) => depths[parent.index()]
                .filter(|_| !editor.side.folded.contains(&parent))
                .map(|depth| depth + INDENTS[usize::from(skeleton.joint(parent).children.len() == 1)]),
            None => Some(0.0),
        };
        rows.extend(depths[joint.index()].map(|depth| (joint, Some(depth))));
    }
    rows
}

fn row(ui: &mut Ui, editor: &mut Editor, joint: JointId, depth: Option<f32>, actions: &mut Vec<Action>) {
    let name = editor.joint_name(joint);
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let is_active = editor.active == Some(joint);
    response.widget_info(|| WidgetInfo::selected(WidgetType::SelectableLabel, true, is_active, &name));
    let ground = match (is_active, editor.selected.contains(&joint), response.contains_pointer()) {
        (true, ..) => theme::ACCENT_GROUND,
        (_, true, _) => theme::HOVERED,
        (.., true) => theme::CONTROL,
        _ => Color32::TRANSPARENT,
    };
    ui.painter().rect_filled(area, theme::RADIUS, ground);
    if response.on_hover_text(format!("{name}\nCtrl-click selects several")).clicked() {
        let extends = ui.input(|input| input.modifiers.command || input.modifiers.shift);
        actions.push(if extends { Action::ToggleSelected(joint) } else { Action::Activate(joint) });
    }

    let cell = |left: f32, width: f32| Rect::from_min_size([left, area.top()].into(), vec2(width, ROW_HEIGHT));
    let left = area.left() + depth.unwrap_or(0.0).min(area.width() - LEAST_ROW).max(0.0);
    if depth.is_some() && !editor.document.character().skeleton.joint(joint).children.is_empty() {
        let is_folded = editor.side.folded.contains(&joint);
        let caret = if is_folded { icon::CARET_RIGHT } else { icon::CARET_DOWN };
        if row_switch(ui, cell(left, 18.0), caret, &format!("Fold {name}"), false).clicked()
            && !editor.side.folded.remove(&joint)
        {
            editor.side.folded.insert(joint);
        }
    }
    let rules = editor.document.rules();
    let (is_locked, deforms) = (rules.is_locked(joint), rules.deform[joint.index()]);
    let colour = if is_active {
        theme::ACCENT
    } else if deforms {
        theme::TEXT
    } else {
        theme::MUTED
    };
    let (deform_cell, lock_cell) = (cell(area.right() - 52.0, 22.0), cell(area.right() - 30.0, 22.0));
    fitted_name(ui, cell(left + 19.0, deform_cell.left() - left - 19.0), &name, colour);

    let deform = row_switch(
        ui,
        deform_cell,
        if deforms { icon::BONE } else { icon::PROHIBIT },
        &format!("Deform {name}"),
        false,
    );
    if deform
        .tip(
            if deforms {
                "Deforms: tools may give it weight"
            } else {
                "Does not deform: it gets weight only when painted"
            },
            None,
        )
        .clicked()
    {
        actions.push(Action::Apply(Command::Deform(Deform { joints: vec![name.clone()], deform: !deforms })));
    }
    let lock = row_switch(
        ui,
        lock_cell,
        if is_locked { icon::LOCK_SIMPLE } else { icon::LOCK_SIMPLE_OPEN },
        &format!("Lock {name}"),
        is_locked,
    );
    if lock.tip("A locked bone's weights never change", Some(Verb::ToggleLock)).clicked() {
        actions.push(Action::Apply(Command::Lock(Lock { joints: vec![name], locked: !is_locked, only: false })));
    }
}
