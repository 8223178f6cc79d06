//! Skeleton edits. They are made on a [`Draft`], and a [`Reshaped`] says what they mean for the nodes and clips.

mod bone;
mod draft;
mod middle;
mod reframe;
mod reshaped;
mod sides;

pub use bone::{Bone, bones};
pub use draft::{Draft, DraftJoint};
pub use middle::limb_middle;
pub use reshaped::Reshaped;
pub use sides::mirrored_name;
