//! Makes and changes skeletons. Everything here is in the scene, at the bind pose.

pub mod edit;
