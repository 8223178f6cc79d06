//! The handoff report: one HTML page, with its pictures inside. `assets/report.html` lays it out.

mod changes;
mod studio;

use std::path::Path;

use minijinja::value::Serde;
use rayon::prelude::*;
use serde::Serialize;

use super::{Checkup, Criteria, Document, Note};
use crate::base::{Error, Progress, Result, counted, files};
use crate::review::{Finding, Severity, motion};
use changes::Changes;
use studio::{Shot, Studio};

const TEMPLATE: &str = include_str!("../../../assets/report.html");
/// Weights that are wrong all over give thousands of findings. The rest are listed without a picture.
const MOST_PICTURED: usize = 60;

pub struct Handoff {
    pub html: String,
    /// In a few words.
    pub verdict: String,
    pub passed: bool,
}

#[derive(Serialize)]
struct Page<'a> {
    name: &'a str,
    version: &'static str,
    passed: bool,
    tally: &'a str,
    criteria: Vec<String>,
    portraits: [Shot; 2],
    figures: Vec<(&'static str, usize)>,
    /// How many points have no influence, one, two and so on.
    influences: Vec<usize>,
    findings: Vec<Card>,
    waived: Vec<Card>,
    notes: Vec<Card>,
    changes: Option<Changes<'a>>,
    poses: Vec<(String, Shot)>,
}

#[derive(Serialize)]
struct Card {
    /// `error`, `warning`, `waived`, `note` or `resolved`.
    grade: &'static str,
    text: String,
    details: Vec<String>,
    reason: Option<String>,
    is_new: bool,
    shot: Option<Shot>,
}

impl Handoff {
    /// Keeps a slip of the hand from writing the page over a character.
    pub fn check_name(path: &Path) -> Result<()> {
        let ending = path.extension().unwrap_or_default();
        match ["html", "htm"].iter().any(|known| ending.eq_ignore_ascii_case(known)) {
            true => Ok(()),
            false => Err(Error::invalid("a report's name must end in .html")),
        }
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        Self::check_name(path)?;
        files::replace_with(path, self.html.as_bytes())
    }
}

impl Checkup {
    /// `earlier` is another version with its name.
    pub fn handoff(
        &self,
        name: &str,
        earlier: Option<(&str, &Document)>,
        criteria: &Criteria,
        progress: &Progress,
    ) -> Result<Handoff> {
        let (state, studio) = (&self.snapshot.state, Studio::new(self));
        let found = self.examine(criteria, &progress.stage(0.0, 0.2))?;
        let compare = |earlier| Changes::since(earlier, &studio, &found, criteria, &progress.stage(0.2, 0.4));
        let changes = earlier.map(compare).transpose()?;
        let findings = motion::shortlist(found, &state.subject.anatomy);
        let card = |(place, finding): (usize, &Finding)| {
            let is_new = changes.as_ref().is_some_and(|changes| changes.new.contains(&finding.id));
            let card = Card { is_new, ..finding_card(&studio, finding, place < MOST_PICTURED)? };
            progress.check().map(|()| card)
        };
        let cards: Vec<Card> = findings.par_iter().enumerate().map(card).collect::<Result<_>>()?;
        let (waived, open) = cards.into_iter().partition(|card| card.reason.is_some());
        progress.reach(0.7)?;

        let passed = !findings.iter().any(|finding| finding.is_open(criteria.failing()));
        let (tally, statistics) = (tally(&findings, &state.remarks.notes), state.statistics());
        let page = Page {
            name,
            version: env!("CARGO_PKG_VERSION"),
            passed,
            tally: &tally,
            criteria: describe(criteria),
            portraits: studio.portraits()?,
            figures: figures(&studio, statistics.joints.iter().filter(|joint| joint.points > 0).count()),
            influences: statistics.influences,
            findings: open,
            waived,
            notes: state.remarks.notes.par_iter().map(|note| note_card(&studio, note)).collect::<Result<_>>()?,
            changes,
            poses: studio.contact_sheet(progress)?,
        };
        // The name's ending has every value escaped.
        let html = minijinja::Environment::new().render_named_str("report.html", TEMPLATE, Serde(&page));
        let html = html.map_err(|cause| Error::invalid(format!("cannot lay the report out: {cause}")))?;
        Ok(Handoff { html, verdict: format!("{}, {tally}", if passed { "passed" } else { "failed" }), passed })
    }
}

fn finding_card(studio: &Studio, finding: &Finding, has_picture: bool) -> Result<Card> {
    let moment = finding.moment.as_ref().map(|moment| (moment.clip.as_str(), moment.time));
    let heat = finding.joint.map(|joint| format!("weights of {}", studio.character.skeleton.joint(joint).name));
    Ok(Card {
        grade: if finding.waiver.is_some() { "waived" } else { finding.severity.name() },
        text: finding.message.clone(),
        details: [finding.id.clone(), studio.when(moment)].into_iter().chain(heat.filter(|_| has_picture)).collect(),
        reason: finding.waiver.clone(),
        is_new: false,
        shot: has_picture.then(|| studio.close_up(moment, finding.joint, &finding.points, false)).transpose()?,
    })
}

fn note_card(studio: &Studio, note: &Note) -> Result<Card> {
    let (moment, joint) = (note.clip.as_deref().map(|clip| (clip, note.time)), note.joint(studio.character));
    let points = Vec::from_iter(note.point(&studio.character.surface));
    let heat = note.joint.as_ref().filter(|_| joint.is_some()).map(|name| format!("weights of {name}"));
    Ok(Card {
        grade: if note.resolved { "resolved" } else { "note" },
        text: note.text.clone(),
        details: [format!("note {}", note.number), studio.when(moment)].into_iter().chain(heat).collect(),
        reason: None,
        is_new: false,
        shot: Some(studio.close_up(moment, joint, &points, true)?),
    })
}

fn tally(findings: &[Finding], notes: &[Note]) -> String {
    let open = |severity| findings.iter().filter(|it| it.severity == severity && it.waiver.is_none()).count();
    let waived = findings.iter().filter(|finding| finding.waiver.is_some()).count();
    let pending = notes.iter().filter(|note| !note.resolved).count();
    let said = [
        Some(counted(open(Severity::Error), "error")),
        Some(counted(open(Severity::Warning), "warning")),
        (waived > 0).then(|| format!("{waived} waived")),
        (pending > 0).then(|| counted(pending, "open note")),
    ];
    said.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn describe(criteria: &Criteria) -> Vec<String> {
    let said = [
        Some(if criteria.is_strict { "any open finding fails it" } else { "an open error fails it" }.to_owned()),
        criteria.limits.influences.map(|most| format!("at most {} a vertex", counted(most, "influence"))),
        criteria.limits.joints.map(|most| format!("at most {} a mesh", counted(most, "joint"))),
        criteria.in_motion.then(|| format!("played {}", criteria.clip.as_deref().unwrap_or("the range of motion"))),
    ];
    said.into_iter().flatten().collect()
}

fn figures(studio: &Studio, weighted_joints: usize) -> Vec<(&'static str, usize)> {
    let (character, surface) = (studio.character, &studio.character.surface);
    vec![
        ("vertices", surface.pool_owners().map(|part| surface.pools[part.pool].points.len()).sum()),
        ("triangles", surface.triangles.len()),
        ("parts", surface.parts.len()),
        ("joints", character.skeleton.joints.len()),
        ("with weight", weighted_joints),
        ("clips", character.clips.len()),
    ]
}
