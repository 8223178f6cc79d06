//! Adds clips to a file, and channels to the clips that it has.

use serde_json::{Value, json};

use super::Source;
use super::clip_entries::{KeyWriter, channel_entry};
use super::clips::path_of;
use super::node_entries::set_transform;
use super::patch::Patch;
use crate::base::Result;
use crate::skeleton::{Channel, Clip, Property, Skeleton};

/// The GLB of `source`, with these clips of transform keys after its own.
pub fn with_clips(source: &Source, skeleton: &Skeleton, clips: &[Clip]) -> Result<Vec<u8>> {
    let mut patch = Patch::new(source)?;
    for clip in clips {
        let animation = patch.push("animations", json!({"name": clip.name}))?;
        put_channels(&mut patch, skeleton, animation, &clip.channels)?;
    }
    patch.into_glb()
}

/// Each channel takes the place of the animation's own for its node and property, if any.
pub fn put_channels(patch: &mut Patch, skeleton: &Skeleton, animation: usize, channels: &[Channel]) -> Result<()> {
    let mut keys = KeyWriter::default();
    for channel in channels {
        let (sampler, node) = (keys.write(patch, channel)?, channel.node.index());
        put_sampler(&mut patch.list("animations")?[animation], node, channel.property, sampler);
        // glTF forbids animating a node that is given as a matrix.
        if patch.source.root.nodes[node].matrix.is_some() && patch.list("nodes")?[node].get("matrix").is_some() {
            set_transform(&mut patch.list("nodes")?[node], &skeleton.nodes[node].rest);
        }
    }
    Ok(())
}

fn put_sampler(animation: &mut Value, node: usize, property: Property, sampler: Value) {
    let path = path_of(property);
    let [mut channels, mut samplers] = ["channels", "samplers"].map(|name| match animation[name].take() {
        Value::Array(items) => items,
        _ => Vec::new(),
    });
    let sampler_of = |channel: &Value| channel["sampler"].as_f64().map(|index| index as usize);
    let is_own =
        |channel: &Value| channel["target"]["node"].as_f64() == Some(node as f64) && channel["target"]["path"] == path;
    let old = channels.iter().find(|channel| is_own(channel)).and_then(sampler_of);
    channels.retain(|channel| !is_own(channel));
    let freed = old.filter(|&old| channels.iter().all(|channel| sampler_of(channel) != Some(old)));
    let place = freed.unwrap_or(samplers.len());
    samplers.splice(place..samplers.len().min(place + 1), [sampler]);
    channels.push(channel_entry(place, node, property));
    (animation["channels"], animation["samplers"]) = (channels.into(), samplers.into());
}
