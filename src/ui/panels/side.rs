//! The side panel, with its tabs.

use std::collections::HashSet;

use egui::{Button, Frame, Margin, Panel, Ui};
use sinew::base::JointId;

use super::{joint_details, joint_tree, parts};
use crate::ui::action::Action;
use crate::ui::editor::Editor;

pub const ROW_HEIGHT: f32 = 22.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Bones,
    Parts,
}

#[derive(Default)]
pub struct SidePanel {
    tab: Tab,
    pub search: String,
    pub folded: HashSet<JointId>,
    /// A joint that the tree should unfold and scroll to.
    pub reveal: Option<JointId>,
    /// Which stretch of the tree was in view in the last frame.
    pub in_view: Option<egui::Rangef>,
}

pub fn side(ui: &mut Ui, editor: &mut Editor, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        for (tab, name, meaning) in
            [(Tab::Bones, "Bones", "Choose, lock and pair bones"), (Tab::Parts, "Parts", "Hide, ghost and lock parts")]
        {
            if ui.add(Button::selectable(editor.side.tab == tab, name)).on_hover_text(meaning).clicked() {
                editor.side.tab = tab;
            }
        }
    });
    match editor.side.tab {
        Tab::Parts => parts::parts(ui, editor, actions),
        Tab::Bones => {
            if let Some(joint) = editor.active.filter(|_| ui.available_height() > 260.0) {
                let details =
                    Panel::bottom("joint details").frame(Frame::new().inner_margin(Margin { top: 8, ..Margin::ZERO }));
                details.show_inside(ui, |ui| joint_details::details(ui, editor, joint, actions));
            }
            joint_tree::tree(ui, editor, actions);
        }
    }
}
