//! Finds a shape's planes of symmetry, and from them the ways in which it may stand.

use glam::{Mat3, Quat, Vec3};

use super::Shape;
use crate::base::geometry::{Plane, SNAP_COSINE};
use crate::base::median;
use crate::base::places::{Places, nearest, places};

const SAMPLES: usize = 6000;
/// One in this many samples is reflected to judge a plane.
const JUDGED: usize = 13;
/// As a share of the size: an image further than this from the surface has no counterpart there.
const UNMATCHED: f32 = 0.03;
/// Planes are tried at this many angles about each of the scene's axes, and the best few are refined.
const ANGLES: usize = 12;
const REFINED: usize = 5;
const ROUNDS: usize = 12;
/// Directions within 20° of each other are one choice.
const ALIKE_COSINE: f32 = 0.94;

pub struct Symmetry {
    samples: Vec<Vec3>,
    /// The best first.
    pub planes: Vec<Plane>,
}

impl Symmetry {
    pub fn of(shape: &Shape) -> Self {
        let (samples, centre) = (shape.samples(SAMPLES), shape.bounds.centre());
        let size = shape.bounds.diagonal().max(f32::MIN_POSITIVE);
        let judge = Judge::new(samples.iter().map(|&place| (place - centre) / size).collect());
        let turned = |(axis, from): (Vec3, Vec3)| {
            let angle = |step: usize| std::f32::consts::PI * step as f32 / ANGLES as f32;
            (0..ANGLES).map(move |step| Quat::from_axis_angle(axis, angle(step)) * from)
        };
        let normals = [(Vec3::Y, Vec3::X), (Vec3::Z, Vec3::X), (Vec3::X, Vec3::Z)].into_iter().flat_map(turned);
        let rough = judge.ranked(normals.chain(main_axes(&judge.places)).map(|normal| judge.through_middle(normal)));
        let refined = judge.ranked(rough.into_iter().take(REFINED).map(|plane| judge.refined(plane)));
        let in_scene = |plane: Plane| Plane { offset: plane.offset * size + plane.normal.dot(centre), ..plane };
        Self { planes: refined.into_iter().map(in_scene).collect(), samples }
    }

    /// The directions within a plane that may be up: the scene's axes first, then the shape's own.
    pub fn ups(&self, plane: &Plane) -> Vec<Vec3> {
        let flat: Vec<Vec3> = self.samples.iter().map(|place| place.reject_from_normalized(plane.normal)).collect();
        let axes = [Vec3::Y, Vec3::Z, Vec3::X].into_iter().filter(|axis| axis.dot(plane.normal).abs() < 0.2);
        let mut ups: Vec<Vec3> = Vec::new();
        for up in axes.chain([main_axes(&flat)[0]]) {
            let up = up.reject_from_normalized(plane.normal).try_normalize();
            if let Some(up) = up.filter(|up| ups.iter().all(|known| known.dot(*up).abs() < SNAP_COSINE)) {
                ups.extend([up, -up]);
            }
        }
        ups
    }

    /// The plane with this normal that parts the shape best.
    pub fn plane_across(&self, normal: Vec3) -> Plane {
        let found = self.planes.iter().find(|plane| plane.normal.dot(normal).abs() > SNAP_COSINE);
        let middle = || median(self.samples.iter().map(|place| place.dot(normal)).collect()).unwrap_or(0.0);
        let centre = self.samples.iter().sum::<Vec3>() / self.samples.len().max(1) as f32;
        let on = |plane: &Plane| (centre - plane.normal * plane.height_of(centre)).dot(normal);
        Plane { normal, offset: found.map_or_else(middle, on) }
    }
}

/// Places on a shape of size 1.
struct Judge {
    places: Vec<Vec3>,
    tree: Places<Vec3>,
}

impl Judge {
    fn new(samples: Vec<Vec3>) -> Self {
        Self { tree: places(samples.iter().map(|&place| (place, place))), places: samples }
    }

    fn through_middle(&self, normal: Vec3) -> Plane {
        Plane { normal, offset: median(self.places.iter().map(|place| place.dot(normal)).collect()).unwrap_or(0.0) }
    }

    /// Some places, each with the one nearest to its image, and how far that is from the image.
    fn pairs(&self, plane: Plane) -> impl Iterator<Item = (Vec3, Vec3, f32)> {
        self.places.iter().step_by(JUDGED).filter_map(move |&place| {
            let other = nearest(&self.tree, plane.reflect(place))?;
            Some((place, other, other.distance(plane.reflect(place))))
        })
    }

    /// The best first, without those that are like a better one.
    fn ranked(&self, planes: impl Iterator<Item = Plane>) -> Vec<Plane> {
        let cost = |plane: Plane| (self.pairs(plane).map(|pair| pair.2.min(UNMATCHED)).sum::<f32>(), plane);
        let mut costed: Vec<(f32, Plane)> = planes.map(cost).collect();
        costed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut ranked: Vec<Plane> = Vec::new();
        for (_, plane) in costed {
            ranked.extend(
                ranked.iter().all(|known| known.normal.dot(plane.normal).abs() < ALIKE_COSINE).then_some(plane),
            );
        }
        ranked
    }

    fn refined(&self, mut plane: Plane) -> Plane {
        for round in (0..ROUNDS).rev() {
            let reach = UNMATCHED * (0.5 + 0.2 * round as f32);
            let pairs: Vec<_> = self.pairs(plane).filter(|pair| pair.2 < reach).collect();
            let span = |&(a, b, _): &(Vec3, Vec3, f32)| (a - b) * (a - b).dot(plane.normal);
            let Some(normal) = pairs.iter().map(span).sum::<Vec3>().try_normalize() else { break };
            let axis = Vec3::AXES.into_iter().find(|axis| round == 0 && axis.dot(normal).abs() > SNAP_COSINE);
            let normal = axis.unwrap_or(normal);
            let offset = median(pairs.iter().map(|(a, b, _)| a.midpoint(*b).dot(normal)).collect()).unwrap_or(0.0);
            plane = Plane { normal, offset };
        }
        plane
    }
}

/// The directions in which places spread most, then less, then least.
fn main_axes(places: &[Vec3]) -> [Vec3; 3] {
    let centre = places.iter().sum::<Vec3>() / places.len().max(1) as f32;
    let scale = places.iter().map(|place| place.distance(centre)).fold(f32::MIN_POSITIVE, f32::max);
    let outer = |span: Vec3| Mat3::from_cols(span * span.x, span * span.y, span * span.z);
    let spread: Mat3 = places.iter().map(|place| outer((place - centre) / scale)).sum();
    let settle = |start: Vec3, apart: Vec3| {
        let step = |axis: Vec3, _| (spread * axis - apart * apart.dot(spread * axis)).normalize_or(axis);
        (0..200).fold(start, step)
    };
    let most = settle(Vec3::new(0.48, 0.6, 0.64), Vec3::ZERO);
    let (a, b) = most.any_orthonormal_pair();
    let less = settle(0.6 * a + 0.8 * b, most);
    [most, less, most.cross(less).normalize_or(b)]
}
