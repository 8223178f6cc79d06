//! Makes a clip out of whole poses.

use super::{Channel, Clip, Interpolation, Pose, Property, Skeleton};
use crate::base::NodeId;

impl Clip {
    /// The keys come in rising time. Only what leaves the rest pose in some key gets a channel.
    pub fn of_poses(name: String, keys: &[(f32, Pose)], skeleton: &Skeleton) -> Self {
        let mut channels = Vec::new();
        for node in NodeId::range(skeleton.nodes.len()) {
            for property in Property::ALL {
                let numbers = |pose: &Pose| match property {
                    Property::Morphs => pose.morphs[skeleton.morph_range(node)].to_vec(),
                    _ => pose.locals[node.index()].numbers(property),
                };
                if keys.iter().any(|key| numbers(&key.1) != numbers(&skeleton.rest)) {
                    let (times, values) =
                        (keys.iter().map(|key| key.0).collect(), keys.iter().flat_map(|key| numbers(&key.1)).collect());
                    channels.push(Channel { node, property, interpolation: Interpolation::Linear, times, values });
                }
            }
        }
        Self { name, seconds: keys.last().map_or(0.0, |key| key.0), channels }
    }
}
