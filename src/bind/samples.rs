//! A few places spread evenly over a surface, for judging how well two surfaces lie on each other.

use glam::Vec3;

use super::nearest::{Faces, Spot};
use super::parts::body_triangles;
use crate::base::PointId;
use crate::base::geometry::blend;
use crate::base::places::{self, nearest};
use crate::surface::Surface;

const COUNT: usize = 2500;

pub struct Samples {
    pub spots: Vec<Spot>,
}

impl Samples {
    pub fn new(surface: &Surface) -> Self {
        let faces = body_triangles(surface).into_iter().map(|triangle| surface.corners(triangle));
        let places = |corners: [PointId; 3]| corners.map(|corner| surface.position(corner));
        let area = |corners| {
            let [a, b, c] = places(corners).map(|place| place.as_dvec3());
            (b - a).cross(c - a).length()
        };
        let stride = faces.clone().map(area).sum::<f64>() / COUNT as f64;
        let (mut spots, mut run) = (Vec::new(), 0.0);
        for corners in faces {
            run += area(corners);
            while spots.len() < COUNT && (spots.len() as f64 + 0.5) * stride < run {
                // Steps by two unrelated fractions fill a square evenly; half of it folds over.
                let [u, v] = [0.754_877_7, 0.569_840_3].map(|step| (0.5 + step * spots.len() as f32).fract());
                let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
                let shares = Vec3::new(1.0 - u - v, u, v);
                spots.push(Spot {
                    corners: corners.map(|id| id.0),
                    shares,
                    place: blend(places(corners), shares),
                    gap: 0.0,
                });
            }
        }
        Self { spots }
    }

    /// Where they lie when the surface's points are at `positions`.
    pub fn places(&self, positions: &[Vec3]) -> Vec<Vec3> {
        self.spots
            .iter()
            .map(|spot| blend(spot.corners.map(|corner| positions[corner as usize]), spot.shares))
            .collect()
    }
}

/// A surface to be approached, with its samples.
pub struct Cloud {
    pub places: Vec<Vec3>,
    pub faces: Faces,
}

impl Cloud {
    pub fn new(surface: &Surface) -> Self {
        Self {
            places: Samples::new(surface).places(&surface.positions),
            faces: body_faces(surface, &surface.positions),
        }
    }

    pub fn mean_distance(&self, places: &[Vec3]) -> f32 {
        mean_distance(places, &self.faces)
    }

    /// For each of the samples, the number of the nearest of `places`.
    pub fn nearest_among(&self, places: &[Vec3]) -> Vec<usize> {
        let tree = places::places(places.iter().copied().zip(0..));
        self.places.iter().filter_map(|&place| nearest(&tree, place)).collect()
    }
}

/// The mean distance from places to the body of a surface whose points are at `positions`.
pub fn distance_to_body(places: &[Vec3], surface: &Surface, positions: &[Vec3]) -> f32 {
    mean_distance(places, &body_faces(surface, positions))
}

fn body_faces(surface: &Surface, positions: &[Vec3]) -> Faces {
    let triangles = body_triangles(surface);
    Faces::new(positions, triangles.into_iter().map(|triangle| surface.corners(triangle).map(|point| point.0)))
}

fn mean_distance(places: &[Vec3], faces: &Faces) -> f32 {
    let count = places.len().max(1) as f32;
    places.iter().filter_map(|&place| faces.nearest(place)).map(|spot| spot.gap).sum::<f32>() / count
}
