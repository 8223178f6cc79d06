//! The menu bar.

use egui::{Align, Button, Layout, MenuBar, Ui};
use egui_phosphor::regular::CHECK;
use sinew::anatomy::Side;
use sinew::rig::profile::Up;

use crate::ui::action::Action;
use crate::ui::form_kinds::FormKind;
use crate::ui::keys::Keymap;
use crate::ui::settings::Tool;
use crate::ui::{Verb, Workspace, theme};

/// Each menu's items, in groups.
const MENUS: [(&str, &[&[Verb]]); 10] = [
    (
        "File",
        &[
            &[Verb::Open, Verb::OpenSample],
            &[Verb::Save, Verb::SaveAs],
            &[Verb::Export, Verb::ExportAs, Verb::ExportWithRangeOfMotion],
            &[Verb::ExportWeights, Verb::ImportWeights, Verb::LoadClips, Verb::Relink],
            &[Verb::Quit],
        ],
    ),
    (
        "Edit",
        &[
            &[Verb::Undo, Verb::Redo, Verb::History],
            &[Verb::CopyWeights, Verb::PasteWeights, Verb::ToggleTable],
            &[Verb::ToggleNormalize, Verb::ToggleMirror],
            &[Verb::ToggleLock, Verb::LockOthers, Verb::UnlockAll],
            &[Verb::Preferences],
        ],
    ),
    (
        "Select",
        &[
            &[Verb::SelectAll, Verb::SelectNone, Verb::InvertSelection],
            &[Verb::GrowSelection, Verb::ShrinkSelection, Verb::Start(FormKind::Soften), Verb::SelectConnected],
            &[Verb::SelectJoint, Verb::Start(FormKind::SelectWeight)],
            &[Verb::Hide, Verb::Isolate, Verb::HideJoint, Verb::IsolateJoint, Verb::ShowAll],
        ],
    ),
    (
        "Weights",
        &[
            &[
                Verb::Start(FormKind::Bind),
                Verb::Start(FormKind::Transfer),
                Verb::TransferFromFile,
                Verb::Start(FormKind::Follow),
            ],
            &[Verb::Flood, Verb::Start(FormKind::Flood)],
            &[
                Verb::Start(FormKind::Smooth),
                Verb::Hammer,
                Verb::Start(FormKind::Clean),
                Verb::Start(FormKind::Mirror),
                Verb::Start(FormKind::MoveWeights),
            ],
            &[Verb::Start(FormKind::Merge), Verb::Start(FormKind::Part)],
            &[
                Verb::Start(FormKind::Rigid),
                Verb::Start(FormKind::RigidPieces),
                Verb::Start(FormKind::Distance),
                Verb::Start(FormKind::LimbBlend),
                Verb::Start(FormKind::ChainRamp),
            ],
        ],
    ),
    ("Layer", &[&[Verb::AddLayer, Verb::DuplicateLayer, Verb::MergeDown, Verb::DeleteLayer], &[Verb::TogglePaintMask]]),
    (
        "Rig",
        &[
            &[Verb::Orient, Verb::FitHumanoid, Verb::Use(Tool::Skeleton)],
            &[Verb::TakeSkeleton, Verb::SaveProfile(Up::Y), Verb::SaveProfile(Up::Z)],
            &[Verb::Start(FormKind::Twist), Verb::Start(FormKind::Helper)],
            &[Verb::Start(FormKind::Repose), Verb::TakePoseAsRest],
            &[Verb::Retarget],
        ],
    ),
    (
        "Pose",
        &[
            &[Verb::Use(Tool::Pose), Verb::ResetPose],
            &[
                Verb::MirrorPose(Some(Side::Left)),
                Verb::MirrorPose(Some(Side::Right)),
                Verb::MirrorPose(None),
                Verb::AddKey,
            ],
            &[Verb::Parent, Verb::Child],
            &[Verb::Play, Verb::PlayJoint],
        ],
    ),
    (
        "Check",
        &[
            &[Verb::NextItem, Verb::PreviousItem, Verb::ToggleMotionCheck],
            &[Verb::RepairErrors, Verb::Waive, Verb::AddNote],
            &[Verb::Flip, Verb::SideBySide, Verb::ToggleDifference],
            &[Verb::CompareWithOriginal, Verb::CompareWithFile],
            &[Verb::WriteReport],
        ],
    ),
    (
        "View",
        &[
            &[Verb::FrameAll, Verb::FrameJoint],
            &[Verb::Front, Verb::Side, Verb::Top, Verb::ToggleOrthographic],
            &[Verb::ToggleWireframe, Verb::ToggleBones, Verb::ToggleZeroIsBlack, Verb::ToggleDualQuaternions],
        ],
    ),
    ("Help", &[&[Verb::Search, Verb::Keys]]),
];

/// Every verb: those of the menus with their menu's title, then those that only keys and panels have.
pub fn all_verbs() -> Vec<(&'static str, Verb)> {
    let of_menu = |&(title, groups): &(&'static str, &'static [&'static [Verb]])| {
        groups.iter().flat_map(|group| group.iter()).map(move |&verb| (title, verb))
    };
    let mut verbs: Vec<_> = MENUS.iter().flat_map(of_menu).collect();
    for verb in Keymap::default().verbs().into_iter().chain([Verb::RaiseLayer, Verb::LowerLayer]) {
        if verbs.iter().all(|known| known.1 != verb) {
            verbs.push(("", verb));
        }
    }
    verbs
}

pub fn menu(ui: &mut Ui, workspace: &Workspace, actions: &mut Vec<Action>) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 0.0;
        for (title, groups) in MENUS {
            ui.menu_button(title, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.spacing_mut().button_padding.x = 6.0;
                ui.set_min_width(230.0);
                let room = ui.ctx().content_rect().height() - 50.0;
                egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                    for (place, group) in groups.iter().enumerate() {
                        if place > 0 {
                            ui.separator();
                        }
                        group.iter().for_each(|&verb| item(ui, workspace, verb, actions));
                        if group.contains(&Verb::Open) {
                            recent(ui, &workspace.preferences.recent, actions);
                        }
                    }
                });
            });
        }
        if let Some(editor) = &workspace.editor {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if editor.document.has_unsaved_work() {
                    ui.colored_label(theme::ACCENT, " •").on_hover_text("There is unsaved work");
                }
                ui.add(egui::Label::new(egui::RichText::new(&editor.name).color(theme::MUTED)).truncate());
            });
        }
    });
}

fn recent(ui: &mut Ui, paths: &[std::path::PathBuf], actions: &mut Vec<Action>) {
    let indent = egui::RichText::new(CHECK).color(egui::Color32::TRANSPARENT);
    ui.add_enabled_ui(!paths.is_empty(), |ui| {
        ui.menu_button((indent, "Open recent"), |ui| super::start::recent(ui, paths, actions))
    });
}

fn item(ui: &mut Ui, workspace: &Workspace, verb: Verb, actions: &mut Vec<Action>) {
    let document = workspace.editor.as_ref().map(|editor| &editor.document);
    let step = match verb {
        Verb::Undo => Some(document.and_then(|document| document.undo_label())),
        Verb::Redo => Some(document.and_then(|document| document.redo_label())),
        _ => None,
    };
    let label = step.flatten().map_or(verb.label().to_owned(), |step| format!("{} {step}", verb.label()));
    let is_on = workspace.is_on(verb) == Some(true);
    let mark = egui::RichText::new(CHECK).color(if is_on { theme::ACCENT } else { egui::Color32::TRANSPARENT });
    let is_enabled = workspace.can(verb) && step != Some(None);
    let response = ui.add_enabled(is_enabled, Button::new((mark, &label)).shortcut_text(verb.keys(ui.ctx())));
    response.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Button, is_enabled, is_on, &label));
    if response.clicked() {
        actions.push(Action::Do(verb));
    }
}
