//! Shapes for binding and transfer, and ways to pose them.

use std::collections::HashMap;
use std::f32::consts::TAU;

use glam::{Affine3A, IVec3, Quat, Vec3};
use sinew::base::{JointId, PartId, PointId};
use sinew::bind::Rigged;
use sinew::document::Document;
use sinew::skeleton::Pose;
use sinew::surface::{Character, Stance};
use sinew::weights::{WeightTable, row};

use super::model::{Mesh, Model};
use super::{F32, U16};

/// The skin around the boxes, each given by two corners in cells of the length `cell`.
pub fn blocks(cell: f32, boxes: &[([i32; 3], [i32; 3])]) -> Mesh {
    let is_full =
        |at: IVec3| boxes.iter().any(|&(low, high)| at.cmpge(low.into()).all() && at.cmplt(high.into()).all());
    let mut cells = Vec::new();
    for &(low, high) in boxes {
        for (x, y) in (low[0]..high[0]).flat_map(|x| (low[1]..high[1]).map(move |y| (x, y))) {
            cells.extend((low[2]..high[2]).map(|z| [x, y, z]));
        }
    }
    cells.sort_unstable();
    cells.dedup();
    let (mut mesh, mut numbers) = (Mesh::default(), HashMap::new());
    for (at, axis, side) in
        cells.into_iter().flat_map(|at| (0..6).map(move |face| (IVec3::from(at), face / 2, face as i32 % 2)))
    {
        let [out, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
        if is_full(at + out * (2 * side - 1)) {
            continue;
        }
        let (u, v) = if side == 1 { (u, v) } else { (v, u) };
        let [a, b, c, d] = [IVec3::ZERO, u, u + v, v].map(|step| at + out * side + step).map(|corner| {
            *numbers.entry(corner).or_insert_with(|| {
                mesh.positions.push((corner.as_vec3() * cell).into());
                mesh.positions.len() as u32 - 1
            })
        });
        mesh.triangles.extend([[a, b, c], [a, c, d]]);
    }
    mesh
}

/// An open, upright tube that faces outward, through rings given by their centre and two radii.
pub fn tube(top: (Vec3, [f32; 2]), bottom: (Vec3, [f32; 2]), around: u32, down: u32) -> Mesh {
    let ring =
        |(centre, [x, z]): (Vec3, [f32; 2]), angle: f32| centre + Vec3::new(x * angle.sin(), 0.0, z * angle.cos());
    let place = |row: u32, step: u32| {
        let angle = (step as f32 + 0.5) / around as f32 * TAU;
        ring(top, angle).lerp(ring(bottom, angle), row as f32 / down as f32).into()
    };
    let quad = |row: u32, step: u32| {
        let [a, b] = [step, (step + 1) % around].map(|step| row * around + step);
        [[a, a + around, b + around], [a, b + around, b]]
    };
    Mesh {
        positions: (0..=down).flat_map(|row| (0..around).map(move |step| place(row, step))).collect(),
        triangles: (0..down).flat_map(|row| (0..around).flat_map(move |step| quad(row, step))).collect(),
    }
}

/// Every triangle cut in four.
pub fn subdivided(mesh: &Mesh) -> Mesh {
    let (mut finer, mut middles) = (Mesh { positions: mesh.positions.clone(), triangles: Vec::new() }, HashMap::new());
    for &[a, b, c] in &mesh.triangles {
        let [ab, bc, ca] = [(a, b), (b, c), (c, a)].map(|(from, to)| {
            *middles.entry((from.min(to), from.max(to))).or_insert_with(|| {
                let [from, to] = [from, to].map(|end| Vec3::from(mesh.positions[end as usize]));
                finer.positions.push(from.midpoint(to).into());
                finer.positions.len() as u32 - 1
            })
        });
        finer.triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
    }
    finer
}

/// A character's points and skinned triangles, with the points at `positions`.
pub fn mesh_of(character: &Character, positions: &[Vec3]) -> Mesh {
    let surface = &character.surface;
    let triangles = surface.parts.iter().filter(|part| part.is_skinned).flat_map(|part| part.triangle_ids.clone());
    Mesh {
        positions: positions.iter().map(|&position| position.into()).collect(),
        triangles: triangles.map(|triangle| surface.triangles[triangle as usize].map(|point| point.0)).collect(),
    }
}

/// A file of one mesh, with no skin.
pub fn bare(mesh: &Mesh) -> Model {
    let json = serde_json::json!({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]});
    let mut model = Model { json, binary: Vec::new() };
    let indices: Vec<f32> = mesh.triangles.iter().flatten().map(|&vertex| vertex as f32).collect();
    let (positions, indices) =
        (model.accessor(mesh.positions.as_flattened(), "VEC3", F32), model.accessor(&indices, "SCALAR", U16));
    model.push(
        "meshes",
        serde_json::json!({"primitives": [{"attributes": {"POSITION": positions}, "indices": indices}]}),
    );
    model.add_node(serde_json::json!({"name": "Bare", "mesh": 0}), None);
    model
}

pub fn rigged(document: &Document) -> Rigged<'_> {
    Rigged { character: document.character(), anatomy: document.anatomy() }
}

pub fn part(document: &Document, name: &str) -> PartId {
    PartId::new(document.character().surface.parts.iter().position(|part| part.name == name).unwrap())
}

/// The point of each of a part's vertices.
pub fn points_in(document: &Document, part: PartId) -> &[PointId] {
    let surface = &document.character().surface;
    &surface.pools[surface.part(part).pool].points
}

pub fn joint(document: &Document, name: &str) -> JointId {
    document.character().skeleton.find_joint(name).unwrap()
}

pub fn pivot(character: &Character, joint: JointId) -> Vec3 {
    character.bind.scene_from_node[character.skeleton.joint(joint).node.index()].translation.into()
}

/// The bind pose with every joint turned by up to about 30 degrees.
pub fn jumbled(character: &Character, seed: u32) -> Pose {
    let mut pose = character.bind.pose.clone();
    for (number, joint) in character.skeleton.joints.iter().enumerate() {
        let wave = |speed: f32| (speed * (1 + number as u32 + 131 * seed) as f32).sin();
        pose.locals[joint.node.index()].rotation *=
            Quat::from_scaled_axis(0.3 * Vec3::new(wave(12.9), wave(78.2), wave(37.7)));
    }
    pose
}

/// The stance at every extreme of the range of motion.
pub fn extremes(document: &Document) -> Vec<Stance> {
    let (character, range) = (document.character(), &document.anatomy().range_of_motion);
    let at = |time: f32| {
        let mut pose = character.bind.pose.clone();
        range.clip.sample(time, &character.skeleton, &mut pose);
        character.stance(pose)
    };
    range.segments.iter().flat_map(|segment| &segment.extremes).map(|extreme| at(extreme.time)).collect()
}

/// Where a character's joints, in a stance, take a place with these weights.
pub fn skinned(character: &Character, stance: &Stance, place: Vec3, weights: &[sinew::weights::Influence]) -> Vec3 {
    let moved = |joint: JointId| -> Affine3A {
        let node = character.skeleton.joint(joint).node.index();
        stance.scene_from_node[node] * character.bind.scene_from_node[node].inverse()
    };
    weights.iter().map(|entry| moved(entry.joint).transform_point3(place) * entry.weight).sum()
}

/// Checks that the points have valid rows of at most `limit` joints.
#[track_caller]
pub fn assert_valid(weights: &WeightTable, points: impl IntoIterator<Item = PointId>, limit: usize) {
    for point in points {
        let row = weights.row(point);
        let is_valid =
            row.len() <= limit && (row::sum(row) - 1.0).abs() < 1e-5 && row.iter().all(|entry| entry.weight > 0.0);
        assert!(is_valid && row.is_sorted_by_key(|entry| entry.joint), "{point:?} has {row:?}");
    }
}

/// A loose skirt from a human's hips to near the knees, clear of the legs.
pub fn skirt_around(document: &Document) -> Mesh {
    use sinew::anatomy::{Role, Side};
    let character = document.character();
    let at = |role| {
        let [left, right] =
            [Side::Left, Side::Right].map(|side| crate::anatomy::find(document, role, Some(side)).unwrap());
        pivot(character, left).midpoint(pivot(character, right))
    };
    let (hips, knees) = (at(Role::Thigh), at(Role::Shin));
    let length = hips.distance(knees);
    let ring = |height: f32, slack: f32| {
        let is_level =
            |place: &&Vec3| (place.y - height).abs() < 0.15 * length && (place.x - hips.x).abs() < 0.7 * length;
        let bounds = sinew::base::Bounds::of(character.surface.positions.iter().filter(is_level).copied());
        (
            bounds.centre().with_y(height),
            [bounds.extent().x, bounds.extent().z].map(|width| 0.55 * width + slack * length),
        )
    };
    tube(ring(hips.y + 0.1 * length, 0.03), ring(knees.y + 0.1 * length, 0.2), 96, 24)
}

/// By how many times its length the most stretched edge grows, in any of the stances.
pub fn worst_stretch(character: &Character, stances: &[Stance], mesh: &Mesh, weights: &[sinew::weights::Row]) -> f32 {
    let in_stance = |stance: &Stance| {
        let moved: Vec<Vec3> = mesh
            .positions
            .iter()
            .zip(weights)
            .map(|(&place, row)| skinned(character, stance, place.into(), row))
            .collect();
        let edges = mesh
            .triangles
            .iter()
            .flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
            .map(|(a, b)| (a as usize, b as usize));
        edges
            .map(|(a, b)| {
                moved[a].distance(moved[b]) / Vec3::from(mesh.positions[a]).distance(mesh.positions[b].into())
            })
            .fold(0.0, f32::max)
    };
    stances.iter().map(in_stance).fold(0.0, f32::max)
}

/// A character's skeleton as a new file, with every place put through `to`. Its parts can then
/// be added with any weights.
pub fn skeleton_of(
    character: &Character,
    rename: impl Fn(&str) -> String,
    to: impl Fn(JointId, Vec3) -> Vec3,
) -> Model {
    let skeleton = &character.skeleton;
    let order: Vec<JointId> = skeleton.joints_in_order().collect();
    let names: Vec<String> = order.iter().map(|&joint| rename(&skeleton.joint(joint).name)).collect();
    let entry = |(&joint, name): (&JointId, _)| {
        let parent = skeleton.joint(joint).parent.and_then(|parent| order.iter().position(|&known| known == parent));
        (name, parent, to(joint, pivot(character, joint)).into())
    };
    Model::new(&order.iter().zip(names.iter().map(String::as_str)).map(entry).collect::<Vec<_>>())
}

/// Weights that put each place on one of the `joints` first slots, with no regard to where it is.
pub fn noise(joints: usize) -> impl Fn([f32; 3]) -> Vec<f32> {
    let count = std::cell::Cell::new(0);
    move |_| {
        count.set(count.get() + 1);
        (0..joints).map(|slot| f32::from(slot == count.get() % joints)).collect()
    }
}
