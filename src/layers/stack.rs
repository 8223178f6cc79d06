//! The layers in order, from the base up.

use std::sync::Arc;

use rayon::prelude::*;

use super::Layer;
use super::blend::{lay_over, layer_row, merged};
use crate::base::{Error, PointId, Result, names, sorted};
use crate::weights::{Field, Influence, JointRules, Row, WeightTable, row};

/// Fewer points than this are not worth another thread.
pub(super) const POINTS_PER_TASK: usize = 512;

/// What a tool wants a point's weights to be, as seen at the active layer.
#[derive(Clone, Debug)]
pub struct Change {
    pub point: PointId,
    pub weights: Row,
    /// How much of what lies below the tool means to cover, even if the weights stay the same.
    pub cover: f32,
}

/// The base starts as the file's weights. It is always there, always at the bottom, and always
/// fully shown.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerStack {
    layers: Vec<Arc<Layer>>,
    active: usize,
    /// The one layer that is shown over the base, whatever the others' switches say.
    solo: Option<usize>,
}

impl LayerStack {
    pub fn new(base: WeightTable) -> Self {
        Self::of(vec![Layer::new("Base".to_owned(), base)], 0, None)
    }

    /// `layers` starts with the base, and the two places lie within it.
    pub fn of(layers: Vec<Layer>, active: usize, solo: Option<usize>) -> Self {
        Self { layers: layers.into_iter().map(Arc::new).collect(), active, solo }
    }

    pub fn layers(&self) -> &[Arc<Layer>] {
        &self.layers
    }

    pub fn active(&self) -> usize {
        self.active
    }

    pub fn active_layer(&self) -> &Layer {
        &self.layers[self.active]
    }

    pub fn solo(&self) -> Option<usize> {
        self.solo
    }

    pub fn layer_mut(&mut self, place: usize) -> &mut Layer {
        Arc::make_mut(&mut self.layers[place])
    }

    pub fn activate(&mut self, place: usize) {
        self.active = place;
    }

    pub fn set_solo(&mut self, place: usize, solo: bool) {
        self.solo = if solo { Some(place) } else { self.solo.filter(|&other| other != place) };
    }

    /// A layer's place by its name; with none, the active layer's.
    pub fn find(&self, name: Option<&str>) -> Result<usize> {
        name.map_or(Ok(self.active), |name| {
            names::find("layer", name, self.layers.iter().map(|layer| layer.name.as_str()))
        })
    }

    pub fn is_shown(&self, place: usize) -> bool {
        place == 0 || self.solo.map_or(self.layers[place].visible, |solo| solo == place)
    }

    pub(super) fn strength(&self, place: usize) -> f32 {
        if self.is_shown(place) { self.layers[place].opacity } else { 0.0 }
    }

    pub fn check_name(&self, name: &str) -> Result<()> {
        if name.trim().is_empty() {
            return Err(Error::invalid("a layer's name cannot be empty"));
        }
        match self.layers.iter().any(|layer| layer.name == name) {
            true => Err(Error::invalid(format!("there is already a layer named '{name}'"))),
            false => Ok(()),
        }
    }

    pub fn free_name(&self, stem: &str) -> String {
        (1..).map(|number| format!("{stem} {number}")).find(|name| self.check_name(name).is_ok()).unwrap_or_default()
    }

    /// Puts a layer just above `place`, makes it active and ends any solo, so that it shows.
    pub fn insert_above(&mut self, place: usize, layer: Layer) -> Result<()> {
        self.check_name(&layer.name)?;
        self.layers.insert(place + 1, Arc::new(layer));
        (self.active, self.solo) = (place + 1, None);
        Ok(())
    }

    pub fn duplicate(&mut self, place: usize) -> Result<()> {
        let mut copy = Layer::clone(&self.layers[place]);
        (copy.name, copy.locked) = (self.free_name(&format!("{} copy", copy.name)), false);
        if place == 0 {
            // Only the base may hold a row that does not add up to 1.
            copy.rows =
                WeightTable::from_fn(copy.rows.point_count(), |point| layer_row(copy.rows.row(point), &[], 1.0));
        }
        self.insert_above(place, copy)
    }

    pub fn remove(&mut self, place: usize) -> Result<()> {
        self.check_removable(place, "deleted")?;
        self.layers.remove(place);
        let shifted = |other: usize| other - usize::from(other >= place);
        (self.active, self.solo) = (shifted(self.active), self.solo.filter(|&solo| solo != place).map(shifted));
        Ok(())
    }

    pub fn move_to(&mut self, place: usize, target: usize) -> Result<()> {
        if place == 0 || !(1..self.layers.len()).contains(&target) {
            return Err(Error::invalid(format!(
                "the base stays at 0, and other layers go from 1 to {}",
                self.layers.len() - 1
            )));
        }
        let mut order: Vec<usize> = (0..self.layers.len()).filter(|&other| other != place).collect();
        order.insert(target, place);
        let moved = |old: usize| order.iter().position(|&other| other == old).unwrap_or(0);
        (self.active, self.solo) = (moved(self.active), self.solo.map(moved));
        self.layers = order.iter().map(|&old| self.layers[old].clone()).collect();
        Ok(())
    }

    /// Bakes a layer and the one beneath it, with their masks and opacities, into one.
    pub fn merge_down(&mut self, place: usize) -> Result<()> {
        self.check_removable(place, "merged down")?;
        self.check_unlocked(place - 1)?;
        let (lower, upper) = (self.layers[place - 1].clone(), self.layers[place].clone());
        if self.solo.is_some() || !upper.visible || !lower.visible {
            return Err(Error::invalid("to merge, both layers must be shown, and no layer solo"));
        }
        // The base has no mask or opacity to bake, so it changes only under the upper layer.
        let lower_points = (place > 1).then(|| lower.rows.filled_points()).into_iter().flatten();
        let points = sorted(upper.rows.filled_points().chain(lower_points));
        let part = |layer: &Layer, point| layer.mask(point) * layer.opacity;
        let row = |point: PointId| match place {
            1 => (point, self.composite(point, 2)),
            _ => (
                point,
                merged((lower.rows.row(point), part(&lower, point)), (upper.rows.row(point), part(&upper, point))),
            ),
        };
        let rows: Vec<(PointId, Row)> = points.into_par_iter().map(row).collect();
        let result = self.layer_mut(place - 1);
        result.set_rows(&rows);
        result.joints.extend(&upper.joints);
        (result.masked, result.opacity) = (Field::zeros(upper.rows.point_count()), 1.0);
        // What was baked need not be symmetric, and deriving half of it would change the result.
        (result.mirror, result.follows) = (None, None);
        self.remove(place)
    }

    fn check_removable(&self, place: usize, done: &str) -> Result<()> {
        match place {
            0 => Err(Error::invalid(format!("the base layer cannot be {done}"))),
            _ => self.check_unlocked(place),
        }
    }

    pub fn check_unlocked(&self, place: usize) -> Result<()> {
        let layer = &self.layers[place];
        if layer.locked { Err(Error::invalid(format!("layer '{}' is locked", layer.name))) } else { Ok(()) }
    }

    /// A point's weights after the lowest `count` layers, of which there is at least one.
    pub fn composite(&self, point: PointId, count: usize) -> Row {
        let mut weights = Row::from_slice(self.layers[0].rows.row(point));
        for place in 1..count {
            let own = self.layers[place].rows.row(point);
            if !own.is_empty() {
                lay_over(&mut weights, own, self.strength(place) * self.layers[place].mask(point));
            }
        }
        weights
    }

    /// Takes a tool's changes, in rising point order, into the active layer.
    pub fn store(&mut self, changes: &[Change]) {
        let place = self.active;
        if place == 0 {
            return self.layer_mut(0).rewrite(changes, |change| change.point, |change| &change.weights);
        }
        let stored = |change: &Change| {
            let cover = change.cover.max(self.layers[place].cover(change.point));
            let row = || layer_row(&change.weights, &self.composite(change.point, place), cover);
            (!change.weights.is_empty()).then(|| (change.point, row()))
        };
        let rows: Vec<(PointId, Row)> = changes.par_iter().with_min_len(POINTS_PER_TASK).filter_map(stored).collect();
        self.layer_mut(self.active).set_rows(&rows);
    }

    /// What tools see at a point: the stack up to the active layer, which counts as fully shown.
    pub(super) fn seen(&self, point: PointId) -> Row {
        let mut seen = self.composite(point, self.active.max(1));
        if self.active > 0 {
            lay_over(&mut seen, self.active_layer().rows.row(point), 1.0);
        }
        seen
    }

    /// Puts locked joints back to what was seen in `before`. A derived row can move them where the
    /// weights below it are not symmetric.
    pub fn hold_locks(&mut self, before: &Self, rules: &JointRules) {
        let is_locked = |entry: &Influence| rules.is_locked(entry.joint);
        let held = |point: PointId| {
            let (old, mut weights) = (before.seen(point), self.seen(point));
            let [kept, moved] = [&old, &weights].map(|seen| seen.iter().copied().filter(is_locked).collect::<Row>());
            if row::difference(&kept, &moved) < 1e-6 {
                return None;
            }
            weights.retain(|entry| !is_locked(entry));
            row::scale_to(&mut weights, 1.0 - row::sum(&kept), |_| true);
            let has_room = !weights.is_empty();
            row::add_scaled(&mut weights, &kept, 1.0);
            Some(Change { point, weights: if has_room { weights } else { old }, cover: 0.0 })
        };
        let changes: Vec<Change> =
            self.active_layer().rows.points_apart_from(&before.active_layer().rows).filter_map(held).collect();
        self.store(&changes);
    }

    /// The points at which what is seen or shown may differ from `other`'s, in order.
    pub(super) fn points_apart_from(&self, other: &Self) -> Vec<PointId> {
        let mut points = self.layers[0].points_apart_from(&other.layers[0]);
        for place in 1..self.layers.len().max(other.layers.len()) {
            let pair = [self, other].map(|stack| stack.layers.get(place));
            match pair {
                [Some(ours), Some(theirs)]
                    if self.active == other.active && self.strength(place) == other.strength(place) =>
                {
                    points.extend(ours.points_apart_from(theirs));
                }
                _ => points.extend(pair.into_iter().flatten().flat_map(|layer| layer.rows.filled_points())),
            }
        }
        sorted(points)
    }

    /// The memory that keeping this stack costs beside `other`.
    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        let cost = |(place, ours): (usize, &Arc<Layer>)| {
            let namesake = other.layers.iter().find(|theirs| theirs.name == ours.name);
            let theirs = namesake.unwrap_or(&other.layers[place.min(other.layers.len() - 1)]);
            if Arc::ptr_eq(ours, theirs) { 0 } else { ours.bytes_apart_from(theirs) }
        };
        self.layers.iter().enumerate().map(cost).sum()
    }
}
