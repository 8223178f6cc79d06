//! The side panel, with its tabs.

use std::collections::HashSet;

use egui::{Button, Frame, Margin, Panel, Ui};
use sinew::base::JointId;
use sinew::review::Severity;

use super::{bone_fields, joint_details, joint_tree, layers, parts, poses, retargeting, review, statistics};
use crate::ui::action::Action;
use crate::ui::editor::Editor;
use crate::ui::settings::{Settings, Tool};
use crate::ui::theme;

pub const ROW_HEIGHT: f32 = 22.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Bones,
    Parts,
    Review,
    Statistics,
    Poses,
    /// Only where the panel is too short to keep the layers in view.
    Layers,
}

#[derive(Default)]
pub struct SidePanel {
    tab: Tab,
    pub search: String,
    pub statistics: statistics::StatisticsTab,
    /// Whether the tree lists only the joints that the active layer holds.
    pub only_layer_joints: bool,
    /// A layer whose name is being typed.
    pub renaming: Option<(usize, String)>,
    /// The active layer in the last frame.
    pub active_layer: usize,
    pub folded: HashSet<JointId>,
    /// A joint that the tree should unfold and scroll to.
    pub reveal: Option<JointId>,
    /// Which stretch of the tree was in view in the last frame.
    pub in_view: Option<egui::Rangef>,
}

impl SidePanel {
    pub fn show_bones(&mut self) {
        self.tab = Tab::Bones;
    }

    pub fn shows_statistics(&self) -> bool {
        self.tab == Tab::Statistics
    }

    pub fn show_review(&mut self) {
        self.tab = Tab::Review;
    }
}

const TABS: [(Tab, &str, &str); 6] = [
    (Tab::Bones, "Bones", "Choose, lock and pair bones"),
    (Tab::Parts, "Parts", "Hide, ghost and lock parts"),
    (Tab::Review, "Review", "What the check finds, notes, and before and after"),
    (Tab::Statistics, "Stats", "What each bone moves, and how many bones the points follow"),
    (Tab::Poses, "Poses", "Your own keys, clips from other files, morphs, and the angles of the range of motion"),
    (Tab::Layers, "Layers", "The layer stack"),
];

pub fn side(ui: &mut Ui, editor: &mut Editor, settings: &Settings, actions: &mut Vec<Action>) {
    if let Some(open) = &mut editor.retargeting {
        return retargeting::retargeting(ui, open, editor.document.subject(), actions);
    }
    if settings.tool == Tool::Skeleton {
        if let Some(joint) = editor.active {
            footer("bone fields").show_inside(ui, |ui| bone_fields::fields(ui, editor, settings, joint, actions));
        }
        return joint_tree::tree(ui, editor, actions);
    }
    let is_tall = ui.available_height() > 380.0;
    if is_tall {
        editor.side.tab = if editor.side.tab == Tab::Layers { Tab::Bones } else { editor.side.tab };
        footer("layers")
            .exact_size(layers::height(editor))
            .show_inside(ui, |ui| layers::layers(ui, editor, settings, actions));
    }
    let above = Frame::new().inner_margin(Margin { bottom: if is_tall { 8 } else { 0 }, ..Margin::ZERO });
    egui::CentralPanel::default().frame(above).show_inside(ui, |ui| tabs(ui, editor, settings, is_tall, actions));
}

fn footer(name: &'static str) -> Panel {
    Panel::bottom(name).frame(Frame::new().inner_margin(Margin { top: 8, ..Margin::ZERO }))
}

fn tabs(ui: &mut Ui, editor: &mut Editor, settings: &Settings, is_tall: bool, actions: &mut Vec<Action>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(0.0, 2.0);
        ui.spacing_mut().button_padding.x = 5.5;
        for &(tab, name, meaning) in &TABS[..TABS.len() - usize::from(is_tall)] {
            let button = ui.add(Button::selectable(editor.side.tab == tab, name)).on_hover_text(meaning);
            if tab == Tab::Review && editor.review.checks.open(Severity::Error) > 0 {
                ui.painter().circle_filled(button.rect.right_top() + egui::vec2(-3.0, 4.0), 3.0, theme::ERROR);
            }
            if button.clicked() {
                editor.side.tab = tab;
            }
        }
    });
    match editor.side.tab {
        Tab::Layers => layers::layers(ui, editor, settings, actions),
        Tab::Parts => parts::parts(ui, editor, actions),
        Tab::Review => review::review(ui, editor, actions),
        Tab::Statistics => statistics::statistics(ui, editor, actions),
        Tab::Poses => poses::poses(ui, editor, actions),
        Tab::Bones => {
            if let Some(joint) = editor.active.filter(|_| ui.available_height() > 260.0) {
                footer("joint details").show_inside(ui, |ui| joint_details::details(ui, editor, joint, actions));
            }
            joint_tree::tree(ui, editor, actions);
        }
    }
}
