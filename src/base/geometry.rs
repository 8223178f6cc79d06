//! Rays, segments, triangles, planes and curves.

use glam::{Mat3A, Vec3, Vec3A};

use super::{Bounds, least};
pub(crate) use super::{greatest, median};

/// People place things by hand: a direction within 3° of an axis was meant to be on it.
pub const SNAP_COSINE: f32 = 0.9986;

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
}

impl Ray {
    /// The distance to the triangle, from either side, and the corners' shares of the place met.
    pub fn meets(&self, [a, b, c]: [Vec3; 3]) -> Option<(f32, Vec3)> {
        // Lets a ray that runs exactly along an edge meet one of its two triangles.
        const SLACK: f32 = 1e-4;
        let (ab, ac) = (b - a, c - a);
        let across = self.direction.cross(ac);
        let determinant = ab.dot(across);
        if determinant == 0.0 {
            return None;
        }
        let offset = self.origin - a;
        let along = offset.cross(ab);
        let (v, w) = (offset.dot(across) / determinant, self.direction.dot(along) / determinant);
        let distance = ac.dot(along) / determinant;
        (v >= -SLACK && w >= -SLACK && v + w <= 1.0 + SLACK && distance > 0.0)
            .then(|| (distance, Vec3::new(1.0 - v - w, v, w).max(Vec3::ZERO)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// Of unit length.
    pub normal: Vec3,
    pub offset: f32,
}

impl Plane {
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    pub fn height_of(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }

    pub fn reflect(&self, point: Vec3) -> Vec3 {
        point - 2.0 * self.height_of(point) * self.normal
    }
}

/// Where along the segment, from 0 to 1, it comes nearest to `point`.
pub fn nearest_on_segment(point: Vec3, start: Vec3, end: Vec3) -> f32 {
    let span = end - start;
    let length_squared = span.length_squared();
    if length_squared > 0.0 { ((point - start).dot(span) / length_squared).clamp(0.0, 1.0) } else { 0.0 }
}

pub fn distance_to_segment(point: Vec3, start: Vec3, end: Vec3) -> f32 {
    point.distance(start.lerp(end, nearest_on_segment(point, start, end)))
}

/// The corners' shares of the place on the triangle nearest to `point`.
pub fn nearest_on_triangle(point: Vec3, corners: [Vec3; 3]) -> Vec3 {
    let [a, b, c] = corners;
    if let Some(normal) = (b - a).cross(c - a).try_normalize() {
        let area = |from: Vec3, to: Vec3| (to - from).cross(point - from).dot(normal);
        let shares = Vec3::new(area(b, c), area(c, a), area(a, b));
        if shares.min_element() >= 0.0 && shares.element_sum() > 0.0 {
            return shares / shares.element_sum();
        }
    }
    let on_edge = |edge: usize| {
        let next = (edge + 1) % 3;
        let along = nearest_on_segment(point, corners[edge], corners[next]);
        Vec3::AXES[edge] * (1.0 - along) + Vec3::AXES[next] * along
    };
    least(0..3, |&edge| point.distance_squared(blend(corners, on_edge(edge)))).map_or(Vec3::X, on_edge)
}

pub fn blend([a, b, c]: [Vec3; 3], shares: Vec3) -> Vec3 {
    a * shares.x + b * shares.y + c * shares.z
}

/// Eases from 0 to 1 as `t` goes from 0 to 1, and is level at both ends.
pub fn smoothstep(t: f32) -> f32 {
    t * t * (3.0 - 2.0 * t)
}

/// The 24 rotations that take axes to axes, with none at all first.
pub fn quarter_turns() -> impl Iterator<Item = Mat3A> {
    let axes = || Vec3A::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    axes().flat_map(move |x| axes().filter(move |y| y.dot(x) == 0.0).map(move |y| Mat3A::from_cols(x, y, x.cross(y))))
}

/// A key that sorts places within `bounds` so that near ones come close together.
pub fn morton_key(point: Vec3, bounds: &Bounds) -> u64 {
    const CELLS: f32 = ((1 << 21) - 1) as f32;
    let scale = CELLS / bounds.extent().max_element().max(f32::MIN_POSITIVE);
    let cell = ((point - bounds.min) * scale).min(Vec3::splat(CELLS)).as_u64vec3();
    let spread = |mut bits: u64| {
        bits = (bits | bits << 32) & 0x001f_0000_0000_ffff;
        bits = (bits | bits << 16) & 0x001f_0000_ff00_00ff;
        bits = (bits | bits << 8) & 0x100f_00f0_0f00_f00f;
        bits = (bits | bits << 4) & 0x10c3_0c30_c30c_30c3;
        (bits | bits << 2) & 0x1249_2492_4924_9249
    };
    spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2
}

/// Where to cut two or more items, sorted by their Morton keys, so that each side lies in a cell of its own.
pub fn morton_split<T>(items: &[T], key: impl Fn(&T) -> u64) -> usize {
    let split = (key(&items[0]) ^ key(&items[items.len() - 1])).checked_ilog2();
    split.map_or(items.len() / 2, |bit| items.partition_point(|item| key(item) >> bit & 1 == 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRIANGLE: [Vec3; 3] = [Vec3::ZERO, Vec3::X, Vec3::Y];

    #[test]
    fn nearest_place_is_inside_on_an_edge_or_at_a_corner() {
        let nearest = |x, y| blend(TRIANGLE, nearest_on_triangle(Vec3::new(x, y, 2.0), TRIANGLE));
        assert!(nearest(0.25, 0.25).abs_diff_eq(Vec3::new(0.25, 0.25, 0.0), 1e-6));
        assert!(nearest(1.0, 1.0).abs_diff_eq(Vec3::new(0.5, 0.5, 0.0), 1e-6));
        assert!(nearest(-1.0, -1.0).abs_diff_eq(Vec3::ZERO, 1e-6));
    }

    #[test]
    fn a_ray_meets_a_triangle_only_ahead_of_it() {
        let ray = |direction| Ray { origin: Vec3::new(0.2, 0.3, 2.0), direction };
        let (distance, shares) = ray(Vec3::NEG_Z).meets(TRIANGLE).unwrap();
        assert_eq!(distance, 2.0);
        assert!(shares.abs_diff_eq(Vec3::new(0.5, 0.2, 0.3), 1e-6));
        assert!(ray(Vec3::Z).meets(TRIANGLE).is_none());
    }
}
