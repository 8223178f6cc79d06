//! Bakes a retargeted clip into keys, and finds the moment that shows it best.

use glam::Vec4;
use rayon::prelude::*;

use super::{Pair, Retargeting};
use crate::base::{Error, Result, greatest};
use crate::skeleton::{Channel, Clip, Interpolation, Pose, Property};

/// Keys are no further apart than this, with some slack for clips that are at 30 a second already.
const WIDEST_GAP: f32 = 1.0 / 29.5;
const MOST_SECONDS: f32 = 3600.0;
const MOMENTS_TRIED: usize = 32;

impl Retargeting {
    /// It has a key wherever the source has one, and more where those are far apart.
    pub fn clip(&self, pair: Pair, clip: &Clip, name: String) -> Result<Clip> {
        if clip.seconds > MOST_SECONDS {
            return Err(Error::unsupported(format!("it lasts {} s, over the limit of an hour", clip.seconds)));
        }
        let mut times = vec![0.0];
        for time in clip.key_times().into_iter().chain([clip.seconds]) {
            let last = times[times.len() - 1];
            let steps = ((time - last) / WIDEST_GAP).ceil() as usize;
            times.extend((1..steps).map(|step| last + (time - last) * step as f32 / steps as f32));
            times.extend((time > last).then_some(time));
        }
        let key = |&time: &f32| (time, self.pose(pair, &clip.pose(time, &pair.source.character.skeleton)));
        let keys: Vec<(f32, Pose)> = times.par_iter().map(key).collect();
        let skeleton = &pair.target.character.skeleton;
        let mut baked = Clip::of_poses(name, &keys, skeleton);
        // A joint that a clip leaves out would keep what the clip before it left, in many engines.
        for node in self.map.pairs().map(|(joint, _)| skeleton.joint(joint).node) {
            let (property, interpolation) = (Property::Rotation, Interpolation::Linear);
            if baked.channel(node, property).is_none() {
                let values = skeleton.rest.locals[node.index()].numbers(property).repeat(times.len());
                baked.channels.push(Channel { node, property, interpolation, times: times.clone(), values });
            }
        }
        // An export bakes the driven joints.
        let is_driven = |channel: &Channel| {
            let is_its = |driver: &crate::skeleton::Driver| skeleton.joint(driver.joint).node == channel.node;
            channel.property == Property::Rotation && pair.target.character.drivers.iter().any(is_its)
        };
        baked.channels.retain(|channel| !is_driven(channel));
        baked.channels.iter_mut().for_each(tidy);
        match baked.channels.iter().flat_map(|channel| &channel.values).all(|number| number.is_finite()) {
            true => Ok(baked),
            false => Err(Error::invalid("it takes a joint further than a number holds")),
        }
    }

    /// The time at which the mapped joints are furthest from their bind pose, where a wrong map shows most.
    pub fn telling_moment(&self, pair: Pair, clip: &Clip) -> f32 {
        let character = pair.source.character;
        let bend = |time: &f32| {
            let pose = clip.pose(*time, &character.skeleton);
            let of_joint = |(_, from): (_, crate::base::JointId)| {
                let node = character.skeleton.joint(from).node.index();
                let angle = pose.locals[node].rotation.angle_between(character.bind.pose.locals[node].rotation);
                angle * pair.source.anatomy.tails[from.index()].distance(pair.source.pivot(from))
            };
            self.map.pairs().map(of_joint).sum()
        };
        greatest((0..MOMENTS_TRIED).map(|step| clip.seconds * step as f32 / MOMENTS_TRIED as f32), bend).unwrap_or(0.0)
    }
}

/// Gives neighbouring rotations one sign, and leaves a channel that stands still its first and last key.
fn tidy(channel: &mut Channel) {
    let width = channel.property.width(0);
    for at in (4..channel.values.len()).step_by(4).filter(|_| channel.property == Property::Rotation) {
        let [before, own] = [at - 4, at].map(|start| Vec4::from_slice(&channel.values[start..]));
        (if before.dot(own) < 0.0 { -own } else { own }).write_to_slice(&mut channel.values[at..]);
    }
    let first = &channel.values[..width];
    let tolerance = 1e-6 * first.iter().fold(0.0, |most, number| number.abs().max(most));
    let stands_still = channel.values.iter().zip(first.iter().cycle()).all(|(a, b)| (a - b).abs() <= tolerance);
    if stands_still && channel.times.len() > 2 {
        channel.values = first.repeat(2);
        channel.times.drain(1..channel.times.len() - 1);
    }
}
