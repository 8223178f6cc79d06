//! Carries out Fix, which lands on a new top layer.

use std::sync::Arc;

use super::arguments::influence_limit;
use super::command::Fix;
use super::hiding::all_shown;
use super::{Document, Report};
use crate::base::{Context, Error, JointId, PointId, Result, names};
use crate::paint::{Canvas, Obstacle, Touches, cover};
use crate::review::{self, Finding, Kind, Limits, Repair, Severity};
use crate::surface::Posed;
use crate::weights::row;

impl Document {
    pub(super) fn fix(&mut self, command: &Fix) -> Result<Report> {
        self.need_skin()?;
        let limits = Limits { influences: command.max_influences.map(influence_limit).transpose()?, joints: None };
        let checkup = self.checkup();
        let planned = checkup.with_case(limits, false, |case| {
            let findings = checkup.with_waivers(review::check(case));
            let chosen = choose(&findings, command)?;
            let repair = (!chosen.is_empty()).then(|| review::repair(case, &chosen));
            Result::Ok((chosen.into_iter().cloned().collect::<Vec<_>>(), repair))
        });
        let (chosen, Some(repair)) = planned?? else {
            let reason = if command.warnings { "the check finds nothing" } else { "there is no error to repair" };
            return Ok(Report::nothing_to_do(reason));
        };
        let report = self.on_new_layer("Fix", |document| document.take_repair(&repair))?;
        if report.obstacle.is_none() {
            let is_closed = |group: &&Vec<PointId>| {
                group
                    .iter()
                    .all(|&point| row::difference(self.weights().row(point), self.weights().row(group[0])) < 1e-5)
            };
            self.state.joins = Arc::new(self.state.joins.with(repair.joined.iter().filter(is_closed).cloned()));
            self.state.rewrites_bad_weights |= chosen.iter().any(|finding| finding.kind == Kind::Sum);
        }
        let left = self.checkup().findings(limits)?;
        let remains = |old: &&Finding| {
            let overlaps = |new: &Finding| new.points.iter().any(|point| old.points.binary_search(point).is_ok());
            left.iter().any(|new| new.kind == old.kind && new.severity >= old.severity && overlaps(new))
        };
        let remaining: Vec<&str> = chosen.iter().filter(remains).map(|finding| finding.id.as_str()).collect();
        Ok(Report {
            summary: Some(format!("{} of {} findings repaired", chosen.len() - remaining.len(), chosen.len())),
            remark: (!remaining.is_empty())
                .then(|| format!("not wholly repaired: {}", names::some_of(remaining.into_iter()))),
            ..report
        })
    }

    fn take_repair(&mut self, repair: &Repair) -> Result<Report> {
        // A joint whose weight had all gone to its twin has lost its deform flag with it.
        let rules = self.rules();
        let is_bereft = |&joint: &JointId| {
            !rules.deform[joint.index()] && !rules.is_locked(joint) && self.anatomy().areas[joint.index()] == 0.0
        };
        let receivers: Vec<JointId> = row::joints_of(repair.rows.rows()).filter(is_bereft).collect();
        self.retouch(&receivers, |canvas, seen| {
            let posed = Posed { part_states: &all_shown(canvas.posed.part_states), hidden: None, ..canvas.posed };
            let canvas = Canvas { posed, mirror: None, selection: None, ..*canvas };
            let mut edit = cover(&canvas, &Touches::whole(&canvas, 1.0, 1.0), seen, &repair.rows);
            if edit.obstacle == Obstacle::AlreadyThere {
                edit.obstacle = match repair.rows.filled_points().any(|point| posed.is_locked(point)) {
                    true => Obstacle::LockedPart,
                    false => Obstacle::NothingToDo("only locked joints, or no weights at all, are there to work with"),
                };
            }
            Ok(edit)
        })
    }
}

fn choose<'a>(findings: &'a [Finding], command: &Fix) -> Result<Vec<&'a Finding>> {
    let mut named = Vec::new();
    for id in command.findings.iter().flatten() {
        if Kind::of_id(id).is_some_and(Kind::needs_motion) {
            return Err(Error::invalid(format!("{id} is found in motion, and has no repair but painting")));
        }
        let place = names::find("finding", id, findings.iter().map(|finding| finding.id.as_str())).at(|| "findings")?;
        named.push(&findings[place].id);
    }
    let is_chosen = |finding: &&Finding| {
        let is_named =
            command.findings.as_ref().map_or(finding.is_open(Severity::Error), |_| named.contains(&&finding.id));
        is_named || command.warnings && finding.severity == Severity::Warning && finding.waiver.is_none()
    };
    Ok(findings.iter().filter(is_chosen).collect())
}
