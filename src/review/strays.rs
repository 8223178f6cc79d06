//! Grades the islands of a joint's weight that lie far from it.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::exam::Exam;
use super::suspect::Suspect;
use super::{Kind, Severity, opposite};
use crate::base::places::{Places, places};
use crate::base::{JointId, PointId};
use crate::paint::repair::islands::{FAR, Island, far_islands};
use crate::weights::{Influence, Row, row};

/// The least peak weight and size of a warning, and of an error.
const WARNING: (f32, f32) = (0.05, 0.004);
const ERROR: (f32, f32) = (0.1, 0.01);
/// A joint only two steps from the host often reaches that far on purpose, but not with this much.
const NEAR_KIN_PEAK: f32 = 0.25;
/// A joint may hold a whole piece, or have its only weight somewhere, on purpose: unless it is this far off,
/// and this many times as far as the joint that the skin there follows.
const ESTRANGED: (f32, f32) = (0.12, 2.0);
/// How many points may be passed over in the search for the skin next to a piece.
const MOST_SEARCHED: usize = 4096;

pub fn find(exam: &Exam) -> Vec<Suspect> {
    let skin = OnceLock::new();
    let islands = far_islands(&exam.canvas, exam.character, exam.weights);
    islands.into_par_iter().filter_map(|island| grade(exam, island, &skin)).collect()
}

fn grade(exam: &Exam, island: Island, skin: &OnceLock<Places<PointId>>) -> Option<Suspect> {
    let Island { joint, points, peak, around, from_home } = island;
    let (own, reach) = (exam.row(peak), exam.distance_to_bone(peak, joint));
    let (weight, is_whole_piece) = (row::weight(&own, joint), around.is_empty());
    let needs_more = is_whole_piece || from_home.is_none();
    if weight < WARNING.0 || needs_more && reach < ESTRANGED.0 {
        return None;
    }
    let around = if is_whole_piece { nearest_without(exam, peak, joint, skin)? } else { around };
    let host = row::strongest(&around)?;
    let (hops, host_reach, size) =
        (exam.hops(joint, host), exam.distance_to_bone(peak, host), weight * exam.lever(peak, joint));
    // Cloth often hangs from a joint two steps away, over a wide area.
    let is_broad = || points.iter().any(|&point| exam.distance(point, peak) > reach / 2.0);
    let is_foreign = match hops {
        0 | 1 => false,
        2 | 3 if points.iter().any(|&point| exam.distance_to_bone(point, joint) < FAR) => false,
        2 => !needs_more && host_reach < reach && weight > NEAR_KIN_PEAK && !is_broad(),
        _ if needs_more => reach > ESTRANGED.1 * host_reach,
        3 => host_reach < reach,
        _ => true,
    };
    if !is_foreign || size < WARNING.1 {
        return None;
    }
    let sides = &exam.canvas.anatomy.sides;
    let is_opposite = sides[host.index()].is_some_and(|side| Some(side) != sides[joint.index()])
        && opposite::is_across(exam, peak, joint);
    // Close by, and beside the joint's next of kin, it may be no more than the ragged end of a wide blend.
    let is_kin = |entry: &Influence| entry.weight >= ERROR.0 && exam.hops(joint, entry.joint) == 1;
    let is_outlier = reach < ESTRANGED.0 && own.iter().any(is_kin);
    let is_clear = hops >= 3 && !is_outlier || is_opposite || reach > ESTRANGED.0.max(ESTRANGED.1 * host_reach);
    let is_error = is_clear && weight >= ERROR.0 && size >= ERROR.1 && from_home.is_none_or(|gap| gap > FAR);
    let kind = if is_opposite { Kind::Opposite } else { Kind::Stray };
    Some(Suspect {
        witness: Some((peak, [own, around])),
        culprits: points.iter().map(|&point| (point, joint)).collect(),
        ..Suspect::new(kind, if is_error { Severity::Error } else { Severity::Warning }, Some(joint), points, size)
    })
}

/// The row of the nearest skin that the joint does not move.
fn nearest_without(exam: &Exam, point: PointId, joint: JointId, skin: &OnceLock<Places<PointId>>) -> Option<Row> {
    let skin = skin.get_or_init(|| places(exam.points().map(|point| (exam.surface.position(point), point))));
    let place = Some(exam.surface.position(point)).filter(|place| place.is_finite())?;
    let mut near = skin.nearest_neighbor_iter(&place.to_array()).take(MOST_SEARCHED).map(|found| found.data);
    near.find(|&other| exam.is_bound(other) && row::weight(exam.weights.row(other), joint) == 0.0)
        .map(|other| exam.row(other))
}
