//! What the morph targets are called, in the order of a pose's morph weights.

use std::collections::{HashMap, HashSet};

use super::schema::{Mesh, Node, Root};

/// Equal numbers for the morph channels that share a name or, lacking names, a place in their mesh.
pub fn keys(root: &Root) -> Vec<u32> {
    let mut keys = HashMap::new();
    let key = |(_, _, name)| {
        let next = keys.len() as u32;
        *keys.entry(name).or_insert(next)
    };
    channels(root).map(key).collect()
}

/// A target with no name of its own is `<node>/<number>`.
pub fn names(root: &Root) -> Vec<String> {
    let name = |(number, node, name): (usize, &Node, Result<&str, usize>)| {
        let owner = || node.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("node{number}"));
        name.map_or_else(|target| format!("{}/{target}", owner()), str::to_owned)
    };
    channels(root).map(name).collect()
}

/// Each channel's node, and its target's name or else its number.
fn channels(root: &Root) -> impl Iterator<Item = (usize, &Node, Result<&str, usize>)> {
    root.nodes.iter().enumerate().flat_map(|(number, node)| {
        let targets = node.mesh.into_iter().flat_map(|mesh| target_names(&root.meshes[mesh.0]));
        targets.map(move |name| (number, node, name))
    })
}

fn target_names(mesh: &Mesh) -> impl Iterator<Item = Result<&str, usize>> {
    let mut taken = HashSet::new();
    let name = move |target: usize| {
        mesh.extras["targetNames"][target].as_str().filter(|&name| taken.insert(name)).ok_or(target)
    };
    (0..mesh.morph_count()).map(name)
}
