//! Keeps the statistics and the table true of the document while they are on show.

use sinew::base::discard;
use sinew::weights::WeightTable;

use super::Workspace;
use super::editor::Editor;
use super::jobs::{Finish, Kind};

impl Workspace {
    /// Both walk the whole mesh, which a stroke must not wait for.
    pub(super) fn keep_counting(&mut self) {
        let Some(editor) = &mut self.editor else { return };
        // Asked in any case, since it empties the sheet of another subject.
        let basis = self.settings.shows_table.then(|| editor.table.sheet.newer_basis(&editor.document)).flatten();
        if self.jobs.is_running(Kind::Count) || editor.is_mid_edit() && editor.is_dense() {
            return;
        }
        if let Some(basis) = basis {
            let sheet = editor.table.sheet.clone();
            self.count(
                "Filling the table",
                || sheet.made_again(basis),
                |editor, sheet| discard(std::mem::replace(&mut editor.table.sheet, sheet)),
            );
        }
        let Some(editor) = self.editor.as_mut().filter(|editor| editor.side.shows_statistics()) else { return };
        let weights = editor.document.weights();
        let counted = editor.side.statistics.of.replace(weights.clone());
        // Not by value: that would read every row of a table that was made anew.
        let is_same = |counted: &WeightTable| {
            counted.point_count() == weights.point_count() && counted.chunks_apart_from(weights).is_empty()
        };
        if !counted.as_ref().is_some_and(is_same) {
            discard(counted);
            let snapshot = editor.document.snapshot();
            self.count("Counting", move || snapshot.statistics(), |editor, new| editor.side.statistics.counted = new);
        }
    }

    /// At once, or on a dense mesh as a job.
    fn count<T: Send + 'static>(
        &mut self,
        label: &str,
        work: impl FnOnce() -> T + Send + 'static,
        keep: fn(&mut Editor, T),
    ) {
        let Some(editor) = &mut self.editor else { return };
        if !editor.is_dense() {
            return keep(editor, work());
        }
        let subject = editor.document.subject().clone();
        self.jobs.start(Kind::Count, label.to_owned(), move || -> Finish {
            let counted = work();
            Box::new(move |workspace, _| match workspace.editor_of(&subject) {
                Some(editor) => keep(editor, counted),
                None => discard((subject, counted)),
            })
        });
    }
}
