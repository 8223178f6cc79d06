//! One implicit step of diffusion over a patch of points whose surroundings are held still.
//!
//! It solves `(D + L)·δ = −L·w` for the change `δ`, with the graph Laplacian `L`. The anchor `D` is
//! a point's area over the squared reach, so the result does not depend on how dense the mesh is.

use crate::base::Groups;

const MOST_ITERATIONS: usize = 500;

pub struct Patch {
    /// For each free point, its neighbours and the strength of each link. Numbers from
    /// `links.len()` on are the points that are held.
    links: Groups<(u32, f64)>,
    diagonal: Vec<f64>,
}

impl Patch {
    pub fn new(links: Groups<(u32, f64)>, areas: &[f64], reach: f64) -> Self {
        let diagonal = links.iter().zip(areas).map(|(ring, area)| {
            let linked: f64 = ring.iter().map(|link| link.1).sum();
            // Where edges are longer than the reach, a point still goes halfway to its neighbours.
            (linked + (area / (reach * reach)).clamp(1e-9 * linked, linked)).max(f64::MIN_POSITIVE)
        });
        Self { diagonal: diagonal.collect(), links }
    }

    /// How far each free point's value moves, by conjugate gradients, down to this share of the first residual.
    pub fn change(&self, values: &[f64], tolerance: f64) -> Vec<f64> {
        let pull = |(point, ring): (usize, &[(u32, f64)])| {
            ring.iter().map(|&(other, strength)| strength * (values[other as usize] - values[point])).sum()
        };
        let mut residual: Vec<f64> = self.links.iter().enumerate().map(pull).collect();
        let mut change = vec![0.0; residual.len()];
        let mut direction: Vec<f64> = residual.iter().zip(&self.diagonal).map(|(left, scale)| left / scale).collect();
        let mut image = change.clone();
        let mut energy = dot(&residual, &direction);
        let enough = energy * tolerance * tolerance;
        for _ in 0..MOST_ITERATIONS {
            if energy <= enough.max(1e-24) {
                break;
            }
            for (point, ring) in self.links.iter().enumerate() {
                let linked: f64 = ring
                    .iter()
                    .map(|&(other, strength)| strength * direction.get(other as usize).unwrap_or(&0.0))
                    .sum();
                image[point] = self.diagonal[point] * direction[point] - linked;
            }
            let step = energy / dot(&direction, &image);
            let last_energy = std::mem::take(&mut energy);
            for point in 0..change.len() {
                change[point] += step * direction[point];
                residual[point] -= step * image[point];
                energy += residual[point] * residual[point] / self.diagonal[point];
            }
            for point in 0..change.len() {
                direction[point] = residual[point] / self.diagonal[point] + energy / last_energy * direction[point];
            }
        }
        change
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
