//! Puts a source's joints on their likes in another skeleton.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::fit::Fit;
use super::joint_match::JointMatch;
use super::rigged::Rigged;
use super::turn::best_turn;
use crate::base::{JointId, median};
use crate::skeleton::Transform;

/// Just enough to settle a twist that nothing else does.
const STIFFNESS: f32 = 1e-4;

/// Each matched joint moves to its like, turns its bone onto that one's and stretches it to its length.
pub fn repose(source: Rigged, target: Rigged, joints: &JointMatch) -> Fit {
    let like = |joint: JointId| joints.likes[joint.index()];
    let all = || source.character.skeleton.joint_ids();
    // For each joint, the vectors to the next matched ones: in the source, and in the target.
    let mut spans: Vec<Vec<(Vec3, Vec3)>> = vec![Vec::new(); joints.likes.len()];
    let working = |joint: &JointId| like(*joint).is_some() && source.anatomy.areas[joint.index()] > 0.0;
    for joint in all().filter(working) {
        let Some(above) = source.anatomy.ancestors(joint).find(|&above| like(above).is_some()) else { continue };
        let Some((to, from)) = like(joint).zip(like(above)) else { continue };
        let span = (source.pivot(joint) - source.pivot(above), target.pivot(to) - target.pivot(from));
        spans[above.index()].extend((span.0.length().is_normal() && span.1.length().is_normal()).then_some(span));
    }
    let pairs: Vec<(Vec3, Vec3)> =
        all().filter(working).filter_map(|joint| Some((source.pivot(joint), target.pivot(like(joint)?)))).collect();
    let lengths =
        spans.iter().flatten().fold([0.0; 2], |sum, span| [sum[0] + span.0.length(), sum[1] + span.1.length()]);
    let scale = Some(lengths[1] / lengths[0]).filter(|scale| scale.is_normal()).unwrap_or(1.0);
    let [from, to] = pairs.iter().fold([Vec3::ZERO; 2], |sum, pair| [sum[0] + pair.0, sum[1] + pair.1]);
    let [from, to] = [from, to].map(|sum| sum / pairs.len().max(1) as f32);
    let turn = best_turn(pairs.iter().map(|pair| (pair.0 - from, pair.1 - to, 1.0)), STIFFNESS);
    let whole = moving(Mat3::from_quat(turn) * scale, from, to);

    // Between two copies of one rig, the joints' own axes also tell the twists and the leaves.
    let own_turn = |joint: JointId| Some(rotation(target, like(joint)?) * rotation(source, joint).inverse());
    let strays = all().flat_map(|joint| {
        let turn = own_turn(joint).unwrap_or_default();
        spans[joint.index()].iter().map(move |span| (turn * span.0).angle_between(span.1))
    });
    let has_same_axes = median(strays.collect()).is_some_and(|angle| angle < 0.02);

    let (mut turns, mut moves) = (vec![turn; spans.len()], vec![whole; spans.len()]);
    for joint in source.anatomy.body_order() {
        let index = joint.index();
        if let Some(parent) = source.anatomy.parents[index].map(JointId::index) {
            (turns[index], moves[index]) = (turns[parent], moves[parent]);
        }
        let Some(like) = like(joint) else { continue };
        let start = own_turn(joint).filter(|_| has_same_axes).unwrap_or(turns[index]);
        turns[index] = best_turn(spans[index].iter().map(|span| (start * span.0, span.1, 1.0)), STIFFNESS) * start;
        let stretch = match spans[index][..] {
            [(ours, theirs)] => stretch(ours.normalize(), (theirs.length() / (scale * ours.length())).clamp(0.25, 4.0)),
            _ => Mat3::IDENTITY,
        };
        let moved = moving(Mat3::from_quat(turns[index]) * stretch * scale, source.pivot(joint), target.pivot(like));
        moves[index] = if moved.is_finite() { moved } else { moves[index] };
    }
    if whole.is_finite() { Fit { whole, joints: moves } } else { Fit::NONE }
}

fn rotation(rig: Rigged, joint: JointId) -> Quat {
    let node = rig.character.skeleton.joint(joint).node;
    Transform::from_matrix(&rig.character.bind.scene_from_node[node.index()]).rotation
}

/// Applies `linear` about `from`, and takes that place to `to`.
pub fn moving(linear: Mat3, from: Vec3, to: Vec3) -> Affine3A {
    Affine3A::from_mat3_translation(linear, to - linear * from)
}

fn stretch(along: Vec3, factor: f32) -> Mat3 {
    Mat3::IDENTITY + Mat3::from_cols(along * along.x, along * along.y, along * along.z) * (factor - 1.0)
}
