//! Keeps the findings true of the document, by checking it again in the background after each edit.

use sinew::base::{Progress, discard};
use sinew::document::{Checkup, ClipId, Document, Playhead};
use sinew::review::{Finding, Limits, Severity, motion};
use sinew::weights::Field;

use super::jobs::{Finish, Kind};
use super::workspace::sentence;
use super::{Shading, Workspace};

#[derive(Default)]
pub struct Checks {
    still: Option<(Checkup, Vec<Finding>)>,
    /// With the name of its clip, or None for the range of motion.
    moving: Option<(Checkup, Option<String>, Vec<Finding>)>,
    covered: Option<(Checkup, Field)>,
    /// Worst first, and the waived ones last.
    pub findings: Vec<Finding>,
    /// Why the last check failed.
    pub failure: Option<String>,
    /// Whether to play the clip on show too.
    pub includes_motion: bool,
}

impl Checks {
    /// Whether the findings are those of the document as it is.
    pub fn is_current(&self, document: &Document) -> bool {
        self.still.as_ref().is_some_and(|(checked, _)| checked.finds_the_same(document)) && !self.lacks_motion(document)
    }

    pub fn has_checked(&self) -> bool {
        self.still.is_some()
    }

    pub fn open(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity && finding.waiver.is_none()).count()
    }

    pub fn covered(&self) -> Option<&Field> {
        self.covered.as_ref().map(|(_, points)| points)
    }

    /// Points and joints mean nothing on another subject.
    pub fn forget(&mut self) {
        discard(std::mem::replace(self, Self { includes_motion: self.includes_motion, ..Self::default() }));
    }

    fn lacks_motion(&self, document: &Document) -> bool {
        let is_known = |(checked, clip, _): &(Checkup, Option<String>, _)| {
            checked.finds_the_same(document) && checked.shows_the_same(document) && *clip == clip_on_show(document)
        };
        self.includes_motion && !self.moving.as_ref().is_some_and(is_known)
    }

    fn take(&mut self, found: sinew::base::Result<Vec<Finding>>) -> Vec<Finding> {
        self.failure = found.as_ref().err().map(|error| sentence(&error.to_string()));
        found.unwrap_or_default()
    }

    fn list(&mut self, document: &Document) {
        let still = self.still.iter().flat_map(|(_, found)| found);
        let moving = self.moving.iter().flat_map(|(.., found)| found);
        let listed = motion::shortlist(still.chain(moving).cloned().collect(), document.anatomy());
        discard(std::mem::replace(&mut self.findings, listed));
        self.findings.sort_by_key(|finding| finding.waiver.is_some());
    }
}

pub fn clip_on_show(document: &Document) -> Option<String> {
    match document.playhead() {
        Playhead::At(clip, _) if clip != ClipId::RangeOfMotion => Some(document.clip(clip).name.clone()),
        _ => None,
    }
}

impl Workspace {
    /// One check runs at a time, and never on a stroke or a preview that is still open.
    pub(super) fn keep_checking(&mut self) {
        let Some(editor) = self.editor.as_mut() else { return };
        let is_mid_edit = editor.is_mid_edit();
        let (checks, document) = (&mut editor.review.checks, &editor.document);
        if checks.moving.take_if(|_| !checks.includes_motion).is_some() {
            checks.list(document);
        }
        if self.jobs.is_running(Kind::Check) || is_mid_edit || document.is_previewing() {
            return;
        }
        let lacks_cover = !checks.covered.as_ref().is_some_and(|(checked, _)| checked.shows_the_same(document));
        if self.settings.shading == Shading::Poke && lacks_cover {
            self.check(
                |checkup, _| checkup.covered_points(),
                |checks, checkup, points| discard(checks.covered.replace((checkup, points))),
            );
        } else if !checks.still.as_ref().is_some_and(|(checked, _)| checked.finds_the_same(document)) {
            self.check(
                |checkup, _| checkup.findings(Limits::default()),
                |checks, checkup, found| {
                    let found = checks.take(found);
                    discard(checks.still.replace((checkup, found)));
                },
            );
        } else if checks.lacks_motion(document) {
            let (clip, name) = (clip_on_show(document), clip_on_show(document));
            self.check(
                move |checkup, progress| checkup.motion_findings(clip.as_deref(), progress),
                move |checks, checkup, found| {
                    let found = checks.take(found);
                    discard(checks.moving.replace((checkup, name, found)));
                },
            );
        }
    }

    fn check<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Checkup, &Progress) -> T + Send + 'static,
        keep: impl FnOnce(&mut Checks, Checkup, T) + Send + 'static,
    ) {
        let Some(document) = self.editor.as_ref().map(|editor| &editor.document) else { return };
        let (checkup, subject, progress) = (document.checkup(), document.subject().clone(), Progress::default());
        self.jobs.start_with_progress(Kind::Check, "The check".to_owned(), progress.clone(), move || -> Finish {
            let found = work(&checkup, &progress);
            Box::new(move |workspace, _| {
                let Some(editor) = workspace.editor_of(&subject) else { return discard((subject, checkup, found)) };
                keep(&mut editor.review.checks, checkup, found);
                editor.review.checks.list(&editor.document);
            })
        });
    }
}
