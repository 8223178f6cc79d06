//! Refuses what is too large from the JSON alone, before any data is read or decoded.

use std::collections::HashSet;

use super::schema::{Mesh, Root, Whole, label};
use crate::base::{Context, Error, Result, files};
use crate::skeleton::{Skeleton, Skin};
use crate::surface::Slot;

const MAX_VERTICES: f64 = 20e6;
const MAX_SKIN_JOINTS: usize = 65_535;
/// About what is kept for each part, and for each morph target of each node, whatever their vertices.
const PART_BYTES: f64 = 512.0;
const MORPH_BYTES: f64 = 64.0;

/// Counts come from the file and are multiplied, so they are added up as floats, which cannot wrap.
#[derive(Clone, Copy, Default)]
struct Size {
    vertices: f64,
    vertex_bytes: f64,
    /// What each node that draws the mesh adds, even if they share the vertices.
    instance_bytes: f64,
}

pub fn check(root: &Root) -> Result<()> {
    if let Some((index, skin)) = root.skins.iter().enumerate().find(|(_, skin)| skin.joints.len() > MAX_SKIN_JOINTS) {
        let cause = format!("it has over the limit of {MAX_SKIN_JOINTS} joints");
        return Err(Error::unsupported(cause)).at(|| label("skin", index, &skin.name));
    }
    let buffers = root.buffers.iter().map(|buffer| buffer.byte_length.0 as f64);
    within("its buffers are", buffers.sum())?;
    let streams = root.buffer_views.iter().filter_map(|view| view.packing());
    within(
        "its meshopt data would decode to",
        streams.map(|(_, it)| it.count.0 as f64 * it.byte_stride.0 as f64).sum(),
    )?;
    let mesh_bytes = check_meshes(root)?;
    let samplers = root.animations.iter().flat_map(|animation| {
        animation.channels.iter().filter_map(|channel| animation.samplers.get(channel.sampler.0))
    });
    let clip_bytes: f64 = samplers.map(|sampler| bytes(root, sampler.input) + bytes(root, sampler.output)).sum();
    within("its clips would decode to", clip_bytes)?;
    let matrices = root.skins.iter().filter_map(|skin| skin.inverse_bind_matrices);
    within("it would decode to", mesh_bytes + clip_bytes + matrices.map(|index| bytes(root, index)).sum::<f64>())
}

/// Gives the bytes that the meshes take.
fn check_meshes(root: &Root) -> Result<f64> {
    let sizes: Vec<Size> = root.meshes.iter().map(|mesh| size_of_mesh(root, mesh)).collect();
    let (mut skinned, mut vertices, mut bytes, mut largest) = (HashSet::new(), 0.0, 0.0, 0);
    for (node, mesh) in root.nodes.iter().filter_map(|node| Some((node, node.mesh?.0))) {
        let Some(size) = sizes.get(mesh) else { continue };
        let copies = f64::from(node.skin.is_none() || skinned.insert(mesh));
        largest = if vertices == 0.0 || size.vertices > sizes[largest].vertices { mesh } else { largest };
        vertices += copies * size.vertices;
        bytes += copies * size.vertex_bytes + size.instance_bytes;
    }
    if vertices > MAX_VERTICES {
        let (mesh, most) = (label("mesh", largest, &root.meshes[largest].name), sizes[largest].vertices);
        return Err(Error::unsupported(format!(
            "it has {vertices} vertices, over the limit of 20 million; {mesh} has {most}"
        )));
    }
    within("its meshes would decode to", bytes).map(|()| bytes)
}

fn size_of_mesh(root: &Root, mesh: &Mesh) -> Size {
    let count = |index: usize| root.accessors.get(index).map_or(0.0, |accessor| accessor.count.0 as f64);
    let mut size = Size { instance_bytes: MORPH_BYTES * mesh.morph_count() as f64, ..Size::default() };
    let mut pools = HashSet::new();
    for primitive in mesh.primitives.iter().filter(|primitive| super::primitives::has_triangles(primitive)) {
        let vertices = primitive.attribute("POSITION").map_or(0.0, count);
        size.instance_bytes += PART_BYTES + 4.0 * primitive.indices.map_or(vertices, |indices| count(indices.0));
        if pools.insert(primitive.vertex_key()) {
            let targets = primitive.targets.iter().filter_map(|target| root.accessors.get(target.get("POSITION")?.0));
            let stored = targets.map(|target| match (target.buffer_view, &target.sparse) {
                (Some(_), _) => target.count.0 as f64,
                (None, sparse) => sparse.as_ref().map_or(0.0, |sparse| sparse.count.0 as f64),
            });
            size.vertices += vertices;
            size.vertex_bytes += 12.0 * (vertices * primitive.attributes.len() as f64 + stored.sum::<f64>());
        }
    }
    size
}

fn bytes(root: &Root, index: Whole) -> f64 {
    let Some(accessor) = root.accessors.get(index.0) else { return 0.0 };
    accessor.count.0 as f64 * (size_of::<f32>() * super::accessor::width_of(&accessor.shape).unwrap_or(0)) as f64
}

/// Each skin that is drawn gets a slot for every joint that could be painted into it.
pub fn check_slots<'a>(skeleton: &Skeleton, skins: impl Iterator<Item = &'a Skin>) -> Result<()> {
    let (mut tops, mut joints_under) = (vec![0; skeleton.nodes.len()], vec![0; skeleton.nodes.len()]);
    for &node in skeleton.nodes_in_order() {
        tops[node.index()] = skeleton.parent_node(node).map_or(node.index(), |parent| tops[parent.index()]);
        joints_under[tops[node.index()]] += usize::from(skeleton.joint_at(node).is_some());
    }
    let slots = skins.filter_map(|skin| Some(joints_under[tops[skeleton.joint(*skin.joints.first()?).node.index()]]));
    let bytes = slots.map(|slots| (slots * size_of::<Slot>() + skeleton.joints.len() * size_of::<u32>()) as f64);
    within("its skins, each with all the joints, would take", bytes.sum())
}

fn within(what: &str, bytes: f64) -> Result<()> {
    match bytes > files::MAX_BYTES as f64 {
        true => Err(Error::unsupported(format!("{what} over the limit of 2 GiB"))),
        false => Ok(()),
    }
}
