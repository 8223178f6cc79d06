//! Per-point data as a project stores it: by the source's own vertex numbers, so that no change
//! to welding or sorting can spoil it.
//!
//! All numbers are 32 bits, little-endian. A block is `mesh, primitive, count`, then `count` records
//! that each start with a vertex number.

use std::collections::BTreeMap;

use crate::base::{Context, Error, JointId, PointId, Result};
use crate::surface::{Joins, Parted, Surface, VertexId};
use crate::weights::{Field, Row, WeightTable, row};

/// The rows that differ from `bare`: after the vertex, a count and that many `joint, weight`.
pub fn encode_rows(surface: &Surface, rows: &WeightTable, bare: &WeightTable) -> Vec<u8> {
    encode(surface, rows.points_apart_from(bare), |point, words| {
        words.push(rows.row(point).len() as u32);
        words.extend(rows.row(point).iter().flat_map(|entry| [entry.joint.0, entry.weight.to_bits()]));
    })
}

/// The values that are not zero: after the vertex, the value.
pub fn encode_field(surface: &Surface, field: &Field) -> Vec<u8> {
    encode(surface, field.table().filled_points(), |point, words| words.push(field.get(point).to_bits()))
}

/// After the vertex, the number of its group.
pub fn encode_joins(surface: &Surface, joins: &Joins) -> Vec<u8> {
    encode(surface, joins.groups().iter().flatten().copied(), |point, words| words.push(joins.group(point)[0].0))
}

/// After the vertex, its label.
pub fn encode_parted(parted: &Parted) -> Vec<u8> {
    let vertices: Vec<(&VertexId, &u32)> = parted.iter().collect();
    let mut words = Vec::new();
    for block in vertices.chunk_by(|a, b| (a.0.mesh, a.0.primitive) == (b.0.mesh, b.0.primitive)) {
        words.extend([block[0].0.mesh, block[0].0.primitive, block.len()].map(|number| number as u32));
        words.extend(block.iter().flat_map(|(vertex, label)| [vertex.index as u32, **label]));
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn encode(
    surface: &Surface,
    points: impl Iterator<Item = PointId>,
    record: impl Fn(PointId, &mut Vec<u32>),
) -> Vec<u8> {
    let mut is_stored = vec![false; surface.point_count()];
    points.for_each(|point| is_stored[point.index()] = true);
    let mut words = Vec::new();
    for part in surface.pool_owners() {
        let stored = surface.pools[part.pool].points.iter().zip(0..).filter(|(point, _)| is_stored[point.index()]);
        words.extend([part.mesh as u32, part.primitive as u32, stored.clone().count() as u32]);
        for (&point, vertex) in stored {
            words.push(vertex);
            record(point, &mut words);
        }
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

pub struct Words<'a>(pub &'a [u8]);

impl Words<'_> {
    pub fn next(&mut self) -> Result<u32> {
        let (word, rest) =
            self.0.split_first_chunk().ok_or_else(|| Error::invalid("it ends in the middle of a record"))?;
        self.0 = rest;
        Ok(u32::from_le_bytes(*word))
    }

    fn share(&mut self, most: f32) -> Result<f32> {
        let value = f32::from_bits(self.next()?);
        if (0.0..=most).contains(&value) { Ok(value) } else { Err(Error::invalid(format!("{value} is not a weight"))) }
    }
}

/// Stored rows over `bare`. No row may add up to more than `most`.
pub fn decode_rows(
    bytes: &[u8],
    surface: &Surface,
    mut bare: WeightTable,
    most: f32,
    joint: impl Fn(u32) -> Result<JointId>,
) -> Result<WeightTable> {
    let rows = decode(bytes, surface, |point, words| {
        let mut weights = Row::new();
        for _ in 0..words.next()? {
            let id = words.next()?;
            let joint = Some(joint(id)?).filter(|&joint| surface.binding_at(point).slot_of(joint).is_some());
            row::add(
                &mut weights,
                joint.ok_or_else(|| Error::invalid(format!("its skin cannot take joint {id}")))?,
                words.share(most)?,
            );
        }
        let sum = row::sum(&weights);
        if sum <= most { Ok(weights) } else { Err(Error::invalid(format!("its weights add up to {sum}"))) }
    })?;
    bare.set_rows(&rows);
    Ok(bare)
}

pub fn decode_field(bytes: &[u8], surface: &Surface) -> Result<Field> {
    let mut field = Field::zeros(surface.point_count());
    field.set(&decode(bytes, surface, |_, words| words.share(1.0))?);
    Ok(field)
}

pub fn decode_joins(bytes: &[u8], surface: &Surface) -> Result<Joins> {
    let mut groups = BTreeMap::<u32, Vec<PointId>>::new();
    decode(bytes, surface, |_, words| words.next())?
        .into_iter()
        .for_each(|(point, group)| groups.entry(group).or_default().push(point));
    Ok(Joins::new(groups.into_values()))
}

/// It decides the points, so it is read before there is a surface.
pub fn decode_parted(bytes: &[u8]) -> Result<Parted> {
    let (mut words, mut parted) = (Words(bytes), Parted::new());
    while !words.0.is_empty() {
        let (mesh, primitive) = (words.next()? as usize, words.next()? as usize);
        for _ in 0..words.next()? {
            parted.insert(VertexId { mesh, primitive, index: words.next()? as usize }, words.next()?);
        }
    }
    Ok(parted)
}

fn decode<T>(
    bytes: &[u8],
    surface: &Surface,
    record: impl Fn(PointId, &mut Words) -> Result<T>,
) -> Result<Vec<(PointId, T)>> {
    let (mut words, mut records) = (Words(bytes), BTreeMap::new());
    while !words.0.is_empty() {
        let (mesh, primitive) = (words.next()? as usize, words.next()? as usize);
        let points = surface.points_of(mesh, primitive)?;
        for _ in 0..words.next()? {
            let vertex = words.next()? as usize;
            let point =
                points.get(vertex).copied().ok_or_else(|| Error::invalid(format!("there are only {}", points.len())));
            let read = point.and_then(|point| Ok((point, record(point, &mut words)?)));
            let (point, value) = read.at(|| format!("mesh {mesh}, primitive {primitive}, vertex {vertex}"))?;
            records.entry(point).or_insert(value);
        }
    }
    Ok(records.into_iter().collect())
}
