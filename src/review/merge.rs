//! Merges the suspects that a reader would take for one fault.

use std::collections::BTreeMap;

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::exam::Exam;
use super::suspect::{Scope, Suspect};
use super::{Kind, Severity};
use crate::base::places::{places, within};
use crate::base::{JointId, PointId, Sets, sorted};
use crate::weights::row;

/// Suspects of one kind and joint that come this near are one.
const NEAR: f32 = 0.03;
/// One point for each cell of this size tells that well enough, however dense the mesh.
const CELL: f32 = NEAR / 5.0;
/// The sizes of mirror images differ by less than this factor.
const ALIKE: f32 = 1.5;
/// A weight bleeds over from a joint at most this many steps through the skeleton away.
const BLEED_HOPS: usize = 3;
/// A slight fault in more places than this is how the character was weighted.
const RARE: usize = 2;

pub fn merged(exam: &Exam, suspects: Vec<Suspect>) -> Vec<Suspect> {
    let (local, whole): (Vec<_>, Vec<_>) = suspects.into_iter().partition(|found| matches!(found.scope, Scope::Place));
    let mut sets = Sets::new(local.len());
    sets.join_alike(
        local
            .iter()
            .enumerate()
            .flat_map(|(at, found)| found.points.iter().map(move |&point| ((found.kind, point), at))),
    );
    // On a coarse mesh the points of one seam lie far apart.
    let cracks = local.iter().enumerate().filter(|(_, found)| found.kind == Kind::Crack);
    let on_seams: FxHashMap<PointId, usize> =
        cracks.flat_map(|(at, found)| found.points.iter().map(move |&point| (point, at))).collect();
    for (&point, &at) in &on_seams {
        exam.neighbours(point).filter_map(|next| on_seams.get(&next)).for_each(|&other| sets.join(at, other));
    }
    let mut alike = BTreeMap::<(Kind, Option<JointId>), Vec<usize>>::new();
    local.iter().enumerate().for_each(|(at, found)| alike.entry((found.kind, found.joint)).or_default().push(at));
    let size = exam.surface.size();
    for members in alike.values().filter(|members| members.len() > 1) {
        let mut cells = FxHashSet::default();
        let all = members.iter().flat_map(|&at| local[at].points.iter().map(move |&point| (point, at)));
        let samples: Vec<_> = all
            .map(|(point, at)| (exam.surface.position(point), at))
            .filter(|&(place, at)| place.is_finite() && cells.insert(((place / (CELL * size)).floor().as_ivec3(), at)))
            .collect();
        let tree = places(samples.iter().copied());
        for &(place, at) in &samples {
            within(&tree, place, NEAR * size).for_each(|other| sets.join(at, other));
        }
    }
    let places: Vec<Suspect> = sets.gather(local).into_iter().filter_map(united).collect();
    whole.into_iter().chain(with_images(exam, places)).collect()
}

/// The slight suspects that stand out: on one side only, and in few places.
pub fn if_rare(exam: &Exam, suspects: Vec<Suspect>) -> Vec<Suspect> {
    let mut places = merged(exam, suspects);
    places.retain(|place| matches!(place.scope, Scope::Place));
    if places.len() <= RARE { places } else { Vec::new() }
}

/// Warnings that mirror each other come from one way of weighting, and are one finding.
fn with_images(exam: &Exam, suspects: Vec<Suspect>) -> impl Iterator<Item = Suspect> {
    let centre = |found: &Suspect| {
        found.points.iter().map(|&point| exam.surface.position(point)).sum::<Vec3>() / found.points.len() as f32
    };
    let warnings =
        suspects.iter().enumerate().filter(|(_, found)| found.severity == Severity::Warning || is_bleed(exam, found));
    let centres: Vec<(Vec3, usize)> = warnings.map(|(at, found)| (centre(found), at)).collect();
    let (tree, mut sets) = (places(centres.iter().copied()), Sets::new(suspects.len()));
    for &(centre, at) in &centres {
        let is_alike = |&other: &usize| {
            let [ours, theirs] = [&suspects[at], &suspects[other]];
            ours.kind == theirs.kind && ours.size.max(theirs.size) < ALIKE * ours.size.min(theirs.size)
        };
        let image = exam.canvas.anatomy.plane.reflect(centre);
        within(&tree, image, NEAR * exam.surface.size()).filter(is_alike).for_each(|other| sets.join(at, other));
    }
    sets.gather(suspects).into_iter().filter_map(|set| {
        let has_both = set.len() > 1;
        let found = united(set)?;
        Some(if has_both { Suspect { scope: Scope::BothSides, severity: Severity::Warning, ..found } } else { found })
    })
}

/// Whether it is a minor weight from just across the centre line. Automatic weights leave those on both sides alike.
fn is_bleed(exam: &Exam, found: &Suspect) -> bool {
    let (Kind::Opposite, Some(joint), Some((_, [own, likelier]))) = (found.kind, found.joint, &found.witness) else {
        return false;
    };
    row::weight(own, joint) < 0.5 && row::strongest(likelier).is_some_and(|host| exam.hops(joint, host) <= BLEED_HOPS)
}

/// The worst of them speaks for all.
fn united(mut set: Vec<Suspect>) -> Option<Suspect> {
    let points = sorted(set.iter().flat_map(|found| found.points.iter().copied()));
    let traces = sorted(set.iter().flat_map(|found| found.traces.iter().copied()));
    let culprits = sorted(set.iter().flat_map(|found| found.culprits.iter().copied()));
    set.sort_by(|a, b| b.severity.cmp(&a.severity).then(b.size.total_cmp(&a.size)));
    set.into_iter().next().map(|worst| Suspect { points, traces, culprits, ..worst })
}
