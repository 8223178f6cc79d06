//! Moves a primitive's vertices for good: positions, normals and tangents, and those of its morph targets.

use glam::{Affine3A, Mat3A, Vec3};
use serde_json::json;

use super::accessor::{Component, shape_of};
use super::patch::Patch;
use super::schema::ARRAY_BUFFER;
use super::store::{Data, overwrite, supersede, unlisted_accessor};
use crate::base::{Bounds, Context, Error, Result};

/// The `primitives` of the mesh all have the same vertices, and `moves` has a matrix for each.
pub fn move_vertices(
    patch: &mut Patch,
    mesh: usize,
    primitives: &[usize],
    moves: &[Affine3A],
    uses: &mut [usize],
) -> Result<()> {
    let source = patch.source;
    let primitive = &source.root.meshes[mesh].primitives[primitives[0]];
    let read = |accessor: usize, width: usize| {
        let reader = source.accessor_of(accessor, width)?;
        match reader.count == moves.len() {
            true => reader.floats(),
            false => Err(Error::invalid(format!("it has {} elements for {} vertices", reader.count, moves.len()))),
        }
    };
    for (name, width) in [("POSITION", 3), ("NORMAL", 3), ("TANGENT", 4)] {
        let Some(accessor) = primitive.attribute(name) else { continue };
        let base = read(accessor, width).at(|| name)?;
        let maps: Vec<Affine3A> = moves
            .iter()
            .zip(base.chunks_exact(width))
            .map(|(moved, own)| map_of(name, moved, Vec3::from_slice(own)))
            .collect();
        let targets =
            primitive.targets.iter().enumerate().filter_map(|(target, entry)| Some((Some(target), entry.get(name)?.0)));
        for (target, accessor) in std::iter::once((None, accessor)).chain(targets) {
            let width = if target.is_some() { 3 } else { width };
            let place = || target.map_or_else(|| name.to_owned(), |target| format!("morph target {target}, {name}"));
            let old = read(accessor, width).at(place)?;
            let mut new = old.clone();
            for (element, map) in new.chunks_exact_mut(width).zip(&maps).filter(|(_, map)| **map != Affine3A::IDENTITY)
            {
                let own = Vec3::from_slice(element);
                if target.is_some() { map.transform_vector3(own) } else { map.transform_point3(own) }
                    .write_to_slice(element);
                // A mirrored tangent frame has the other handedness.
                element[3..].iter_mut().for_each(|side| *side *= map.matrix3.determinant().signum());
            }
            if new == old {
                continue;
            }
            let stored = store_vectors(patch, accessor, &new, name == "POSITION", uses, primitives.len()).at(place)?;
            for &number in primitives.iter().filter(|_| stored != accessor) {
                let entry = &mut patch.list("meshes")?[mesh]["primitives"][number];
                match target {
                    Some(target) => entry["targets"][target][name] = stored.into(),
                    None => entry["attributes"][name] = stored.into(),
                }
            }
        }
    }
    Ok(())
}

/// What a vertex's move does to one of its attributes. A direction comes out of unit length, and its morph
/// offsets are scaled along with it.
fn map_of(name: &str, moved: &Affine3A, own: Vec3) -> Affine3A {
    let linear = match name {
        "POSITION" => return *moved,
        _ if moved.matrix3 == Mat3A::IDENTITY && (own.length() - 1.0).abs() < 1e-4 => return Affine3A::IDENTITY,
        "NORMAL" => moved.matrix3.inverse().transpose(),
        _ => moved.matrix3,
    };
    // Where the skin has collapsed there is no direction, and the old one is as good as any.
    let unit =
        [linear, Mat3A::IDENTITY].into_iter().map(|linear| linear / (linear * own).length()).find(Mat3A::is_finite);
    Affine3A { matrix3: unit.unwrap_or(Mat3A::IDENTITY), ..Affine3A::IDENTITY }
}

/// Stores floats over the old ones if it can, and sparsely if those were. Gives the accessor that holds them.
fn store_vectors(
    patch: &mut Patch,
    old: usize,
    numbers: &[f32],
    has_bounds: bool,
    uses: &mut [usize],
    users: usize,
) -> Result<usize> {
    let reader = patch.source.accessor(old)?;
    if overwrite(patch, old, &Data { numbers, component: Component::F32, normalized: false }, uses, users)? {
        return Ok(old);
    }
    let (elements, width) = (numbers.chunks_exact(reader.width), reader.width);
    let filled = || elements.clone().zip(0_u32..).filter(|(element, _)| element.iter().any(|&number| number != 0.0));
    let mut accessor = if reader.is_sparse() && filled().next().is_some() {
        let indices = patch.add_view(&filled().flat_map(|(_, index)| index.to_le_bytes()).collect::<Vec<_>>())?;
        let values = filled().flat_map(|(element, _)| element).flat_map(|number| number.to_le_bytes());
        let sparse = json!({
            "count": filled().count(),
            "indices": {"bufferView": indices, "componentType": Component::U32 as usize},
            "values": {"bufferView": patch.add_view(&values.collect::<Vec<_>>())?},
        });
        json!({"componentType": Component::F32 as usize, "count": reader.count, "type": shape_of(width), "sparse": sparse})
    } else {
        unlisted_accessor(patch, numbers, width, Component::F32, Some(ARRAY_BUFFER))?
    };
    if has_bounds {
        let bounds = Bounds::of(elements.clone().map(Vec3::from_slice));
        (accessor["min"], accessor["max"]) = (json!(bounds.min), json!(bounds.max));
    }
    supersede(patch, Some(old), accessor, uses, users)
}
