//! Gives a file of clips alone a figure of sticks, so that its skeleton can be read and shown as a character's is.

use glam::{Affine3A, Mat4, Vec3};
use serde_json::json;

use super::accessor::Component;
use super::patch::Patch;
use super::store::new_accessor;
use super::{Source, animation, nodes};
use crate::anatomy::is_named_as_marker;
use crate::base::{Bounds, Error, JointId, NodeId, Result};
use crate::skeleton::{BindPose, Clip, Property, Skeleton};

/// A stick's half width, as a share of its length.
const THICKNESS: f32 = 0.1;

/// The GLB with the sticks added. None if the file has a skinned mesh of its own.
pub fn with_stick_figure(source: &Source) -> Result<Option<Vec<u8>>> {
    if source.root.nodes.iter().any(|node| node.mesh.is_some() && node.skin.is_some()) {
        return Ok(None);
    }
    let (skeleton, clips) = animation(source)?;
    let places = BindPose::find(&skeleton, &nodes::skins(source, &skeleton)?).scene_from_node;
    let joints = joint_nodes(&skeleton, &clips);
    let skeleton = Skeleton::new(skeleton.nodes, joints)?;
    let (corners, slots) = sticks(&skeleton, &places);
    if corners.is_empty() || skeleton.joints.len() > usize::from(u16::MAX) {
        return Err(Error::invalid("it has no skeleton that its clips move"));
    }

    let mut patch = Patch::new(source)?;
    let mut add = |numbers: Vec<f32>, width, component| new_accessor(&mut patch, &numbers, width, component, None);
    let positions = add(corners.iter().flat_map(Vec3::to_array).collect(), 3, Component::F32)?;
    let attributes = json!({
        "POSITION": positions,
        "JOINTS_0": add(slots.iter().flat_map(|&slot| [slot, 0.0, 0.0, 0.0]).collect(), 4, Component::U16)?,
        "WEIGHTS_0": add([1.0, 0.0, 0.0, 0.0].repeat(slots.len()), 4, Component::F32)?,
    });
    let nodes: Vec<usize> = skeleton.joints.iter().map(|joint| joint.node.index()).collect();
    let inverse = |&node: &usize| Some(places[node].inverse()).filter(Affine3A::is_finite).unwrap_or_default();
    let matrices = add(
        nodes.iter().map(inverse).flat_map(|matrix| Mat4::from(matrix).to_cols_array()).collect(),
        16,
        Component::F32,
    )?;
    let skin = patch.push("skins", json!({"joints": nodes, "inverseBindMatrices": matrices}))?;
    let mesh = patch.push("meshes", json!({"primitives": [{"attributes": attributes}]}))?;
    let node = patch.push("nodes", json!({"name": "Sticks", "mesh": mesh, "skin": skin}))?;
    // The scene with a skinned mesh is the one that is shown.
    patch.push("scenes", json!({"nodes": [node]}))?;
    patch.into_glb().map(Some)
}

/// The skins' joints or, with no skin, the nodes that clips move and all below them.
fn joint_nodes(skeleton: &Skeleton, clips: &[Clip]) -> Vec<NodeId> {
    if !skeleton.joints.is_empty() {
        return skeleton.joints.iter().map(|joint| joint.node).collect();
    }
    let mut is_joint = vec![false; skeleton.nodes.len()];
    let channels = clips.iter().flat_map(|clip| &clip.channels).filter(|channel| channel.property != Property::Morphs);
    channels.for_each(|channel| is_joint[channel.node.index()] = true);
    for &node in skeleton.nodes_in_order() {
        is_joint[node.index()] |= skeleton.parent_node(node).is_some_and(|parent| is_joint[parent.index()]);
    }
    NodeId::range(is_joint.len()).filter(|node| is_joint[node.index()]).collect()
}

/// A pyramid along each bone, as loose triangles, and the slot of each corner.
fn sticks(skeleton: &Skeleton, places: &[Affine3A]) -> (Vec<Vec3>, Vec<f32>) {
    let pivot = |joint: JointId| Vec3::from(places[skeleton.joint(joint).node.index()].translation);
    let size = Bounds::of(skeleton.joint_ids().map(pivot)).diagonal();
    let (mut corners, mut slots) = (Vec::new(), Vec::new());
    for id in skeleton.joint_ids() {
        let (joint, head) = (skeleton.joint(id), pivot(id));
        let mut tails: Vec<Vec3> = joint.children.iter().map(|&child| pivot(child)).collect();
        // A root on the floor is no part of the body.
        let is_root = joint.parent.is_none() && tails.iter().all(|tail| tail.distance(head) > 0.2 * size);
        if is_named_as_marker(&joint.name) || is_root && skeleton.joints.len() > 8 {
            continue;
        }
        tails.extend(joint.parent.filter(|_| tails.is_empty()).map(|parent| head + (head - pivot(parent)) * 0.6));
        for tail in tails {
            let Some(along) = (tail - head).try_normalize() else { continue };
            let (u, v) = along.any_orthonormal_pair();
            let ring = [u, v, -u, -v].map(|out| head.lerp(tail, 0.2) + out * THICKNESS * head.distance(tail));
            let sides = (0..4).map(|side| (ring[side], ring[(side + 1) % 4]));
            corners.extend(sides.flat_map(|(a, b)| [a, b, tail, b, a, head]));
            slots.resize(corners.len(), id.0 as f32);
        }
    }
    (corners, slots)
}
