//! Reads the node hierarchy and the skins.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};

use super::Source;
use super::schema::{self, item, label};
use crate::base::{Context, Error, NodeId, Result};
use crate::skeleton::{Node, Skeleton, Skin, Transform};

const MAX_SKIN_JOINTS: usize = 65_535;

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
        if skin.joints.len() > MAX_SKIN_JOINTS {
            return Err(Error::unsupported(format!("it has over the limit of {MAX_SKIN_JOINTS} joints"))).at(place);
        }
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
    let with_mesh = |node: &NodeId| root.nodes[node.index()].mesh.is_some();
    let mut scenes: Vec<Vec<NodeId>> = Vec::new();
    let default = root.scene.map(|scene| item(&root.scenes, "scene", scene.0)).transpose()?;
    for scene in default.into_iter().chain(&root.scenes) {
        let mut shown = vec![false; root.nodes.len()];
        for node in &scene.nodes {
            item(&root.nodes, "node", node.0).at(|| "scene")?;
            shown[node.0] = true;
        }
        for &node in skeleton.nodes_in_order() {
            shown[node.index()] |= skeleton.parent_node(node).is_some_and(|parent| shown[parent.index()]);
        }
        scenes.push(NodeId::range(shown.len()).filter(|node| shown[node.index()]).filter(with_mesh).collect());
    }
    scenes.push(NodeId::range(root.nodes.len()).filter(with_mesh).collect());
    let skinned = scenes.iter().position(|nodes| nodes.iter().any(|node| root.nodes[node.index()].skin.is_some()));
    let chosen = skinned.or_else(|| scenes.iter().position(|nodes| !nodes.is_empty()));
    Ok(scenes.swap_remove(chosen.unwrap_or(0)))
}
