//! Seams whose sides part in motion.

use super::exam::Exam;
use super::suspect::Suspect;
use super::{Case, Kind, Severity};
use crate::base::{PointId, greatest};
use crate::paint::repair::cracks;
use crate::surface::Joins;

/// A narrower gap does not show.
const LEAST_SIZE: f32 = 1e-3;

/// The groups of points that meet along a seam and differ at all.
pub fn seams(case: &Case) -> Joins {
    let surface = &case.character.surface;
    let may_crack = |point: PointId| surface.is_skinned(point) && case.parted.binary_search(&point).is_err();
    cracks::find(surface, case.weights, |pair| pair.into_iter().all(may_crack))
}

/// Whether the sides of a seam may be meant to part.
pub fn opens_by_morph(exam: &Exam, group: &[PointId]) -> bool {
    group[1..].iter().any(|&other| cracks::morph_apart(exam.surface, [group[0], other]))
}

pub fn find(exam: &Exam, seams: &Joins) -> Vec<Suspect> {
    let suspect = |group: &Vec<PointId>| {
        // A side with no weights is reported as unbound.
        let mut sides = group.iter().copied().filter(|&point| exam.is_bound(point));
        let first = sides.next()?;
        let gap = |other| Some((other, exam.misplacement(first, &exam.row(first), &exam.row(other))?));
        let (other, (joint, size)) = greatest(sides.filter_map(gap), |(_, (_, size))| *size)?;
        let severity = if opens_by_morph(exam, group) { Severity::Warning } else { Severity::Error };
        (size > LEAST_SIZE).then(|| Suspect {
            witness: Some((first, [exam.row(first), exam.row(other)])),
            ..Suspect::new(Kind::Crack, severity, Some(joint), group.clone(), size)
        })
    };
    seams.groups().iter().filter_map(suspect).collect()
}
