//! The controls of the tools that change the rig: orientation, the rest pose, twist and helper bones.

use glam::Vec3;
use sinew::document::command::{AddHelper, AddTwist, Orient, Repose, RestPose, TwistEnd};
use sinew::rig::orient::{Axis, Units};

use super::form_settings::Controls;
use crate::ui::widgets::{choice, labelled, segments, switch, wide_number};

const AXES: [(Option<Axis>, &str, &str); 7] = [
    (None, "As found", "What sinew takes it to be"),
    (Some(Axis(Vec3::X)), "+X", "In the file as it is"),
    (Some(Axis(Vec3::NEG_X)), "−X", "In the file as it is"),
    (Some(Axis(Vec3::Y)), "+Y", "glTF's up"),
    (Some(Axis(Vec3::NEG_Y)), "−Y", "Blender's front"),
    (Some(Axis(Vec3::Z)), "+Z", "glTF's front, and Blender's up"),
    (Some(Axis(Vec3::NEG_Z)), "−Z", "In the file as it is"),
];
const POSES: [(Option<RestPose>, &str, &str); 3] = [
    (Some(RestPose::T), "T pose", "The arms straight out"),
    (Some(RestPose::A), "A pose", "The arms straight, and lowered"),
    (None, "Keep arms", "Change only the stance"),
];
const TWIST_ENDS: [(Option<TwistEnd>, &str, &str); 3] = [
    (None, "Usual", "The root of an upper arm or a thigh, and the tip of any other bone"),
    (Some(TwistEnd::Tip), "Tip", "Spread the twist of the next bone back along this one"),
    (Some(TwistEnd::Root), "Root", "Ease this bone's own twist off toward its root"),
];

impl Controls<'_> {
    pub(super) fn orient(&mut self, orient: &mut Orient) {
        labelled(self.ui, "Up", |ui| choice(ui, "Up", &mut orient.up, &AXES));
        labelled(self.ui, "Front", |ui| choice(ui, "Front", &mut orient.front, &AXES));
        let units = Units::ALL.map(|units| (Some(units), units.name(), "It is scaled from these to metres"));
        let units = [&[(None, "Keep the size", "It is not scaled")], &units[..]].concat();
        labelled(self.ui, "Made in", |ui| choice(ui, "Units", &mut orient.units, &units));
        orient.height.take_if(|_| orient.units.is_some());
        if self.optional("Set the height", "Scale it to a height in metres", &mut orient.height, 1.75) {
            orient.units = None;
        }
        orient.height.iter_mut().for_each(|height| drop(wide_number(self.ui, "Metres", height, 0.1..=4.0, 2)));
    }

    pub(super) fn repose(&mut self, repose: &mut Repose) {
        segments(self.ui, &mut repose.to, &POSES);
        repose.degrees = (repose.to == Some(RestPose::A)).then(|| repose.degrees.unwrap_or(Repose::USUAL_DEGREES));
        if let Some(degrees) = &mut repose.degrees {
            wide_number(self.ui, "Arms down", degrees, 0.0..=90.0, 0).on_hover_text("In degrees below the level");
        }
        repose.stance = repose.stance.or(repose.to.is_none().then_some(1.0));
        self.optional("Set the stance", "Bring the feet nearer together, or further apart", &mut repose.stance, 1.0);
        if let Some(width) = &mut repose.stance {
            wide_number(self.ui, "Width", width, 0.0..=4.0, 2).on_hover_text("At 1 the legs hang straight down");
        }
    }

    pub(super) fn twist(&mut self, twist: &mut AddTwist) {
        self.owners("Forearms", &mut twist.joints);
        let mut count = twist.count as f32;
        wide_number(self.ui, "Bones", &mut count, 1.0..=AddTwist::MOST as f32, 0).on_hover_text("Along each limb");
        twist.count = count.round() as usize;
        labelled(self.ui, "From", |ui| segments(ui, &mut twist.from, &TWIST_ENDS));
    }

    pub(super) fn helper(&mut self, helper: &mut AddHelper) {
        self.owners("Big joints", &mut helper.joints);
        wide_number(self.ui, "Share", &mut helper.share, AddHelper::SHARES, 2)
            .on_hover_text("How much of the joint's turn the helper makes");
    }

    fn owners(&mut self, usual: &str, joints: &mut Vec<String>) {
        let mut is_chosen = !joints.is_empty();
        let choices = [
            (false, usual, "Twist bones go on the forearms; helpers at the shoulders, elbows and knees"),
            (true, "One bone", "With its twin, if Mirror X is on"),
        ];
        segments(self.ui, &mut is_chosen, &choices);
        *joints = Vec::from_iter(joints.pop().or(self.editor.active_name()).filter(|_| is_chosen));
        joints.iter_mut().for_each(|joint| self.joint("Bone", joint));
    }

    /// A switch for a number that may be left out. Gives whether it was clicked.
    fn optional(&mut self, label: &str, meaning: &str, value: &mut Option<f32>, first: f32) -> bool {
        let is_clicked = switch(self.ui, label, value.is_some()).on_hover_text(meaning).clicked();
        *value = value.xor(is_clicked.then_some(first));
        is_clicked
    }
}
