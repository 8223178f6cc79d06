//! The cage of the neck, head and ear.

use super::cage::{Blend, HalfRing, metres};
use super::skeleton::{CHEST, HEAD, NECK, SHOULDER};
use super::surface::{Part, Surface};

const SKULL: Blend = &[(HEAD, 1.0)];

#[rustfmt::skip]
const ROWS: [(HalfRing, Blend); 11] = [
    // Neck
    ([[0, 1455, 36], [28, 1462, 34], [58, 1478, 10], [72, 1494, -24], [60, 1500, -58], [28, 1502, -72], [0, 1502, -72]], &[(CHEST, 0.42), (NECK, 0.5), (SHOULDER, 0.08)]),
    ([[0, 1505, 38], [22, 1507, 33], [44, 1518, 13], [54, 1535, -18], [47, 1545, -48], [24, 1548, -63], [0, 1548, -65]], &[(NECK, 0.8), (HEAD, 0.2)]),
    // Under the jaw, and the jaw line
    ([[0, 1518, 56], [18, 1520, 52], [40, 1528, 28], [55, 1548, -8], [52, 1564, -46], [27, 1572, -66], [0, 1572, -69]], &[(NECK, 0.25), (HEAD, 0.75)]),
    ([[0, 1515, 98], [20, 1516, 93], [47, 1533, 54], [66, 1556, 2], [58, 1578, -42], [32, 1590, -73], [0, 1590, -78]], &[(NECK, 0.04), (HEAD, 0.96)]),
    // Mouth
    ([[0, 1552, 100], [20, 1552, 97], [51, 1560, 65], [69, 1572, 8], [63, 1589, -40], [38, 1604, -82], [0, 1604, -89]], SKULL),
    // Base and tip of the nose
    ([[0, 1580, 104], [17, 1580, 101], [55, 1586, 74], [72, 1588, 12], [68, 1598, -38], [43, 1618, -89], [0, 1618, -98]], SKULL),
    ([[0, 1602, 104], [15, 1602, 99], [60, 1610, 80], [74, 1600, 12], [71, 1607, -36], [47, 1632, -94], [0, 1632, -104]], SKULL),
    // Eye and brow
    ([[0, 1634, 99], [15, 1634, 93], [58, 1635, 79], [77, 1648, 14], [79, 1654, -38], [50, 1652, -96], [0, 1652, -107]], SKULL),
    ([[0, 1658, 104], [20, 1660, 103], [60, 1662, 84], [77, 1668, 18], [80, 1674, -38], [50, 1674, -95], [0, 1674, -106]], SKULL),
    // Forehead
    ([[0, 1702, 99], [24, 1702, 97], [56, 1700, 74], [74, 1702, 18], [75, 1702, -36], [46, 1702, -86], [0, 1704, -96]], SKULL),
    ([[0, 1736, 70], [22, 1735, 68], [43, 1732, 52], [54, 1737, 12], [53, 1736, -30], [32, 1732, -62], [0, 1735, -68]], SKULL),
];

const CROWN: [[i16; 3]; 3] = [[0, 1751, 40], [0, 1758, 4], [0, 1752, -32]];

/// The ear grows from the quad below this row, between the columns on the side of the skull.
const EAR_ROW: usize = 7;

/// The ear's root and rim, each as lower front, lower back, upper back and upper front.
const EAR: [[[i16; 3]; 4]; 2] = [
    [[75, 1600, 5], [74, 1607, -16], [80, 1648, -23], [78, 1645, 5]],
    [[80, 1592, 2], [88, 1599, -21], [98, 1660, -35], [83, 1655, 1]],
];

pub fn build(cage: &mut Surface, collar: &[usize]) {
    let mut below = collar.to_vec();
    for (row, (points, blend)) in ROWS.into_iter().enumerate() {
        let above = cage.add_ring(&points.map(metres), blend);
        let part = if row == 0 { Part::Torso } else { Part::Head };
        if row == EAR_ROW {
            cage.add_strip(part, &below[..4], &above[..4]);
            cage.add_strip(part, &below[4..], &above[4..]);
            add_ear(cage, &[below[3], below[4], above[4], above[3]]);
        } else {
            cage.add_strip(part, &below, &above);
        }
        below = above;
    }
    let crown = cage.add_ring(&CROWN.map(metres), SKULL);
    cage.add_strip(Part::Head, &below[1..6], &[below[0], crown[0], crown[1], crown[2], below[6]]);
}

fn add_ear(cage: &mut Surface, opening: &[usize]) {
    let mut ring = opening.to_vec();
    for points in EAR {
        ring = cage.extrude(Part::Head, &ring, &points.map(metres), SKULL);
    }
    cage.add_face(Part::Head, &ring);
}
