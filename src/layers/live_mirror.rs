//! Keeps one side of a layer, rows and mask, the mirror image of the other.

use super::Layer;
use crate::anatomy::{MirrorMap, Side};
use crate::base::{PointId, sorted};
use crate::surface::Surface;
use crate::weights::{JointRules, Row, row};

pub struct LiveMirror<'a> {
    pub map: &'a MirrorMap,
    pub surface: &'a Surface,
    pub rules: &'a JointRules,
}

impl LiveMirror<'_> {
    /// Derives whatever depends on the `changed` points, or would have been overwritten by them.
    pub fn derive(&self, layer: &mut Layer, changed: impl Iterator<Item = PointId>) {
        let Some(painted_side) = layer.mirror else { return };
        let is_derived = |point: PointId| self.side_of(point).is_some_and(|side| side != painted_side);
        let affected = changed.flat_map(|point| self.map.followers(point).iter().copied().chain([point]));
        let points = sorted(affected.filter(|&point| self.side_of(point) != Some(painted_side)));
        let (mut rows, mut masked) = (Vec::new(), Vec::new());
        for point in points {
            let images = self.map.twin(point).shares().filter(|&(image, _)| !is_derived(image));
            let total: f32 = images.clone().map(|(_, share)| share).sum();
            // A point with no twin is painted on its own.
            if total == 0.0 {
                continue;
            }
            let mut image = Row::new();
            images
                .clone()
                .for_each(|(source, share)| row::add_scaled(&mut image, layer.rows.row(source), share / total));
            let mut derived = self.rules.mirrored(&image);
            if !is_derived(point) {
                derived = row::of(derived.iter().chain(&image).map(|entry| (entry.joint, entry.weight / 2.0)));
            }
            if derived.iter().all(|entry| self.surface.accepts(point, entry.joint)) {
                rows.push((point, derived));
            }
            masked.push((point, images.map(|(source, share)| layer.masked.get(source) * share / total).sum()));
        }
        layer.set_rows(&rows);
        layer.masked.set(&masked);
    }

    fn side_of(&self, point: PointId) -> Option<Side> {
        self.map.side_of(self.surface, point)
    }
}
