//! Creases that only the other side shows: a joint's share has no blend where its mirror image has one.

use super::creases::JUMP;
use super::exam::Exam;
use super::lopsided::{FAINT, LEAST_SIZE, Sides, image, is_told};
use super::suspect::Suspect;
use super::{Kind, Severity, opposite};
use crate::base::{JointId, PointId, greatest, sorted};
use crate::weights::{Row, row};

/// A hardened share is this near to 0 or 1, and its image is this many times as far from both.
const HARD: (f32, f32) = (0.07, 3.0);
/// On one point at least, the image is this far from both.
const BLENDED: f32 = 0.15;
/// The hardened points make up this much of all that sets the two sides apart.
const EXPLAINED: f32 = 0.6;
/// Less weight than this on a joint of the other side is part of the blend.
const CROSSED: f32 = 0.05;

struct Pair {
    point: PointId,
    own: Row,
    image: Row,
}

impl Pair {
    fn gap(&self) -> f32 {
        row::moved(&self.own, &self.image)
    }

    /// Weight on the other side's joints can also take a blend away, or give the image one. It is the graver fault.
    fn has_crossed(&self, exam: &Exam) -> bool {
        let has_more = |ours: &Row, theirs: &Row| {
            let mut added = ours.iter().filter(|it| it.weight > CROSSED && row::weight(theirs, it.joint) < FAINT);
            added.any(|entry| opposite::is_across(exam, self.point, entry.joint))
        };
        has_more(&self.own, &self.image) || has_more(&self.image, &self.own)
    }
}

/// Takes the patches that it explains out of the list: they would pass for noise, or the blend that one side lacks
/// for a stray on the other.
pub fn take(exam: &Exam, patches: &mut Vec<Sides>, is_flagged: &[bool]) -> Vec<Suspect> {
    let mut found = Vec::new();
    for sides in std::mem::take(patches) {
        match (!is_told(&sides, is_flagged)).then(|| judge(exam, &sides)).flatten() {
            Some(crease) => found.push(crease),
            None => patches.push(sides),
        }
    }
    found
}

/// A joint on the centre line can be hardened on both sides, so the points of both count.
fn judge(exam: &Exam, sides: &Sides) -> Option<Suspect> {
    let pair = |&point: &PointId| Some(Pair { point, own: exam.row(point), image: image(exam, point)? });
    let pairs: Vec<Pair> = sides.iter().flatten().filter_map(pair).collect();
    let widest = greatest(&pairs, |pair| pair.gap())?;
    let differing = exam.shares.between(&widest.own, &widest.image).into_iter();
    let joints = sorted(differing.flat_map(|joint| [joint, exam.canvas.rules.twin(joint)]));
    // Each gap is there twice, once from either side.
    let whole = pairs.iter().map(Pair::gap).sum::<f32>() / 2.0;
    let creases = joints.into_iter().filter_map(|joint| crease(exam, &pairs, joint, EXPLAINED * whole));
    greatest(creases, |crease| crease.size)
}

fn crease(exam: &Exam, pairs: &[Pair], joint: JointId, least_gap: f32) -> Option<Suspect> {
    let softness = |row: &Row| exam.shares.softness(row, joint);
    let is_hardened = |pair: &&Pair| {
        let own = softness(&pair.own);
        own < HARD.0 && softness(&pair.image) > FAINT.max(HARD.1 * own) && !pair.has_crossed(exam)
    };
    let hard: Vec<&Pair> = pairs.iter().filter(is_hardened).collect();
    let share = |point: PointId| exam.shares.of(exam.weights.row(point), joint);
    let is_on_step = |point: PointId| exam.neighbours(point).any(|next| (share(next) - share(point)).abs() > JUMP);
    let is_crease = hard.iter().map(|pair| pair.gap()).sum::<f32>() >= least_gap
        && hard.iter().any(|pair| is_on_step(pair.point))
        && hard.iter().any(|pair| softness(&pair.image) > BLENDED);
    let size =
        |pair: &Pair| (share(pair.point) - exam.shares.of(&pair.image, joint)).abs() * exam.lever(pair.point, joint);
    let worst = greatest(&hard, |pair| size(pair)).filter(|pair| is_crease && size(pair) >= LEAST_SIZE)?;
    let points = sorted(hard.iter().map(|pair| pair.point));
    let suspect = Suspect::new(Kind::Crease, Severity::Warning, Some(joint), points, size(worst)).blaming_its_joint();
    Some(Suspect { witness: Some((worst.point, [worst.own.clone(), worst.image.clone()])), ..suspect })
}
