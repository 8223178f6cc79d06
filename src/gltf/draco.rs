//! Decodes Draco primitives, so that their accessors read like any others.

use std::panic::{AssertUnwindSafe, catch_unwind};

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex};
use indexmap::IndexMap;

use super::accessor::{Component, Placement, width_of};
use super::schema::{self, DracoPrimitive, Primitive, Whole, label};
use super::source::Buffer;
use super::{Source, primitives};
use crate::base::{Context, Error, Result, files};

/// Some exporters state the counts from before compression, which splits vertices at seams.
const MOST_GROWTH: u64 = 4;
/// Quantization leaves a vertex's weights this near to a sum of 1. Further off, they were wrong before it.
const ROUNDED_SUM: f64 = 0.05;

/// Where the decoded data lies.
#[derive(Debug, Default)]
pub struct Decoded {
    pub accessors: IndexMap<usize, Placement>,
    /// The corners of each stream's triangles, as 32-bit numbers, by the stream's buffer view.
    pub corners: IndexMap<usize, Placement>,
}

pub fn decode_all(source: &mut Source) -> Result<()> {
    let mut is_used = vec![false; source.root.meshes.len()];
    for mesh in source.root.nodes.iter().filter_map(|node| node.mesh) {
        is_used.get_mut(mesh.0).into_iter().for_each(|used| *used = true);
    }
    let mut users = IndexMap::<usize, Vec<(usize, usize)>>::new();
    for (index, mesh) in source.root.meshes.iter().enumerate().filter(|(index, _)| is_used[*index]) {
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            if let Some(draco) = primitive.extensions.draco.as_ref().filter(|_| primitives::has_triangles(primitive)) {
                users.entry(draco.buffer_view.0).or_default().push((index, number));
            }
        }
    }
    let mut allowance = files::MAX_BYTES;
    for (view, users) in users {
        let mut decoded = None;
        for (mesh, number) in users {
            let primitive = source.root.meshes[mesh].primitives[number].clone();
            let place = format!("{}, primitive {number}", label("mesh", mesh, &source.root.meshes[mesh].name));
            let geometry = match &decoded {
                Some(geometry) => geometry,
                None => decoded.insert(decode(source, view, &primitive).at(|| &place)?),
            };
            fill(source, &primitive, geometry, &mut allowance).at(|| &place)?;
            // Whatever went in, a list of triangles comes out.
            source.root.meshes[mesh].primitives[number].mode = None;
        }
    }
    Ok(())
}

/// The primitive's accessors, whose counts are within the limits, say how much the stream may give.
fn decode(source: &Source, view: usize, primitive: &Primitive) -> Result<Mesh> {
    let count = |index: usize| source.accessor_entry(index).map(|accessor| accessor.count.0 as u64);
    let vertices = primitive.attribute("POSITION").map_or(Ok(0), count)?;
    let corners = primitive.indices.map_or(Ok(3 * vertices), |indices| count(indices.0))?;
    let points = MOST_GROWTH * vertices + 1024;
    let limits = DecodeLimits::default()
        .with_max_points(points)
        .with_max_faces(corners + 1024)
        .with_max_decoded_bytes((points * 16 * (primitive.attributes.len() as u64 + 4)).min(files::MAX_BYTES));
    let (mut buffer, mut mesh) = (DecoderBuffer::new(source.view(view)?).with_limits(limits), Mesh::new());
    let damaged = |cause: &dyn std::fmt::Display| Error::invalid(format!("its Draco data is damaged: {cause}"));
    catch_unwind(AssertUnwindSafe(|| MeshDecoder::new().decode(&mut buffer, &mut mesh)))
        .map_err(|_| damaged(&"the decoder gave up"))?
        .map_err(|cause| damaged(&cause))?;
    if mesh.num_points() as u64 > points {
        return Err(damaged(&format!("it has {} vertices, and POSITION has {vertices}", mesh.num_points())));
    }
    Ok(mesh)
}

fn fill(source: &mut Source, primitive: &Primitive, mesh: &Mesh, allowance: &mut u64) -> Result<()> {
    let Some(DracoPrimitive { buffer_view, attributes }) = &primitive.extensions.draco else { return Ok(()) };
    let mut values = IndexMap::<&str, (usize, Vec<f64>)>::new();
    for (name, id) in attributes {
        let Some(index) = primitive.attribute(name) else { continue };
        let missing = || Error::invalid(format!("its Draco data has no attribute {} for {name}", id.0));
        let attribute = u32::try_from(id.0).ok().and_then(|id| mesh.attribute_by_unique_id(id)).ok_or_else(missing)?;
        let accessor = source.accessor_entry(index)?;
        let too_large = || Error::unsupported("its meshes would decode to over the limit of 2 GiB");
        *allowance = allowance.checked_sub(16 * mesh.num_points() as u64).ok_or_else(too_large)?;
        values.insert(name, (index, numbers(attribute, mesh.num_points(), accessor).at(|| name)?));
    }
    let is_float = |index: usize| source.root.accessors[index].component_type.0 == Component::F32 as usize;
    let lossy: Vec<&str> = values.iter().filter(|(_, (index, _))| is_float(*index)).map(|(name, _)| *name).collect();
    undo_rounding(&mut values, &lossy, mesh.num_points());
    for (name, (index, numbers)) in values {
        put(source, index, &numbers, 4).at(|| name)?;
    }
    let corners: Vec<f64> = mesh.faces().iter().flatten().map(|point| point.0.into()).collect();
    if !source.draco.corners.contains_key(&buffer_view.0) {
        let placement = add_buffer(source, pack(&corners, Component::U32, 1, 4), 4, 4);
        source.draco.corners.insert(buffer_view.0, placement);
    }
    let Some(Whole(index)) = primitive.indices else { return Ok(()) };
    // The largest number of a type is not an index.
    if mesh.num_points() as f64 > Component::from_code(source.accessor_entry(index)?.component_type.0)?.unit() {
        source.root.accessors[index].component_type = Whole(Component::U32 as usize);
    }
    if source.root.accessors[index].shape != "SCALAR" {
        return Err(Error::invalid(format!("indices: accessor {index} is not SCALAR")));
    }
    put(source, index, &corners, 1).at(|| "indices")
}

/// An attribute's numbers as the accessor would store them.
fn numbers(attribute: &PointAttribute, points: usize, accessor: &schema::Accessor) -> Result<Vec<f64>> {
    let (width, wanted) = (width_of(&accessor.shape)?, Component::from_code(accessor.component_type.0)?);
    if usize::from(attribute.num_components()) != width || width > 4 {
        let found = attribute.num_components();
        return Err(Error::invalid(format!("it is {}, and its Draco data has {found} numbers each", accessor.shape)));
    }
    let stored = match attribute.data_type() {
        DataType::Int8 => Component::I8,
        DataType::Uint8 => Component::U8,
        DataType::Int16 => Component::I16,
        DataType::Uint16 => Component::U16,
        DataType::Int32 | DataType::Uint32 => Component::U32,
        DataType::Float32 => Component::F32,
        other => return Err(Error::unsupported(format!("its Draco data is of type {other:?}"))),
    };
    let convert = |number: f64| match (stored == Component::F32, wanted == Component::F32) {
        (true, false) if accessor.normalized => (number * wanted.unit()).round(),
        (true, false) => number.round(),
        (false, true) if attribute.normalized() => number / stored.unit(),
        _ => number,
    };
    let (bytes, stride) = (attribute.buffer().data(), attribute.byte_stride() as usize);
    let mut numbers = Vec::with_capacity(points * width);
    for point in 0..points as u32 {
        let start = stride.saturating_mul(attribute.mapped_index(PointIndex(point)).0 as usize);
        let element = bytes.get(start..).and_then(|rest| rest.get(..width * stored.bytes()));
        let element = element.ok_or_else(|| Error::invalid(format!("its Draco data lacks vertex {point}")))?;
        numbers.extend(element.chunks_exact(stored.bytes()).map(|field| convert(stored.decode(field))));
    }
    Ok(numbers)
}

/// Draco rounds floats to a few bits, and glTF's rules for weights, directions and colours are tighter than that.
fn undo_rounding(values: &mut IndexMap<&str, (usize, Vec<f64>)>, lossy: &[&str], points: usize) {
    let (mut sums, mut weight_sets) = (vec![0.0; points], Vec::new());
    for &name in lossy {
        let numbers = &mut values[name].1;
        let width = numbers.len() / points.max(1);
        if name.starts_with("WEIGHTS_") && width == 4 {
            numbers.iter_mut().filter(|weight| (-ROUNDED_SUM..0.0).contains(*weight)).for_each(|weight| *weight = 0.0);
            sums.iter_mut().zip(numbers.chunks(4)).for_each(|(sum, four)| *sum += four.iter().sum::<f64>());
            weight_sets.push(name);
        } else if name.starts_with("COLOR_") {
            numbers.iter_mut().for_each(|number| *number = number.clamp(0.0, 1.0));
        } else if matches!((name, width), ("NORMAL", 3) | ("TANGENT", 4)) {
            for element in numbers.chunks_exact_mut(width) {
                glam::DVec3::from_slice(element).normalize_or_zero().write_to_slice(element);
                element[3..].iter_mut().for_each(|handedness| *handedness = handedness.signum());
            }
        }
    }
    for name in weight_sets {
        for (four, sum) in values[name].1.chunks_exact_mut(4).zip(&sums) {
            four.iter_mut().filter(|_| (sum - 1.0).abs() < ROUNDED_SUM).for_each(|weight| *weight /= sum);
        }
        let is_zero: Vec<bool> = values[name].1.iter().map(|&weight| weight == 0.0).collect();
        let joints = values.get_mut(name.replace("WEIGHTS", "JOINTS").as_str()).into_iter().flat_map(|set| &mut set.1);
        joints.zip(is_zero).filter(|entry| entry.1).for_each(|entry| *entry.0 = 0.0);
    }
}

/// Makes `numbers` the accessor's content, with each element starting at a multiple of `alignment`.
fn put(source: &mut Source, index: usize, numbers: &[f64], alignment: usize) -> Result<()> {
    let accessor = &mut source.root.accessors[index];
    let (component, width) = (Component::from_code(accessor.component_type.0)?, width_of(&accessor.shape)?);
    let stride = (width * component.bytes()).next_multiple_of(alignment);
    (accessor.count, accessor.sparse) = (Whole(numbers.len() / width), None);
    let bytes = pack(numbers, component, width, stride);
    if let Some(known) = source.draco.accessors.get(&index) {
        let differs = || Error::invalid(format!("accessor {index} is given two different contents by Draco data"));
        return (source.buffer(known.buffer)? == bytes).then_some(()).ok_or_else(differs);
    }
    let placement = add_buffer(source, bytes, width * component.bytes(), stride);
    source.draco.accessors.insert(index, placement);
    Ok(())
}

fn pack(numbers: &[f64], component: Component, width: usize, stride: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(numbers.len() / width * stride);
    for (element, count) in numbers.chunks_exact(width).zip(1..) {
        for &number in element {
            match component {
                Component::U32 => bytes.extend((number as u32).to_le_bytes()),
                _ => component.encode(number as f32, &mut bytes),
            }
        }
        bytes.resize(count * stride, 0);
    }
    bytes
}

fn add_buffer(source: &mut Source, bytes: Vec<u8>, element_bytes: usize, stride: usize) -> Placement {
    let placement =
        Placement { buffer: source.buffers.len(), start: 0, stride, element_bytes, count: bytes.len() / stride };
    source.buffers.push(Buffer::Decoded(bytes));
    placement
}
