//! Finds what is wrong with a character's weights, and repairs it.
//!
//! Each detector gives *suspects*. Those that belong together are merged, and then described as [`Finding`]s.
//! Only those in [`motion`] pose the mesh: see [`shares`]. Lengths are shares of the character's size.

mod cracks;
mod creases;
mod describe;
mod difference;
mod exam;
mod finding;
mod lopsided;
mod merge;
mod meshes;
pub mod motion;
mod noise;
mod opposite;
mod repair;
mod rows;
mod shares;
mod since;
mod slopes;
mod strays;
mod suspect;
mod wording;

pub use difference::Difference;
pub use finding::{Finding, Kind, Moment, Severity, Vertices};
pub use repair::{Repair, repair};
pub use since::new_or_worse;

use crate::anatomy::MirrorMap;
use crate::base::PointId;
use crate::paint::Canvas;
use crate::skeleton::Clip;
use crate::surface::Character;
use crate::weights::WeightTable;
use exam::Exam;

/// What the engine can take. None sets no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// For each vertex.
    pub influences: Option<usize>,
    /// For each mesh, counting the joints that move it.
    pub joints: Option<usize>,
}

/// All that a check reads.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// For its anatomy, rules and joins. What is hidden matters in motion alone; the selection and the pose never do.
    pub canvas: Canvas<'a>,
    pub character: &'a Character,
    pub map: &'a MirrorMap,
    /// As an export stores them.
    pub weights: &'a WeightTable,
    pub range_of_motion: &'a Clip,
    /// Points that were set apart on purpose, and are no crack. In rising order.
    pub parted: &'a [PointId],
    /// Points for which an export would keep a negative or non-finite weight.
    pub invalid: &'a [PointId],
    pub limits: Limits,
}

type Detector = fn(&Exam, &slopes::Slopes, &[bool]) -> Vec<suspect::Suspect>;

/// The findings, errors first, then by size.
pub fn check(case: &Case) -> Vec<Finding> {
    let seams = cracks::seams(case);
    let joins = case.canvas.posed.joins.with(seams.groups().iter().cloned());
    let exam = Exam::new(case, &joins);
    let mut suspects = meshes::find(&exam);
    suspects.extend(rows::unbound(&exam));
    suspects.extend(cracks::find(&exam, &seams));
    suspects.extend(strays::find(&exam));
    suspects.extend(opposite::find(&exam, &suspects));

    // Each fault also leaves a hard or ragged edge, which is no further finding.
    let (slopes, mut is_flagged) = (slopes::Slopes::new(&exam), vec![false; case.weights.point_count()]);
    let detectors: [Detector; 4] =
        [creases::find, noise::find, |exam, _, is_flagged| lopsided::find(exam, is_flagged), noise::faint];
    for find in detectors {
        suspects.iter().flat_map(|suspect| &suspect.points).for_each(|point| is_flagged[point.index()] = true);
        suspects.extend(find(&exam, &slopes, &is_flagged));
    }
    suspects.extend(rows::sums(&exam).into_iter().chain(rows::influences(&exam)));
    describe::findings(&exam, merge::merged(&exam, suspects))
}
