//! Works out the rows that mend some findings. Locks are left to the caller, as with every tool.

mod level;
mod other_side;
mod refill;
mod seams;
mod spread;
mod widths;

use super::exam::Exam;
use super::{Case, Finding, Kind, cracks};
use crate::base::{PointId, sorted};
use crate::weights::{Row, WeightTable, limit, row};

/// A smaller change is no repair.
const ROUNDING: f32 = 1e-6;

pub struct Repair {
    /// Empty for the points that stay as they are.
    pub rows: WeightTable,
    /// The sides of the cracks that were closed.
    pub joined: Vec<Vec<PointId>>,
}

/// The weights as they are being mended.
struct Work<'a> {
    exam: &'a Exam<'a>,
    weights: WeightTable,
}

/// Mends the `chosen` among the findings that [`super::check`] gave for this case.
pub fn repair(case: &Case, chosen: &[&Finding]) -> Repair {
    let seams = cracks::Seams::new(case);
    let joins = case.canvas.posed.joins.with(seams.sides.groups().iter().cloned());
    let exam = Exam::new(case, &joins);
    let mut work = Work { exam: &exam, weights: case.weights.clone() };
    let of = |kinds: &'static [Kind]| {
        chosen.iter().copied().filter(move |finding| finding.is_repairable && kinds.contains(&finding.kind))
    };
    let points_of = |kinds| sorted(of(kinds).flat_map(|finding| finding.points.iter().copied()));

    work.refill(of(&[Kind::Stray, Kind::Opposite]), points_of(&[Kind::Unbound]));
    let joined = work.close(&seams, &points_of(&[Kind::Crack]));
    work.soften(of(&[Kind::Crease, Kind::Noise]));

    let is_changed = |&point: &PointId| row::difference(work.weights.row(point), case.weights.row(point)) > ROUNDING;
    let changed = sorted(
        work.weights
            .points_apart_from(case.weights)
            .filter(is_changed)
            .chain(points_of(&[Kind::Sum, Kind::Influences])),
    );
    let most = case.limits.influences.map_or(case.canvas.limit, |most| most.clamp(1, case.canvas.limit));
    let finished = |point: PointId| (point, limit(&row::normalized(work.weights.row(point)), most, case.canvas.rules));
    let mut rows = WeightTable::empty(case.weights.point_count());
    rows.set_rows(
        &changed.into_iter().filter(|&point| !work.weights.row(point).is_empty()).map(finished).collect::<Vec<_>>(),
    );
    Repair { rows, joined }
}

impl Work<'_> {
    /// Mends creases and noise, from the other side where that is safe. All copies are chosen first, or the repair of
    /// one side would pass for a difference between the two.
    fn soften<'f>(&mut self, findings: impl Iterator<Item = &'f Finding>) {
        let images: Vec<_> = findings.map(|finding| (finding, self.images_around(finding))).collect();
        self.put(images.iter().flat_map(|(_, rows)| rows.iter().flatten().cloned()));
        // Noise has steps of its own, which need no blend once it is level.
        for (noise, copy) in images.iter().filter(|(finding, _)| finding.kind == Kind::Noise) {
            match copy {
                Some(_) => self.level_where_both_sides_are(&noise.points),
                None => self.level(&noise.points),
            }
        }
        let mut widths = widths::Widths::default();
        for (crease, _) in images.iter().filter(|(finding, copy)| finding.kind == Kind::Crease && copy.is_none()) {
            self.spread(crease, &mut widths);
        }
    }

    fn put(&mut self, rows: impl IntoIterator<Item = (PointId, Row)>) {
        let mut rows: Vec<(PointId, Row)> = rows.into_iter().collect();
        rows.sort_by_key(|entry| entry.0);
        rows.dedup_by_key(|entry| entry.0);
        self.weights.set_rows(&rows);
    }

    fn row(&self, point: PointId) -> Row {
        row::normalized(self.weights.row(point))
    }
}
