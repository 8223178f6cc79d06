//! The active bone's name, parent, ends and roll, in the skeleton editor.

use egui::{DragValue, Response, TextEdit, Ui};
use glam::Vec3;
use sinew::base::JointId;
use sinew::document::Command;
use sinew::document::command::{MoveJoint, RenameJoint, ReparentJoint, SetRoll};

use crate::ui::action::Action;
use crate::ui::editor::Editor;
use crate::ui::settings::Settings;
use crate::ui::theme;
use crate::ui::widgets::{joint_choice, labelled, wide_number};

pub fn fields(ui: &mut Ui, editor: &mut Editor, settings: &Settings, active: JointId, actions: &mut Vec<Action>) {
    let (joint, mirror) = (editor.joint_name(active), Some(settings.mirrors_joints));
    if let Some(name) = name_field(ui, editor, &joint) {
        actions.push(Action::Run(Command::RenameJoint(RenameJoint { joint: joint.clone(), name, mirror })));
    }
    let parent = editor.document.character().skeleton.joint(active).parent;
    if let Some(parent) = joint_choice(ui, editor, "Parent", Some("None"), "The bone that it hangs from", parent) {
        actions.push(Action::Run(Command::ReparentJoint(ReparentJoint { joint: joint.clone(), parent, mirror })));
    }
    let own = &editor.document.bones()[active.index()];
    let mut bone = editor.shown_bones().into_iter().find(|bone| bone.name == joint).unwrap_or_else(|| own.clone());
    let (size, mut degrees) = (editor.viewpoint.size, bone.roll.to_degrees());
    let moved = |head, tail| Command::MoveJoint(MoveJoint { joint: joint.clone(), head, tail, snap: false, mirror });
    let edits = [
        (place(ui, "Head", &mut bone.head, size), moved(Some(bone.head), None)),
        (place(ui, "Tail", &mut bone.tail, size), moved(None, Some(bone.tail))),
        (
            vec![wide_number(ui, "Roll", &mut degrees, -180.0..=180.0, 0).on_hover_text("Its turn about itself")],
            Command::SetRoll(SetRoll { joint: joint.clone(), degrees, mirror }),
        ),
    ];
    // The skeleton is rebuilt once, when the field is let go.
    for (fields, command) in edits {
        if fields.iter().any(Response::changed) {
            editor.rigging.pending = Some(command);
        }
        if fields.iter().any(|field| field.drag_stopped() || field.lost_focus()) {
            actions.extend(editor.rigging.pending.take().map(Action::Run));
        }
    }
}

/// Gives a new name once it is entered.
fn name_field(ui: &mut Ui, editor: &mut Editor, name: &str) -> Option<String> {
    let mut text = editor.rigging.typed_name.take().unwrap_or_else(|| name.to_owned());
    let field =
        labelled(ui, "Name", |ui| ui.add(TextEdit::singleline(&mut text).desired_width(f32::INFINITY).margin(4)));
    field.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, "Bone name"));
    let is_entered = field.lost_focus() && text != name && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    editor.rigging.typed_name = field.has_focus().then(|| text.clone());
    field.on_hover_text("With Mirror X on, the twin is renamed too");
    is_entered.then_some(text)
}

fn place(ui: &mut Ui, label: &str, place: &mut Vec3, size: f32) -> Vec<Response> {
    let decimals = (3.0 - size.log10().floor()).clamp(0.0, 8.0) as usize;
    labelled(ui, label, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let width = (ui.available_width() - 4.0) / 3.0;
        let field = |(value, axis): (&mut f32, char)| {
            let drag = DragValue::new(value).speed(size / 1000.0).fixed_decimals(decimals).update_while_editing(false);
            ui.add_sized([width, theme::CONTROL_HEIGHT], drag).on_hover_text(format!("{axis}, at the bind pose"))
        };
        place.as_mut().iter_mut().zip(['X', 'Y', 'Z']).map(field).collect()
    })
}
