//! Carries out the brushes and the gradient.

use glam::Vec3;

use super::arguments::{finite, positive, view_from, within};
use super::command::{self, Command, Path, Target};
use super::state::State;
use super::{Document, Report};
use crate::base::{Error, PointId, Result};
use crate::paint::{self, Canvas, Dab, DrawStroke, Footprint, Mode, Obstacle, Spread, Strongest, Tip, Touches, View};
use crate::surface::Posed;
use crate::weights::Field;

pub(super) struct Stroke {
    tool: Tool,
    /// The document when it began.
    start: State,
    obstacle: Obstacle,
}

pub(super) enum Tool {
    Draw(DrawStroke),
    /// With whether it crosses to other pieces.
    Blur(bool),
    Sharpen,
    Erase(Strongest),
    /// With whether it accumulates.
    DrawMask(Mode, bool, Strongest),
    BlurMask(bool),
    SharpenMask,
    Select(Strongest),
}

impl Document {
    /// The stroke that a brush command starts, and its tip.
    pub(super) fn new_stroke(&self, command: &Command) -> Result<(Stroke, Tip)> {
        let Some(path) = command.path() else {
            return Err(Error::invalid(format!("{} is not a stroke", command.label())));
        };
        let (tool, weight) = match command {
            Command::Draw(draw) => {
                let (mode, weight) = self.brush_weight(draw.mode, draw.weight, draw.invert)?;
                (self.drawing(draw.target, draw.joint.as_deref(), mode, draw.accumulate)?, weight)
            }
            Command::Blur(blur) => {
                (if blur.target == Target::Mask { Tool::BlurMask(blur.across) } else { Tool::Blur(blur.across) }, 1.0)
            }
            Command::Sharpen(sharpen) => {
                (if sharpen.target == Target::Mask { Tool::SharpenMask } else { Tool::Sharpen }, 1.0)
            }
            Command::SelectBrush(brush) => (Tool::Select(Strongest::default()), f32::from(!brush.invert)),
            _ => (Tool::Erase(Strongest::default()), 1.0),
        };
        let strength = within("strength", path.strength, 0.0..=1.0)?;
        // Along the skin, a dab would never meet another piece.
        let crosses = matches!(tool, Tool::Blur(true) | Tool::BlurMask(true)) && path.footprint == Footprint::Surface;
        Ok((
            self.stroke_of(tool)?,
            Tip {
                footprint: if crosses { Footprint::Sphere } else { path.footprint },
                falloff: path.falloff,
                strength,
                weight,
            },
        ))
    }

    pub(super) fn drawing(&self, target: Target, joint: Option<&str>, mode: Mode, accumulate: bool) -> Result<Tool> {
        match (target, joint) {
            (Target::Mask, _) => Ok(Tool::DrawMask(mode, accumulate, Strongest::default())),
            (Target::Weights, Some(joint)) => {
                Ok(Tool::Draw(DrawStroke::new(self.find_joint(joint)?, mode, accumulate, self.painted().clone())))
            }
            (Target::Weights, None) => Err(Error::invalid("missing key `joint`")),
        }
    }

    pub(super) fn stroke_of(&self, tool: Tool) -> Result<Stroke> {
        self.need_skin()?;
        if matches!(tool, Tool::DrawMask(..) | Tool::BlurMask(_) | Tool::SharpenMask) {
            self.need_mask(self.layers().active())?;
        }
        Ok(Stroke { tool, start: self.state.clone(), obstacle: Obstacle::NoSurface })
    }

    pub(super) fn add_dab(&mut self, stroke: &mut Stroke, tip: &Tip, dab: &Dab) {
        // From within the pool, the steps of a dab need not each wake it. But it must not wait there for the map.
        if self.is_mirroring() {
            self.subject().mirror_map();
        }
        self.tree_waits = true;
        rayon::scope(|_| self.touch(stroke, dab.radius, |canvas| tip.touches(canvas, dab)));
        self.tree_waits = false;
    }

    pub(super) fn touch(&mut self, stroke: &mut Stroke, radius: f32, touches: impl FnOnce(&Canvas) -> Touches) {
        let held_back = match &stroke.tool {
            Tool::Select(_) => None,
            Tool::Draw(draw) => self.layer_obstacle(&[draw.joint()]),
            _ => self.layer_obstacle(&[]),
        };
        if let Some(obstacle) = held_back {
            return stroke.obstacle = obstacle;
        }
        // The canvas borrows a copy, which costs nothing, so that the tool's result can be stored.
        let (now, subject, start) = (self.state.clone(), self.state.subject.clone(), &stroke.start);
        let selects = matches!(stroke.tool, Tool::Select(_));
        let (layer, first_layer) = (now.stack.active_layer(), start.stack.active_layer());
        let is_mirrored = match &stroke.tool {
            Tool::Select(_) => now.options.symmetry,
            Tool::Draw(draw) => self.mirrors(&[draw.joint()]),
            _ => self.is_mirroring(),
        };
        let rules = now.tool_rules(&subject.character);
        let canvas = Canvas {
            posed: Posed { weights: &start.flat.result, ..self.posed() },
            mirror: is_mirrored.then(|| subject.mirror_map()),
            selection: now.selection.as_ref().filter(|_| !selects),
            ..self.canvas(&rules)
        };
        let touches = touches(&canvas);
        let mut obstacle = touches.obstacle();
        match &mut stroke.tool {
            Tool::Draw(draw) => {
                let edit = paint::tie(&canvas, draw.dab(&canvas, &touches, &now.flat.seen), &now.flat.seen);
                obstacle = edit.obstacle;
                self.store(
                    &edit.changes,
                    [draw.joint(), now.rules.twin(draw.joint())].into_iter().take(1 + usize::from(is_mirrored)),
                );
            }
            Tool::Blur(_) | Tool::Sharpen => {
                let edit = match stroke.tool {
                    Tool::Blur(across) => paint::blur(&canvas, &touches, Spread { radius, across }, &now.flat.seen),
                    _ => paint::sharpen(&canvas, &touches, &now.flat.seen),
                };
                let edit = paint::tie(&canvas, edit, &now.flat.seen);
                obstacle = edit.obstacle;
                self.store(&edit.changes, std::iter::empty());
            }
            Tool::Erase(met) => {
                let bare = |point| if now.stack.active() == 0 { subject.character.weights.row(point) } else { &[] };
                let rows = met.erase(&touches, |point| [first_layer.rows.row(point), bare(point)]);
                obstacle = if obstacle == Obstacle::AlreadyThere { Obstacle::NothingToErase } else { obstacle };
                self.edit_active_layer(|layer| layer.set_rows(&rows));
            }
            Tool::DrawMask(mode, true, _) => {
                self.set_mask(&Strongest::default().draw(&touches, *mode, |point| layer.mask(point)))
            }
            Tool::DrawMask(mode, false, met) => {
                self.set_mask(&met.draw(&touches, *mode, |point| first_layer.mask(point)))
            }
            &mut Tool::BlurMask(across) => {
                self.set_mask(&paint::blur_field(&canvas, &touches, Spread { radius, across }, |point| {
                    layer.mask(point)
                }))
            }
            Tool::SharpenMask => self.set_mask(&paint::sharpen_field(&touches, |point| layer.mask(point))),
            Tool::Select(met) => {
                let values = met
                    .draw(&touches, Mode::Mix, |point| start.selection.as_ref().map_or(0.0, |field| field.get(point)));
                let mut selection = now.selection.clone().unwrap_or_else(|| Field::zeros(self.weights().point_count()));
                selection.set(&values);
                self.set_selection(selection);
            }
        }
        stroke.obstacle = stroke.obstacle.max(obstacle);
    }

    fn set_mask(&mut self, values: &[(PointId, f32)]) {
        let masked: Vec<(PointId, f32)> = values.iter().map(|&(point, mask)| (point, 1.0 - mask)).collect();
        self.edit_active_layer(|layer| layer.masked.set(&masked));
    }

    pub(super) fn end_dabs(&mut self, stroke: &Stroke) -> Report {
        self.state.update_tree();
        self.stroke_report(stroke)
    }

    pub(super) fn stroke_report(&self, stroke: &Stroke) -> Report {
        self.report_since(&stroke.start, stroke.obstacle)
    }

    /// A stroke whose dab centres are all known. Each moves to the nearest place on the surface.
    pub(super) fn whole_stroke(&mut self, command: &Command) -> Result<Report> {
        let (mut stroke, tip) = self.new_stroke(command)?;
        let Some(Path { radius, points, pressures, view, eye, .. }) = command.path() else {
            return Ok(Report::default());
        };
        positive("radius", radius)?;
        if let Some(pressures) = pressures.filter(|pressures| pressures.len() != points.len()) {
            return Err(Error::invalid(format!("there are {} pressures for {} points", pressures.len(), points.len())));
        }
        let view = self.view_or_front(view, eye)?;
        for (number, &point) in points.iter().enumerate() {
            let pressure = within("a pressure", pressures.map_or(1.0, |pressures| pressures[number]), 0.0..=1.0)?;
            let hit = Posed { weights: &stroke.start.flat.result, ..self.posed() }.nearest(finite("a point", point)?);
            if let Some(hit) = hit {
                self.add_dab(&mut stroke, &tip, &Dab { centre: hit.position, hit: Some(hit), radius, pressure, view });
            }
        }
        Ok(self.end_dabs(&stroke))
    }

    pub(super) fn view_or_front(&self, direction: Option<Vec3>, eye: Option<Vec3>) -> Result<View> {
        Ok(view_from(direction, eye)?.unwrap_or(View { direction: -self.anatomy().orientation.front, eye: None }))
    }

    pub(super) fn gradient(&mut self, command: &command::Gradient) -> Result<Report> {
        let (mode, weight) = self.brush_weight(command.mode, command.weight, command.invert)?;
        let end_weight =
            command.end_weight.map(|end| self.brush_weight(command.mode, command::Weight::Value(end), command.invert));
        let [from, to]: [Vec3; 2] = [finite("from", command.from)?, finite("to", command.to)?];
        if from == to {
            return Err(Error::invalid("from and to are the same place"));
        }
        let gradient = paint::Gradient {
            shape: command.shape,
            from,
            to,
            view: view_from(command.view, command.eye)?,
            falloff: command.falloff,
            strength: within("strength", command.strength, 0.0..=1.0)?,
            weight,
            end_weight: end_weight.transpose()?.map(|(_, end)| end),
        };
        let mut stroke = self.stroke_of(self.drawing(command.target, command.joint.as_deref(), mode, true)?)?;
        let near = match &stroke.tool {
            Tool::Draw(draw) if command.reach == paint::Reach::Nearby => Some(draw.joint()),
            _ => None,
        };
        self.touch(&mut stroke, 0.0, |canvas| gradient.touches(canvas, near));
        Ok(self.stroke_report(&stroke))
    }

    pub(super) fn brush_weight(&self, mode: Mode, weight: command::Weight, invert: bool) -> Result<(Mode, f32)> {
        let weight = match weight {
            command::Weight::Value(value) => within("weight", value, 0.0..=mode.most_weight())?,
            command::Weight::Sampled => {
                self.state.sampled_weight.ok_or_else(|| Error::invalid("no weight has been sampled yet"))?
            }
        };
        Ok(if invert { mode.inverse(weight) } else { (mode, weight) })
    }
}
