//! The cage of the palm, fingers and thumb.

use super::cage::{Blend, Ring, in_frame, section};
use super::frame::Frame;
use super::skeleton::{self, DIGITS, Digit, FOREARM, HAND};
use super::surface::{Part, Surface};

/// In millimetres along the hand, up and towards the thumb.
///
/// Heel of the hand, mid palm and knuckles. Each ring crosses the back of the hand from the little
/// finger to the index finger, and returns across the palm.
#[rustfmt::skip]
const PALM: [[[i16; 3]; 10]; 3] = [
    [[20, 11, -33], [20, 17, -17], [20, 18, 0], [20, 17, 15], [14, 15, 34], [9, -24, 35], [24, -28, 13], [22, -20, -2], [22, -25, -19], [20, -17, -37]],
    [[58, 9, -41], [60, 15, -21], [62, 17, -1], [63, 18, 19], [66, 14, 42], [66, -17, 35], [62, -17, 13], [62, -12, -2], [60, -17, -22], [58, -18, -44]],
    [[91, 11, -46], [96, 15, -23], [102, 17, -1], [103, 16, 21], [100, 14, 46], [102, -15, 46], [107, -15, 21], [106, -14, -1], [100, -15, -23], [93, -14, -46]],
];

pub fn build(cage: &mut Surface, wrist: &[usize]) {
    let [heel, middle, knuckles] = PALM.map(|points| in_frame(&skeleton::hand(), points));
    let heel = cage.add_ring(&heel, &[(HAND, 0.92), (FOREARM, 0.08)]);
    let middle = cage.add_ring(&middle, &[(HAND, 1.0)]);
    let knuckles = cage.extrude(Part::Hand, &middle, &knuckles, &[(HAND, 1.0)]);
    join_wrist(cage, wrist, &heel);
    cage.add_strip(Part::Hand, &heel[..5], &middle[..5]);
    cage.add_strip(Part::Hand, &heel[5..], &middle[5..]);
    cage.add_face(Part::Hand, &[heel[9], heel[0], middle[0], middle[9]]);

    let [thumb, fingers @ ..] = &DIGITS;
    for (vertex, share) in [(heel[4], 0.35), (heel[5], 0.5), (heel[6], 0.3), (middle[4], 0.2), (middle[5], 0.35)] {
        cage.give_weight(vertex, thumb.first_joint, share);
    }
    add_digit(cage, thumb, vec![middle[4], heel[4], heel[5], middle[5]], (0.85, 1.22));

    for (column, finger) in fingers.iter().rev().enumerate() {
        let root = [column, column + 1, 8 - column, 9 - column].map(|index| knuckles[index]);
        for (corner, vertex) in root.into_iter().enumerate() {
            // A web between two fingers gets a share from each of them.
            let is_outer_edge = [(0, 0), (0, 3), (3, 1), (3, 2)].contains(&(column, corner));
            let share = if is_outer_edge { 0.6 } else { 0.3 };
            let weights = &mut cage.vertices[vertex].weights;
            weights[HAND] -= share;
            weights[finger.first_joint] += share;
        }
        add_digit(cage, finger, root.to_vec(), (0.68, 1.04));
    }
}

/// Widens the wrist's eight points to the palm's ten, with a pentagon above and one below.
fn join_wrist(cage: &mut Surface, wrist: &[usize], heel: &[usize]) {
    cage.add_strip(Part::Hand, &[wrist[0], wrist[1], wrist[2], wrist[3]], &heel[3..7]);
    cage.add_face(Part::Hand, &[wrist[3], wrist[4], heel[8], heel[7], heel[6]]);
    cage.add_strip(Part::Hand, &wrist[4..], &[heel[8], heel[9], heel[0], heel[1]]);
    cage.add_face(Part::Hand, &[wrist[7], wrist[0], heel[3], heel[2], heel[1]]);
}

/// `base` places the first ring: its fraction of the first bone, and its relative girth.
fn add_digit(cage: &mut Surface, digit: &Digit, root: Ring, base: (f32, f32)) {
    let frames = digit.frames();
    let lengths = digit.lengths;
    let [first, second, third] = [0, 1, 2].map(|index| digit.first_joint + index);
    let stations: [(&Frame, f32, f32, Blend); 5] = [
        (&frames[0], base.0 * lengths[0], base.1, &[(first, 1.0)]),
        (&frames[1], 0.15 * lengths[1], 1.02, &[(first, 0.25), (second, 0.75)]),
        (&frames[1], 0.9 * lengths[1], 0.92, &[(second, 0.7), (third, 0.3)]),
        (&frames[2], 0.45 * lengths[2], 0.92, &[(third, 1.0)]),
        (&frames[2], 1.05 * lengths[2], 0.62, &[(third, 1.0)]),
    ];
    let mut ring = root;
    for (frame, along, girth, blend) in stations {
        let points = section::<4>(frame, along, [girth * digit.radius; 4], -0.5);
        ring = cage.extrude(Part::Hand, &ring, &points, blend);
    }
    cage.add_face(Part::Hand, &ring);
}
