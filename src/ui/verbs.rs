//! Everything that a key or a menu can ask for, with its words and its keys.

use egui::{Key, KeyboardShortcut, Modifiers};
use sinew::anatomy::Side;

use super::form::FormKind;
use super::settings::Tool;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Open,
    OpenSample,
    Save,
    SaveAs,
    Export,
    ExportAs,
    ExportWithRangeOfMotion,
    ExportWeights,
    ImportWeights,
    LoadClips,
    TransferFromFile,
    Relink,
    Quit,
    Undo,
    Redo,
    Use(Tool),
    Adjust(Setting),
    Shrink,
    Grow,
    SampleWeight,
    ToggleNormalize,
    ToggleMirror,
    ToggleLock,
    LockOthers,
    UnlockAll,
    SelectAll,
    SelectNone,
    InvertSelection,
    GrowSelection,
    ShrinkSelection,
    SelectConnected,
    SelectJoint,
    Hide,
    Isolate,
    HideJoint,
    IsolateJoint,
    Flood,
    Hammer,
    CopyWeights,
    PasteWeights,
    ToggleTable,
    Start(FormKind),
    AddLayer,
    DuplicateLayer,
    RaiseLayer,
    LowerLayer,
    MergeDown,
    DeleteLayer,
    TogglePaintMask,
    Parent,
    Child,
    Rotate,
    Move,
    MirrorPose(Option<Side>),
    AddKey,
    ResetPose,
    Play,
    PlayJoint,
    StepBack,
    StepForward,
    Front,
    Side,
    Top,
    ToggleOrthographic,
    FrameJoint,
    FrameAll,
    ToggleWireframe,
    ToggleBones,
    ToggleZeroIsBlack,
    ShowAll,
    ToggleDualQuaternions,
    NextItem,
    PreviousItem,
    RepairErrors,
    AddNote,
    Flip,
    SideBySide,
    ToggleDifference,
    CompareWithFile,
    CompareWithOriginal,
    WriteReport,
    Keys,
}

/// A brush setting that the pointer can drag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Radius,
    Strength,
    Weight,
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
/// Ctrl, or Cmd on macOS.
const CTRL: Modifiers = Modifiers::COMMAND;

/// A verb's first entry is the one that menus show.
pub const KEYS: &[(Verb, Modifiers, Key)] = &[
    (Verb::Use(Tool::Draw), PLAIN, Key::D),
    (Verb::Use(Tool::Blur), PLAIN, Key::B),
    (Verb::Use(Tool::Sharpen), PLAIN, Key::C),
    (Verb::Use(Tool::Gradient), PLAIN, Key::G),
    (Verb::Use(Tool::Erase), PLAIN, Key::E),
    (Verb::Use(Tool::Select), PLAIN, Key::S),
    (Verb::Use(Tool::Sample), PLAIN, Key::I),
    (Verb::Use(Tool::Pose), PLAIN, Key::P),
    (Verb::Use(Tool::Note), PLAIN, Key::O),
    (Verb::Adjust(Setting::Radius), PLAIN, Key::F),
    (Verb::Adjust(Setting::Strength), SHIFT, Key::F),
    (Verb::Adjust(Setting::Weight), CTRL, Key::F),
    (Verb::Shrink, PLAIN, Key::OpenBracket),
    (Verb::Grow, PLAIN, Key::CloseBracket),
    (Verb::SampleWeight, SHIFT, Key::X),
    (Verb::ToggleNormalize, PLAIN, Key::N),
    (Verb::ToggleMirror, PLAIN, Key::M),
    (Verb::ToggleLock, PLAIN, Key::L),
    (Verb::LockOthers, SHIFT, Key::L),
    (Verb::UnlockAll, ALT, Key::L),
    (Verb::SelectAll, PLAIN, Key::A),
    (Verb::SelectNone, ALT, Key::A),
    (Verb::InvertSelection, CTRL, Key::I),
    (Verb::GrowSelection, PLAIN, Key::Plus),
    (Verb::GrowSelection, SHIFT, Key::Plus),
    (Verb::GrowSelection, PLAIN, Key::Equals),
    (Verb::ShrinkSelection, PLAIN, Key::Minus),
    (Verb::SelectConnected, CTRL, Key::L),
    (Verb::SelectJoint, SHIFT, Key::A),
    (Verb::Hide, PLAIN, Key::H),
    (Verb::Isolate, SHIFT, Key::H),
    (Verb::IsolateJoint, PLAIN, Key::J),
    (Verb::Flood, CTRL, Key::X),
    (Verb::Hammer, SHIFT, Key::D),
    (Verb::Start(FormKind::Smooth), SHIFT, Key::S),
    (Verb::Start(FormKind::Mirror), SHIFT, Key::M),
    (Verb::CopyWeights, CTRL, Key::C),
    (Verb::PasteWeights, CTRL, Key::V),
    (Verb::ToggleTable, PLAIN, Key::V),
    (Verb::AddLayer, SHIFT, Key::N),
    (Verb::TogglePaintMask, PLAIN, Key::K),
    (Verb::Parent, PLAIN, Key::ArrowUp),
    (Verb::Child, PLAIN, Key::ArrowDown),
    (Verb::Rotate, PLAIN, Key::R),
    (Verb::Move, SHIFT, Key::R),
    (Verb::AddKey, SHIFT, Key::K),
    (Verb::ResetPose, ALT, Key::R),
    (Verb::Play, PLAIN, Key::Space),
    (Verb::PlayJoint, SHIFT, Key::Space),
    (Verb::StepBack, PLAIN, Key::ArrowLeft),
    (Verb::StepForward, PLAIN, Key::ArrowRight),
    (Verb::Front, PLAIN, Key::Num1),
    (Verb::Side, PLAIN, Key::Num3),
    (Verb::Top, PLAIN, Key::Num7),
    (Verb::ToggleOrthographic, PLAIN, Key::Num5),
    (Verb::FrameJoint, PLAIN, Key::Period),
    (Verb::FrameAll, PLAIN, Key::Home),
    (Verb::ToggleWireframe, PLAIN, Key::W),
    (Verb::ToggleBones, SHIFT, Key::B),
    (Verb::ShowAll, ALT, Key::H),
    (Verb::NextItem, PLAIN, Key::PageDown),
    (Verb::PreviousItem, PLAIN, Key::PageUp),
    (Verb::Flip, PLAIN, Key::Y),
    (Verb::SideBySide, SHIFT, Key::Y),
    (Verb::ToggleDualQuaternions, PLAIN, Key::Q),
    (Verb::Undo, CTRL, Key::Z),
    (Verb::Redo, CTRL.plus(SHIFT), Key::Z),
    (Verb::Redo, CTRL, Key::Y),
    (Verb::Open, CTRL, Key::O),
    (Verb::Save, CTRL, Key::S),
    (Verb::SaveAs, CTRL.plus(SHIFT), Key::S),
    (Verb::Export, CTRL, Key::E),
    (Verb::ExportAs, CTRL.plus(SHIFT), Key::E),
    (Verb::Quit, CTRL, Key::Q),
    (Verb::Keys, PLAIN, Key::F1),
];

impl Verb {
    pub fn for_key(key: Key, held: Modifiers) -> Option<Self> {
        KEYS.iter().find(|&&(_, modifiers, bound)| bound == key && held.matches_exact(modifiers)).map(|entry| entry.0)
    }

    /// Whether holding its key down does it again and again.
    pub fn repeats(self) -> bool {
        matches!(
            self,
            Self::Undo
                | Self::Redo
                | Self::Shrink
                | Self::Grow
                | Self::GrowSelection
                | Self::ShrinkSelection
                | Self::StepBack
                | Self::StepForward
                | Self::Parent
                | Self::Child
        )
    }

    pub fn needs_character(self) -> bool {
        !matches!(self, Self::Open | Self::OpenSample | Self::Quit | Self::Keys)
    }

    pub fn keys(self) -> Option<String> {
        let &(_, modifiers, key) = KEYS.iter().find(|entry| entry.0 == self)?;
        let text = KeyboardShortcut::new(modifiers, key).format(&egui::ModifierNames::NAMES, cfg!(target_os = "macos"));
        let is_sign = matches!(key, Key::OpenBracket | Key::CloseBracket | Key::Period | Key::Plus | Key::Minus);
        Some(if is_sign { key.symbol_or_name().to_owned() } else { text })
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Open => "Open…",
            Self::OpenSample => "Try the sample",
            Self::Save => "Save the project",
            Self::SaveAs => "Save the project as…",
            Self::Export => "Export",
            Self::ExportAs => "Export as…",
            Self::ExportWithRangeOfMotion => "Export with the range of motion…",
            Self::ExportWeights => "Export the weights alone…",
            Self::ImportWeights => "Import weights…",
            Self::LoadClips => "Load clips from a file…",
            Self::TransferFromFile => "Transfer from a file…",
            Self::Relink => "Relink to a changed file…",
            Self::Quit => "Quit",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::Use(Tool::Draw) => "Draw",
            Self::Use(Tool::Blur) => "Blur",
            Self::Use(Tool::Gradient) => "Gradient",
            Self::Use(Tool::Sample) => "Sample weight",
            Self::Use(Tool::Pose) => "Pose",
            Self::Adjust(Setting::Radius) => "Drag the radius",
            Self::Adjust(Setting::Strength) => "Drag the strength",
            Self::Adjust(Setting::Weight) => "Drag the weight",
            Self::Shrink => "Smaller brush",
            Self::Grow => "Larger brush",
            Self::SampleWeight => "Sample under the pointer",
            Self::ToggleNormalize => "Normalize",
            Self::ToggleMirror => "Mirror X",
            Self::ToggleLock => "Lock or unlock the bone",
            Self::LockOthers => "Lock all but the selected",
            Self::UnlockAll => "Unlock all",
            Self::Use(Tool::Erase) => "Erase",
            Self::Use(Tool::Select) => "Select",
            Self::SelectAll => "Select all",
            Self::SelectNone => "Select none",
            Self::InvertSelection => "Invert the selection",
            Self::GrowSelection => "Grow the selection",
            Self::ShrinkSelection => "Shrink the selection",
            Self::SelectConnected => "Select whole pieces",
            Self::SelectJoint => "Select what the bone moves",
            Self::Hide => "Hide the selection",
            Self::Isolate => "Isolate the selection",
            Self::HideJoint => "Hide what the bone moves",
            Self::IsolateJoint => "Isolate what the bone moves",
            Self::Flood => "Flood with the brush",
            Self::Hammer => "Hammer",
            Self::CopyWeights => "Copy a point's weights",
            Self::PasteWeights => "Paste the weights",
            Self::ToggleTable => "Table of weights",
            Self::Start(kind) => kind.label(),
            Self::Use(Tool::Sharpen) => "Sharpen",
            Self::Move => "Move the bone",
            Self::MirrorPose(Some(Side::Left)) => "Mirror the pose, left to right",
            Self::MirrorPose(Some(Side::Right)) => "Mirror the pose, right to left",
            Self::MirrorPose(None) => "Flip the pose",
            Self::AddKey => "Key the pose",
            Self::AddLayer => "Add a layer",
            Self::DuplicateLayer => "Duplicate the layer",
            Self::RaiseLayer => "Raise the layer",
            Self::LowerLayer => "Lower the layer",
            Self::MergeDown => "Merge down",
            Self::DeleteLayer => "Delete the layer",
            Self::TogglePaintMask => "Paint the mask",
            Self::Parent => "Go to the parent",
            Self::Child => "Go to the child",
            Self::Rotate => "Rotate the bone",
            Self::ResetPose => "Reset the pose",
            Self::Play => "Play or pause",
            Self::PlayJoint => "Loop this bone's motion",
            Self::StepBack => "Step back",
            Self::StepForward => "Step forward",
            Self::Front => "Front",
            Self::Side => "Side",
            Self::Top => "Top",
            Self::ToggleOrthographic => "Orthographic",
            Self::FrameJoint => "Frame the bone",
            Self::FrameAll => "Frame all",
            Self::ToggleWireframe => "Wireframe",
            Self::ToggleBones => "Show bones",
            Self::ToggleZeroIsBlack => "Zero weight in black",
            Self::ShowAll => "Show all",
            Self::Use(Tool::Note) => "Note",
            Self::ToggleDualQuaternions => "Preview dual quaternions",
            Self::NextItem => "Next finding or note",
            Self::PreviousItem => "Previous finding or note",
            Self::RepairErrors => "Repair all errors…",
            Self::AddNote => "Add a note on this frame…",
            Self::Flip => "Flip to before",
            Self::SideBySide => "Before and after, side by side",
            Self::ToggleDifference => "Show the difference",
            Self::CompareWithFile => "Compare with another version…",
            Self::CompareWithOriginal => "Compare with the original",
            Self::WriteReport => "Write the report…",
            Self::Keys => "Keys",
        }
    }
}
