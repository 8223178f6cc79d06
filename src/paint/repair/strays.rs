//! Strays: islands of a joint's weight that lie far from the joint, on skin that belongs to another limb.
//!
//! Clean removes them unseen, so its rule takes only sure cases. `review/strays.rs` grades doubtful ones too.

use rustc_hash::FxHashSet;

use super::islands::{FAR, Search, of_each_joint};
use crate::anatomy::MirrorMap;
use crate::base::{JointId, PointId};
use crate::paint::Canvas;
use crate::surface::Character;
use crate::weights::{PointMap, WeightTable, row};

/// Steps through the skeleton, from the joint to the one that the skin there follows.
const FOREIGN_HOPS: usize = 3;
/// Two weights are the same within this share.
const SAME_WEIGHT: f32 = 0.1;

/// Each weight that belongs to a stray island, unless the same weight is sound on the other side.
pub(super) fn find<'a>(
    canvas: &Canvas,
    character: &Character,
    weights: &WeightTable,
    mirror_map: impl Fn() -> &'a MirrorMap,
) -> Vec<(PointId, JointId)> {
    let found: FxHashSet<(PointId, JointId)> =
        of_each_joint(canvas, character, weights, character.surface.point_ids(), |search, points| {
            search.strays(points).into_iter().map(|point| (point, search.joint)).collect()
        });
    let is_meant = |&(point, joint): &(PointId, JointId)| {
        mirror_map().mutual(point).is_some_and(|image| {
            let twin = canvas.rules.twin(joint);
            !found.contains(&(image, twin))
                && (row::weight(weights.row(image), twin) / row::weight(weights.row(point), joint) - 1.0).abs()
                    < SAME_WEIGHT
        })
    };
    found.iter().copied().filter(|stray| !is_meant(stray)).collect()
}

impl Search<'_> {
    fn strays(&self, points: &[PointId]) -> Vec<PointId> {
        let mut seen = PointMap::new(false);
        let islands = self.islands(points, &mut seen);
        let Some(home) = self.home(&islands) else { return Vec::new() };
        let mut strays: Vec<PointId> =
            islands.iter().filter(|island| self.is_stray(island, home)).flatten().copied().collect();
        // The faint fringe of an island goes with it.
        self.spread(&mut strays, &mut seen, |point| self.weight(point) > 0.0 && self.distance(point, self.joint) > FAR);
        strays
    }

    fn is_stray(&self, island: &[PointId], home: &[PointId]) -> bool {
        let Some(peak) = self.peak(island) else { return false };
        if island.iter().any(|&point| self.distance(point, self.joint) < FAR) {
            return false;
        }
        let Some(host) = row::strongest(&self.around(island)) else { return false };
        let hops = self.canvas.anatomy.hops(self.joint, host, |joint| self.canvas.anatomy.areas[joint.index()] > 0.0);
        let surface = &self.character.surface;
        let is_away =
            |&point: &PointId| surface.position(point).distance(surface.position(peak)) > FAR * surface.size();
        hops >= FOREIGN_HOPS && self.distance(peak, host) < self.distance(peak, self.joint) && home.iter().all(is_away)
    }
}
