//! Faults that only the other side shows. On a coarse mesh, sound weights are as uneven as noisy ones.

use rayon::prelude::*;

use super::exam::Exam;
use super::suspect::Suspect;
use super::{Kind, Severity, merge};
use crate::anatomy::Twin;
use crate::base::{PointId, greatest, sorted};
use crate::weights::{Row, row};

/// Rows that differ by less weight than this match.
pub const ALIKE: f32 = 0.05;
/// The two sides were weighted alike if at most this share of the blended points outside a patch do not.
const OTHERWISE_UNLIKE: f32 = 0.25;
/// They were around a patch if over this share of its rim matches.
const MATCHING_RIM: f32 = 0.6;
/// A patch reaches as far as its rows differ from their images by this much.
pub const FAINT: f32 = 0.02;
pub const LEAST_SIZE: f32 = 0.004;
/// So few points cannot tell a stroke from noise.
const SPECK: usize = 6;
/// A stroke on one side changes neighbours alike. Their changes correlate by less than this in noise.
const RAGGED: f32 = 0.62;

/// A place that differs from its image, and that image, each in rising order.
pub type Sides = [Vec<PointId>; 2];

/// Where the sides of a character differ that was otherwise weighted alike on both.
pub fn patches(exam: &Exam) -> Vec<Sides> {
    let gap = |point: PointId| {
        let (own, image) = (exam.row(point), image(exam, point)?);
        (own.len().max(image.len()) > 1).then(|| row::moved(&own, &image))
    };
    let plane = exam.case.map.plane;
    let one_side: Vec<PointId> =
        exam.points().filter(|&point| plane.height_of(exam.surface.position(point)) > 0.0).collect();
    let gaps: Vec<(PointId, f32)> = one_side.into_par_iter().filter_map(|point| Some((point, gap(point)?))).collect();
    let unlike: Vec<PointId> = gaps.iter().filter(|gap| gap.1 >= ALIKE).map(|gap| gap.0).collect();
    let differs = |point: PointId| gaps.binary_search_by_key(&point, |gap| gap.0).is_ok_and(|at| gaps[at].1 > FAINT);
    let told = |patch: &Vec<PointId>| {
        let own = patch.iter().filter(|point| unlike.binary_search(point).is_ok()).count();
        let (others, other_unlike) = (gaps.len() - patch.len(), unlike.len() - own);
        others > patch.len() && other_unlike as f32 <= OTHERWISE_UNLIKE * others as f32
    };
    let patches = exam.patches(unlike.iter().copied(), differs).into_iter().filter(told);
    patches
        .map(|patch| [sorted(patch.iter().copied()), sorted(patch.iter().filter_map(|&it| twin(exam, it)))])
        .collect()
}

/// The noise among them.
pub fn find(exam: &Exam, patches: &[Sides], is_flagged: &[bool]) -> Vec<Suspect> {
    let ragged = patches.iter().filter(|sides| !is_told(sides, is_flagged) && is_ragged(exam, &sides[0]));
    ragged.filter_map(|sides| noise(exam, sides)).collect()
}

/// Patches that are too small to be ragged or smooth, on a character that has hardly any other.
pub fn specks(exam: &Exam, patches: &[Sides], is_flagged: &[bool]) -> Vec<Suspect> {
    let is_speck = |sides: &&Sides| sides[0].len() <= SPECK && !sides.iter().flatten().any(|it| is_flagged[it.index()]);
    merge::if_rare(exam, patches.iter().filter(is_speck).filter_map(|sides| noise(exam, sides)).collect())
}

/// With far more flags on one side, what sets the sides apart has been told.
pub fn is_told(sides: &Sides, is_flagged: &[bool]) -> bool {
    let [ours, theirs] = sides.each_ref().map(|side| side.iter().filter(|point| is_flagged[point.index()]).count());
    ours.max(theirs) > 2 * ours.min(theirs)
}

pub fn twin(exam: &Exam, point: PointId) -> Option<PointId> {
    match exam.case.map.twin(point) {
        Twin::Exact(twin) if twin != point && exam.is_bound(twin) && exam.is_bound(point) => Some(twin),
        _ => None,
    }
}

pub fn image(exam: &Exam, point: PointId) -> Option<Row> {
    exam.mirrored(&exam.row(twin(exam, point)?))
}

/// None if the point has no image.
pub fn matches(exam: &Exam, point: PointId) -> Option<bool> {
    Some(row::moved(&image(exam, point)?, &exam.row(point)) < ALIKE)
}

/// The points come in rising order.
pub fn rim_matches(exam: &Exam, patch: &[PointId]) -> bool {
    let rim = exam.rim(patch);
    let matching = rim.iter().filter(|&&point| matches(exam, point) == Some(true)).count();
    matching as f32 > MATCHING_RIM * rim.len() as f32
}

/// It lies on the rougher side, and names the joint that takes the points furthest from where their images would be.
fn noise(exam: &Exam, sides: &Sides) -> Option<Suspect> {
    let points = greatest(sides, |side| roughness(exam, side))?.clone();
    let misplaced = |&point: &PointId| {
        let rows = [exam.row(point), image(exam, point)?];
        Some((exam.misplacement(point, &rows[0], &rows[1])?, (point, rows)))
    };
    let ((joint, size), witness) = greatest(points.iter().filter_map(misplaced), |found| found.0.1)?;
    let suspect = Suspect::new(Kind::Noise, Severity::Warning, Some(joint), points, size);
    (size >= LEAST_SIZE).then_some(Suspect { witness: Some(witness), ..suspect })
}

/// Whether a patch, in rising order, has an exact image and differs from it as noise does.
pub fn is_ragged(exam: &Exam, patch: &[PointId]) -> bool {
    correlation(exam, patch).is_some_and(|correlation| correlation <= RAGGED)
}

/// Of the differences from the other side, between neighbours in a patch.
fn correlation(exam: &Exam, patch: &[PointId]) -> Option<f32> {
    let rows: Vec<[Row; 2]> =
        patch.iter().map(|&point| Some([exam.row(point), image(exam, point)?])).collect::<Option<_>>()?;
    let product = |[a, b]: &[Row; 2], [c, d]: &[Row; 2]| dot(a, c) - dot(a, d) - dot(b, c) + dot(b, d);
    let (mut shared, mut own) = (0.0, 0.0);
    for (&point, ours) in patch.iter().zip(&rows) {
        for next in exam.neighbours(point).filter_map(|next| patch.binary_search(&next).ok()) {
            (shared, own) = (shared + product(ours, &rows[next]), own + product(ours, ours));
        }
    }
    Some(shared / own)
}

/// Of a patch and its rim. By the root, many small changes along edges count for more than one step that is meant.
pub fn roughness(exam: &Exam, patch: &[PointId]) -> f32 {
    let at = |point: PointId| {
        let (own, links) = (exam.row(point), exam.surface.adjacency().links(point));
        let changes = links.iter().map(|link| link.strength * row::moved(&own, &exam.row(link.point)).sqrt());
        let strength: f32 = links.iter().map(|link| link.strength).sum();
        bump(exam, point) + changes.sum::<f32>() / strength.max(f32::MIN_POSITIVE)
    };
    patch.iter().copied().chain(exam.rim(patch)).map(at).sum()
}

/// How far a row is from the mean of its neighbours.
pub fn bump(exam: &Exam, point: PointId) -> f32 {
    let links = exam.surface.adjacency().links(point).iter();
    let (own, around) = (exam.row(point), row::mean(links.map(|link| (exam.weights.row(link.point), link.strength))));
    (dot(&own, &own) - 2.0 * dot(&own, &around) + dot(&around, &around)).max(0.0).sqrt()
}

fn dot(a: &Row, b: &Row) -> f32 {
    a.iter().map(|entry| entry.weight * row::weight(b, entry.joint)).sum()
}
