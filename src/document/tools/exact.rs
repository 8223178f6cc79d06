//! Exact values: flooding, typing, sampling, copying and pasting.

use glam::Vec3;

use crate::anatomy::Side;
use crate::base::{Error, JointId, Result};
use crate::document::arguments::{finite, within};
use crate::document::command::{Entry, Flood, SampleWeight, SetWeight, Target, Weight};
use crate::document::{Document, Report};
use crate::paint::{Canvas, Mode, Obstacle, Touches, replace, select};
use crate::weights::{Field, Row, row};

impl Document {
    pub(in crate::document) fn flood(&mut self, command: &Flood) -> Result<Report> {
        let (mode, weight) = self.brush_weight(command.mode, command.weight, command.invert)?;
        let strength = within("strength", command.strength, 0.0..=1.0)?;
        self.draw_on_all(command.target, command.joint.as_deref(), mode, weight, |_, touches| touches, strength)
    }

    /// One dab of Draw over everything, on the touches that `shape` leaves.
    pub(super) fn draw_on_all(
        &mut self,
        target: Target,
        joint: Option<&str>,
        mode: Mode,
        weight: f32,
        shape: impl FnOnce(&Canvas, Touches) -> Touches,
        strength: f32,
    ) -> Result<Report> {
        let mut stroke = self.stroke_of(self.drawing(target, joint, mode, true)?)?;
        let painted = joint.filter(|_| target == Target::Weights).map(|name| self.find_joint(name)).transpose()?;
        // Taking weight away must reach a joint's strays on the other side too.
        let can_give = matches!(mode, Mode::Mix | Mode::Add) && weight > 0.0;
        let lead = painted.filter(|_| can_give).and_then(|joint| self.lead_side(joint));
        self.touch(&mut stroke, 0.0, |canvas| {
            shape(canvas, Touches::whole(canvas, strength, weight).keep_to_sides(canvas, lead))
        });
        Ok(self.stroke_report(&stroke))
    }

    pub(in crate::document) fn set_weight(&mut self, command: &SetWeight) -> Result<Report> {
        let value = || {
            command
                .value
                .ok_or_else(|| Error::invalid("missing key `value`"))
                .and_then(|value| within("value", value, 0.0..=1.0))
        };
        let (mode, weight) = match command.mode {
            Entry::Replace => (Mode::Mix, value()?),
            Entry::Add => (Mode::Add, value()?),
            Entry::Subtract => (Mode::Subtract, value()?),
            Entry::Remove => (Mode::Mix, 0.0),
        };
        let named = command.vertices.as_ref().map(|vertices| self.named_points(vertices)).transpose()?;
        if named.as_ref().is_some_and(|named| !named.contains(&true)) {
            return Ok(Report::nothing_to_do("it names no vertex"));
        }
        let (points, selection) = (self.weights().point_count(), self.state.selection.take());
        self.state.selection = match named {
            Some(named) => Some(Field::from_fn(points, |point| f32::from(named[point.index()]))),
            None => selection.as_ref().map(|soft| Field::from_fn(points, |point| soft.get(point).ceil())),
        };
        let joint = Some(command.joint.clone());
        let report = self.flood(&Flood {
            joint,
            target: Target::Weights,
            mode,
            weight: Weight::Value(weight),
            strength: 1.0,
            invert: false,
        });
        self.state.selection = selection;
        report
    }

    pub(in crate::document) fn sample_weight(&mut self, command: &SampleWeight) -> Result<f32> {
        let joint = self.find_joint(&command.joint)?;
        let posed = self.posed();
        let hit = posed
            .nearest(finite("point", command.point)?)
            .ok_or_else(|| Error::invalid(Obstacle::NoSurface.to_string()))?;
        let weight = row::weight(&posed.weights_at(&hit), joint).min(1.0);
        self.state.sampled_weight = Some(weight);
        Ok(weight)
    }

    pub(in crate::document) fn copy_weights(&mut self, place: Option<Vec3>) -> Result<Report> {
        let copied = match (place, self.selection()) {
            (Some(place), _) => {
                row::normalized(self.painted().row(select::nearest_point(&self.posed(), &self.hit_near(place)?)))
            }
            (None, Some(selection)) => {
                // A mirrored selection is one place, on both sides.
                let (surface, map) =
                    (&self.character().surface, self.is_mirroring().then(|| self.subject().mirror_map()));
                let is_image = |&point: &_| {
                    map.is_some_and(|map| {
                        map.side_of(surface, point) == Some(Side::Right)
                            && map.at_image(point, |image| selection.get(image)) > 0.0
                    })
                };
                let points = selection.table().filled_points().filter(|point| !is_image(point));
                row::mean(points.map(|point| (self.painted().row(point), selection.get(point))))
            }
            (None, None) => return Err(Error::invalid("select the point to copy from")),
        };
        if copied.is_empty() {
            return Err(Error::invalid("there are no weights there to copy"));
        }
        let name = |joint| &self.character().skeleton.joint(joint).name;
        let entries: Vec<String> =
            row::ranked(&copied).iter().map(|entry| format!("{} {:.3}", name(entry.joint), entry.weight)).collect();
        self.state.copied_weights = Some(copied);
        Ok(Report { summary: Some(format!("copied {}", entries.join(", "))), ..Report::default() })
    }

    pub fn has_copied_weights(&self) -> bool {
        self.state.copied_weights.is_some()
    }

    pub(in crate::document) fn paste_weights(&mut self) -> Result<Report> {
        let copied =
            self.state.copied_weights.clone().ok_or_else(|| Error::invalid("no weights have been copied yet"))?;
        self.give_row(&copied)
    }

    /// Gives every point one row, and the other side its mirror image.
    pub(super) fn give_row(&mut self, weights: &Row) -> Result<Report> {
        let joints: Vec<JointId> = weights.iter().map(|entry| entry.joint).collect();
        let lead = row::ranked(weights).iter().find_map(|entry| self.lead_side(entry.joint));
        self.retouch(&joints, |canvas, seen| {
            let sided = [weights.clone(), canvas.rules.mirrored(weights)];
            let in_rows = |point, is_mirrored: bool| {
                let named = |joint| canvas.posed.surface.row_joint(point, joint, None).unwrap_or(joint);
                row::of(sided[usize::from(is_mirrored)].iter().map(|entry| (named(entry.joint), entry.weight)))
            };
            Ok(replace(canvas, &Touches::whole(canvas, 1.0, 1.0).keep_to_sides(canvas, lead), seen, in_rows))
        })
    }
}
