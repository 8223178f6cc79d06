//! The user's own test poses: keys, other files' clips, morphs, and the range of motion's angles.

use egui::{Button, CollapsingHeader, Response, ScrollArea, Ui};
use indexmap::IndexMap;
use sinew::document::command::{DeleteClip, DeleteKey, KeyPose, Morph, SetMotion};
use sinew::document::{AddedClip, ClipId, Command, Playhead};

use crate::ui::action::Action;
use crate::ui::editor::Editor;
use crate::ui::widgets::{Tip, wide_number};
use crate::ui::{Verb, theme};

pub fn poses(ui: &mut Ui, editor: &Editor, actions: &mut Vec<Action>) {
    ScrollArea::vertical().id_salt("poses").auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| clips(ui, editor, actions));
        if !editor.document.character().morph_names.is_empty() {
            CollapsingHeader::new("Morphs").show_unindented(ui, |ui| morphs(ui, editor, actions));
        }
        if !editor.document.anatomy().range_of_motion.is_empty() {
            CollapsingHeader::new("Angles of the range of motion")
                .default_open(true)
                .show_unindented(ui, |ui| angles(ui, editor, actions));
        }
    });
}

fn clips(ui: &mut Ui, editor: &Editor, actions: &mut Vec<Action>) {
    for (verb, label, meaning) in [
        (Verb::AddKey, "Key the pose", "Add the pose on show to your own clip, a second after its last key"),
        (Verb::LoadClips, "Load clips…", "Play clips from another file on the same skeleton. They are never exported"),
    ] {
        actions.extend(ui.button(label).tip(meaning, Some(verb)).clicked().then_some(Action::Do(verb)));
    }
    let Playhead::At(ClipId::Added(place), time) = editor.document.playhead() else { return };
    let AddedClip { clip, keys } = &editor.document.added_clips()[place];
    let mut offer = |label: &str, meaning: &str, is_enabled: bool, command: Command| {
        actions.extend(
            ui.add_enabled(is_enabled, Button::new(label))
                .on_hover_text(meaning)
                .clicked()
                .then_some(Action::Apply(command)),
        );
    };
    if let Some(keys) = keys {
        let is_on_key = keys.iter().any(|key| (key - time).abs() <= AddedClip::SAME_KEY);
        offer(
            "Key here",
            "Set the key at the playhead to the pose on show",
            true,
            Command::KeyPose(KeyPose { clip: Some(clip.name.clone()), time: Some(time) }),
        );
        offer(
            "Delete key",
            "Delete the key at the playhead",
            is_on_key,
            Command::DeleteKey(DeleteKey { clip: clip.name.clone(), time }),
        );
    }
    offer(
        "Delete clip",
        "Take this clip out of the project",
        true,
        Command::DeleteClip(DeleteClip { clip: clip.name.clone() }),
    );
}

/// Previews while a bar is dragged, and offers the usual value on a right click.
fn slide(bar: Response, command: impl Fn(bool) -> Command, actions: &mut Vec<Action>) {
    actions.extend(bar.changed().then(|| Action::Preview(command(true))));
    actions.extend((bar.drag_stopped() || bar.lost_focus()).then_some(Action::FinishPreview));
    actions.extend(bar.secondary_clicked().then(|| Action::Apply(command(false))));
}

fn morphs(ui: &mut Ui, editor: &Editor, actions: &mut Vec<Action>) {
    let weights = editor.document.character().morph_names.iter().zip(editor.document.stance().morphs.iter().copied());
    for (name, mut weight) in weights.collect::<IndexMap<_, _>>() {
        let bar = wide_number(ui, name, &mut weight, 0.0..=1.0, 2)
            .on_hover_text(format!("{name}\nRight-click to leave it to the clip"));
        slide(bar, |is_set| Command::Morph(Morph { name: name.clone(), weight: is_set.then_some(weight) }), actions);
    }
}

fn angles(ui: &mut Ui, editor: &Editor, actions: &mut Vec<Action>) {
    for segment in &editor.document.anatomy().range_of_motion.segments {
        ui.small(egui::RichText::new(segment.label).color(theme::MUTED));
        for extreme in &segment.extremes {
            let mut degrees = editor.document.motion_degrees(extreme);
            let bar =
                ui.push_id(extreme.number, |ui| wide_number(ui, extreme.label, &mut degrees, 0.0..=180.0, 0)).inner;
            // The angle shows only at its extreme.
            if bar.changed() && !editor.playback.is_playing {
                actions.push(Action::Seek(Playhead::At(ClipId::RangeOfMotion, extreme.time)));
            }
            let set = |is_set: bool| {
                Command::SetMotion(SetMotion {
                    segment: segment.label.to_owned(),
                    label: extreme.label.to_owned(),
                    degrees: is_set.then_some(degrees),
                })
            };
            slide(
                bar.on_hover_text(format!("In degrees. Right-click for the usual {:.0}°", extreme.degrees)),
                set,
                actions,
            );
        }
    }
}
