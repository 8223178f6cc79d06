//! Seams whose sides part in motion.

use super::exam::Exam;
use super::suspect::Suspect;
use super::{Case, Kind, Severity};
use crate::anatomy::Twin;
use crate::base::{PointId, greatest};
use crate::paint::repair::contacts;
use crate::paint::repair::cracks::{self, Pair};
use crate::surface::Joins;

/// A narrower gap does not show.
const LEAST_SIZE: f32 = 1e-3;

pub struct Seams {
    /// The groups of points that meet along a seam and differ at all.
    pub sides: Joins,
    /// Those of them that lie on an open border or a back face, and that no morph parts.
    sewn: Joins,
}

impl Seams {
    pub fn new(case: &Case) -> Self {
        let surface = &case.character.surface;
        let may_crack = |pair: Pair| {
            pair.into_iter().all(|point| surface.is_skinned(point) && case.parted.binary_search(&point).is_err())
        };
        let open = cracks::find(surface, case.weights, may_crack);
        let is_sewn =
            |group: &&Vec<PointId>| group.iter().all(|&other| !cracks::morph_apart(surface, [group[0], other]));
        let sewn = Joins::new(open.groups().iter().filter(is_sewn).cloned());
        let closed = contacts::parted(surface, case.weights).into_iter();
        let closed = closed.filter(|&pair| may_crack(pair) && cracks::differ(case.weights, pair));
        Self { sides: open.with(closed.map(Vec::from)), sewn }
    }

    /// Whether a group may be meant to part, as lips are. It is not if its mirror image holds together.
    pub fn may_open(&self, case: &Case, group: &[PointId]) -> bool {
        let is_one_sided =
            |&point: &PointId| matches!(case.map.twin(point), Twin::Exact(twin) if self.sides.group(twin).is_empty());
        group.iter().all(|&point| self.sewn.group(point).is_empty()) && !group.iter().any(is_one_sided)
    }
}

pub fn find(exam: &Exam, seams: &Seams) -> Vec<Suspect> {
    let suspect = |group: &Vec<PointId>| {
        // A side with no weights is reported as unbound.
        let mut sides = group.iter().copied().filter(|&point| exam.is_bound(point));
        let first = sides.next()?;
        let gap = |other| Some((other, exam.misplacement(first, &exam.row(first), &exam.row(other))?));
        let (other, (joint, size)) = greatest(sides.filter_map(gap), |(_, (_, size))| *size)?;
        let severity = if seams.may_open(exam.case, group) { Severity::Warning } else { Severity::Error };
        (size > LEAST_SIZE).then(|| Suspect {
            witness: Some((first, [exam.row(first), exam.row(other)])),
            ..Suspect::new(Kind::Crack, severity, Some(joint), group.clone(), size)
        })
    };
    seams.sides.groups().iter().filter_map(suspect).collect()
}
