//! The triangles that a skeleton is fitted to.

use glam::{DVec3, Vec3};

use crate::base::{Bounds, Sets};

/// A piece whose faces' areas, as vectors, sum to less than this share of its area is nearly closed.
const NEARLY_CLOSED: f64 = 0.3;

pub struct Shape<'a> {
    pub places: &'a [Vec3],
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    pub bounds: Bounds,
}

impl<'a> Shape<'a> {
    /// Pieces that are inside out are turned the right way.
    pub fn new(places: &'a [Vec3], mut triangles: Vec<[u32; 3]>) -> Self {
        #[derive(Clone, Copy, Default)]
        struct Piece {
            area: f64,
            opening: DVec3,
            moment: DVec3,
            volume: f64,
        }
        let mut sets = Sets::new(places.len());
        for &[a, b, c] in &triangles {
            sets.join(a as usize, b as usize);
            sets.join(a as usize, c as usize);
        }
        let mut pieces = rustc_hash::FxHashMap::<usize, Piece>::default();
        for corners in &triangles {
            let [a, b, c] = corners.map(|corner| places[corner as usize].as_dvec3());
            let (normal, centre) = ((b - a).cross(c - a), (a + b + c) / 3.0);
            let piece = pieces.entry(sets.leader(corners[0] as usize)).or_default();
            piece.area += normal.length();
            piece.opening += normal;
            piece.moment += centre * normal.length();
            piece.volume += centre.dot(normal);
        }
        for corners in &mut triangles {
            let piece = pieces[&sets.leader(corners[0] as usize)];
            let volume = piece.volume - piece.opening.dot(piece.moment) / piece.area;
            if volume < 0.0 && piece.opening.length() < NEARLY_CLOSED * piece.area {
                corners.swap(1, 2);
            }
        }
        let bounds = Bounds::of(triangles.iter().flatten().map(|&corner| places[corner as usize]));
        Self { places, triangles, bounds }
    }

    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> + Clone {
        self.triangles.iter().map(|corners| corners.map(|corner| self.places[corner as usize]))
    }

    /// About this many places, spread evenly over the area.
    pub fn samples(&self, count: usize) -> Vec<Vec3> {
        let area = |[a, b, c]: [Vec3; 3]| (b - a).as_dvec3().cross((c - a).as_dvec3()).length();
        let share = self.corners().map(area).sum::<f64>() / count as f64;
        let (mut samples, mut covered) = (Vec::new(), 0.0);
        for [a, b, c] in self.corners().filter(|_| share > 0.0) {
            covered += area([a, b, c]);
            while (samples.len() as f64 + 0.5) * share < covered {
                // The steps of the plastic number's sequence, which fills a square evenly.
                let [u, v] = [0.754_877_666, 0.569_840_291].map(|step| (step * samples.len() as f64).fract() as f32);
                let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
                samples.push(a + (b - a) * u + (c - a) * v);
            }
        }
        samples
    }
}
