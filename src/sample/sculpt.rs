//! Forms that are too fine for the cage, brushed onto the subdivided skin.

use glam::Vec3;

use super::cage::metres;
use super::frame::mirrored;
use super::surface::Surface;
use crate::base::geometry::nearest_on_segment;

/// A soft ridge or groove: its two ends, its radius and its height, all in millimetres.
struct Stroke([i16; 3], [i16; 3], f32, f32);

const STROKES: &[Stroke] = &[
    // Nose: bridge, tip and wing
    Stroke([0, 1640, 99], [0, 1600, 102], 10.0, 5.0),
    Stroke([0, 1620, 100], [0, 1596, 102], 12.0, 6.0),
    Stroke([0, 1602, 102], [0, 1594, 102], 12.0, 5.0),
    Stroke([13, 1592, 99], [13, 1592, 99], 8.0, 3.5),
    // Eye socket, brow and cheekbone
    Stroke([24, 1636, 91], [42, 1636, 83], 13.0, -5.0),
    Stroke([20, 1655, 97], [48, 1657, 84], 10.0, 2.5),
    Stroke([48, 1610, 78], [66, 1618, 45], 16.0, 2.0),
    // Hollow of the ear
    Stroke([86, 1620, -8], [89, 1634, -12], 8.0, -3.0),
    // Mouth, the dip below it, and chin
    Stroke([0, 1563, 100], [0, 1563, 100], 19.0, 3.5),
    Stroke([0, 1546, 98], [0, 1546, 98], 11.0, -2.0),
    Stroke([0, 1530, 93], [0, 1530, 93], 16.0, 3.0),
    // Collarbone, the notch between the two, and the neck's long muscle
    Stroke([24, 1436, 52], [135, 1446, 20], 13.0, 4.0),
    Stroke([0, 1448, 44], [0, 1448, 44], 14.0, -4.0),
    Stroke([18, 1455, 38], [52, 1545, -14], 12.0, 2.5),
    // Breastbone, and the edge of the chest muscle
    Stroke([0, 1380, 100], [0, 1260, 122], 16.0, -3.0),
    Stroke([50, 1295, 130], [105, 1305, 112], 36.0, 4.0),
    Stroke([35, 1244, 120], [115, 1256, 92], 16.0, -3.0),
    // Deltoid, and its border with the chest
    Stroke([205, 1425, 20], [235, 1405, 22], 36.0, 4.0),
    Stroke([135, 1425, 45], [190, 1345, 48], 16.0, -3.0),
    // Belly: middle line, navel and outer edge
    Stroke([0, 1220, 115], [0, 1080, 104], 12.0, -2.0),
    Stroke([0, 1052, 102], [0, 1056, 102], 10.0, -5.0),
    Stroke([76, 1180, 99], [68, 1010, 88], 18.0, -3.0),
    // Groin
    Stroke([118, 975, 62], [35, 868, 70], 18.0, -3.5),
    // Spine, shoulder blade and the cleft of the buttocks
    Stroke([0, 1400, -106], [0, 1060, -74], 18.0, -3.0),
    Stroke([80, 1385, -113], [75, 1310, -112], 32.0, 4.0),
    Stroke([0, 950, -114], [0, 880, -102], 16.0, -5.0),
    Stroke([72, 885, -115], [72, 885, -115], 48.0, 9.0),
    // Kneecap and ankle bones
    Stroke([106, 508, 58], [106, 496, 58], 24.0, 4.0),
    Stroke([90, 82, -28], [90, 82, -28], 16.0, 3.5),
    Stroke([153, 74, -36], [153, 74, -36], 16.0, 3.5),
];

impl Stroke {
    /// How far the skin at `point` moves along its normal, in metres.
    fn displacement(&self, point: Vec3) -> f32 {
        let Self(from, to, radius, height) = *self;
        let (from, to) = (metres(from), metres(to));
        let falloff = |point: Vec3| {
            let distance = point.distance(from + (to - from) * nearest_on_segment(point, from, to));
            (-(distance * 1000.0 / radius).powi(2)).exp()
        };
        // The other side's stroke reaches across the centre line; leaving it out would crease it.
        let is_shared = from.x == 0.0 && to.x == 0.0;
        let other_side = if is_shared { 0.0 } else { falloff(mirrored(point)) };
        (falloff(point) + other_side) * height / 1000.0
    }
}

pub fn add_anatomy(half: &mut Surface) {
    let normals = half.normals();
    for (vertex, normal) in half.vertices.iter_mut().zip(normals) {
        let height: f32 = STROKES.iter().map(|stroke| stroke.displacement(vertex.position)).sum();
        vertex.position += normal * height;
    }
}

/// Flattens the sole, which the cage lets sink a little below the floor.
pub fn stand_on_floor(half: &mut Surface) {
    for vertex in &mut half.vertices {
        vertex.position.y = vertex.position.y.max(0.0);
    }
}
