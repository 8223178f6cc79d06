//! End-to-end tests, in one binary so that they link once. Run them with `tests/run`.

mod anatomy;
mod bad_input;
mod blur;
mod command_line;
mod corpus;
mod docs;
mod draw;
mod export;
mod gradient;
mod layers;
mod posing;
mod project;
mod properties;
mod reading;
mod support;
mod symmetry;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod window;
