//! The cage of the leg and foot.

use super::cage::{Blend, Station, in_frame};
use super::skeleton::{self, FOOT, HIPS, SHIN, THIGH, TOE};
use super::surface::{Part, Surface};

// Radii are front, inside, back and outside.
const THIGH_STATIONS: [Station; 3] = [
    (150, [92, 79, 84, 83], &[(THIGH, 0.88), (HIPS, 0.12)]),
    (285, [84, 66, 72, 75], &[(THIGH, 1.0)]),
    (385, [54, 56, 50, 49], &[(THIGH, 1.0)]),
];

const SHIN_STATIONS: [Station; 5] = [
    (0, [53, 49, 45, 46], &[(THIGH, 0.5), (SHIN, 0.5)]),
    (42, [42, 44, 52, 46], &[(SHIN, 1.0)]),
    (135, [45, 63, 86, 63], &[(SHIN, 1.0)]),
    (262, [33, 33, 40, 36], &[(SHIN, 1.0)]),
    (368, [32, 27, 29, 27], &[(SHIN, 0.9), (FOOT, 0.1)]),
];

/// Rings that fan round the heel and run on to the toes. Each starts on the instep and goes down
/// the inside of the foot.
#[rustfmt::skip]
const FOOT_RINGS: [([[i16; 3]; 8], Blend); 5] = [
    ([[42, 96, 2], [28, 88, 26], [0, 76, 35], [-36, 54, 25], [-54, 48, 0], [-36, 52, -25], [-2, 72, -35], [28, 86, -26]], &[(SHIN, 0.4), (FOOT, 0.6)]),
    ([[54, 82, 4], [42, 66, 29], [10, 36, 34], [-44, -3, 38], [-76, -3, 0], [-44, -4, -38], [10, 32, -38], [42, 64, -29]], &[(SHIN, 0.04), (FOOT, 0.96)]),
    ([[78, 66, 6], [72, 55, 31], [56, 28, 37], [42, 8, 28], [30, -4, 0], [38, -6, -40], [54, 20, -45], [70, 48, -30]], &[(FOOT, 1.0)]),
    ([[136, 38, 5], [138, 39, 38], [138, 19, 55], [138, -6, 46], [132, -5, 0], [124, -6, -48], [124, 14, -57], [130, 30, -37]], &[(FOOT, 0.45), (TOE, 0.55)]),
    ([[192, 28, 4], [198, 31, 33], [200, 15, 46], [200, -3, 37], [194, -3, 0], [178, -3, -38], [176, 11, -47], [180, 23, -31]], &[(TOE, 1.0)]),
];

pub fn build(cage: &mut Surface, opening: &[usize]) {
    let knee = cage.extrude_limb(Part::Leg, opening, &skeleton::thigh(), &THIGH_STATIONS, 0.0);
    let mut ring = cage.extrude_limb(Part::Leg, &knee, &skeleton::shin(), &SHIN_STATIONS, 0.0);

    let footprint = skeleton::footprint();
    for (points, blend) in FOOT_RINGS {
        ring = cage.extrude(Part::Foot, &ring, &in_frame(&footprint, points), blend);
    }
    let tip = cage.add_vertex(footprint.point(0.206, 0.012, 0.004), &[(TOE, 1.0)]);
    for start in [0, 2, 4, 6] {
        cage.add_face(Part::Foot, &[ring[start], ring[start + 1], ring[(start + 2) % 8], tip]);
    }
}
