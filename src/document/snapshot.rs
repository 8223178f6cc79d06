//! Saving and exporting, from a snapshot, so that they can run beside further edits.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::state::State;
use super::{Document, Playhead, SavedView, Subject, project};
use crate::base::{Error, PointId, Result};
use crate::gltf::Export;
use crate::weights::WeightTable;

#[derive(Clone)]
pub struct Snapshot {
    pub(super) subject: Arc<Subject>,
    pub(super) state: State,
    pub(super) playhead: Playhead,
    pub view: SavedView,
}

#[derive(Debug)]
pub struct Exported {
    pub changed_vertices: usize,
    /// The name of the range-of-motion clip, if one was added.
    pub clip_name: Option<String>,
    pub warnings: Vec<String>,
}

/// What is safely on disk.
pub(super) enum Kept {
    /// A character file, which holds the base layer's weights and nothing else.
    Character(WeightTable),
    Project(State),
    /// Recovered work, which is in none of the user's files.
    Nothing,
}

impl Document {
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { subject: self.subject.clone(), state: self.state.clone(), playhead: self.playhead, view: self.view }
    }

    pub fn mark_saved(&mut self, snapshot: &Snapshot) {
        self.kept = Kept::Project(snapshot.state.clone());
    }

    /// An export keeps the work only if there are no layers or project to keep.
    pub fn mark_exported(&mut self, snapshot: &Snapshot) {
        if snapshot.state.stack.layers().len() == 1 && !self.is_project() {
            self.kept = Kept::Character(snapshot.state.flat.result.clone());
        }
    }

    pub fn mark_unsaved(&mut self) {
        self.kept = Kept::Nothing;
    }

    /// Whether it was opened from a project, or saved as one.
    pub fn is_project(&self) -> bool {
        matches!(self.kept, Kept::Project(_))
    }

    pub fn has_unsaved_work(&self) -> bool {
        match &self.kept {
            Kept::Character(kept) => self.layers().layers().len() > 1 || kept != self.weights(),
            Kept::Project(kept) => *kept != self.state,
            Kept::Nothing => true,
        }
    }
}

impl Snapshot {
    pub fn is_of(&self, document: &Document) -> bool {
        Arc::ptr_eq(&self.subject, &document.subject)
    }

    /// Whether the document has had no edit since.
    pub fn is_current(&self, document: &Document) -> bool {
        self.is_of(document) && self.state == document.state
    }

    /// Writes a project, whatever the name ends in.
    pub fn save(&self, path: &Path) -> Result<()> {
        project::write(self, path)
    }

    pub fn to_glb(&self) -> Result<Vec<u8>> {
        self.plan(false).to_bytes()
    }

    pub fn export(&self, path: &Path) -> Result<Exported> {
        self.write(path, false)
    }

    pub fn export_with_range_of_motion(&self, path: &Path) -> Result<Exported> {
        self.check_range_of_motion()?;
        self.write(path, true)
    }

    /// Fails if there is no range of motion to add.
    pub fn check_range_of_motion(&self) -> Result<()> {
        match self.subject.anatomy.range_of_motion.is_empty() {
            true => Err(Error::invalid("it has no joint that bends its skin, so it has no range of motion")),
            false => Ok(()),
        }
    }

    fn plan(&self, with_range_of_motion: bool) -> Export<'_> {
        Export {
            source: &self.subject.source,
            character: &self.subject.character,
            weights: &self.state.flat.result,
            limit: self.state.options.max_influences,
            added_clip: with_range_of_motion.then_some(&self.subject.anatomy.range_of_motion.clip),
        }
    }

    fn write(&self, path: &Path, with_range_of_motion: bool) -> Result<Exported> {
        let written = self.plan(with_range_of_motion).to_file(path)?;
        let (stack, limit, mut warnings) = (&self.state.stack, self.state.options.max_influences, written.warnings);
        let points = (0..self.state.flat.result.point_count()).into_par_iter().map(PointId::new);
        let over_limit = points.filter(|&point| stack.composite(point, stack.layers().len()).len() > limit).count();
        if over_limit > 0 {
            warnings.push(format!("{over_limit} points had more than {limit} influences, and lost their smallest"));
        }
        if let Some(solo) = stack.solo() {
            warnings.push(format!("layer '{}' is solo, so the other layers are left out", stack.layers()[solo].name));
        }
        Ok(Exported { changed_vertices: written.changed_vertices, clip_name: written.clip_name, warnings })
    }
}
