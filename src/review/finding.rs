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
    Collapse,
    Stretch,
    Poke,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    Error,
}

/// A time in a clip.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub clip: String,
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
    /// False where Fix has no repair for it.
    pub is_repairable: bool,
    /// Why it may stay. A waived finding fails no file.
    pub waiver: Option<String>,
    /// The weights that do not belong, or for a crease the shares that have no blend. In rising order.
    pub(super) culprits: Vec<(PointId, JointId)>,
}

impl Finding {
    /// Whether it is at least this grave, and not waived.
    pub fn is_open(&self, least: Severity) -> bool {
        self.severity >= least && self.waiver.is_none()
    }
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
            Self::Collapse => "collapse",
            Self::Stretch => "stretch",
            Self::Poke => "poke",
        }
    }

    pub fn of_id(id: &str) -> Option<Self> {
        use Kind::*;
        let kinds = [Unbound, Sum, Influences, Crack, Stray, Opposite, Crease, Noise, Collapse, Stretch, Poke];
        kinds.into_iter().find(|kind| id.split('-').next() == Some(kind.name()))
    }

    /// Whether only playing a clip finds it.
    pub fn needs_motion(self) -> bool {
        matches!(self, Self::Collapse | Self::Stretch | Self::Poke)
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
