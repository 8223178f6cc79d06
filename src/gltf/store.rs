//! Finds the place for an accessor's new data, so that a file grows only when it must.

use serde_json::{Value, json};

use super::accessor::{Component, overlap, shape_of};
use super::patch::{Patch, remove};
use super::schema::{ARRAY_BUFFER, Root, Whole};
use crate::base::Result;

/// Names an accessor that an export gave up. It cannot be removed without renumbering the others,
/// and an unused one of another name may belong to an extension.
const SPARE: &str = "sinew spare";

/// How often the document refers to each accessor.
pub fn accessor_uses(root: &Root) -> Vec<usize> {
    let of_meshes = root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|primitive| {
        let targets = primitive.targets.iter().flat_map(|target| target.values());
        primitive.attributes.values().chain(targets).chain(&primitive.indices)
    });
    let samplers = root.animations.iter().flat_map(|animation| &animation.samplers);
    let of_clips = samplers.flat_map(|sampler| [&sampler.input, &sampler.output]);
    let of_skins = root.skins.iter().flat_map(|skin| &skin.inverse_bind_matrices);
    let mut uses = vec![0; root.accessors.len()];
    for index in of_meshes.chain(of_clips).chain(of_skins).filter(|index| index.0 < root.accessors.len()) {
        uses[index.0] += 1;
    }
    uses
}

pub struct Data<'a> {
    pub numbers: &'a [f32],
    pub component: Component,
    pub normalized: bool,
}

fn encoded(numbers: &[f32], component: Component) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(numbers.len() * component.bytes());
    numbers.iter().for_each(|&number| component.encode(number, &mut bytes));
    bytes
}

/// In a buffer view of its own, which is bound to `target` if there is one.
pub fn new_accessor(
    patch: &mut Patch,
    numbers: &[f32],
    width: usize,
    component: Component,
    target: Option<usize>,
) -> Result<usize> {
    let accessor = unlisted_accessor(patch, numbers, width, component, target)?;
    patch.push("accessors", accessor)
}

/// Like [`new_accessor`], but gives the entry, for [`supersede`] to place.
pub fn unlisted_accessor(
    patch: &mut Patch,
    numbers: &[f32],
    width: usize,
    component: Component,
    target: Option<usize>,
) -> Result<Value> {
    let view = patch.add_view(&encoded(numbers, component))?;
    if let Some(target) = target {
        patch.list("bufferViews")?[view]["target"] = target.into();
    }
    let count = numbers.len() / width;
    Ok(json!({"bufferView": view, "componentType": component as usize, "count": count, "type": shape_of(width)}))
}

/// Makes an accessor hold as many other numbers, if its bytes are its `users`' alone and of the right form.
/// Gives whether it holds them now.
pub fn overwrite(patch: &mut Patch, index: usize, data: &Data, uses: &[usize], users: usize) -> Result<bool> {
    let source = patch.source;
    let reader = source.accessor(index)?;
    let is_same_type = reader.component == data.component;
    if is_same_type && reader.stored()? == data.numbers {
        return Ok(true);
    }
    let others = (0..uses.len()).filter(|&other| other != index && uses[other] > 0);
    let mut other_places = others.filter_map(|other| source.accessor(other).ok()?.placement);
    let is_writable = is_same_type && !reader.is_sparse() && uses[index] == users && !shares_view(&source.root, index);
    let Some(place) = reader.placement.filter(|place| is_writable && !other_places.any(|other| place.overlaps(&other)))
    else {
        return Ok(false);
    };
    let start = patch.offset_of(place.buffer, place.start);
    for (vertex, element) in encoded(data.numbers, data.component).chunks_exact(place.element_bytes).enumerate() {
        patch.binary[start + vertex * place.stride..][..element.len()].copy_from_slice(element);
    }
    if reader.has_bounds() {
        set_bounds(&mut patch.list("accessors")?[index], data, reader.width);
    }
    Ok(true)
}

/// Stores an attribute of four numbers a vertex for `users` primitives: over the old bytes if they are theirs
/// alone and of the right form, else at the end of the file. Gives the accessor that now holds it.
pub fn store(patch: &mut Patch, old: Option<usize>, data: &Data, uses: &mut [usize], users: usize) -> Result<usize> {
    let old = if old.is_some() { old } else { take_spare(patch, data, uses, users)? };
    if let Some(index) = old
        && overwrite(patch, index, data, uses, users)?
    {
        return Ok(index);
    }
    let mut accessor = unlisted_accessor(patch, data.numbers, 4, data.component, Some(ARRAY_BUFFER))?;
    if data.normalized {
        accessor["normalized"] = true.into();
    }
    supersede(patch, old, accessor, uses, users)
}

/// Gives one user of an accessor these numbers: over the old ones if it is alone and they are as many, so that
/// edit after edit does not grow the file.
pub fn rewrite_floats(
    patch: &mut Patch,
    old: Option<usize>,
    numbers: &[f32],
    width: usize,
    uses: &mut [usize],
) -> Result<usize> {
    let data = Data { numbers, component: Component::F32, normalized: false };
    if let Some(old) = old {
        let reader = patch.source.accessor(old)?;
        let fits = reader.count * reader.width == numbers.len() && !reader.has_bounds();
        if fits && overwrite(patch, old, &data, uses, 1)? {
            return Ok(old);
        }
    }
    let accessor = unlisted_accessor(patch, numbers, width, Component::F32, None)?;
    supersede(patch, old, accessor, uses, 1)
}

/// Puts `accessor` in the place of `old` if nothing else uses that, or else beside it.
pub fn supersede(
    patch: &mut Patch,
    old: Option<usize>,
    mut accessor: Value,
    uses: &mut [usize],
    users: usize,
) -> Result<usize> {
    let Some(old) = old else { return patch.push("accessors", accessor) };
    let accessors = patch.list("accessors")?;
    for name in ["name", "extras"] {
        if let Some(kept) = accessors[old].get(name) {
            accessor[name] = kept.clone();
        }
    }
    uses[old] -= users;
    if uses[old] > 0 {
        return patch.push("accessors", accessor);
    }
    accessors[old] = accessor;
    Ok(old)
}

/// Whether sparse data or an image lies in the bytes of an accessor's view.
fn shares_view(root: &Root, accessor: usize) -> bool {
    let bytes = |view: Whole| {
        let view = root.buffer_views.get(view.0)?;
        Some((view.buffer, view.byte_offset.0..view.byte_offset.0.saturating_add(view.byte_length.0)))
    };
    let Some((buffer, own)) = root.accessors[accessor].buffer_view.and_then(bytes) else { return false };
    let sparse = root.accessors.iter().filter_map(|other| other.sparse.as_ref());
    let of_sparse = sparse.flat_map(|data| [data.indices.buffer_view, data.values.buffer_view]);
    let others = of_sparse.chain(root.images.iter().filter_map(|image| image.buffer_view));
    others.filter_map(bytes).any(|(its, other)| its == buffer && overlap(&own, &other))
}

fn set_bounds(accessor: &mut Value, data: &Data, width: usize) {
    for (name, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
        if let Some(bound) = accessor.get_mut(name) {
            let columns =
                (0..width).filter_map(|column| data.numbers.iter().copied().skip(column).step_by(width).reduce(pick));
            let as_stored =
                |number: f32| if data.component == Component::F32 { json!(number) } else { json!(number as i64) };
            *bound = columns.map(as_stored).collect();
        }
    }
}

/// Gives up an accessor, for a later export to use again.
pub fn release(patch: &mut Patch, accessor: usize, uses: &mut [usize], users: usize) -> Result<()> {
    uses[accessor] -= users;
    if uses[accessor] == 0 {
        patch.list("accessors")?[accessor]["name"] = SPARE.into();
    }
    Ok(())
}

fn take_spare(patch: &mut Patch, data: &Data, uses: &mut [usize], users: usize) -> Result<Option<usize>> {
    let source = patch.source;
    let fits = |index: usize| {
        source.accessor_of(index, 4).is_ok_and(|reader| {
            (reader.component, reader.is_normalized(), 4 * reader.count)
                == (data.component, data.normalized, data.numbers.len())
        })
    };
    let accessors = patch.list("accessors")?;
    let spare = (0..uses.len()).find(|&index| uses[index] == 0 && accessors[index]["name"] == SPARE && fits(index));
    if let Some(index) = spare {
        remove(&mut accessors[index], "name");
        uses[index] = users;
    }
    Ok(spare)
}
