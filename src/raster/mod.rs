//! Pictures of a posed character, made with no display or GPU.

mod vantage;
mod view;

pub use vantage::{Vantage, vantage};
pub use view::{Bearing, Framing, HALF_VIEW, View};
