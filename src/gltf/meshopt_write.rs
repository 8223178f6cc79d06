//! Compresses again what a patch changed in a meshopt file. Nothing is quantized a second time, and
//! views that did not change keep their bytes.

use serde_json::{Value, json};

use super::accessor::{Component, overlap, width_of};
use super::meshopt::{self, ATTRIBUTES, INDICES};
use super::patch::{Patch, remove, whole};
use super::schema::MESHOPT;
use crate::base::{Error, Result, files};

pub fn repack(patch: &mut Patch) -> Result<()> {
    let source = patch.source;
    for (&index, &buffer) in &source.decoded_views {
        let (old, Some((name, packing))) = (source.buffer(buffer)?, source.root.buffer_views[index].packing()) else {
            continue;
        };
        let is_kept = patch.list("bufferViews")?.get(index).is_some_and(|view| view["extensions"][name].is_object());
        let start = patch.offset_of(buffer, 0);
        if !is_kept || patch.binary[start..][..old.len()] == *old {
            continue;
        }
        let (new, stride) = (patch.binary[start..][..old.len()].to_vec(), packing.byte_stride.0);
        let (stream, mode) = match packing.mode == ATTRIBUTES {
            true => {
                let version = meshopt::version_of(source.meshopt_stream(packing)?);
                (meshopt::encode_attributes(&new, stride, version), ATTRIBUTES)
            }
            false => (meshopt::encode_indices(&new, stride)?, INDICES),
        };
        let offset = patch.append(&stream);
        let view = &mut patch.list("bufferViews")?[index];
        let entry = &mut view["extensions"][name];
        (entry["byteOffset"], entry["byteLength"], entry["mode"]) = (offset.into(), stream.len().into(), mode.into());
        remove(entry, "filter");
        // Readers that lack the extension use this plain copy.
        if whole(&view["buffer"]) == 0 {
            let (copy, length) = (whole(&view["byteOffset"]), whole(&view["byteLength"]).min(new.len()));
            if holds_stream(patch, copy..copy + length) {
                return Err(Error::invalid(format!("buffer view {index} lies over compressed data")));
            }
            patch.binary[copy..][..length].copy_from_slice(&new[..length]);
        }
    }
    match source.decoded_views.keys().next().and_then(|&view| source.root.buffer_views[view].packing()) {
        Some((name, _)) if patch.list("buffers")?.len() > 1 => compress_added(patch, name),
        _ => Ok(()),
    }
}

fn holds_stream(patch: &Patch, bytes: std::ops::Range<usize>) -> bool {
    patch.source.root.buffer_views.iter().filter_map(|view| view.packing()).any(|(_, stream)| {
        let start = patch.offset_of(stream.buffer.0, stream.byte_offset.0);
        overlap(&bytes, &(start..start + stream.byte_length.0))
    })
}

/// Buffer 1 has no data, so every reader of the file knows the extension.
fn compress_added(patch: &mut Patch, name: &str) -> Result<()> {
    let mut strides = vec![None; patch.list("bufferViews")?.len()];
    for accessor in patch.list("accessors")?.iter().filter(|accessor| accessor["bufferView"].is_number()) {
        if let Some(stride) = strides.get_mut(whole(&accessor["bufferView"])) {
            stride.get_or_insert(element_bytes(accessor));
        }
    }
    let is_placeholder = |view: &&Value| whole(&view["buffer"]) == 1;
    let end = |view: &Value| whole(&view["byteOffset"]).saturating_add(whole(&view["byteLength"]));
    let mut placeholder_end = patch.list("bufferViews")?.iter().filter(is_placeholder).map(end).max().unwrap_or(0);
    if placeholder_end as u64 > files::MAX_BYTES {
        return Err(Error::invalid("a compressed buffer view ends past the limit of 2 GiB"));
    }
    for (index, stride) in strides.into_iter().enumerate().filter_map(|(index, stride)| Some((index, stride?))) {
        let view = patch.list("bufferViews")?[index].clone();
        let (start, length) = (whole(&view["byteOffset"]), whole(&view["byteLength"]));
        let stride = view.get("byteStride").map_or(stride, whole);
        let is_plain = MESHOPT.iter().all(|name| view["extensions"].get(name).is_none());
        if !is_plain || !patch.is_added(start) || !meshopt::is_vertex_stride(stride) || !length.is_multiple_of(stride) {
            continue;
        }
        let stream = meshopt::encode_attributes(&patch.binary[start..][..length], stride, 0);
        if stream.len() >= length {
            continue;
        }
        let (offset, place) = (patch.append(&stream), placeholder_end.next_multiple_of(4));
        let view = &mut patch.list("bufferViews")?[index];
        (view["buffer"], view["byteOffset"]) = (1.into(), place.into());
        view["extensions"][name] = json!({
            "buffer": 0,
            "byteOffset": offset,
            "byteLength": stream.len(),
            "byteStride": stride,
            "count": length / stride,
            "mode": ATTRIBUTES,
        });
        placeholder_end = place + length;
    }
    patch.list("buffers")?[1]["byteLength"] = placeholder_end.max(1).into();
    Ok(())
}

fn element_bytes(accessor: &Value) -> usize {
    let width = accessor["type"].as_str().and_then(|shape| width_of(shape).ok());
    let component = Component::from_code(whole(&accessor["componentType"])).ok();
    width.zip(component).map_or(0, |(width, component)| width * component.bytes())
}
