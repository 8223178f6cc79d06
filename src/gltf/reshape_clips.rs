//! Brings a file's animations in line with an edited skeleton.

use serde_json::Value;

use super::clip_entries::{KeyWriter, channel_entry};
use super::clips::path_of;
use super::node_entries::set_transform;
use super::patch::{Patch, whole};
use super::schema::Animation;
use super::store::rewrite_floats;
use crate::base::Result;
use crate::base::sorted;
use crate::rig::edit::Reshaped;
use crate::skeleton::{Channel, Clip};

/// An animation that moved only deleted nodes goes with them.
pub fn write(patch: &mut Patch, reshaped: &Reshaped, uses: &mut [usize]) -> Result<()> {
    let (source, mut emptied) = (patch.source, Vec::new());
    for (index, (animation, clip)) in source.root.animations.iter().zip(&reshaped.character.clips).enumerate() {
        let is_deleted = |node: usize| reshaped.is_deleted.get(node) == Some(&true);
        let loses = animation.channels.iter().any(|channel| channel.target.node.is_some_and(|node| is_deleted(node.0)));
        let changed = reshaped.changed_channels(clip);
        if changed.is_empty() && !loses {
            continue;
        }
        let mut entry = patch.list("animations")?[index].take();
        let [mut channels, mut samplers] =
            ["channels", "samplers"].map(|name| entry[name].as_array_mut().map(std::mem::take).unwrap_or_default());
        for (number, channel) in changed.iter().enumerate() {
            // A broken file may key one target twice. The last counts, and its keys must be given up only once.
            if changed[number + 1..]
                .iter()
                .any(|later| (later.node, later.property) == (channel.node, channel.property))
            {
                continue;
            }
            put_channel(patch, (animation, clip), channel, [&mut channels, &mut samplers], uses)?;
            // glTF forbids animating a node that is given as a matrix.
            let node = &mut patch.list("nodes")?[channel.node.index()];
            if node.get("matrix").is_some() {
                set_transform(node, &reshaped.nodes[channel.node.index()].rest);
            }
        }
        channels.retain(|channel| channel["target"]["node"].as_f64().is_none_or(|node| !is_deleted(node as usize)));
        emptied.extend(channels.is_empty().then_some(index));
        entry["samplers"] = used_samplers(&mut channels, samplers).into();
        entry["channels"] = channels.into();
        patch.list("animations")?[index] = entry;
    }
    for index in emptied.into_iter().rev() {
        patch.list("animations")?.remove(index);
    }
    Ok(())
}

/// Puts a channel in the place of the one with its target, over the old keys if it can.
fn put_channel(
    patch: &mut Patch,
    (animation, clip): (&Animation, &Clip),
    new: &Channel,
    [channels, samplers]: [&mut Vec<Value>; 2],
    uses: &mut [usize],
) -> Result<()> {
    let path = path_of(new.property);
    let place = animation
        .channels
        .iter()
        .rposition(|old| old.target.node.is_some_and(|node| node.0 == new.node.index()) && old.target.path == path);
    let has_same_keys = clip.channels.iter().any(|old| {
        (old.node, old.property, old.interpolation) == (new.node, new.property, new.interpolation)
            && old.times == new.times
    });
    let (width, sampler) = (new.property.width(0), place.map(|place| animation.channels[place].sampler));
    let sampler = match sampler.filter(|_| has_same_keys) {
        Some(own) if animation.channels.iter().filter(|other| other.sampler == own).count() == 1 => {
            let output = rewrite_floats(patch, Some(animation.samplers[own.0].output.0), &new.values, width, uses)?;
            samplers[own.0]["output"] = output.into();
            return Ok(());
        }
        _ => KeyWriter::default().write(patch, new)?,
    };
    match place {
        Some(place) => channels[place]["sampler"] = samplers.len().into(),
        None => channels.push(channel_entry(samplers.len(), new.node.index(), new.property)),
    }
    samplers.push(sampler);
    Ok(())
}

fn used_samplers(channels: &mut [Value], samplers: Vec<Value>) -> Vec<Value> {
    let sampler_of = |channel: &Value| whole(&channel["sampler"]);
    let used: Vec<usize> = sorted(channels.iter().map(sampler_of));
    for channel in channels {
        channel["sampler"] = used.partition_point(|&other| other < sampler_of(channel)).into();
    }
    samplers.into_iter().enumerate().filter(|(place, _)| used.binary_search(place).is_ok()).map(|kept| kept.1).collect()
}
