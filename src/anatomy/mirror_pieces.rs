//! Decides which connected pieces of the surface may be each other's mirror image.

use rustc_hash::FxHashMap;

use crate::base::geometry::Plane;
use crate::base::{Bounds, PointId};
use crate::surface::Surface;

/// Two pieces match if this share of the smaller one has exact twins on the other.
const EXACT_SHARE: f32 = 0.3;
/// Or if they are of one material, within this factor in area, and their boxes about mirror.
const AREA_FACTOR: f32 = 3.0;
const BOX_TOLERANCE: f32 = 0.6;

pub struct Piece {
    pub points: Vec<PointId>,
    pub bounds: Bounds,
    area: f32,
    material: Option<usize>,
}

/// The skinned pieces, by their number in the adjacency. A prop's piece has no points.
pub fn pieces(surface: &Surface) -> Vec<Piece> {
    let adjacency = surface.adjacency();
    let empty = || Piece { points: Vec::new(), bounds: Bounds::EMPTY, area: 0.0, material: None };
    let mut pieces: Vec<Piece> = std::iter::repeat_with(empty).take(adjacency.piece_count()).collect();
    for point in surface.point_ids().filter(|&point| surface.is_skinned(point)) {
        let Some(part) = surface.parts_at(point).next() else { continue };
        let piece = &mut pieces[adjacency.piece(point)];
        piece.points.push(point);
        piece.bounds = piece.bounds.with(surface.position(point));
        piece.area += adjacency.area(point);
        piece.material = piece.material.max(surface.part(part).material);
    }
    pieces
}

/// For each piece, those that its mirror image may lie on.
pub fn matches(
    surface: &Surface,
    pieces: &[Piece],
    plane: &Plane,
    exact: &[Option<PointId>],
    reach: f32,
) -> Vec<Vec<usize>> {
    let adjacency = surface.adjacency();
    let mut votes = FxHashMap::<(usize, usize), u32>::default();
    for (point, twin) in surface.point_ids().zip(exact).filter_map(|(point, twin)| Some((point, (*twin)?))) {
        *votes.entry((adjacency.piece(point), adjacency.piece(twin))).or_default() += 1;
    }
    let mut matches = vec![Vec::new(); pieces.len()];
    for ((ours, theirs), count) in votes {
        if count as f32 >= EXACT_SHARE * pieces[ours].points.len().min(pieces[theirs].points.len()) as f32 {
            matches[ours].push(theirs);
        }
    }
    let filled = || pieces.iter().enumerate().filter(|(_, piece)| !piece.points.is_empty());
    let centres = super::plane::places(filled().map(|(number, piece)| (piece.bounds.centre(), number)));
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
        let best = crate::base::geometry::least(alike, |&other| misfit(&pieces[other]));
        matches[number].extend(best);
        matches[number].sort_unstable();
        matches[number].dedup();
    }
    matches
}
