//! The timeline: transport, the choice of clip, and the track.

use egui::{Align, DragValue, Layout, RichText, Ui};
use egui_phosphor::regular as icon;
use sinew::document::Playhead;

use super::track::track;
use crate::ui::action::Action;
use crate::ui::editor::Editor;
use crate::ui::widgets::{Tip, icon_button, wide_list};
use crate::ui::{Verb, theme};

const HEIGHT: f32 = 28.0;

pub fn timeline(ui: &mut Ui, editor: &mut Editor, actions: &mut Vec<Action>) {
    ui.allocate_ui_with_layout([ui.available_width(), HEIGHT].into(), Layout::left_to_right(Align::Center), |ui| {
        let is_playing = editor.playback.is_playing;
        let play = icon_button(ui, if is_playing { icon::PAUSE } else { icon::PLAY }, "Play", HEIGHT, is_playing);
        if play.tip("Play or pause. You can paint while it plays.", Some(Verb::Play)).clicked() {
            actions.push(Action::Do(Verb::Play));
        }
        clip_choice(ui, editor, actions);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let playback = &mut editor.playback;
            let joint_loop =
                icon_button(ui, icon::REPEAT_ONCE, Verb::PlayJoint.label(), HEIGHT, playback.keeps_to_joint);
            if joint_loop
                .tip("Loop just the active bone's part of the range of motion", Some(Verb::PlayJoint))
                .clicked()
            {
                actions.push(Action::Do(Verb::PlayJoint));
            }
            playback.loops ^= icon_button(ui, icon::REPEAT, "Loop", HEIGHT, playback.loops).tip("Loop", None).clicked();
            let speed =
                DragValue::new(&mut playback.speed).range(0.01..=16.0).speed(0.01).fixed_decimals(2).suffix("×");
            ui.add_sized([52.0, theme::CONTROL_HEIGHT], speed).tip("Speed", None);
            let time = if let Playhead::At(_, time) = editor.document.playhead() { time } else { 0.0 };
            ui.label(RichText::new(format!("{time:5.2} s")).monospace());
            track(ui, editor, HEIGHT, actions);
        });
    });
}

fn clip_choice(ui: &mut Ui, editor: &Editor, actions: &mut Vec<Action>) {
    let document = &editor.document;
    let name = |playhead: Playhead| match playhead {
        Playhead::Rest => "Rest pose",
        Playhead::Bind => "Bind pose",
        Playhead::At(clip, _) => editor.clip_name(clip),
    };
    let current = match document.playhead() {
        Playhead::At(clip, _) => Playhead::At(clip, 0.0),
        still => still,
    };
    let clips = document.clip_ids();
    let bind = (!document.character().bind.is_rest_pose).then_some(Playhead::Bind);
    let choices = std::iter::once(Playhead::Rest).chain(bind).chain(clips.map(|clip| Playhead::At(clip, 0.0)));
    ui.allocate_ui([140.0, theme::CONTROL_HEIGHT].into(), |ui| {
        let list = wide_list(ui, "Clip", name(current), |ui| {
            actions.extend(
                choices
                    .filter(|&choice| ui.selectable_label(choice == current, name(choice)).clicked())
                    .map(Action::Seek),
            );
        });
        list.on_hover_text("The clip or pose to show");
    });
}
