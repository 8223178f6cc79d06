//! Finds joints to take freed weight at a point that has none of its own to give it to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Canvas;
use super::front::Front;
use crate::base::{JointId, PointId, greatest};
use crate::weights::{Row, WeightTable, row, sharers};

/// Remembers its searches for the length of a stroke.
#[derive(Default)]
pub struct Heirs {
    /// For a painted joint and a point, the nearest point with other joints.
    donors: FxHashMap<(JointId, PointId), Option<PointId>>,
}

impl Heirs {
    /// The joints of the nearest points that have others; else the parent; else a child.
    pub fn find(&mut self, canvas: &Canvas, weights: &WeightTable, point: PointId, painted: &[JointId]) -> Row {
        let rules = canvas.rules;
        let can_take = |joint: JointId| {
            rules.may_receive(joint) && !painted.contains(&joint) && canvas.posed.surface.accepts(point, joint)
        };
        let mut heirs = Row::new();
        for &joint in painted {
            let mut found = self.nearest(canvas, weights, point, joint);
            // The two halves are seldom triangulated alike, and must still come out the same.
            if let Some(twin) = canvas.mirror.and_then(|mirror| mirror.mutual(point)) {
                row::add_scaled(
                    &mut found,
                    &rules.mirrored(&self.nearest(canvas, weights, twin, rules.twin(joint))),
                    1.0,
                );
            }
            found.retain(|entry| can_take(entry.joint));
            if found.is_empty() {
                found = kin(canvas, joint, can_take);
            }
            row::add_scaled(&mut heirs, &found, 1.0);
        }
        heirs
    }

    fn nearest(&mut self, canvas: &Canvas, weights: &WeightTable, point: PointId, joint: JointId) -> Row {
        if !self.donors.contains_key(&(joint, point)) {
            self.search(canvas, weights, point, joint);
        }
        let mut others =
            self.donors[&(joint, point)].map(|donor| others_at(canvas, weights, donor, joint)).unwrap_or_default();
        row::scale_to(&mut others, 1.0, |_| true);
        others
    }

    /// Floods the patch around `seed` that has no other joints, then walks back in from its rim.
    /// The flood stays within what the joint moves, so weight never comes from a far limb.
    fn search(&mut self, canvas: &Canvas, weights: &WeightTable, seed: PointId, joint: JointId) {
        let (surface, adjacency) = (canvas.posed.surface, canvas.posed.surface.adjacency());
        let mut seen = FxHashSet::from_iter([seed]);
        let mut pending = vec![seed];
        let mut front = Front::new();
        while let Some(point) = pending.pop() {
            let row = weights.row(point);
            if !others_at(canvas, weights, point, joint).is_empty() {
                front.push(0.0, (point, point));
            } else if point == seed || row.is_empty() || row::weight(row, joint) > 0.0 {
                pending.extend(adjacency.links(point).iter().map(|link| link.point).filter(|&next| seen.insert(next)));
                self.donors.entry((joint, point)).or_insert(None);
            }
        }
        while let Some((so_far, (point, donor))) = front.pop() {
            if !seen.remove(&point) {
                continue;
            }
            if point == seed || self.donors.contains_key(&(joint, point)) {
                self.donors.insert((joint, point), Some(donor));
            }
            for link in adjacency.links(point).iter().filter(|link| seen.contains(&link.point)) {
                let distance = so_far + surface.position(point).distance(surface.position(link.point));
                front.push(distance, (link.point, donor));
            }
        }
    }
}

fn others_at(canvas: &Canvas, weights: &WeightTable, point: PointId, joint: JointId) -> Row {
    sharers(weights.row(point), |other| other == joint, canvas.rules)
}

/// The parent, looking through joints that do not deform; else a child, with its twin if that is one too.
fn kin(canvas: &Canvas, joint: JointId, can_take: impl Fn(JointId) -> bool) -> Row {
    let (anatomy, rules) = (canvas.anatomy, canvas.rules);
    let parent = anatomy.ancestors(joint).find(|above| rules.deform[above.index()]);
    if let Some(parent) = parent.filter(|&parent| can_take(parent)) {
        return row::of([(parent, 1.0)]);
    }
    let children = || anatomy.children(joint).filter(|&child| can_take(child));
    let largest = greatest(children(), |child| anatomy.areas[child.index()]);
    row::of(
        children().filter(|&child| [Some(child), Some(rules.twin(child))].contains(&largest)).map(|child| (child, 1.0)),
    )
}
