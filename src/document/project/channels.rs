//! An added clip's channels as a project stores them: `node, property, interpolation, keys`, then the
//! times and the values. All numbers are 32 bits, little-endian.

use super::records::Words;
use crate::base::{Error, NodeId, Result};
use crate::skeleton::{Channel, Interpolation, Property, Skeleton};

/// Their places here are their numbers in the file.
const PROPERTIES: [Property; 4] = [Property::Translation, Property::Rotation, Property::Scale, Property::Morphs];
const INTERPOLATIONS: [Interpolation; 3] = [Interpolation::Step, Interpolation::Linear, Interpolation::CubicSpline];

pub fn encode(channels: &[Channel]) -> Vec<u8> {
    let words = channels.iter().flat_map(|channel| {
        let property = PROPERTIES.iter().take_while(|&&other| other != channel.property).count();
        let interpolation = INTERPOLATIONS.iter().take_while(|&&other| other != channel.interpolation).count();
        let heading = [channel.node.index(), property, interpolation, channel.times.len()].map(|number| number as u32);
        heading.into_iter().chain(channel.times.iter().chain(&channel.values).map(|number| number.to_bits()))
    });
    words.flat_map(u32::to_le_bytes).collect()
}

pub fn decode(bytes: &[u8], skeleton: &Skeleton) -> Result<Vec<Channel>> {
    let (mut words, mut channels) = (Words(bytes), Vec::new());
    while !words.0.is_empty() {
        let damaged = || Error::invalid(format!("channel {} is damaged", channels.len()));
        let node =
            Some(NodeId(words.next()?)).filter(|node| node.index() < skeleton.nodes.len()).ok_or_else(damaged)?;
        let property = *PROPERTIES.get(words.next()? as usize).ok_or_else(damaged)?;
        let interpolation = *INTERPOLATIONS.get(words.next()? as usize).ok_or_else(damaged)?;
        let keys = words.next()? as usize;
        let mut numbers =
            |count: usize| (0..count).map(|_| words.next().map(f32::from_bits)).collect::<Result<Vec<f32>>>();
        let times = numbers(keys)?;
        let values = numbers(keys * property.width(skeleton.morph_range(node).len()) * interpolation.values_per_key())?;
        if times.is_empty() || !times.is_sorted() || !times.iter().chain(&values).all(|number| number.is_finite()) {
            return Err(damaged());
        }
        channels.push(Channel { node, property, interpolation, times, values });
    }
    Ok(channels)
}
