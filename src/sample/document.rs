//! Writes the mesh and the skeleton as a GLB.

use bytemuck::Pod;
use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use super::mesh::Mesh;
use super::skeleton::{Bone, HIPS, Joint};
use crate::base::Bounds;

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const VERTEX_DATA: Option<u32> = Some(34962);
const INDEX_DATA: Option<u32> = Some(34963);

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Stores `elements` in a view of their own, and returns their accessor's index.
    fn add<T: Pod>(&mut self, elements: &[T], kind: &str, component: u32, target: Option<u32>) -> usize {
        let bytes: &[u8] = bytemuck::cast_slice(elements);
        let mut view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.accessors.push(json!({
            "bufferView": self.views.len(),
            "componentType": component,
            "count": elements.len(),
            "type": kind,
        }));
        self.views.push(view);
        self.bytes.extend_from_slice(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.accessors.len() - 1
    }

    fn add_positions(&mut self, positions: &[[f32; 3]]) -> usize {
        let index = self.add(positions, "VEC3", FLOAT, VERTEX_DATA);
        let bounds = Bounds::of(positions.iter().copied().map(Vec3::from_array));
        self.accessors[index]["min"] = json!(bounds.min.to_array());
        self.accessors[index]["max"] = json!(bounds.max.to_array());
        index
    }
}

pub fn write(mesh: &Mesh, bones: &[Bone]) -> Vec<u8> {
    let mut buffer = Buffer::default();
    let primitive = json!({
        "attributes": {
            "POSITION": buffer.add_positions(&mesh.positions),
            "NORMAL": buffer.add(&mesh.normals, "VEC3", FLOAT, VERTEX_DATA),
            "TEXCOORD_0": buffer.add(&mesh.uvs, "VEC2", FLOAT, VERTEX_DATA),
            "JOINTS_0": buffer.add(&mesh.joints, "VEC4", UNSIGNED_BYTE, VERTEX_DATA),
            "WEIGHTS_0": buffer.add(&mesh.weights, "VEC4", FLOAT, VERTEX_DATA),
        },
        "indices": buffer.add(mesh.triangles.as_flattened(), "SCALAR", UNSIGNED_SHORT, INDEX_DATA),
        "material": 0,
    });
    let inverse_binds: Vec<[f32; 16]> = bones.iter().map(inverse_bind_matrix).collect();
    let skin = json!({
        "name": "Skeleton",
        "skeleton": HIPS,
        "joints": (0..bones.len()).collect::<Vec<_>>(),
        "inverseBindMatrices": buffer.add(&inverse_binds, "MAT4", FLOAT, None),
    });

    // The joints come first, so that a joint's index is also its node's.
    let mut nodes: Vec<Value> = (0..bones.len()).map(|joint| joint_node(bones, joint)).collect();
    nodes.push(json!({ "name": "Body", "mesh": 0, "skin": 0 }));

    let document = json!({
        "asset": { "version": "2.0", "generator": "sinew" },
        "scene": 0,
        "scenes": [{ "name": "Sample", "nodes": [HIPS, bones.len()] }],
        "nodes": nodes,
        "meshes": [{ "name": "Body", "primitives": [primitive] }],
        "skins": [skin],
        "materials": [{
            "name": "Clay",
            "pbrMetallicRoughness": {
                "baseColorFactor": [0.62, 0.47, 0.38, 1.0],
                "metallicFactor": 0.0,
                "roughnessFactor": 0.7,
            },
        }],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    });
    crate::gltf::container::assemble(document.to_string().as_bytes(), &buffer.bytes)
}

fn inverse_bind_matrix(bone: &Bone) -> [f32; 16] {
    let rotation = bone.rotation.inverse();
    Mat4::from_rotation_translation(rotation, rotation * -bone.position).to_cols_array()
}

fn joint_node(bones: &[Bone], joint: Joint) -> Value {
    let bone = &bones[joint];
    let (translation, rotation) = match bone.parent {
        Some(parent) => {
            let to_parent = bones[parent].rotation.inverse();
            (to_parent * (bone.position - bones[parent].position), (to_parent * bone.rotation).normalize())
        }
        None => (bone.position, bone.rotation),
    };
    let mut node = json!({
        "name": bone.name,
        "translation": translation.to_array(),
        "rotation": rotation.to_array(),
    });
    let children: Vec<Joint> = (0..bones.len()).filter(|&child| bones[child].parent == Some(joint)).collect();
    if !children.is_empty() {
        node["children"] = children.into();
    }
    node
}
