//! Saving and exporting, from a snapshot, so that they can run beside further edits.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::state::State;
use super::{Document, Playhead, SavedView, project, weights_file};
use crate::base::{Error, PointId, Result};
use crate::gltf::{Export, Source};
use crate::weights::{Statistics, WeightTable};

#[derive(Clone)]
pub struct Snapshot {
    identity: Arc<()>,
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
    /// A character file, which holds this source with these weights and nothing else.
    Character(Arc<Source>, WeightTable),
    Project(Box<State>),
    /// Recovered work, which is in none of the user's files.
    Nothing,
}

impl Document {
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            identity: self.identity.clone(),
            state: self.state.clone(),
            playhead: self.playhead,
            view: self.view,
        }
    }

    pub fn mark_saved(&mut self, snapshot: &Snapshot) {
        self.kept = Kept::Project(Box::new(snapshot.state.clone()));
    }

    /// An export keeps the work only if there is no project, and nothing that needs one.
    pub fn mark_exported(&mut self, snapshot: &Snapshot) {
        if !snapshot.state.needs_project() && !self.is_project() {
            self.kept = Kept::Character(snapshot.state.subject.source.clone(), snapshot.state.flat.result.clone());
        }
    }

    pub fn mark_unsaved(&mut self) {
        self.kept = Kept::Nothing;
    }

    /// Whether it was opened from a project, or saved as one.
    pub fn is_project(&self) -> bool {
        matches!(self.kept, Kept::Project(_))
    }

    pub fn needs_project(&self) -> bool {
        self.is_project() || self.state.needs_project()
    }

    pub fn has_unsaved_work(&self) -> bool {
        match &self.kept {
            Kept::Character(source, kept) => {
                self.state.needs_project() || !Arc::ptr_eq(source, &self.subject().source) || kept != self.weights()
            }
            Kept::Project(kept) => **kept != self.state,
            Kept::Nothing => true,
        }
    }
}

impl State {
    /// Whether it holds work that an export would not keep.
    fn needs_project(&self) -> bool {
        self.stack.layers().len() > 1
            || !self.remarks.is_empty()
            || self.added_clips.iter().any(|added| added.keys.is_some())
    }
}

impl Snapshot {
    pub fn is_of(&self, document: &Document) -> bool {
        Arc::ptr_eq(&self.identity, &document.identity)
    }

    /// Whether the document has had no edit since.
    pub fn is_current(&self, document: &Document) -> bool {
        self.is_of(document) && self.state == document.state
    }

    /// Of the final weights of the skinned points.
    pub fn statistics(&self) -> Statistics {
        self.state.statistics()
    }

    /// Writes a project, whatever the name ends in.
    pub fn save(&self, path: &Path) -> Result<()> {
        project::write(self, path)
    }

    pub fn to_glb(&self) -> Result<Vec<u8>> {
        self.plan(false).to_bytes()
    }

    /// Writes the character, or its weights alone if the name ends in `.json`.
    pub fn export(&self, path: &Path) -> Result<Exported> {
        if weights_file::is_json_name(path) { self.export_weights(path) } else { self.write(path, false) }
    }

    /// Writes a weights file, whatever the name ends in.
    pub fn export_weights(&self, path: &Path) -> Result<Exported> {
        let (character, weights) = (&self.state.subject.character, &self.state.flat.result);
        weights_file::write(character, weights, path)?;
        let vertices = character.surface.pool_owners().flat_map(|part| &character.surface.pools[part.pool].points);
        let changed_vertices = vertices.filter(|&&point| weights.row(point) != character.weights.row(point)).count();
        Ok(Exported { changed_vertices, clip_name: None, warnings: self.warnings() })
    }

    pub fn export_with_range_of_motion(&self, path: &Path) -> Result<Exported> {
        self.check_range_of_motion()?;
        self.write(path, true)
    }

    /// Fails if there is no range of motion to add.
    pub fn check_range_of_motion(&self) -> Result<()> {
        match self.state.subject.anatomy.range_of_motion.is_empty() {
            true => Err(Error::invalid("it has no joint that bends its skin, so it has no range of motion")),
            false => Ok(()),
        }
    }

    fn plan(&self, with_range_of_motion: bool) -> Export<'_> {
        Export {
            source: &self.state.subject.source,
            character: &self.state.subject.character,
            weights: &self.state.flat.result,
            limit: self.state.options.max_influences,
            rewritten: if self.state.rewrites_bad_weights {
                &self.state.subject.character.points_with_bad_weights
            } else {
                &[]
            },
            added_clip: with_range_of_motion.then(|| self.state.range_of_motion()),
        }
    }

    fn write(&self, path: &Path, with_range_of_motion: bool) -> Result<Exported> {
        let written = self.plan(with_range_of_motion).to_file(path, self.state.subject.path.as_deref())?;
        Ok(Exported {
            changed_vertices: written.changed_vertices,
            clip_name: written.clip_name,
            warnings: [written.warnings, self.warnings()].concat(),
        })
    }

    /// What of the painted work the final weights leave out.
    fn warnings(&self) -> Vec<String> {
        let (stack, limit, mut warnings) = (&self.state.stack, self.state.options.max_influences, Vec::new());
        let points = (0..self.state.flat.result.point_count()).into_par_iter().map(PointId::new);
        let over_limit = points.filter(|&point| stack.composite(point, stack.layers().len()).len() > limit).count();
        if over_limit > 0 {
            warnings.push(format!("{over_limit} points had more than {limit} influences, and lost their smallest"));
        }
        if let Some(solo) = stack.solo() {
            warnings.push(format!("layer '{}' is solo, so the other layers are left out", stack.layers()[solo].name));
        }
        warnings
    }
}
