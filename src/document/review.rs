//! Checks the document, and carries out Fix, which lands on a new top layer.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Deserialize;

use super::arguments::influence_limit;
use super::{Document, Report, Snapshot};
use crate::base::{Context, JointId, PointId, Result, names};
use crate::gltf::{self, Outside, Source};
use crate::paint::{Canvas, Obstacle, Touches, cover};
use crate::review::{self, Case, Finding, Kind, Limits, Repair, Severity};
use crate::surface::{ClusterTree, PartState, Posed, Stance};
use crate::weights::{Row, WeightTable, row};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fix {
    /// By id. None takes every error.
    pub findings: Option<Vec<String>>,
    /// Takes every warning as well.
    pub warnings: bool,
    /// The engine's limit that the findings were made with.
    pub max_influences: Option<usize>,
}

/// The document as a check needs it. It is cheap to make, and can go to another thread.
#[derive(Clone)]
pub struct Checkup {
    snapshot: Snapshot,
    tree: Arc<ClusterTree>,
    stance: Arc<Stance>,
    parted: Vec<PointId>,
}

impl Checkup {
    pub fn findings(&self, limits: Limits) -> Result<Vec<Finding>> {
        self.with_case(limits, review::check)
    }

    /// Whether the document has had no edit since.
    pub fn is_current(&self, document: &Document) -> bool {
        self.snapshot.is_current(document)
    }

    fn with_case<T>(&self, limits: Limits, work: impl FnOnce(&Case) -> T) -> Result<T> {
        let (state, weights) = (&self.snapshot.state, &self.stored_weights()?);
        let (character, part_states) = (&state.subject.character, &all_shown(&state.parts));
        let (surface, joins) = (&character.surface, &state.joins);
        let is_kept = |&point: &PointId| {
            !state.rewrites_bad_weights && state.flat.result.row(point) == character.weights.row(point)
        };
        let canvas = Canvas {
            posed: Posed { surface, tree: &self.tree, weights, stance: &self.stance, part_states, hidden: None, joins },
            anatomy: &state.subject.anatomy,
            rules: &super::State::row_rules(&state.rules, character),
            normalize: true,
            limit: state.options.max_influences,
            receiver: None,
            mirror: None,
            selection: None,
        };
        Ok(work(&Case {
            canvas,
            character,
            weights,
            range_of_motion: state.range_of_motion(),
            parted: &self.parted,
            invalid: &character.points_with_bad_weights.iter().copied().filter(is_kept).collect::<Vec<_>>(),
            limits,
        }))
    }

    /// The final weights, rounded as the file will hold them. Edited rows are read back from an export in memory,
    /// so that the check cannot disagree with one.
    fn stored_weights(&self) -> Result<WeightTable> {
        let (subject, mut weights) = (&self.snapshot.state.subject, self.snapshot.state.flat.result.clone());
        let ours = &subject.character;
        if weights == ours.weights {
            return Ok(weights);
        }
        let file = Source::parse(self.snapshot.to_glb()?, Outside::Bundled(subject.source.outside_files()))?;
        let theirs = gltf::import(&file)?;
        let mut rows: Vec<(PointId, Row)> = Vec::new();
        for (part, stored) in ours.surface.parts.iter().zip(&theirs.surface.parts).filter(|(part, _)| part.is_skinned) {
            let pairs = ours.surface.pools[part.pool].points.iter().zip(&theirs.surface.pools[stored.pool].points);
            let edited = pairs.filter(|(point, _)| weights.row(**point) != ours.weights.row(**point));
            let rounded = edited.filter(|(point, stored)| weights.row(**point) != theirs.weights.row(**stored));
            rows.extend(rounded.map(|(&point, &stored)| (point, Row::from_slice(theirs.weights.row(stored)))));
        }
        rows.sort_by_key(|entry| entry.0);
        rows.dedup_by_key(|entry| entry.0);
        weights.set_rows(&rows);
        Ok(weights)
    }
}

/// A finding is checked and mended whether or not its part is in view.
fn all_shown(parts: &[PartState]) -> Vec<PartState> {
    parts.iter().map(|part| PartState { locked: part.locked, ..PartState::default() }).collect()
}

impl Document {
    pub fn checkup(&self) -> Checkup {
        let mut parted: Vec<PointId> = self.parted_points().collect();
        parted.sort_unstable();
        Checkup { snapshot: self.snapshot(), tree: self.tree.clone(), stance: self.stance.clone(), parted }
    }

    pub(super) fn fix(&mut self, command: &Fix) -> Result<Report> {
        self.need_skin()?;
        let limits = Limits { influences: command.max_influences.map(influence_limit).transpose()?, joints: None };
        let subject = self.subject().clone();
        let planned = self.checkup().with_case(limits, |case| {
            let findings = review::check(case);
            let chosen = choose(&findings, command)?;
            let repair = (!chosen.is_empty()).then(|| review::repair(case, subject.mirror_map(), &chosen));
            Result::Ok((chosen.into_iter().cloned().collect::<Vec<_>>(), repair))
        });
        let (chosen, Some(repair)) = planned?? else {
            let reason = if command.warnings { "the check finds nothing" } else { "there is no error to repair" };
            return Ok(Report { obstacle: Some(Obstacle::NothingToDo(reason)), ..Report::default() });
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
        let receivers = repair.rows.rows().flatten().map(|entry| entry.joint).filter(is_bereft);
        let receivers: BTreeSet<JointId> = receivers.collect();
        self.retouch(&Vec::from_iter(receivers), |canvas, seen| {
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
    for id in command.findings.iter().flatten() {
        names::find("finding", id, findings.iter().map(|finding| finding.id.as_str())).at(|| "findings")?;
    }
    let is_chosen = |finding: &&Finding| {
        let is_error = finding.severity == Severity::Error;
        command.findings.as_ref().map_or(is_error, |ids| ids.contains(&finding.id)) || command.warnings && !is_error
    };
    Ok(findings.iter().filter(is_chosen).collect())
}
