//! What a check reports.

use serde::Serialize;

use crate::base::{JointId, PointId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// Points with no weights, or a mesh with no skin.
    Unbound,
    Sum,
    /// More joints than the engine takes, at a vertex or in a mesh.
    Influences,
    Crack,
    Stray,
    Opposite,
    Crease,
    Noise,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    Error,
}

/// A time in the range of motion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub clip: &'static str,
    pub time: f32,
}

/// Vertices of one primitive, by the file's own numbers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Vertices {
    pub mesh: usize,
    pub primitive: usize,
    pub indices: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Made from the kind, the joint's name and the first vertex, so that edits elsewhere leave it alone.
    pub id: String,
    pub kind: Kind,
    pub severity: Severity,
    pub joint: Option<JointId>,
    /// When it shows best. None if the character has no range of motion.
    pub moment: Option<Moment>,
    pub message: String,
    /// In rising order.
    pub points: Vec<PointId>,
    /// Those of the points, under each primitive that draws them.
    pub vertices: Vec<Vertices>,
    /// About how far a turn of 60° misplaces the worst point, as a share of the character's size.
    pub size: f32,
    /// False where no change of weights can mend it.
    pub is_repairable: bool,
    /// The weights that do not belong, in rising order.
    pub(super) culprits: Vec<(PointId, JointId)>,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unbound => "unbound",
            Self::Sum => "sum",
            Self::Influences => "influences",
            Self::Crack => "crack",
            Self::Stray => "stray",
            Self::Opposite => "opposite",
            Self::Crease => "crease",
            Self::Noise => "noise",
        }
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}
