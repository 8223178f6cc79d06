//! Creases: loops of edges across which the skin passes from one joint to the next with no blend.

use rayon::prelude::*;

use super::exam::Exam;
use super::slopes::{Slope, Slopes};
use super::suspect::Suspect;
use super::{Kind, Severity, merge};
use crate::base::{JointId, Sets, greatest, sorted};

/// A share that changes by this much along one edge is not blended.
pub const JUMP: f32 = 0.85;
/// A crease has this many such edges.
const LEAST_EDGES: usize = 3;

#[derive(Clone, Copy)]
struct Least {
    /// Of the edges that make up a loop, and how many it needs.
    rise: f32,
    edges: usize,
    /// How far a turn must pull the ends of a hard edge apart, in its lengths, and the share of a loop that must be so.
    strain: f32,
    hard: f32,
}

const PLAIN: Least = Least { rise: 0.0, edges: LEAST_EDGES, strain: 0.8, hard: 0.4 };
const COARSE: Least = Least { strain: 0.4, hard: 0.8, ..PLAIN };
const PARTIAL: Least = Least { rise: JUMP, edges: 8, hard: COARSE.hard, ..PLAIN };

pub fn find(exam: &Exam, slopes: &Slopes, is_flagged: &[bool]) -> Vec<Suspect> {
    hard_loops(exam, slopes, is_flagged, PLAIN)
}

/// Steps across longer edges, on a character that is blended nearly everywhere else.
pub fn coarse(exam: &Exam, slopes: &Slopes, is_flagged: &[bool]) -> Vec<Suspect> {
    merge::if_rare(exam, hard_loops(exam, slopes, is_flagged, COARSE))
}

/// Steps that run only part of the way round a joint, on a character that has hardly any other.
pub fn partial(exam: &Exam, slopes: &Slopes, is_flagged: &[bool]) -> Vec<Suspect> {
    merge::if_rare(exam, hard_loops(exam, slopes, is_flagged, PARTIAL))
}

fn hard_loops(exam: &Exam, slopes: &Slopes, is_flagged: &[bool], least: Least) -> Vec<Suspect> {
    let of_joint = |(joint, slopes): (JointId, &[Slope])| {
        let long = loops(slopes, least.rise).into_iter().filter(|edges| edges.len() >= least.edges);
        long.filter_map(|edges| judge(exam, joint, &edges, is_flagged, least)).collect::<Vec<_>>()
    };
    slopes.by_joint().flat_map_iter(of_joint).collect()
}

/// The connected sets of edges along which the share crosses one half.
fn loops(slopes: &[Slope], least_rise: f32) -> Vec<Vec<Slope>> {
    let crosses = |slope: &Slope| slope.shares[0] < 0.5 && slope.shares[1] >= 0.5 && slope.rise() > least_rise;
    let crossing: Vec<Slope> = slopes.iter().copied().filter(crosses).collect();
    let mut sets = Sets::new(crossing.len());
    sets.join_alike(crossing.iter().enumerate().flat_map(|(edge, slope)| slope.ends.map(|end| (end, edge))));
    sets.gather(crossing)
}

fn judge(exam: &Exam, joint: JointId, edges: &[Slope], is_flagged: &[bool], least: Least) -> Option<Suspect> {
    // On a coarse mesh one long edge is all the blend that a joint needs.
    let is_hard = |slope: &&Slope| {
        slope.rise() > JUMP && slope.size(exam, joint) > slope.length(exam) * least.strain && !slope.touches(is_flagged)
    };
    let hard: Vec<&Slope> = edges.iter().filter(is_hard).collect();
    if hard.len() < LEAST_EDGES || (hard.len() as f32) < least.hard * edges.len() as f32 {
        return None;
    }
    let worst = greatest(&hard, |slope| slope.size(exam, joint))?;
    let points = sorted(edges.iter().filter(|slope| slope.rise() > JUMP).flat_map(|slope| slope.ends));
    Some(Suspect {
        witness: Some((worst.ends[0], worst.ends.map(|end| exam.row(end)))),
        ..Suspect::new(Kind::Crease, Severity::Warning, Some(joint), points, worst.size(exam, joint))
            .blaming_its_joint()
    })
}
