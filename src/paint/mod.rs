//! Brushes, the gradient, selecting, and the tools that work on the whole mesh.
//!
//! A tool is a short pipeline: a footprint gathers points with an amount each, symmetry adds their
//! twins, and a blend turns amounts into new rows. Tools change nothing themselves; they return rows.

pub mod block_in;
mod blur;
mod brush;
mod diffusion;
mod draw;
mod field;
mod footprint;
mod gradient;
mod heirs;
pub mod repair;
mod rings;
pub mod select;
mod settle;
mod sharpen;
mod touch;
mod whole;

use std::fmt;

pub use blur::{Spread, blur};
pub use brush::{Falloff, Footprint, Mode, View};
pub use draw::DrawStroke;
pub use field::{Strongest, blur_field};
pub use footprint::{Dab, Tip};
pub use gradient::{Gradient, Reach, Shape};
pub use settle::{cover, replace, tie};
pub use sharpen::{sharpen, sharpen_field};
pub use touch::Touches;

use crate::anatomy::{Anatomy, MirrorMap};
use crate::base::{JointId, PointId};
use crate::layers::Change;
use crate::surface::Posed;
use crate::weights::{Field, JointRules, Row};

/// All that a tool has to obey.
#[derive(Clone, Copy)]
pub struct Canvas<'a> {
    /// As shown when the stroke began: with fresh weights it would run away from the brush.
    pub posed: Posed<'a>,
    pub anatomy: &'a Anatomy,
    pub rules: &'a JointRules,
    pub normalize: bool,
    /// The most influences that a point shows.
    pub limit: usize,
    /// The joint that the user wants freed weight to go to.
    pub receiver: Option<JointId>,
    /// Present while symmetry is on.
    pub mirror: Option<&'a MirrorMap>,
    /// None reaches everything.
    pub selection: Option<&'a Field>,
}

/// What a tool wants changed, and what held it back elsewhere.
#[derive(Debug)]
pub struct Edit {
    /// In rising point order.
    pub changes: Vec<Change>,
    pub obstacle: Obstacle,
}

/// Why a tool changed nothing. Of several reasons, the last in this list is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    NoSurface,
    NoPoints,
    OutOfReach,
    NothingShown,
    Prop,
    Unselected,
    LockedPart,
    AlreadyThere,
    AlreadySmooth,
    AlreadySharp,
    NothingToErase,
    NothingToDo(&'static str),
    ForeignJoint,
    OthersLocked,
    LockedJoint,
    NotInLayer,
    Following,
    HiddenLayer,
    LockedLayer,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::NoSurface => "the brush met no skinned part that is shown and not a ghost",
            Self::NoPoints => "no vertex lies under the brush; try a larger radius",
            Self::OutOfReach => "it covers no vertex that this joint or its neighbours move; widen its reach to all",
            Self::NothingShown => "no skinned point is shown",
            Self::AlreadySharp => "the weights there are already as sharp as they get",
            Self::NothingToDo(reason) => reason,
            Self::Prop => "that is a prop, which has no weights; hide or ghost it to reach what is beneath",
            Self::LockedPart => "that part is locked",
            Self::AlreadyThere => "the weights there already have that value",
            Self::AlreadySmooth => "the weights there are already even",
            Self::ForeignJoint => "that part's skin cannot take this joint",
            Self::OthersLocked => "the other joints there are locked or do not deform, so none can give or take weight",
            Self::Unselected => "it lies outside the selection",
            Self::NothingToErase => "the layer has nothing there to erase",
            Self::NotInLayer => "the layer is restricted to other joints",
            Self::Following => {
                "on this layer the clothes follow the body; paint the body, the layer's mask, or a layer above"
            }
            Self::HiddenLayer => "the layer is hidden",
            Self::LockedLayer => "the layer is locked",
            Self::LockedJoint => "the joint is locked",
        })
    }
}

impl Canvas<'_> {
    /// The joint that stands for `joint` in the mirrored half of a tool's work.
    fn sided(&self, joint: JointId, is_mirrored: bool) -> JointId {
        if is_mirrored { self.rules.twin(joint) } else { joint }
    }
}

impl Edit {
    /// Tells of a tool that had nothing to change in its own words.
    fn or_say(mut self, reason: &'static str) -> Self {
        if self.obstacle == Obstacle::AlreadyThere {
            self.obstacle = Obstacle::NothingToDo(reason);
        }
        self
    }

    pub fn blocked(obstacle: Obstacle) -> Self {
        Self { changes: Vec::new(), obstacle }
    }

    /// The parts come in the order of their points.
    fn joined(obstacle: Obstacle, parts: Vec<Self>) -> Self {
        let mut changes = Vec::with_capacity(parts.iter().map(|part| part.changes.len()).sum());
        let obstacle = parts.iter().map(|part| part.obstacle).fold(obstacle, Obstacle::max);
        parts.into_iter().for_each(|mut part| changes.append(&mut part.changes));
        Self { changes, obstacle }
    }

    fn take(&mut self, point: PointId, outcome: Result<Row, Obstacle>, cover: f32) {
        match outcome {
            Ok(weights) => self.changes.push(Change { point, weights, cover }),
            Err(obstacle) => self.obstacle = self.obstacle.max(obstacle),
        }
    }
}
