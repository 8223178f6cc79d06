//! Makes a clip out of whole poses.

use super::{Channel, Clip, Interpolation, Pose, Property, Skeleton};
use crate::base::NodeId;

impl Clip {
    /// The keys come in rising time. Only what leaves the rest pose in some key gets a channel.
    pub fn of_poses(name: String, keys: &[(f32, Pose)], skeleton: &Skeleton) -> Self {
        let mut channels = Vec::new();
        for node in NodeId::range(skeleton.nodes.len()) {
            for property in [Property::Translation, Property::Rotation, Property::Scale, Property::Morphs] {
                let numbers = |pose: &Pose| match property {
                    Property::Translation => pose.locals[node.index()].translation.to_array().to_vec(),
                    Property::Rotation => pose.locals[node.index()].rotation.to_array().to_vec(),
                    Property::Scale => pose.locals[node.index()].scale.to_array().to_vec(),
                    Property::Morphs => pose.morphs[skeleton.morph_range(node)].to_vec(),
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

    /// The rest pose, with the clip's state at `time` on it.
    pub fn pose(&self, time: f32, skeleton: &Skeleton) -> Pose {
        let mut pose = skeleton.rest.clone();
        self.sample(time, skeleton, &mut pose);
        pose
    }
}
