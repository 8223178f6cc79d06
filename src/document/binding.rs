//! Carries out Bind and Transfer. Each lands on a new top layer.

use std::path::Path;
use std::sync::Arc;

use super::command::{Bind, JointSet, Transfer};
use super::state::State;
use super::{Document, Report, Subject};
use crate::base::names::counted;
use crate::base::places::{nearest, places};
use crate::base::{Context, Error, JointId, PartId, PointId, Result};
use crate::bind::{self, Request, Tolerance, Transferred, Wanted, body_parts};
use crate::gltf::{self, Outside, Source};
use crate::paint::{Canvas, Touches, cover, select};
use crate::surface::Parted;
use crate::weights::WeightTable;

impl Document {
    pub(super) fn find_parts(&self, names: &[String]) -> Result<Vec<PartId>> {
        names.iter().map(|name| self.find_part(name)).collect()
    }

    /// What a tool touches, kept to some parts if any are named.
    fn touches_in(canvas: &Canvas, parts: &[PartId]) -> Touches {
        let touches = Touches::whole(canvas, 1.0, 1.0);
        if parts.is_empty() {
            return touches;
        }
        let is_in = select::of_parts(canvas.posed.surface, |part| parts.contains(&part));
        touches.scaled(|point, _| f32::from(is_in[point.index()]))
    }

    /// Runs a tool on a new top layer, which goes again if the tool leaves it empty.
    pub(super) fn on_new_layer(
        &mut self,
        name: &str,
        tool: impl FnOnce(&mut Self) -> Result<Report>,
    ) -> Result<Report> {
        let before = self.state.clone();
        self.add_top_layer(name)?;
        let report = tool(self)?;
        if report.obstacle.is_some() {
            self.restore(before);
        }
        Ok(report)
    }

    pub(super) fn bind(&mut self, command: &Bind) -> Result<Report> {
        if !self.character().has_skin() {
            return Err(Error::invalid(
                "the character has no skeleton to bind to; transfer one from another character",
            ));
        }
        let (subject, progress, parts) =
            (self.subject().clone(), self.progress.clone(), self.find_parts(&command.parts)?);
        let (surface, all) = (&subject.character.surface, subject.character.skeleton.joint_ids());
        let chosen: Vec<JointId> = match &command.joints {
            JointSet::Used => all.clone().filter(|joint| self.rules().deform[joint.index()]).collect(),
            JointSet::All => all.clone().collect(),
            JointSet::Named(names) => self.find_joints(names)?,
        };
        self.on_new_layer("Bind", |document| {
            document.retouch(&chosen, |canvas, seen| {
                let touches = Self::touches_in(canvas, &parts);
                let amounts = touches.amounts(canvas);
                let points: Vec<PointId> = surface.point_ids().filter(|point| amounts[point.index()] > 0.0).collect();
                if points.is_empty() {
                    return Ok(crate::paint::Edit::blocked(touches.obstacle()));
                }
                let is_all = canvas.selection.is_none() && parts.is_empty();
                let is_given = |joint: JointId| {
                    chosen.contains(&joint) || canvas.mirror.is_some() && chosen.contains(&canvas.rules.twin(joint))
                };
                let request = Request {
                    method: command.method,
                    joints: all.map(|joint| is_given(joint) && !canvas.rules.is_locked(joint)).collect(),
                    wanted: if is_all && !command.on_its_own { Wanted::Everything } else { Wanted::Points(&points) },
                    on_its_own: command.on_its_own,
                    softness: command.softness,
                    limit: Some(canvas.limit.min(crate::weights::MAX_LIMIT)),
                    twins: &canvas.rules.twins,
                    mirror: Some(subject.mirror_map()),
                };
                Ok(cover(
                    canvas,
                    &touches,
                    seen,
                    &bind::bind(&subject.character, &subject.anatomy, &request, &progress)?,
                ))
            })
        })
    }

    pub(super) fn transfer(&mut self, command: &Transfer) -> Result<Report> {
        let other = command.file.as_deref().map(|path: &Path| Self::open(path).at(|| path.display())).transpose()?;
        let (source, target) = (other.as_ref().unwrap_or(self), self.subject().clone());
        let (mut from_parts, parts) = (source.find_parts(&command.from_parts)?, self.find_parts(&command.parts)?);
        if other.is_none() && (from_parts.is_empty() || parts.iter().any(|part| from_parts.contains(part))) {
            return Err(Error::invalid(
                "name a file, or the parts to take the weights from, which cannot also take them",
            ));
        }
        let is_free = |part: &PartId| {
            (parts.is_empty() || parts.contains(part)) && (other.is_some() || !from_parts.contains(part))
        };
        let to_parts: Vec<PartId> = body_parts(&target.character.surface).into_iter().filter(is_free).collect();
        if from_parts.is_empty() {
            from_parts = body_parts(&source.character().surface);
        }
        let request = bind::Transfer {
            source: source.subject().rigged(),
            weights: source.weights(),
            source_parts: &from_parts,
            target: target.rigged(),
            target_parts: &to_parts,
            fits: command.fit,
            tolerance: Tolerance { distance: command.distance, degrees: command.degrees },
            limit: Some(
                self.options().max_influences.max(source.options().max_influences).min(crate::weights::MAX_LIMIT),
            ),
        };
        let (transferred, source) = (bind::transfer(&request, &self.progress)?, source.subject().clone());
        if !target.character.has_skin() {
            return self.take_rig(&source, &transferred);
        }
        let mut report = self.take_weights(&transferred, &to_parts)?;
        let lost = transferred.joints.unmatched().filter(|joint| source.anatomy.areas[joint.index()] > 0.0);
        let lost: Vec<&str> = lost.map(|joint| source.character.skeleton.joint(joint).name.as_str()).collect();
        report.remark = unmatched_remark(&lost).or(report.remark);
        Ok(report)
    }

    fn take_weights(&mut self, transferred: &Transferred, parts: &[PartId]) -> Result<Report> {
        let mut report = self.on_new_layer("Transfer", |document| {
            document.retouch(&weighted_joints(&transferred.weights), |canvas, seen| {
                Ok(cover(canvas, &Self::touches_in(canvas, parts), seen, &transferred.weights))
            })
        })?;
        if report.obstacle.is_none() {
            let layer = self.layers().active_layer().rows.clone();
            let unsure = self
                .mark_unsure(|point| !layer.row(point).is_empty() && transferred.unsure.binary_search(&point).is_ok());
            report.summary = unsure_summary(unsure);
        }
        Ok(report)
    }

    /// The bare mesh with the source's skeleton and clips becomes the character.
    fn take_rig(&mut self, source: &Subject, transferred: &Transferred) -> Result<Report> {
        let bare = self.subject().clone();
        self.restore(State::new(Arc::new(grafted(&bare, source, transferred)?)));
        let (subject, old) = (self.subject().clone(), &bare.character.surface);
        let tree = places(old.point_ids().map(|point| (old.position(point), point)));
        let was = |point: PointId| nearest(&tree, subject.character.surface.position(point));
        let unsure =
            self.mark_unsure(|point| was(point).is_some_and(|old| transferred.unsure.binary_search(&old).is_ok()));
        let taken = format!(
            "took {} and {}",
            counted(subject.character.skeleton.joints.len(), "joint"),
            counted(subject.character.clips.len(), "clip")
        );
        let summary = std::iter::once(taken).chain(unsure_summary(unsure)).collect::<Vec<_>>().join("; ");
        Ok(Report { changed_points: self.weights().point_count(), summary: Some(summary), ..Report::default() })
    }
}

pub(super) fn grafted(bare: &Subject, source: &Subject, transferred: &Transferred) -> Result<Subject> {
    let bytes = gltf::graft(&bare.source, &bare.character, &source.character, transferred)?;
    let file = Source::parse(bytes, Outside::Bundled(bare.source.outside_files()))?;
    Subject::new(Arc::new(file), bare.name.clone(), None, Parted::new())
}

fn weighted_joints(weights: &WeightTable) -> Vec<JointId> {
    let joints: std::collections::BTreeSet<JointId> = weights.rows().flatten().map(|entry| entry.joint).collect();
    joints.into_iter().collect()
}

pub(super) fn unsure_summary(points: usize) -> Option<String> {
    (points > 0).then(|| format!("{} unsure", counted(points, "point")))
}

/// It names them all: each is a place to check.
pub(super) fn unmatched_remark(joints: &[&str]) -> Option<String> {
    (!joints.is_empty()).then(|| {
        format!(
            "{} joints have no match, and gave their weight to the nearest that has: {}",
            joints.len(),
            joints.join(", ")
        )
    })
}
