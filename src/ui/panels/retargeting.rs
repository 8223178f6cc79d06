//! The side panel while clips are being retargeted: the clip, its root motion, and which bone moves which.

use std::sync::Arc;

use egui::{Align, Button, Frame, Layout, Margin, Panel, RichText, ScrollArea, Ui};
use sinew::base::names::some_of;
use sinew::base::{JointId, counted};
use sinew::document::command::{Retarget, RootMotion};
use sinew::document::{RetargetPlan, Subject};

use crate::ui::action::Action;
use crate::ui::retargeting::Retargeting;
use crate::ui::theme;
use crate::ui::widgets::{fitted_name, labelled, segments, wide_list, wide_number};

const ROOT_MOTIONS: [(RootMotion, &str, &str); 2] = [
    (RootMotion::Scale, "Travels", "The root motion is kept, scaled by the lengths of the legs"),
    (RootMotion::Drop, "In place", "The body stays over its place"),
];

pub fn retargeting(ui: &mut Ui, open: &mut Retargeting, target: &Arc<Subject>, actions: &mut Vec<Action>) {
    Panel::bottom("bake").frame(Frame::new().inner_margin(Margin { top: 8, ..Margin::ZERO })).show_inside(ui, |ui| {
        ui.allocate_ui_with_layout(
            [ui.available_width(), theme::CONTROL_HEIGHT].into(),
            Layout::right_to_left(Align::Center),
            |ui| {
                let bake = ui.add_enabled(open.plan.is_ok(), Button::new("Bake").selected(true));
                actions.extend(
                    bake.on_hover_text("Add the clips to the character\nEnter")
                        .clicked()
                        .then_some(Action::EndRetargeting(true)),
                );
                actions.extend(
                    ui.button("Cancel")
                        .on_hover_text("Leave all as it was\nEsc")
                        .clicked()
                        .then_some(Action::EndRetargeting(false)),
                );
            },
        );
    });
    ui.label(RichText::new("Retarget").size(15.0).color(egui::Color32::WHITE));
    clip(ui, open);
    root_motion(ui, open);
    open.follow(target);
    match &open.plan {
        Ok(plan) => {
            ScrollArea::vertical()
                .id_salt("joint map")
                .auto_shrink(false)
                .show(ui, |ui| map(ui, plan, &mut open.command));
        }
        Err(error) => drop(ui.colored_label(theme::ACCENT, error)),
    }
}

fn clip(ui: &mut Ui, open: &mut Retargeting) {
    let (clips, was) = (&open.source.character().clips, open.clip);
    labelled(ui, "Clip", |ui| {
        let list = wide_list(ui, "Source clip", &clips[was].name, |ui| {
            for (place, clip) in clips.iter().enumerate() {
                ui.selectable_value(&mut open.clip, place, &clip.name);
            }
        });
        list.on_hover_text("The clip to look at");
    });
    open.time.take_if(|_| open.clip != was);
    let mut time = open.time.unwrap_or(0.0);
    let field = wide_number(ui, "Time", &mut time, 0.0..=clips[open.clip].seconds.max(0.01), 2);
    if field.on_hover_text("It starts where the clip bends the body most").changed() {
        open.time = Some(time);
    }
    let all = format!("All {}", clips.len());
    let choices = [(false, "This clip", "Bake only the clip on show"), (true, &all, "Bake every clip of the file")];
    labelled(ui, "Take", |ui| segments(ui, &mut open.takes_all, &choices));
}

fn root_motion(ui: &mut Ui, open: &mut Retargeting) {
    let command = &mut open.command;
    labelled(ui, "Root", |ui| segments(ui, &mut command.root_motion, &ROOT_MOTIONS));
    command.root_scale.take_if(|_| command.root_motion == RootMotion::Drop);
    if let (RootMotion::Scale, Ok(plan)) = (command.root_motion, &open.plan) {
        let mut scale = command.root_scale.unwrap_or(plan.scale());
        let field = wide_number(ui, "Travel ×", &mut scale, 0.0..=2.0 * plan.scale(), 3);
        if field.on_hover_text("How far it goes, beside the source").changed() {
            command.root_scale = Some(scale);
        }
    }
}

fn map(ui: &mut Ui, plan: &RetargetPlan, command: &mut Retarget) {
    let (missing, unused) = (plan.missing(), plan.unused());
    if !missing.is_empty() {
        let text = format!("Nothing moves {}", some_of(missing.iter().copied()));
        ui.colored_label(theme::WARNING, text).on_hover_text(missing.join(", "));
    }
    if !unused.is_empty() {
        ui.weak(format!("Left out: {} of the source", counted(unused.len(), "bone"))).on_hover_text(unused.join(", "));
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    let [ours, theirs] = [plan.target(), plan.source()].map(|subject| &subject.character.skeleton);
    let source_name = |joint: Option<JointId>| joint.map(|joint| theirs.joint(joint).name.as_str());
    for joint in ours.joints_in_order().filter(|&joint| plan.target().character.driver_of(joint).is_none()) {
        let (name, current) = (&ours.joint(joint).name, plan.map().source_of(joint));
        let mut chosen = current;
        ui.horizontal(|ui| {
            let (_, area) = ui.allocate_space([0.42 * ui.available_width(), theme::CONTROL_HEIGHT].into());
            fitted_name(ui, area, name, if missing.contains(&name.as_str()) { theme::WARNING } else { theme::TEXT });
            let none = if plan.map().is_blended(joint) { "between" } else { "none" };
            let list = wide_list(ui, &format!("Source of {name}"), source_name(current).unwrap_or(none), |ui| {
                for option in std::iter::once(None).chain(theirs.joints_in_order().map(Some)) {
                    ui.selectable_value(&mut chosen, option, source_name(option).unwrap_or("none"));
                }
            });
            list.on_hover_text(format!("The source's bone that moves {name}"));
        });
        if chosen != current {
            command.map.insert(name.clone(), source_name(chosen).map(str::to_owned));
        }
    }
}
