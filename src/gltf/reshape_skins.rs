//! Brings a file's skins, and the weights that count their slots, in line with an edited skeleton.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Mat4};

use super::patch::{Patch, remove};
use super::primitives::vertex_count;
use super::schema::{Root, label};
use super::store::{rewrite_floats, store};
use super::weight_sets::{WeightSet, counts, put, unify_weight_types};
use crate::base::{Context, Error, NodeId, Result};
use crate::rig::edit::Reshaped;
use crate::skeleton::Skin;

pub fn write(patch: &mut Patch, reshaped: &Reshaped, uses: &mut [usize]) -> Result<()> {
    let source = patch.source;
    for (index, skin) in super::nodes::skins(source, &reshaped.character.skeleton)?.iter().enumerate() {
        let place = || label("skin", index, &source.root.skins[index].name);
        write_skin(patch, reshaped, index, skin, uses).at(place)?;
    }
    Ok(())
}

/// The skin's joints as places in the draft. It gains the heirs of those that it loses, and the new joints
/// below those that it has.
fn joints_of(reshaped: &Reshaped, old: &[usize]) -> Vec<usize> {
    let (draft, first_new) = (reshaped.draft, reshaped.character.skeleton.joints.len());
    let mut joints: Vec<usize> = old.iter().copied().filter(|&joint| draft.heir(joint) == joint).collect();
    let is_below = |&new: &usize| {
        let mut above = std::iter::successors(Some(new), |&joint| draft.joints[joint].parent);
        let root = |joint: usize| reshaped.lineage(reshaped.joint_nodes[joint]).last();
        match above.find(|&joint| joint < first_new) {
            Some(host) => old.contains(&host),
            None => old.first().is_some_and(|&member| root(draft.heir(member)) == root(new)),
        }
    };
    let added = draft.kept().filter(|&joint| joint >= first_new).filter(is_below);
    for joint in added.chain(old.iter().map(|&joint| draft.heir(joint))) {
        joints.extend((!joints.contains(&joint)).then_some(joint));
    }
    joints
}

fn write_skin(patch: &mut Patch, reshaped: &Reshaped, index: usize, skin: &Skin, uses: &mut [usize]) -> Result<()> {
    let (character, entry) = (reshaped.character, &patch.source.root.skins[index]);
    let old: Vec<usize> = skin.joints.iter().map(|joint| joint.index()).collect();
    let joints = joints_of(reshaped, &old);
    let nodes: Vec<NodeId> = joints.iter().map(|&joint| reshaped.joint_nodes[joint]).collect();
    let is_above_all = |top: NodeId| nodes.iter().all(|&node| reshaped.lineage(node).any(|above| above == top));
    let old_root = |joint: &usize| character.skeleton.lineage(reshaped.joint_nodes[*joint]).last();
    let had_one_root = old.iter().all(|joint| old_root(joint) == old.first().and_then(old_root));
    if had_one_root
        && nodes.first().and_then(|&node| reshaped.lineage(node).last()).is_some_and(|top| !is_above_all(top))
    {
        return Err(Error::invalid("its joints would not be under one root, as glTF asks"));
    }
    if entry.skeleton.is_some_and(|top| !is_above_all(NodeId::new(top.0))) {
        remove(&mut patch.list("skins")?[index], "skeleton");
    }
    if joints == old && joints.iter().all(|&joint| reshaped.old_from_new[joint].is_none()) {
        return Ok(());
    }
    if joints != old {
        let is_shared =
            character.surface.bindings.iter().any(|binding| binding.is_shared && binding.skin == Some(index));
        // The bindings know only the scene on show, but new slot numbers would be wrong for a skin in any scene.
        if is_shared || !joints.starts_with(&old) && shares_a_mesh(&patch.source.root, index) {
            return Err(Error::unsupported(
                "it draws a mesh that other skins draw too, so it cannot gain or lose a joint",
            ));
        }
        if joints.len() > usize::from(u16::MAX) {
            return Err(Error::unsupported("it would have over the limit of 65535 joints"));
        }
        patch.list("skins")?[index]["joints"] = nodes.iter().map(|node| node.index()).collect();
    }
    let matrix = |&joint: &usize| {
        let standing = reshaped.frames[joint].inverse() * character.bind.scene_from_mesh[index];
        let known = old.iter().position(|&other| other == joint).map(|slot| skin.joint_from_mesh[slot]);
        let joint_from_mesh = match (known, reshaped.old_from_new[joint]) {
            (Some(known), None) => known,
            // Identity is what exporters leave for a joint that deforms nothing.
            (Some(known), Some(old_from_new)) if known != Affine3A::IDENTITY => old_from_new.inverse() * known,
            _ => standing,
        };
        Mat4::from(Some(joint_from_mesh).filter(Affine3A::is_finite).unwrap_or_default()).to_cols_array()
    };
    let numbers: Vec<f32> = joints.iter().flat_map(matrix).collect();
    let matrices = rewrite_floats(patch, entry.inverse_bind_matrices.map(|old| old.0), &numbers, 16, uses)?;
    patch.list("skins")?[index]["inverseBindMatrices"] = matrices.into();
    if joints.starts_with(&old) {
        return Ok(());
    }
    let slot = |&joint: &usize| joints.iter().position(|&kept| kept == reshaped.draft.heir(joint)).unwrap_or(0) as f32;
    renumber_slots(patch, index, &old.iter().map(slot).collect::<Vec<_>>(), uses)
}

fn meshes_of(root: &Root, skin: usize) -> BTreeSet<usize> {
    let drawn = root.nodes.iter().filter(|node| node.skin.is_some_and(|own| own.0 == skin));
    drawn.filter_map(|node| Some(node.mesh?.0)).collect()
}

fn shares_a_mesh(root: &Root, skin: usize) -> bool {
    let meshes = meshes_of(root, skin);
    let mut drawn = root.nodes.iter().filter_map(|node| node.skin.zip(node.mesh));
    drawn.any(|(other, mesh)| other.0 != skin && meshes.contains(&mesh.0))
}

/// Rewrites the weights of every mesh that the skin draws, with each old slot's weight on its new one.
fn renumber_slots(patch: &mut Patch, skin: usize, slots: &[f32], uses: &mut [usize]) -> Result<()> {
    let source = patch.source;
    let mut sharing = BTreeMap::<Vec<[usize; 2]>, Vec<(usize, usize)>>::new();
    for mesh in meshes_of(&source.root, skin) {
        for (number, primitive) in source.root.meshes[mesh].primitives.iter().enumerate() {
            sharing.entry(primitive.weight_sets()?).or_default().push((mesh, number));
        }
    }
    for (accessors, primitives) in sharing {
        let first = &source.root.meshes[primitives[0].0].primitives[primitives[0].1];
        let count = vertex_count(source, first)?;
        let mut sets = WeightSet::read_all(source, first, count)?;
        unify_weight_types(&mut sets, count);
        for vertex in 0..count {
            let mut entries: Vec<(f32, f32)> = Vec::new();
            let stored = sets.iter().flat_map(|set| set.stored(vertex));
            for (old, weight) in stored.filter(|&(_, weight)| counts(weight)) {
                let slot = slots.get(old as usize).copied().unwrap_or(0.0);
                match entries.iter_mut().find(|entry| entry.0 == slot) {
                    Some(entry) => entry.1 = (entry.1 + weight).min(sets[0].weight_type.unit() as f32),
                    None => entries.push((slot, weight)),
                }
            }
            put(&mut sets, vertex, entries.into_iter());
        }
        for (number, (set, old)) in sets.iter().zip(accessors).enumerate() {
            for ((name, data), old) in ["JOINTS", "WEIGHTS"].into_iter().zip(set.data()).zip(old) {
                let new = store(patch, Some(old), &data, uses, primitives.len())?;
                for &(mesh, primitive) in primitives.iter().filter(|_| new != old) {
                    let attributes = &mut patch.list("meshes")?[mesh]["primitives"][primitive]["attributes"];
                    attributes[format!("{name}_{number}")] = new.into();
                }
            }
        }
    }
    Ok(())
}
