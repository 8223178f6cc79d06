//! Reading glTF, and writing it back with only the weights changed.

mod accessor;
mod add_clip;
mod clips;
pub mod container;
mod export;
mod extend_skin;
mod graft;
mod graft_rig;
mod import;
mod materials;
mod morphs;
mod nodes;
mod patch;
mod primitives;
mod quantize;
mod schema;
mod source;
mod store;
mod uri;
mod write_weights;

pub use clips::animation;
pub use export::{Export, Written};
pub use graft::graft;
pub use import::{import, import_parted};
pub use source::Source;
pub use uri::Outside;
