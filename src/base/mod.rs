//! Ids, errors, and the small geometry and file helpers that every other module shares.

mod bounds;
mod discard;
mod error;
pub mod files;
pub mod geometry;
mod groups;
mod ids;
pub mod names;
pub mod places;
mod plural;
mod point_tree;
mod progress;
mod ranking;
mod sets;
mod sorted;
pub mod text;

pub use bounds::Bounds;
pub use discard::discard;
pub use error::{Context, Error, Result};
pub use groups::Groups;
pub use ids::{JointId, NodeId, PartId, PointId, TriangleId};
pub use plural::counted;
pub use point_tree::PointTree;
pub use progress::Progress;
pub use ranking::{clearly_greatest, clearly_least, greatest, least, median};
pub use sets::Sets;
pub use sorted::sorted;
