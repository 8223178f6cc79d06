//! Strays: islands of a joint's weight that lie far from the joint, on skin that belongs to another limb.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::anatomy::MirrorMap;
use crate::base::geometry::{distance_to_segment, greatest, least};
use crate::base::places::{nearest, places};
use crate::base::{Groups, JointId, PointId};
use crate::paint::Canvas;
use crate::surface::Character;
use crate::weights::{PointMap, WeightTable, row};

/// Fainter weights would link an island to the joint's home.
const ISLAND_WEIGHT: f32 = 0.02;
/// As a share of the character's size, from the joint's bone and from its home.
pub(crate) const FAR: f32 = 0.05;
/// Steps through the skeleton, from the joint to the one that the skin there follows.
const FOREIGN_HOPS: usize = 3;
/// A whole piece with this much on one joint was put there on purpose.
const RIGID: f32 = 0.9;
/// Two weights are the same within this share.
const SAME_WEIGHT: f32 = 0.1;

struct Search<'a> {
    canvas: &'a Canvas<'a>,
    character: &'a Character,
    weights: &'a WeightTable,
    joint: JointId,
}

/// Each weight that belongs to a stray island, unless the same weight is sound on the other side.
pub(super) fn find<'a>(
    canvas: &Canvas,
    character: &Character,
    weights: &WeightTable,
    mirror_map: impl Fn() -> &'a MirrorMap,
) -> Vec<(PointId, JointId)> {
    let entries = character
        .surface
        .point_ids()
        .flat_map(|point| weights.row(point).iter().map(move |entry| (entry.joint.index(), point)));
    let points = Groups::collect(character.skeleton.joints.len(), entries);
    let of_joint = |joint: usize| {
        let search = Search { canvas, character, weights, joint: JointId::new(joint) };
        search.strays(points.get(joint)).into_iter().map(move |point| (point, JointId::new(joint)))
    };
    let found: FxHashSet<(PointId, JointId)> = (0..points.len()).into_par_iter().flat_map_iter(of_joint).collect();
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

/// Whether the point is new and belongs. If so, it is new no longer.
fn meet(seen: &mut PointMap<bool>, point: PointId, belongs: impl Fn(PointId) -> bool) -> bool {
    let is_seen = seen.get_mut(point);
    !*is_seen && belongs(point) && !std::mem::replace(is_seen, true)
}

impl Search<'_> {
    fn weight(&self, point: PointId) -> f32 {
        let weights = self.weights.row(point);
        row::weight(weights, self.joint) / row::sum(weights).max(f32::MIN_POSITIVE)
    }

    /// In character sizes.
    fn distance(&self, point: PointId, joint: JointId) -> f32 {
        let ([head, tail], surface) = (self.canvas.anatomy.bone(self.character, joint), &self.character.surface);
        distance_to_segment(surface.position(point), head, tail) / surface.size()
    }

    /// Adds to `island` all that hangs together with it, is not `seen`, and that `belongs` takes.
    fn spread(&self, island: &mut Vec<PointId>, seen: &mut PointMap<bool>, belongs: impl Fn(PointId) -> bool) {
        let mut done = 0;
        while let Some(&point) = island.get(done) {
            island.extend(self.canvas.posed.neighbours(point).filter(|&next| meet(seen, next, &belongs)));
            done += 1;
        }
    }

    /// The connected patches of the joint's weight. Their points are added to `seen`.
    fn islands(&self, points: &[PointId], seen: &mut PointMap<bool>) -> Vec<Vec<PointId>> {
        let is_inside = |point: PointId| self.weight(point) > ISLAND_WEIGHT;
        let grow = |&seed: &PointId| {
            let mut island = meet(seen, seed, is_inside).then(|| vec![seed])?;
            self.spread(&mut island, seen, is_inside);
            Some(island)
        };
        points.iter().filter_map(grow).collect()
    }

    fn home<'i>(&self, islands: &'i [Vec<PointId>]) -> Option<&'i Vec<PointId>> {
        let remoteness = |&point: &PointId| (self.distance(point, self.joint) + 0.01) / self.weight(point);
        least(islands, |island| island.iter().map(remoteness).fold(f32::INFINITY, f32::min))
    }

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
        let Some(peak) = greatest(island.iter().copied(), |&point| self.weight(point)) else { return false };
        if island.iter().any(|&point| self.distance(point, self.joint) < FAR) {
            return false;
        }
        let rim = island.iter().flat_map(|&point| self.canvas.posed.neighbours(point));
        let rim: Vec<PointId> = rim.filter(|&point| self.weight(point) <= ISLAND_WEIGHT).collect();
        if rim.is_empty() && island.iter().map(|&point| self.weight(point)).sum::<f32>() >= RIGID * island.len() as f32
        {
            return false;
        }
        let mut around =
            row::mean(if rim.is_empty() { island } else { &rim }.iter().map(|&point| (self.weights.row(point), 1.0)));
        row::set(&mut around, self.joint, 0.0);
        let Some(host) = row::strongest(&around) else { return false };
        let hops = self.canvas.anatomy.hops(self.joint, host, |joint| self.canvas.anatomy.areas[joint.index()] > 0.0);
        let surface = &self.character.surface;
        let is_away =
            |&point: &PointId| surface.position(point).distance(surface.position(peak)) > FAR * surface.size();
        hops >= FOREIGN_HOPS && self.distance(peak, host) < self.distance(peak, self.joint) && home.iter().all(is_away)
    }
}

/// A connected patch of one joint's weight, all of it far from the joint's bone. Lengths are in character sizes.
pub(crate) struct Island {
    pub joint: JointId,
    /// With its faint fringe.
    pub points: Vec<PointId>,
    pub peak: PointId,
    /// The rows next to it, as one. Empty if it is a whole piece with nearly all its weight on the joint.
    pub around: row::Row,
    /// From the peak to the joint's home. None if this is the nearest to a home that the joint has.
    pub from_home: Option<f32>,
}

/// Every island that lies away from its bone, stray or not, for a caller that grades them.
pub(crate) fn far_islands(canvas: &Canvas, character: &Character, weights: &WeightTable) -> Vec<Island> {
    let surface = &character.surface;
    let drawn = surface.point_ids().filter(|&point| !surface.triangles_at(point).is_empty());
    let entries = drawn.flat_map(|point| weights.row(point).iter().map(move |entry| (entry.joint.index(), point)));
    let points = Groups::collect(character.skeleton.joints.len(), entries);
    let of_joint =
        |joint: usize| Search { canvas, character, weights, joint: JointId::new(joint) }.far_islands(points.get(joint));
    (0..points.len()).into_par_iter().flat_map_iter(of_joint).collect()
}

impl Search<'_> {
    fn far_islands(&self, points: &[PointId]) -> Vec<Island> {
        let (surface, mut seen) = (&self.character.surface, PointMap::new(false));
        let is_inside = |point: PointId| self.weight(point) > ISLAND_WEIGHT;
        let is_far = |point: PointId| self.distance(point, self.joint) > FAR;
        let islands = self.islands(points, &mut seen);
        let Some(home) = self.home(&islands) else { return Vec::new() };
        let home_places =
            std::cell::LazyCell::new(|| places(home.iter().map(|&point| (surface.position(point), point))));
        let describe = |island: &Vec<PointId>| {
            let peak = greatest(island.iter().copied(), |&point| self.weight(point)).filter(|&peak| is_far(peak))?;
            let rim = island.iter().flat_map(|&point| self.canvas.posed.neighbours(point));
            let rim: Vec<PointId> = rim.filter(|&point| !is_inside(point)).collect();
            let is_rigid = island.iter().map(|&point| self.weight(point)).sum::<f32>() >= RIGID * island.len() as f32;
            let beside = if rim.is_empty() && !is_rigid { island } else { &rim };
            let mut around = row::mean(beside.iter().map(|&point| (self.weights.row(point), 1.0)));
            row::set(&mut around, self.joint, 0.0);
            let at_home = (island[0] != home[0]).then(|| nearest(&home_places, surface.position(peak))).flatten();
            let from_home =
                at_home.map(|point| surface.position(point).distance(surface.position(peak)) / surface.size());
            let (mut points, reach) = (island.clone(), self.distance(peak, self.joint) / 2.0);
            // Not all the way back to the bone, where faint weights are the joint's own.
            self.spread(&mut points, &mut seen, |point| {
                self.weight(point) > 0.0 && self.distance(point, self.joint) > reach.max(FAR)
            });
            Some(Island { joint: self.joint, points, peak, around: row::normalized(&around), from_home })
        };
        islands.iter().filter_map(describe).collect()
    }
}
