//! The bar of the current tool's options, and of the rules that all tools obey.

use egui::Ui;
use sinew::anatomy::Side;
use sinew::document::Command;
use sinew::document::command::SetOptions;
use sinew::paint::select::Extent;
use sinew::paint::{Falloff, Footprint, Mode, Reach, Shape};
use sinew::weights::MAX_LIMIT;

use crate::ui::action::Action;
use crate::ui::editor::Editor;
use crate::ui::form_kinds::FormKind;
use crate::ui::settings::{SelectShape, Settings, Tool};
use crate::ui::verbs::{Setting, Verb};
use crate::ui::widgets::{Tip, choice, divider, number, segments, switch};

pub const MODES: [(Mode, &str, &str); 4] = [
    (Mode::Mix, "Mix", "Move toward the brush weight"),
    (Mode::Add, "Add", "Add the brush weight"),
    (Mode::Subtract, "Subtract", "Take the brush weight off"),
    (Mode::Scale, "Scale", "Multiply by the brush weight, up to 2"),
];
pub const FALLOFFS: [(Falloff, &str, &str); 4] = [
    (Falloff::Smooth, "Smooth", "Eases out toward the rim"),
    (Falloff::Linear, "Linear", "Falls evenly toward the rim"),
    (Falloff::Sharp, "Sharp", "Strong only near the centre"),
    (Falloff::Constant, "Constant", "Full strength up to the rim"),
];
const FOOTPRINTS: [(Footprint, &str, &str); 3] = [
    (Footprint::Surface, "Surface", "Along the skin, so a finger does not paint its neighbour"),
    (Footprint::Sphere, "Sphere", "Every part in reach, so cloth and body take one stroke"),
    (Footprint::Through, "Through", "The circle on the screen, at any depth"),
];
const SHAPES: [(Shape, &str, &str); 2] =
    [(Shape::Linear, "Line", "Fades along the drag"), (Shape::Radial, "Circle", "Fades outward from the start")];
const REACHES: [(Reach, &str, &str); 2] = [
    (Reach::Nearby, "Nearby", "Only what this bone, its parent and its children move"),
    (Reach::All, "All", "Everything that is shown"),
];

const SELECT_SHAPES: [(SelectShape, &str, &str); 3] = [
    (SelectShape::Box, "Box", "Drag a box, or click. S goes to the next shape"),
    (SelectShape::Lasso, "Lasso", "Draw around the points, or click. S goes to the next shape"),
    (SelectShape::Brush, "Brush", "Paint the selection. S goes to the next shape"),
];
const EXTENTS: [(Extent, &str, &str); 5] = [
    (Extent::Point, "Point", "A click takes the nearest point"),
    (Extent::Loop, "Edge loop", "A click takes the loop along the nearest edge"),
    (Extent::Piece, "Piece", "A click takes all that hangs together"),
    (Extent::Part, "Part", "A click takes the whole part"),
    (Extent::Material, "Material", "A click takes every part of that material"),
];

pub fn options(ui: &mut Ui, editor: &Editor, settings: &mut Settings, actions: &mut Vec<Action>) {
    ui.horizontal_wrapped(|ui| {
        match settings.tool {
            _ if editor.retargeting.is_some() => return drop(ui.weak("Check that the two poses agree, then bake")),
            Tool::Skeleton => return skeleton(ui, editor, settings, actions),
            Tool::Draw => {
                blend(ui, settings);
                brush(ui, settings);
                let meaning = "Build up where a stroke crosses itself";
                settings.accumulate ^= switch(ui, "Accumulate", settings.accumulate).tip(meaning, None).clicked();
            }
            Tool::Blur => {
                brush(ui, settings);
                let meaning = "Also blur across the gap to nearby separate pieces, such as a sleeve and a glove";
                settings.across ^= switch(ui, "Across pieces", settings.across).tip(meaning, None).clicked();
            }
            Tool::Sharpen | Tool::Erase => brush(ui, settings),
            Tool::Select => select(ui, settings, actions),
            Tool::Gradient => gradient(ui, settings),
            Tool::Sample => weight(ui, settings),
            Tool::Note => drop(ui.weak("Click the skin to pin a note to this frame")),
            Tool::Pose => pose(ui, settings, actions),
        }
        divider(ui);
        rules(ui, editor, actions);
    });
}

fn verb_buttons(ui: &mut Ui, buttons: &[(Verb, &str)], actions: &mut Vec<Action>) {
    actions.extend(
        buttons
            .iter()
            .filter(|&&(verb, label)| ui.button(label).tip(verb.label(), Some(verb)).clicked())
            .map(|&(verb, _)| Action::Do(verb)),
    );
}

fn select(ui: &mut Ui, settings: &mut Settings, actions: &mut Vec<Action>) {
    segments(ui, &mut settings.select.shape, &SELECT_SHAPES);
    if settings.is_brush() {
        tip(ui, settings);
    } else {
        choice(ui, "What a click takes", &mut settings.select.extent, &EXTENTS);
        settings.select.through ^= switch(ui, "Through", settings.select.through)
            .tip("Also take the points that are out of sight behind", None)
            .clicked();
    }
    verb_buttons(
        ui,
        &[
            (Verb::GrowSelection, "Grow"),
            (Verb::ShrinkSelection, "Shrink"),
            (Verb::Isolate, "Isolate"),
            (Verb::ToggleTable, "Table"),
        ],
        actions,
    );
}

fn pose(ui: &mut Ui, settings: &mut Settings, actions: &mut Vec<Action>) {
    segments(
        ui,
        &mut settings.pose_moves,
        &[
            (false, "Rotate", "The rings turn the bone. R does so from any tool"),
            (true, "Move", "The arrows move the bone. Shift+R does so from any tool"),
        ],
    );
    let buttons = [
        (Verb::MirrorPose(Some(Side::Left)), "Left to right"),
        (Verb::MirrorPose(Some(Side::Right)), "Right to left"),
        (Verb::MirrorPose(None), "Flip"),
        (Verb::AddKey, "Key"),
        (Verb::ResetPose, Verb::ResetPose.label()),
    ];
    verb_buttons(ui, &buttons, actions);
}

fn skeleton(ui: &mut Ui, editor: &Editor, settings: &mut Settings, actions: &mut Vec<Action>) {
    settings.mirrors_joints ^=
        switch(ui, "Mirror X", settings.mirrors_joints).tip("Edit the twin bone on the other side too", None).clicked();
    settings.snaps_joints ^= switch(ui, "Snap", settings.snaps_joints)
        .tip("A joint that is dragged or added goes to the middle of the limb", None)
        .clicked();
    divider(ui);
    ui.add_enabled_ui(editor.active.is_some(), |ui| {
        verb_buttons(ui, &[(Verb::CentreJoint, "Centre"), (Verb::RemoveJoint, "Remove")], actions)
    });
    divider(ui);
    verb_buttons(ui, &[(Verb::FitHumanoid, "Fit a humanoid"), (Verb::TakeSkeleton, "From a file…")], actions);
    ui.add_enabled_ui(editor.active.is_some(), |ui| {
        verb_buttons(ui, &[(Verb::Start(FormKind::Bind), "Bind…")], actions)
    });
}

fn blend(ui: &mut Ui, settings: &mut Settings) {
    choice(ui, "Mode", &mut settings.mode, &MODES);
    weight(ui, settings);
}

fn weight(ui: &mut Ui, settings: &mut Settings) {
    let range = 0.0..=settings.mode.most_weight();
    number(ui, "Weight", &mut settings.weight, range)
        .tip("The weight that the brush paints", Some(Verb::Adjust(Setting::Weight)));
}

fn strength(ui: &mut Ui, settings: &mut Settings) {
    number(ui, "Strength", &mut settings.strength, 0.0..=1.0)
        .tip("How far one stroke goes", Some(Verb::Adjust(Setting::Strength)));
}

fn brush(ui: &mut Ui, settings: &mut Settings) {
    strength(ui, settings);
    tip(ui, settings);
}

fn tip(ui: &mut Ui, settings: &mut Settings) {
    number(ui, "Radius", &mut settings.radius, Settings::RADII)
        .tip("The brush's radius on the screen", Some(Verb::Adjust(Setting::Radius)));
    choice(ui, "Falloff", &mut settings.falloff, &FALLOFFS);
    choice(ui, "Footprint", &mut settings.footprint, &FOOTPRINTS);
}

fn gradient(ui: &mut Ui, settings: &mut Settings) {
    blend(ui, settings);
    strength(ui, settings);
    let (most, gradient) = (settings.mode.most_weight(), &mut settings.gradient);
    choice(ui, "Shape", &mut gradient.shape, &SHAPES);
    choice(ui, "Falloff", &mut gradient.falloff, &FALLOFFS);
    choice(ui, "Reach", &mut gradient.reach, &REACHES);
    gradient.ramps ^= switch(ui, "Ramp", gradient.ramps)
        .tip("Run from the weight to an end weight, and do not fade out", None)
        .clicked();
    if gradient.ramps {
        number(ui, "End", &mut gradient.end_weight, 0.0..=most).tip("The weight at the end of the drag", None);
    }
}

fn rules(ui: &mut Ui, editor: &Editor, actions: &mut Vec<Action>) {
    let options = editor.document.options();
    let pairing = editor.document.subject().ready_mirror_map().map_or(String::new(), |map| {
        format!(
            "\n{} points have an exact twin, {} a near one, {} none. The Symmetry view shows which.",
            map.exact, map.near, map.unpaired
        )
    });
    for (verb, is_on, meaning) in [
        (
            Verb::ToggleNormalize,
            options.normalize,
            "Keep each point's weights adding up to 1 while painting".to_owned(),
        ),
        (Verb::ToggleMirror, options.symmetry, format!("Paint the twin bone on the other side too.{pairing}")),
    ] {
        if switch(ui, verb.label(), is_on).tip(&meaning, Some(verb)).clicked() {
            actions.push(Action::Do(verb));
        }
    }
    let mut limit = options.max_influences;
    let labels: Vec<(usize, String)> = (1..=MAX_LIMIT)
        .chain(Some(limit).filter(|&own| own > MAX_LIMIT))
        .map(|most| (most, format!("Limit {most}")))
        .collect();
    let meaning = "The most bones that one point follows, on the screen and in the export";
    choice(
        ui,
        "Influence limit",
        &mut limit,
        &labels.iter().map(|(most, label)| (*most, label.as_str(), meaning)).collect::<Vec<_>>(),
    );
    if limit != options.max_influences {
        actions.push(Action::Apply(Command::Options(SetOptions { max_influences: Some(limit), ..Default::default() })));
    }
}
