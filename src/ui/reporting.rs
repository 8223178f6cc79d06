//! Writing the handoff report from the window.

use std::path::PathBuf;
use std::sync::Arc;

use sinew::base::Progress;
use sinew::document::{Criteria, Document, Handoff};

use super::Workspace;
use super::checking::clip_on_show;
use super::jobs::Kind;

impl Workspace {
    /// It holds what the Review tab shows, and compares as that does.
    pub(super) fn write_report(&mut self, path: PathBuf) {
        self.keep_form();
        let Some(editor) = &self.editor else { return };
        let (document, progress) = (&editor.document, Progress::default());
        let in_motion = editor.review.checks.includes_motion;
        let criteria = Criteria { in_motion, clip: clip_on_show(document), ..Criteria::default() };
        let (name, checkup, subject) = (editor.name.clone(), document.checkup(), document.subject().clone());
        let earlier_name = editor.comparison.name().to_owned();
        let version = editor.comparison.version.as_ref().map(|version| version.document.clone());
        let is_edited = *document.weights() != document.character().weights;
        self.jobs.start_with_progress(
            Kind::Write,
            format!("Writing {}", path.display()),
            progress.clone(),
            move || {
                let earlier = version.or_else(|| is_edited.then(|| Arc::new(Document::new(subject))));
                let earlier = earlier.as_deref().map(|earlier| (earlier_name.as_str(), earlier));
                let written = Handoff::check_name(&path)
                    .and_then(|()| checkup.handoff(&name, earlier, &criteria, &progress))
                    .and_then(|handoff| handoff.write(&path).map(|()| handoff.verdict));
                Box::new(move |workspace, _| match written {
                    Ok(verdict) => workspace.inform(format!("Wrote {}: {verdict}", path.display())),
                    Err(error) => {
                        workspace.show_error("Cannot write the report", format!("{}: {error}", path.display()))
                    }
                })
            },
        );
    }
}
