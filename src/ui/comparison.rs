//! Before and after: the weights on show, held against the character's own or another version's.

use std::path::PathBuf;
use std::sync::Arc;

use sinew::base::Progress;
use sinew::document::{Document, Subject};
use sinew::weights::WeightTable;

use super::Workspace;
use super::jobs::Kind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shown {
    #[default]
    After,
    Before,
    SideBySide,
}

#[derive(Default)]
pub struct Comparison {
    pub shown: Shown,
    /// None for the weights that the character came with.
    pub version: Option<Version>,
    /// The most influences that either of the two has at a point.
    pub limit: usize,
}

pub struct Version {
    pub name: String,
    pub document: Arc<Document>,
    weights: WeightTable,
}

impl Comparison {
    pub fn of(subject: &Subject) -> Self {
        Self { limit: subject.most_influences, ..Self::default() }
    }

    pub fn name(&self) -> &str {
        self.version.as_ref().map_or("the original", |version| &version.name)
    }

    pub fn weights<'a>(&'a self, subject: &'a Subject) -> &'a WeightTable {
        self.version.as_ref().map_or(&subject.character.weights, |version| &version.weights)
    }

    pub fn toggle(&mut self, shown: Shown) {
        self.shown = if self.shown == shown { Shown::After } else { shown };
    }
}

impl Workspace {
    pub(super) fn compare_with(&mut self, path: PathBuf) {
        let Some(subject) = self.editor.as_ref().map(|editor| editor.document.subject().clone()) else { return };
        self.jobs.cancel(Kind::Compare);
        let progress = Progress::default();
        self.jobs.start_with_progress(
            Kind::Compare,
            format!("Reading {}", path.display()),
            progress.clone(),
            move || {
                let weights = Document::open(&path)
                    .and_then(|other| Ok((subject.weights_from(&other, &progress)?, Arc::new(other))));
                Box::new(move |workspace, _| match (workspace.editor_of(&subject), weights) {
                    (Some(editor), Ok((weights, document))) => {
                        let name = path.file_name().unwrap_or_default().display().to_string();
                        let limit = weights.rows().map(<[_]>::len).fold(editor.comparison.limit, usize::max);
                        let version = Some(Version { name, document, weights });
                        editor.comparison = Comparison { shown: Shown::SideBySide, version, limit };
                    }
                    (_, Err(error)) => workspace.show_error("Cannot compare", format!("{}: {error}", path.display())),
                    (None, _) => {}
                })
            },
        );
    }
}
