//! What shows only in motion: collapse, stretch and poke-through.
//!
//! Sound weights pinch and stretch too, so no threshold tells good from bad. These findings are ranked, and are
//! never errors.

mod collapse;
mod cover;
mod frame;
mod poke;
mod stretch;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub use cover::Cover;

use super::exam::Exam;
use super::suspect::{Scope, Suspect};
use super::{Case, Finding, Kind, Moment, Severity, describe, wording};
use crate::anatomy::Anatomy;
use crate::base::{JointId, PointId, Progress, Result, greatest, sorted};
use crate::skeleton::Clip;
use crate::weights::row;
use frame::Frame;

/// A smaller patch does not show.
const LEAST_SIZE: f32 = 0.003;
const LISTED_OF_EACH_KIND: usize = 3;
const FRAMES_PER_SECOND: f32 = 15.0;
const MOST_FRAMES: usize = 60;

/// One point that deforms badly in one frame.
struct Spot {
    point: PointId,
    /// The joint whose turn does it.
    joint: JointId,
    /// From 0, which is sound, to about 1.
    badness: f32,
    fault: Fault,
}

#[derive(Clone, Copy)]
enum Fault {
    Pinch { kept: f32, is_twist: bool },
    Stretch { factor: f32 },
    Poke { through: PointId },
}

impl Fault {
    fn kind(self) -> Kind {
        match self {
            Self::Pinch { .. } => Kind::Collapse,
            Self::Stretch { .. } => Kind::Stretch,
            Self::Poke { .. } => Kind::Poke,
        }
    }
}

/// For each kind and joint, the frame in which it is worst, largest first. Hidden skin is left out.
pub fn check(case: &Case, clip: &Clip, progress: &Progress) -> Result<Vec<Finding>> {
    let exam = Exam::new(case, case.canvas.posed.joins);
    let (cover, times) = (Cover::of(exam.surface, &case.canvas.posed), times(case, clip));
    let in_frame = |&time: &f32| {
        progress.check()?;
        let frame = Frame::new(&exam, clip, time);
        let spots = [collapse::find(&frame), stretch::find(&frame), poke::find(&frame, &cover)];
        let mut patches = BTreeMap::<(Kind, JointId), Vec<Spot>>::new();
        for spot in spots.into_iter().flatten() {
            patches.entry((spot.fault.kind(), spot.joint)).or_default().push(spot);
        }
        let moment = Moment { clip: clip.name.clone(), time };
        Ok(patches.into_values().filter_map(|spots| suspect(&exam, &spots, &moment)).collect::<Vec<_>>())
    };
    let mut worst = BTreeMap::<(Kind, Option<JointId>), Suspect>::new();
    for found in times.par_iter().map(in_frame).collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        if worst.get(&(found.kind, found.joint)).is_none_or(|known| known.size < found.size) {
            worst.insert((found.kind, found.joint), found);
        }
    }
    Ok(describe::findings(&exam, worst.into_values().collect()))
}

/// Cuts each kind of motion finding down to its worst few, of which none mirrors another. Waived ones all stay.
pub fn shortlist(mut findings: Vec<Finding>, anatomy: &Anatomy) -> Vec<Finding> {
    let mut listed: Vec<(Kind, JointId)> = Vec::new();
    findings.retain(|finding| {
        let Some(joint) = finding.joint.filter(|_| finding.kind.needs_motion() && finding.waiver.is_none()) else {
            return true;
        };
        let has_room = listed.iter().filter(|(kind, _)| *kind == finding.kind).count() < LISTED_OF_EACH_KIND;
        let is_listed = has_room && !listed.contains(&(finding.kind, anatomy.twins[joint.index()]));
        listed.extend(is_listed.then_some((finding.kind, joint)));
        is_listed
    });
    findings
}

fn times(case: &Case, clip: &Clip) -> Vec<f32> {
    if std::ptr::eq(clip, case.range_of_motion) {
        return case.canvas.anatomy.range_of_motion.extremes().map(|(_, extreme)| extreme.time).collect();
    }
    let steps = ((clip.seconds * FRAMES_PER_SECOND).ceil() as usize).clamp(1, MOST_FRAMES);
    // Rounded, so that the time that is printed is the time that was tried.
    (0..=steps).map(|step| (clip.seconds * step as f32 / steps as f32 * 1000.0).floor() / 1000.0).collect()
}

/// Its size is the side of a square as large as the patch, with each point counted by how bad it is.
fn suspect(exam: &Exam, spots: &[Spot], moment: &Moment) -> Option<Suspect> {
    let share = |spot: &Spot| exam.surface.adjacency().area(spot.point) * spot.badness.powi(2);
    let size = Some(exam.relative(spots.iter().map(share).sum::<f32>().sqrt())).filter(|&size| size >= LEAST_SIZE)?;
    let (peak, centre) = (greatest(spots, |spot| spot.badness)?, greatest(spots, |spot| share(spot))?);
    let host = row::strongest(exam.weights.row(centre.point)).unwrap_or(peak.joint);
    let (place, joint) = (wording::place(exam, host, false), wording::joint_name(exam, Some(peak.joint)));
    let message = match peak.fault {
        Fault::Pinch { kept, is_twist: true } => format!(
            "the skin{place} pinches to {:.0}% of its width when {joint} twists: it needs a twist joint, not paint",
            100.0 * kept
        ),
        Fault::Pinch { kept, .. } => {
            format!("the skin{place} collapses to {:.0}% of its width when {joint} bends", 100.0 * kept)
        }
        Fault::Stretch { factor } => {
            format!("the skin{place} stretches to {factor:.1} times its length when {joint} turns")
        }
        Fault::Poke { through } => {
            let [under, over] = [peak.point, through]
                .map(|point| exam.surface.parts_at(point).next().map_or("", |part| &exam.surface.part(part).name));
            let over = if over == under { "another piece of itself".to_owned() } else { format!("'{over}'") };
            format!("'{under}' pokes through {over}{place} when {joint} turns")
        }
    };
    let points = sorted(spots.iter().map(|spot| spot.point));
    Some(Suspect {
        scope: Scope::Motion { moment: moment.clone(), message },
        ..Suspect::new(peak.fault.kind(), Severity::Warning, Some(peak.joint), points, size)
    })
}
