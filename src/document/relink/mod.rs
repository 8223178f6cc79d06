//! Moves all the work onto a changed mesh or skeleton.

mod carry;
mod matching;

use std::path::Path;

use super::transferring::{unmatched_remark, unsure_summary};
use super::{ClipId, Document, Playhead, Report, clauses};
use crate::base::{Error, Result, counted};
use matching::Matching;

impl Document {
    pub(super) fn relink(&mut self, path: &Path) -> Result<Report> {
        self.need_skin()?;
        let changed = Self::open(path)?;
        if changed.is_project() {
            return Err(Error::invalid("it is a project; relink to the changed character's own file"));
        }
        let (old, progress) = (self.state.clone(), self.progress.clone());
        let matching = Matching::new(&old, changed.state.subject, &progress.stage(0.0, 0.6))?;
        let clip = match self.playhead {
            Playhead::At(clip, time) if clip != ClipId::RangeOfMotion => Some((self.clip(clip).name.clone(), time)),
            _ => None,
        };
        let mut remarks = Vec::from_iter(self.carry_over(&old, &matching, &progress.stage(0.6, 1.0))?);
        if let Some((name, time)) = clip {
            self.playhead = self.playhead_at(Some(&name), time);
        }
        self.view.active_joint =
            self.view.active_joint.and_then(|joint| matching.joints.heirs.get(joint.index()).copied()?);

        let surface = &matching.subject.character.surface;
        let skinned = || surface.point_ids().filter(|&point| surface.is_skinned(point));
        let unchanged = skinned().filter(|&point| matching.origin(point).is_some()).count();
        let unsure = self.mark_unsure(|point| matching.is_doubtful(point));
        let lost = matching
            .joints
            .unmatched()
            .filter(|joint| old.stack.layers().iter().any(|layer| layer.joints.contains(joint)));
        remarks.extend(unmatched_remark(
            &lost.map(|joint| old.subject.character.skeleton.joint(joint).name.as_str()).collect::<Vec<_>>(),
        ));
        let moved = format!(
            "moved {}; {unchanged} of {} points are unchanged",
            counted(old.stack.layers().len(), "layer"),
            skinned().count()
        );
        Ok(Report {
            summary: clauses(std::iter::once(moved).chain(unsure_summary(unsure))),
            remark: clauses(remarks),
            ..Report::default()
        })
    }
}
