//! The rail of tools.

use egui::Ui;
use egui_phosphor::regular as icon;

use crate::ui::Verb;
use crate::ui::action::Action;
use crate::ui::settings::{Settings, Tool};
use crate::ui::widgets::{Tip, icon_button};

const TOOLS: [(Tool, &str, &str); 10] = [
    (Tool::Draw, icon::PAINT_BRUSH, "Draw: paint the active bone's weight"),
    (Tool::Blur, icon::DROP, "Blur: soften the weights of all unlocked bones"),
    (Tool::Sharpen, icon::TRIANGLE, "Sharpen: narrow a blend toward its middle"),
    (Tool::Gradient, icon::GRADIENT, "Gradient: drag a fade of the active bone's weight"),
    (Tool::Erase, icon::ERASER, "Erase: reveal what lies below the layer"),
    (Tool::Select, icon::SELECTION, "Select: limit every tool to some points"),
    (Tool::Sample, icon::EYEDROPPER, "Sample weight: take the brush weight from the skin"),
    (Tool::Pose, icon::BONE, "Pose: pick a bone, and rotate or move it"),
    (Tool::Skeleton, icon::PERSON_SIMPLE, "Skeleton: add, move and remove bones, from the front and the side"),
    (Tool::Note, icon::PUSH_PIN, "Note: pin a remark to a place and a frame"),
];

pub fn tools(ui: &mut Ui, settings: &Settings, actions: &mut Vec<Action>) {
    ui.spacing_mut().item_spacing.y = 4.0;
    let side = (ui.available_height() / TOOLS.len() as f32 - 4.0).clamp(16.0, 32.0);
    for (tool, icon, meaning) in TOOLS {
        let verb = Verb::Use(tool);
        if icon_button(ui, icon, &format!("{} tool", verb.label()), side, settings.tool == tool)
            .tip(meaning, Some(verb))
            .clicked()
        {
            actions.push(Action::Do(verb));
        }
    }
}
