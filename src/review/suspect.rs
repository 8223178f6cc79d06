//! What a detector has found, before merging.

use super::{Kind, Moment, Severity};
use crate::base::{JointId, PointId};
use crate::weights::Row;

pub struct Suspect {
    pub kind: Kind,
    pub severity: Severity,
    pub joint: Option<JointId>,
    pub points: Vec<PointId>,
    /// Those of the points that lie elsewhere, and have no say in the id. In rising order, once merged.
    pub traces: Vec<PointId>,
    pub size: f32,
    /// The worst point, and two rows that would put it in different places: its own, and a likelier one.
    pub witness: Option<(PointId, [Row; 2])>,
    /// The weights that do not belong, or for a crease the shares that have no blend.
    pub culprits: Vec<(PointId, JointId)>,
    pub scope: Scope,
}

pub enum Scope {
    /// One place on the skin.
    Place,
    /// The same place on both sides of the body.
    BothSides,
    /// All points that break a rule, wherever they lie. It holds what they have in common, in words.
    Rule(String),
    /// A whole mesh, which no change of weights can mend.
    Mesh { name: String, message: String },
    /// All that one joint does badly in one frame.
    Motion { moment: Moment, message: String },
}

impl Suspect {
    pub fn new(kind: Kind, severity: Severity, joint: Option<JointId>, points: Vec<PointId>, size: f32) -> Self {
        Self {
            kind,
            severity,
            joint,
            points,
            traces: Vec::new(),
            size,
            witness: None,
            culprits: Vec::new(),
            scope: Scope::Place,
        }
    }

    /// With its joint as the culprit at each of its points.
    pub fn blaming_its_joint(self) -> Self {
        let culprits = self.points.iter().filter_map(|&point| Some((point, self.joint?))).collect();
        Self { culprits, ..self }
    }
}
