//! Finds a humanoid in a solid that stands upright, or says what it lacks.

use glam::Vec3;

use super::arms::Arm;
use super::legs::{Leg, Legs};
use super::lines::{Column, branches};
use super::solid::Solid;
use crate::base::least;

/// What a solid lacks, in the order in which that is found out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lack {
    Volume,
    Legs,
    Arms,
    Head,
    Uprightness,
}

/// The distance from the hips to the shoulders over the length of an arm: as it usually is, and past which
/// the legs must be hidden in a skirt.
const TRUNK: f32 = 0.68;
const SKIRTED: f32 = 1.05;
/// Past this cost, a pair of branches is no pair of arms.
const UNLIKE_ARMS: f32 = 14.0;

pub struct Body {
    /// Left, then right.
    pub legs: [Leg; 2],
    pub arms: [Arm; 2],
    pub spine: Column,
    pub neck: f32,
    pub head: f32,
    pub crown: f32,
    pub has_neck: bool,
    /// Whether the crotch was where the arms and the trunk say that it should be.
    pub shows_crotch: bool,
    /// Above zero if the feet point ahead.
    pub lead_of_toes: f32,
    /// Whether another pair of branches would do nearly as well for arms.
    pub has_rival_arms: bool,
}

impl Body {
    pub fn find(solid: &Solid) -> Result<Self, Lack> {
        solid.cells.first().ok_or(Lack::Volume)?;
        let legs = Legs::find(solid).ok_or(Lack::Legs)?;
        let height = legs.lines[0].top().min(legs.lines[1].top()) - legs.floor;
        let fork = legs.fork + 0.25 * solid.depth(legs.lines[0].at(legs.fork));
        let pelvis = solid.drawn_in(legs.middle(fork.max(legs.floor + 0.3 * height)), height);
        let worth = |cell: glam::IVec3, depth: f32| {
            let worth = if depth > 0.0 { depth + 1.0 - 0.2 * (cell.x as f32).abs() } else { depth - 1.0 };
            (cell.y as f32 >= fork.min(pelvis.y)).then_some(worth)
        };
        let spine = Column::best(solid, worth).ok_or(Lack::Legs)?;

        let lines = branches(solid, pelvis, 0.1 * height);
        let arms: Vec<Arm> = lines.iter().filter_map(|line| Arm::along(solid, line)).collect();
        let torso = Torso { solid, legs: &legs, spine: &spine };
        let pairs = || (0..arms.len()).flat_map(|a| (0..arms.len()).map(move |b| [a, b]));
        let cost =
            |[a, b]: [usize; 2]| Some(torso.cost(&arms[a])? + torso.cost(&arms[b])? + unlikeness(&arms[a], &arms[b]));
        let costed: Vec<([usize; 2], f32)> = pairs()
            .filter(|&[a, b]| arms[a].side < arms[b].side)
            .filter_map(|pair| Some((pair, cost(pair)?)))
            .collect();
        let has_legs = legs.fork - legs.floor > 0.08 * height;
        let lack = if has_legs { Lack::Arms } else { Lack::Legs };
        let &(best, lowest) = least(&costed, |pair| pair.1).filter(|pair| pair.1 < UNLIKE_ARMS).ok_or(lack)?;
        let is_elsewhere = |pair: [usize; 2]| {
            (0..2).all(|side| arms[pair[side]].elbow.distance(arms[best[side]].elbow) > 3.0 * arms[best[side]].radius)
        };
        let has_rival_arms = costed.iter().any(|&(pair, cost)| cost < lowest + 3.0 && is_elsewhere(pair));
        let arms = best.map(|arm| arms[arm]);

        let (shoulders, reach) = (arms[0].shoulder.midpoint(arms[1].shoulder), arms[0].length().min(arms[1].length()));
        let shows_crotch = has_legs && shoulders.y - fork < SKIRTED * reach;
        let hips = if shows_crotch {
            fork
        } else {
            (shoulders.y - TRUNK * reach).max(fork).max(legs.floor.midpoint(shoulders.y))
        };
        let trunk = shoulders.y - hips;

        let width = |height: f32| solid.run(spine.at(height), Vec3::X) + solid.run(spine.at(height), Vec3::NEG_X);
        let above =
            (shoulders.y as i32..(shoulders.y + 0.5 * trunk).min(spine.top()) as i32).map(|height| height as f32);
        let widens =
            |height: f32| (height as i32..spine.top() as i32).map(|higher| width(higher as f32)).fold(0.0, f32::max);
        let narrowest = least(above, |&height| {
            (width(height).max(2.0 * arms[0].radius) / widens(height).max(1.0)).ln() + (height - shoulders.y) / trunk
        })
        .ok_or(Lack::Head)?;
        let has_neck = widens(narrowest) > 1.1 * width(narrowest);
        let narrowest = if has_neck { narrowest } else { shoulders.y + 0.2 * trunk };
        if spine.top() - shoulders.y < 0.2 * trunk + arms[0].radius || !has_neck && !has_legs {
            return Err(if has_legs { Lack::Head } else { Lack::Legs });
        }
        let crown = spine.top().min(narrowest + 1.5 * widens(narrowest));
        let head = (narrowest + 0.3 * width(narrowest)).min(narrowest + 0.25 * (crown - narrowest));

        let is_beyond = |cell: &&glam::IVec3| {
            cell.y as f32 <= shoulders.y && (cell.z as f32 - spine.at(cell.y as f32).z).abs() > trunk
        };
        let filled = || solid.cells.iter().filter(|cell| solid.depth_of(**cell) > 0.0);
        if 3 * filled().filter(is_beyond).count() > filled().count() {
            return Err(Lack::Uprightness);
        }
        Ok(Self {
            lead_of_toes: legs.lead_of_toes(solid, hips),
            legs: [0, 1].map(|side| legs.leg(solid, side, hips)),
            neck: shoulders.y + 0.4 * (head - shoulders.y),
            arms,
            spine,
            head,
            crown,
            has_neck,
            shows_crotch,
            has_rival_arms,
        })
    }
}

/// What arms are judged against.
struct Torso<'a> {
    solid: &'a Solid,
    legs: &'a Legs,
    spine: &'a Column,
}

impl Torso<'_> {
    /// How unlike an arm a branch is: a sum of squared deviations. None if it cannot be one.
    fn cost(&self, arm: &Arm) -> Option<f32> {
        let (legs, shoulder) = (self.legs, arm.shoulder);
        let (stature, trunk) = (shoulder.y - legs.floor, shoulder.y - legs.fork);
        let lean = (shoulder.z - self.spine.0[0].z).abs() / trunk;
        if trunk < 0.15 * stature || lean > 0.7 || arm.tip.x.abs() < shoulder.x.abs() || stature <= 0.0 {
            return None;
        }
        let radius = |share: f32| self.solid.depth(self.spine.at(shoulder.y - share * trunk));
        let chest = (0..=10).map(|tenth| radius(tenth as f32 / 10.0)).fold(1.0, f32::max);
        // Pigtails and horns have a neck beneath them.
        let neck = (0..=8).map(|step| radius(step as f32 / 20.0)).fold(chest, f32::min).max(0.5);
        let beyond = |value: f32, low: f32, high: f32, spread: f32| {
            ((low / value).max(value / high).max(1.0).ln() / spread).powi(2)
        };
        Some(
            beyond(arm.length() / stature, 0.45, 0.75, 0.2)
                + beyond(arm.radius / chest, 0.28, 0.6, 0.35)
                + beyond(arm.flatness, 0.1, 1.5, 0.3)
                + beyond(shoulder.x.abs() / stature, 0.08, 0.25, 0.3)
                + beyond(neck / chest, 0.6, 1.0, 0.4).min(3.0)
                + ((shoulder.z - self.spine.at(shoulder.y).z) / chest / 0.7).powi(2)
                + (lean / 0.3).powi(2),
        )
    }
}

fn unlikeness(a: &Arm, b: &Arm) -> f32 {
    let length = a.length().max(b.length());
    let apart = a.shoulder.distance(b.shoulder * Vec3::new(-1.0, 1.0, 1.0)) / length;
    (apart / 0.15).powi(2) + ((a.length() / b.length()).ln() / 0.3).powi(2).min(4.0)
}
