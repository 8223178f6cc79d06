//! The active layer's opacity, mask, mirror and joints.

use egui::{Button, ScrollArea, Ui, WidgetInfo, WidgetType};
use sinew::anatomy::Side;
use sinew::document::Command;
use sinew::document::command::{FillMask, LayerJoints, NamedLayer, SetLayer};

use crate::ui::Verb;
use crate::ui::action::Action;
use crate::ui::editor::Editor;
use crate::ui::settings::Settings;
use crate::ui::widgets::{Tip, number, switch};

pub fn layer_options(ui: &mut Ui, editor: &Editor, settings: &Settings, actions: &mut Vec<Action>) {
    let stack = editor.document.layers();
    ui.add_enabled_ui(stack.active() > 0, |ui| {
        let mut opacity = stack.active_layer().opacity;
        let bar = number(ui, "Opacity", &mut opacity, 0.0..=1.0).tip("How much the layer counts", None);
        if bar.changed() {
            actions.push(Action::Preview(Command::SetLayer(SetLayer { opacity: Some(opacity), ..Default::default() })));
        }
        if bar.drag_stopped() || bar.lost_focus() {
            actions.push(Action::FinishPreview);
        }
        let mask = switch(ui, "Mask", editor.paints_mask(settings));
        let meaning = "The brushes, Gradient and Flood paint the layer's mask: 1 shows the layer, 0 hides it";
        actions.extend(
            mask.tip(meaning, Some(Verb::TogglePaintMask)).clicked().then_some(Action::Do(Verb::TogglePaintMask)),
        );
    });
    let more = ui.menu_button(egui_phosphor::regular::DOTS_THREE, |ui| menu(ui, editor, actions)).response;
    more.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "Layer options"));
    more.on_hover_text("The layer's mask, mirror and bones");
}

fn menu(ui: &mut Ui, editor: &Editor, actions: &mut Vec<Action>) {
    let (stack, layer) = (editor.document.layers(), editor.document.layers().active_layer());
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut item = |ui: &mut Ui, label: &str, is_enabled: bool, is_on: bool, command: Command| {
        actions.extend(
            ui.add_enabled(is_enabled, Button::selectable(is_on, label)).clicked().then_some(Action::Apply(command)),
        );
    };
    let has_mask = stack.active() > 0 && !layer.locked;
    let fill = |value, joint, selection| Command::FillMask(FillMask { name: None, value, joint, selection });
    item(ui, "Mask: show all", has_mask, false, fill(Some(1.0), None, false));
    item(ui, "Mask: hide all", has_mask, false, fill(Some(0.0), None, false));
    item(ui, "Mask: invert", has_mask, false, Command::InvertMask(NamedLayer::default()));
    item(
        ui,
        "Mask: from the selection",
        has_mask && editor.document.selection().is_some(),
        false,
        fill(None, None, true),
    );
    item(
        ui,
        "Mask: from the active bone",
        has_mask && editor.active.is_some(),
        false,
        fill(None, editor.active_name(), false),
    );
    ui.separator();
    for (side, label) in [(Side::Left, "Live mirror: left to right"), (Side::Right, "Live mirror: right to left")] {
        let mirror = Some(Some(side).filter(|_| layer.mirror != Some(side)));
        item(ui, label, true, layer.mirror == Some(side), Command::SetLayer(SetLayer { mirror, ..Default::default() }));
    }
    if layer.follows.is_some() {
        item(ui, "Stop following the body", true, false, Command::Unfollow(NamedLayer::default()));
    }
    ui.separator();
    let selected = |held| {
        let joints = editor.selected.iter().map(|&joint| editor.joint_name(joint)).collect();
        Command::LayerJoints(LayerJoints { name: None, joints, held })
    };
    item(ui, "Add the selected bones", !editor.selected.is_subset(&layer.joints), false, selected(true));
    item(ui, "Remove the selected bones", !editor.selected.is_disjoint(&layer.joints), false, selected(false));
    let restrict = Command::SetLayer(SetLayer { restrict: Some(!layer.restricted), ..Default::default() });
    item(ui, "Restrict tools to its bones", true, layer.restricted, restrict);
    ui.menu_button(format!("Its {} bones", layer.joints.len()), |ui| {
        ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            actions.extend(
                layer
                    .joints
                    .iter()
                    .filter(|&&joint| ui.button(editor.joint_name(joint)).clicked())
                    .map(|&joint| Action::Activate(joint)),
            );
        });
    });
}
