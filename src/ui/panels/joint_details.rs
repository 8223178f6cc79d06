//! The active joint's twin, and the joint that freed weight goes to.

use egui::Ui;
use sinew::base::JointId;
use sinew::document::Command;
use sinew::document::command::{Pair, SetOptions};

use crate::ui::action::Action;
use crate::ui::editor::Editor;
use crate::ui::widgets::joint_choice;

pub fn details(ui: &mut Ui, editor: &Editor, joint: JointId, actions: &mut Vec<Action>) {
    let twin = editor.document.rules().partner(joint);
    if let Some(mirror) =
        joint_choice(ui, editor, "Mirrors to", Some("Itself"), "The bone that a mirrored stroke paints", twin)
    {
        actions.push(Action::Apply(Command::Pair(Pair { joint: editor.joint_name(joint), mirror })));
    }
    let meaning = "The bone that takes the weight that painting frees";
    if let Some(receiver) =
        joint_choice(ui, editor, "Freed weight", Some("Shared out"), meaning, editor.document.options().receiver)
    {
        actions.push(Action::Apply(Command::Options(SetOptions { receiver: Some(receiver), ..Default::default() })));
    }
}
