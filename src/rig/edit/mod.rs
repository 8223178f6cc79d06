//! Skeleton edits. They are made on a [`Draft`], and a [`Reshaped`] says what they mean for the nodes and clips.

mod bone;
mod draft;
mod reframe;
mod reshaped;

pub use bone::{Bone, bones};
pub use draft::{Draft, DraftJoint};
pub use reshaped::Reshaped;
