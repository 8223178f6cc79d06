//! Takes nodes out of a file, which gives those after them other numbers.

use serde_json::Value;

use super::Source;
use super::patch::{Patch, remove};
use crate::base::{NodeId, Result};

/// How the names start of the extensions that are known not to refer to nodes.
const HARMLESS: [&str; 10] = [
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_mesh_quantization",
    "KHR_lights_punctual",
    "KHR_xmp",
    "KHR_draco_",
    "KHR_meshopt_",
    "EXT_meshopt_",
    "EXT_mesh_gpu_instancing",
];

impl Source {
    /// By node, whether it holds nothing and nothing unknown can refer to it or to those after it.
    pub fn disposable_nodes(&self) -> Vec<bool> {
        let is_harmless = |name: &String| HARMLESS.iter().any(|start| name.starts_with(start));
        let may_renumber = self.root.extensions_used.iter().all(is_harmless);
        let is_empty = |node: &Value| ["mesh", "camera", "extensions"].iter().all(|name| node.get(name).is_none());
        let nodes: Option<Vec<Value>> =
            self.members().ok().and_then(|members| serde_json::from_str(members.get("nodes")?.get()).ok());
        nodes.iter().flatten().map(|node| may_renumber && is_empty(node)).collect()
    }
}

/// No skin or channel may name a deleted node. Gives each node's new number.
pub fn delete_nodes(patch: &mut Patch, is_deleted: &[bool]) -> Result<Vec<Option<NodeId>>> {
    if !is_deleted.contains(&true) {
        return Ok(Vec::new());
    }
    let (nodes, mut next) = (patch.list("nodes")?, (0..).map(NodeId::new));
    let number = |node: usize| if is_deleted.get(node) == Some(&true) { None } else { next.next() };
    let numbers: Vec<Option<NodeId>> = (0..nodes.len()).map(number).collect();
    let mut kept = numbers.iter();
    nodes.retain(|_| kept.next().is_some_and(Option::is_some));
    for (list, member) in [("nodes", "children"), ("scenes", "nodes"), ("skins", "joints"), ("skins", "skeleton")] {
        patch.list(list)?.iter_mut().for_each(|entry| renumber(entry, member, &numbers));
    }
    let channels = patch.list("animations")?.iter_mut().filter_map(|clip| clip.get_mut("channels")?.as_array_mut());
    channels
        .flatten()
        .filter_map(|channel| channel.get_mut("target"))
        .for_each(|target| renumber(target, "node", &numbers));
    Ok(numbers)
}

/// The member is a node or a list of nodes, and goes if none is left.
fn renumber(entry: &mut Value, member: &str, numbers: &[Option<NodeId>]) {
    let new = |old: &Value| Some(Value::from((*numbers.get(old.as_f64()? as usize)?)?.index()));
    let renumbered = match entry.get(member) {
        Some(Value::Array(nodes)) => {
            Some(nodes.iter().filter_map(new).collect::<Vec<_>>()).filter(|nodes| !nodes.is_empty()).map(Value::from)
        }
        other => other.and_then(new),
    };
    match renumbered {
        Some(value) => entry[member] = value,
        None => remove(entry, member),
    }
}
