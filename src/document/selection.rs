//! The selection, which limits every tool. With nothing selected, tools reach everything.

use glam::Vec3;

use super::Document;
use super::arguments::{finite, positive, within};
use super::command::{
    Select, SelectAt, SelectBox, SelectInfluences, SelectLasso, SelectMode, SelectParts, SelectWeight, Vertices,
};
use crate::base::{Error, JointId, PointId, Result, names};
use crate::paint::{Obstacle, select};
use crate::surface::Hit;
use crate::weights::{Field, row};

impl Document {
    pub fn selection(&self) -> Option<&Field> {
        self.state.selection.as_ref()
    }

    pub(super) fn set_selection(&mut self, selection: Field) {
        self.state.selection = Some(selection).filter(|selection| !selection.is_zero());
    }

    /// Replaces each skinned point's share of the selection. A hidden point has none.
    pub(super) fn reselect(&mut self, share: impl Fn(PointId, f32) -> f32 + Sync) {
        let (posed, old) = (self.posed(), self.selection());
        let can_be = |point| posed.surface.is_skinned(point) && !posed.is_hidden(point);
        let value = |point| f32::from(can_be(point)) * share(point, old.map_or(0.0, |old| old.get(point)));
        self.set_selection(Field::from_fn(posed.surface.point_count(), value));
    }

    fn combine(&mut self, found: &[bool], mode: SelectMode) {
        self.reselect(|point, old| match (found[point.index()], mode) {
            (true, SelectMode::Subtract) | (false, SelectMode::Replace) => 0.0,
            (true, _) => 1.0,
            (false, _) => old,
        });
    }

    /// What the pointer finds is mirrored as a stroke would be.
    fn combine_mirrored(&mut self, found: &[bool], mode: SelectMode) {
        let map = self.options().symmetry.then(|| self.subject().mirror_map());
        let is_image =
            |point| map.is_some_and(|map| map.at_image(point, |image| f32::from(found[image.index()])) >= 0.5);
        let both = self
            .character()
            .surface
            .point_ids()
            .map(|point| found[point.index()] || is_image(point) && self.posed().is_in_reach(point));
        self.combine(&both.collect::<Vec<_>>(), mode);
    }

    /// For each point, whether it has one of these vertices.
    pub(super) fn named_points(&self, vertices: &[Vertices]) -> Result<Vec<bool>> {
        let mut is_named = vec![false; self.weights().point_count()];
        for Vertices { mesh, primitive, indices } in vertices {
            let points = self.character().surface.points_of(*mesh, *primitive)?;
            for &vertex in indices {
                let beyond = || {
                    Error::invalid(format!("mesh {mesh}, primitive {primitive}: vertex {vertex} of {}", points.len()))
                };
                is_named[points.get(vertex).ok_or_else(beyond)?.index()] = true;
            }
        }
        Ok(is_named)
    }

    pub(super) fn select(&mut self, command: &Select) -> Result<()> {
        self.combine(&self.named_points(&command.vertices)?, command.mode);
        Ok(())
    }

    pub(super) fn hit_near(&self, place: Vec3) -> Result<Hit> {
        self.posed().nearest(finite("point", place)?).ok_or_else(|| Error::invalid(Obstacle::NothingShown.to_string()))
    }

    pub(super) fn select_at(&mut self, command: &SelectAt) -> Result<()> {
        self.combine_mirrored(&select::at(&self.posed(), &self.hit_near(command.point)?, command.extent), command.mode);
        Ok(())
    }

    pub(super) fn select_box(&mut self, command: &SelectBox) -> Result<()> {
        let &SelectBox { from, to, up, view, eye, through, mode } = command;
        let camera = self.view_or_front(view, eye)?;
        let level = |up: Vec3| up.reject_from_normalized(camera.direction).try_normalize();
        let orientation = self.anatomy().orientation;
        let up = up.map_or_else(|| level(orientation.up).or_else(|| level(orientation.front)), level);
        let up = up.ok_or_else(|| Error::invalid("up must not lie along the view"))?;
        let to = camera.flatten(to, from).ok_or_else(|| Error::invalid("to lies behind the eye"))?;
        let rise = up * (to - from).dot(up);
        self.select_lasso(&SelectLasso { points: vec![from, from + rise, to, to - rise], view, eye, through, mode })
    }

    pub(super) fn select_lasso(&mut self, command: &SelectLasso) -> Result<()> {
        command.points.iter().try_for_each(|&point| finite("a point", point).map(drop))?;
        if command.points.len() < 3 {
            return Err(Error::invalid("a lasso needs at least 3 points"));
        }
        let view = self.view_or_front(command.view, command.eye)?;
        self.combine_mirrored(
            &select::within_outline(&self.posed(), &command.points, view, command.through),
            command.mode,
        );
        Ok(())
    }

    fn select_where(&mut self, mode: SelectMode, is_found: impl Fn(&Self, PointId) -> bool) {
        self.combine(
            &self.character().surface.point_ids().map(|point| is_found(self, point)).collect::<Vec<_>>(),
            mode,
        );
    }

    pub(super) fn select_weight(&mut self, command: &SelectWeight) -> Result<()> {
        let (joint, most) = (self.find_joint(&command.joint)?, within("max", command.max, 0.0..=1.0)?);
        let least = command.min.map_or(Ok(f32::MIN_POSITIVE), |least| within("min", least, 0.0..=most))?;
        self.select_where(command.mode, |document, point| {
            (least..=most).contains(&document.shown_weight(point, joint).min(1.0))
        });
        Ok(())
    }

    /// A joint's final weight at a point, on whichever instance of the mesh it moves.
    pub(super) fn shown_weight(&self, point: PointId, joint: JointId) -> f32 {
        self.character()
            .surface
            .row_joint(point, joint, None)
            .map_or(0.0, |joint| row::weight(self.weights().row(point), joint))
    }

    pub(super) fn select_influences(&mut self, command: &SelectInfluences) {
        self.select_where(command.mode, |document, point| document.weights().row(point).len() == command.count);
    }

    pub(super) fn select_parts(&mut self, command: &SelectParts) -> Result<()> {
        let character = self.character();
        let material = |name: &String| {
            names::find("material", name, character.materials.iter().map(|material| material.name.as_str()))
        };
        let materials: Vec<usize> = command.materials.iter().map(material).collect::<Result<_>>()?;
        let parts = self.find_parts(&command.parts)?;
        let is_chosen = |part| {
            parts.contains(&part) || character.surface.part(part).material.is_some_and(|own| materials.contains(&own))
        };
        self.combine(&select::of_parts(&character.surface, is_chosen), command.mode);
        Ok(())
    }

    pub fn unsure(&self) -> Option<&Field> {
        self.state.unsure.as_ref()
    }

    pub(super) fn mark_unsure(&mut self, is_unsure: impl Fn(PointId) -> bool + Sync) -> usize {
        let unsure = Field::from_fn(self.weights().point_count(), |point| f32::from(is_unsure(point)));
        let count = unsure.table().filled_points().count();
        self.state.unsure = (count > 0).then_some(unsure);
        count
    }

    pub(super) fn select_unsure(&mut self) {
        self.select_where(SelectMode::Replace, |document, point| {
            document.unsure().is_some_and(|unsure| unsure.get(point) > 0.0)
        });
    }

    pub(super) fn select_connected(&mut self) {
        let seeds = self.selection().into_iter().flat_map(|selection| selection.table().filled_points());
        self.combine(&select::connected(&self.posed(), seeds), SelectMode::Replace);
    }

    pub(super) fn selection_shares(&self) -> Vec<f32> {
        self.character()
            .surface
            .point_ids()
            .map(|point| self.selection().map_or(0.0, |selection| selection.get(point)))
            .collect()
    }

    pub(super) fn grow_selection(&mut self, steps: usize, shrinks: bool) {
        let mut shares = self.selection_shares();
        for _ in 0..steps {
            let grown = select::grown(&self.posed(), &shares, shrinks);
            if std::mem::replace(&mut shares, grown) == shares {
                break;
            }
        }
        self.reselect(|point, _| shares[point.index()]);
    }

    pub(super) fn soften_selection(&mut self, distance: f32) -> Result<()> {
        let shares = select::softened(&self.posed(), &self.selection_shares(), positive("distance", distance)?);
        self.reselect(|point, _| shares[point.index()]);
        Ok(())
    }
}
