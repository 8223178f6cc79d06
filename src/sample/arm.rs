//! The cage of the arm.

use super::cage::Station;
use super::hand;
use super::skeleton::{self, CHEST, FOREARM, HAND, SHOULDER, UPPER_ARM};
use super::surface::{Part, Surface};

// Radii are top, front, underside and back.
const UPPER_ARM_STATIONS: [Station; 4] = [
    (52, [78, 66, 46, 64], &[(UPPER_ARM, 0.7), (SHOULDER, 0.24), (CHEST, 0.06)]),
    (122, [50, 49, 49, 54], &[(UPPER_ARM, 1.0)]),
    (182, [50, 58, 51, 52], &[(UPPER_ARM, 1.0)]),
    (248, [37, 37, 38, 39], &[(UPPER_ARM, 1.0)]),
];

const FOREARM_STATIONS: [Station; 6] = [
    (0, [37, 34, 37, 40], &[(UPPER_ARM, 0.5), (FOREARM, 0.5)]),
    (32, [40, 40, 37, 37], &[(FOREARM, 1.0)]),
    (80, [44, 47, 43, 42], &[(FOREARM, 1.0)]),
    (160, [29, 34, 29, 33], &[(FOREARM, 1.0)]),
    (222, [20, 26, 20, 26], &[(FOREARM, 0.88), (HAND, 0.12)]),
    (250, [19, 27, 19, 27], &[(FOREARM, 0.5), (HAND, 0.5)]),
];

pub fn build(cage: &mut Surface, opening: &[usize]) {
    let elbow = cage.extrude_limb(Part::Arm, opening, &skeleton::upper_arm(), &UPPER_ARM_STATIONS, 0.0);
    // Half a step of twist leaves four points on top of the wrist and four below, to match the palm.
    let wrist = cage.extrude_limb(Part::Arm, &elbow, &skeleton::forearm(), &FOREARM_STATIONS, 0.5);
    hand::build(cage, &wrist);
}
