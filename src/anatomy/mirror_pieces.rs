//! Decides which connected pieces of the surface may be each other's mirror image.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::base::geometry::Plane;
use crate::base::{Bounds, PartId, PointId, Sets, least};
use crate::surface::Surface;

/// Two pieces match if this share of the smaller one has exact twins on the other.
const EXACT_SHARE: f32 = 0.3;
/// Or if they are of one material, within this factor in area, and their boxes about mirror.
const AREA_FACTOR: f32 = 3.0;
const BOX_TOLERANCE: f32 = 0.6;
/// And if most of each one's image lies this near to the other, as a share of its own size.
const SHAPE_TOLERANCE: f32 = 0.08;

pub struct Piece {
    pub points: Vec<PointId>,
    pub bounds: Bounds,
    area: f32,
    material: Option<usize>,
    part: Option<PartId>,
}

/// For each point, the number of its piece. Pieces that have a place in common count as one: weights that
/// crack a seam must not change what mirrors onto what.
pub fn piece_numbers(surface: &Surface) -> Vec<usize> {
    let (pieces, count) = surface.pieces();
    let (piece, mut sets) = (|point: PointId| pieces[point.index()] as usize, Sets::new(count));
    let skinned: Vec<PointId> = surface.point_ids().filter(|&point| surface.is_skinned(point)).collect();
    // Points are sorted in space, so those in one place follow each other.
    for two in skinned.windows(2).filter(|two| surface.position(two[0]) == surface.position(two[1])) {
        sets.join(piece(two[0]), piece(two[1]));
    }
    surface.point_ids().map(|point| sets.leader(piece(point))).collect()
}

/// The skinned pieces, by their numbers. A prop's piece has no points.
pub fn pieces(surface: &Surface, numbers: &[usize]) -> Vec<Piece> {
    let areas: Vec<f32> = (0..numbers.len()).into_par_iter().map(|point| surface.area(PointId::new(point))).collect();
    let empty = || Piece { points: Vec::new(), bounds: Bounds::EMPTY, area: 0.0, material: None, part: None };
    let mut pieces: Vec<Piece> =
        std::iter::repeat_with(empty).take(numbers.iter().max().map_or(0, |last| last + 1)).collect();
    for point in surface.point_ids().filter(|&point| surface.is_skinned(point)) {
        let Some(part) = surface.parts_at(point).next() else { continue };
        let piece = &mut pieces[numbers[point.index()]];
        piece.points.push(point);
        piece.bounds = piece.bounds.with(surface.position(point));
        piece.area += areas[point.index()];
        piece.part = piece.part.max(Some(part));
        piece.material = piece.material.max(surface.part(part).material);
    }
    pieces
}

/// For each piece, those that its mirror image may lie on.
pub fn matches(
    surface: &Surface,
    pieces: &[Piece],
    numbers: &[usize],
    plane: &Plane,
    exact: &[Option<PointId>],
    reach: f32,
) -> Vec<Vec<usize>> {
    let mut votes = FxHashMap::<(usize, usize), u32>::default();
    for (point, twin) in surface.point_ids().zip(exact).filter_map(|(point, twin)| Some((point, (*twin)?))) {
        *votes.entry((numbers[point.index()], numbers[twin.index()])).or_default() += 1;
    }
    let mut matches = vec![Vec::new(); pieces.len()];
    for ((ours, theirs), count) in votes {
        if count as f32 >= EXACT_SHARE * pieces[ours].points.len().min(pieces[theirs].points.len()) as f32 {
            matches[ours].push(theirs);
        }
    }
    let filled = || pieces.iter().enumerate().filter(|(_, piece)| !piece.points.is_empty());
    let centres = crate::base::places::places(filled().map(|(number, piece)| (piece.bounds.centre(), number)));
    for (number, piece) in filled() {
        let image = Bounds::of(piece.bounds.corners().map(|corner| plane.reflect(corner)));
        let misfit = |other: &Piece| image.min.distance(other.bounds.min).max(image.max.distance(other.bounds.max));
        let alike = centres.nearest_neighbor_iter(&image.centre().to_array()).take(32).map(|found| found.data).filter(
            |&other| {
                let other = &pieces[other];
                let is_as_large = other.area <= AREA_FACTOR * piece.area && piece.area <= AREA_FACTOR * other.area;
                let is_as_dense = other.points.len() == piece.points.len();
                is_as_large
                    && (other.material == piece.material || is_as_dense)
                    && misfit(other) <= (BOX_TOLERANCE * image.diagonal()).max(reach / 2.0)
            },
        );
        // Of layers that lie on each other, only the one that fits best is the image.
        let best = least(alike, |&other| misfit(&pieces[other]));
        // Within one part, a short sock may mirror onto a long one.
        let is_pair = |other: &Piece| {
            lies_on(surface, plane, piece, other) && (other.part == piece.part || lies_on(surface, plane, other, piece))
        };
        let best =
            best.filter(|&other| !matches[number].contains(&other) && (other == number || is_pair(&pieces[other])));
        matches[number].extend(best);
        matches[number].sort_unstable();
        matches[number].dedup();
    }
    matches
}

/// A pouch on one hip and a sheath on the other have like boxes, and are no pair.
fn lies_on(surface: &Surface, plane: &Plane, piece: &Piece, other: &Piece) -> bool {
    const SAMPLES: usize = 48;
    let spacing = (other.area / other.points.len() as f32).sqrt();
    let reach = SHAPE_TOLERANCE * piece.bounds.diagonal() + spacing;
    let images = piece
        .points
        .iter()
        .step_by(piece.points.len() / SAMPLES + 1)
        .map(|&point| plane.reflect(surface.position(point)));
    let is_near = |image: &glam::Vec3| {
        other.points.iter().any(|&point| surface.position(point).distance_squared(*image) <= reach * reach)
    };
    4 * images.clone().filter(is_near).count() >= 3 * images.count()
}
