//! Finds the middle of the limb around a place.

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::base::geometry::nearest_on_segment;
use crate::base::{PointId, Sets, least};
use crate::bind::body_parts;
use crate::surface::Surface;

const DIAMETERS: usize = 12;
const ROUNDS: usize = 24;
/// A way across that is this much longer than the shortest leads off into the rest of the body.
const LEADS_OFF: f32 = 1.7;

/// Where one piece of surface meets the plane, seen from the place.
type Outline = Vec<[Vec2; 2]>;

/// The middle of the surface's section through `place`, across the direction `along`. From a place in the open it
/// is that of the nearest limb. None if the plane meets no limb.
pub fn limb_middle(surface: &Surface, place: Vec3, along: Vec3) -> Option<Vec3> {
    let along = along.try_normalize()?;
    let (u, v) = along.any_orthonormal_pair();
    let outlines = outlines(surface, |point| {
        let span = surface.position(point) - place;
        Vec3::new(span.dot(u), span.dot(v), span.dot(along))
    });
    let length = |outline: &Outline| outline.iter().map(|[a, b]| a.distance(*b)).sum::<f32>();
    let centre = |outline: &Outline| {
        outline.iter().map(|[a, b]| a.midpoint(*b) * a.distance(*b)).sum::<Vec2>() / length(outline)
    };
    let gap = |outline: &Outline| {
        let nearest =
            |&[a, b]: &[Vec2; 2]| a.lerp(b, nearest_on_segment(Vec3::ZERO, a.extend(0.0), b.extend(0.0))).length();
        outline.iter().map(nearest).fold(f32::INFINITY, f32::min)
    };
    // Under a sleeve it is the arm that counts, and a strap surrounds nothing.
    let around = least(outlines.iter().filter(|outline| surrounds(outline, Vec2::ZERO)), |outline| length(outline));
    let nearest =
        || least(outlines.iter().filter(|outline| surrounds(outline, centre(outline))), |outline| gap(outline));
    let (outline, mut middle) =
        around.map(|outline| (outline, Vec2::ZERO)).or_else(|| nearest().map(|near| (near, centre(near))))?;
    for _ in 0..ROUNDS {
        let chords: Vec<(Vec2, f32)> = chords(outline, middle).collect();
        let shortest = chords.iter().map(|chord| chord.1).fold(f32::INFINITY, f32::min);
        let shifts: Vec<Vec2> =
            chords.iter().filter(|chord| chord.1 <= LEADS_OFF * shortest).map(|chord| chord.0).collect();
        middle += shifts.iter().sum::<Vec2>() / shifts.len().max(1) as f32;
    }
    Some(place + u * middle.x + v * middle.y).filter(|middle| middle.is_finite())
}

/// The section at Z = 0, in the space that `seen` gives.
fn outlines(surface: &Surface, seen: impl Fn(PointId) -> Vec3 + Sync) -> Vec<Outline> {
    let cut = |corners: &[PointId; 3]| {
        let places = corners.map(&seen);
        let mut meetings = [(0, 1), (1, 2), (2, 0)].into_iter().filter_map(|(a, b)| {
            let (low, high) = if places[a].z < places[b].z { (places[a], places[b]) } else { (places[b], places[a]) };
            (low.z < 0.0 && high.z >= 0.0).then(|| low.lerp(high, low.z / (low.z - high.z)).truncate())
        });
        Some([meetings.next()?, meetings.next()?])
    };
    let mut edges: Vec<[Vec2; 2]> = Vec::new();
    for part in body_parts(surface).into_iter().map(|part| &surface.part(part).triangle_ids) {
        edges.par_extend(surface.triangles[part.start as usize..part.end as usize].par_iter().filter_map(cut));
    }
    // The two sides of a seam are cut in the very same place.
    let (mut sets, mut first_at) = (Sets::new(edges.len()), FxHashMap::default());
    for (number, edge) in edges.iter().enumerate() {
        edge.iter()
            .for_each(|end| sets.join(number, *first_at.entry(end.to_array().map(f32::to_bits)).or_insert(number)));
    }
    let mut outlines = std::collections::BTreeMap::<usize, Outline>::new();
    edges
        .into_iter()
        .enumerate()
        .for_each(|(number, edge)| outlines.entry(sets.leader(number)).or_default().push(edge));
    outlines.into_values().collect()
}

fn surrounds(outline: &Outline, place: Vec2) -> bool {
    3 * chords(outline, place).count() >= 2 * DIAMETERS
}

/// The ways across through a place that meet the outline at both ends: how far the middle of each is, and its length.
fn chords(outline: &Outline, place: Vec2) -> impl Iterator<Item = (Vec2, f32)> {
    let reach = move |way: Vec2| {
        let meeting = |&[a, b]: &[Vec2; 2]| {
            let (share, distance) = ((a - place).perp_dot(way), (a - place).perp_dot(b - a));
            let [share, distance] = [share, distance].map(|number| number / way.perp_dot(b - a));
            ((0.0..=1.0).contains(&share) && distance >= 0.0).then_some(distance)
        };
        outline.iter().filter_map(meeting).reduce(f32::min)
    };
    (0..DIAMETERS).filter_map(move |number| {
        let way = Vec2::from_angle(std::f32::consts::PI * (number as f32 + 0.5) / DIAMETERS as f32);
        let (ahead, behind) = (reach(way)?, reach(-way)?);
        Some((way * (ahead - behind) / 2.0, ahead + behind))
    })
}
