//! The layer stack, and the step from it to the weights that are shown and exported.

mod blend;
mod flat;
mod follow;
mod layer;
mod live_mirror;
mod stack;

pub use flat::{Finish, Flat};
pub use follow::{Follow, FollowPlan};
pub use layer::Layer;
pub use live_mirror::LiveMirror;
pub use stack::{Change, LayerStack};
