//! Covered skin that comes out through its cover.

use super::cover::{Cover, Lid, REACH};
use super::frame::Frame;
use super::{Fault, Spot};
use crate::base::geometry::{Ray, blend};

/// Skin that comes out by less than this only grazes its cover.
const LEAST_DEPTH: f32 = 3e-4;
/// From this depth on, only the area matters.
const FULL_DEPTH: f32 = 3e-3;

pub fn find(frame: &Frame, cover: &Cover) -> Vec<Spot> {
    let (exam, posed) = (frame.exam, frame.posed());
    let piece = |point| exam.surface.adjacency().piece(point);
    let spot = |lid: &Lid| {
        let (place, normal) =
            (frame.position(lid.point), (frame.deformation(lid.point).0 * lid.normal).try_normalize()?);
        let lid_place = blend(lid.corners.map(|corner| frame.position(corner)), lid.shares);
        if exam.relative((place - lid_place).dot(normal)) < LEAST_DEPTH {
            return None;
        }
        // Cloth slides, so only a look at what now lies below and above the point can tell.
        let look = |direction| {
            let hit = posed.pick(&Ray { origin: place + direction * LEAST_DEPTH * exam.surface.size(), direction })?;
            Some((hit, exam.relative(hit.position.distance(place)))).filter(|&(_, gap)| gap < REACH)
        };
        let (below, depth) = look(-normal).filter(|(hit, _)| piece(hit.corners[0]) == piece(lid.corners[0]))?;
        let through = Some(below.corners[0]).filter(|_| look(normal).is_none())?;
        let joint = frame.culprit(lid.point, lid.corners[0])?;
        Some(Spot { point: lid.point, joint, badness: (depth / FULL_DEPTH).min(1.0), fault: Fault::Poke { through } })
    };
    cover.lids.iter().filter(|lid| exam.is_bound(lid.point)).filter_map(spot).collect()
}
