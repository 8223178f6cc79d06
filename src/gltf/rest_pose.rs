//! Makes a pose the rest pose and the bind pose of a file.

use glam::{Affine3A, Mat4};

use super::Source;
use super::node_entries::set_transform;
use super::patch::Patch;
use super::primitives::vertex_count;
use super::rest_geometry::move_vertices;
use super::schema::{Primitive, label};
use super::store::{accessor_uses, rewrite_floats};
use super::weight_sets::{WeightSet, counts};
use super::write_clips::put_channels;
use crate::base::{Context, Error, NodeId, Result};
use crate::skeleton::{Pose, Skin};
use crate::surface::Character;
use crate::weights::WeightTable;

/// A matrix this near to no move, with lengths as shares of the character's size, is none. What it
/// carries keeps its very bits.
const UNMOVED: f32 = 5e-6;

/// The GLB of `character`, which was read from `source`, with its meshes as `weights` put them in `pose`.
pub fn with_rest_pose(source: &Source, character: &Character, weights: &WeightTable, pose: &Pose) -> Result<Vec<u8>> {
    let skeleton = &character.skeleton;
    let (mut patch, mut uses) = (Patch::new(source)?, accessor_uses(&source.root));
    for (node, local) in pose.locals.iter().enumerate().filter(|&(node, local)| *local != skeleton.rest.locals[node]) {
        set_transform(&mut patch.list("nodes")?[node], local);
    }
    for (index, clip) in character.clips.iter().enumerate() {
        put_channels(&mut patch, skeleton, index, &clip.holds(&skeleton.rest, pose))?;
    }
    let skins = super::nodes::skins(source, skeleton)?;
    let baking = Baking { source, character, weights, skins: &skins, places: skeleton.scene_from_nodes(pose) };
    for (index, skin) in source.root.skins.iter().enumerate() {
        baking.rebind(&mut patch, index, &mut uses).at(|| label("skin", index, &skin.name))?;
    }
    for (index, mesh) in source.root.meshes.iter().enumerate() {
        baking.bake(&mut patch, index, &mut uses).at(|| label("mesh", index, &mesh.name))?;
    }
    patch.into_glb()
}

struct Baking<'a> {
    source: &'a Source,
    character: &'a Character,
    weights: &'a WeightTable,
    skins: &'a [Skin],
    /// Of the nodes, in the new pose.
    places: Vec<Affine3A>,
}

impl Baking<'_> {
    /// How a joint carries the vertices of a skin, in their own space.
    fn carriage(&self, skin: usize, node: NodeId, node_from_mesh: Affine3A) -> Affine3A {
        let scene_from_mesh = self.character.bind.scene_from_mesh[skin];
        let moved = scene_from_mesh.inverse() * self.places[node.index()] * node_from_mesh;
        let gone = scene_from_mesh.transform_vector3a(moved.translation).length() / self.character.surface.size();
        let is_unmoved = gone < UNMOVED && moved.matrix3.abs_diff_eq(Affine3A::IDENTITY.matrix3, UNMOVED);
        if is_unmoved { Affine3A::IDENTITY } else { moved }
    }

    fn slots(&self, skin: usize) -> impl Iterator<Item = (NodeId, Affine3A)> {
        let nodes = self.skins[skin].joints.iter().map(|&joint| self.character.skeleton.joint(joint).node);
        nodes.zip(self.skins[skin].joint_from_mesh.iter().copied())
    }

    fn carriages(&self, skin: usize) -> Vec<Affine3A> {
        self.slots(skin).map(|(node, node_from_mesh)| self.carriage(skin, node, node_from_mesh)).collect()
    }

    fn rebind(&self, patch: &mut Patch, skin: usize, uses: &mut [usize]) -> Result<()> {
        let (bind, mut numbers) = (&self.character.bind, Vec::new());
        if self.carriages(skin).iter().all(|moved| *moved == Affine3A::IDENTITY) {
            return Ok(());
        }
        for (node, old) in self.slots(skin) {
            let new = self.places[node.index()].inverse() * bind.scene_from_mesh[skin];
            if !new.is_finite() && bind.scene_from_node[node.index()].inverse().is_finite() {
                let joint = label("joint", node.index(), &self.source.root.nodes[node.index()].name);
                return Err(Error::invalid(format!("{joint} is scaled to nothing in this pose, and cannot be bound")));
            }
            let is_same = !new.is_finite() || self.carriage(skin, node, old) == Affine3A::IDENTITY;
            numbers.extend(Mat4::from(if is_same { old } else { new }).to_cols_array());
        }
        let old = self.source.root.skins[skin].inverse_bind_matrices.map(|old| old.0);
        let matrices = rewrite_floats(patch, old, &numbers, 16, uses)?;
        patch.list("skins")?[skin]["inverseBindMatrices"] = matrices.into();
        Ok(())
    }

    fn bake(&self, patch: &mut Patch, mesh: usize, uses: &mut [usize]) -> Result<()> {
        let Some(skin) = self.skin_of(mesh)? else { return Ok(()) };
        // Primitives that share their vertices go on sharing them.
        let mut pools: Vec<(&Primitive, Vec<usize>)> = Vec::new();
        for (number, primitive) in self.source.root.meshes[mesh].primitives.iter().enumerate() {
            let is_alike =
                |other: &Primitive| (&other.attributes, &other.targets) == (&primitive.attributes, &primitive.targets);
            match pools.iter_mut().find(|pool| is_alike(pool.0)) {
                Some(pool) => pool.1.push(number),
                None => pools.push((primitive, vec![number])),
            }
        }
        for (primitive, numbers) in pools {
            let place = || format!("primitive {}", numbers[0]);
            let moves = self.vertex_moves(skin, mesh, &numbers, primitive).at(place)?;
            move_vertices(patch, mesh, &numbers, &moves, uses).at(place)?;
        }
        Ok(())
    }

    /// The first skin that draws a mesh. A mesh has one shape, so all that draw it must move it alike.
    fn skin_of(&self, mesh: usize) -> Result<Option<usize>> {
        let drawers = self.source.root.nodes.iter().filter(|node| node.mesh.is_some_and(|own| own.0 == mesh));
        let skins: Vec<Option<usize>> = drawers
            .map(|node| node.skin.map(|skin| skin.0).filter(|&skin| !self.skins[skin].joints.is_empty()))
            .collect();
        let Some(first) = skins.iter().copied().flatten().next() else { return Ok(None) };
        let moves = self.carriages(first);
        let agrees = |skin: &Option<usize>| {
            let theirs = skin.map_or_else(|| vec![Affine3A::IDENTITY; moves.len()], |skin| self.carriages(skin));
            moves.iter().zip(theirs).all(|(ours, theirs)| ours.abs_diff_eq(theirs, 1e-4))
        };
        match skins.iter().all(agrees) {
            true => Ok(Some(first)),
            false => Err(Error::unsupported("it is drawn more than once, and this pose would give each another shape")),
        }
    }

    /// By the painted weights where the primitive is shown, and else by the file's.
    fn vertex_moves(
        &self,
        skin: usize,
        mesh: usize,
        numbers: &[usize],
        primitive: &Primitive,
    ) -> Result<Vec<Affine3A>> {
        let surface = &self.character.surface;
        let shown = surface.parts.iter().find(|part| {
            part.mesh == mesh && numbers.contains(&part.primitive) && surface.bindings[part.binding].skin == Some(skin)
        });
        if let Some(part) = shown {
            let binding = &surface.bindings[part.binding];
            let slots = binding.slots.iter();
            let moves: Vec<Affine3A> = slots
                .map(|slot| slot.node.map_or(Affine3A::IDENTITY, |node| self.carriage(skin, node, slot.node_from_mesh)))
                .collect();
            let of_point = |&point| {
                let row = self.weights.row(point).iter();
                blend(row.map(|entry| (moves[binding.slot_of(entry.joint).unwrap_or(0)], entry.weight)))
            };
            return Ok(surface.pools[part.pool].points.iter().map(of_point).collect());
        }
        let (count, moves) = (vertex_count(self.source, primitive)?, self.carriages(skin));
        let sets = WeightSet::read_all(self.source, primitive, count)?;
        let of_vertex = |vertex: usize| {
            let entries = sets.iter().flat_map(|set| set.entries(vertex)).filter(|entry| counts(entry.1));
            blend(entries.filter_map(|(slot, weight)| Some((*moves.get(slot as usize)?, weight))))
        };
        Ok((0..count).map(of_vertex).collect())
    }
}

/// The weighted mean, taken of what each matrix adds to no move, so that unmoved vertices stay exactly.
fn blend(moves: impl Iterator<Item = (Affine3A, f32)>) -> Affine3A {
    let (mut sum, mut total) = (Mat4::ZERO, 0.0);
    for (moved, weight) in moves {
        sum += (Mat4::from(moved) - Mat4::IDENTITY) * weight;
        total += weight;
    }
    if total > 0.0 { Affine3A::from_mat4(Mat4::IDENTITY + sum / total) } else { Affine3A::IDENTITY }
}
