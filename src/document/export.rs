//! Exporting, from a snapshot, so that it can run beside further edits.

use std::path::Path;
use std::sync::Arc;

use super::{Document, Subject};
use crate::base::{Error, Result};
use crate::gltf::Export;
use crate::weights::WeightTable;

#[derive(Clone)]
pub struct Snapshot {
    subject: Arc<Subject>,
    weights: WeightTable,
    painted: WeightTable,
    limit: usize,
}

#[derive(Debug)]
pub struct Exported {
    pub changed_vertices: usize,
    /// The name of the range-of-motion clip, if one was added.
    pub clip_name: Option<String>,
    pub warnings: Vec<String>,
}

impl Document {
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            subject: self.subject.clone(),
            weights: self.weights().clone(),
            painted: self.painted().clone(),
            limit: self.options().max_influences,
        }
    }

    /// Notes that a snapshot is safely on disk.
    pub fn mark_kept(&mut self, snapshot: &Snapshot) {
        self.kept = snapshot.weights.clone();
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.kept != self.state.weights
    }
}

impl Snapshot {
    pub fn is_of(&self, document: &Document) -> bool {
        Arc::ptr_eq(&self.subject, &document.subject)
    }

    pub fn to_glb(&self) -> Result<Vec<u8>> {
        self.plan(false).to_bytes()
    }

    pub fn export(&self, path: &Path) -> Result<Exported> {
        self.write(path, false)
    }

    pub fn export_with_range_of_motion(&self, path: &Path) -> Result<Exported> {
        self.write(path, true)
    }

    /// Fails if there is no range of motion to add.
    pub fn check_range_of_motion(&self) -> Result<()> {
        match self.subject.anatomy.range_of_motion.segments.is_empty() {
            true => Err(Error::invalid("it has no joint that bends its skin, so it has no range of motion")),
            false => Ok(()),
        }
    }

    fn plan(&self, with_range_of_motion: bool) -> Export<'_> {
        Export {
            source: &self.subject.source,
            character: &self.subject.character,
            weights: &self.weights,
            limit: self.limit,
            added_clip: with_range_of_motion.then_some(&self.subject.anatomy.range_of_motion.clip),
        }
    }

    fn write(&self, path: &Path, with_range_of_motion: bool) -> Result<Exported> {
        if with_range_of_motion {
            self.check_range_of_motion()?;
        }
        let written = self.plan(with_range_of_motion).to_file(path)?;
        let mut warnings = written.warnings;
        let over_limit = self.painted.rows().filter(|row| row.len() > self.limit).count();
        if over_limit > 0 {
            warnings
                .push(format!("{over_limit} points had more than {} influences, and lost their smallest", self.limit));
        }
        Ok(Exported { changed_vertices: written.changed_vertices, clip_name: written.clip_name, warnings })
    }
}
