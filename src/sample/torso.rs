//! The cage of the torso, from the crotch to the collar.

use super::cage::{Blend, HalfRing, Ring, metres};
use super::skeleton::{CHEST, HIPS, Joint, NECK, SHOULDER, SPINE, THIGH, UPPER_ARM};
use super::surface::{Part, Surface};

/// Where the other parts grow from.
pub struct Openings {
    pub neck: Ring,
    pub arm: Ring,
    pub leg: Ring,
}

const GROIN: usize = 0;
const PELVIS: usize = 1;
const HIP_CREST: usize = 2;
const RIBS: usize = 5;
const ARMPIT: usize = 6;
const UPPER_CHEST: usize = 7;
const COLLAR: usize = 8;

/// The column of points that runs up the flank.
const FLANK: usize = 3;

#[rustfmt::skip]
const ROWS: [(HalfRing, Blend); 9] = [
    ([[0, 850, 78], [42, 870, 74], [125, 925, 72], [170, 925, -5], [148, 880, -92], [62, 846, -122], [0, 858, -88]], &[(HIPS, 1.0)]),
    ([[0, 925, 88], [48, 935, 86], [115, 975, 68], [156, 982, -5], [136, 955, -98], [54, 930, -144], [0, 932, -114]], &[(HIPS, 1.0)]),
    ([[0, 1000, 102], [50, 1005, 98], [108, 1025, 68], [148, 1035, 0], [115, 1025, -70], [45, 1012, -98], [0, 1005, -87]], &[(HIPS, 0.8), (SPINE, 0.2)]),
    ([[0, 1090, 104], [48, 1090, 103], [98, 1095, 70], [131, 1100, 8], [100, 1100, -55], [40, 1095, -76], [0, 1095, -62]], &[(HIPS, 0.3), (SPINE, 0.65), (CHEST, 0.05)]),
    ([[0, 1175, 112], [52, 1172, 113], [110, 1170, 82], [143, 1175, 5], [118, 1178, -68], [45, 1180, -90], [0, 1180, -76]], &[(SPINE, 0.68), (CHEST, 0.32)]),
    ([[0, 1245, 117], [58, 1242, 118], [122, 1245, 90], [160, 1250, 0], [138, 1250, -82], [50, 1250, -110], [0, 1250, -94]], &[(SPINE, 0.22), (CHEST, 0.78)]),
    ([[0, 1292, 125], [64, 1282, 138], [140, 1298, 102], [170, 1312, -10], [158, 1312, -88], [58, 1315, -124], [0, 1315, -105]], &[(CHEST, 1.0)]),
    ([[0, 1372, 108], [65, 1374, 122], [148, 1382, 66], [0, 0, 0], [165, 1388, -92], [62, 1390, -122], [0, 1390, -107]], &[(CHEST, 1.0)]),
    ([[0, 1432, 54], [55, 1440, 58], [138, 1446, 30], [158, 1462, -20], [145, 1452, -68], [55, 1460, -94], [0, 1460, -88]], &[(CHEST, 0.9), (NECK, 0.1)]),
];

/// Front to back between the legs: on the centre line, then beside it.
const CROTCH: [[[i16; 3]; 3]; 2] =
    [[[0, 820, 44], [0, 814, -3], [0, 826, -50]], [[14, 820, 42], [11, 810, -3], [15, 822, -56]]];

/// The percentage of each point in a row that follows a limb.
const LIMB_SHARES: [(usize, Joint, [u8; 7]); 10] = [
    (GROIN, THIGH, [10, 30, 45, 50, 45, 35, 16]),
    (PELVIS, THIGH, [0, 4, 12, 18, 16, 10, 4]),
    (HIP_CREST, THIGH, [0, 0, 0, 3, 2, 0, 0]),
    (RIBS, SHOULDER, [0, 0, 4, 10, 8, 0, 0]),
    (ARMPIT, SHOULDER, [0, 4, 20, 25, 30, 10, 0]),
    (UPPER_CHEST, SHOULDER, [0, 18, 65, 0, 70, 25, 0]),
    (COLLAR, SHOULDER, [0, 25, 85, 95, 85, 25, 0]),
    (ARMPIT, UPPER_ARM, [0, 0, 10, 22, 14, 0, 0]),
    (UPPER_CHEST, UPPER_ARM, [0, 0, 22, 0, 22, 0, 0]),
    (COLLAR, UPPER_ARM, [0, 0, 12, 18, 12, 0, 0]),
];

pub fn build(cage: &mut Surface) -> Openings {
    let rows = add_rows(cage);
    for upper in 1..rows.len() {
        let (below, above) = (&rows[upper - 1], &rows[upper]);
        if upper <= ARMPIT {
            cage.add_strip(Part::Torso, below, above);
        } else {
            cage.add_strip(Part::Torso, &below[..FLANK], &above[..FLANK]);
            cage.add_strip(Part::Torso, &below[FLANK + 1..], &above[FLANK + 1..]);
        }
    }
    for (row, joint, percentages) in LIMB_SHARES {
        for (&vertex, percentage) in rows[row].iter().zip(percentages) {
            cage.give_weight(vertex, joint, f32::from(percentage) / 100.0);
        }
    }
    let (low, middle, high) = (&rows[ARMPIT], &rows[UPPER_CHEST], &rows[COLLAR]);
    Openings {
        neck: high.clone(),
        arm: vec![high[3], high[2], middle[2], low[2], low[3], low[4], middle[4], high[4]],
        leg: close_crotch(cage, &rows[GROIN]),
    }
}

fn add_rows(cage: &mut Surface) -> Vec<Ring> {
    let mut rows = Vec::new();
    for (row, (points, blend)) in ROWS.into_iter().enumerate() {
        let mut ring = Ring::new();
        for (column, point) in points.into_iter().enumerate() {
            // The middle of the arm's opening has no vertex; its neighbour keeps the columns aligned.
            ring.push(if (row, column) == (UPPER_CHEST, FLANK) {
                ring[column - 1]
            } else {
                cage.add_vertex(metres(point), blend)
            });
        }
        rows.push(ring);
    }
    rows
}

/// Runs a strip between the legs, and returns the leg's opening that this leaves.
fn close_crotch(cage: &mut Surface, groin: &[usize]) -> Ring {
    let centre = cage.add_ring(&CROTCH[0].map(metres), &[(HIPS, 0.7), (THIGH, 0.3)]);
    let inner = cage.add_ring(&CROTCH[1].map(metres), &[(HIPS, 0.6), (THIGH, 0.4)]);
    cage.add_strip(
        Part::Torso,
        &[groin[0], centre[0], centre[1], centre[2], groin[6]],
        &[groin[1], inner[0], inner[1], inner[2], groin[5]],
    );
    vec![groin[1], inner[0], inner[1], inner[2], groin[5], groin[4], groin[3], groin[2]]
}
