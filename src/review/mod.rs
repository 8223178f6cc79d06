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
mod hardened;
mod lopsided;
mod merge;
mod meshes;
pub mod motion;
mod noise;
mod one_sided;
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
use suspect::Suspect;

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

/// The findings, errors first, then by size.
pub fn check(case: &Case) -> Vec<Finding> {
    let seams = cracks::Seams::new(case);
    let joins = case.canvas.posed.joins.with(seams.sides.groups().iter().cloned());
    let exam = Exam::new(case, &joins);
    let mut suspects = meshes::find(&exam);
    suspects.extend(rows::unbound(&exam));
    suspects.extend(cracks::find(&exam, &seams));
    // Such a joint has two homes, and its own could pass for the stray.
    let usurpers = opposite::usurpers(&exam);
    suspects.extend(strays::find(&exam).into_iter().filter(|stray| usurpers.iter().all(|it| it.joint != stray.joint)));
    suspects.extend(usurpers);
    suspects.extend(opposite::find(&exam, &suspects));

    // Each fault also leaves a hard or ragged edge, which is no further finding.
    let (slopes, mut patches) = (slopes::Slopes::new(&exam), lopsided::patches(&exam));
    let told = |suspects: &[Suspect]| flags(case, suspects.iter());
    let hardened = hardened::take(&exam, &mut patches, &told(&suspects));
    suspects.extend(one_sided::find(&exam, &patches, &told(&suspects)));
    suspects.extend(creases::find(&exam, &slopes, &told(&suspects)));
    suspects.extend(creases::partial(&exam, &slopes, &told(&suspects)));
    suspects.extend(hardened);
    suspects.extend(noise::find(&exam, &slopes, &told(&suspects)));
    suspects.extend(lopsided::find(&exam, &patches, &told(&suspects)));
    suspects.extend(creases::coarse(&exam, &slopes, &told(&suspects)));
    // On a coarse mesh, creases take in most of the blended points.
    let but_creases = |suspects: &[Suspect]| flags(case, suspects.iter().filter(|it| it.kind != Kind::Crease));
    suspects.extend(noise::faint(&exam, &slopes, &but_creases(&suspects)));
    suspects.extend(lopsided::specks(&exam, &patches, &but_creases(&suspects)));
    suspects.extend(rows::sums(&exam).into_iter().chain(rows::influences(&exam)));
    describe::findings(&exam, merge::merged(&exam, suspects))
}

/// For each point, whether one of the suspects has it.
fn flags<'a>(case: &Case, suspects: impl Iterator<Item = &'a Suspect>) -> Vec<bool> {
    let mut is_flagged = vec![false; case.weights.point_count()];
    suspects.flat_map(|suspect| &suspect.points).for_each(|point| is_flagged[point.index()] = true);
    is_flagged
}
