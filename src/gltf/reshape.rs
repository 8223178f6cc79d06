//! Writes an edited skeleton into a file.

use glam::Vec3;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Source;
use super::node_entries::{join, leave, node_entry, set_transform};
use super::patch::Patch;
use super::renumber::delete_nodes;
use super::skin_meshes::{Rig, skin_meshes};
use super::store::accessor_uses;
use super::{reshape_clips, reshape_skins};
use crate::base::{JointId, NodeId, Result};
use crate::rig::edit::Reshaped;
use crate::weights::{WeightTable, row};

/// glTF has no tails, so a joint's `extras` hold ours, in the joint's own space.
const TAIL: &str = "sinewTail";

/// A changed copy of a file, with the same vertices.
pub struct Revision {
    pub bytes: Vec<u8>,
    /// The new number of each node, or None for one that has gone. Those past its end keep their numbers.
    pub nodes: Vec<Option<NodeId>>,
    /// Each joint that is one no more, with the joint that takes its weight, by their nodes' old numbers.
    pub heirs: Vec<(NodeId, NodeId)>,
}

impl Revision {
    /// For a file in which every node keeps its number and every joint is still one.
    pub fn of(bytes: Vec<u8>) -> Self {
        Self { bytes, nodes: Vec::new(), heirs: Vec::new() }
    }

    pub fn node(&self, old: NodeId) -> Option<NodeId> {
        self.nodes.get(old.index()).copied().unwrap_or(Some(old))
    }
}

impl Source {
    /// By node, the tail that an earlier edit gave it, in its own space.
    pub fn stated_tails(&self) -> Vec<Option<Vec3>> {
        self.root.nodes.iter().map(|node| Vec3::deserialize(&node.extras[TAIL]).ok()).collect()
    }
}

/// A mesh that had no skin gets one, with each point on the bone nearest to it.
pub fn reshape(source: &Source, reshaped: &Reshaped) -> Result<Revision> {
    let (mut patch, draft) = (Patch::new(source)?, reshaped.draft);
    let mut uses = accessor_uses(&source.root);
    write_nodes(&mut patch, reshaped)?;
    reshape_skins::write(&mut patch, reshaped, &mut uses)?;
    reshape_clips::write(&mut patch, reshaped, &mut uses)?;
    if !reshaped.character.has_skin() {
        add_skin(&mut patch, reshaped)?;
    }
    let removed = (0..draft.joints.len()).filter(|&joint| draft.joints[joint].heir.is_some());
    let heirs = removed.map(|joint| (reshaped.joint_nodes[joint], reshaped.joint_nodes[draft.heir(joint)])).collect();
    let nodes = delete_nodes(&mut patch, &reshaped.is_deleted)?;
    Ok(Revision { bytes: patch.into_glb()?, nodes, heirs })
}

fn write_nodes(patch: &mut Patch, reshaped: &Reshaped) -> Result<()> {
    let (old, entries) = (&reshaped.character.skeleton.nodes, patch.list("nodes")?);
    entries.extend(reshaped.nodes[old.len()..].iter().map(|node| node_entry(node.name.as_deref(), &node.rest)));
    for (index, node) in reshaped.nodes.iter().enumerate() {
        let was = old.get(index);
        if was.is_some_and(|was| was.name != node.name) {
            entries[index]["name"] = json!(node.name);
        }
        if was.is_some_and(|was| was.rest != node.rest) {
            set_transform(&mut entries[index], &node.rest);
        }
        let former = was.and_then(|was| was.parent);
        if former != node.parent {
            former.into_iter().for_each(|parent| leave(&mut entries[parent.index()], "children", index));
            node.parent.into_iter().for_each(|parent| join(&mut entries[parent.index()], "children", index));
        }
    }
    for joint in reshaped.draft.kept() {
        let entry = &mut entries[reshaped.joint_nodes[joint].index()];
        let has_room = entry.get("extras").is_none_or(Value::is_object);
        if let Some(tail) = reshaped.tail_to_state(joint).filter(|tail| has_room && tail.is_finite()) {
            entry["extras"][TAIL] = json!(tail);
        }
    }
    list_roots(patch, reshaped)
}

/// A new root goes into the scenes that show the character, or that had one of the nodes which it now holds.
fn list_roots(patch: &mut Patch, reshaped: &Reshaped) -> Result<()> {
    let (character, source) = (reshaped.character, patch.source);
    let shown = character.surface.parts.iter().filter_map(|part| character.skeleton.lineage(part.node).last());
    let shown: Vec<usize> = shown.map(NodeId::index).collect();
    let added =
        (character.skeleton.nodes.len()..reshaped.nodes.len()).filter(|&new| reshaped.nodes[new].parent.is_none());
    for (index, scene) in source.root.scenes.iter().enumerate() {
        let old: Vec<usize> = scene.nodes.iter().map(|node| node.0).collect();
        let top = |&node: &usize| match character.skeleton.nodes[node].parent {
            None => reshaped.lineage(NodeId::new(node)).last().map_or(node, NodeId::index),
            Some(_) => node,
        };
        let shows = old.iter().any(|node| shown.contains(node));
        let mut seen = std::collections::HashSet::new();
        let roots = old.iter().map(top).chain(added.clone().filter(|_| shows));
        let roots: Vec<usize> = roots.filter(|&root| seen.insert(root)).collect();
        if roots != old {
            patch.list("scenes")?[index]["nodes"] = roots.into();
        }
    }
    Ok(())
}

fn add_skin(patch: &mut Patch, reshaped: &Reshaped) -> Result<()> {
    let (draft, surface) = (reshaped.draft, &reshaped.character.surface);
    let joints: Vec<usize> = draft.kept().collect();
    let weights = WeightTable::from_fn(surface.point_count(), |point| {
        let slot = draft.nearest(surface.position(point)).and_then(|joint| joints.binary_search(&joint).ok());
        row::of([(JointId::new(slot.unwrap_or(0)), 1.0)])
    });
    let nodes: Vec<NodeId> = joints.iter().map(|&joint| reshaped.joint_nodes[joint]).collect();
    let rig = Rig {
        root: nodes.first().and_then(|&node| reshaped.lineage(node).last()).unwrap_or_default().index(),
        joints: nodes.into_iter().map(NodeId::index).collect(),
        scene_from_joints: joints.iter().map(|&joint| reshaped.frames[joint]).collect(),
    };
    skin_meshes(patch, reshaped.character, &rig, &weights)
}
