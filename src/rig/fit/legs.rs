//! Finds the legs: the thickest upright line on each side, up to where the two become one body.

use glam::{IVec3, Vec3};

use super::lines::Column;
use super::solid::Solid;
use crate::base::{greatest, least};

/// Two lines are in one body where the solid between them is this deep, as a share of its depth at them.
const ONE_BODY: f32 = 0.75;
/// What a line loses for each cell that it lies off the middle, so that long arms do not pass for legs.
const OFF_MIDDLE: f32 = 0.04;
/// The heights of ankles, as shares of that of the hips.
const ANKLES: std::ops::RangeInclusive<f32> = 0.08..=0.3;
/// The ball of the foot, as a share of the way from the ankle to the tip.
const BALL: f32 = 0.65;

pub struct Legs {
    /// Left, then right. They go on up through the trunk.
    pub lines: [Column; 2],
    pub floor: f32,
    /// The height at which they become one body, a little above the crotch.
    pub fork: f32,
}

pub struct Leg {
    pub hip: Vec3,
    pub knee: Vec3,
    pub ankle: Vec3,
    pub ball: Vec3,
    pub tip: Vec3,
    /// Whether it ends in something longer than it is thick.
    pub has_foot: bool,
}

impl Legs {
    pub fn find(solid: &Solid) -> Option<Self> {
        // Depth counts only up to the middle, which halves that of a tail.
        let line = |side: i32| {
            Column::best(solid, |cell: IVec3, depth| {
                let out = (cell.x * side) as f32;
                (out > 0.0).then(|| if depth > 0.0 { depth.min(out) + 1.0 - OFF_MIDDLE * out } else { depth - 1.0 })
            })
        };
        let lines = [line(1)?, line(-1)?];
        let (floor, top) = (lines[0].bottom().max(lines[1].bottom()), lines[0].top().min(lines[1].top()));
        let (mut sum, mut best, mut fork) = (0.0, 0.0, floor);
        for height in (floor as i32..top as i32).map(|height| height as f32) {
            let [left, right] = [0, 1].map(|side| lines[side].at(height));
            let steps = left.distance(right).ceil();
            let between = (0..=steps as u32).map(|step| solid.depth(left.lerp(right, step as f32 / steps)));
            let depth = solid.depth(left).min(solid.depth(right)).max(0.0);
            sum += (ONE_BODY * depth - between.fold(depth, f32::min)).clamp(-0.25 * depth, 0.25 * depth);
            if sum > best {
                (best, fork) = (sum, height);
            }
        }
        Some(Self { lines, floor, fork })
    }

    /// The middle between the two lines.
    pub fn middle(&self, height: f32) -> Vec3 {
        self.lines[0].at(height).midpoint(self.lines[1].at(height))
    }

    /// How much further the feet reach ahead of the shins than behind them, as a share of their length.
    pub fn lead_of_toes(&self, solid: &Solid, hips: f32) -> f32 {
        let lead = |line: &Column| {
            let shin = line.at(line.bottom() + 0.22 * (hips - line.bottom())).z;
            let [toe, heel] = [1.0, -1.0].map(|way| way * (foot_end(solid, line, hips, way).z - shin));
            (toe - heel) / (toe + heel).max(1.0)
        };
        self.lines.iter().map(lead).sum::<f32>() / 2.0
    }

    pub fn leg(&self, solid: &Solid, side: usize, hips: f32) -> Leg {
        let line = &self.lines[side];
        let (floor, length) = (line.bottom() - 0.5, hips - line.bottom());
        // Above the crotch the line leaves the thigh for the middle of the trunk.
        let thigh = line.at(hips - 0.2 * length);
        let hip = Vec3::new(
            thigh.x - 0.5 * (line.at(hips - 0.4 * length).x - thigh.x),
            hips,
            thigh.z.midpoint(line.at(hips).z),
        );

        let depth_at = |height: f32| solid.run(line.at(height), Vec3::Z) + solid.run(line.at(height), Vec3::NEG_Z);
        let heights = |from: f32, to: f32| {
            ((floor + from * length).ceil() as i32..=(floor + to * length) as i32).map(|y| y as f32)
        };
        let sole = greatest(heights(0.0, 0.15), |&height| depth_at(height)).unwrap_or(floor);
        let shin = heights(0.1, 0.4).map(depth_at).fold(depth_at(sole), f32::min);
        let slim = shin + 0.25 * (depth_at(sole) - shin);
        let instep = heights(0.0, 0.4).find(|&height| height > sole && depth_at(height) <= slim).unwrap_or(floor);
        let height = floor + ((instep - floor) / length).clamp(*ANKLES.start(), *ANKLES.end()) * length;
        let ankle = line.at(height + 0.04 * length).with_y(height);

        let on_leg = line.0.iter().copied().filter(|place| (ankle.y..hips).contains(&place.y));
        let knee =
            least(on_leg, |place| (place.distance(hip) - place.distance(ankle)).abs()).unwrap_or(hip.midpoint(ankle));
        let end = foot_end(solid, line, hips, 1.0);
        let has_foot = end.z - ankle.z > 0.8 * shin;
        let end = end.with_z(end.z.max(ankle.z + 1.0));
        let low = (floor + 0.3 * (height - floor)).max(floor + 1.0);
        let [ball, tip] = [BALL, 1.0].map(|share| ankle.lerp(end, share).with_y(low));
        Leg { hip, knee, ankle, ball, tip, has_foot }
    }
}

/// The middle of the end of a foot, ahead or behind.
fn foot_end(solid: &Solid, line: &Column, hips: f32, way: f32) -> Vec3 {
    let (length, start) = (hips - line.bottom(), line.0[0]);
    let is_foot = |cell: IVec3| {
        let place = cell.as_vec3();
        solid.depth_of(cell) > 0.0
            && place.x * start.x > 0.0
            && place.y < start.y + 0.12 * length
            && place.distance(start) < 0.7 * length
    };
    let first = line.0.iter().map(|place| place.round().as_ivec3()).filter(|&cell| is_foot(cell));
    let mut foot: Vec<IVec3> = first.collect();
    let mut seen: rustc_hash::FxHashSet<IVec3> = foot.iter().copied().collect();
    let mut next = 0;
    while let Some(&cell) = foot.get(next) {
        // Steps of two cross the seam between a foot and its toes.
        let around = IVec3::AXES.into_iter().flat_map(|axis| [-2, -1, 1, 2].map(|steps| cell + axis * steps));
        foot.extend(around.filter(|&other| is_foot(other) && seen.insert(other)));
        next += 1;
    }
    let reach = |cell: &IVec3| way * cell.z as f32;
    let furthest = foot.iter().map(reach).fold(f32::NEG_INFINITY, f32::max);
    let end: Vec<Vec3> =
        foot.iter().filter(|cell| reach(cell) >= furthest - 0.04 * length).map(|cell| cell.as_vec3()).collect();
    if end.is_empty() { start } else { (end.iter().sum::<Vec3>() / end.len() as f32).with_z(way * furthest) }
}
