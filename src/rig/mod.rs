//! Makes and changes skeletons. Everything here is in the scene, at the bind pose.

pub mod edit;
pub mod fit;
pub mod orient;
pub mod profile;
