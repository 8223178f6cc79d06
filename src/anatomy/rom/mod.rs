//! A range-of-motion clip for any skeleton: each major joint in turn, to its extremes and back.
//!
//! Moves are turns about axes of the body, in the scene at the bind pose, so a joint's own axes
//! never matter.

mod bake;
mod chains;
mod humanoid;
mod moves;

use std::collections::BTreeMap;
use std::ops::Range;

use super::Role;
use super::body::Body;
use super::figure::Figure;
use crate::base::{JointId, least};
use crate::skeleton::Clip;
use crate::surface::Character;

/// One move, from the bind pose to its extreme and back.
const MOVE_SECONDS: f32 = 2.0;

#[derive(Debug)]
pub struct RangeOfMotion {
    pub clip: Clip,
    pub segments: Vec<Segment>,
    segment_of_joint: Vec<Option<usize>>,
    moves: Vec<moves::Move>,
    linkage: bake::Linkage,
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub label: &'static str,
    pub seconds: Range<f32>,
    pub extremes: Vec<Extreme>,
}

#[derive(Clone, Debug)]
pub struct Extreme {
    pub label: &'static str,
    pub time: f32,
    /// Its place among all the clip's moves.
    pub number: usize,
    pub degrees: f32,
}

impl RangeOfMotion {
    pub const CLIP_NAME: &str = "ROM";

    pub(super) fn new(character: &Character, figure: &Figure, body: &Body, roles: &[Option<Role>]) -> Self {
        let mut plan = moves::Plan::default();
        humanoid::trunk(&mut plan, figure, body);
        humanoid::arms(&mut plan, figure, body);
        humanoid::hands(&mut plan, figure, body);
        humanoid::legs(&mut plan, figure, body);
        chains::beast_legs(&mut plan, figure, body);
        chains::wings(&mut plan, figure, body);
        chains::loose(&mut plan, figure, body, roles);
        Self::of_plan(character, figure, plan)
    }

    /// One with no moves.
    pub(super) fn still(character: &Character, figure: &Figure) -> Self {
        Self::of_plan(character, figure, moves::Plan::default())
    }

    fn of_plan(character: &Character, figure: &Figure, plan: moves::Plan) -> Self {
        let mut segments: Vec<Segment> = Vec::new();
        let mut segment_of_joint = vec![None; figure.joints.len()];
        for (number, planned) in plan.moves.iter().enumerate() {
            let start = number as f32 * MOVE_SECONDS;
            if segments.last().is_none_or(|last| last.label != planned.segment) {
                segments.push(Segment { label: planned.segment, seconds: start..start, extremes: Vec::new() });
            }
            let current = segments.len() - 1;
            segments[current].seconds.end = start + MOVE_SECONDS;
            segments[current].extremes.push(Extreme {
                label: planned.label,
                time: start + MOVE_SECONDS / 2.0,
                number,
                degrees: planned.degrees,
            });
            for turn in &planned.turns {
                let own = &mut segment_of_joint[turn.joint.index()];
                *own = own.filter(|_| !planned.is_preferred).or(Some(current));
            }
        }
        // A joint that never turns shows its weights when its parent does, or else its children.
        for &joint in &figure.order {
            let inherited = figure[joint].parent.and_then(|parent| segment_of_joint[parent.index()]);
            let own = &mut segment_of_joint[joint.index()];
            *own = own.or(inherited);
        }
        for &joint in figure.order.iter().rev() {
            let inherited = figure.main_child(joint).and_then(|child| segment_of_joint[child.index()]);
            let own = &mut segment_of_joint[joint.index()];
            *own = own.or(inherited);
        }
        let linkage = bake::Linkage::of(figure);
        Self {
            clip: bake::bake(character, &linkage, &plan.moves),
            segments,
            segment_of_joint,
            moves: plan.moves,
            linkage,
        }
    }

    /// The clip with other angles, in degrees, for the moves of these numbers.
    pub fn with_angles(&self, character: &Character, angles: &BTreeMap<usize, f32>) -> Clip {
        let tuned = |(number, planned): (usize, &moves::Move)| {
            angles.get(&number).map_or(planned.clone(), |&degrees| planned.as_far_as(degrees))
        };
        bake::bake(character, &self.linkage, &self.moves.iter().enumerate().map(tuned).collect::<Vec<_>>())
    }

    /// Every move, in order, with its segment.
    pub fn extremes(&self) -> impl Iterator<Item = (&Segment, &Extreme)> + Clone {
        self.segments.iter().flat_map(|segment| segment.extremes.iter().map(move |extreme| (segment, extreme)))
    }

    /// Whether the skeleton has no joint that bends its skin.
    pub fn is_empty(&self) -> bool {
        self.segments.is_empty()
    }

    /// The segment that best shows a joint's weights.
    pub fn segment_of(&self, joint: JointId) -> Option<&Segment> {
        self.segment_of_joint[joint.index()].map(|segment| &self.segments[segment])
    }

    /// The segment and the extreme that the clip is in at `time`.
    pub fn at(&self, time: f32) -> Option<(&Segment, &Extreme)> {
        let segment = self.segments.iter().find(|segment| segment.seconds.contains(&time))?;
        let extreme = least(&segment.extremes, |extreme| (extreme.time - time).abs())?;
        Some((segment, extreme))
    }
}
