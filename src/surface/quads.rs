//! Recovers the quads that an exporter cut into triangles, and walks their edge loops.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Surface;
use crate::base::{Groups, PointId, TriangleId, sorted};

/// Exporters write a quad's two triangles one after the other. Where this share of a part's triangles
/// comes in such pairs, no optimizer has sorted them, and the order counts for much more than the shape.
const UNSORTED: f32 = 0.9;
const MISFIT_IF_UNSORTED: f32 = 0.05;
const MISFIT_IF_SORTED: f32 = 0.7;
/// In radians, summed over the four corners and the fold.
const WORST_MISFIT: f32 = 4.5;

type Edge = [PointId; 2];

#[derive(Debug)]
pub struct Quads {
    /// The other half of each triangle's quad.
    partners: Vec<Option<TriangleId>>,
}

impl Quads {
    /// Pairs the best-fitting triangles first, but a triangle that has one choice left goes before them.
    pub(super) fn new(surface: &Surface) -> Self {
        let (count, hinted) = (surface.triangles.len(), diagonals_in_file_order(surface));
        let pairs_of = |triangle| possible_pairs(surface, TriangleId::new(triangle), &hinted);
        let mut pairs: Vec<(f32, [TriangleId; 2])> = (0..count).into_par_iter().flat_map_iter(pairs_of).collect();
        pairs.par_sort_by(|a, b| a.0.total_cmp(&b.0));
        let choices = Groups::collect(count, pairs.iter().flat_map(|&(_, [a, b])| [(a.index(), b), (b.index(), a)]));
        let mut partners = vec![None; count];
        let mut forced = Vec::new();
        for &(_, best) in &pairs {
            forced.push(best);
            while let Some([a, b]) = forced.pop() {
                if partners[a.index()].is_some() || partners[b.index()].is_some() {
                    continue;
                }
                (partners[a.index()], partners[b.index()]) = (Some(b), Some(a));
                let free =
                    |of: TriangleId| choices.get(of.index()).iter().filter(|other| partners[other.index()].is_none());
                for &beside in free(a).chain(free(b)) {
                    if let [only] = free(beside).copied().collect::<SmallVec<[_; 3]>>()[..] {
                        forced.push([beside, only]);
                    }
                }
            }
        }
        Self { partners }
    }

    /// A quad goes by the first of its triangles.
    fn face(&self, triangle: TriangleId) -> TriangleId {
        self.partners[triangle.index()].map_or(triangle, |partner| partner.min(triangle))
    }

    fn faces_along(&self, surface: &Surface, [a, b]: Edge) -> SmallVec<[TriangleId; 2]> {
        surface.triangles_along(a, b).map(|triangle| self.face(triangle)).collect()
    }

    /// Whether the edge only cuts a quad in two.
    pub fn is_diagonal(&self, surface: &Surface, edge: Edge) -> bool {
        matches!(self.faces_along(surface, edge)[..], [first, second] if first == second)
    }

    /// The points of the loop through an edge. It ends at poles, and follows an open border all the way.
    pub fn edge_loop(&self, surface: &Surface, [a, b]: Edge) -> Vec<PointId> {
        let mut walked = FxHashSet::default();
        for start in [[a, b], [b, a]] {
            let onward = |&[from, at]: &Edge| Some([at, self.straight_on(surface, [from, at])?]);
            std::iter::successors(Some(start), onward).take_while(|&edge| walked.insert(edge)).for_each(drop);
        }
        sorted(walked.into_iter().flatten())
    }

    fn straight_on(&self, surface: &Surface, [from, at]: Edge) -> Option<PointId> {
        let behind = self.faces_along(surface, [from, at]);
        let neighbours = surface.adjacency().links(at).iter().map(|link| link.point);
        let sides = neighbours.filter(|&next| next != from && !self.is_diagonal(surface, [at, next]));
        let continues = |&next: &PointId| match self.faces_along(surface, [at, next]) {
            ahead if behind.len() == 1 => ahead.len() == 1,
            ahead => ahead.len() == 2 && !ahead.iter().any(|face| behind.contains(face)),
        };
        match sides.filter(continues).collect::<SmallVec<[_; 4]>>()[..] {
            [next] => Some(next),
            _ => None,
        }
    }
}

/// The edges between triangles that follow each other in the file, with the factor on their misfit.
fn diagonals_in_file_order(surface: &Surface) -> FxHashMap<Edge, f32> {
    let mut diagonals = FxHashMap::default();
    for part in &surface.parts {
        let (points, mut at, mut found) = (&surface.pools[part.pool].points, 0, Vec::new());
        while let Some(&[first, second]) = part.indices.get(at..at + 2) {
            let [first, second] = [first, second].map(|corners| corners.map(|vertex| points[vertex as usize]));
            let shared: SmallVec<[PointId; 3]> = first.into_iter().filter(|point| second.contains(point)).collect();
            if let [a, b] = shared[..] {
                found.push([a.min(b), a.max(b)]);
                at += 1;
            }
            at += 1;
        }
        let factor = if 2.0 * found.len() as f32 >= UNSORTED * part.indices.len() as f32 {
            MISFIT_IF_UNSORTED
        } else {
            MISFIT_IF_SORTED
        };
        diagonals.extend(found.into_iter().map(|edge| (edge, factor)));
    }
    diagonals
}

/// The quads that a triangle could make with later ones, each with its misfit.
fn possible_pairs(
    surface: &Surface,
    own: TriangleId,
    hinted: &FxHashMap<Edge, f32>,
) -> impl Iterator<Item = (f32, [TriangleId; 2])> {
    let corners = surface.corners(own);
    (0..3).filter_map(move |side| {
        let [a, b, apex] = [0, 1, 2].map(|step| corners[(side + step) % 3]);
        let along: SmallVec<[TriangleId; 2]> = surface.triangles_along(a, b).collect();
        let [first, other] = along[..] else { return None };
        let far = surface.corners(other).into_iter().find(|&corner| first == own && corner != a && corner != b)?;
        let misfit = misfit([a, far, b, apex].map(|corner| surface.position(corner)));
        let misfit = misfit * hinted.get(&[a.min(b), a.max(b)]).unwrap_or(&1.0);
        (misfit < WORST_MISFIT).then_some((misfit, [own, other]))
    })
}

/// How far a quad, cut from its first corner to its third, is from a flat rectangle.
fn misfit(corners: [Vec3; 4]) -> f32 {
    let skew = |at: usize| {
        let [before, after] = [3, 1].map(|step| corners[(at + step) % 4] - corners[at]);
        (before.angle_between(after) - std::f32::consts::FRAC_PI_2).abs()
    };
    let [a, b, c, d] = corners;
    (0..4).map(skew).sum::<f32>() + (b - a).cross(c - a).angle_between((c - a).cross(d - a))
}
