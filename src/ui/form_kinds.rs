//! The tools that have a card, and the settings that each starts with.

use serde::{Deserialize, Serialize};
use sinew::anatomy::Side;
use sinew::base::JointId;
use sinew::document::Command;
use sinew::document::command::{self, Weight};
use sinew::paint::block_in::PieceJoint;
use sinew::paint::{Falloff, Mode};

use super::editor::Editor;
use super::settings::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FormKind {
    Bind,
    Transfer,
    Follow,
    Flood,
    Smooth,
    Clean,
    Merge,
    Part,
    Mirror,
    MoveWeights,
    Rigid,
    RigidPieces,
    Distance,
    LimbBlend,
    ChainRamp,
    SelectWeight,
    Soften,
    Twist,
    Helper,
    Repose,
}

impl FormKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Bind => "Bind…",
            Self::Transfer => "Transfer from another part…",
            Self::Follow => "Make clothes follow the body…",
            Self::Flood => "Flood…",
            Self::Smooth => "Smooth…",
            Self::Clean => "Clean…",
            Self::Merge => "Merge by distance…",
            Self::Part => "Part touching pieces…",
            Self::Mirror => "Mirror…",
            Self::MoveWeights => "Move or swap weights…",
            Self::Rigid => "Rigid to one bone…",
            Self::RigidPieces => "Rigid, piece by piece…",
            Self::Distance => "Weight by distance…",
            Self::LimbBlend => "Limb blend…",
            Self::ChainRamp => "Ramp along a chain…",
            Self::SelectWeight => "Select by weight…",
            Self::Soften => "Soften the edge…",
            Self::Twist => "Add twist bones…",
            Self::Helper => "Add helper bones…",
            Self::Repose => "Change the rest pose…",
        }
    }

    /// Its first settings, made to fit the active joint. None if it needs one, and there is none.
    pub(super) fn command(self, editor: &Editor, settings: &Settings) -> Option<Command> {
        let (document, size) = (&editor.document, editor.document.character().surface.size());
        let length = editor
            .active
            .map_or(0.0, |joint| editor.bone(joint)[0].distance(editor.bone(joint)[1]))
            .clamp(0.01 * size, 0.15 * size);
        let partner = || editor.selected.iter().copied().find(|&other| Some(other) != editor.active);
        Some(match self {
            Self::Bind => Command::Bind(Default::default()),
            Self::Transfer => {
                let largest = document
                    .character()
                    .surface
                    .parts
                    .iter()
                    .filter(|part| part.is_skinned)
                    .max_by_key(|part| part.indices.len());
                Command::Transfer(command::Transfer {
                    from_parts: largest.map(|part| part.name.clone()).into_iter().collect(),
                    ..Default::default()
                })
            }
            Self::Twist => Command::AddTwist(Default::default()),
            Self::Helper => Command::AddHelper(Default::default()),
            Self::Repose => Command::Repose(command::Repose { to: Some(command::RestPose::T), ..Default::default() }),
            Self::Follow => Command::Follow(Default::default()),
            Self::Flood => flood(editor, settings),
            Self::Smooth => Command::Smooth(Default::default()),
            Self::Clean => Command::Clean(Default::default()),
            Self::Merge => Command::MergePoints(Default::default()),
            Self::Part => Command::PartPoints(Default::default()),
            Self::Mirror => Command::Mirror(command::Mirror {
                from: editor.active.and_then(|joint| document.anatomy().sides[joint.index()]).unwrap_or(Side::Left),
            }),
            Self::MoveWeights => {
                let to = partner().or(document.anatomy().parents[editor.active?.index()]).or(editor.active)?;
                Command::MoveWeights(command::MoveWeights {
                    from: editor.active_name()?,
                    to: editor.joint_name(to),
                    strength: 1.0,
                    swap: false,
                })
            }
            Self::Rigid => Command::Rigid(command::Rigid { joint: Some(editor.active_name()?), pieces: None }),
            Self::RigidPieces => Command::Rigid(command::Rigid { joint: None, pieces: Some(PieceJoint::Strongest) }),
            Self::Distance => Command::WeightByDistance(command::WeightByDistance {
                joint: editor.active_name()?,
                inner: 0.2 * length,
                outer: 0.5 * length,
                falloff: Falloff::Smooth,
                mode: Mode::Mix,
                weight: Weight::Value(1.0),
            }),
            Self::LimbBlend => Command::LimbBlend(command::LimbBlend {
                joint: editor.active_name()?,
                width: 0.4 * length,
                offset: 0.0,
                replace: false,
            }),
            Self::ChainRamp => {
                let [from, to] = match partner() {
                    Some(other) => [editor.active?, other],
                    None => chain_through(editor, editor.active?),
                };
                Command::ChainRamp(command::ChainRamp {
                    from: editor.joint_name(from),
                    to: editor.joint_name(to),
                    replace: false,
                })
            }
            Self::SelectWeight => Command::SelectWeight(command::SelectWeight {
                joint: editor.active_name()?,
                min: Some(0.5),
                max: 1.0,
                mode: Default::default(),
            }),
            Self::Soften => Command::SoftenSelection(command::SoftenSelection { distance: 0.02 * size }),
        })
    }
}

/// With the brush's mode and weight, at full strength.
pub(super) fn flood(editor: &Editor, settings: &Settings) -> Command {
    let weight = Weight::Value(settings.usable(settings.weight));
    Command::Flood(command::Flood {
        joint: editor.active_name(),
        target: editor.target(settings),
        mode: settings.mode,
        weight,
        strength: 1.0,
        invert: false,
    })
}

/// From a joint down to where its chain forks or ends; from the end of one, up to where it starts.
fn chain_through(editor: &Editor, joint: JointId) -> [JointId; 2] {
    let (anatomy, rules) = (editor.document.anatomy(), editor.document.rules());
    let only_child = |&joint: &JointId| {
        let mut children = anatomy.children(joint).filter(|child| rules.deform[child.index()]);
        children.next().filter(|_| children.next().is_none())
    };
    let end = std::iter::successors(Some(joint), only_child).last().filter(|&end| end != joint);
    let top = || {
        anatomy
            .ancestors(joint)
            .take_while(|above| only_child(above).is_some())
            .last()
            .or(anatomy.parents[joint.index()])
    };
    end.map_or_else(|| [top().unwrap_or(joint), joint], |end| [joint, end])
}
