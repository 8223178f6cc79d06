//! Takes the report's pictures.

use base64::Engine;
use rayon::prelude::*;
use serde::Serialize;

use crate::anatomy::{Orientation, RangeOfMotion};
use crate::base::{Bounds, JointId, PointId, Progress, Result};
use crate::document::Checkup;
use crate::document::state::State;
use crate::raster::{Bearing, Look, Mark, Scene, View, decode_textures, encode, vantage};
use crate::surface::{Character, PartState, Posed, Stance};

const CLOSE_UP: [u32; 2] = [560, 420];
const PORTRAIT: [u32; 2] = [420, 500];
const THUMBNAIL: [u32; 2] = [300, 340];
const THREE_QUARTER: Bearing = Bearing::degrees(32.0, 10.0);
/// Where less than this share of some points can be seen, the other parts are taken off.
const LEAST_SEEN: f32 = 0.3;

#[derive(Serialize)]
pub struct Shot {
    /// A JPEG, in base 64.
    data: String,
    is_undressed: bool,
}

pub struct Studio<'a> {
    pub state: &'a State,
    pub character: &'a Character,
    orientation: Orientation,
    checkup: &'a Checkup,
    all_parts: Vec<PartState>,
}

/// A clip's name and a time in it. None is the rest pose.
type Moment<'a> = Option<(&'a str, f32)>;

impl<'a> Studio<'a> {
    pub fn new(checkup: &'a Checkup) -> Self {
        let state = &checkup.snapshot.state;
        let (character, orientation) = (&state.subject.character, state.subject.anatomy.orientation);
        Self { state, character, orientation, checkup, all_parts: vec![PartState::default(); state.parts.len()] }
    }

    pub fn when(&self, moment: Moment) -> String {
        let Some((clip, time)) = moment else { return "at rest".to_owned() };
        match self.state.subject.anatomy.range_of_motion.at(time).filter(|_| clip == RangeOfMotion::CLIP_NAME) {
            Some((segment, extreme)) => format!("{clip} at {time:.2} s ({}: {})", segment.label, extreme.label),
            None => format!("{clip} at {time:.2} s"),
        }
    }

    /// As it looks, and with each joint in its own colour.
    pub fn portraits(&self) -> Result<[Shot; 2]> {
        let (textures, _) = decode_textures(self.character);
        let take = |look| self.whole(&self.stance(None), THREE_QUARTER, PORTRAIT, look);
        Ok([take(Look::Textured(&self.character.materials, &textures))?, take(Look::Joints)?])
    }

    pub fn changes(&self, amounts: &[f32]) -> Result<[Shot; 2]> {
        let take = |yaw| self.whole(&self.stance(None), Bearing::degrees(yaw, 5.0), PORTRAIT, Look::Change(amounts));
        Ok([take(15.0)?, take(195.0)?])
    }

    /// Every extreme of the range of motion, with its name.
    pub fn contact_sheet(&self, progress: &Progress) -> Result<Vec<(String, Shot)>> {
        let extremes: Vec<_> = self.state.subject.anatomy.range_of_motion.extremes().collect();
        let shots = extremes.into_par_iter().map(|(segment, extreme)| {
            progress.check()?;
            let pose = self.state.range_of_motion().pose(extreme.time, &self.character.skeleton);
            let shot = self.whole(&self.character.stance(pose), THREE_QUARTER, THUMBNAIL, Look::Plain)?;
            Ok((format!("{}: {}", segment.label, extreme.label), shot))
        });
        shots.collect()
    }

    /// With no points, it shows the whole character.
    pub fn close_up(&self, moment: Moment, joint: Option<JointId>, points: &[PointId], pins: bool) -> Result<Shot> {
        let (stance, surface) = (self.stance(moment), &self.character.surface);
        let (dressed, look) = (self.posed(&stance), joint.map_or(Look::Joints, Look::Weight));
        let Some(first) = vantage(&dressed, self.orientation, points) else {
            return self.whole(&stance, THREE_QUARTER, CLOSE_UP, look);
        };
        let mut own_parts = vec![PartState { hidden: true, ..PartState::default() }; self.all_parts.len()];
        points
            .iter()
            .flat_map(|&point| surface.parts_at(point))
            .for_each(|part| own_parts[part.index()].hidden = false);
        let undressed = Posed { part_states: &own_parts, ..dressed };
        let second = (first.seen < LEAST_SEEN).then(|| vantage(&undressed, self.orientation, points)).flatten();
        let second = second.filter(|second| second.seen > first.seen);
        let (posed, view) = second.map_or((dressed, first.view), |second| (undressed, second.view));

        let place = |&point: &PointId| Some(posed.position(point, surface.parts_at(point).next()?));
        let places: Vec<_> = points.iter().filter_map(place).collect();
        let marks = if pins { places.into_iter().map(Mark::Pin).collect() } else { dots(places, &view) };
        let shot = shot(&Scene::new(posed, self.orientation), &view, CLOSE_UP, look, &marks)?;
        Ok(Shot { is_undressed: second.is_some(), ..shot })
    }

    fn stance(&self, moment: Moment) -> Stance {
        let skeleton = &self.character.skeleton;
        let played = |(clip, time)| Some(self.state.clip(self.state.find_clip(clip).ok()?).pose(time, skeleton));
        self.character.stance(moment.and_then(played).unwrap_or_else(|| skeleton.rest.clone()))
    }

    fn posed<'b>(&'b self, stance: &'b Stance) -> Posed<'b> {
        Posed { stance, part_states: &self.all_parts, hidden: None, ..self.checkup.posed(&self.state.flat.result) }
    }

    fn whole(&self, stance: &Stance, bearing: Bearing, size: [u32; 2], look: Look) -> Result<Shot> {
        let scene = Scene::new(self.posed(stance), self.orientation);
        shot(&scene, &scene.framing(bearing, size).view(), size, look, &[])
    }
}

/// A few points close together also get a ring, or the eye would miss them.
fn dots(places: Vec<glam::Vec3>, view: &View) -> Vec<Mark> {
    let bounds = Bounds::of(places.iter().copied());
    let ring = (bounds.diagonal() < 0.15 * view.distance)
        .then(|| Mark::Ring(bounds.centre(), 0.5 * bounds.diagonal() + 0.025 * view.distance));
    std::iter::once(Mark::Dots(places)).chain(ring).collect()
}

fn shot(scene: &Scene, view: &View, size: [u32; 2], look: Look, marks: &[Mark]) -> Result<Shot> {
    let bytes = encode::jpeg(&scene.draw(view, size, look, marks))?;
    Ok(Shot { data: base64::engine::general_purpose::STANDARD.encode(bytes), is_undressed: false })
}
