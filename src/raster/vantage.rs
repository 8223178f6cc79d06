//! Chooses a view from which some points can really be seen.

use glam::Vec3;

use super::view::{Bearing, HALF_VIEW, View};
use crate::anatomy::Orientation;
use crate::base::geometry::Ray;
use crate::base::{Bounds, PartId, PointId, Sets, greatest};
use crate::surface::Posed;

/// So many of the points stand for all.
const MOST_SAMPLES: usize = 32;
/// In character sizes: the least radius that is shown, the gap that parts two groups of points, and how far behind
/// the first surface a point still counts as seen.
const LEAST_RADIUS: f32 = 0.11;
const GAP: f32 = 0.15;
const SKIN_DEPTH: f32 = 0.002;
/// The picture reaches this many times as far as the points do.
const CONTEXT: f32 = 1.45;
const PITCHES: [f32; 5] = [10.0, -20.0, 40.0, -55.0, 70.0];
const YAWS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vantage {
    pub view: View,
    /// The share of the framed points that nothing covers. It is low for skin under clothes.
    pub seen: f32,
}

struct Sample {
    point: PointId,
    place: Vec3,
    normal: Vec3,
    /// The posed places of its neighbours. A point that is pulled away shows only against them.
    around: Vec<Vec3>,
}

/// None if no point is drawn. Of points that lie in a few groups far apart, it shows the largest group.
pub fn vantage(posed: &Posed, orientation: Orientation, points: &[PointId]) -> Option<Vantage> {
    let size = Some(posed.surface.size()).filter(|size| size.is_normal()).unwrap_or(1.0);
    let spread = points.iter().step_by(points.len().div_ceil(MOST_SAMPLES).max(1));
    let samples = main_group(posed, spread.filter_map(|&point| sample(posed, point)).collect(), GAP * size);
    let places = || samples.iter().flat_map(|sample| sample.around.iter().copied());
    let target = Bounds::of(places()).centre();
    let radius = places().map(|place| place.distance(target)).reduce(f32::max)?;
    let distance = (CONTEXT * radius).max(LEAST_RADIUS * size) / HALF_VIEW;

    let yaws = (0..YAWS).map(|step| 360.0 * step as f32 / YAWS as f32);
    let bearings = yaws.flat_map(|yaw| PITCHES.map(|pitch| Bearing::degrees(yaw, pitch)));
    let merit = |view: &View, sample: &Sample| {
        let toward_eye = (view.eye(orientation) - sample.place).normalize_or_zero();
        // Level views from the front are the easiest to find one's way in.
        let familiar = 0.8 + 0.15 * view.bearing.pitch.cos() + 0.05 * view.bearing.yaw.cos();
        familiar * (0.6 + 0.4 * sample.normal.dot(toward_eye).abs().min(0.8)) * sample.breadth(toward_eye)
    };
    let is_seen = |view: &View, sample: &Sample| {
        let origin = view.eye(orientation);
        let ray = Ray { origin, direction: (sample.place - origin).normalize_or_zero() };
        posed
            .pick(&ray)
            .is_none_or(|hit| hit.position.distance(origin) > sample.place.distance(origin) - SKIN_DEPTH * size)
    };
    // Rays are dear, so views are tried in the order of what they would be worth if nothing were in the way.
    let promise = |view: View| (samples.iter().map(|sample| merit(&view, sample)).sum::<f32>(), view);
    let mut views: Vec<(f32, View)> = bearings.map(|bearing| promise(View { target, bearing, distance })).collect();
    views.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut best, mut best_worth) = (Vantage { view: views[0].1, seen: 0.0 }, 0.0);
    for (promised, view) in views {
        if promised <= best_worth {
            break;
        }
        let seen: Vec<&Sample> = samples.iter().filter(|sample| is_seen(&view, sample)).collect();
        let worth: f32 = seen.iter().map(|sample| merit(&view, sample)).sum();
        if worth > best_worth {
            (best, best_worth) = (Vantage { view, seen: seen.len() as f32 / samples.len() as f32 }, worth);
        }
    }
    Some(best)
}

impl Sample {
    /// Less than 1 where the longest edge points at the eye, as a spike does that is seen end on.
    fn breadth(&self, toward_eye: Vec3) -> f32 {
        let longest = greatest(self.around.iter().map(|&next| next - self.place), |edge| edge.length_squared());
        1.0 - 0.4 * longest.unwrap_or_default().normalize_or_zero().dot(toward_eye).powi(2)
    }
}

fn sample(posed: &Posed, point: PointId) -> Option<Sample> {
    let surface = posed.surface;
    let is_shown = |part: &PartId| !posed.part_states[part.index()].hidden;
    let part = surface.parts_at(point).find(is_shown).or_else(|| surface.parts_at(point).next())?;
    let own = surface.triangles_at(point).iter().filter(|&&triangle| surface.part_of(triangle) == part);
    let triangles: Vec<[Vec3; 3]> =
        own.map(|&triangle| surface.corners(triangle).map(|corner| posed.position(corner, part))).collect();
    let normal = triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a)).sum::<Vec3>().normalize_or_zero();
    let sample = Sample { point, place: posed.position(point, part), normal, around: triangles.into_flattened() };
    sample.around.iter().all(|place| place.is_finite()).then_some(sample)
}

/// The largest set that hangs together at the bind pose, unless the samples are scattered all over.
fn main_group(posed: &Posed, samples: Vec<Sample>, gap: f32) -> Vec<Sample> {
    let places: Vec<Vec3> = samples.iter().map(|sample| posed.surface.position(sample.point)).collect();
    let mut sets = Sets::new(places.len());
    let pairs = (0..places.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.filter(|&(a, b)| places[a].distance(places[b]) < gap).for_each(|(a, b)| sets.join(a, b));
    let groups: Vec<usize> = (0..places.len()).map(|at| sets.leader(at)).collect();
    let members = |group: usize| groups.iter().filter(|&&other| other == group).count();
    let largest = greatest(groups.iter().copied(), |&group| members(group) as f32);
    let main = largest.filter(|&group| 3 * members(group) >= places.len());
    let grouped = samples.into_iter().zip(&groups);
    grouped.filter(|(_, group)| main.is_none_or(|main| main == **group)).map(|(sample, _)| sample).collect()
}
