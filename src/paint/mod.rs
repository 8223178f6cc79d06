//! Brushes, the gradient, selecting, and the tools that work on the whole mesh.
//!
//! A tool is a short pipeline: a footprint gathers points with an amount each, symmetry adds their
//! twins, and a blend turns amounts into new rows. Tools change nothing themselves; they return rows.

pub mod block_in;
mod blur;
mod brush;
mod diffusion;
mod draw;
mod edit;
mod field;
mod footprint;
mod front;
mod gradient;
mod heirs;
pub mod repair;
mod rings;
pub mod select;
mod settle;
mod sharpen;
mod touch;
mod whole;

pub use blur::{Spread, blur};
pub use brush::{Falloff, Footprint, Mode, View};
pub use draw::DrawStroke;
pub use edit::{Edit, Obstacle};
pub use field::{Strongest, blur_field};
pub use footprint::{Dab, Tip};
pub use gradient::{Gradient, Reach, Shape};
pub use settle::{cover, replace, tie};
pub use sharpen::{sharpen, sharpen_field};
pub use touch::Touches;

use crate::anatomy::{Anatomy, MirrorMap};
use crate::base::JointId;
use crate::surface::Posed;
use crate::weights::{Field, JointRules};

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

impl Canvas<'_> {
    /// The joint that stands for `joint` in the mirrored half of a tool's work.
    fn sided(&self, joint: JointId, is_mirrored: bool) -> JointId {
        if is_mirrored { self.rules.twin(joint) } else { joint }
    }
}
