//! The mesh's own plane of symmetry.

use glam::Vec3;
use rayon::prelude::*;

use super::mirror_twins::REACH;
use crate::base::geometry::Plane;
use crate::base::{PointId, PointTree, clearly_least};
use crate::surface::Surface;

/// How many places a plane is fitted to.
pub const PLANE_SAMPLES: usize = 1500;
const ROUNDS: usize = 12;

/// Starts from the skeleton's plane, or from one like it through the origin or the middle of the mesh.
pub fn of_surface(surface: &Surface, tree: &PointTree<PointId>, points: &[PointId], start: Plane) -> Plane {
    let samples: Vec<Vec3> =
        points.iter().step_by(points.len() / PLANE_SAMPLES + 1).map(|&point| surface.position(point)).collect();
    let heights = points.iter().map(|&point| surface.position(point).dot(start.normal));
    let middle = (heights.clone().fold(f32::INFINITY, f32::min) + heights.fold(f32::NEG_INFINITY, f32::max)) / 2.0;
    let is_near = |plane: &Plane| {
        (plane.height_of(surface.bounds.centre()) - start.height_of(surface.bounds.centre())).abs()
            < REACH * surface.size()
    };
    let nearest = |place: Vec3| tree.nearest(place, 1).next().map(|found| surface.position(found));
    settle_plane(start, &[0.0, middle], &samples, nearest, is_near)
}

/// Joints are placed by hand, and meshes are mirrored by a tool: moves the skeleton's plane to
/// where the mesh fits best. It also tries that plane at the other `offsets`.
pub fn settle_plane(
    start: Plane,
    offsets: &[f32],
    samples: &[Vec3],
    nearest: impl Fn(Vec3) -> Option<Vec3> + Sync,
    is_near: impl Fn(&Plane) -> bool,
) -> Plane {
    // The better half only: satchels and partings must not pull the plane.
    let best_pairs = |plane: &Plane| {
        let pair = |&place: &Vec3| {
            let image = plane.reflect(place);
            nearest(image).map(|other| (image.distance(other), place, other))
        };
        let mut pairs: Vec<(f32, Vec3, Vec3)> = samples.par_iter().filter_map(pair).collect();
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
    let plain = std::iter::once(start).chain(offsets.iter().map(|&offset| Plane { offset, ..start }));
    let plain = clearly_least(plain.filter(&is_near), misfit).unwrap_or(start);
    let fitted = std::iter::successors(refit(&plain), refit).take(ROUNDS).last().filter(is_near);
    fitted.filter(|fitted| misfit(fitted) < 0.5 * misfit(&plain)).unwrap_or(plain)
}
