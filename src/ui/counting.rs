//! Keeps the statistics and the table true of the document while they are on show.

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
            self.count("Filling the table", || sheet.made_again(basis), |editor, sheet| editor.table.sheet = sheet);
        }
        let Some(editor) = self.editor.as_mut().filter(|editor| editor.side.shows_statistics()) else { return };
        let weights = editor.document.weights();
        if editor.side.statistics.of.replace(weights.clone()).is_none_or(|counted| counted != *weights) {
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
            Box::new(move |workspace, _| {
                if let Some(editor) = workspace.editor_of(&subject) {
                    keep(editor, counted);
                }
            })
        });
    }
}
