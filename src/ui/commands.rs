//! What each verb asks of the view, or the command that it stands for.

use std::f32::consts::FRAC_PI_2;

use sinew::base::least;
use sinew::document::command::{
    CopyWeights, Hide, KeyPose, Lock, MirrorPose, MoveLayer, NamedLayer, SelectWeight, SetOptions, Steps,
};
use sinew::document::{ClipId, Command, Playhead};
use sinew::review::Severity;

use super::Verb;
use super::comparison::Shown;
use super::editor::Editor;
use super::form_kinds::FormKind;

impl Editor {
    /// Whether a verb makes sense just now.
    pub fn can(&self, verb: Verb) -> bool {
        let (active, count) = (self.document.layers().active(), self.document.layers().layers().len());
        match verb {
            Verb::DeleteLayer | Verb::MergeDown | Verb::TogglePaintMask => active > 0,
            Verb::RaiseLayer => active > 0 && active + 1 < count,
            Verb::LowerLayer => active > 1,
            Verb::SelectNone
            | Verb::GrowSelection
            | Verb::ShrinkSelection
            | Verb::SelectConnected
            | Verb::Hammer
            | Verb::Start(FormKind::Soften) => self.document.selection().is_some() || self.running_command().is_some(),
            Verb::PasteWeights => self.document.has_copied_weights(),
            Verb::SelectJoint | Verb::HideJoint | Verb::IsolateJoint | Verb::RemoveJoint | Verb::CentreJoint => {
                self.active.is_some()
            }
            Verb::SaveProfile(_)
            | Verb::Retarget
            | Verb::TakePoseAsRest
            | Verb::Start(FormKind::Twist | FormKind::Helper | FormKind::Repose) => {
                self.document.character().has_skin()
            }
            Verb::Waive => self.chosen_finding().is_some_and(|finding| finding.waiver.is_none()),
            Verb::RepairErrors => {
                self.review.checks.findings.iter().any(|it| it.is_open(Severity::Error) && it.is_repairable)
            }
            _ => true,
        }
    }

    /// Does what a verb asks of the view, and gives what it asks of the document.
    pub(super) fn perform(&mut self, verb: Verb) -> Option<Command> {
        let options = *self.document.options();
        let lock = |joints, locked, only| Some(Command::Lock(Lock { joints, locked, only }));
        let selected = self.selected.iter().map(|&joint| self.joint_name(joint)).collect();
        match verb {
            _ if !self.can(verb) => {}
            Verb::SelectAll => return Some(Command::SelectAll {}),
            Verb::SelectNone => return Some(Command::SelectNone {}),
            Verb::InvertSelection => return Some(Command::InvertSelection {}),
            Verb::AddLayer => return Some(Command::AddLayer(NamedLayer::default())),
            Verb::DuplicateLayer => return Some(Command::DuplicateLayer(NamedLayer::default())),
            Verb::MergeDown => return Some(Command::MergeDown(NamedLayer::default())),
            Verb::DeleteLayer => return Some(Command::DeleteLayer(NamedLayer::default())),
            Verb::RaiseLayer => {
                return Some(Command::MoveLayer(MoveLayer { name: None, to: self.document.layers().active() + 1 }));
            }
            Verb::LowerLayer => {
                return Some(Command::MoveLayer(MoveLayer { name: None, to: self.document.layers().active() - 1 }));
            }
            Verb::Undo => return Some(Command::Undo {}),
            Verb::Redo => return Some(Command::Redo {}),
            Verb::ToggleNormalize => {
                return Some(Command::Options(SetOptions {
                    normalize: Some(!options.normalize),
                    ..Default::default()
                }));
            }
            Verb::ToggleMirror => {
                return Some(Command::Options(SetOptions { symmetry: Some(!options.symmetry), ..Default::default() }));
            }
            Verb::ToggleLock => return lock(selected, !self.document.rules().is_locked(self.active?), false),
            Verb::LockOthers => return lock(selected, false, true),
            Verb::UnlockAll => return lock(Vec::new(), true, true),
            Verb::GrowSelection => return Some(Command::GrowSelection(Steps::default())),
            Verb::ShrinkSelection => return Some(Command::ShrinkSelection(Steps::default())),
            Verb::SelectConnected => return Some(Command::SelectConnected {}),
            Verb::SelectJoint => {
                return Some(Command::SelectWeight(SelectWeight {
                    joint: self.active_name()?,
                    min: None,
                    max: 1.0,
                    mode: Default::default(),
                }));
            }
            Verb::Hide | Verb::Isolate => {
                return Some(Command::Hide(Hide { isolate: verb == Verb::Isolate, ..Default::default() }));
            }
            Verb::HideJoint | Verb::IsolateJoint => {
                return Some(Command::Hide(Hide {
                    joints: selected,
                    isolate: verb == Verb::IsolateJoint,
                    ..Default::default()
                }));
            }
            Verb::ShowAll => return Some(Command::Reveal {}),
            Verb::CopyWeights => {
                let under_pointer = self.pointer.hit.filter(|_| self.document.selection().is_none());
                return Some(Command::CopyWeights(CopyWeights { point: under_pointer.map(|hit| hit.position) }));
            }
            Verb::PasteWeights => return Some(Command::PasteWeights {}),
            Verb::MirrorPose(from) => return Some(Command::MirrorPose(MirrorPose { from })),
            Verb::AddKey => {
                self.playback.is_playing = false;
                return Some(Command::KeyPose(KeyPose { clip: self.keyed_clip(), time: None }));
            }
            Verb::ResetPose if self.document.is_posed_by_hand() => return Some(Command::ResetPose {}),
            Verb::ResetPose => self.rewind(),
            Verb::Parent => self.activate(self.document.anatomy().parents[self.active?.index()]?),
            Verb::Child => {
                let (joint, anatomy) = (self.active?, self.document.anatomy());
                let tail = self.bone(joint)[1];
                self.activate(least(anatomy.children(joint), |&child| self.bone(child)[0].distance(tail))?);
            }
            Verb::ToggleMotionCheck => {
                self.review.checks.includes_motion ^= true;
                self.side.show_review();
            }
            Verb::Flip => self.comparison.toggle(Shown::Before),
            Verb::SideBySide => self.comparison.toggle(Shown::SideBySide),
            Verb::CompareWithOriginal => self.comparison.version = None,
            Verb::Play => self.set_playing(!self.playback.is_playing),
            Verb::PlayJoint => self.toggle_joint_loop(),
            Verb::StepBack => self.step(-1.0),
            Verb::StepForward => self.step(1.0),
            Verb::Front => self.viewpoint.look_from(0.0, 0.0),
            Verb::Side => self.viewpoint.look_from(FRAC_PI_2, 0.0),
            Verb::Top => self.viewpoint.look_from(0.0, FRAC_PI_2),
            Verb::ToggleOrthographic => self.viewpoint.is_orthographic ^= true,
            Verb::FrameJoint => self.viewpoint.to_frame = Some(self.joint_bounds(self.active?)),
            Verb::FrameAll => self.viewpoint.to_frame = Some(super::camera::shown_bounds(&self.document)),
            _ => {}
        }
        None
    }

    /// The name of the clip on show, if it is one of the user's own keys.
    fn keyed_clip(&self) -> Option<String> {
        let Playhead::At(ClipId::Added(place), _) = self.document.playhead() else { return None };
        let added = &self.document.added_clips()[place];
        added.keys.as_ref().map(|_| added.clip.name.clone())
    }

    fn rewind(&mut self) {
        if let Playhead::At(clip, _) = self.document.playhead() {
            self.playback.is_playing = false;
            self.document.seek(Playhead::At(clip, 0.0));
        }
    }

    fn toggle_joint_loop(&mut self) {
        self.playback.keeps_to_joint ^= true;
        if self.playback.keeps_to_joint && !self.document.anatomy().range_of_motion.is_empty() {
            if !matches!(self.document.playhead(), Playhead::At(ClipId::RangeOfMotion, _)) {
                self.document.seek(Playhead::At(ClipId::RangeOfMotion, 0.0));
            }
            self.playback.loops = true;
            self.set_playing(true);
        }
    }
}
