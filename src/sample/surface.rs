//! The left half of the skin as polygons, open along the centre plane.

use glam::Vec3;

use super::skeleton::{JOINT_COUNT, opposite};

/// A position with a weight for every joint, so that subdivision smooths both alike.
#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub weights: [f32; JOINT_COUNT],
}

impl Vertex {
    pub const ZERO: Self = Self { position: Vec3::ZERO, weights: [0.0; JOINT_COUNT] };

    pub fn add_scaled(&mut self, other: &Self, factor: f32) {
        self.position += other.position * factor;
        for (weight, other) in self.weights.iter_mut().zip(&other.weights) {
            *weight += other * factor;
        }
    }

    pub fn is_on_centre_line(&self) -> bool {
        self.position.x == 0.0
    }

    /// The average of this vertex and its mirror image.
    pub fn centred(&self) -> Self {
        Self {
            position: self.position.with_x(0.0),
            weights: std::array::from_fn(|joint| 0.5 * (self.weights[joint] + self.weights[opposite(joint)])),
        }
    }
}

/// A body part. The order is the one in which the UV islands are packed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Torso,
    Head,
    Leg,
    Foot,
    Arm,
    Hand,
}

/// A UV island: the front (or top) of a body part, or its reverse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Island {
    pub part: Part,
    pub reverse: bool,
}

pub struct Face {
    /// Counter-clockwise, seen from outside.
    pub corners: Vec<usize>,
    pub island: Island,
}

impl Face {
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let next = self.corners.iter().cycle().skip(1);
        self.corners.iter().copied().zip(next.copied())
    }
}

#[derive(Default)]
pub struct Surface {
    pub vertices: Vec<Vertex>,
    pub faces: Vec<Face>,
}

impl Surface {
    /// The polygon's normal, as long as twice its area.
    pub fn area_normal(&self, corners: &[usize]) -> Vec3 {
        let spoke = |corner: usize| self.vertices[corner].position - self.vertices[corners[0]].position;
        corners.windows(2).map(|pair| spoke(pair[0]).cross(spoke(pair[1]))).sum()
    }

    /// Smooth vertex normals, as if the right half were there too.
    pub fn normals(&self) -> Vec<Vec3> {
        let mut normals = vec![Vec3::ZERO; self.vertices.len()];
        for face in &self.faces {
            let normal = self.area_normal(&face.corners).normalize();
            for &corner in &face.corners {
                normals[corner] += normal;
            }
        }
        for (normal, vertex) in normals.iter_mut().zip(&self.vertices) {
            if vertex.is_on_centre_line() {
                normal.x = 0.0;
            }
            *normal = normal.normalize();
        }
        normals
    }
}
