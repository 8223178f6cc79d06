//! Copies a character's joints and clips into another file.

use glam::{Affine3A, Vec3, Vec4};
use serde_json::{Value, json};

use super::accessor::Component;
use super::clips::PATHS;
use super::patch::Patch;
use crate::base::{NodeId, Result};
use crate::bind::Fit;
use crate::skeleton::{Channel, Clip, Interpolation, Property, Transform};
use crate::surface::Character;

/// A node whose transform differs by less than this from its rest is at rest.
const UNMOVED: f32 = 1e-5;

pub struct Rig {
    /// The new node that holds all the others, and scales and moves them to fit. So the clips'
    /// keys need no scaling.
    pub root: usize,
    /// Each joint's new node, and where that stands.
    pub joints: Vec<usize>,
    pub scene_from_joints: Vec<Affine3A>,
}

/// The copy rests in the fitted bind pose, so that the mesh looks as it did.
pub fn add_rig(patch: &mut Patch, source: &Character, fit: &Fit) -> Result<Rig> {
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
        let children =
            &mut patch.list("nodes")?[parent.and_then(|parent| copies[parent.index()]).unwrap_or(root)]["children"];
        match children.as_array_mut() {
            Some(children) => children.push(copy.into()),
            None => *children = json!([copy]),
        }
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

pub fn node_entry(name: Option<&str>, local: &Transform) -> Value {
    let mut entry = name.map_or(json!({}), |name| json!({"name": name}));
    for (path, property) in &PATHS[..3] {
        if numbers(local, *property) != numbers(&Transform::IDENTITY, *property) {
            entry[path] = numbers(local, *property).into();
        }
    }
    entry
}

fn numbers(local: &Transform, property: Property) -> Vec<f32> {
    match property {
        Property::Translation => local.translation.to_array().to_vec(),
        Property::Rotation => local.rotation.to_array().to_vec(),
        Property::Scale => local.scale.to_array().to_vec(),
        Property::Morphs => Vec::new(),
    }
}

/// A clip leaves what it does not animate at the source's rest. Where the copy rests otherwise,
/// these channels of one key do that.
fn holds(source: &Character, locals: &[Transform], shifts: &[Vec3]) -> Vec<Channel> {
    let mut holds = Vec::new();
    for (node, (rest, local)) in NodeId::range(locals.len()).zip(source.skeleton.rest.locals.iter().zip(locals)) {
        let unshifted = Transform { translation: local.translation - shifts[node.index()], ..*local };
        for (_, property) in PATHS {
            let values = numbers(rest, property);
            if values.iter().zip(numbers(&unshifted, property)).any(|(old, new)| (old - new).abs() > UNMOVED) {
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
    let (mut samplers, mut channels, mut inputs) = (Vec::new(), Vec::new(), Vec::<(&[f32], usize)>::new());
    for channel in own.iter().copied().chain(holds.iter().filter(moves_rig).filter(is_missing)) {
        let input = match inputs.iter().find(|known| known.0 == channel.times) {
            Some(known) => known.1,
            None => {
                let input = new_times(patch, &channel.times)?;
                inputs.push((&channel.times, input));
                input
            }
        };
        let mut values = channel.values.clone();
        let is_rotation = channel.property == Property::Rotation;
        // Rotations that were stored as integers are not of unit length as floats must be.
        if is_rotation && channel.interpolation != Interpolation::CubicSpline {
            values.chunks_exact_mut(4).for_each(|key| Vec4::from_slice(key).normalize_or(Vec4::W).write_to_slice(key));
        }
        if channel.property == Property::Translation {
            let per_key = channel.interpolation.values_per_key();
            let keys = values.chunks_exact_mut(3).skip(per_key / 2).step_by(per_key);
            keys.for_each(|key| (Vec3::from_slice(key) + shifts[channel.node.index()]).write_to_slice(key));
        }
        let output = new_accessor(patch, &values, if is_rotation { 4 } else { 3 }, Component::F32, None)?;
        let interpolation = interpolation_name(channel.interpolation);
        let path = PATHS.iter().find(|(_, property)| *property == channel.property).map(|(path, _)| path);
        channels
            .push(json!({"sampler": samplers.len(), "target": {"node": copies[channel.node.index()], "path": path}}));
        samplers.push(json!({"input": input, "output": output, "interpolation": interpolation}));
    }
    patch.push("animations", json!({"name": clip.name, "channels": channels, "samplers": samplers})).map(drop)
}

pub fn interpolation_name(interpolation: Interpolation) -> &'static str {
    match interpolation {
        Interpolation::Step => "STEP",
        Interpolation::Linear => "LINEAR",
        Interpolation::CubicSpline => "CUBICSPLINE",
    }
}

/// The accessor of a sampler's input.
pub fn new_times(patch: &mut Patch, times: &[f32]) -> Result<usize> {
    let input = new_accessor(patch, times, 1, Component::F32, None)?;
    let entry = &mut patch.list("accessors")?[input];
    (entry["min"], entry["max"]) = (json!([times.first()]), json!([times.last()]));
    Ok(input)
}

/// In a buffer view of its own, which is bound to `target` if there is one.
pub fn new_accessor(
    patch: &mut Patch,
    numbers: &[f32],
    width: usize,
    component: Component,
    target: Option<usize>,
) -> Result<usize> {
    let mut bytes = Vec::with_capacity(numbers.len() * component.bytes());
    numbers.iter().for_each(|&number| component.encode(number, &mut bytes));
    let view = patch.add_view(&bytes)?;
    if let Some(target) = target {
        patch.list("bufferViews")?[view]["target"] = target.into();
    }
    let shape = match width {
        1 => "SCALAR".to_owned(),
        16 => "MAT4".to_owned(),
        _ => format!("VEC{width}"),
    };
    let count = numbers.len() / width;
    patch.push(
        "accessors",
        json!({"bufferView": view, "componentType": component as usize, "count": count, "type": shape}),
    )
}
