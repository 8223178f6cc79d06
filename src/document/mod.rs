//! The open character and every change to it.
//!
//! An edit is a [`Command`] given to [`Document::apply`]. The window, the subcommands and scripts
//! all go that way, so undo, scripting and tests rest on one mechanism. A command that fails
//! changes nothing.

mod arguments;
pub mod command;
mod execute;
mod gesture;
mod history;
mod layering;
mod posing;
mod project;
mod script;
mod selection;
mod snapshot;
mod state;
mod stroke;
mod subject;

use std::path::Path;
use std::sync::Arc;

pub use command::Command;
pub use posing::{ClipId, Playhead};
pub use project::{EXTENSION as PROJECT_EXTENSION, SavedCamera, SavedView, is_project_name};
pub use script::Script;
pub use snapshot::{Exported, Snapshot};
pub use state::Options;
pub use subject::Subject;

use crate::anatomy::Anatomy;
use crate::base::{Result, files};
use crate::gltf::{Outside, Source};
use crate::layers::LayerStack;
use crate::paint::Obstacle;
use crate::surface::{Character, ClusterTree, PartState, Posed, Stance};
use crate::weights::{JointRules, WeightTable};
use gesture::Gesture;
use history::History;
use snapshot::Kept;
use state::State;

pub struct Document {
    subject: Arc<Subject>,
    state: State,
    history: History,
    gesture: Option<Gesture>,
    playhead: Playhead,
    peeks_at_bind_pose: bool,
    stance: Arc<Stance>,
    tree: ClusterTree,
    kept: Kept,
    pub view: SavedView,
}

/// What came of a command.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub changed_points: usize,
    /// Why a tool changed nothing.
    pub obstacle: Option<Obstacle>,
    /// Anything else that the user should hear.
    pub remark: Option<String>,
    pub sampled_weight: Option<f32>,
}

impl Report {
    pub fn warning(&self) -> Option<String> {
        self.obstacle.map(|obstacle| format!("nothing changed: {obstacle}")).or_else(|| self.remark.clone())
    }
}

impl Document {
    /// Opens a character or a project, whichever the content says that it is.
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Self::read(files::read(path)?, &name, path.parent().map_or(Outside::Nowhere, Outside::Folder))
    }

    /// From a file that refers to no others.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        Self::read(bytes, "character.glb", Outside::Nowhere)
    }

    pub fn sample() -> Result<Self> {
        Self::read(crate::sample::glb(), "sample.glb", Outside::Nowhere)
    }

    fn read(bytes: Vec<u8>, name: &str, outside: Outside) -> Result<Self> {
        if project::is_archive(&bytes) {
            project::read(&bytes)
        } else {
            Self::new(Source::parse(bytes, outside)?, name.to_owned())
        }
    }

    fn new(source: Source, name: String) -> Result<Self> {
        let subject = Arc::new(Subject::new(source, name)?);
        let state = State::new(&subject);
        let character = &subject.character;
        Ok(Self {
            history: History::default(),
            gesture: None,
            playhead: Playhead::Rest,
            peeks_at_bind_pose: false,
            stance: Arc::new(character.stance(character.skeleton.rest.clone())),
            tree: ClusterTree::new(&character.surface, &character.weights),
            kept: Kept::Character(character.weights.clone()),
            view: SavedView::default(),
            state,
            subject,
        })
    }

    /// Runs a command as one undo step.
    pub fn apply(&mut self, command: &Command) -> Result<Report> {
        self.finish_gesture();
        if let Command::Undo {} | Command::Redo {} = command {
            return Ok(self.travel(matches!(command, Command::Undo {})));
        }
        let (state, playhead) = (self.state.clone(), self.playhead);
        let outcome = self.execute(command);
        match outcome {
            Ok(_) => self.history.record(
                command.label(),
                state,
                &self.state,
                matches!(command, Command::Pose(_)).then_some(playhead),
            ),
            Err(_) => (self.state, self.playhead) = (state, playhead),
        }
        self.restance();
        outcome
    }

    fn travel(&mut self, back: bool) -> Report {
        let before = self.state.flat.result.clone();
        let moved = self.history.travel(back, &mut self.state, &mut self.playhead);
        self.restance();
        Report {
            changed_points: self.state.flat.result.points_apart_from(&before).count(),
            remark: (!moved).then(|| format!("there is nothing to {}", if back { "undo" } else { "redo" })),
            ..Report::default()
        }
    }

    /// Whether a stroke on the active layer lands on both sides.
    pub fn is_mirroring(&self) -> bool {
        self.options().symmetry || self.layers().active_layer().mirror.is_some()
    }

    /// Starts a character with symmetry on, if its skeleton has two sides. This is a default and no
    /// edit, so a project keeps its own choice.
    pub fn mirror_if_paired(&mut self) {
        if !matches!(self.kept, Kept::Character(_)) {
            return;
        }
        let rules = &self.state.rules;
        self.state.options.symmetry = self.character().skeleton.joint_ids().any(|joint| rules.partner(joint).is_some());
    }

    pub fn subject(&self) -> &Arc<Subject> {
        &self.subject
    }

    pub fn character(&self) -> &Character {
        &self.subject.character
    }

    pub fn anatomy(&self) -> &Anatomy {
        &self.subject.anatomy
    }

    /// The final weights: what is shown, and what an export writes.
    pub fn weights(&self) -> &WeightTable {
        &self.state.flat.result
    }

    /// The weights that tools see and edit: those up to the active layer, before the influence limit.
    pub fn painted(&self) -> &WeightTable {
        &self.state.flat.seen
    }

    pub fn layers(&self) -> &LayerStack {
        &self.state.stack
    }

    /// Puts aside how a project was left: scripts start at the rest pose, on the top layer, with
    /// normalize on and symmetry off.
    pub fn start_afresh(&mut self) {
        (self.playhead, self.state.rotations) = (Playhead::Rest, Arc::default());
        self.state.options = Options { normalize: true, symmetry: false, receiver: None, ..self.state.options };
        self.edit_stack(|stack| stack.activate(stack.layers().len() - 1));
        self.restance();
    }

    pub fn rules(&self) -> &JointRules {
        &self.state.rules
    }

    pub fn options(&self) -> &Options {
        &self.state.options
    }

    pub fn part_states(&self) -> &[PartState] {
        &self.state.parts
    }

    pub fn stance(&self) -> &Arc<Stance> {
        &self.stance
    }

    /// The surface as it is shown.
    pub fn posed(&self) -> Posed<'_> {
        Posed {
            surface: &self.subject.character.surface,
            tree: &self.tree,
            weights: &self.state.flat.result,
            stance: &self.stance,
            part_states: &self.state.parts,
        }
    }

    pub fn undo_label(&self) -> Option<&'static str> {
        self.history.next_label(true)
    }

    pub fn redo_label(&self) -> Option<&'static str> {
        self.history.next_label(false)
    }

    /// The oldest undo steps are forgotten while the history takes more memory than this.
    pub fn set_history_budget(&mut self, bytes: usize) {
        self.history.budget = bytes;
    }
}
