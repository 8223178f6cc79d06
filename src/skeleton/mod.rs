//! The node hierarchy, its joints, poses and clips.

mod adoption;
mod bind;
mod clip;
mod hierarchy;
mod keyed;
mod pose;

pub use adoption::Adoption;
pub use bind::{BindPose, Skin};
pub use clip::{Channel, Clip, Interpolation, Property};
pub use hierarchy::{Joint, Node, Skeleton, parents_first};
pub use pose::{Pose, Transform};
