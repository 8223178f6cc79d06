//! Makes and changes skeletons, rest poses and clips. Places are in the scene, at the bind pose.

mod body_pose;
pub mod drivers;
pub mod edit;
pub mod fit;
pub mod orient;
pub mod profile;
pub mod rest_pose;
pub mod retarget;
