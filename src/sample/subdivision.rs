//! Catmull-Clark subdivision of a half surface, as if its mirror image were attached.

use std::collections::BTreeMap;

use super::surface::{Face, Surface, Vertex};

/// The faces beside each edge, keyed by [`edge_key`]. An edge on the centre line has only one.
type Edges = BTreeMap<(usize, usize), Vec<usize>>;

fn edge_key((a, b): (usize, usize)) -> (usize, usize) {
    (a.min(b), a.max(b))
}

pub fn subdivide(surface: &Surface) -> Surface {
    let mut edges = Edges::new();
    for (index, face) in surface.faces.iter().enumerate() {
        for edge in face.edges() {
            edges.entry(edge_key(edge)).or_default().push(index);
        }
    }
    let face_points: Vec<Vertex> = surface.faces.iter().map(|face| face_point(surface, face)).collect();

    let mut vertices = vertex_points(surface, &edges, &face_points);
    let mut edge_vertex = BTreeMap::new();
    for (&(a, b), faces) in &edges {
        let mut point = Vertex::ZERO;
        point.add_scaled(&surface.vertices[a], 0.25);
        point.add_scaled(&surface.vertices[b], 0.25);
        for &face in faces {
            point.add_scaled(&face_points[face], 0.5 / faces.len() as f32);
        }
        edge_vertex.insert((a, b), vertices.len());
        vertices.push(if faces.len() == 1 { point.centred() } else { point });
    }

    let mut faces = Vec::new();
    for (face, point) in surface.faces.iter().zip(face_points) {
        let middles: Vec<usize> = face.edges().map(|edge| edge_vertex[&edge_key(edge)]).collect();
        for (index, &corner) in face.corners.iter().enumerate() {
            let previous = middles[(index + middles.len() - 1) % middles.len()];
            faces.push(Face { corners: vec![corner, middles[index], vertices.len(), previous], island: face.island });
        }
        vertices.push(point);
    }
    Surface { vertices, faces }
}

fn face_point(surface: &Surface, face: &Face) -> Vertex {
    let mut point = Vertex::ZERO;
    for &corner in &face.corners {
        point.add_scaled(&surface.vertices[corner], 1.0 / face.corners.len() as f32);
    }
    point
}

fn vertex_points(surface: &Surface, edges: &Edges, face_points: &[Vertex]) -> Vec<Vertex> {
    // Each face brings its face point, and half of each of its two edges at the vertex.
    let mut sums = vec![Vertex::ZERO; surface.vertices.len()];
    let mut face_counts = vec![0.0_f32; surface.vertices.len()];
    for (&(a, b), faces) in edges {
        for &face in faces {
            for (vertex, neighbour) in [(a, b), (b, a)] {
                sums[vertex].add_scaled(&face_points[face], 0.5);
                sums[vertex].add_scaled(&surface.vertices[neighbour], 0.5);
                face_counts[vertex] += 0.5;
            }
        }
    }
    let moved = |((vertex, sum), face_count): ((&Vertex, &Vertex), f32)| {
        let on_centre_line = vertex.is_on_centre_line();
        let valence = if on_centre_line { 2.0 * face_count } else { face_count };
        let mut point = Vertex::ZERO;
        point.add_scaled(vertex, (valence - 2.0) / valence);
        point.add_scaled(sum, 1.0 / (valence * face_count));
        if on_centre_line { point.centred() } else { point }
    };
    surface.vertices.iter().zip(&sums).zip(face_counts).map(moved).collect()
}
