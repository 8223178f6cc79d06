//! Reads one primitive's vertices and triangles, as the file stores them.

use glam::{Vec2, Vec3};

use super::Source;
use super::accessor::{Component, Reader};
use super::schema::{Primitive, is_skinning};
use super::weight_sets::{WeightSet, counts};
use crate::base::{Context, Error, Groups, Result, names};
use crate::skeleton::Skin;
use crate::surface::MorphOffset;
use crate::weights::{Influence, Row, row};

pub const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

/// A primitive's vertices in the mesh's own space.
pub struct Vertices {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colours: Vec<[u8; 4]>,
    pub rows: Groups<Influence>,
    /// With channels counted from the mesh's first target.
    pub morphs: Groups<MorphOffset>,
    pub quantization_step: f32,
    pub with_bad_weights: Vec<usize>,
}

/// Points and lines are kept in the file, and neither shown nor painted.
pub fn has_triangles(primitive: &Primitive) -> bool {
    primitive.attribute("POSITION").is_some() && primitive.mode.is_none_or(|mode| mode.0 >= TRIANGLES)
}

pub fn vertex_count(source: &Source, primitive: &Primitive) -> Result<usize> {
    let count = |index| source.accessor_of(index, 3).map(|reader| reader.count).at(|| "POSITION");
    primitive.attribute("POSITION").map_or(Ok(0), count)
}

/// Finds what is wrong with a primitive's accessors, without decoding any.
pub fn check(source: &Source, primitive: &Primitive, is_skinned: bool) -> Result<()> {
    let count = vertex_count(source, primitive)?;
    let Some(position) = primitive.attribute("POSITION").map(|index| source.accessor(index)).transpose()? else {
        return Ok(());
    };
    if position.placement.is_none() && !position.is_sparse() {
        let required = source.root.extensions_required.iter().map(String::as_str);
        let hint = (required.len() > 0).then(|| format!("; the file requires {}", names::some_of(required)));
        return Err(Error::invalid(format!("its POSITION has no data{}", hint.unwrap_or_default())));
    }
    if let Some(indices) = primitive.indices {
        source.accessor_of(indices.0, 1).at(|| "indices")?;
    }
    let is_read = |name: &str| name == "NORMAL" || is_skinned && is_skinning(name);
    let mut read = primitive.attributes.iter().filter(|(name, _)| is_read(name));
    read.try_for_each(|(name, index)| source.per_vertex(index.0, None, count).map(drop).at(|| name))
}

pub fn triangles(source: &Source, primitive: &Primitive) -> Result<Vec<[u32; 3]>> {
    let vertices = vertex_count(source, primitive)?;
    let corners = match primitive.indices {
        Some(index) => source.accessor_of(index.0, 1).and_then(|reader| reader.indices()).at(|| "indices")?,
        None => match primitive.extensions.draco.as_ref().and_then(|it| source.draco.corners.get(&it.buffer_view.0)) {
            Some(corners) => {
                source.buffer(corners.buffer)?.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
            }
            None => (0..vertices as u32).collect(),
        },
    };
    if let Some(at) = corners.iter().position(|&vertex| vertex as usize >= vertices) {
        return Err(Error::invalid(format!("index {at} names vertex {} of {vertices}", corners[at])));
    }
    let strip = |(number, three): (usize, &[u32])| [three[0], three[1 + number % 2], three[2 - number % 2]];
    match primitive.mode.map_or(TRIANGLES, |mode| mode.0) {
        TRIANGLES => Ok(corners.as_chunks().0.to_vec()),
        TRIANGLE_STRIP => Ok(corners.windows(3).enumerate().map(strip).collect()),
        TRIANGLE_FAN => Ok(corners.windows(2).skip(1).map(|two| [two[0], two[1], corners[0]]).collect()),
        mode => Err(Error::invalid(format!("{mode} is not a primitive mode"))),
    }
}

/// Reads the vertices, and adds their weights to the load on `skin`.
pub fn vertices(source: &Source, primitive: &Primitive, uv_set: u64, skin: Option<&mut Skin>) -> Result<Vertices> {
    let count = vertex_count(source, primitive)?;
    let open = |name: &str, width: Option<usize>| {
        let reader = primitive.attribute(name).map(|index| source.per_vertex(index, width, count));
        reader.transpose().at(|| name.to_owned())
    };
    let floats = |name: &str, width: usize| {
        open(name, Some(width))?.map_or(Ok(Vec::new()), |reader| reader.floats().at(|| name.to_owned()))
    };
    let (mut positions, mut quantization_step) = (Vec::new(), 0.0);
    if let Some(reader) = open("POSITION", Some(3))? {
        positions = vectors(&reader.finite_floats().at(|| "POSITION")?);
        if reader.component != Component::F32 {
            quantization_step = if reader.is_normalized() { 1.0 / reader.component.unit() as f32 } else { 1.0 };
        }
    }
    let (rows, with_bad_weights) = match skin {
        Some(skin) => rows(source, primitive, count, skin)?,
        None => (Groups::collect(count, std::iter::empty()), Vec::new()),
    };
    Ok(Vertices {
        positions,
        normals: vectors(&floats("NORMAL", 3)?),
        uvs: floats(&format!("TEXCOORD_{uv_set}"), 2)?.chunks_exact(2).map(Vec2::from_slice).collect(),
        colours: open("COLOR_0", None)?.map_or(Ok(Vec::new()), |reader| colours(&reader).at(|| "COLOR_0"))?,
        rows,
        morphs: morphs(source, primitive, count)?,
        quantization_step,
        with_bad_weights,
    })
}

fn vectors(numbers: &[f32]) -> Vec<Vec3> {
    numbers.chunks_exact(3).map(Vec3::from_slice).collect()
}

fn colours(reader: &Reader) -> Result<Vec<[u8; 4]>> {
    let to_bytes =
        |colour: &[f32]| [0, 1, 2, 3].map(|channel| (colour.get(channel).unwrap_or(&1.0) * 255.0).round() as u8);
    Ok(reader.floats()?.chunks_exact(reader.width).map(to_bytes).collect())
}

fn morphs(source: &Source, primitive: &Primitive, count: usize) -> Result<Groups<MorphOffset>> {
    let mut moved = Vec::new();
    for (channel, target) in primitive.targets.iter().enumerate() {
        let Some(index) = target.get("POSITION") else { continue };
        let offsets = source.per_vertex(index.0, Some(3), count).and_then(|reader| reader.nonzero_vectors());
        let morph = |(vertex, offset)| (vertex, MorphOffset { channel: channel as u32, offset });
        moved.extend(offsets.at(|| format!("morph target {channel}"))?.into_iter().map(morph));
    }
    Ok(Groups::collect(count, moved.iter().copied()))
}

fn rows(
    source: &Source,
    primitive: &Primitive,
    count: usize,
    skin: &mut Skin,
) -> Result<(Groups<Influence>, Vec<usize>)> {
    let sets = WeightSet::read_all(source, primitive, count)?;
    let (mut rows, mut with_bad_weights) = (Groups::default(), Vec::new());
    let mut weights = Row::new();
    for vertex in 0..count {
        weights.clear();
        let mut is_bad = false;
        for (slot, weight) in sets.iter().flat_map(|set| set.entries(vertex)) {
            if !counts(weight) {
                is_bad |= weight != 0.0;
                continue;
            }
            let Some(&joint) = skin.joints.get(slot as usize).filter(|_| slot >= 0.0) else {
                return Err(Error::invalid(format!("vertex {vertex}: joint {slot} of {}", skin.joints.len())));
            };
            skin.load[slot as usize] += weight.min(1.0);
            row::add(&mut weights, joint, weight);
        }
        with_bad_weights.extend(is_bad.then_some(vertex));
        rows.push(&weights);
    }
    Ok((rows, with_bad_weights))
}
