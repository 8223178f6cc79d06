//! Finds the welded points at which separate sheets of skin only touch.

use std::f32::consts::TAU;

use glam::Vec3;
use serde::Deserialize;

use crate::base::{Groups, PointId, least};
use crate::surface::{Part, Surface, VertexId};

/// Faces that look at each other with less than this between them, in radians, are lips and not a corner.
const LIPS: f32 = 1.0;
/// Faces nearer to each other than this lie on each other.
const FLAT: f32 = 1e-3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Parting {
    /// Where the skin does not run on: pieces that touch, and lips.
    #[default]
    Touching,
    /// Also between parts.
    Parts,
    /// Wherever the file has separate vertices, UV seams too.
    Seams,
}

/// A triangle as seen from one of its corners.
#[derive(Clone, Copy)]
struct Corner {
    vertex: VertexId,
    part: usize,
    next: PointId,
    previous: PointId,
}

/// For each chosen point that falls apart, its vertices, sheet by sheet.
pub fn sheets(surface: &Surface, parting: Parting, is_chosen: impl Fn(PointId) -> bool) -> Vec<Vec<Vec<VertexId>>> {
    let mut owners: Vec<Option<&Part>> = vec![None; surface.pools.len()];
    surface.pool_owners().for_each(|part| owners[part.pool] = Some(part));
    let mut corners = Vec::new();
    for (number, part) in surface.parts.iter().enumerate() {
        // Further instances of a mesh have nothing to add.
        let Some(owner) = owners[part.pool].filter(|owner| owner.node == part.node) else { continue };
        for vertices in &part.indices {
            let points = vertices.map(|vertex| surface.pools[part.pool].points[vertex as usize]);
            for at in (0..3).filter(|&at| is_chosen(points[at])) {
                let (next, previous) = (points[(at + 1) % 3], points[(at + 2) % 3]);
                corners.push((
                    points[at].index(),
                    Corner { vertex: owner.vertex(vertices[at] as usize), part: number, next, previous },
                ));
            }
        }
    }
    let fans = Groups::collect(surface.point_count(), corners.into_iter());
    let split = surface
        .point_ids()
        .filter(|point| fans.get(point.index()).windows(2).any(|two| two[0].vertex != two[1].vertex));
    split
        .map(|point| sheets_at(surface, point, fans.get(point.index()), parting))
        .filter(|sheets| sheets.len() > 1)
        .collect()
}

fn sheets_at(surface: &Surface, point: PointId, fan: &[Corner], parting: Parting) -> Vec<Vec<VertexId>> {
    let mut sheets: Vec<Vec<VertexId>> = Vec::new();
    for corner in fan {
        let onward = continuation(surface, point, corner, fan).filter(|other| match parting {
            Parting::Touching => true,
            Parting::Parts => other.part == corner.part,
            Parting::Seams => false,
        });
        let mut sheet: Vec<VertexId> = onward.iter().chain([&corner]).map(|corner| corner.vertex).collect();
        let touching: Vec<Vec<VertexId>> =
            sheets.extract_if(.., |other| other.iter().any(|vertex| sheet.contains(vertex))).collect();
        sheet.extend(touching.into_iter().flatten());
        sheet.sort_unstable();
        sheet.dedup();
        sheets.push(sheet);
    }
    sheets.sort_unstable();
    sheets
}

/// The triangle on which the skin runs on over the edge to `next`: of several, the first that is met
/// when turning about the edge through the inside.
fn continuation<'a>(surface: &Surface, point: PointId, corner: &Corner, fan: &'a [Corner]) -> Option<&'a Corner> {
    let here = surface.position(point);
    let along = (surface.position(corner.next) - here).normalize_or_zero();
    let outward = |apex: PointId| -> Vec3 { (surface.position(apex) - here).reject_from_normalized(along) };
    let inside_angle = |other: &&Corner| {
        let [ours, theirs] = [corner.previous, other.next].map(outward);
        let angle = (-ours.cross(theirs).dot(along)).atan2(ours.dot(theirs)).rem_euclid(TAU);
        if angle < FLAT { TAU } else { angle }
    };
    let facing = fan.iter().filter(|other| other.previous == corner.next);
    // A triangle that is wound the other way says nothing about inside and outside.
    let flipped = || fan.iter().find(|other| other.next == corner.next && other.previous != corner.previous);
    match least(facing, inside_angle) {
        Some(other) => (inside_angle(&other) < TAU - LIPS).then_some(other),
        None => flipped(),
    }
}
