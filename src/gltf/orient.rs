//! Turns and scales all that a file shows, by a node above it.

use serde_json::json;

use super::node_entries::{node_entry, set_transform};
use super::patch::Patch;
use super::{Revision, Source};
use crate::base::{NodeId, Result};
use crate::skeleton::{Skeleton, Transform};

/// Marks that node in its `extras`.
const ORIENTED: &str = "sinewOriented";

impl Source {
    /// Whether the user has made it stand as glTF asks.
    pub fn is_oriented(&self) -> bool {
        self.root.nodes.iter().any(|node| node.extras[ORIENTED] == true)
    }
}

/// The scale must be even. Vertices, inverse bind matrices and keys all stay as they are.
pub fn orient(source: &Source, skeleton: &Skeleton, change: &Transform) -> Result<Revision> {
    let (mut patch, root) = (Patch::new(source)?, &source.root);
    let tops = NodeId::range(skeleton.nodes.len()).filter(|&node| skeleton.parent_node(node).is_none());
    // A skinned mesh goes where its joints go, and belongs at the top.
    let is_lone_skin = |node: &NodeId| {
        let entry = &root.nodes[node.index()];
        entry.skin.is_some() && entry.children.is_empty() && skeleton.joint_at(*node).is_none()
    };
    let scenes_of = |node: usize| -> Vec<usize> {
        (0..root.scenes.len()).filter(|&scene| root.scenes[scene].nodes.iter().any(|own| own.0 == node)).collect()
    };
    // A node has one parent, so each set of scenes that shows any needs a holder of its own.
    let mut held = std::collections::BTreeMap::<Vec<usize>, Vec<usize>>::new();
    for node in tops.filter(|node| !is_lone_skin(node)).map(NodeId::index) {
        let entry = &mut patch.list("nodes")?[node];
        if entry.get("extras").is_some_and(|extras| extras[ORIENTED] == true) {
            set_transform(entry, &Transform::from_matrix(&(change.matrix() * skeleton.nodes[node].rest.matrix())));
        } else {
            held.entry(scenes_of(node)).or_default().push(node);
        }
    }
    for (scenes, nodes) in held {
        let mut holder = node_entry(Some("Orientation"), change);
        (holder["children"], holder["extras"]) = (json!(nodes), json!({ORIENTED: true}));
        let holder = patch.push("nodes", holder)?;
        for scene in scenes {
            let entry = &mut patch.list("scenes")?[scene]["nodes"];
            let stays = |node: &&serde_json::Value| node.as_f64().is_none_or(|node| !nodes.contains(&(node as usize)));
            *entry = entry.as_array().into_iter().flatten().filter(stays).cloned().chain([holder.into()]).collect();
        }
    }
    Ok(Revision::of(patch.into_glb()?))
}
