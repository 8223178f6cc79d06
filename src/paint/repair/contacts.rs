//! Where two closed sheets run along each other and are one for part of the way, as a sleeve and its lining are.
//! Closed lips are too, so such a place may be meant to open.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::cracks::{Pair, continue_each_other};
use crate::base::PointId;
use crate::surface::Surface;

/// The separate points along such lines.
pub(crate) fn parted(surface: &Surface) -> Vec<Pair> {
    let neighbours = |point: PointId| surface.adjacency().links(point).iter().map(|link| link.point);
    let onward = |[a, b]: Pair| {
        let ends = neighbours(a).flat_map(move |ours| neighbours(b).map(move |theirs| [ours, theirs]));
        ends.filter(move |&[ours, theirs]| ours != theirs && continue_each_other(surface, [a, ours], [b, theirs]))
    };
    let each_point = (0..surface.point_count()).into_par_iter().map(PointId::new);
    let mut pending: Vec<Pair> = each_point.flat_map_iter(|point| onward([point; 2])).collect();
    let mut found = FxHashSet::default();
    while let Some([a, b]) = pending.pop() {
        if found.insert([a.min(b), a.max(b)]) {
            pending.extend(onward([a, b]));
        }
    }
    found.into_iter().collect()
}
