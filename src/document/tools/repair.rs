//! Smooth, hammer, clean, mirror, and moving weights between joints.

use std::sync::Arc;

use crate::anatomy::Side;
use crate::base::{Error, JointId, Result};
use crate::document::arguments::{influence_limit, within};
use crate::document::command::{Clean, MoveWeights, Smooth};
use crate::document::{Document, Report};
use crate::paint::repair::{self, Cleaning, Reassignment};
use crate::paint::{Touches, select};

const MOST_PASSES: usize = 1000;

impl Document {
    pub(in crate::document) fn smooth(&mut self, command: &Smooth) -> Result<Report> {
        let strength = within("strength", command.strength, 0.0..=1.0)?;
        if !(1..=MOST_PASSES).contains(&command.passes) {
            return Err(Error::invalid(format!("passes must be from 1 to {MOST_PASSES}, not {}", command.passes)));
        }
        self.retouch(&[], |canvas, seen| {
            Ok(repair::smooth(canvas, &Touches::whole(canvas, strength, 1.0), seen, command.passes))
        })
    }

    pub(in crate::document) fn hammer(&mut self) -> Result<Report> {
        self.retouch(&[], |canvas, seen| Ok(repair::hammer(canvas, &Touches::whole(canvas, 1.0, 1.0), seen)))
    }

    pub(in crate::document) fn clean(&mut self, command: &Clean) -> Result<Report> {
        let &Clean { below, max_influences, cracks, strays, fill } = command;
        let most = max_influences.map_or(Ok(self.options().max_influences), influence_limit)?;
        let cleaning = Cleaning { below: within("below", below, 0.0..=1.0)?, most, cracks, strays, fill };
        let (subject, mut outcome) = (self.subject().clone(), None);
        let is_parted = select::flags(&subject.character.surface, self.parted_points());
        let mut report = self.retouch(&[], |canvas, seen| {
            let (edit, cleaned) = repair::clean(
                canvas,
                &subject.character,
                seen,
                &cleaning,
                |point| is_parted[point.index()],
                || subject.mirror_map(),
            );
            outcome = Some(cleaned);
            Ok(edit)
        })?;
        let Some(cleaned) = outcome else { return Ok(report) };
        if most != self.options().max_influences {
            self.state.options.max_influences = most;
            self.refinish_all();
        }
        let mut found = cleaned.to_string();
        let bad = subject.character.vertices_with_bad_weights;
        if bad > 0 && !std::mem::replace(&mut self.state.rewrites_bad_weights, true) {
            found = format!("{found}{}{bad} vertices with invalid numbers", if found.is_empty() { "" } else { ", " });
            report.obstacle = None;
        }
        report.summary = Some(found).filter(|found| !found.is_empty());
        self.state.joins = Arc::new(cleaned.joins);
        Ok(report)
    }

    pub(in crate::document) fn mirror(&mut self, from: Side) -> Result<Report> {
        self.need_skin()?;
        let subject = self.subject().clone();
        if !subject.mirror_map().is_symmetric() {
            return Err(Error::invalid("this character has no symmetry, so it cannot be mirrored"));
        }
        // The other side may have lost its weights, and its deform flags with them.
        let rules = self.rules();
        let twins: Vec<JointId> =
            subject.character.skeleton.joint_ids().filter(|&joint| rules.deform[rules.twin(joint).index()]).collect();
        let mut untwinned = Default::default();
        let report = self.retouch(&twins, |canvas, seen| {
            let edit;
            (edit, untwinned) = repair::mirror(canvas, &subject.character, subject.mirror_map(), seen, from);
            Ok(edit)
        })?;
        Ok(Report { summary: Some(untwinned.to_string()).filter(|told| !told.is_empty()), ..report })
    }

    pub(in crate::document) fn move_weights(&mut self, command: &MoveWeights) -> Result<Report> {
        let (from, to) = (self.find_joint(&command.from)?, self.find_joint(&command.to)?);
        let strength = within("strength", command.strength, 0.0..=1.0)?;
        if from == to {
            return Err(Error::invalid("from and to are the same joint"));
        }
        let reassignment = Reassignment { from, to, swaps: command.swap };
        self.retouch(&[to, from][..1 + usize::from(command.swap)], |canvas, seen| {
            // From a centre joint, each side's weight goes to its own twin.
            let lead = canvas.rules.partner(from).is_none().then(|| canvas.anatomy.sides[to.index()]).flatten();
            Ok(reassignment.edit(canvas, &Touches::whole(canvas, strength, 1.0).keep_to_sides(canvas, lead), seen))
        })
    }
}
