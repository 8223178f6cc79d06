//! A whole-mesh tool whose settings are open. Its command is tried off the frame thread whenever they
//! change, and stays a preview until it is applied.

use serde::{Deserialize, Serialize};
use sinew::anatomy::Side;
use sinew::base::JointId;
use sinew::document::command::{self, Target, Weight};
use sinew::document::{Command, Report};
use sinew::paint::block_in::PieceJoint;
use sinew::paint::{Falloff, Mode};

use super::Workspace;
use super::editor::Editor;
use super::jobs::Kind;
use super::settings::Settings;
use super::workspace::{Notice, sentence};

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

pub struct Form {
    pub command: Command,
    /// The command that was last tried, and what came of it.
    pub tried: Option<(Command, Result<Report, String>)>,
    /// Whether to apply it as soon as its preview is there.
    pub is_accepted: bool,
    /// What the card says above its settings.
    pub preface: Option<String>,
    /// Commands that were given while this one was still running.
    pub queue: Vec<Command>,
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
    let target = if editor.paints_mask(settings) { Target::Mask } else { Target::Weights };
    let weight = Weight::Value(settings.usable(settings.weight));
    Command::Flood(command::Flood {
        joint: editor.active_name(),
        target,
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

impl Form {
    pub fn new(command: Command) -> Self {
        Self { command, tried: None, is_accepted: false, preface: None, queue: Vec::new() }
    }

    /// With no settings to show.
    pub fn accepted(command: Command) -> Self {
        Self { is_accepted: true, ..Self::new(command) }
    }

    /// The tools that are about one joint follow the active one.
    pub fn aim_at(&mut self, name: String) {
        match &mut self.command {
            Command::Flood(command::Flood { joint: Some(joint), .. })
            | Command::Rigid(command::Rigid { joint: Some(joint), .. })
            | Command::WeightByDistance(command::WeightByDistance { joint, .. })
            | Command::LimbBlend(command::LimbBlend { joint, .. })
            | Command::SelectWeight(command::SelectWeight { joint, .. }) => *joint = name,
            _ => {}
        }
    }
}

impl Workspace {
    /// In place of any that is open, whose preview goes.
    pub(super) fn open_form(&mut self, form: Form) {
        self.cancel_form();
        self.notice = None;
        self.editor.iter_mut().zip([form]).for_each(|(editor, form)| editor.form = Some(form));
    }

    /// Applies a command that takes a while, after any that is still running.
    pub(super) fn run(&mut self, command: Command) {
        match self.editor.as_mut().and_then(|editor| editor.form.as_mut()).filter(|form| form.is_accepted) {
            Some(running) => running.queue.push(command),
            None => self.open_form(Form::accepted(command)),
        }
    }

    /// Takes the preview away, to be tried again on whatever comes of another edit.
    pub(super) fn suspend_form(&mut self) {
        let Some(editor) = &mut self.editor else { return };
        self.jobs.cancel(Kind::Tool);
        if editor.form.as_mut().and_then(|form| form.tried.take()).is_some() {
            editor.document.cancel_gesture();
            editor.follow_subject();
        }
    }

    pub(super) fn cancel_form(&mut self) {
        self.suspend_form();
        self.editor.iter_mut().for_each(|editor| editor.form = None);
    }

    /// Applies what is on show. A tool that has nothing to show yet stays open.
    pub(super) fn keep_form(&mut self) {
        let Some((form, document)) = self
            .editor
            .as_mut()
            .and_then(|editor| Some((editor.form.take_if(|form| form.tried.is_some())?, &mut editor.document)))
        else {
            return;
        };
        self.jobs.cancel(Kind::Tool);
        let Some((command, outcome)) = form.tried else { return };
        document.finish_gesture();
        outcome.iter().for_each(|report| self.after_rigging(&command, report));
        form.queue.into_iter().for_each(|next| self.run(next));
        self.notice = match outcome {
            Err(text) => Some(Notice { text, is_warning: true }),
            Ok(_) if matches!(command, Command::SelectWeight(_) | Command::SoftenSelection(_) | Command::Waive(_)) => {
                None
            }
            Ok(report) if super::rigging::edits_joints(&command) && report.summary.is_none() => None,
            Ok(report) => Some(Notice::of_tool(&command, &report)),
        };
    }

    /// One trial runs at a time; settings that change meanwhile are tried when it ends.
    pub(super) fn follow_form(&mut self) {
        let Some(editor) = self.editor.as_ref().filter(|editor| !editor.pointer.is_editing() && !editor.is_sliding)
        else {
            return;
        };
        let Some(form) = editor.form.as_ref().filter(|_| !self.jobs.is_running(Kind::Tool)) else { return };
        if form.tried.as_ref().is_some_and(|(tried, _)| *tried == form.command) {
            return if form.is_accepted {
                self.keep_form()
            };
        }
        let (trial, command) = (editor.document.trial(), form.command.clone());
        self.jobs.start_with_progress(Kind::Tool, command.label().to_owned(), trial.progress().clone(), move || {
            let tried = trial.run(&command);
            Box::new(move |workspace, context| {
                let Some(Editor { form: Some(form), document, .. }) = &mut workspace.editor else { return };
                form.tried = match tried {
                    Ok(tried) => Some((command, Ok(tried.report.clone()))).filter(|_| document.show(tried)),
                    Err(error) if error.is_not_humanoid() => return workspace.offer_skeleton_editor(&error),
                    Err(error) => {
                        document.cancel_gesture();
                        Some((command, Err(sentence(&error.to_string()))))
                    }
                };
                workspace.editor.iter_mut().for_each(Editor::follow_subject);
                context.request_repaint();
            })
        });
    }
}
