//! The controls of each whole-mesh tool. They edit its command directly.

use std::ops::RangeInclusive;

use egui::Ui;
use sinew::anatomy::Side;
use sinew::document::Command;
use sinew::document::command::{Fix, MergePoints, Rigid, SelectMode, Weight};
use sinew::paint::Mode;
use sinew::paint::block_in::PieceJoint;
use sinew::paint::repair::Parting;

use super::options::{FALLOFFS, MODES};
use crate::ui::editor::Editor;
use crate::ui::widgets::{choice, joint_choice, labelled, segments, switch, wide_number};

const SIDES: [(Side, &str, &str); 2] = [
    (Side::Left, "Left to right", "Copy the character's own left side"),
    (Side::Right, "Right to left", "Copy the character's own right side"),
];
const PARTINGS: [(Parting, &str, &str); 3] = [
    (Parting::Touching, "Touching", "Where pieces or lips only touch, and the skin does not run on"),
    (Parting::Parts, "Parts", "Also where one part ends and another begins"),
    (Parting::Seams, "Seams", "Wherever the file has separate vertices, UV seams too. Select the place first"),
];
const PIECE_JOINTS: [(PieceJoint, &str, &str); 2] = [
    (PieceJoint::Strongest, "Strongest bone", "The bone that has the most weight on each piece now"),
    (PieceJoint::Nearest, "Nearest bone", "The bone that lies nearest to each piece"),
];
const SELECT_MODES: [(SelectMode, &str, &str); 3] = [
    (SelectMode::Replace, "New", "In place of the selection"),
    (SelectMode::Add, "Add", "Add to the selection"),
    (SelectMode::Subtract, "Subtract", "Take out of the selection"),
];

pub(super) struct Controls<'a> {
    pub ui: &'a mut Ui,
    pub editor: &'a Editor,
}

pub fn settings(ui: &mut Ui, editor: &Editor, command: &mut Command) {
    let (size, mut form) = (editor.document.character().surface.size(), Controls { ui, editor });
    match command {
        Command::Flood(flood) => {
            flood.joint.iter_mut().for_each(|joint| form.joint("Bone", joint));
            form.blend(&mut flood.mode, &mut flood.weight);
            form.share("Strength", &mut flood.strength, "How far it goes");
        }
        Command::Orient(orient) => form.orient(orient),
        Command::Repose(repose) => form.repose(repose),
        Command::AddTwist(twist) => form.twist(twist),
        Command::AddHelper(helper) => form.helper(helper),
        Command::Bind(bind) => form.bind(bind),
        Command::Transfer(transfer) => form.transfer(transfer),
        Command::Follow(follow) => form.follow(follow),
        Command::Fix(Fix { findings: Some(ids), .. }) => drop(form.ui.weak(ids.join(", "))),
        Command::Fix(fix) => {
            let meaning = "Also soften creases and noise, and take out faint strays. Some of those are meant";
            fix.warnings ^= switch(form.ui, "Warnings too", fix.warnings).on_hover_text(meaning).clicked();
        }
        Command::Relink(relink) => form.file(&relink.file),
        Command::Smooth(smooth) => {
            let mut passes = smooth.passes as f32;
            wide_number(form.ui, "Passes", &mut passes, 1.0..=100.0, 0)
                .on_hover_text("More passes spread the blend further");
            smooth.passes = passes.round() as usize;
            form.share("Strength", &mut smooth.strength, "How far each pass goes");
        }
        Command::Clean(clean) => {
            wide_number(form.ui, "Prune below", &mut clean.below, 0.0..=0.25, 3).on_hover_text("Smaller weights go");
            form.ui.horizontal(|ui| {
                clean.cracks ^= switch(ui, "Cracks", clean.cracks)
                    .on_hover_text("Join seams whose sides have different weights")
                    .clicked();
                clean.strays ^= switch(ui, "Strays", clean.strays)
                    .on_hover_text("Remove islands of weight far from their bone")
                    .clicked();
                clean.fill ^=
                    switch(ui, "Empty points", clean.fill).on_hover_text("Fill them from their surroundings").clicked();
            });
        }
        Command::MergePoints(merge) => form.length(
            "Distance",
            merge.distance.get_or_insert(MergePoints::USUAL_DISTANCE * size),
            1e-5..=0.01,
            "Points this near share their weights from now on",
        ),
        Command::PartPoints(part) => segments(form.ui, &mut part.between, &PARTINGS),
        Command::Mirror(mirror) => segments(form.ui, &mut mirror.from, &SIDES),
        Command::MoveWeights(reassign) => {
            form.joint("From", &mut reassign.from);
            form.joint("To", &mut reassign.to);
            form.share("Strength", &mut reassign.strength, "The share of the weight that moves");
            segments(
                form.ui,
                &mut reassign.swap,
                &[(false, "Move", "One way only"), (true, "Swap", "The two bones trade weights")],
            );
        }
        Command::Rigid(Rigid { joint: Some(joint), .. }) => form.joint("Bone", joint),
        Command::Rigid(Rigid { pieces: Some(pieces), .. }) => segments(form.ui, pieces, &PIECE_JOINTS),
        Command::WeightByDistance(reach) => {
            form.joint("Bone", &mut reach.joint);
            form.length(
                "Full within",
                &mut reach.inner,
                0.0..=0.2,
                "Up to this distance from the bone, the effect is full",
            );
            reach.outer = reach.outer.max(reach.inner);
            form.length("Gone at", &mut reach.outer, 1e-4..=0.3, "From this distance on, there is none");
            reach.inner = reach.inner.min(reach.outer);
            labelled(form.ui, "Falloff", |ui| choice(ui, "Distance falloff", &mut reach.falloff, &FALLOFFS));
            form.blend(&mut reach.mode, &mut reach.weight);
        }
        Command::LimbBlend(blend) => {
            form.joint("Bone", &mut blend.joint);
            form.length(
                "Width",
                &mut blend.width,
                1e-4..=0.2,
                "Of the band over which the bone above hands over to this one",
            );
            form.length("Offset", &mut blend.offset, -0.1..=0.1, "Slides the band down the limb");
            form.replaces(&mut blend.replace);
        }
        Command::ChainRamp(ramp) => {
            form.joint("From", &mut ramp.from);
            form.joint("To", &mut ramp.to);
            form.replaces(&mut ramp.replace);
        }
        Command::ImportWeights(import) => form.length(
            "Tolerance",
            import.tolerance.get_or_insert(1e-3 * size),
            1e-5..=0.05,
            "How far a vertex may lie from its match",
        ),
        Command::SelectWeight(range) => {
            form.joint("Bone", &mut range.joint);
            let least = range.min.get_or_insert(0.0);
            form.share("From", least, "The least weight");
            range.max = range.max.max(*least);
            form.share("To", &mut range.max, "The greatest weight");
            *least = least.min(range.max);
            segments(form.ui, &mut range.mode, &SELECT_MODES);
        }
        Command::SoftenSelection(soften) => {
            form.length("Distance", &mut soften.distance, 1e-4..=0.2, "How far the edge fades out along the skin")
        }
        _ => {}
    }
}

impl Controls<'_> {
    pub(super) fn share(&mut self, label: &str, value: &mut f32, meaning: &str) {
        wide_number(self.ui, label, value, 0.0..=1.0, 2).on_hover_text(meaning);
    }

    /// In the scene's units. The range is in character sizes.
    fn length(&mut self, label: &str, value: &mut f32, range: RangeInclusive<f32>, meaning: &str) {
        let size = self.editor.document.character().surface.size();
        let decimals = (2.0 - (range.end() * size).log10().floor()).clamp(0.0, 8.0) as usize;
        wide_number(self.ui, label, value, range.start() * size..=range.end() * size, decimals).on_hover_text(meaning);
    }

    pub(super) fn joint(&mut self, label: &str, name: &mut String) {
        let current = self.editor.document.character().skeleton.find_joint(name).ok();
        if let Some(Some(chosen)) = joint_choice(self.ui, self.editor, label, None, "Choose a bone", current) {
            *name = chosen;
        }
    }

    fn blend(&mut self, mode: &mut Mode, weight: &mut Weight) {
        labelled(self.ui, "Mode", |ui| choice(ui, "Tool mode", mode, &MODES));
        if let Weight::Value(weight) = weight {
            *weight = weight.min(mode.most_weight());
            wide_number(self.ui, "Weight", weight, 0.0..=mode.most_weight(), 2).on_hover_text("The weight to paint");
        }
    }

    fn replaces(&mut self, replaces: &mut bool) {
        let choices = [
            (false, "Their own weight", "Share out only what these bones have now"),
            (true, "All weight", "Also take the weight of all other unlocked bones. Select the place first"),
        ];
        segments(self.ui, replaces, &choices);
    }
}
