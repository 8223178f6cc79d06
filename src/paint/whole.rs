//! What a tool without a brush touches: the selection, or else everything that is shown.

use rayon::prelude::*;

use super::touch::Touch;
use super::{Canvas, Obstacle, Touches};
use crate::anatomy::Side;
use crate::base::PointId;

impl Touches {
    /// With symmetry on, the mirrored touch falls on the selection's image.
    pub fn whole(canvas: &Canvas, strength: f32, weight: f32) -> Self {
        let is_all_editable = canvas.posed.is_all_editable();
        let touch = |point: PointId| {
            let shares = match (canvas.selection, canvas.mirror) {
                (None, mirror) => [1.0, f32::from(mirror.is_some_and(|map| map.is_symmetric()))],
                (Some(selection), mirror) => {
                    [selection.get(point), mirror.map_or(0.0, |map| map.at_image(point, |image| selection.get(image)))]
                }
            };
            let is_touched = shares != [0.0; 2]
                && if is_all_editable {
                    canvas.posed.surface.is_skinned(point)
                } else {
                    canvas.posed.is_in_reach(point)
                };
            is_touched.then(|| (point, shares.map(|share| Touch { amount: share.min(1.0) * strength, weight })))
        };
        let points = (0..canvas.posed.surface.point_count()).into_par_iter().map(PointId::new);
        let mut points: Vec<_> = points.filter_map(touch).collect();
        let if_empty = if points.is_empty() { Obstacle::NothingShown } else { Obstacle::LockedPart };
        if canvas.posed.part_states.iter().any(|state| state.locked) {
            points.retain(|&(point, _)| !canvas.posed.is_locked(point));
        }
        Self { points, spared: Vec::new(), part: None, if_empty }
    }

    /// For a tool that gives weight to joints of the `lead` side. Where both touches meet off the centre
    /// line, only that of the point's own side stays: with both feet selected, each gets its own joint.
    pub fn keep_to_sides(mut self, canvas: &Canvas, lead: Option<Side>) -> Self {
        let Some((map, lead)) = canvas.mirror.zip(lead) else { return self };
        for (point, sides) in self.points.iter_mut().filter(|(_, sides)| sides.iter().all(|touch| touch.amount > 0.0)) {
            if let Some(side) = map.side_of(canvas.posed.surface, *point) {
                let kept = std::mem::take(sides);
                sides[usize::from(side != lead)] = kept[0].merge(kept[1]);
            }
        }
        self
    }

    /// Scales each touch by a factor, given the point and whether the touch is the mirrored one.
    pub fn scaled(mut self, factor: impl Fn(PointId, bool) -> f32 + Sync) -> Self {
        self.points.par_iter_mut().for_each(|(point, sides)| {
            (0..2).for_each(|side| sides[side].amount *= factor(*point, side == 1));
        });
        if !self.points.is_empty() {
            self.if_empty = Obstacle::NothingToDo("no point lies within its reach");
        }
        self.points.retain(|(_, sides)| sides.iter().any(|touch| touch.amount > 0.0));
        self
    }

    /// For each point of the surface, how hard it is touched.
    pub fn amounts(&self, canvas: &Canvas) -> Vec<f32> {
        let mut amounts = vec![0.0; canvas.posed.surface.point_count()];
        self.merged().for_each(|(point, touch)| amounts[point.index()] = touch.amount);
        amounts
    }
}
