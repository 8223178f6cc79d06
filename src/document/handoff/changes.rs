//! What has changed since another version: findings that came and went, and where the weights differ.

use serde::Serialize;

use super::studio::{Shot, Studio};
use crate::base::{Context, PointId, Progress, Result};
use crate::document::{Criteria, Document};
use crate::review::{Difference, Finding, motion, new_or_worse};
use crate::surface::Character;

#[derive(Serialize)]
pub struct Changes<'a> {
    name: &'a str,
    /// The ids of the findings that are new or worse.
    pub new: Vec<String>,
    /// The messages of those that are gone or have lessened.
    mended: Vec<String>,
    points: usize,
    of_points: usize,
    /// Each with the number of its points that changed, the most first.
    joints: Vec<(&'a str, usize)>,
    /// From the front and from behind, if anything has changed.
    shots: Option<[Shot; 2]>,
}

impl<'a> Changes<'a> {
    pub fn since(
        (name, earlier): (&'a str, &Document),
        studio: &Studio<'a>,
        findings: &[Finding],
        criteria: &Criteria,
        progress: &Progress,
    ) -> Result<Self> {
        let (subject, character) = (&studio.state.subject, studio.character);
        let old = earlier.checkup().examine(criteria, &progress.stage(0.0, 0.5)).at(|| name)?;
        let listed = motion::shortlist(findings.to_vec(), &subject.anatomy);
        let new = new_or_worse((character, listed), (earlier.character(), &old));
        let mut mended =
            new_or_worse((earlier.character(), motion::shortlist(old, earlier.anatomy())), (character, findings));

        // A fault that has shifted is one change, not two.
        mended.retain(|old| {
            let name = |character: &Character, it: &Finding| {
                it.joint.map(|joint| character.skeleton.joint(joint).name.clone())
            };
            !new.iter().any(|it| it.kind == old.kind && name(character, it) == name(earlier.character(), old))
        });

        // A bare mesh has no weights to carry over.
        let before = match earlier.character().has_skin() && character.has_skin() {
            true => subject.weights_from(earlier, &progress.stage(0.5, 1.0)).at(|| name)?,
            false => crate::weights::WeightTable::empty(character.surface.point_count()),
        };
        let Difference { amounts, joints } = Difference::between(&before, &studio.state.flat.result);
        let amounts: Vec<f32> = PointId::range(before.point_count()).map(|point| amounts.get(point)).collect();
        let points = amounts.iter().filter(|&&amount| amount > 0.0).count();
        Ok(Self {
            name,
            new: new.into_iter().filter(|finding| finding.waiver.is_none()).map(|finding| finding.id).collect(),
            mended: mended.into_iter().map(|finding| finding.message).collect(),
            points,
            of_points: amounts.len(),
            joints: joints.into_iter().map(|(joint, count)| (&*character.skeleton.joint(joint).name, count)).collect(),
            shots: (points > 0).then(|| studio.changes(&amounts)).transpose()?,
        })
    }
}
