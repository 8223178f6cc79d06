//! Where two closed sheets have edges or a corner in common, as a sleeve and its lining or a fin and its body have.
//! Closed lips have too, so such a place may be meant to open.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::cracks::{Pair, continue_each_other};
use crate::base::PointId;
use crate::surface::Surface;
use crate::weights::WeightTable;

/// Keeps a heap of points in one spot from taking quadratic time.
const MOST_COMPARED: usize = 8;

/// The separate points along such lines.
pub(crate) fn parted(surface: &Surface, weights: &WeightTable) -> Vec<Pair> {
    let neighbours = |point: PointId| surface.adjacency().links(point).iter().map(|link| link.point);
    let onward = |[a, b]: Pair| {
        let ends = neighbours(a).flat_map(move |ours| neighbours(b).map(move |theirs| [ours, theirs]));
        ends.filter(move |&[ours, theirs]| ours != theirs && continue_each_other(surface, [a, ours], [b, theirs]))
    };
    let each_point = (0..surface.point_count()).into_par_iter().map(PointId::new);
    let mut pending: Vec<Pair> = each_point.flat_map_iter(|point| onward([point; 2])).collect();
    // Rigid parts that touch are meant to move apart.
    let has_blend = |pair: &Pair| pair.iter().any(|&point| weights.row(point).len() > 1);
    let touching: Vec<Pair> = in_one_place(surface).into_iter().filter(has_blend).collect();
    pending.extend(touching.iter().copied().flat_map(onward));
    let is_lone = |&[a, b]: &Pair| !neighbours(a).any(|ours| neighbours(b).any(|theirs| surface.meet(ours, theirs)));
    let mut found: FxHashSet<Pair> = touching.into_iter().filter(is_lone).collect();
    while let Some([a, b]) = pending.pop() {
        if found.insert([a.min(b), a.max(b)]) {
            pending.extend(onward([a, b]));
        }
    }
    found.into_iter().collect()
}

fn in_one_place(surface: &Surface) -> Vec<Pair> {
    // Adding zero makes the two zeros one.
    let key = |point: PointId| ((surface.position(point) + 0.0).to_array().map(f32::to_bits), point);
    let mut keyed: Vec<([u32; 3], PointId)> = surface.point_ids().map(key).collect();
    keyed.par_sort_unstable();
    let with_later = |(at, &(place, point)): (usize, &([u32; 3], PointId))| {
        let later = keyed[at + 1..].iter().take(MOST_COMPARED).take_while(move |other| other.0 == place);
        later.map(move |other| [point, other.1])
    };
    keyed.iter().enumerate().flat_map(with_later).collect()
}
