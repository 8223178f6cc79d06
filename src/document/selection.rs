//! The selection, which limits every tool. With nothing selected, tools reach everything.

use super::Document;
use super::command::{Select, SelectMode, Vertices};
use crate::base::{Error, PointId, Result};
use crate::weights::Field;

impl Document {
    pub fn selection(&self) -> Option<&Field> {
        self.state.selection.as_ref()
    }

    pub(super) fn set_selection(&mut self, selection: Field) {
        self.state.selection = Some(selection).filter(|selection| !selection.is_zero());
    }

    /// Replaces each skinned point's share of the selection.
    pub(super) fn reselect(&mut self, share: impl Fn(PointId, f32) -> f32 + Sync) {
        let (surface, old) = (&self.character().surface, self.selection());
        let value = |point| f32::from(surface.is_skinned(point)) * share(point, old.map_or(0.0, |old| old.get(point)));
        self.set_selection(Field::from_fn(surface.point_count(), value));
    }

    pub(super) fn select(&mut self, command: &Select) -> Result<()> {
        let mut is_named = vec![false; self.weights().point_count()];
        for Vertices { mesh, primitive, indices } in &command.vertices {
            let points = self.character().surface.points_of(*mesh, *primitive)?;
            for &vertex in indices {
                let beyond = || {
                    Error::invalid(format!("mesh {mesh}, primitive {primitive}: vertex {vertex} of {}", points.len()))
                };
                is_named[points.get(vertex).ok_or_else(beyond)?.index()] = true;
            }
        }
        self.reselect(|point, old| match (is_named[point.index()], command.mode) {
            (true, SelectMode::Subtract) | (false, SelectMode::Replace) => 0.0,
            (true, _) => 1.0,
            (false, _) => old,
        });
        Ok(())
    }
}
