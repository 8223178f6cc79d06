//! What a choice of parts holds.

use glam::Vec3;

use super::frame::Frame;
use crate::base::sorted;
use crate::base::{PartId, PointId, TriangleId};
use crate::surface::Surface;

/// The skinned parts, or all parts of a file that has no skin.
pub fn body_parts(surface: &Surface) -> Vec<PartId> {
    let has_skin = surface.parts.iter().any(|part| part.is_skinned);
    PartId::range(surface.parts.len()).filter(|&part| surface.part(part).is_skinned || !has_skin).collect()
}

/// Of a mesh that several nodes draw, each instance lists the same points again.
pub fn triangles_of(surface: &Surface, parts: &[PartId]) -> Vec<TriangleId> {
    parts.iter().flat_map(|&part| surface.part(part).triangle_ids.clone().map(TriangleId)).collect()
}

pub fn body_triangles(surface: &Surface) -> Vec<TriangleId> {
    triangles_of(surface, &body_parts(surface))
}

/// The corners of the parts' triangles, each as often as it is used.
pub fn drawn_points(surface: &Surface, parts: &[PartId]) -> impl Iterator<Item = PointId> {
    triangles_of(surface, parts).into_iter().flat_map(|triangle| surface.corners(triangle))
}

/// The points that the parts store and that no triangle uses.
pub fn loose_points(surface: &Surface, parts: &[PartId]) -> impl Iterator<Item = PointId> {
    let pools: Vec<usize> = sorted(parts.iter().map(|&part| surface.part(part).pool));
    let stored = pools.into_iter().flat_map(|pool| surface.pools[pool].points.iter().copied());
    stored.filter(|&point| surface.triangles_at(point).is_empty())
}

/// The frame of the whole body, so that lengths mean the same whichever parts are worked on.
pub fn whole_frame(surface: &Surface, positions: &[Vec3]) -> Frame {
    let triangles = body_triangles(surface);
    Frame::of(triangles.iter().map(|&triangle| surface.corners(triangle).map(|point| positions[point.index()])))
}
