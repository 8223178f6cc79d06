//! Sparse weight rows, the table that holds them, and the rules that keep a row valid.

mod field;
mod limit;
mod normalize;
mod point_map;
pub mod row;
mod rules;
pub mod sharing;
mod statistics;
mod table;

pub use field::Field;
pub use limit::{MAX_LIMIT, fade_to_limit, limit};
pub use normalize::{MINOR_WEIGHT, Target, assign, sharers};
pub use point_map::PointMap;
pub use row::{Influence, Row};
pub use rules::JointRules;
pub use statistics::{JointUse, Statistics};
pub use table::{CHUNK_POINTS, Chunk, WeightTable};
