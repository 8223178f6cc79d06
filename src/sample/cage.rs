//! Modelling operations for the coarse cage.
//!
//! A ring is a list of vertices that runs counter-clockwise about the direction in which its tube
//! grows, which keeps every face wound outwards.

use std::f32::consts::TAU;

use glam::Vec3;

use super::frame::Frame;
use super::skeleton::Joint;
use super::surface::{Face, Island, Part, Surface, Vertex};
use super::uv;

pub type Ring = Vec<usize>;

/// Joints and their weights, which sum to one.
pub type Blend<'a> = &'a [(Joint, f32)];

/// Half a ring round the torso or head in millimetres, from the front centre to the back centre.
pub type HalfRing = [[i16; 3]; 7];

pub fn metres(millimetres: [i16; 3]) -> Vec3 {
    Vec3::from_array(millimetres.map(f32::from)) / 1000.0
}

/// Points given in a frame's coordinates, in millimetres.
pub fn in_frame<const N: usize>(frame: &Frame, points: [[i16; 3]; N]) -> [Vec3; N] {
    points.map(metres).map(|point| frame.point(point.x, point.y, point.z))
}

/// An egg-shaped cross-section, `along` metres down a limb.
///
/// `radii` are measured up, to the side, down and to the other side. The first point is `turn`
/// steps past straight up.
pub fn section<const N: usize>(frame: &Frame, along: f32, radii: [f32; 4], turn: f32) -> [Vec3; N] {
    let step = TAU / N as f32;
    // Subdivision shrinks a ring by this factor, and the radii are meant for the finished skin.
    let shrinkage = (2.0 + step.cos()) / 3.0;
    std::array::from_fn(|index| {
        let (sin, cos) = ((index as f32 + turn) * step).sin_cos();
        let up = cos * if cos > 0.0 { radii[0] } else { radii[2] };
        let side = sin * if sin > 0.0 { radii[1] } else { radii[3] };
        frame.point(along, up / shrinkage, side / shrinkage)
    })
}

/// One row of a limb's table: the distance along it and the radii of a [`section`], in
/// millimetres, then the weights.
pub type Station = (i16, [i16; 4], Blend<'static>);

impl Surface {
    pub fn add_vertex(&mut self, position: Vec3, blend: Blend) -> usize {
        let mut vertex = Vertex { position, ..Vertex::ZERO };
        for &(joint, weight) in blend {
            vertex.weights[joint] += weight;
        }
        self.vertices.push(vertex);
        self.vertices.len() - 1
    }

    pub fn add_ring(&mut self, points: &[Vec3], blend: Blend) -> Ring {
        points.iter().map(|&point| self.add_vertex(point, blend)).collect()
    }

    pub fn add_face(&mut self, part: Part, corners: &[usize]) {
        // The bias sends faces that are edge-on to the same island, for a tidy seam.
        let facing = self.area_normal(corners).normalize().dot(uv::view_direction(part));
        self.faces.push(Face { corners: corners.to_vec(), island: Island { part, reverse: facing < 0.05 } });
    }

    /// Joins two open rows of vertices with quads.
    pub fn add_strip(&mut self, part: Part, from: &[usize], to: &[usize]) {
        for (from, to) in from.windows(2).zip(to.windows(2)) {
            self.add_face(part, &[from[0], from[1], to[1], to[0]]);
        }
    }

    /// Grows a tube from a closed ring to new points, and returns the new ring.
    pub fn extrude(&mut self, part: Part, from: &[usize], points: &[Vec3], blend: Blend) -> Ring {
        let to = self.add_ring(points, blend);
        self.add_strip(part, from, &to);
        let last = from.len() - 1;
        self.add_face(part, &[from[last], from[0], to[0], to[last]]);
        to
    }

    /// Grows an eight-sided limb through `stations`, and returns its last ring.
    pub fn extrude_limb(
        &mut self,
        part: Part,
        from: &[usize],
        frame: &Frame,
        stations: &[Station],
        twist: f32,
    ) -> Ring {
        let mut ring = from.to_vec();
        for (index, &(along, radii, blend)) in stations.iter().enumerate() {
            let turn = twist * (index + 1) as f32 / stations.len() as f32;
            let radii = radii.map(|radius| f32::from(radius) / 1000.0);
            let points = section::<8>(frame, f32::from(along) / 1000.0, radii, turn);
            ring = self.extrude(part, &ring, &points, blend);
        }
        ring
    }

    /// Hands `share` of a vertex's weight to `joint`.
    pub fn give_weight(&mut self, vertex: usize, joint: Joint, share: f32) {
        let weights = &mut self.vertices[vertex].weights;
        weights.iter_mut().for_each(|weight| *weight *= 1.0 - share);
        weights[joint] += share;
    }
}
