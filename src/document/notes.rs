//! What reviewers leave in a project: notes on places, and waivers of findings.
//!
//! Both hold on to a vertex by the file's numbers, which welding and changes to the rig leave alone.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::arguments::influence_limit;
use super::command::{AddNote, SetNote, Waive};
use super::{Document, Playhead, Report};
use crate::base::{Context, Error, JointId, PointId, Result, greatest, names};
use crate::review::{Finding, Kind, Limits, Severity};
use crate::surface::{Character, Surface, VertexId};
use crate::weights::row;

/// Projects store this as it is.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Note {
    /// Counted from 1. Other notes coming and going leave it alone.
    pub number: u32,
    pub text: String,
    /// None for a note on the whole frame.
    pub vertex: Option<VertexId>,
    pub joint: Option<String>,
    /// None for the rest pose.
    pub clip: Option<String>,
    pub time: f32,
    pub resolved: bool,
}

/// Projects store this as it is.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    /// Its id.
    pub finding: String,
    pub reason: String,
    /// One of the finding's, by which it is known again if its id changes.
    pub vertex: Option<VertexId>,
    /// A waived warning that becomes an error is open again.
    pub error: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Remarks {
    pub notes: Vec<Note>,
    pub waivers: Vec<Waiver>,
}

impl Note {
    pub fn point(&self, surface: &Surface) -> Option<PointId> {
        surface.point_of(self.vertex?)
    }

    /// The joint that it names, if the character still has it.
    pub fn joint(&self, character: &Character) -> Option<JointId> {
        character.skeleton.find_joint(self.joint.as_deref()?).ok()
    }
}

impl Waiver {
    fn covers(&self, finding: &Finding, surface: &Surface) -> bool {
        let is_at_place = || {
            let point = self.vertex.and_then(|vertex| surface.point_of(vertex));
            Kind::of_id(&self.finding) == Some(finding.kind)
                && point.is_some_and(|point| finding.points.binary_search(&point).is_ok())
        };
        (self.error || finding.severity == Severity::Warning) && (self.finding == finding.id || is_at_place())
    }
}

impl Remarks {
    pub fn is_empty(&self) -> bool {
        self.notes.is_empty() && self.waivers.is_empty()
    }

    /// Gives each finding its waiver, and puts the waived ones last.
    pub fn laid_on(&self, mut findings: Vec<Finding>, surface: &Surface) -> Vec<Finding> {
        for finding in &mut findings {
            finding.waiver = self.waivers.iter().find(|it| it.covers(finding, surface)).map(|it| it.reason.clone());
        }
        findings.sort_by_key(|finding| finding.waiver.is_some());
        findings
    }

    /// The same remarks on another mesh or skeleton.
    pub fn moved(&self, vertex: impl Fn(VertexId) -> Option<VertexId>, joint: impl Fn(&str) -> Option<String>) -> Self {
        let note = |note: &Note| Note {
            vertex: note.vertex.and_then(&vertex),
            joint: note.joint.as_deref().and_then(&joint),
            ..note.clone()
        };
        let waiver = |waiver: &Waiver| Waiver { vertex: waiver.vertex.and_then(&vertex), ..waiver.clone() };
        Self { notes: self.notes.iter().map(note).collect(), waivers: self.waivers.iter().map(waiver).collect() }
    }

    /// For what a project says.
    pub fn check(&self, surface: &Surface) -> Result<()> {
        for (place, note) in self.notes.iter().enumerate() {
            if self.notes[..place].last().is_some_and(|earlier| earlier.number >= note.number) || note.time < 0.0 {
                return Err(Error::invalid(format!("note {} is out of order, or before its clip starts", note.number)));
            }
        }
        let vertices = self.notes.iter().map(|note| note.vertex).chain(self.waivers.iter().map(|it| it.vertex));
        vertices.flatten().find(|&vertex| surface.point_of(vertex).is_none()).map_or(Ok(()), |missing| {
            let VertexId { mesh, primitive, index } = missing;
            Err(Error::invalid(format!(
                "a note or waiver is on mesh {mesh}, primitive {primitive}, vertex {index}, which the character lacks"
            )))
        })
    }
}

impl Document {
    /// By rising number.
    pub fn notes(&self) -> &[Note] {
        &self.state.remarks.notes
    }

    pub fn waivers(&self) -> &[Waiver] {
        &self.state.remarks.waivers
    }

    fn remarks_mut(&mut self) -> &mut Remarks {
        Arc::make_mut(&mut self.state.remarks)
    }

    pub(super) fn add_note(&mut self, command: &AddNote) -> Result<Report> {
        let hit = command.point.map(|place| self.hit_near(place)).transpose()?;
        let point = hit.and_then(|hit| greatest(0..3, |&corner| hit.shares[corner]).map(|corner| hit.corners[corner]));
        let joint = match &command.joint {
            Some(name) => Some(self.find_joint(name)?),
            None => hit.and_then(|hit| row::strongest(&self.posed().weights_at(&hit))),
        };
        let (clip, time) = match self.playhead {
            Playhead::At(clip, time) => (Some(self.clip(clip).name.clone()), time),
            Playhead::Rest | Playhead::Bind => (None, 0.0),
        };
        let number = self.notes().last().map_or(Some(1), |last| last.number.checked_add(1));
        let note = Note {
            number: number.ok_or_else(|| Error::invalid("there is no number left for a note"))?,
            text: words("a note's text", &command.text)?,
            vertex: point.and_then(|point| self.character().surface.vertex_of(point)),
            joint: joint.map(|joint| self.character().skeleton.joint(joint).name.clone()),
            clip,
            time,
            resolved: false,
        };
        let summary = Some(format!("added note {}", note.number));
        self.remarks_mut().notes.push(note);
        Ok(Report { summary, ..Report::default() })
    }

    pub(super) fn set_note(&mut self, command: &SetNote) -> Result<()> {
        let place = self.find_note(command.note)?;
        let note = &mut self.remarks_mut().notes[place];
        note.text = command.text.as_deref().map_or(Ok(note.text.clone()), |text| words("a note's text", text))?;
        note.resolved = command.resolved.unwrap_or(note.resolved);
        Ok(())
    }

    pub(super) fn delete_note(&mut self, number: u32) -> Result<()> {
        let place = self.find_note(number)?;
        self.remarks_mut().notes.remove(place);
        Ok(())
    }

    fn find_note(&self, number: u32) -> Result<usize> {
        let place = self.notes().iter().position(|note| note.number == number);
        place.ok_or_else(|| Error::invalid(format!("there is no note {number}")))
    }

    pub(super) fn waive(&mut self, command: &Waive) -> Result<()> {
        let reason = command.reason.as_deref().map(|reason| words("a waiver's reason", reason)).transpose()?;
        let limits =
            Limits { influences: command.max_influences.map(influence_limit).transpose()?, joints: command.max_joints };
        let is_motion = Kind::of_id(&command.finding).is_some_and(Kind::needs_motion);
        // A waiver can be withdrawn although its finding is gone.
        if reason.is_none() && self.waivers().iter().any(|waiver| waiver.finding == command.finding) {
            self.remarks_mut().waivers.retain(|waiver| waiver.finding != command.finding);
            return Ok(());
        }
        let findings = match is_motion {
            true => self.checkup().motion_findings(command.clip.as_deref(), &self.progress)?,
            false => self.checkup().findings(limits)?,
        };
        let place =
            names::find("finding", &command.finding, findings.iter().map(|it| it.id.as_str())).at(|| "finding")?;
        let (finding, subject) = (&findings[place], self.subject().clone());
        let surface = &subject.character.surface;
        if reason.is_none() && finding.waiver.is_none() {
            return Err(Error::invalid(format!("{} is not waived; give a reason to waive it", finding.id)));
        }
        // The id of a motion finding does not depend on vertices, and its place changes with the clip.
        let vertex =
            surface.most_central(&finding.points).and_then(|point| surface.vertex_of(point)).filter(|_| !is_motion);
        let waivers = &mut self.remarks_mut().waivers;
        waivers.retain(|waiver| waiver.finding != finding.id && !waiver.covers(finding, surface));
        let error = finding.severity == Severity::Error;
        waivers.extend(reason.map(|reason| Waiver { finding: finding.id.clone(), reason, vertex, error }));
        Ok(())
    }
}

fn words(name: &str, text: &str) -> Result<String> {
    let text = Some(text.trim()).filter(|text| !text.is_empty());
    text.map(str::to_owned).ok_or_else(|| Error::invalid(format!("{name} cannot be empty")))
}
