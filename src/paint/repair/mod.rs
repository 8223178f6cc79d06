//! The tools that mend weights.

mod backs;
pub(crate) mod clean;
pub(crate) mod contacts;
pub(crate) mod cracks;
pub(crate) mod fill;
pub(crate) mod islands;
mod merge;
mod mirror;
mod part;
mod reassign;
mod smooth;
mod strays;

pub use clean::{Cleaned, Cleaning, clean};
pub use fill::hammer;
pub use merge::{near_groups, share_weights};
pub use mirror::mirror;
pub use part::{Parting, sheets};
pub use reassign::Reassignment;
pub use smooth::smooth;
