//! Carries out Draw, Blur and Gradient.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::Vec3;

use super::command::{self, Command, Weight};
use super::state::State;
use super::{Document, Report};
use crate::base::{Error, JointId, Result};
use crate::layers::LayerStack;
use crate::paint::{self, Canvas, Dab, DrawStroke, Edit, Mode, Obstacle, Tip, View};
use crate::surface::Posed;
use crate::weights::{WeightTable, row};

pub(super) struct Stroke {
    tip: Tip,
    /// None for Blur.
    draw: Option<DrawStroke>,
    /// The final weights and the stack when it began.
    shown: WeightTable,
    stack: LayerStack,
    obstacle: Obstacle,
}

impl Document {
    pub(super) fn new_stroke(&self, command: &Command) -> Result<Stroke> {
        let (tip, draw) = match command {
            Command::Draw(draw) => {
                let (mode, weight) = self.brush_weight(draw.mode, draw.weight, draw.invert)?;
                let stroke =
                    DrawStroke::new(self.find_joint(&draw.joint)?, mode, draw.accumulate, self.painted().clone());
                (
                    Tip { footprint: draw.footprint, falloff: draw.falloff, strength: draw.strength, weight },
                    Some(stroke),
                )
            }
            Command::Blur(blur) => {
                (Tip { footprint: blur.footprint, falloff: blur.falloff, strength: blur.strength, weight: 1.0 }, None)
            }
            other => return Err(Error::invalid(format!("{} is not a stroke", other.label()))),
        };
        within("strength", tip.strength, 0.0..=1.0)?;
        self.need_skin()?;
        Ok(Stroke {
            tip,
            draw,
            shown: self.weights().clone(),
            stack: self.state.stack.clone(),
            obstacle: Obstacle::NoSurface,
        })
    }

    pub(super) fn add_dab(&mut self, stroke: &mut Stroke, dab: &Dab) {
        let edit = self.on_canvas(&stroke.shown, |canvas| {
            let touches = stroke.tip.touches(canvas, dab);
            match &mut stroke.draw {
                Some(draw) => draw.dab(canvas, &touches, self.painted()),
                None => paint::blur(canvas, &touches, dab.radius, self.painted()),
            }
        });
        stroke.obstacle = edit.obstacle.map_or(stroke.obstacle, |obstacle| obstacle.max(stroke.obstacle));
        self.store(&edit, stroke.draw.as_ref().map(DrawStroke::joint));
    }

    pub(super) fn stroke_report(&self, stroke: &Stroke) -> Report {
        self.tool_report(&stroke.stack, &stroke.shown, Some(stroke.obstacle))
    }

    /// A stroke whose dab centres are all known. Each moves to the nearest place on the surface.
    pub(super) fn whole_stroke(&mut self, command: &Command) -> Result<Report> {
        let mut stroke = self.new_stroke(command)?;
        let (Command::Draw(command::Draw { radius, points, pressures, view, eye, .. })
        | Command::Blur(command::Blur { radius, points, pressures, view, eye, .. })) = command
        else {
            return Ok(Report::default());
        };
        if !(*radius > 0.0 && radius.is_finite()) {
            return Err(Error::invalid(format!("radius must be above 0, not {radius}")));
        }
        if let Some(pressures) = pressures.as_ref().filter(|pressures| pressures.len() != points.len()) {
            return Err(Error::invalid(format!("there are {} pressures for {} points", pressures.len(), points.len())));
        }
        let view = view_from(*view, *eye)?.unwrap_or(View { direction: -self.anatomy().orientation.front, eye: None });
        for (number, &point) in points.iter().enumerate() {
            let pressure =
                within("a pressure", pressures.as_ref().map_or(1.0, |pressures| pressures[number]), 0.0..=1.0)?;
            let hit = Posed { weights: &stroke.shown, ..self.posed() }.nearest(finite("a point", point)?);
            if let Some(hit) = hit {
                self.add_dab(
                    &mut stroke,
                    &Dab { centre: hit.position, hit: Some(hit), radius: *radius, pressure, view },
                );
            }
        }
        Ok(self.stroke_report(&stroke))
    }

    pub(super) fn gradient(&mut self, command: &command::Gradient) -> Result<Report> {
        let joint = self.find_joint(&command.joint)?;
        let (mode, weight) = self.brush_weight(command.mode, command.weight, command.invert)?;
        let end_weight =
            command.end_weight.map(|end| self.brush_weight(command.mode, Weight::Value(end), command.invert));
        let gradient = paint::Gradient {
            shape: command.shape,
            from: finite("from", command.from)?,
            to: finite("to", command.to)?,
            view: view_from(command.view, command.eye)?,
            falloff: command.falloff,
            strength: within("strength", command.strength, 0.0..=1.0)?,
            weight,
            end_weight: end_weight.transpose()?.map(|(_, end)| end),
            reach: command.reach,
        };
        if gradient.from == gradient.to {
            return Err(Error::invalid("from and to are the same place"));
        }
        self.need_skin()?;
        let (stack, shown) = (self.state.stack.clone(), self.weights().clone());
        let edit = self.on_canvas(&shown, |canvas| {
            DrawStroke::new(joint, mode, true, self.painted().clone()).dab(
                canvas,
                &gradient.touches(canvas, joint),
                self.painted(),
            )
        });
        self.store(&edit, Some(joint));
        Ok(self.tool_report(&stack, &shown, edit.obstacle))
    }

    fn on_canvas<T>(&self, shown: &WeightTable, tool: impl FnOnce(&Canvas) -> T) -> T {
        let options = self.options();
        tool(&Canvas {
            posed: Posed { weights: shown, ..self.posed() },
            anatomy: self.anatomy(),
            rules: &State::row_rules(self.rules(), self.character()),
            normalize: options.normalize,
            receiver: options.receiver,
            mirror: options.symmetry.then(|| self.subject.mirror_map()),
        })
    }

    /// Takes a tool's rows. Painting a joint, or its twin, marks it as deforming.
    fn store(&mut self, edit: &Edit, painted: Option<JointId>) {
        let before = self.state.stack.clone();
        self.state.stack.store(&edit.rows);
        let twin = painted.filter(|_| self.options().symmetry).map(|joint| self.rules().twin(joint));
        for joint in painted.into_iter().chain(twin) {
            if !self.rules().deform[joint.index()]
                && edit.rows.iter().any(|(_, weights)| row::weight(weights, joint) > 0.0)
            {
                Arc::make_mut(&mut self.state.rules).deform[joint.index()] = true;
            }
        }
        self.flatten(&self.state.stack.chunks_apart_from(&before));
    }

    fn tool_report(&self, stack: &LayerStack, shown: &WeightTable, obstacle: Option<Obstacle>) -> Report {
        let changed_points = self.weights().points_apart_from(shown).count();
        let is_painted = self.state.stack != *stack;
        let limit = self.options().max_influences;
        let hidden =
            || format!("the stroke does not show: it is undone by the limit of {limit} influences, or by normalizing");
        Report {
            changed_points,
            obstacle: obstacle.filter(|_| !is_painted),
            remark: (is_painted && changed_points == 0).then(hidden),
            sampled_weight: None,
        }
    }

    fn brush_weight(&self, mode: Mode, weight: Weight, invert: bool) -> Result<(Mode, f32)> {
        let weight = match weight {
            Weight::Value(value) => within("weight", value, 0.0..=mode.most_weight())?,
            Weight::Sampled => {
                self.state.sampled_weight.ok_or_else(|| Error::invalid("no weight has been sampled yet"))?
            }
        };
        Ok(if invert { mode.inverse(weight) } else { (mode, weight) })
    }

    fn need_skin(&self) -> Result<()> {
        match self.character().has_skin() {
            true => Ok(()),
            false => Err(Error::invalid("the character has no skin, so it has no weights to paint")),
        }
    }
}

fn within(name: &str, value: f32, range: RangeInclusive<f32>) -> Result<f32> {
    let complaint = || Error::invalid(format!("{name} must be from {} to {}, not {value}", range.start(), range.end()));
    Some(value).filter(|value| range.contains(value)).ok_or_else(complaint)
}

fn finite(name: &str, place: Vec3) -> Result<Vec3> {
    Some(place)
        .filter(|place| place.length_squared().is_finite())
        .ok_or_else(|| Error::invalid(format!("{name} is too far out: {place}")))
}

fn view_from(direction: Option<Vec3>, eye: Option<Vec3>) -> Result<Option<View>> {
    let eye = eye.map(|eye| finite("eye", eye)).transpose()?;
    match direction.map(Vec3::try_normalize) {
        Some(Some(direction)) => Ok(Some(View { direction, eye })),
        Some(None) => Err(Error::invalid("view must be a direction, and not zero")),
        None if eye.is_some() => Err(Error::invalid("an eye needs a view direction")),
        None => Ok(None),
    }
}
