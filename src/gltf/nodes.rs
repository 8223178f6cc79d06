//! Reads the node hierarchy and the skins.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};

use super::Source;
use super::schema::{self, item, label};
use crate::base::{Context, Error, NodeId, Result};
use crate::skeleton::{Node, Skeleton, Skin, Transform};

pub fn skeleton(source: &Source) -> Result<Skeleton> {
    let root = &source.root;
    let mut nodes = Vec::with_capacity(root.nodes.len());
    for (index, node) in root.nodes.iter().enumerate() {
        nodes.push(read_node(root, node).at(|| label("node", index, &node.name))?);
    }
    for (index, node) in root.nodes.iter().enumerate() {
        for child in &node.children {
            item(&nodes, "node", child.0).at(|| format!("{}, children", label("node", index, &node.name)))?;
            if let Some(other) =
                nodes[child.0].parent.replace(NodeId::new(index)).filter(|other| other.index() != index)
            {
                let (child, other) = (label("node", child.0, &nodes[child.0].name), other.index());
                return Err(Error::invalid(format!("{child} has two parents, nodes {other} and {index}")));
            }
        }
    }
    let mut joints = Vec::new();
    for (index, skin) in root.skins.iter().enumerate() {
        let place = || label("skin", index, &skin.name);
        for joint in &skin.joints {
            item(&nodes, "node", joint.0).at(place)?;
            joints.push(NodeId::new(joint.0));
        }
    }
    Skeleton::new(nodes, joints)
}

fn read_node(root: &schema::Root, node: &schema::Node) -> Result<Node> {
    let rest = match &node.matrix {
        Some(matrix) => Transform::from_matrix(&Affine3A::from_mat4(Mat4::from_cols_array(matrix))),
        None => Transform {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: node
                .rotation
                .and_then(|raw| Vec4::from(raw).try_normalize())
                .map_or(Quat::IDENTITY, Quat::from_vec4),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        },
    };
    if !rest.matrix().is_finite() {
        return Err(Error::invalid("its transform is not finite"));
    }
    if let Some(skin) = node.skin {
        item(&root.skins, "skin", skin.0)?;
    }
    let mut morphs = Vec::new();
    if let Some(mesh) = node.mesh {
        let mesh = item(&root.meshes, "mesh", mesh.0)?;
        morphs = if node.weights.is_empty() { mesh.weights.clone() } else { node.weights.clone() };
        morphs.resize(mesh.morph_count(), 0.0);
    }
    Ok(Node { name: node.name.clone(), parent: None, rest, morphs })
}

/// The skins, as yet with no load on any slot.
pub fn skins(source: &Source, skeleton: &Skeleton) -> Result<Vec<Skin>> {
    let read = |skin: &schema::Skin| {
        let count = skin.joints.len();
        let mut joint_from_mesh = vec![Affine3A::IDENTITY; count];
        if let Some(accessor) = skin.inverse_bind_matrices {
            let numbers = source.accessor_of(accessor.0, 16)?.finite_floats()?;
            if numbers.len() < 16 * count {
                let found = numbers.len() / 16;
                return Err(Error::invalid(format!("it has {count} joints, but {found} inverse bind matrices")));
            }
            let matrices = numbers.chunks_exact(16).take(count);
            joint_from_mesh = matrices.map(|matrix| Affine3A::from_mat4(Mat4::from_cols_slice(matrix))).collect();
        }
        let joints = skin.joints.iter().filter_map(|node| skeleton.joint_at(NodeId::new(node.0))).collect();
        Ok(Skin { joints, joint_from_mesh, load: vec![0.0; count] })
    };
    let skins = source.root.skins.iter().enumerate();
    skins.map(|(index, skin)| read(skin).at(|| label("skin", index, &skin.name))).collect()
}

/// The nodes with a mesh in the scene that a viewer would show, in the order of their numbers.
/// If that scene has no skinned mesh and another has, it is the other that is shown.
pub fn shown_mesh_nodes(source: &Source, skeleton: &Skeleton) -> Result<Vec<NodeId>> {
    let root = &source.root;
    let default = root.scene.map(|scene| item(&root.scenes, "scene", scene.0)).transpose()?;
    let scenes: Vec<&schema::Scene> = default.into_iter().chain(&root.scenes).collect();
    for node in scenes.iter().flat_map(|scene| &scene.nodes) {
        item(&root.nodes, "node", node.0).at(|| "scene")?;
    }
    // 2 for a branch with a skinned mesh, 1 for one with any mesh.
    let own_worth = |node: &schema::Node| node.mesh.map_or(0, |_| 1 + u8::from(node.skin.is_some()));
    let mut worth: Vec<u8> = root.nodes.iter().map(own_worth).collect();
    for &node in skeleton.nodes_in_order().iter().rev() {
        if let Some(parent) = skeleton.parent_node(node) {
            worth[parent.index()] = worth[parent.index()].max(worth[node.index()]);
        }
    }
    let best = worth.iter().copied().max().unwrap_or(0);
    let chosen = scenes.iter().find(|scene| scene.nodes.iter().any(|node| worth[node.0] == best));
    let mut shown = vec![chosen.is_none(); root.nodes.len()];
    chosen.iter().flat_map(|scene| &scene.nodes).for_each(|node| shown[node.0] = true);
    for &node in skeleton.nodes_in_order() {
        shown[node.index()] |= skeleton.parent_node(node).is_some_and(|parent| shown[parent.index()]);
    }
    Ok(NodeId::range(shown.len())
        .filter(|node| shown[node.index()] && root.nodes[node.index()].mesh.is_some())
        .collect())
}
