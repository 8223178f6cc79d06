//! Every edit, in the form that scripts write it. `docs/scripts.md` describes each field.

mod binding;
mod layers;
mod motion;
mod posing;
mod review;
mod rigging;
mod selection;
mod tools;
mod whole;

use serde::{Deserialize, Deserializer};

pub use binding::*;
pub use layers::{FillMask, LayerJoints, MoveLayer, NamedLayer, SetLayer};
pub use motion::*;
pub use posing::*;
pub use review::*;
pub use rigging::*;
pub use selection::*;
pub use tools::{Blur, Draw, Erase, Gradient, Path, SampleWeight, SelectBrush, Sharpen, Target, Weight};
pub use whole::*;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    Options(SetOptions),
    Pose(SetPose),
    Rotate(Rotate),
    Translate(Translate),
    MirrorPose(MirrorPose),
    Morph(Morph),
    ResetPose {},
    SetMotion(SetMotion),
    KeyPose(KeyPose),
    DeleteKey(DeleteKey),
    DeleteClip(DeleteClip),
    LoadClips(LoadClips),
    Lock(Lock),
    Deform(Deform),
    Pair(Pair),
    SetParts(SetParts),
    Draw(Draw),
    Blur(Blur),
    Sharpen(Sharpen),
    Gradient(Gradient),
    SampleWeight(SampleWeight),
    Erase(Erase),
    Flood(Flood),
    SetWeight(SetWeight),
    CopyWeights(CopyWeights),
    PasteWeights {},
    Smooth(Smooth),
    Hammer {},
    Clean(Clean),
    Fix(Fix),
    AddNote(AddNote),
    SetNote(SetNote),
    DeleteNote(DeleteNote),
    Waive(Waive),
    MergePoints(MergePoints),
    PartPoints(PartPoints),
    Mirror(Mirror),
    MoveWeights(MoveWeights),
    Rigid(Rigid),
    WeightByDistance(WeightByDistance),
    LimbBlend(LimbBlend),
    ChainRamp(ChainRamp),
    ImportWeights(ImportWeights),
    Bind(Bind),
    Transfer(Transfer),
    Follow(Follow),
    Relink(Relink),
    Orient(Orient),
    Rig(Rig),
    TakeSkeleton(TakeSkeleton),
    AddJoint(AddJoint),
    MoveJoint(MoveJoint),
    RemoveJoint(RemoveJoint),
    RenameJoint(RenameJoint),
    ReparentJoint(ReparentJoint),
    SetRoll(SetRoll),
    AddTwist(AddTwist),
    AddHelper(AddHelper),
    Repose(Repose),
    Retarget(Retarget),
    SelectUnsure {},
    ClearUnsure {},
    Unfollow(NamedLayer),
    Select(Select),
    SelectBrush(SelectBrush),
    SelectAll {},
    SelectNone {},
    SelectAt(SelectAt),
    SelectBox(SelectBox),
    SelectLasso(SelectLasso),
    SelectWeight(SelectWeight),
    SelectInfluences(SelectInfluences),
    SelectParts(SelectParts),
    SelectConnected {},
    InvertSelection {},
    GrowSelection(Steps),
    ShrinkSelection(Steps),
    SoftenSelection(SoftenSelection),
    Hide(Hide),
    Reveal {},
    AddLayer(NamedLayer),
    SelectLayer(NamedLayer),
    DuplicateLayer(NamedLayer),
    DeleteLayer(NamedLayer),
    MergeDown(NamedLayer),
    MoveLayer(MoveLayer),
    SetLayer(SetLayer),
    LayerJoints(LayerJoints),
    FillMask(FillMask),
    InvertMask(NamedLayer),
    Undo {},
    Redo {},
}

impl Command {
    /// Whether it is meant to leave some points selected.
    pub fn seeks_points(&self) -> bool {
        match self {
            Self::SelectAt(SelectAt { mode, .. })
            | Self::SelectBox(SelectBox { mode, .. })
            | Self::SelectLasso(SelectLasso { mode, .. })
            | Self::SelectWeight(SelectWeight { mode, .. })
            | Self::SelectInfluences(SelectInfluences { mode, .. })
            | Self::SelectParts(SelectParts { mode, .. })
            | Self::Select(Select { mode, .. }) => *mode != SelectMode::Subtract,
            _ => matches!(self, Self::SelectUnsure {} | Self::ShrinkSelection(_) | Self::InvertSelection {}),
        }
    }

    /// Whether it may go over the whole mesh. The others cost what they touch, or what the skeleton does.
    pub fn may_take_long(&self) -> bool {
        use Command::*;
        match self {
            Options(options) => options.max_influences.is_some(),
            Pose(_) | Rotate(_) | Translate(_) | MirrorPose(_) | Morph(_) | ResetPose {} | SetMotion(_) => false,
            KeyPose(_) | DeleteKey(_) | DeleteClip(_) | LoadClips(_) | Deform(_) | SetParts(_) | Reveal {} => false,
            AddNote(_) | SetNote(_) | DeleteNote(_) | SelectNone {} | ClearUnsure {} | Undo {} | Redo {} => false,
            _ => true,
        }
    }

    /// The file that it reads, if any.
    pub fn file_mut(&mut self) -> Option<&mut std::path::PathBuf> {
        match self {
            Self::ImportWeights(ImportWeights { file, .. })
            | Self::LoadClips(LoadClips { file })
            | Self::Relink(Relink { file }) => Some(file),
            Self::TakeSkeleton(take) => Some(&mut take.file),
            Self::Retarget(retarget) => Some(&mut retarget.file),
            Self::Rig(rig) => rig.profile.as_mut(),
            Self::Transfer(transfer) => transfer.file.as_mut(),
            _ => None,
        }
    }

    /// What the Edit menu calls it.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Options(_) => "Options",
            Self::Pose(_) => "Pose",
            Self::Rotate(_) => "Rotate",
            Self::Translate(_) => "Move",
            Self::MirrorPose(_) => "Mirror the pose",
            Self::Morph(_) => "Morph",
            Self::SetMotion(_) => "Range of motion",
            Self::KeyPose(_) => "Key the pose",
            Self::DeleteKey(_) => "Delete key",
            Self::DeleteClip(_) => "Delete clip",
            Self::LoadClips(_) => "Load clips",
            Self::ResetPose {} => "Reset pose",
            Self::Lock(_) => "Lock",
            Self::Deform(_) => "Deform flag",
            Self::Pair(_) => "Pair",
            Self::SetParts(_) => "Parts",
            Self::Draw(_) => "Draw",
            Self::Blur(_) => "Blur",
            Self::Gradient(_) => "Gradient",
            Self::SampleWeight(_) => "Sample weight",
            Self::Erase(_) => "Erase",
            Self::Sharpen(_) => "Sharpen",
            Self::Flood(_) => "Flood",
            Self::SetWeight(_) => "Set weight",
            Self::CopyWeights(_) => "Copy weights",
            Self::PasteWeights {} => "Paste weights",
            Self::Smooth(_) => "Smooth",
            Self::Hammer {} => "Hammer",
            Self::Clean(_) => "Clean",
            Self::Fix(_) => "Fix",
            Self::AddNote(_) => "Add a note",
            Self::SetNote(_) => "Change the note",
            Self::DeleteNote(_) => "Delete the note",
            Self::Waive(Waive { reason: None, .. }) => "Withdraw the waiver",
            Self::Waive(_) => "Waive",
            Self::MergePoints(_) => "Merge by distance",
            Self::PartPoints(_) => "Part touching pieces",
            Self::Mirror(_) => "Mirror",
            Self::MoveWeights(_) => "Move weights",
            Self::Rigid(_) => "Rigid",
            Self::WeightByDistance(_) => "Weight by distance",
            Self::LimbBlend(_) => "Limb blend",
            Self::ChainRamp(_) => "Chain ramp",
            Self::ImportWeights(_) => "Import weights",
            Self::Bind(_) => "Bind",
            Self::Transfer(_) => "Transfer",
            Self::Follow(_) => "Follow the body",
            Self::Relink(_) => "Relink",
            Self::Orient(_) => "Orient",
            Self::Rig(_) => "Rig",
            Self::TakeSkeleton(_) => "Take a skeleton",
            Self::AddJoint(_) => "Add bone",
            Self::MoveJoint(_) => "Move bone",
            Self::RemoveJoint(_) => "Remove bone",
            Self::RenameJoint(_) => "Rename bone",
            Self::ReparentJoint(_) => "Reparent bone",
            Self::SetRoll(_) => "Roll",
            Self::AddTwist(_) => "Add twist bones",
            Self::AddHelper(_) => "Add helper bones",
            Self::Repose(_) => "New rest pose",
            Self::Retarget(_) => "Retarget",
            Self::ClearUnsure {} => "Clear the unsure points",
            Self::Unfollow(_) => "Stop following",
            Self::Hide(_) => "Hide",
            Self::Reveal {} => "Show all",
            Self::Select(_)
            | Self::SelectBrush(_)
            | Self::SelectAt(_)
            | Self::SelectBox(_)
            | Self::SelectLasso(_)
            | Self::SelectWeight(_)
            | Self::SelectInfluences(_)
            | Self::SelectParts(_)
            | Self::SelectConnected {}
            | Self::GrowSelection(_)
            | Self::ShrinkSelection(_)
            | Self::SoftenSelection(_)
            | Self::SelectUnsure {}
            | Self::SelectAll {}
            | Self::SelectNone {}
            | Self::InvertSelection {} => "Select",
            Self::AddLayer(_) => "Add layer",
            Self::SelectLayer(_) => "Choose layer",
            Self::DuplicateLayer(_) => "Duplicate layer",
            Self::DeleteLayer(_) => "Delete layer",
            Self::MergeDown(_) => "Merge down",
            Self::MoveLayer(_) => "Move layer",
            Self::SetLayer(_) | Self::LayerJoints(_) => "Layer settings",
            Self::FillMask(_) => "Fill mask",
            Self::InvertMask(_) => "Invert mask",
            Self::Undo {} => "Undo",
            Self::Redo {} => "Redo",
        }
    }
}

/// What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SetOptions {
    pub normalize: Option<bool>,
    pub symmetry: Option<bool>,
    pub max_influences: Option<usize>,
    /// `null` goes back to sharing freed weight out.
    #[serde(deserialize_with = "present")]
    pub receiver: Option<Option<String>>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    pub joints: Vec<String>,
    #[serde(default = "yes")]
    pub locked: bool,
    /// Gives all other joints the opposite.
    #[serde(default)]
    pub only: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deform {
    pub joints: Vec<String>,
    #[serde(default = "yes")]
    pub deform: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pair {
    pub joint: String,
    /// None makes it a centre joint.
    pub mirror: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetParts {
    pub parts: Vec<String>,
    pub hidden: Option<bool>,
    pub locked: Option<bool>,
    pub ghost: Option<bool>,
}

/// Tells a `null` from a key that is left out.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

fn yes() -> bool {
    true
}

fn one() -> f32 {
    1.0
}
