//! Cracks between the two faces of a sheet that has each triangle twice, to show from both sides.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::cracks::Pair;
use crate::base::PointId;
use crate::surface::Surface;

/// Where the faces of such sheets are separate points. `on_borders` has the pairs that lie on open borders.
/// The caps of two solids that touch are no such sheet: they have no border, and no point in common.
pub(super) fn parted(surface: &Surface, on_borders: &[Pair]) -> Vec<Pair> {
    let is_hinge = |&point: &PointId| {
        let is_backed = |front: Pair| fan(surface, point).any(|back| is_reverse(surface, front, back));
        fan(surface, point).all(is_backed)
    };
    let hinges: Vec<PointId> = (0..surface.point_count()).into_par_iter().map(PointId::new).filter(is_hinge).collect();
    let mut pending: Vec<Pair> = hinges.into_iter().map(|point| [point; 2]).chain(on_borders.iter().copied()).collect();
    let mut found = FxHashSet::default();
    while let Some(pair) = pending.pop() {
        pending.extend(beside(surface, pair).filter(|&[a, b]| a != b && found.insert([a.min(b), a.max(b)])));
    }
    found.into_iter().collect()
}

/// The pairs at the corners of the triangles that lie back to back at a pair.
fn beside(surface: &Surface, [ours, theirs]: Pair) -> impl Iterator<Item = Pair> {
    // Sheets that are whole on both sides may be stacked on purpose, as the feathers of a folded tail are.
    let is_single = move |point: PointId, [next, last]: Pair| !fan(surface, point).any(|other| other == [last, next]);
    fan(surface, ours).filter(move |&front| is_single(ours, front)).flat_map(move |front| {
        let backs =
            fan(surface, theirs).filter(move |&back| is_reverse(surface, front, back) && is_single(theirs, back));
        backs.flat_map(move |back| [[ours, theirs], [front[0], back[1]], [front[1], back[0]]])
    })
}

/// The other two corners of each triangle at a point, in its winding order.
fn fan(surface: &Surface, point: PointId) -> impl Iterator<Item = Pair> {
    surface.triangles_at(point).iter().filter_map(move |&triangle| {
        let corners = surface.corners(triangle);
        let at = corners.iter().position(|&corner| corner == point)?;
        Some([corners[(at + 1) % 3], corners[(at + 2) % 3]])
    })
}

fn is_reverse(surface: &Surface, front: Pair, back: Pair) -> bool {
    surface.meet(front[0], back[1]) && surface.meet(front[1], back[0]) && !surface.meet(front[0], front[1])
}
