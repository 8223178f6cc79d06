//! Brings a weights file onto a character that stands elsewhere, is turned by quarters, or has other units.

use glam::{Affine3A, Vec3};

use super::format::WeightsFile;
use crate::base::geometry::quarter_turns;
use crate::base::places::{places, within};
use crate::base::{Bounds, greatest};
use crate::surface::Surface;

const SAMPLES: usize = 300;
/// With this share of its vertices in place, a file is taken to stand where it should.
const IN_PLACE: f32 = 0.5;
/// It is moved only if nearly all then match: a few would by chance.
const CONVINCING: f32 = 0.9;

/// Whether it had to be moved.
pub fn align(file: &mut WeightsFile, surface: &Surface, tolerance: f32) -> bool {
    let theirs: Vec<Vec3> = file.parts.iter().flat_map(|part| &part.vertices).map(|vertex| vertex.position).collect();
    let ours = places(
        surface.point_ids().filter(|&point| surface.is_skinned(point)).map(|point| (surface.position(point), ())),
    );
    let samples = || theirs.iter().step_by(theirs.len() / SAMPLES + 1);
    let matched = |placement: &Affine3A| {
        let is_matched = |place: &&Vec3| within(&ours, placement.transform_point3(**place), tolerance).next().is_some();
        samples().filter(is_matched).count() as f32 / samples().count() as f32
    };
    let bounds = Bounds::of(theirs.iter().copied());
    let scale = surface.size() / bounds.diagonal();
    if !scale.is_normal() || matched(&Affine3A::IDENTITY) >= IN_PLACE {
        return false;
    }
    let placements = quarter_turns().map(|turn| {
        let matrix3 = turn * scale;
        Affine3A { matrix3, translation: (surface.bounds.centre() - matrix3 * bounds.centre()).into() }
    });
    let Some(placement) = greatest(placements, matched).filter(|best| matched(best) >= CONVINCING) else {
        return false;
    };
    for vertex in file.parts.iter_mut().flat_map(|part| &mut part.vertices) {
        vertex
            .beside
            .iter_mut()
            .chain([&mut vertex.position])
            .for_each(|place| *place = placement.transform_point3(*place));
    }
    true
}
