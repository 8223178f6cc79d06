//! The active joint's twin, and the joint that freed weight goes to.

use egui::{ComboBox, Ui, WidgetInfo, WidgetType};
use sinew::base::JointId;
use sinew::document::Command;
use sinew::document::command::{Pair, SetOptions};

use crate::ui::action::Action;
use crate::ui::editor::Editor;
use crate::ui::theme;
use crate::ui::widgets::{caret, fitted_text};

const LABEL_WIDTH: f32 = 88.0;

pub fn details(ui: &mut Ui, editor: &Editor, joint: JointId, actions: &mut Vec<Action>) {
    let twin = editor.document.rules().partner(joint);
    if let Some(mirror) =
        joint_choice(ui, editor, ["Mirrors to", "Itself", "The bone that a mirrored stroke paints"], twin)
    {
        actions.push(Action::Apply(Command::Pair(Pair { joint: editor.joint_name(joint), mirror })));
    }
    let words = ["Freed weight", "Shared out", "The bone that takes the weight that painting frees"];
    if let Some(receiver) = joint_choice(ui, editor, words, editor.document.options().receiver) {
        actions.push(Action::Apply(Command::Options(SetOptions { receiver: Some(receiver), ..Default::default() })));
    }
}

/// A list of all joints and of none. Gives the new choice, by name, when it changes.
fn joint_choice(
    ui: &mut Ui,
    editor: &Editor,
    [label, none, meaning]: [&str; 3],
    current: Option<JointId>,
) -> Option<Option<String>> {
    let name = |joint: Option<JointId>| joint.map_or(none.to_owned(), |joint| editor.joint_name(joint));
    let mut chosen = current;
    ui.horizontal(|ui| {
        let (_, area) = ui.allocate_space([LABEL_WIDTH, theme::CONTROL_HEIGHT].into());
        fitted_text(ui, area, label, theme::MUTED);
        let list = ComboBox::from_id_salt(label).width(ui.available_width()).height(360.0).truncate().icon(caret);
        let list = list.selected_text(name(current)).show_ui(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for option in std::iter::once(None).chain(editor.document.character().skeleton.joints_in_order().map(Some))
            {
                ui.selectable_value(&mut chosen, option, name(option));
            }
        });
        list.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, label));
        list.response.on_hover_text(meaning);
    });
    (chosen != current).then(|| chosen.map(|joint| editor.joint_name(joint)))
}
