//! Checks the document, and carries out Fix, which lands on a new top layer.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::arguments::influence_limit;
use super::command::Fix;
use super::{Document, Report, Snapshot};
use crate::base::{Context, Error, JointId, PointId, Progress, Result, names};
use crate::gltf::{self, Outside, Source};
use crate::paint::{Canvas, Obstacle, Touches, cover};
use crate::review::{self, Case, Finding, Kind, Limits, Repair, Severity};
use crate::surface::{ClusterTree, PartState, Posed, Stance};
use crate::weights::{Field, Row, WeightTable, row};

/// The document as a check needs it. It is cheap to make, and can go to another thread.
#[derive(Clone)]
pub struct Checkup {
    pub(super) snapshot: Snapshot,
    tree: Arc<ClusterTree>,
    stance: Arc<Stance>,
    parted: Vec<PointId>,
}

/// What a character is held to.
#[derive(Clone, Debug, Default)]
pub struct Criteria {
    pub limits: Limits,
    pub in_motion: bool,
    /// The clip to play, in place of the range of motion.
    pub clip: Option<String>,
    /// Whether a warning fails it.
    pub is_strict: bool,
}

impl Criteria {
    /// The least severity that fails a character.
    pub fn failing(&self) -> Severity {
        if self.is_strict { Severity::Warning } else { Severity::Error }
    }
}

impl Checkup {
    /// All that the criteria ask for, the waived ones last.
    pub fn examine(&self, criteria: &Criteria, progress: &Progress) -> Result<Vec<Finding>> {
        let mut findings = self.findings(criteria.limits)?;
        if criteria.in_motion {
            findings.extend(self.motion_findings(criteria.clip.as_deref(), progress)?);
            findings.sort_by_key(|finding| finding.waiver.is_some());
        }
        Ok(findings)
    }

    pub fn findings(&self, limits: Limits) -> Result<Vec<Finding>> {
        self.with_case(limits, false, |case| self.with_waivers(review::check(case)))
    }

    /// Over a clip of this name, or else the range of motion. [`review::motion::shortlist`] cuts them down.
    pub fn motion_findings(&self, clip: Option<&str>, progress: &Progress) -> Result<Vec<Finding>> {
        let state = &self.snapshot.state;
        let clip = clip.map_or(Ok(state.range_of_motion()), |name| Result::Ok(state.clip(state.find_clip(name)?)))?;
        let found = self.with_case(Limits::default(), true, |case| review::motion::check(case, clip, progress))?;
        Ok(self.with_waivers(found?))
    }

    /// The points that shown parts cover at the bind pose.
    pub fn covered_points(&self) -> Field {
        let posed = self.posed(&self.snapshot.state.flat.result);
        review::motion::Cover::of(posed.surface, &posed).field()
    }

    /// Whether a check of the document would find the same now.
    pub fn finds_the_same(&self, document: &Document) -> bool {
        let (ours, theirs) = (&self.snapshot.state, &document.state);
        ours.subject == theirs.subject
            && ours.flat.result == theirs.flat.result
            && (&ours.rules, &ours.joins, &ours.tuned_motion) == (&theirs.rules, &theirs.joins, &theirs.tuned_motion)
            && (&ours.remarks.waivers, ours.rewrites_bad_weights)
                == (&theirs.remarks.waivers, theirs.rewrites_bad_weights)
    }

    /// Whether the document shows the same parts and points now.
    pub fn shows_the_same(&self, document: &Document) -> bool {
        let (ours, theirs) = (&self.snapshot.state, &document.state);
        (&ours.subject, &ours.parts, &ours.hidden) == (&theirs.subject, &theirs.parts, &theirs.hidden)
    }

    fn with_waivers(&self, findings: Vec<Finding>) -> Vec<Finding> {
        self.snapshot.state.remarks.laid_on(findings, &self.snapshot.state.subject.character.surface)
    }

    pub(super) fn posed<'a>(&'a self, weights: &'a WeightTable) -> Posed<'a> {
        let state = &self.snapshot.state;
        Posed {
            surface: &state.subject.character.surface,
            tree: &self.tree,
            weights,
            stance: &self.stance,
            part_states: &state.parts,
            hidden: state.hidden.as_ref(),
            joins: &state.joins,
        }
    }

    /// Whether the document has had no edit since.
    pub fn is_current(&self, document: &Document) -> bool {
        self.snapshot.is_current(document)
    }

    fn with_case<T>(&self, limits: Limits, skips_hidden: bool, work: impl FnOnce(&Case) -> T) -> Result<T> {
        let (state, weights) = (&self.snapshot.state, &self.stored_weights()?);
        let (character, part_states) = (&state.subject.character, &all_shown(&state.parts));
        let posed = self.posed(weights);
        let is_kept = |&point: &PointId| {
            !state.rewrites_bad_weights && state.flat.result.row(point) == character.weights.row(point)
        };
        let canvas = Canvas {
            posed: if skips_hidden { posed } else { Posed { part_states, hidden: None, ..posed } },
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
        let (subject, checkup) = (self.subject().clone(), self.checkup());
        let planned = checkup.with_case(limits, false, |case| {
            let findings = checkup.with_waivers(review::check(case));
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
