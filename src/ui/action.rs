//! What panels and keys ask for, and how it is carried out.

use std::f32::consts::FRAC_PI_2;
use std::path::PathBuf;

use sinew::base::JointId;
use sinew::base::geometry::least;
use sinew::document::command::{Lock, MoveLayer, NamedLayer, SetOptions, SetParts};
use sinew::document::{ClipId, Command, Playhead};

use super::dialogs::Dialog;
use super::editor::Editor;
use super::files::{Departure, Purpose};
use super::{Shading, Verb, Workspace, viewport};

const RADIUS_STEP: f32 = 1.15;

#[derive(Clone, Debug)]
pub enum Action {
    Do(Verb),
    Apply(Command),
    /// Shows a command while a control is dragged; the drag ends as one undo step.
    Preview(Command),
    FinishPreview,
    Activate(JointId),
    /// Adds a joint to the tree's selection, or takes it out.
    ToggleSelected(JointId),
    Seek(Playhead),
    Chose(Purpose, PathBuf),
    /// Goes ahead although work is unsaved.
    Discard(Departure),
    /// Exports, and then goes ahead.
    ExportBefore(Departure),
    SaveBefore(Departure),
    /// Writes although the file has changed on disk.
    Overwrite(Purpose, PathBuf),
    AskForPath(Purpose),
    Recover,
}

impl Workspace {
    pub(super) fn act(&mut self, action: Action) {
        match (action, &mut self.editor) {
            (Action::Do(verb), _) => self.perform(verb),
            (Action::Apply(command), _) => self.apply(&command),
            (Action::Chose(purpose, path), _) => self.use_path(purpose, path),
            (Action::Discard(departure), _) => self.depart(departure),
            (Action::ExportBefore(departure), _) => self.export(Some(departure)),
            (Action::SaveBefore(departure), _) => self.save(Some(departure)),
            (Action::Overwrite(purpose, path), _) => self.write(purpose, path),
            (Action::AskForPath(purpose), _) => self.ask_for_path(purpose),
            (Action::Recover, _) => self.ask_to_depart(Departure::Recover),
            // A field that loses the focus to a stroke must not end that stroke.
            (Action::Preview(_) | Action::FinishPreview, Some(editor)) if !editor.pointer.is_idle() => {}
            (Action::Preview(command), Some(editor)) => {
                let outcome = editor.document.preview(&command);
                self.tell(outcome.map(|()| Default::default()));
            }
            (Action::FinishPreview, Some(editor)) => drop(editor.document.finish_gesture()),
            (Action::Activate(joint), Some(editor)) => editor.activate(joint),
            (Action::ToggleSelected(joint), Some(editor)) => {
                if editor.active != Some(joint) && !editor.selected.remove(&joint) {
                    editor.selected.insert(joint);
                }
            }
            (Action::Seek(playhead), Some(editor)) => editor.document.seek(playhead),
            (_, None) => {}
        }
    }

    pub fn perform(&mut self, verb: Verb) {
        let settings = &mut self.settings;
        match verb {
            Verb::Open => self.ask_for_path(Purpose::Open),
            Verb::OpenSample => self.ask_to_depart(Departure::Sample),
            Verb::Quit => self.ask_to_depart(Departure::Quit),
            Verb::Keys => self.dialog = Some(Dialog::Keys),
            _ if self.editor.is_none() => {}
            Verb::Save => self.save(None),
            Verb::SaveAs => self.ask_for_path(Purpose::Save(None)),
            Verb::TogglePaintMask if self.editor.as_ref().is_some_and(|editor| editor.can(verb)) => {
                settings.paints_mask ^= true;
                settings.shading = if settings.paints_mask { Shading::LayerMask } else { Shading::Heat };
            }
            Verb::Export => self.export(None),
            Verb::ExportAs => self.ask_for_path(Purpose::Export(None)),
            Verb::ExportWithRangeOfMotion => self.ask_for_path(Purpose::ExportWithRangeOfMotion),
            Verb::Use(tool) => settings.tool = tool,
            Verb::Shrink => settings.set_radius((settings.radius / RADIUS_STEP).floor()),
            Verb::Grow => settings.set_radius((settings.radius * RADIUS_STEP).ceil()),
            Verb::ToggleWireframe => settings.wireframe ^= true,
            Verb::ToggleBones => settings.bones ^= true,
            Verb::ToggleZeroIsBlack => settings.zero_is_black ^= true,
            Verb::Adjust(_) | Verb::Rotate | Verb::SampleWeight => viewport::perform(self, verb),
            _ => {
                if let Some(command) = self.editor.as_mut().and_then(|editor| editor.perform(verb)) {
                    self.apply(&command);
                }
            }
        }
    }

    /// Whether a verb that switches something has it on.
    pub(super) fn is_on(&self, verb: Verb) -> Option<bool> {
        let editor = self.editor.as_ref()?;
        Some(match verb {
            Verb::ToggleNormalize => editor.document.options().normalize,
            Verb::ToggleMirror => editor.document.options().symmetry,
            Verb::ToggleOrthographic => editor.rig.is_orthographic,
            Verb::TogglePaintMask => editor.paints_mask(&self.settings),
            Verb::ToggleWireframe => self.settings.wireframe,
            Verb::ToggleBones => self.settings.bones,
            Verb::ToggleZeroIsBlack => self.settings.zero_is_black,
            _ => return None,
        })
    }
}

impl Editor {
    /// Whether a verb makes sense just now.
    pub fn can(&self, verb: Verb) -> bool {
        let (active, count) = (self.document.layers().active(), self.document.layers().layers().len());
        match verb {
            Verb::DeleteLayer | Verb::MergeDown | Verb::TogglePaintMask => active > 0,
            Verb::RaiseLayer => active > 0 && active + 1 < count,
            Verb::LowerLayer => active > 1,
            Verb::SelectNone => self.document.selection().is_some(),
            _ => true,
        }
    }

    /// Does what a verb asks of the view, and gives what it asks of the document.
    fn perform(&mut self, verb: Verb) -> Option<Command> {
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
            Verb::ShowAllParts => {
                let parts = self.document.character().surface.parts.iter().map(|part| part.name.clone()).collect();
                return Some(Command::SetParts(SetParts { parts, hidden: Some(false), ..Default::default() }));
            }
            Verb::ResetPose if self.document.has_rotations() => return Some(Command::ResetPose {}),
            Verb::ResetPose => self.rewind(),
            Verb::Parent => self.activate(self.document.anatomy().parents[self.active?.index()]?),
            Verb::Child => {
                let (joint, anatomy) = (self.active?, self.document.anatomy());
                let tail = self.bone(joint)[1];
                self.activate(least(anatomy.children(joint), |&child| self.bone(child)[0].distance(tail))?);
            }
            Verb::Play => self.set_playing(!self.playback.is_playing),
            Verb::PlayJoint => self.toggle_joint_loop(),
            Verb::StepBack => self.step(-1.0),
            Verb::StepForward => self.step(1.0),
            Verb::Front => self.rig.look_from(0.0, 0.0),
            Verb::Side => self.rig.look_from(FRAC_PI_2, 0.0),
            Verb::Top => self.rig.look_from(0.0, FRAC_PI_2),
            Verb::ToggleOrthographic => self.rig.is_orthographic ^= true,
            Verb::FrameJoint => self.rig.to_frame = Some(self.joint_bounds(self.active?)),
            Verb::FrameAll => self.rig.to_frame = Some(self.document.posed().bounds(false)),
            _ => {}
        }
        None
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
