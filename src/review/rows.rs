//! Faults that a row shows by itself: no weights, a wrong sum, too many influences.

use super::exam::Exam;
use super::suspect::{Scope, Suspect};
use super::{Kind, Severity};
use crate::base::{PointId, greatest, sorted};
use crate::weights::{Row, limit, row};

/// A sum this far from 1 moves the point visibly in an engine that does not normalize.
const WRONG_SUM: f32 = 0.01;
/// Less than this is an exporter's rounding.
const INEXACT_SUM: f32 = 1e-3;
/// Such a point is left behind wherever the character goes, which is worse than any turn can do.
const UNBOUND_SIZE: f32 = 1.0;

pub fn unbound(exam: &Exam) -> Vec<Suspect> {
    let patches = exam.patches(exam.points().filter(|&point| !exam.is_bound(point)), |point| !exam.is_bound(point));
    let suspect = |patch: Vec<PointId>| {
        let points = sorted(patch);
        let around = row::mean(exam.rim(&points).into_iter().map(|point| (exam.weights.row(point), 1.0)));
        let joint = row::strongest(&around).or_else(|| exam.nearest_joint(points[0]));
        let witness = joint.map(|joint| (points[0], [Row::new(), row::of([(joint, 1.0)])]));
        Suspect { witness, ..Suspect::new(Kind::Unbound, Severity::Error, joint, points, UNBOUND_SIZE) }
    };
    patches.into_iter().map(suspect).collect()
}

pub fn sums(exam: &Exam) -> Option<Suspect> {
    let sum = |point: PointId| row::sum(exam.weights.row(point));
    let gap = |point: PointId| (sum(point) - 1.0).abs();
    let invalid = sorted(exam.case.invalid.iter().copied().filter(|&point| exam.is_bound(point)));
    let off = exam.points().filter(|&point| exam.is_bound(point) && gap(point) > INEXACT_SUM);
    let points = sorted(off.chain(invalid.iter().copied()));
    let worst = greatest(points.iter().copied(), |&point| gap(point))?;
    let severity = if gap(worst) > WRONG_SUM || !invalid.is_empty() { Severity::Error } else { Severity::Warning };
    let fault = match invalid.len() {
        0 => format!("weights that do not add up to 1; the worst sum is {:.3}", sum(worst)),
        all if all == points.len() => "a negative or non-finite weight".to_owned(),
        _ => "weights that are negative, are not finite or do not add up to 1".to_owned(),
    };
    let joint = row::strongest(exam.weights.row(worst));
    Some(Suspect { scope: Scope::Rule(fault), ..Suspect::new(Kind::Sum, severity, joint, points, gap(worst).min(1.0)) })
}

pub fn influences(exam: &Exam) -> Option<Suspect> {
    let most = exam.limits.influences?.max(1);
    let points: Vec<PointId> = exam.points().filter(|&point| exam.weights.row(point).len() > most).collect();
    let loss = |&point: &PointId| {
        let rows = [exam.row(point), limit(&exam.row(point), most, exam.canvas.rules)];
        Some((exam.misplacement(point, &rows[0], &rows[1])?, (point, rows)))
    };
    let ((joint, size), witness) = greatest(points.iter().filter_map(loss), |((_, size), _)| *size)?;
    let largest = points.iter().map(|&point| exam.weights.row(point).len()).max()?;
    Some(Suspect {
        witness: Some(witness),
        scope: Scope::Rule(format!("up to {largest} influences, and the limit is {most}")),
        ..Suspect::new(Kind::Influences, Severity::Error, Some(joint), points, size)
    })
}
