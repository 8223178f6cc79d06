//! Carries out the brushes and the gradient.

use glam::Vec3;

use super::arguments::{finite, view_from, within};
use super::command::{self, Command, Path, Target};
use super::state::State;
use super::{Document, Report};
use crate::base::{Error, PointId, Result};
use crate::paint::{self, Canvas, Dab, DrawStroke, Mode, Obstacle, Strongest, Tip, Touches, View};
use crate::surface::Posed;
use crate::weights::Field;

pub(super) struct Stroke {
    tool: Tool,
    /// The document when it began.
    start: State,
    obstacle: Obstacle,
}

enum Tool {
    Draw(DrawStroke),
    Blur,
    Erase(Strongest),
    /// With whether it accumulates.
    DrawMask(Mode, bool, Strongest),
    BlurMask,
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
            Command::Blur(blur) => (if blur.target == Target::Mask { Tool::BlurMask } else { Tool::Blur }, 1.0),
            Command::SelectBrush(brush) => (Tool::Select(Strongest::default()), f32::from(!brush.invert)),
            _ => (Tool::Erase(Strongest::default()), 1.0),
        };
        let strength = within("strength", path.strength, 0.0..=1.0)?;
        Ok((self.stroke_of(tool)?, Tip { footprint: path.footprint, falloff: path.falloff, strength, weight }))
    }

    fn drawing(&self, target: Target, joint: Option<&str>, mode: Mode, accumulate: bool) -> Result<Tool> {
        match (target, joint) {
            (Target::Mask, _) => Ok(Tool::DrawMask(mode, accumulate, Strongest::default())),
            (Target::Weights, Some(joint)) => {
                Ok(Tool::Draw(DrawStroke::new(self.find_joint(joint)?, mode, accumulate, self.painted().clone())))
            }
            (Target::Weights, None) => Err(Error::invalid("missing key `joint`")),
        }
    }

    fn stroke_of(&self, tool: Tool) -> Result<Stroke> {
        if !self.character().has_skin() {
            return Err(Error::invalid("the character has no skin, so it has no weights to paint"));
        }
        if matches!(tool, Tool::DrawMask(..) | Tool::BlurMask) {
            self.need_mask(self.layers().active())?;
        }
        Ok(Stroke { tool, start: self.state.clone(), obstacle: Obstacle::NoSurface })
    }

    pub(super) fn add_dab(&mut self, stroke: &mut Stroke, tip: &Tip, dab: &Dab) {
        self.touch(stroke, dab.radius, |canvas| tip.touches(canvas, dab));
    }

    /// What keeps a tool from the active layer altogether.
    fn layer_obstacle(&self, tool: &Tool) -> Option<Obstacle> {
        let (stack, layer) = (self.layers(), self.layers().active_layer());
        match tool {
            Tool::Select(_) => None,
            _ if layer.locked => Some(Obstacle::LockedLayer),
            _ if !stack.is_shown(stack.active()) => Some(Obstacle::HiddenLayer),
            Tool::Draw(draw) if layer.restricted && !layer.joints.contains(&draw.joint()) => Some(Obstacle::NotInLayer),
            _ => None,
        }
    }

    fn touch(&mut self, stroke: &mut Stroke, radius: f32, touches: impl FnOnce(&Canvas) -> Touches) {
        if let Some(obstacle) = self.layer_obstacle(&stroke.tool) {
            return stroke.obstacle = obstacle;
        }
        // The canvas borrows a copy, which costs nothing, so that the tool's result can be stored.
        let (now, subject, start) = (self.state.clone(), self.subject.clone(), &stroke.start);
        let selects = matches!(stroke.tool, Tool::Select(_));
        let (layer, first_layer) = (now.stack.active_layer(), start.stack.active_layer());
        let is_mirrored = if selects { now.options.symmetry } else { self.is_mirroring() };
        let canvas = Canvas {
            posed: Posed { weights: &start.flat.result, ..self.posed() },
            anatomy: &subject.anatomy,
            rules: &now.tool_rules(&subject.character),
            normalize: now.options.normalize,
            receiver: now.options.receiver,
            mirror: is_mirrored.then(|| subject.mirror_map()),
            selection: now.selection.as_ref().filter(|_| !selects),
        };
        let touches = touches(&canvas);
        let mut obstacle = touches.obstacle();
        match &mut stroke.tool {
            Tool::Draw(draw) => {
                let edit = draw.dab(&canvas, &touches, &now.flat.seen);
                obstacle = edit.obstacle;
                self.store(
                    &edit.changes,
                    [draw.joint(), now.rules.twin(draw.joint())].into_iter().take(1 + usize::from(is_mirrored)),
                );
            }
            Tool::Blur => {
                let edit = paint::blur(&canvas, &touches, radius, &now.flat.seen);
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
            Tool::BlurMask => self.set_mask(&paint::blur_field(&canvas, &touches, radius, |point| layer.mask(point))),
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

    pub(super) fn stroke_report(&self, stroke: &Stroke) -> Report {
        let changed_points = self.weights().points_apart_from(&stroke.start.flat.result).count();
        let is_painted = self.state.stack != stroke.start.stack || self.state.selection != stroke.start.selection;
        let is_hidden = changed_points == 0 && self.state.flat.seen != stroke.start.flat.seen;
        let why =
            "the stroke does not show: a mask, an opacity, a layer above, the influence limit or normalizing undoes it";
        Report {
            changed_points,
            obstacle: (!is_painted).then_some(stroke.obstacle),
            remark: is_hidden.then(|| why.to_owned()),
            sampled_weight: None,
        }
    }

    /// A stroke whose dab centres are all known. Each moves to the nearest place on the surface.
    pub(super) fn whole_stroke(&mut self, command: &Command) -> Result<Report> {
        let (mut stroke, tip) = self.new_stroke(command)?;
        let Some(Path { radius, points, pressures, view, eye, .. }) = command.path() else {
            return Ok(Report::default());
        };
        if !(radius > 0.0 && radius.is_finite()) {
            return Err(Error::invalid(format!("radius must be above 0, not {radius}")));
        }
        if let Some(pressures) = pressures.filter(|pressures| pressures.len() != points.len()) {
            return Err(Error::invalid(format!("there are {} pressures for {} points", pressures.len(), points.len())));
        }
        let view = view_from(view, eye)?.unwrap_or(View { direction: -self.anatomy().orientation.front, eye: None });
        for (number, &point) in points.iter().enumerate() {
            let pressure = within("a pressure", pressures.map_or(1.0, |pressures| pressures[number]), 0.0..=1.0)?;
            let hit = Posed { weights: &stroke.start.flat.result, ..self.posed() }.nearest(finite("a point", point)?);
            if let Some(hit) = hit {
                self.add_dab(&mut stroke, &tip, &Dab { centre: hit.position, hit: Some(hit), radius, pressure, view });
            }
        }
        Ok(self.stroke_report(&stroke))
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

    fn brush_weight(&self, mode: Mode, weight: command::Weight, invert: bool) -> Result<(Mode, f32)> {
        let weight = match weight {
            command::Weight::Value(value) => within("weight", value, 0.0..=mode.most_weight())?,
            command::Weight::Sampled => {
                self.state.sampled_weight.ok_or_else(|| Error::invalid("no weight has been sampled yet"))?
            }
        };
        Ok(if invert { mode.inverse(weight) } else { (mode, weight) })
    }
}
