//! Reads animations. Channels that sinew cannot play stay in the file.

use super::Source;
use super::schema::{self, item, label};
use crate::base::{Context, Error, NodeId, Result, names};
use crate::skeleton::{Channel, Clip, Interpolation, Property, Skeleton};

/// What a channel's target, and a node, call the property.
pub fn path_of(property: Property) -> &'static str {
    match property {
        Property::Translation => "translation",
        Property::Rotation => "rotation",
        Property::Scale => "scale",
        Property::Morphs => "weights",
    }
}

/// A file's nodes and clips alone. It need have no mesh.
pub fn animation(source: &Source) -> Result<(Skeleton, Vec<Clip>)> {
    let skeleton = super::nodes::skeleton(source)?;
    let clips = clips(source, &skeleton)?;
    Ok((skeleton, clips))
}

pub fn clips(source: &Source, skeleton: &Skeleton) -> Result<Vec<Clip>> {
    let animations = &source.root.animations;
    let names = names::unique("clip", animations.iter().map(|animation| animation.name.clone()).enumerate());
    let mut clips = Vec::new();
    for (index, (animation, name)) in animations.iter().zip(names).enumerate() {
        let mut clip = Clip { name, seconds: 0.0, channels: Vec::new() };
        for (number, channel) in animation.channels.iter().enumerate() {
            add_channel(source, skeleton, animation, channel, &mut clip)
                .at(|| format!("{}, channel {number}", label("animation", index, &animation.name)))?;
        }
        clips.push(clip);
    }
    Ok(clips)
}

fn add_channel(
    source: &Source,
    skeleton: &Skeleton,
    animation: &schema::Animation,
    channel: &schema::Channel,
    clip: &mut Clip,
) -> Result<()> {
    let sampler = item(&animation.samplers, "sampler", channel.sampler.0)?;
    let times = source.accessor_of(sampler.input.0, 1)?.finite_floats()?;
    if let Some(key) = times.windows(2).position(|pair| pair[1] < pair[0]) {
        return Err(Error::invalid(format!(
            "its times fall from {} to {} at key {}",
            times[key],
            times[key + 1],
            key + 1
        )));
    }
    let Some(&last) = times.last() else { return Ok(()) };
    clip.seconds = clip.seconds.max(last);
    let property = Property::ALL.into_iter().find(|&property| path_of(property) == channel.target.path);
    let (Some(node), Some(property)) = (channel.target.node, property) else { return Ok(()) };
    let morphs = item(&skeleton.nodes, "node", node.0)?.morphs.len();
    let width = property.width(morphs);
    if width == 0 {
        return Ok(());
    }
    let interpolation = match sampler.interpolation.as_deref() {
        None | Some("LINEAR") => Interpolation::Linear,
        Some("STEP") => Interpolation::Step,
        Some("CUBICSPLINE") => Interpolation::CubicSpline,
        Some(other) => return Err(Error::invalid(format!("'{other}' is not an interpolation"))),
    };
    let output = source.accessor(sampler.output.0)?;
    let (needed, found) = (times.len() * width * interpolation.values_per_key(), output.count * output.width);
    if found != needed {
        return Err(Error::invalid(format!("its {} keys need {needed} numbers, and it has {found}", times.len())));
    }
    let values = output.finite_floats()?;
    clip.channels.push(Channel { node: NodeId::new(node.0), property, interpolation, times, values });
    Ok(())
}
