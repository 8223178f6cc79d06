//! The panels around the viewport, one to a file.

mod joint_details;
mod joint_tree;
mod menu;
mod options;
mod parts;
mod side;
mod start;
mod status;
mod timeline;
mod tools;
mod track;

pub use menu::menu;
pub use options::options;
pub use side::{SidePanel, side};
pub use start::start;
pub use status::status;
pub use timeline::timeline;
pub use tools::tools;
