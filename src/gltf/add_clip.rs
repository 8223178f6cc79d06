//! Adds a clip that sinew made to a file.

use serde_json::{Value, json};

use super::accessor::{Component, shape_of};
use super::clip_entries::channel_entry;
use super::patch::{Patch, remove};
use super::schema::Animation;
use crate::base::Result;
use crate::skeleton::{Clip, Skeleton, Transform};

/// Marks our clips in their `extras`, so that a second run replaces them and no one else's.
const GENERATOR: &str = "sinew";

/// Adds a clip of linear transform keys. Gives its name, which differs from the clip's own if
/// someone else's clip has that.
pub fn add_clip(patch: &mut Patch, skeleton: &Skeleton, clip: &Clip) -> Result<String> {
    let animations = &patch.source.root.animations;
    let is_ours = |animation: &Animation| animation.extras["generator"] == GENERATOR;
    let named = |name: &str| animations.iter().position(|animation| animation.name.as_deref() == Some(name));
    let mut names = std::iter::once(clip.name.clone()).chain((2..).map(|number| format!("{} {number}", clip.name)));
    let name = names.find(|name| named(name).is_none_or(|index| is_ours(&animations[index]))).unwrap_or_default();
    let replaced = named(&name);
    if let Some(index) = replaced {
        reclaim(patch, index)?;
    }

    let mut bytes = Vec::new();
    let view = patch.list("bufferViews")?.len();
    let mut add_accessor = |patch: &mut Patch, numbers: &[f32], width: usize| {
        let mut accessor = json!({
            "bufferView": view,
            "byteOffset": bytes.len(),
            "componentType": Component::F32 as usize,
            "count": numbers.len() / width,
            "type": shape_of(width),
        });
        if width == 1 {
            (accessor["min"], accessor["max"]) = (json!([numbers.first()]), json!([numbers.last()]));
        }
        numbers.iter().for_each(|&number| Component::F32.encode(number, &mut bytes));
        patch.push("accessors", accessor)
    };
    let (mut samplers, mut channels) = (Vec::new(), Vec::new());
    for channel in &clip.channels {
        let width = channel.property.width(0);
        let (input, output) = (add_accessor(patch, &channel.times, 1)?, add_accessor(patch, &channel.values, width)?);
        channels.push(channel_entry(samplers.len(), channel.node.index(), channel.property));
        samplers.push(json!({"input": input, "output": output}));
        if patch.source.root.nodes[channel.node.index()].matrix.is_some() {
            split_matrix(&mut patch.list("nodes")?[channel.node.index()], &skeleton.nodes[channel.node.index()].rest);
        }
    }
    patch.add_view(&bytes)?;
    let animation =
        json!({"name": name, "channels": channels, "samplers": samplers, "extras": {"generator": GENERATOR}});
    match replaced {
        Some(index) => patch.list("animations")?[index] = animation,
        None => drop(patch.push("animations", animation)?),
    }
    Ok(name)
}

/// glTF forbids animating a node that is given as a matrix.
fn split_matrix(node: &mut Value, rest: &Transform) {
    remove(node, "matrix");
    node["translation"] = json!(rest.translation);
    node["rotation"] = json!(rest.rotation);
    node["scale"] = json!(rest.scale);
}

/// Takes back the data of an earlier clip of ours, if it still lies at the end of the file just
/// as we wrote it.
fn reclaim(patch: &mut Patch, index: usize) -> Result<()> {
    let root = &patch.source.root;
    let samplers = &root.animations[index].samplers;
    let (Some(first), Some(view)) = (root.accessors.len().checked_sub(2 * samplers.len()), root.buffer_views.last())
    else {
        return Ok(());
    };
    let last_view = root.buffer_views.len() - 1;
    let own = samplers.iter().flat_map(|sampler| [sampler.input.0, sampler.output.0]);
    let in_last_view = |accessor: usize| root.accessors[accessor].buffer_view.is_some_and(|view| view.0 == last_view);
    let others = root.animations.iter().enumerate().filter(|(other, _)| *other != index);
    let is_shared =
        others.flat_map(|(_, other)| &other.samplers).any(|sampler| sampler.input.0.max(sampler.output.0) >= first);
    let is_at_end =
        root.buffers.len() == 1 && view.byte_offset.0.checked_add(view.byte_length.0) == Some(patch.binary.len());
    let is_as_written = !samplers.is_empty()
        && own.eq(first..root.accessors.len())
        && (0..root.accessors.len()).all(|accessor| in_last_view(accessor) == (accessor >= first));
    // A compressed file is rid of unused bytes as it is written.
    let is_compressed = patch.source.is_compressed();
    // Keys that were just baked for driven joints lie after it, and would go with it.
    let is_followed = patch.list("accessors")?.len() > root.accessors.len();
    if is_as_written && (is_at_end || is_compressed) && !is_shared && !is_followed {
        if !is_compressed {
            patch.binary.truncate(view.byte_offset.0);
        }
        patch.list("bufferViews")?.truncate(last_view);
        patch.list("accessors")?.truncate(first);
    }
    Ok(())
}
