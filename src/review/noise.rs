//! Noise: clusters of edges along which a share runs against its general slope.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::exam::Exam;
use super::slopes::{Slope, Slopes};
use super::suspect::Suspect;
use super::{Kind, Severity};
use crate::base::{Groups, JointId, PointId, greatest, sorted};

/// An edge counts if the share changes this much along it,
const LEAST_RISE: f32 = 0.15;
/// and a turn pulls its ends apart by this much of its length.
const LEAST_STRAIN: f32 = 0.15;
/// A smaller cluster does not show.
const LEAST_POINTS: usize = 5;
const LEAST_SIZE: f32 = 0.002;

pub fn find(exam: &Exam, slopes: &Slopes, is_flagged: &[bool]) -> Vec<Suspect> {
    let of_joint = |(joint, slopes): (JointId, &[Slope])| {
        let contrary = contrary(exam, joint, slopes, is_flagged);
        let ends = sorted(contrary.iter().flat_map(|slope| slope.ends));
        let clusters = exam.patches(ends.iter().copied(), |point| ends.binary_search(&point).is_ok());
        let numbered = clusters.iter().enumerate();
        let cluster_of: FxHashMap<PointId, usize> =
            numbered.flat_map(|(number, points)| points.iter().map(move |&point| (point, number))).collect();
        let edges = Groups::collect(clusters.len(), contrary.iter().map(|&slope| (cluster_of[&slope.ends[0]], slope)));
        clusters.into_iter().enumerate().filter_map(move |(at, points)| judge(exam, joint, points, edges.get(at)))
    };
    slopes.by_joint().flat_map_iter(of_joint).collect()
}

fn judge(exam: &Exam, joint: JointId, points: Vec<PointId>, edges: &[Slope]) -> Option<Suspect> {
    let worst = greatest(edges, |slope| slope.size(exam, joint))?;
    let size = worst.size(exam, joint);
    (points.len() >= LEAST_POINTS && size > LEAST_SIZE).then(|| Suspect {
        witness: Some((worst.ends[0], worst.ends.map(|end| exam.row(end)))),
        ..Suspect::new(Kind::Noise, Severity::Warning, Some(joint), points, size)
    })
}

/// The steep edges that would fall the other way if the share were smoothed twice.
fn contrary(exam: &Exam, joint: JointId, slopes: &[Slope], is_flagged: &[bool]) -> Vec<Slope> {
    let is_steep = |slope: &&Slope| {
        slope.rise() > LEAST_RISE
            && slope.size(exam, joint) > LEAST_STRAIN * slope.length(exam)
            && !slope.touches(is_flagged)
    };
    let mean_around = |point: PointId, value: &mut dyn FnMut(PointId) -> f32| {
        let sound = exam.neighbours(point).filter(|next| !is_flagged[next.index()]).chain([point]);
        let (sum, count) = sound.fold((0.0, 0.0), |(sum, count), next| (sum + value(next), count + 1.0));
        sum / count
    };
    let mut share = |point: PointId| exam.shares.of(exam.weights.row(point), joint);
    let (mut known_once, mut known_twice) = (FxHashMap::default(), FxHashMap::default());
    let mut once = |point: PointId| *known_once.entry(point).or_insert_with(|| mean_around(point, &mut share));
    let mut twice = |point: PointId| *known_twice.entry(point).or_insert_with(|| mean_around(point, &mut once));
    let against = slopes.iter().filter(is_steep).filter(|slope| twice(slope.ends[1]) < twice(slope.ends[0]));
    against.copied().collect()
}
