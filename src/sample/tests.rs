use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::frame::mirrored;
use super::mesh::Mesh;
use super::skeleton::{self, FOREARM, JOINT_COUNT, Joint, SHIN, THIGH, UPPER_ARM};
use super::{body, glb};

/// A position's exact bits, which identify a vertex across UV seams.
type Welded = [u32; 3];

fn welded(position: [f32; 3]) -> Welded {
    position.map(f32::to_bits)
}

fn reflected(vector: [f32; 3]) -> [f32; 3] {
    mirrored(Vec3::from_array(vector)).to_array()
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [[f32; 3]; 3]> {
    mesh.triangles.iter().map(|corners| corners.map(|corner| mesh.positions[usize::from(corner)]))
}

fn weights(mesh: &Mesh, vertex: usize) -> BTreeMap<Joint, f32> {
    let joints = mesh.joints[vertex].map(Joint::from);
    joints.into_iter().zip(mesh.weights[vertex]).filter(|&(_, weight)| weight > 0.0).collect()
}

fn vertex_by_position(mesh: &Mesh) -> BTreeMap<Welded, usize> {
    mesh.positions.iter().copied().map(welded).zip(0..).collect()
}

#[test]
fn skin_is_one_closed_manifold_after_welding() {
    let mesh = body();
    let mut edges = BTreeSet::new();
    for [a, b, c] in triangles(&mesh).map(|corners| corners.map(welded)) {
        for edge in [(a, b), (b, c), (c, a)] {
            assert!(edges.insert(edge), "two triangles run the same way along an edge");
        }
    }
    assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))));
    let euler_characteristic = vertex_by_position(&mesh).len() + mesh.triangles.len() - edges.len() / 2;
    assert_eq!(euler_characteristic, 2);
}

#[test]
fn joints_lie_inside_an_outward_wound_skin() {
    let mesh = body();
    let bones = skeleton::bones();
    assert_eq!(bones.len(), JOINT_COUNT);
    for bone in bones {
        let solid_angle = |corners: [[f32; 3]; 3]| {
            let [a, b, c] = corners.map(|corner| (Vec3::from_array(corner) - bone.position).normalize());
            2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        let winding = triangles(&mesh).map(solid_angle).sum::<f32>() / (4.0 * std::f32::consts::PI);
        assert!((winding - 1.0).abs() < 0.01, "{}: {winding}", bone.name);
    }
}

#[test]
fn body_is_exactly_symmetric() {
    let mesh = body();
    let vertices = vertex_by_position(&mesh);
    for (vertex, &position) in mesh.positions.iter().enumerate() {
        let twin = vertices[&welded(reflected(position))];
        assert_eq!(mesh.normals[twin], reflected(mesh.normals[vertex]));
        let swapped = weights(&mesh, vertex).into_iter().map(|(joint, weight)| (skeleton::opposite(joint), weight));
        assert_eq!(weights(&mesh, twin), swapped.collect());
    }
    let unordered = |corners: [[f32; 3]; 3]| BTreeSet::from(corners.map(welded));
    let all: BTreeSet<_> = triangles(&mesh).map(unordered).collect();
    assert!(triangles(&mesh).all(|corners| all.contains(&unordered(corners.map(reflected)))));
}

#[test]
fn seams_split_vertices_that_differ_only_in_uv() {
    let mesh = body();
    let vertices = vertex_by_position(&mesh);
    assert!(mesh.positions.len() > vertices.len() + 500);
    for (vertex, &position) in mesh.positions.iter().enumerate() {
        let other = vertices[&welded(position)];
        assert_eq!(mesh.normals[vertex], mesh.normals[other]);
        assert_eq!(weights(&mesh, vertex), weights(&mesh, other));
        assert_eq!(mesh.uvs[vertex] == mesh.uvs[other], vertex == other);
        assert!(mesh.uvs[vertex].iter().all(|value| (0.0..=1.0).contains(value)));
    }
}

#[test]
fn weights_are_normalised_sorted_and_use_every_joint() {
    let mesh = body();
    let mut used = BTreeSet::new();
    for (joints, weights) in mesh.joints.iter().zip(&mesh.weights) {
        assert!((weights.iter().sum::<f32>() - 1.0).abs() < 1e-6);
        assert!(weights.is_sorted_by(|a, b| a >= b));
        assert!(joints.iter().zip(weights).all(|(&joint, &weight)| weight > 0.0 || joint == 0));
        used.insert(joints[0]);
    }
    assert_eq!(used.len(), JOINT_COUNT);
}

#[test]
fn elbows_are_too_hard_and_knees_too_soft() {
    let mesh = body();
    let reach = |pair: [Joint; 2]| {
        let pivot = skeleton::bones()[pair[1]].position;
        (0..mesh.positions.len())
            .filter(|&vertex| pair.iter().all(|joint| weights(&mesh, vertex).contains_key(joint)))
            .map(|vertex| pivot.distance(Vec3::from_array(mesh.positions[vertex])))
            .fold(0.0, f32::max)
    };
    assert!(reach([UPPER_ARM, FOREARM]) < 0.045);
    assert!(reach([THIGH, SHIN]) > 0.2);
}

#[test]
fn file_is_deterministic() {
    assert!(glb() == glb());
}
