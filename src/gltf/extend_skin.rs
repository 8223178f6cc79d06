//! Adds joints to a file's skin.

use glam::Mat4;

use super::accessor::Component;
use super::patch::Patch;
use super::store::{supersede, unlisted_accessor};
use crate::base::{NodeId, Result};
use crate::surface::{Binding, Character};

/// Appends the joints that painting brought to a skin.
pub fn extend_skin(
    patch: &mut Patch,
    character: &Character,
    skin: usize,
    added: &[(&Binding, usize)],
    uses: &mut [usize],
) -> Result<()> {
    let entry = &patch.source.root.skins[skin];
    let mut numbers = match entry.inverse_bind_matrices {
        Some(accessor) => patch.source.accessor(accessor.0)?.floats()?,
        None => Mat4::IDENTITY.to_cols_array().repeat(entry.joints.len()),
    };
    numbers.truncate(16 * entry.joints.len());
    let mut nodes: Vec<usize> = entry.joints.iter().map(|node| node.0).collect();
    for slot in added.iter().map(|&(binding, slot)| &binding.slots[slot]) {
        numbers.extend(Mat4::from(slot.node_from_mesh).to_cols_array());
        nodes.extend(slot.node.map(NodeId::index));
    }
    let accessor = unlisted_accessor(patch, &numbers, 16, Component::F32, None)?;
    let accessor = supersede(patch, entry.inverse_bind_matrices.map(|old| old.0), accessor, uses, 1)?;

    // A skin's `skeleton` must stay above all its joints.
    let skeleton = &character.skeleton;
    let new_nodes = &nodes[entry.joints.len()..];
    let is_above_all =
        |top: &NodeId| new_nodes.iter().all(|&node| skeleton.lineage(NodeId::new(node)).any(|above| above == *top));
    let stated_top = entry.skeleton.filter(|top| top.0 < skeleton.nodes.len());
    let top = stated_top.and_then(|top| skeleton.lineage(NodeId::new(top.0)).find(is_above_all));

    let skin = &mut patch.list("skins")?[skin];
    skin["inverseBindMatrices"] = accessor.into();
    skin["joints"] = nodes.into();
    if let Some(top) = top {
        skin["skeleton"] = top.index().into();
    }
    Ok(())
}
