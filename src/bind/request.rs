//! What to bind, to which joints, and how.

use serde::{Deserialize, Serialize};

use super::finish::check_limit;
use super::parts::{body_parts, drawn_points, loose_points};
use crate::anatomy::Anatomy;
use crate::base::{Error, JointId, PartId, PointId, Result};
use crate::surface::{Character, Surface};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Bones claim the skin that lies over them, and what wraps no bone follows what it sits on.
    #[default]
    Auto,
    /// Plain bone heat: each point is drawn to the nearest bone that it can see.
    Heat,
    /// By the distance to each bone alone.
    Distance,
    /// Each connected piece wholly on one joint. When everything is bound, a piece that wraps
    /// several bones is cut between them instead.
    Rigid,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Wanted<'a> {
    #[default]
    Everything,
    Parts(&'a [PartId]),
    Points(&'a [PointId]),
}

#[derive(Clone, Debug)]
pub struct Request<'a> {
    pub method: Method,
    /// For each joint, whether it may get weight.
    pub joints: Vec<bool>,
    /// Points of props are passed over.
    pub wanted: Wanted<'a>,
    /// Whether the parts that hold the wanted points are bound as if there were no others.
    pub on_its_own: bool,
    /// From 0 to 1. Every step of 0.25 makes the blends about twice as wide.
    pub softness: f32,
    /// The most influences of a point, if there is a most.
    pub limit: Option<usize>,
    /// Each joint's twin, or itself. The symmetric pieces of the mesh get symmetric weights.
    pub twins: &'a [JointId],
}

impl<'a> Request<'a> {
    pub const DEFAULT_SOFTNESS: f32 = 0.5;

    /// Everything, by the default method, to the joints that move skin now, with four influences.
    pub fn new(anatomy: &'a Anatomy) -> Self {
        Self {
            method: Method::Auto,
            joints: anatomy.areas.iter().map(|&area| area > 0.0).collect(),
            wanted: Wanted::Everything,
            on_its_own: false,
            softness: Self::DEFAULT_SOFTNESS,
            limit: Some(4),
            twins: &anatomy.twins,
        }
    }

    pub(super) fn check(&self, character: &Character) -> Result<()> {
        let count = character.skeleton.joints.len();
        if !character.has_skin() {
            Err(Error::invalid("the character has no skin, so there are no joints to bind it to"))
        } else if self.joints.len() != count || self.twins.len() != count {
            Err(Error::invalid(format!("the request is for another skeleton than this one of {count} joints")))
        } else if !self.joints.contains(&true) {
            Err(Error::invalid("no joint is chosen to bind to"))
        } else if !(0.0..=1.0).contains(&self.softness) {
            Err(Error::invalid(format!("the softness is {}, and must be from 0 to 1", self.softness)))
        } else {
            check_limit(self.limit)
        }
    }

    /// For each point, whether it is to be bound.
    pub(super) fn wanted_points(&self, surface: &Surface) -> Result<Vec<bool>> {
        let mut is_wanted = vec![matches!(self.wanted, Wanted::Everything); surface.point_count()];
        let want = |point: PointId| is_wanted[point.index()] = true;
        match self.wanted {
            Wanted::Everything => {}
            Wanted::Points(points) => points.iter().copied().for_each(want),
            Wanted::Parts(parts) => drawn_points(surface, parts).chain(loose_points(surface, parts)).for_each(want),
        }
        surface.point_ids().for_each(|point| is_wanted[point.index()] &= surface.is_skinned(point));
        match is_wanted.contains(&true) {
            true => Ok(is_wanted),
            false => Err(Error::invalid("there is nothing to bind: no point of a skinned part is chosen")),
        }
    }

    /// The parts that the method looks at.
    pub(super) fn seen_parts(&self, surface: &Surface, is_wanted: &[bool]) -> Vec<PartId> {
        let is_chosen = |part: &PartId| match self.wanted {
            Wanted::Parts(parts) => parts.contains(part),
            _ => drawn_points(surface, &[*part]).any(|point| is_wanted[point.index()]),
        };
        body_parts(surface).into_iter().filter(|part| !self.on_its_own || is_chosen(part)).collect()
    }
}
