//! The connected patches of each joint's weight. Clean and the check each judge them in their own way.

use rayon::prelude::*;

use crate::base::geometry::distance_to_segment;
use crate::base::places::{nearest, places};
use crate::base::{Groups, JointId, PointId, greatest, least};
use crate::paint::Canvas;
use crate::surface::Character;
use crate::weights::{PointMap, WeightTable, row};

/// Fainter weights would link an island to the joint's home.
const ISLAND_WEIGHT: f32 = 0.02;
/// Under this, no weight shows even at the far end of the body.
const TRACE_WEIGHT: f32 = 0.004;
/// As a share of the character's size, from the joint's bone and from its home.
pub(crate) const FAR: f32 = 0.05;
/// A whole piece with this much on one joint was put there on purpose.
const RIGID: f32 = 0.9;

/// A connected patch of one joint's weight, other than a home at the joint's bone. Lengths are in character sizes.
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

/// Every such island, stray or not, for a caller that grades them.
pub(crate) fn outlying_islands(canvas: &Canvas, character: &Character, weights: &WeightTable) -> Vec<Island> {
    let surface = &character.surface;
    let drawn = surface.point_ids().filter(|&point| !surface.triangles_at(point).is_empty());
    of_each_joint(canvas, character, weights, drawn, |search, points| search.outlying_islands(points))
}

/// Through the weights of one joint.
pub(super) struct Search<'a> {
    pub canvas: &'a Canvas<'a>,
    pub character: &'a Character,
    pub weights: &'a WeightTable,
    pub joint: JointId,
}

/// What `find` gives for each joint, given those of the `points` that it has weight on.
pub(super) fn of_each_joint<T: Send, C: FromParallelIterator<T>>(
    canvas: &Canvas,
    character: &Character,
    weights: &WeightTable,
    points: impl Iterator<Item = PointId> + Clone,
    find: impl Fn(&Search, &[PointId]) -> Vec<T> + Sync,
) -> C {
    let entries = points.flat_map(|point| weights.row(point).iter().map(move |entry| (entry.joint.index(), point)));
    let points = Groups::collect(character.skeleton.joints.len(), entries);
    let of_joint =
        |joint: usize| find(&Search { canvas, character, weights, joint: JointId::new(joint) }, points.get(joint));
    (0..points.len()).into_par_iter().flat_map_iter(of_joint).collect()
}

/// Whether the point is new and belongs. If so, it is new no longer.
fn meet(seen: &mut PointMap<bool>, point: PointId, belongs: impl Fn(PointId) -> bool) -> bool {
    let is_seen = seen.get_mut(point);
    !*is_seen && belongs(point) && !std::mem::replace(is_seen, true)
}

impl Search<'_> {
    pub fn weight(&self, point: PointId) -> f32 {
        let weights = self.weights.row(point);
        row::weight(weights, self.joint) / row::sum(weights).max(f32::MIN_POSITIVE)
    }

    /// In character sizes.
    pub fn distance(&self, point: PointId, joint: JointId) -> f32 {
        let ([head, tail], surface) = (self.canvas.anatomy.bone(self.character, joint), &self.character.surface);
        distance_to_segment(surface.position(point), head, tail) / surface.size()
    }

    /// Adds to `island` all that hangs together with it, is not `seen`, and that `belongs` takes.
    pub fn spread(&self, island: &mut Vec<PointId>, seen: &mut PointMap<bool>, belongs: impl Fn(PointId) -> bool) {
        self.canvas.posed.flood(island, |next| meet(seen, next, &belongs));
    }

    /// The connected patches of the joint's weight. Their points are added to `seen`.
    pub fn islands(&self, points: &[PointId], seen: &mut PointMap<bool>) -> Vec<Vec<PointId>> {
        let is_inside = |point: PointId| self.weight(point) > ISLAND_WEIGHT;
        let grow = |&seed: &PointId| {
            let mut island = meet(seen, seed, is_inside).then(|| vec![seed])?;
            self.spread(&mut island, seen, is_inside);
            Some(island)
        };
        points.iter().filter_map(grow).collect()
    }

    /// The island that is the joint's own: the one with the most weight nearest to its bone.
    pub fn home<'i>(&self, islands: &'i [Vec<PointId>]) -> Option<&'i Vec<PointId>> {
        least(islands, |island| island.iter().map(|&point| self.remoteness(point)).fold(f32::INFINITY, f32::min))
    }

    fn remoteness(&self, point: PointId) -> f32 {
        (self.distance(point, self.joint) + 0.01) / self.weight(point)
    }

    pub fn peak(&self, island: &[PointId]) -> Option<PointId> {
        greatest(island.iter().copied(), |&point| self.weight(point))
    }

    /// The other joints of the rows next to an island, or on it if it is a whole piece. Empty for a rigid piece.
    pub fn around(&self, island: &[PointId]) -> row::Row {
        let neighbours = island.iter().flat_map(|&point| self.canvas.posed.neighbours(point));
        let rim: Vec<PointId> = neighbours.filter(|&point| self.weight(point) <= ISLAND_WEIGHT).collect();
        let beside = if rim.is_empty() && !self.is_rigid(island) { island } else { &rim };
        let mut around = row::mean(beside.iter().map(|&point| (self.weights.row(point), 1.0)));
        row::set(&mut around, self.joint, 0.0);
        around
    }

    fn is_rigid(&self, island: &[PointId]) -> bool {
        island.iter().map(|&point| self.weight(point)).sum::<f32>() >= RIGID * island.len() as f32
    }

    fn outlying_islands(&self, points: &[PointId]) -> Vec<Island> {
        let (surface, mut seen) = (&self.character.surface, PointMap::new(false));
        let is_far = |point: PointId| self.distance(point, self.joint) > FAR;
        let islands = self.islands(points, &mut seen);
        let Some(home) = self.home(&islands) else { return Vec::new() };
        let home_places =
            std::cell::LazyCell::new(|| places(home.iter().map(|&point| (surface.position(point), point))));
        let describe = |island: &Vec<PointId>| {
            let is_home = island[0] == home[0];
            // A home may be a whole trunk, with full weight far from the bone too.
            let inmost = || least(island.iter().copied(), |&point| self.remoteness(point)).filter(|&it| is_far(it));
            let peak = if is_home { inmost() } else { self.peak(island) }?;
            let around = row::normalized(&self.around(island));
            let at_home = (!is_home).then(|| nearest(&home_places, surface.position(peak))).flatten();
            let from_home =
                at_home.map(|point| surface.position(point).distance(surface.position(peak)) / surface.size());
            let (mut points, reach) = (island.clone(), self.distance(peak, self.joint));
            // Not all the way back to the bone, where faint weights are the joint's own.
            let nearest = FAR.min(0.75 * reach).max(0.5 * reach);
            self.spread(&mut points, &mut seen, |point| {
                self.weight(point) > 0.0 && self.distance(point, self.joint) > nearest
            });
            Some(Island { joint: self.joint, points, peak, around, from_home })
        };
        islands.iter().chain(&self.traces(points)).filter_map(describe).collect()
    }

    /// The patches that are too faint to be islands, lie far from the bone, and are no island's fringe.
    fn traces(&self, points: &[PointId]) -> Vec<Vec<PointId>> {
        let (mut seen, is_faint) = (PointMap::new(false), |point: PointId| self.weight(point) <= ISLAND_WEIGHT);
        let is_inside = |point: PointId| self.weight(point) > 0.0 && is_faint(point);
        let grow = |&seed: &PointId| {
            let is_seed = is_faint(seed) && self.weight(seed) > TRACE_WEIGHT && self.distance(seed, self.joint) > FAR;
            let mut trace = (is_seed && meet(&mut seen, seed, is_inside)).then(|| vec![seed])?;
            self.spread(&mut trace, &mut seen, is_inside);
            let is_alone = trace.iter().flat_map(|&point| self.canvas.posed.neighbours(point)).all(is_faint);
            is_alone.then_some(trace)
        };
        points.iter().filter_map(grow).collect()
    }
}
