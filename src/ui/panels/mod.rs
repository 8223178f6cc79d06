//! The panels around the viewport, one to a file.

mod binding_settings;
mod bone_fields;
mod form;
mod form_settings;
mod joint_details;
mod joint_tree;
mod layer_options;
mod layers;
mod menu;
mod offers;
mod options;
mod parts;
mod poses;
mod recovery_offer;
mod retargeting;
mod review;
mod rigging_settings;
mod side;
mod start;
mod statistics;
mod status;
mod table;
mod timeline;
mod tools;
mod track;

pub use form::form;
pub use menu::{all_verbs, menu};
pub use offers::offers;
pub use options::options;
pub use recovery_offer::recovery_offer;
pub use side::{SidePanel, side};
pub use start::start;
pub use status::status;
pub use table::{Table, table};
pub use timeline::timeline;
pub use tools::tools;
