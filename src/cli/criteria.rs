//! The options that `check` and `report` share.

use std::num::NonZeroUsize;

use clap::builder::RangedU64ValueParser;
use sinew::document::Criteria;
use sinew::review::Limits;
use sinew::weights::MAX_LIMIT;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// The most influences that the engine takes for a vertex, from 1 to 12
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_LIMIT as u64))]
    max_influences: Option<usize>,
    /// The most joints that the engine takes for a mesh
    #[arg(long, value_name = "N")]
    max_joints: Option<NonZeroUsize>,
    /// Also rank the worst collapse, stretch and poke-through over the range of motion
    #[arg(long)]
    motion: bool,
    /// Like --motion, over this clip
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

impl Arguments {
    pub fn criteria(&self) -> Criteria {
        Criteria {
            limits: Limits { influences: self.max_influences, joints: self.max_joints.map(NonZeroUsize::get) },
            in_motion: self.motion || self.clip.is_some(),
            clip: self.clip.clone(),
            is_strict: self.strict,
        }
    }
}
