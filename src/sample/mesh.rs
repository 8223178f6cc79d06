//! The whole body as triangles: the left half split along its UV seams, and mirrored.

use std::collections::BTreeMap;

use glam::Vec3;

use super::frame::mirrored;
use super::surface::Surface;
use super::uv::Layout;
use super::weights::Influences;

#[derive(Default)]
pub struct Mesh {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    pub joints: Vec<[u8; 4]>,
    pub weights: Vec<[f32; 4]>,
    pub triangles: Vec<[u16; 3]>,
}

impl Mesh {
    pub fn from_left_half(half: &Surface, layout: &Layout) -> Self {
        let normals = half.normals();
        let mut mesh = Self::default();
        let mut left_and_right = BTreeMap::new();
        for (&(island, index), uv) in layout {
            let (vertex, normal) = (&half.vertices[index], normals[index]);
            let influences = Influences::strongest(&vertex.weights);
            let left = mesh.push(vertex.position, normal, [uv.x, uv.y], influences);
            let right = if vertex.is_on_centre_line() {
                left
            } else {
                mesh.push(mirrored(vertex.position), mirrored(normal), [1.0 - uv.x, uv.y], influences.mirrored())
            };
            left_and_right.insert((island, index), (left, right));
        }

        for face in &half.faces {
            let position = |corner: usize| half.vertices[face.corners[corner]].position;
            // The shorter diagonal follows the curve of the skin more closely.
            let triangles = if position(0).distance(position(2)) <= position(1).distance(position(3)) {
                [[0, 1, 2], [0, 2, 3]]
            } else {
                [[0, 1, 3], [1, 2, 3]]
            };
            for triangle in triangles {
                let [a, b, c] = triangle.map(|corner| left_and_right[&(face.island, face.corners[corner])]);
                mesh.triangles.extend([[a.0, b.0, c.0], [a.1, c.1, b.1]]);
            }
        }
        mesh
    }

    fn push(&mut self, position: Vec3, normal: Vec3, uv: [f32; 2], influences: Influences) -> u16 {
        let index = u16::try_from(self.positions.len()).expect("the sample fits 16-bit indices");
        self.positions.push(position.to_array());
        self.normals.push(normal.to_array());
        self.uvs.push(uv);
        self.joints.push(influences.joints);
        self.weights.push(influences.weights);
        index
    }
}
