//! What the tests share.

mod characters;
#[cfg(all(feature = "gui", target_os = "linux"))]
pub mod desktop;
mod figures;
mod files;
mod glb;
mod human;
pub mod judges;
mod lookup;
pub mod model;
pub mod packing;
mod patient;
mod program;
pub mod remake;
pub mod scorer;
mod scripts;
pub mod specification;
mod stances;
mod typing;
mod weights;

pub use characters::*;
pub use figures::*;
pub use files::*;
pub use glb::Glb;
pub use human::*;
pub use lookup::*;
pub use model::*;
pub use patient::*;
pub use program::*;
pub use scripts::*;
pub use stances::*;
pub use typing::*;
pub use weights::*;
