//! Writes changed rows into a file's `JOINTS_n` and `WEIGHTS_n`.

use super::Source;
use super::accessor::Component;
use super::extend_skin::extend_skin;
use super::patch::{Patch, remove};
use super::quantize::quantize;
use super::schema::{Primitive, Root, item};
use super::store::{accessor_uses, release, store};
use super::weight_sets::{WeightSet, counts, put, unify_weight_types};
use crate::base::{Error, NodeId, PointId, Result};
use crate::surface::{Binding, Character};
use crate::weights::{WeightTable, row};

/// Primitives that have the same weight accessors, and need the same new content in them.
pub struct Group<'a> {
    /// Mesh and primitive.
    primitives: Vec<(usize, usize)>,
    accessors: Vec<[usize; 2]>,
    points: &'a [PointId],
    binding: &'a Binding,
    skin: usize,
    pub changed: Vec<usize>,
}

/// The groups in which `weights` differ from the file's, or which have `rewritten` points.
pub fn changed_groups<'a>(
    source: &Source,
    character: &'a Character,
    weights: &WeightTable,
    rewritten: &[PointId],
) -> Result<Vec<Group<'a>>> {
    let surface = &character.surface;
    let mut is_changed = vec![false; surface.point_count()];
    weights
        .points_apart_from(&character.weights)
        .chain(rewritten.iter().copied())
        .for_each(|point| is_changed[point.index()] = true);
    let mut groups: Vec<Group> = Vec::new();
    for part in &surface.parts {
        let pool = &surface.pools[part.pool];
        let binding = &surface.bindings[pool.binding];
        let Some(skin) = binding.skin else { continue };
        let place = (part.mesh, part.primitive);
        let accessors = primitive(&source.root, place).weight_sets()?;
        let is_same =
            |group: &&mut Group| group.accessors == accessors && group.skin == skin && group.points == pool.points;
        if let Some(group) = groups.iter_mut().find(is_same) {
            group.primitives.extend((!group.primitives.contains(&place)).then_some(place));
            continue;
        }
        // Only a vertex that no triangle uses can have been welded to a joint that its skin cannot take.
        let fits = |point: PointId| weights.row(point).iter().all(|entry| binding.slot_of(entry.joint).is_some());
        let changed = (0..pool.points.len())
            .filter(|&vertex| is_changed[pool.points[vertex].index()] && fits(pool.points[vertex]));
        groups.push(Group {
            primitives: vec![place],
            accessors,
            points: &pool.points,
            binding,
            skin,
            changed: changed.collect(),
        });
    }
    groups.retain(|group| !group.changed.is_empty());
    Ok(groups)
}

/// `limit` decides whether a set of four that has become empty is dropped.
pub fn write(
    patch: &mut Patch,
    character: &Character,
    groups: &[Group],
    weights: &WeightTable,
    limit: usize,
) -> Result<()> {
    let source = patch.source;
    let mut uses = accessor_uses(&source.root);
    let mut added: Vec<Vec<(&Binding, usize)>> = vec![Vec::new(); source.root.skins.len()];
    for group in groups {
        let own_slots = source.root.skins[group.skin].joints.len();
        let added = &mut added[group.skin];
        let mut file_slot = |slot: usize| {
            if slot <= own_slots {
                return slot - 1;
            }
            own_slots
                + added.iter().position(|&(_, known)| known == slot).unwrap_or_else(|| {
                    added.push((group.binding, slot));
                    added.len() - 1
                })
        };
        let rows: Vec<Vec<(f32, f32)>> = (group.changed.iter())
            .map(|&vertex| {
                let ranked = row::ranked(weights.row(group.points[vertex]));
                let slots = ranked.iter().filter_map(|entry| Some((group.binding.slot_of(entry.joint)?, entry.weight)));
                slots.map(|(slot, weight)| (file_slot(slot) as f32, weight)).collect()
            })
            .collect();
        let mut sets = WeightSet::read_all(source, primitive(&source.root, group.primitives[0]), group.points.len())?;
        let needed = group.points.iter().map(|&point| weights.row(point).len().div_ceil(4)).max().unwrap_or(0).max(1);
        fit_sets(&mut sets, needed, limit.div_ceil(4), group.points.len());
        for (&vertex, row) in group.changed.iter().zip(&rows) {
            let fractions: Vec<f32> = row.iter().map(|entry| entry.1).collect();
            let stored = quantize(&fractions, sets[0].weight_type);
            put(&mut sets, vertex, row.iter().map(|entry| entry.0).zip(stored));
        }
        store_sets(patch, group, &sets, &mut uses)?;
    }
    for (skin, slots) in added.iter().enumerate().filter(|(_, slots)| !slots.is_empty()) {
        extend_skin(patch, character, skin, slots, &mut uses)?;
    }
    Ok(())
}

/// Checks that a file that was just written holds `weights`, joint by joint.
pub fn verify(written: &Source, groups: &[Group], weights: &WeightTable) -> Result<()> {
    for group in groups {
        let nodes = &item(&written.root.skins, "skin", group.skin)?.joints;
        for &place in &group.primitives {
            let sets = WeightSet::read_all(written, primitive(&written.root, place), group.points.len())?;
            let step = |set: &WeightSet| {
                if set.weight_type == Component::F32 { 1e-5 } else { 1.01 / set.weight_type.unit() as f32 }
            };
            let tolerance = sets.iter().map(step).fold(0.0, f32::max);
            let holds = |vertex: usize| {
                weights.row(group.points[vertex]).iter().all(|meant| {
                    let node = group.binding.slot_of(meant.joint).and_then(|slot| group.binding.slots[slot].node);
                    let on_node =
                        |&(slot, _): &(f32, f32)| nodes.get(slot as usize).map(|node| NodeId::new(node.0)) == node;
                    let found: f32 =
                        sets.iter().flat_map(|set| set.entries(vertex)).filter(on_node).map(|entry| entry.1).sum();
                    (found - meant.weight).abs() <= tolerance
                })
            };
            if let Some(vertex) = group.changed.iter().find(|&&vertex| !holds(vertex)) {
                return Err(Error::invalid(format!(
                    "mesh {}, vertex {vertex} did not read back as it was written",
                    place.0
                )));
            }
        }
    }
    Ok(())
}

fn primitive(root: &Root, (mesh, number): (usize, usize)) -> &Primitive {
    &root.meshes[mesh].primitives[number]
}

/// Brings the sets to one weight type and to a number between `needed` and `allowed`.
fn fit_sets(sets: &mut Vec<WeightSet>, needed: usize, allowed: usize, vertices: usize) {
    unify_weight_types(sets, vertices);
    let (slot_type, weight_type) =
        sets.first().map_or((Component::U8, Component::F32), |set| (set.slot_type, set.weight_type));
    let kept = sets.len().min(allowed).max(needed);
    for vertex in 0..vertices {
        let stored = |set: &WeightSet| set.stored(vertex);
        if sets.iter().skip(kept).flat_map(stored).any(|(_, weight)| counts(weight)) {
            let mut entries: Vec<(f32, f32)> = Vec::new();
            for (slot, weight) in sets.iter().flat_map(stored).filter(|&(_, weight)| counts(weight)) {
                match entries.iter_mut().find(|entry| entry.0 == slot) {
                    Some(entry) => entry.1 += weight,
                    None => entries.push((slot, weight)),
                }
            }
            put(sets, vertex, entries.into_iter());
        }
    }
    let zeros = || vec![0.0; 4 * vertices];
    sets.resize_with(kept, || WeightSet { slots: zeros(), weights: zeros(), slot_type, weight_type });
}

fn store_sets(patch: &mut Patch, group: &Group, sets: &[WeightSet], uses: &mut [usize]) -> Result<()> {
    for number in 0..sets.len().max(group.accessors.len()) {
        for (column, name) in [format!("JOINTS_{number}"), format!("WEIGHTS_{number}")].iter().enumerate() {
            let old = group.accessors.get(number).map(|pair| pair[column]);
            let new = sets.get(number).map(|set| store(patch, old, &set.data()[column], uses, group.primitives.len()));
            let new = new.transpose()?;
            if let (Some(dropped), None) = (old, new) {
                release(patch, dropped, uses, group.primitives.len())?;
            }
            for &(mesh, primitive) in group.primitives.iter().filter(|_| new != old) {
                let attributes = &mut patch.list("meshes")?[mesh]["primitives"][primitive]["attributes"];
                match new {
                    Some(accessor) => attributes[name] = accessor.into(),
                    None => remove(attributes, name),
                }
            }
        }
    }
    Ok(())
}
