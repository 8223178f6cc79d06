//! Reads a branch of the solid as an arm, and says how well that goes.

use glam::Vec3;

use super::lines::along;
use super::solid::Solid;
use crate::base::geometry::distance_to_segment;
use crate::base::{greatest, least, median};

/// The length of a hand, as a share of the way from the shoulder to the fingertips: the least, the usual, the most.
const HAND: [f32; 3] = [0.15, 0.25, 0.4];
/// The elbow of a straight arm, as a share of the way from the shoulder to the wrist.
const ELBOW: f32 = 0.5;
/// An arm is bent if it leaves the line from shoulder to wrist by this share of that line.
const BENT: f32 = 0.12;

#[derive(Clone, Copy)]
pub struct Arm {
    /// 0 for the left.
    pub side: usize,
    pub shoulder: Vec3,
    pub elbow: Vec3,
    pub wrist: Vec3,
    pub tip: Vec3,
    pub radius: f32,
    /// Its greatest width over its least, for most of its length.
    pub flatness: f32,
    /// Whether it is narrower at the wrist than in the hand.
    pub has_wrist: bool,
}

impl Arm {
    /// `line` runs from an end of the solid to the hips.
    pub fn along(solid: &Solid, line: &[Vec3]) -> Option<Self> {
        let sign = line[0].x.signum();
        let (pit, over_pit) = armpit(solid, line, sign)?;
        let free = &line[..=over_pit];
        let count = free.len() as f32;
        let radius = median(free[free.len() / 3..].iter().map(|&place| solid.depth(place)).collect())?.max(0.5);

        // The line sags toward the chest at the shoulder, so the upper arm's direction is carried on instead.
        let near = (count - 1.5 * radius).max(0.7 * count);
        let (start, before) = (along(free, near), along(free, near - 0.25 * count));
        let inward = (start - before).try_normalize()?;
        let to_pit = (pit - start).dot(inward);
        let above_pit = (pit.x - start.x) / (inward.x * -sign).max(0.1) * -sign;
        let shoulder = start + inward * above_pit.min(to_pit + 1.5 * radius).max(0.0);

        let length = near + shoulder.distance(start);
        let widths = |steps: f32| {
            solid.widths(along(free, steps), along(free, steps + 1.5 * radius) - along(free, steps - 1.5 * radius))
        };
        let girth = |steps: f32| {
            let (least, most) = widths(steps);
            // A gap between two pieces is as good as a narrow place.
            (0.3 * least + 0.7 * most).max(radius)
        };
        let steps = |from: f32, to: f32| ((from * length).ceil() as u32..=(to * length) as u32).map(|step| step as f32);
        let unusual = |steps: f32| (steps / length / HAND[1]).ln().powi(2);
        let at_wrist = least(steps(HAND[0], HAND[2]), |&steps| girth(steps).ln() + 1.5 * unusual(steps))?;
        let has_wrist = steps(0.05, at_wrist / length).any(|steps| girth(steps) > 1.1 * girth(at_wrist));
        let wrist = along(free, at_wrist);

        // A stub whose shoulder is carried far on can have its wrist past the armpit, and is no arm.
        let above_wrist = free.get(at_wrist as usize..=(near as usize).max(at_wrist as usize))?;
        let between = || above_wrist.iter().copied();
        let share = |place: &Vec3| place.distance(shoulder) / (place.distance(shoulder) + place.distance(wrist));
        let off_line = |place: &Vec3| distance_to_segment(*place, shoulder, wrist);
        let bend = greatest(between().filter(|place| (share(place) - ELBOW).abs() < 0.1), off_line);
        let bend = bend.filter(|place| off_line(place) > BENT * shoulder.distance(wrist));
        let elbow = bend.or_else(|| least(between(), |place| (share(place) - ELBOW).abs()))?;

        let flatness = median(steps(0.3, 0.8).map(widths).map(|(least, most)| most / least.max(1.0)).collect())?;
        Some(Self { side: usize::from(sign < 0.0), shoulder, elbow, wrist, tip: line[0], radius, flatness, has_wrist })
    }

    pub fn length(&self) -> f32 {
        self.shoulder.distance(self.elbow) + self.elbow.distance(self.wrist) + self.wrist.distance(self.tip)
    }
}

/// Of the places in the open right beneath the line, the one furthest up and in; and the step of the line above it.
fn armpit(solid: &Solid, line: &[Vec3], sign: f32) -> Option<(Vec3, usize)> {
    let own_side = line.iter().take_while(|place| place.x * sign > solid.depth(**place).max(1.0));
    let beneath = |(step, &place): (usize, &Vec3)| {
        // An arm may hang from the back of the trunk, or the front.
        let reach = solid.depth(place).max(1.0) as i32;
        let is_open = |at: &Vec3| (-reach..=reach).all(|z| solid.depth(*at + Vec3::Z * z as f32) < 0.0);
        (1..).map(|down| place - Vec3::Y * down as f32).find(is_open).map(|open| (open, step))
    };
    greatest(own_side.enumerate().filter_map(beneath), |(open, _)| open.y - open.x * sign)
}
