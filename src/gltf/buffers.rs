//! Makes the buffers of a patched file one.

use std::ops::Range;

use serde_json::{Value, json};

use super::patch::{Patch, remove, whole};
use super::schema::{MESHOPT, MeshoptView};
use super::source::Buffer;
use crate::base::Result;

/// Points every view at buffer 0, which is [`Patch::binary`]. The buffers that only stand in for
/// meshopt data come after it.
pub fn join(patch: &mut Patch) -> Result<()> {
    let (source, root) = (patch.source, &patch.source.root);
    let is_absent = |buffer: &usize| matches!(source.buffers.get(*buffer), Some(Buffer::Absent));
    let (absent, present): (Vec<usize>, Vec<usize>) = (0..root.buffers.len()).partition(is_absent);
    if source.buffers.len() < 2 && absent.is_empty() {
        return Ok(());
    }
    for (index, view) in root.buffer_views.iter().enumerate() {
        let place = match absent.binary_search(&view.buffer.0) {
            Ok(number) => (1 + number, view.byte_offset.0),
            Err(_) => source.stored_view(index).map(|_| (0, patch.offset_of(view.buffer.0, view.byte_offset.0)))?,
        };
        if place != (view.buffer.0, view.byte_offset.0) {
            set_place(&mut patch.list("bufferViews")?[index], place);
        }
        if let Some((name, MeshoptView { buffer, byte_offset, .. })) = view.packing() {
            let place = (0, patch.offset_of(buffer.0, byte_offset.0));
            set_place(&mut patch.list("bufferViews")?[index]["extensions"][name], place);
        }
    }
    let old = std::mem::take(patch.list("buffers")?);
    let mut first = present.first().map_or(json!({}), |&buffer| old[buffer].clone());
    if let Some(extensions) = first.get_mut("extensions") {
        MESHOPT.into_iter().for_each(|name| remove(extensions, name));
    }
    *patch.list("buffers")? = std::iter::once(first).chain(absent.iter().map(|&buffer| old[buffer].clone())).collect();
    patch.list("buffers")?.iter_mut().for_each(|buffer| remove(buffer, "uri"));
    // The plain copy that other readers would fall back on was not found.
    let packing = root.buffer_views.iter().find_map(|view| view.packing()).filter(|_| !absent.is_empty());
    match packing.filter(|(name, _)| root.extensions_required.iter().all(|required| required != name)) {
        Some((name, _)) => patch.edit_names("extensionsRequired", |names| names.push(name.into())),
        None => Ok(()),
    }
}

fn set_place(view: &mut Value, (buffer, offset): (usize, usize)) {
    (view["buffer"], view["byteOffset"]) = (buffer.into(), offset.into());
}

/// Drops the bytes that no view holds: decoded data, and streams that were replaced.
pub fn compact(patch: &mut Patch) -> Result<()> {
    let old = std::mem::take(&mut patch.binary);
    let mut views = std::mem::take(patch.list("bufferViews")?);
    let mut held = Vec::new();
    each_place(&mut views, |place| held.push(range_of(place)));
    held.sort_by_key(|range| range.start);
    // Stretches of the old bytes, and where each now starts. Offsets keep their alignment.
    let mut moves: Vec<(Range<usize>, usize)> = Vec::new();
    for range in held {
        let start = range.start - range.start % 4;
        match moves.last_mut() {
            Some((last, _)) if start <= last.end => last.end = last.end.max(range.end),
            _ => moves.push((start..range.end, 0)),
        }
    }
    for (range, start) in &mut moves {
        *start = patch.append(old.get(range.clone()).unwrap_or_default());
    }
    each_place(&mut views, |place| {
        let offset = range_of(place).start;
        let (range, start) = &moves[moves.partition_point(|(range, _)| range.start <= offset) - 1];
        place["byteOffset"] = (start + offset - range.start).into();
    });
    *patch.list("bufferViews")? = views;
    Ok(())
}

/// Visits the views and the meshopt streams that lie in buffer 0.
fn each_place(views: &mut [Value], mut visit: impl FnMut(&mut Value)) {
    for view in views {
        if whole(&view["buffer"]) == 0 {
            visit(view);
        }
        let extensions = view.get_mut("extensions").and_then(Value::as_object_mut).into_iter().flatten();
        extensions
            .filter(|(name, stream)| MESHOPT.contains(&name.as_str()) && stream.is_object())
            .for_each(|(_, stream)| visit(stream));
    }
}

fn range_of(place: &Value) -> Range<usize> {
    let start = whole(&place["byteOffset"]);
    start..start.saturating_add(whole(&place["byteLength"]))
}
