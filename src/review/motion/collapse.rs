//! Skin that loses its width between joints that are turned far against each other.

use super::frame::Frame;
use super::{Fault, Spot};
use crate::base::{JointId, PointId};

/// An even blend across a bend of 74° keeps this much.
const SOUND_WIDTH: f32 = 0.8;
/// A turn whose axis is this well in line with a bone is a twist.
const TWIST_COSINE: f32 = 0.8;

pub fn find(frame: &Frame) -> Vec<Spot> {
    let spot = |point: PointId| {
        let (blend, scale) = frame.deformation(point);
        // A blend of two turns keeps lengths along their axis, and shrinks both others alike.
        let kept = Some((blend.determinant().abs() / scale.powi(3)).sqrt()).filter(|&kept| kept < SOUND_WIDTH)?;
        let joint = frame.culprit(point, point)?;
        Some(Spot { point, joint, badness: 1.0 - kept, fault: Fault::Pinch { kept, is_twist: is_twist(frame, joint) } })
    };
    frame.points().filter(|&point| frame.exam.weights.row(point).len() > 1).filter_map(spot).collect()
}

fn is_twist(frame: &Frame, joint: JointId) -> bool {
    let [head, tail] = frame.exam.canvas.anatomy.bone(frame.exam.character, joint);
    frame.turn(joint).xyz().normalize_or_zero().dot((tail - head).normalize_or_zero()).abs() > TWIST_COSINE
}
