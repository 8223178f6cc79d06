//! Edges that grow much longer than they are at the bind pose.

use super::frame::Frame;
use super::{Fault, Spot};
use crate::base::{PointId, greatest};

const SOUND_FACTOR: f32 = 1.6;
/// On a shorter edge, rounding alone can double the length.
const LEAST_LENGTH: f32 = 1e-4;

pub fn find(frame: &Frame) -> Vec<Spot> {
    let exam = frame.exam;
    let spot = |point: PointId| {
        let growth = |other: PointId| {
            let length = Some(exam.distance(point, other)).filter(|&length| length > LEAST_LENGTH)?;
            Some((other, exam.relative(frame.position(point).distance(frame.position(other))) / length))
        };
        let others = exam.surface.adjacency().links(point).iter().map(|link| link.point);
        let (other, factor) = greatest(others.filter(|&other| exam.is_bound(other)).filter_map(growth), |it| it.1)?;
        let scale = [point, other].into_iter().filter(|_| factor > SOUND_FACTOR).map(|end| frame.deformation(end).1);
        let factor = Some(factor / scale.reduce(f32::max)?).filter(|&factor| factor > SOUND_FACTOR)?;
        // One sliver of an edge must not outrank a whole patch.
        let badness = 1.0 - factor.recip();
        Some(Spot { point, joint: frame.culprit(point, other)?, badness, fault: Fault::Stretch { factor } })
    };
    frame.points().filter_map(spot).collect()
}
