//! Gives a mesh one outside. Games double faces to show both their sides, and a half that was mirrored can be inside out.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::base::Sets;

/// A piece has an inside if its volume is over this, as a share of its area to the power of 1.5. A ball has 0.094.
pub const LEAST_VOLUME: f32 = 0.01;
/// The least area of a patch that is turned over. A smaller one, such as the lid of a stud, stays as it was modelled.
const LEAST_TURNED: f64 = 0.01;
/// The share of its area up to which the single faces of a patch say nothing.
const LEAST_VOTE: f64 = 1e-3;

/// A triangle with its corners in rising order, and the ways round in which the mesh has it.
#[derive(Clone, Copy)]
struct Face {
    corners: [u32; 3],
    has_front: bool,
    has_back: bool,
}

/// Faces that go on from each other, two at an edge. Its own way is that of the front of the first.
#[derive(Clone, Copy, Default)]
struct Patch {
    area: f64,
    moment: DVec3,
    /// The area of the single faces that face its own way, less that of the others.
    vote: f64,
    volume: f64,
    /// Its edges where the next face is turned the other way, less those where it meets single faces in a fork.
    misfits: i32,
}

/// The triangles without those that collapsed or repeat another. Only a flat sheet keeps its back.
pub fn settled(triangles: impl Iterator<Item = [u32; 3]>, places: &[Vec3]) -> Vec<[u32; 3]> {
    let faces = faces(triangles);
    let (mut sides, misfits) = join_sides(&faces);
    // The lowest side in a set names the patch, and tells whether this face's front or back faces its way.
    let leaders: Vec<usize> = (0..faces.len()).map(|face| sides.leader(2 * face)).collect();
    let patches = measure(&faces, &leaders, &misfits, places);
    let mut kept = Vec::with_capacity(faces.len());
    for (number, (face, leader)) in faces.iter().zip(leaders).enumerate() {
        let is_twisted = sides.leader(2 * number + 1) == leader;
        let is_front = patches[leader / 2].outside().filter(|_| !is_twisted).map(|own| own == leader.is_multiple_of(2));
        let [a, b, c] = face.corners;
        kept.extend(is_front.unwrap_or(face.has_front).then_some([a, b, c]));
        kept.extend(is_front.map_or(face.has_back, |is_front| !is_front).then_some([a, c, b]));
    }
    kept
}

impl Patch {
    /// Whether its own way is the one to keep, if anything tells.
    fn outside(&self) -> Option<bool> {
        let by_shape = (self.volume.abs() > f64::from(LEAST_VOLUME) * self.area.powf(1.5)).then_some(self.volume > 0.0);
        match self.vote.abs() <= LEAST_VOTE * self.area {
            // The wall between two closed pieces belongs to both.
            true => by_shape.filter(|_| self.misfits >= 0),
            false => by_shape.filter(|_| self.misfits > 0 && self.area > LEAST_TURNED).or(Some(self.vote > 0.0)),
        }
    }
}

/// The triangle from its lowest corner on, unless it has collapsed.
pub fn lowest_first([a, b, c]: [u32; 3]) -> Option<[u32; 3]> {
    (a != b && b != c && c != a).then(|| [a, b, c].min([b, c, a]).min([c, a, b]))
}

fn faces(triangles: impl Iterator<Item = [u32; 3]>) -> Vec<Face> {
    let face = |[a, b, c]: [u32; 3]| Face { corners: [a, b.min(c), b.max(c)], has_front: b < c, has_back: c < b };
    let mut faces: Vec<Face> = triangles.filter_map(lowest_first).map(face).collect();
    faces.par_sort_unstable_by_key(|face| face.corners);
    faces.dedup_by(|later, kept| {
        let is_same = later.corners == kept.corners;
        kept.has_front |= is_same && later.has_front;
        kept.has_back |= is_same && later.has_back;
        is_same
    });
    faces
}

/// Sets of the sides that go on from each other, with the front of face `n` as `2n` and its back as `2n + 1`,
/// and what each edge adds to the misfits of its faces.
fn join_sides(faces: &[Face]) -> (Sets, Vec<(usize, i32)>) {
    // Each edge comes with the side that runs along it upward.
    let edges = |(number, face): (usize, &Face)| {
        let [a, b, c] = face.corners;
        [([a, b], 2 * number), ([b, c], 2 * number), ([a, c], 2 * number + 1)]
    };
    let mut edges: Vec<([u32; 2], usize)> = faces.iter().enumerate().flat_map(edges).collect();
    edges.par_sort_unstable();
    let has = |side: usize| if side.is_multiple_of(2) { faces[side / 2].has_front } else { faces[side / 2].has_back };
    let is_single = |side: usize| has(side) != has(side ^ 1);
    let (mut sides, mut misfits) = (Sets::new(2 * faces.len()), Vec::new());
    for users in edges.chunk_by(|a, b| a.0 == b.0) {
        match *users {
            [_] => {}
            [(_, one), (_, other)] if has(one) && has(other ^ 1) || has(one ^ 1) && has(other) => {
                sides.join(one, other ^ 1);
                sides.join(one ^ 1, other);
            }
            [(_, one), (_, other)] => misfits.extend([(one / 2, 1), (other / 2, 1)]),
            _ if users.iter().any(|&(_, side)| is_single(side)) => {
                misfits.extend(users.iter().map(|(_, side)| (side / 2, -1)));
            }
            _ => {}
        }
    }
    (sides, misfits)
}

/// By the number of each patch's first face.
fn measure(faces: &[Face], leaders: &[usize], misfits: &[(usize, i32)], places: &[Vec3]) -> Vec<Patch> {
    let mut patches = vec![Patch::default(); faces.len()];
    let corners = |face: &Face| face.corners.map(|corner| places[corner as usize].as_dvec3());
    let sign = |leader: usize| if leader.is_multiple_of(2) { 1.0 } else { -1.0 };
    for (face, &leader) in faces.iter().zip(leaders) {
        let ([a, b, c], patch) = (corners(face), &mut patches[leader / 2]);
        let area = (b - a).cross(c - a).length() / 2.0;
        patch.area += area;
        patch.moment += (a + b + c) * (area / 3.0);
        patch.vote += area * sign(leader) * (f64::from(face.has_front) - f64::from(face.has_back));
    }
    for (face, &leader) in faces.iter().zip(leaders) {
        let patch = &mut patches[leader / 2];
        let [a, b, c] = corners(face).map(|corner| corner - patch.moment / patch.area);
        patch.volume += sign(leader) * a.dot(b.cross(c)) / 6.0;
    }
    misfits.iter().for_each(|&(face, count)| patches[leaders[face] / 2].misfits += count);
    patches
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A ring of three, and tips above it, below it and a little above it.
    const PLACES: [Vec3; 6] = [
        Vec3::new(1.0, 0.0, 0.0),
        Vec3::new(-0.5, 0.9, 0.0),
        Vec3::new(-0.5, -0.9, 0.0),
        Vec3::new(0.0, 0.0, 2.0),
        Vec3::new(0.0, 0.0, -2.0),
        Vec3::new(0.0, 0.0, 1.0),
    ];

    fn cone(tip: u32) -> [[u32; 3]; 3] {
        [[0, 1, tip], [1, 2, tip], [2, 0, tip]]
    }

    fn turned(triangles: [[u32; 3]; 3]) -> [[u32; 3]; 3] {
        triangles.map(|[a, b, c]| [a, c, b])
    }

    #[test]
    fn a_flat_sheet_and_the_wall_between_two_pieces_keep_both_sides() {
        let count = |triangles: &[[u32; 3]]| settled(triangles.iter().copied(), &PLACES).len();
        let wall = [cone(5), turned(cone(5))].concat();
        assert_eq!(count(&wall), 3);
        assert_eq!(count(&[&wall[..], &cone(3), &turned(cone(4))].concat()), 12);
        assert_eq!(count(&[[0, 1, 2], [0, 2, 1]]), 2);
    }
}
