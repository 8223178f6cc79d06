//! Anatomy goes by the joints that move skin. Where one side has lost its weights, it must still be read as
//! the same body, or it could never be mirrored back.

use std::collections::HashMap;

use super::Side;
use super::figure::FigureJoint;
use super::plane::JOINT_TOLERANCE;
use crate::base::geometry::Plane;
use crate::base::median;
use crate::base::places::{nearest, places};

/// One idle twin is a holster or a shield. This share of them is a side.
const LOST: f32 = 0.3;
/// As a share of the way from one twin to the other.
const MIDWAY: f32 = 0.1;

/// Gives each idle joint of a lost side, and one whose twin has taken its skin, the mirror image of its twin's skin.
pub fn restore(joints: &mut [FigureJoint], size: f32) {
    let working: Vec<(usize, usize)> =
        likely_twins(joints, size).into_iter().filter(|&(joint, _)| joints[joint].area > 0.0).collect();
    let mut lost: Vec<(usize, usize)> = working.iter().copied().filter(|&(_, twin)| joints[twin].area == 0.0).collect();
    if lost.len() < 2 || (lost.len() as f32) < LOST * working.len() as f32 {
        lost.retain(|&(joint, twin)| holds_both_sides(&joints[joint], &joints[twin]));
    }
    let across: glam::Vec3 = lost.iter().map(|&(joint, twin)| joints[joint].position - joints[twin].position).sum();
    for (joint, twin) in lost {
        let plane = Plane::through(joints[joint].position.midpoint(joints[twin].position), across.normalize_or_zero());
        (joints[twin].area, joints[twin].centroid, joints[twin].has_borrowed) =
            (joints[joint].area, plane.reflect(joints[joint].centroid), true);
    }
}

/// Whether a joint's skin lies midway between it and its twin.
fn holds_both_sides(joint: &FigureJoint, twin: &FigureJoint) -> bool {
    let across = joint.position - twin.position;
    (joint.centroid - joint.position.midpoint(twin.position)).dot(across).abs() < MIDWAY * across.length_squared()
}

/// Each pair both ways round: by name, or where no name tells a side, by place across X.
fn likely_twins(joints: &[FigureJoint], size: f32) -> Vec<(usize, usize)> {
    let key = |joint: &FigureJoint| joint.hint.side.map(|side| (side == Side::Left, joint.hint.stem.clone()));
    let named: HashMap<(bool, String), usize> =
        joints.iter().enumerate().filter_map(|(number, joint)| Some((key(joint)?, number))).collect();
    let by_name = |joint: &FigureJoint| key(joint).and_then(|(is_left, stem)| named.get(&(!is_left, stem)).copied());
    let pairs: Vec<(usize, usize)> =
        joints.iter().enumerate().filter_map(|(number, joint)| Some((number, by_name(joint)?))).collect();
    if pairs.len() >= 4 {
        return pairs;
    }
    let plane = Plane {
        normal: glam::Vec3::X,
        offset: median(joints.iter().map(|joint| joint.position.x).collect()).unwrap_or(0.0),
    };
    let tree = places(joints.iter().enumerate().map(|(number, joint)| (joint.position, number)));
    let by_place = |joint: &FigureJoint| {
        let (image, near) = (plane.reflect(joint.position), JOINT_TOLERANCE * size / 2.0);
        nearest(&tree, image)
            .filter(|&twin| joints[twin].position.distance(image) < near && image.distance(joint.position) > 4.0 * near)
    };
    joints.iter().enumerate().filter_map(|(number, joint)| Some((number, by_place(joint)?))).collect()
}
