//! The core of sinew, free of any window or GPU.
//!
//! This library is internal to the `sinew` binary. It offers no API: anything in it may change or
//! go in any release. Programs should use the command line and scripts.
//!
//! Each module uses only those listed after it: `document`, `sample`, `gltf`, `rig`, `bind`,
//! `raster`, `review`, `paint`, `layers`, `anatomy`, `surface`, `skeleton`, `weights`, `base`.

pub mod anatomy;
pub mod base;
pub mod bind;
pub mod document;
pub mod gltf;
pub mod layers;
pub mod paint;
pub mod raster;
pub mod review;
pub mod rig;
pub mod sample;
pub mod skeleton;
pub mod surface;
pub mod weights;
