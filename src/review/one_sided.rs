//! Weight on a joint that the mirror image of its place has none of. Near the centre line either side's joints could
//! be meant, and on a coarse mesh one edge can link a stray to its joint's own skin, so nothing else tells these.

use super::exam::Exam;
use super::lopsided::{FAINT, LEAST_SIZE, Sides, image, rim_matches, twin};
use super::suspect::Suspect;
use super::{Kind, Severity, opposite};
use crate::base::{JointId, PointId, greatest};
use crate::weights::{Influence, row};

/// So much weight on joints of the other side is a warning, and an error, where the image has none on theirs.
const CROSSED: (f32, f32) = (0.1, 0.2);
/// So is that error's weight on a joint this many steps from the image's strongest, with a bone this many times as far.
const FOREIGN: (usize, f32) = (3, 1.5);

pub fn find(exam: &Exam, patches: &[Sides], is_flagged: &[bool]) -> Vec<Suspect> {
    // An image that has a fault itself may have lost the weight.
    let is_told =
        |point: PointId| is_flagged[point.index()] || twin(exam, point).is_some_and(|it| is_flagged[it.index()]);
    let judge = |side: &Vec<PointId>| crossed(exam, side, is_told).or_else(|| foreign(exam, side, is_told));
    patches.iter().filter_map(|sides| sides.iter().find_map(judge)).collect()
}

fn crossed(exam: &Exam, patch: &[PointId], is_told: impl Fn(PointId) -> bool) -> Option<Suspect> {
    let wrong_part = |point: PointId| {
        let (mut wrong, image) = (exam.row(point), image(exam, point).unwrap_or_default());
        wrong.retain(|entry| opposite::is_across(exam, point, entry.joint) && row::weight(&image, entry.joint) < FAINT);
        wrong
    };
    let points: Vec<PointId> = patch.iter().copied().filter(|&point| !wrong_part(point).is_empty()).collect();
    let untold = points.iter().filter(|&&point| !is_told(point));
    let most = untold.map(|&point| row::sum(&wrong_part(point))).fold(0.0, f32::max);
    let suspect = (most > CROSSED.0).then(|| opposite::suspect(exam, points, wrong_part))??;
    // Nothing else sets the sides apart there, so it cannot be how the character was weighted.
    let is_explained = |&point: &PointId| suspect.points.binary_search(&point).is_ok();
    if patch.iter().all(is_explained) && rim_matches(exam, patch) {
        return Some(Suspect { severity: Severity::Error, ..suspect });
    }
    Some(if most > CROSSED.1 { suspect } else { Suspect { severity: Severity::Warning, ..suspect } })
}

fn foreign(exam: &Exam, patch: &[PointId], is_told: impl Fn(PointId) -> bool) -> Option<Suspect> {
    let is_foreign = |point: PointId, joint: JointId| {
        let image = image(exam, point).filter(|image| row::weight(image, joint) < FAINT);
        image.and_then(|image| row::strongest(&image)).is_some_and(|host| {
            !exam.has_idle_twin(joint)
                && exam.hops(joint, host) >= FOREIGN.0
                && exam.distance_to_bone(point, joint) > FOREIGN.1 * exam.distance_to_bone(point, host)
        })
    };
    let weights = patch.iter().flat_map(|&point| exam.row(point).into_iter().map(move |entry| (point, entry)));
    let untold = weights.filter(|&(point, entry)| !is_told(point) && is_foreign(point, entry.joint));
    let (peak, Influence { joint, weight }) = greatest(untold, |(_, entry)| entry.weight)?;
    let has_joint = |&point: &PointId| row::weight(exam.weights.row(point), joint) > 0.0;
    let lacks_image = |&point: &PointId| image(exam, point).is_some_and(|image| row::weight(&image, joint) < FAINT);
    let points: Vec<PointId> = patch.iter().copied().filter(has_joint).filter(lacks_image).collect();
    let (size, likelier) = (weight * exam.lever(peak, joint), image(exam, peak)?);
    (weight > CROSSED.1 && size >= LEAST_SIZE).then(|| Suspect {
        witness: Some((peak, [exam.row(peak), likelier])),
        ..Suspect::new(Kind::Stray, Severity::Error, Some(joint), points, size).blaming_its_joint()
    })
}
