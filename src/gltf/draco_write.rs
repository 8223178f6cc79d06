//! Writes the Draco primitives that a patch changed as plain ones. Compressing them again would
//! quantize them a second time, and renumber their vertices.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::accessor::{Component, Placement};
use super::patch::{Patch, remove, whole};
use super::schema::{ARRAY_BUFFER, DRACO, ELEMENT_ARRAY_BUFFER, Primitive};
use crate::base::{Error, Result};

/// A primitive of the patched file that names a stream.
struct User {
    mesh: usize,
    number: usize,
    stream: usize,
    primitive: Primitive,
}

/// Gives the number of primitives that are no longer compressed.
pub fn unpack_changed(patch: &mut Patch) -> Result<usize> {
    let source = patch.source;
    if source.draco.corners.is_empty() {
        return Ok(0);
    }
    let users = users(patch)?;
    let (mut replaced, mut changed) = (BTreeSet::new(), BTreeSet::new());
    for (&index, placement) in &source.draco.accessors {
        let view = patch.list("accessors")?.get(index).map(|accessor| accessor.get("bufferView").map(whole));
        if view != Some(source.root.accessors[index].buffer_view.map(|view| view.0)) {
            replaced.insert(index);
        }
        if replaced.contains(&index) || bytes_of(patch, placement) != source.buffer(placement.buffer)? {
            changed.insert(index);
        }
    }
    let is_as_read = |user: &&User| {
        let old = source.root.meshes.get(user.mesh).and_then(|mesh| mesh.primitives.get(user.number));
        old.is_some_and(|old| (&old.attributes, old.indices) == (&user.primitive.attributes, user.primitive.indices))
            && accessors(&user.primitive).all(|(index, _)| !changed.contains(&index))
    };
    let is_decoded = |stream: &usize| source.draco.corners.contains_key(stream);
    let streams: BTreeSet<usize> =
        users.iter().filter(|user| !is_as_read(user)).map(|user| user.stream).filter(is_decoded).collect();
    let (unpacked, kept): (Vec<&User>, Vec<&User>) = users.iter().partition(|user| streams.contains(&user.stream));
    // Other views cannot be renumbered, so a stream's own goes to the first accessor that needs one.
    // Only its entry is replaced, not its bytes, so it is free unless an accessor names it.
    let mut free_views = streams.clone();
    for view in source.root.accessors.iter().filter_map(|accessor| accessor.buffer_view) {
        free_views.remove(&view.0);
    }
    for user in &unpacked {
        let mut add_view = |patch: &mut Patch, placement: &Placement, target: usize| {
            let (start, length) = (patch.offset_of(placement.buffer, 0), placement.count * placement.stride);
            let mut view = json!({"buffer": 0, "byteOffset": start, "byteLength": length, "target": target});
            if target == ARRAY_BUFFER {
                view["byteStride"] = placement.stride.into();
            }
            if !free_views.remove(&user.stream) {
                return patch.push("bufferViews", view);
            }
            patch.list("bufferViews")?[user.stream] = view;
            Ok(user.stream)
        };
        for (index, target) in accessors(&user.primitive) {
            if let Some(placement) = source.draco.accessors.get(&index).filter(|_| replaced.insert(index)) {
                let view = add_view(patch, placement, target)?;
                describe(patch, index, view, placement)?;
            }
        }
        let mut indices = user.primitive.indices.map(|indices| indices.0);
        if indices.is_none() {
            let corners = &source.draco.corners[&user.stream];
            let (view, component) = (add_view(patch, corners, ELEMENT_ARRAY_BUFFER)?, Component::U32 as usize);
            let accessor =
                json!({"bufferView": view, "componentType": component, "count": corners.count, "type": "SCALAR"});
            indices = Some(patch.push("accessors", accessor)?);
        }
        let entry = &mut patch.list("meshes")?[user.mesh]["primitives"][user.number];
        entry["indices"] = indices.into();
        entry.get_mut("mode").into_iter().for_each(|mode| *mode = super::primitives::TRIANGLES.into());
        remove(&mut entry["extensions"], DRACO);
        if entry["extensions"] == json!({}) {
            remove(entry, "extensions");
        }
    }
    if kept.is_empty() {
        for list in ["extensionsUsed", "extensionsRequired"] {
            patch.edit_names(list, |names| names.retain(|name| name != DRACO))?;
        }
    }
    Ok(unpacked.len())
}

fn users(patch: &mut Patch) -> Result<Vec<User>> {
    let mut users = Vec::new();
    for (mesh, entry) in patch.list("meshes")?.iter().enumerate() {
        for (number, entry) in entry["primitives"].as_array().into_iter().flatten().enumerate() {
            let primitive = Primitive::deserialize(entry).map_err(|cause| Error::invalid(cause.to_string()))?;
            if let Some(stream) = primitive.extensions.draco.as_ref().map(|draco| draco.buffer_view.0) {
                users.push(User { mesh, number, stream, primitive });
            }
        }
    }
    Ok(users)
}

/// Each with the target of its view.
fn accessors(primitive: &Primitive) -> impl Iterator<Item = (usize, usize)> {
    let attributes = primitive.attributes.values().map(|index| (index.0, ARRAY_BUFFER));
    attributes.chain(primitive.indices.map(|index| (index.0, ELEMENT_ARRAY_BUFFER)))
}

fn bytes_of<'a>(patch: &'a Patch, placement: &Placement) -> &'a [u8] {
    &patch.binary[patch.offset_of(placement.buffer, 0)..][..placement.count * placement.stride]
}

/// Points an accessor at its decoded data. Bounds that were loose around compressed data must now be exact.
fn describe(patch: &mut Patch, index: usize, view: usize, placement: &Placement) -> Result<()> {
    let reader = patch.source.accessor(index)?;
    let component = reader.component;
    let bound = |pick: fn(f64, f64) -> f64| -> Value {
        let column = |column: usize| {
            let elements = bytes_of(patch, placement).chunks_exact(placement.stride);
            let extreme = elements.map(|element| component.decode(&element[column * component.bytes()..])).reduce(pick);
            if component == Component::F32 { json!(extreme) } else { json!(extreme.map(|number| number as i64)) }
        };
        (0..reader.width).map(column).collect()
    };
    let bounds = [("min", bound(f64::min)), ("max", bound(f64::max))];
    let accessor = &mut patch.list("accessors")?[index];
    ["byteOffset", "sparse"].into_iter().for_each(|name| remove(accessor, name));
    (accessor["bufferView"], accessor["count"]) = (view.into(), placement.count.into());
    accessor["componentType"] = (component as usize).into();
    for (name, bound) in bounds {
        if let Some(old) = accessor.get_mut(name) {
            *old = bound;
        }
    }
    Ok(())
}
