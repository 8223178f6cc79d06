//! Merge by distance: points that nearly coincide share their weights from then on.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::base::PointId;
use crate::base::places::places;
use crate::paint::{Canvas, Edit, Touches, replace};
use crate::surface::Joins;
use crate::weights::{Row, WeightTable, row};

/// Each point looks at no more of its nearest than this.
const MOST_PARTNERS: usize = 12;

/// Nearest first. No group gets wider than `distance` or takes both ends of an edge, so a dense mesh
/// never runs together into one lump.
pub fn near_groups(canvas: &Canvas, touches: &Touches, distance: f32) -> Joins {
    let surface = canvas.posed.surface;
    let tree = places(touches.points.iter().map(|&(point, _)| (surface.position(point), point)));
    let partners = |&(point, _): &(PointId, _)| {
        let near = tree.nearest_neighbor_iter_with_distance_2(&surface.position(point).to_array()).take(MOST_PARTNERS);
        near.take_while(|found| found.1 <= distance * distance)
            .map(move |(other, squared)| (squared.to_bits(), point, other.data))
    };
    let mut pairs: Vec<(u32, PointId, PointId)> =
        touches.points.par_iter().flat_map_iter(partners).filter(|pair| pair.1 != pair.2).collect();
    pairs.par_sort_unstable();
    let fit = |a: PointId, b: PointId| {
        let is_edge = surface.adjacency().links(a).iter().any(|link| link.point == b);
        !is_edge && surface.position(a).distance(surface.position(b)) <= distance
    };
    let mut groups = FxHashMap::<PointId, Vec<PointId>>::default();
    for (_, a, b) in pairs {
        let [ours, theirs] = [a, b].map(|point| groups.get(&point).cloned().unwrap_or_else(|| vec![point]));
        if !ours.contains(&b) && ours.iter().all(|&a| theirs.iter().all(|&b| fit(a, b))) {
            let group = [ours, theirs].concat();
            groups.extend(group.iter().map(|&point| (point, group.clone())));
        }
    }
    Joins::new(groups.into_values())
}

/// Gives each touched point that is joined to others their mean.
pub fn share_weights(canvas: &Canvas, touches: &Touches, weights: &WeightTable) -> Edit {
    let mean = |point, _| -> Row {
        row::mean(canvas.posed.joins.group(point).iter().map(|&member| (weights.row(member), 1.0)))
    };
    replace(canvas, touches, weights, mean)
        .or_say("no separate points lie that near each other, or they are joined already")
}
