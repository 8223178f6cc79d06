//! Texture coordinates: each island is projected flat, relaxed and packed.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, vec2};

use super::surface::{Face, Island, Part, Surface};

/// The coordinates of each vertex in each island that it belongs to. The left half of the body
/// fills the right half of the texture, with its centre line at u = 0.5.
pub type Layout = BTreeMap<(Island, usize), Vec2>;

const RELAXATION_STEPS: usize = 40;

/// The gap between islands, in metres of skin.
const MARGIN: f32 = 0.03;

/// The side from which a part's front island is seen.
pub fn view_direction(part: Part) -> Vec3 {
    match part {
        Part::Torso | Part::Head | Part::Leg | Part::Arm => Vec3::Z,
        Part::Foot => Vec3::new(0.0, 0.8, 0.6),
        Part::Hand => Vec3::new(0.38, 0.925, 0.0),
    }
}

/// The column of the texture that a part goes in. The first one lies against the centre line.
fn column(part: Part) -> usize {
    match part {
        Part::Torso | Part::Head => 0,
        Part::Leg => 1,
        Part::Foot | Part::Arm | Part::Hand => 2,
    }
}

pub fn unwrap(half: &Surface) -> Layout {
    let mut islands: BTreeMap<Island, Vec<&Face>> = BTreeMap::new();
    for face in &half.faces {
        islands.entry(face.island).or_default().push(face);
    }

    let mut layout = Layout::new();
    let mut current_column = 0;
    let mut cursor = vec2(0.0, MARGIN);
    let mut extent = Vec2::ZERO;
    for (island, faces) in islands {
        if column(island.part) != current_column {
            current_column = column(island.part);
            cursor = vec2(extent.x, MARGIN);
        }
        let points = flatten(half, island, &faces);
        let corner = points.values().copied().fold(Vec2::INFINITY, Vec2::min);
        let mut far = cursor;
        for (vertex, point) in points {
            let placed = point - corner + cursor;
            far = far.max(placed);
            layout.insert((island, vertex), placed);
        }
        cursor.y = far.y + MARGIN;
        extent = extent.max(far + MARGIN);
    }

    let size = extent.y.max(2.0 * extent.x);
    for point in layout.values_mut() {
        *point = vec2(0.5 + point.x / size, 1.0 - point.y / size);
    }
    layout
}

/// One island in metres, with Y up.
fn flatten(half: &Surface, island: Island, faces: &[&Face]) -> BTreeMap<usize, Vec2> {
    // A reverse island is seen from behind and upside down, so that X keeps its direction.
    let view = view_direction(island.part) * if island.reverse { -1.0 } else { 1.0 };
    let right = Vec3::X.reject_from(view).normalize();
    let up = view.cross(right);
    let project = |position: Vec3| vec2(position.dot(right), position.dot(up));
    let mut points: Vec<Vec2> = half.vertices.iter().map(|vertex| project(vertex.position)).collect();

    let shapes: Vec<[Vec2; 4]> = faces.iter().map(|face| true_shape(half, face)).collect();
    for _ in 0..RELAXATION_STEPS {
        for (face, shape) in faces.iter().zip(&shapes) {
            relax(half, face, shape, &mut points);
        }
    }
    let corners = faces.iter().flat_map(|face| &face.corners);
    corners.map(|&corner| (corner, points[corner])).collect()
}

/// A quad's corners in its own plane, about its centre.
fn true_shape(half: &Surface, face: &Face) -> [Vec2; 4] {
    let corners: [Vec3; 4] = std::array::from_fn(|index| half.vertices[face.corners[index]].position);
    let centre = corners.iter().sum::<Vec3>() / 4.0;
    let normal = half.area_normal(&face.corners).normalize();
    let right = normal.any_orthonormal_vector();
    let up = normal.cross(right);
    corners.map(|corner| vec2((corner - centre).dot(right), (corner - centre).dot(up)))
}

/// Pulls a quad towards its true shape, which opens up the faces that the projection saw edge-on.
fn relax(half: &Surface, face: &Face, shape: &[Vec2; 4], points: &mut [Vec2]) {
    let centre = face.corners.iter().map(|&corner| points[corner]).sum::<Vec2>() / 4.0;
    let mut rotation = Vec2::ZERO;
    for (&corner, ideal) in face.corners.iter().zip(shape) {
        let actual = points[corner] - centre;
        rotation += vec2(ideal.dot(actual), ideal.perp_dot(actual));
    }
    let rotation = rotation.normalize_or(Vec2::X);
    for (&corner, &ideal) in face.corners.iter().zip(shape) {
        let target = points[corner].lerp(centre + rotation.rotate(ideal), 0.7);
        let is_pinned = half.vertices[corner].is_on_centre_line();
        let limit = if column(face.island.part) == 0 { 0.0 } else { f32::NEG_INFINITY };
        points[corner] = target.with_x(if is_pinned { 0.0 } else { target.x.max(limit) });
    }
}
