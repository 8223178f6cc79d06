//! The mesh's own plane of symmetry.

use glam::Vec3;
use rayon::prelude::*;

use super::mirror_twins::REACH;
use crate::base::geometry::Plane;
use crate::base::{PointId, PointTree, least};
use crate::surface::Surface;

/// Joints are placed by hand, and meshes are mirrored by a tool: moves the skeleton's plane to
/// where the mesh fits best.
pub fn settle(surface: &Surface, tree: &PointTree<PointId>, points: &[PointId], start: Plane) -> Plane {
    const SAMPLES: usize = 1500;
    const ROUNDS: usize = 12;
    let samples: Vec<Vec3> =
        points.iter().step_by(points.len() / SAMPLES + 1).map(|&point| surface.position(point)).collect();
    // The better half only: satchels and partings must not pull the plane.
    let best_pairs = |plane: &Plane| {
        let partner = |place: Vec3| tree.nearest(plane.reflect(place), 1).next().map(|found| surface.position(found));
        let pairs = samples
            .par_iter()
            .filter_map(|&place| partner(place).map(|other| (plane.reflect(place).distance(other), place, other)));
        let mut pairs: Vec<(f32, Vec3, Vec3)> = pairs.collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        pairs.truncate(pairs.len().div_ceil(2));
        pairs
    };
    let misfit = |plane: &Plane| best_pairs(plane).iter().map(|pair| pair.0).sum::<f32>();
    let refit = |plane: &Plane| {
        let pairs = best_pairs(plane);
        let across: Vec3 = pairs.iter().map(|(_, a, b)| (a - b) * (a - b).dot(plane.normal).signum()).sum();
        let middle = pairs.iter().map(|(_, a, b)| a.midpoint(*b)).sum::<Vec3>() / pairs.len() as f32;
        across.try_normalize().map(|normal| Plane::through(middle, normal))
    };
    let heights = points.iter().map(|&point| surface.position(point).dot(start.normal));
    let middle = (heights.clone().fold(f32::INFINITY, f32::min) + heights.fold(f32::NEG_INFINITY, f32::max)) / 2.0;
    let is_near = |plane: &Plane| {
        (plane.height_of(surface.bounds.centre()) - start.height_of(surface.bounds.centre())).abs()
            < REACH * surface.size()
    };
    let plain = [start, Plane { offset: 0.0, ..start }, Plane { offset: middle, ..start }];
    let plain = least(plain.into_iter().filter(is_near), misfit).unwrap_or(start);
    let fitted = std::iter::successors(refit(&plain), refit).take(ROUNDS).last().filter(is_near);
    fitted.filter(|fitted| misfit(fitted) < 0.5 * misfit(&plain)).unwrap_or(plain)
}
