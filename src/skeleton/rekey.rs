//! What it takes to key a clip anew.

use super::{Channel, Clip, Interpolation, Pose, Property, Transform};
use crate::base::NodeId;

/// Keys nearer than this, in seconds, are one.
const SAME_TIME: f32 = 1e-5;
/// How long a step takes once it is made of linear keys.
const STEP_SECONDS: f32 = 1e-3;

impl Transform {
    /// As a channel of this property stores it.
    pub fn numbers(&self, property: Property) -> Vec<f32> {
        match property {
            Property::Translation => self.translation.to_array().to_vec(),
            Property::Rotation => self.rotation.to_array().to_vec(),
            Property::Scale => self.scale.to_array().to_vec(),
            Property::Morphs => Vec::new(),
        }
    }
}

impl Channel {
    /// The time of each key, and one just before each jump.
    fn telling_times(&self) -> impl Iterator<Item = f32> {
        let width = self.values.len() / self.times.len();
        let jumps = (1..self.times.len()).filter(move |&key| {
            self.interpolation == Interpolation::Step
                && self.values[(key - 1) * width..][..width] != self.values[key * width..][..width]
        });
        self.times.iter().copied().chain(jumps.map(|key| (self.times[key] - STEP_SECONDS).max(self.times[key - 1])))
    }
}

impl Clip {
    /// The time of the first key.
    pub fn start(&self) -> f32 {
        self.channels.iter().map(|channel| channel.times[0]).reduce(f32::min).unwrap_or(0.0).max(0.0)
    }

    /// The rising times between which no channel has a key or a jump.
    pub fn key_times(&self) -> Vec<f32> {
        let mut times: Vec<f32> =
            self.channels.iter().flat_map(Channel::telling_times).map(|time| time.max(0.0)).collect();
        // Of two near times the later stays: it is past the jump, if there is one.
        times.sort_by(|a, b| b.total_cmp(a));
        times.dedup_by(|earlier, later| *later - *earlier < SAME_TIME);
        times.reverse();
        times
    }

    /// A clip leaves what it does not key at rest. These channels keep that at `old` when the rest pose
    /// becomes `new`.
    pub fn holds(&self, old: &Pose, new: &Pose) -> Vec<Channel> {
        let (mut holds, start) = (Vec::new(), self.start());
        for (node, (old, new)) in NodeId::range(old.locals.len()).zip(old.locals.iter().zip(&new.locals)) {
            for property in Property::OF_TRANSFORM {
                let values = old.numbers(property);
                if values != new.numbers(property) && self.channel(node, property).is_none() {
                    let interpolation = Interpolation::Step;
                    holds.push(Channel { node, property, interpolation, times: vec![start], values });
                }
            }
        }
        holds
    }
}
