//! Makes and edits the JSON of nodes, and the lists that name them.

use serde_json::{Value, json};

use super::clips::path_of;
use super::patch::remove;
use crate::skeleton::{Property, Transform};

/// What equals glTF's default is left out.
pub fn node_entry(name: Option<&str>, local: &Transform) -> Value {
    let mut entry = name.map_or(json!({}), |name| json!({"name": name}));
    for property in Property::OF_TRANSFORM {
        if local.numbers(property) != Transform::IDENTITY.numbers(property) {
            entry[path_of(property)] = local.numbers(property).into();
        }
    }
    entry
}

pub fn set_transform(entry: &mut Value, local: &Transform) {
    ["matrix", "translation", "rotation", "scale"].into_iter().for_each(|name| remove(entry, name));
    if let Value::Object(members) = node_entry(None, local) {
        members.into_iter().for_each(|(name, value)| entry[name] = value);
    }
}

/// Adds a node to one of an entry's lists.
pub fn join(entry: &mut Value, list: &str, node: usize) {
    match entry[list].as_array_mut() {
        Some(nodes) if nodes.iter().any(|known| known.as_f64() == Some(node as f64)) => {}
        Some(nodes) => nodes.push(node.into()),
        None => entry[list] = json!([node]),
    }
}

/// Takes a node out of one of an entry's lists. glTF allows no empty one.
pub fn leave(entry: &mut Value, list: &str, node: usize) {
    if let Some(nodes) = entry.get_mut(list).and_then(Value::as_array_mut) {
        nodes.retain(|known| known.as_f64() != Some(node as f64));
        if nodes.is_empty() {
            remove(entry, list);
        }
    }
}
