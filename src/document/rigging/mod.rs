//! Carries out the commands that change the skeleton. Each puts a changed copy of the file in place of the subject.

mod editing;
mod orienting;
mod revise;
mod whole;

pub use orienting::Measures;
