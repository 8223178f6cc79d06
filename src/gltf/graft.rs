//! Gives a file that has no skin the skeleton, the clips and the weights of another character.

use glam::{Affine3A, Vec3, Vec4};
use serde_json::json;

use super::Source;
use super::clip_entries::{KeyWriter, channel_entry};
use super::node_entries::{join, node_entry};
use super::patch::Patch;
use super::skin_meshes::{Rig, skin_meshes};
use crate::base::{Error, NodeId, Result};
use crate::bind::{Fit, Transferred};
use crate::skeleton::{Channel, Clip, Interpolation, Property, Transform};
use crate::surface::Character;

/// A node whose transform differs by less than this from its rest is at rest.
const UNMOVED: f32 = 1e-5;

/// The GLB of `target`, which was read from `file`, with `source`'s rig. `transferred` must have
/// weights for all of the target's parts.
pub fn graft(file: &Source, target: &Character, source: &Character, transferred: &Transferred) -> Result<Vec<u8>> {
    if target.has_skin() {
        return Err(Error::invalid("the target has a skin already; transfer the weights onto that"));
    }
    if source.skeleton.joints.len() > usize::from(u16::MAX) {
        return Err(Error::unsupported("the source has over the limit of 65535 joints for one skin"));
    }
    let mut patch = Patch::new(file)?;
    let rig = add_rig(&mut patch, source, &transferred.fit)?;
    skin_meshes(&mut patch, target, &rig, &transferred.weights)?;
    patch.into_glb()
}

/// The copy rests in the fitted bind pose, so that the mesh looks as it did. A new root scales and moves it to fit,
/// so the clips' keys need no scaling.
fn add_rig(patch: &mut Patch, source: &Character, fit: &Fit) -> Result<Rig> {
    let skeleton = &source.skeleton;
    let mut is_needed: Vec<bool> =
        NodeId::range(skeleton.nodes.len()).map(|node| skeleton.joint_at(node).is_some()).collect();
    for &node in skeleton.nodes_in_order().iter().rev() {
        if let Some(parent) = skeleton.parent_node(node) {
            is_needed[parent.index()] |= is_needed[node.index()];
        }
    }
    let whole = Transform::from_matrix(&fit.whole);
    let root = patch.push("nodes", node_entry(Some("Skeleton"), &whole))?;
    let (mut copies, mut locals) = (vec![None; is_needed.len()], source.bind.pose.locals.clone());
    let mut places = vec![Affine3A::IDENTITY; is_needed.len()];
    for &node in skeleton.nodes_in_order().iter().filter(|node| is_needed[node.index()]) {
        let (index, parent) = (node.index(), skeleton.parent_node(node));
        let scene_from_parent = parent.map_or(whole.matrix(), |parent| places[parent.index()]);
        if let Some(moved) = skeleton.joint_at(node).and_then(|joint| fit.joints.get(joint.index())) {
            let local = scene_from_parent.inverse() * *moved * source.bind.scene_from_node[index];
            if local.is_finite() && !local.abs_diff_eq(locals[index].matrix(), UNMOVED) {
                locals[index] = Transform::from_matrix_like(&local, &locals[index]);
            }
        }
        places[index] = scene_from_parent * locals[index].matrix();
        let copy = patch.push("nodes", node_entry(skeleton.nodes[index].name.as_deref(), &locals[index]))?;
        copies[index] = Some(copy);
        let holder = parent.and_then(|parent| copies[parent.index()]).unwrap_or(root);
        join(&mut patch.list("nodes")?[holder], "children", copy);
    }
    let shifts: Vec<Vec3> =
        locals.iter().zip(&source.bind.pose.locals).map(|(new, old)| new.translation - old.translation).collect();
    let held = holds(source, &locals, &shifts);
    for clip in &source.clips {
        add_clip(patch, clip, &held, &copies, &shifts)?;
    }
    let nodes = || skeleton.joints.iter().map(|joint| joint.node.index());
    Ok(Rig {
        root,
        joints: nodes().filter_map(|node| copies[node]).collect(),
        scene_from_joints: nodes().map(|node| places[node]).collect(),
    })
}

/// A clip leaves what it does not animate at the source's rest. Where the copy rests otherwise,
/// these channels of one key do that.
fn holds(source: &Character, locals: &[Transform], shifts: &[Vec3]) -> Vec<Channel> {
    let mut holds = Vec::new();
    for (node, (rest, local)) in NodeId::range(locals.len()).zip(source.skeleton.rest.locals.iter().zip(locals)) {
        let unshifted = Transform { translation: local.translation - shifts[node.index()], ..*local };
        for property in Property::OF_TRANSFORM {
            let values = rest.numbers(property);
            if values.iter().zip(unshifted.numbers(property)).any(|(old, new)| (old - new).abs() > UNMOVED) {
                holds.push(Channel { node, property, interpolation: Interpolation::Step, times: vec![0.0], values });
            }
        }
    }
    holds
}

/// Morph channels and those of props stay behind, and so does a clip that has no others. A joint that
/// the fit slid along its limb has its keys slid by the same `shifts`.
fn add_clip(
    patch: &mut Patch,
    clip: &Clip,
    holds: &[Channel],
    copies: &[Option<usize>],
    shifts: &[Vec3],
) -> Result<()> {
    let moves_rig = |channel: &&Channel| channel.property != Property::Morphs && copies[channel.node.index()].is_some();
    let own: Vec<&Channel> = clip.channels.iter().filter(moves_rig).collect();
    if own.is_empty() {
        return Ok(());
    }
    let is_missing = |hold: &&Channel| own.iter().all(|own| (own.node, own.property) != (hold.node, hold.property));
    let (mut samplers, mut channels, mut writer) = (Vec::new(), Vec::new(), KeyWriter::default());
    for mut channel in own.iter().copied().chain(holds.iter().filter(is_missing)).cloned() {
        let Some(copy) = copies[channel.node.index()] else { continue };
        // Rotations that were stored as integers are not of unit length as floats must be.
        if channel.property == Property::Rotation && channel.interpolation != Interpolation::CubicSpline {
            let keys = channel.values.chunks_exact_mut(4);
            keys.for_each(|key| Vec4::from_slice(key).normalize_or(Vec4::W).write_to_slice(key));
        }
        if channel.property == Property::Translation {
            let (per_key, shift) = (channel.interpolation.values_per_key(), shifts[channel.node.index()]);
            let keys = channel.values.chunks_exact_mut(3).skip(per_key / 2).step_by(per_key);
            keys.for_each(|key| (Vec3::from_slice(key) + shift).write_to_slice(key));
        }
        channels.push(channel_entry(samplers.len(), copy, channel.property));
        samplers.push(writer.write(patch, &channel)?);
    }
    patch.push("animations", json!({"name": clip.name, "channels": channels, "samplers": samplers})).map(drop)
}
