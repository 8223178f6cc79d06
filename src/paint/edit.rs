//! What a tool gives back: new rows, or the reason why there are none.

use std::fmt;

use crate::base::PointId;
use crate::layers::Change;
use crate::weights::Row;

/// What a tool wants changed, and what held it back elsewhere.
#[derive(Debug)]
pub struct Edit {
    /// In rising point order.
    pub changes: Vec<Change>,
    pub obstacle: Obstacle,
}

impl Edit {
    /// Tells of a tool that had nothing to change in its own words.
    pub(super) fn or_say(mut self, reason: &'static str) -> Self {
        if self.obstacle == Obstacle::AlreadyThere {
            self.obstacle = Obstacle::NothingToDo(reason);
        }
        self
    }

    pub fn blocked(obstacle: Obstacle) -> Self {
        Self { changes: Vec::new(), obstacle }
    }

    /// The parts come in the order of their points.
    pub(super) fn joined(obstacle: Obstacle, parts: Vec<Self>) -> Self {
        let mut changes = Vec::with_capacity(parts.iter().map(|part| part.changes.len()).sum());
        let obstacle = parts.iter().map(|part| part.obstacle).fold(obstacle, Obstacle::max);
        parts.into_iter().for_each(|mut part| changes.append(&mut part.changes));
        Self { changes, obstacle }
    }

    pub(super) fn take(&mut self, point: PointId, outcome: Result<Row, Obstacle>, cover: f32) {
        match outcome {
            Ok(weights) => self.changes.push(Change { point, weights, cover }),
            Err(obstacle) => self.obstacle = self.obstacle.max(obstacle),
        }
    }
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
