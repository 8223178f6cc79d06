//! Keyframed clips, sampled as the glTF specification says.

use glam::{Quat, Vec3};

use super::{Pose, Skeleton};
use crate::base::NodeId;
use crate::base::geometry::smoothstep;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Morphs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}

impl Property {
    pub const ALL: [Self; 4] = [Self::Translation, Self::Rotation, Self::Scale, Self::Morphs];
    pub const OF_TRANSFORM: [Self; 3] = [Self::Translation, Self::Rotation, Self::Scale];

    /// How many numbers one value has, on a node with this many morph targets.
    pub fn width(self, morphs: usize) -> usize {
        match self {
            Self::Translation | Self::Scale => 3,
            Self::Rotation => 4,
            Self::Morphs => morphs,
        }
    }
}

impl Interpolation {
    /// A spline key holds an in-tangent, the value and an out-tangent.
    pub fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}

#[derive(Clone, Debug)]
pub struct Channel {
    pub node: NodeId,
    pub property: Property,
    pub interpolation: Interpolation,
    /// At least one, never falling.
    pub times: Vec<f32>,
    /// As many numbers for each key as the property and the interpolation need.
    pub values: Vec<f32>,
}

#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    /// The time of the last key. A clip always starts at zero, holding its first keys.
    pub seconds: f32,
    pub channels: Vec<Channel>,
}

impl Clip {
    /// Overwrites what the clip animates with its state at `time`.
    pub fn sample(&self, time: f32, skeleton: &Skeleton, pose: &mut Pose) {
        for channel in &self.channels {
            let local = &mut pose.locals[channel.node.index()];
            match channel.property {
                Property::Translation => local.translation = channel.vector(time),
                Property::Scale => local.scale = channel.vector(time),
                Property::Rotation => local.rotation = channel.rotation(time),
                Property::Morphs => channel.sample(time, &mut pose.morphs[skeleton.morph_range(channel.node)]),
            }
        }
    }

    /// The rest pose, with the clip's state at `time` on it.
    pub fn pose(&self, time: f32, skeleton: &Skeleton) -> Pose {
        let mut pose = skeleton.rest.clone();
        self.sample(time, skeleton, &mut pose);
        pose
    }

    pub fn channel(&self, node: NodeId, property: Property) -> Option<&Channel> {
        self.channels.iter().find(|channel| (channel.node, channel.property) == (node, property))
    }
}

impl Channel {
    /// The keys on either side of `time`, and how far it is from the first to the second.
    fn bracket(&self, time: f32) -> (usize, usize, f32) {
        let passed = self.times.partition_point(|&key| key <= time);
        let (before, after) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let gap = self.times[after] - self.times[before];
        (before, after, if gap > 0.0 { (time - self.times[before]) / gap } else { 0.0 })
    }

    fn sample(&self, time: f32, out: &mut [f32]) {
        let (before, after, t) = self.bracket(time);
        let width = out.len();
        for (component, out) in out.iter_mut().enumerate() {
            let value = |element: usize| self.values[element * width + component];
            *out = match self.interpolation {
                Interpolation::Step => value(before),
                Interpolation::Linear => value(before) + (value(after) - value(before)) * t,
                Interpolation::CubicSpline => {
                    let gap = self.times[after] - self.times[before];
                    let (start, end) = (value(3 * before + 1), value(3 * after + 1));
                    let (leaving, arriving) = (gap * value(3 * before + 2), gap * value(3 * after));
                    let eased = smoothstep(t);
                    start + (end - start) * eased + t * (1.0 - t) * (leaving * (1.0 - t) - arriving * t)
                }
            };
        }
    }

    fn vector(&self, time: f32) -> Vec3 {
        let mut vector = [0.0; 3];
        self.sample(time, &mut vector);
        vector.into()
    }

    fn rotation(&self, time: f32) -> Quat {
        let unit =
            |numbers: &[f32]| glam::Vec4::from_slice(numbers).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
        if self.interpolation == Interpolation::Linear {
            let (before, after, t) = self.bracket(time);
            return unit(&self.values[4 * before..]).slerp(unit(&self.values[4 * after..]), t);
        }
        let mut numbers = [0.0; 4];
        self.sample(time, &mut numbers);
        unit(&numbers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(interpolation: Interpolation, values: &[f32], time: f32) -> f32 {
        let channel = Channel {
            node: NodeId(0),
            property: Property::Morphs,
            interpolation,
            times: vec![1.0, 3.0],
            values: values.to_vec(),
        };
        let mut out = [0.0];
        channel.sample(time, &mut out);
        out[0]
    }

    #[test]
    fn keys_hold_outside_their_range() {
        assert_eq!(sample(Interpolation::Linear, &[2.0, 4.0], 0.0), 2.0);
        assert_eq!(sample(Interpolation::Linear, &[2.0, 4.0], 9.0), 4.0);
    }

    #[test]
    fn each_interpolation_follows_its_curve() {
        assert_eq!(sample(Interpolation::Step, &[2.0, 4.0], 2.9), 2.0);
        assert_eq!(sample(Interpolation::Linear, &[2.0, 4.0], 1.5), 2.5);
        // The keys and tangents of (time - 1)³.
        assert_eq!(sample(Interpolation::CubicSpline, &[0.0, 0.0, 0.0, 12.0, 8.0, 0.0], 2.0), 1.0);
    }
}
