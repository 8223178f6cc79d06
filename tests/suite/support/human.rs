//! Measuring a human's limbs, whatever its joints are called.

use glam::Vec3;
use sinew::anatomy::{Role, Side};
use sinew::document::{Document, Playhead};

use super::{find, go_to};

const LONG_BONES: [(Role, Role); 4] =
    [(Role::UpperArm, Role::Forearm), (Role::Forearm, Role::Hand), (Role::Thigh, Role::Shin), (Role::Shin, Role::Foot)];

pub fn role_position(document: &Document, role: Role, side: Option<Side>) -> Vec3 {
    document.stance().joint_position(&document.character().skeleton, find(document, role, side).unwrap())
}

/// A direction of the scene along the character's own left, up and front.
fn in_body(document: &Document, way: Vec3) -> Vec3 {
    let orientation = document.anatomy().orientation;
    Vec3::from([orientation.left(), orientation.up, orientation.front].map(|axis| axis.dot(way)))
}

/// The long bones as they are posed: the left arm's, the left leg's, then the right side's.
pub fn limbs(document: &Document) -> Vec<Vec3> {
    let of_side = |side| {
        LONG_BONES.map(|(from, to)| {
            in_body(document, role_position(document, to, side) - role_position(document, from, side))
        })
    };
    [Some(Side::Left), Some(Side::Right)].map(of_side).concat()
}

pub fn degrees(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

/// Checks the range of motion of a human whose true up and front are known.
#[track_caller]
pub fn assert_moves_like_a_human(document: &mut Document, up: Vec3, front: Vec3) {
    let orientation = document.anatomy().orientation;
    assert!(orientation.up.dot(up) > 0.999 && orientation.front.dot(front) > 0.999, "{orientation:?}");
    for side in [Side::Left, Side::Right] {
        let at = |document: &Document, role| role_position(document, role, Some(side));
        let bone = |document: &Document, from, to| (at(document, to) - at(document, from)).normalize();
        let out = up.cross(front) * if side == Side::Left { 1.0 } else { -1.0 };
        for (segment, [top, middle, end], way) in [
            ("elbows", [Role::UpperArm, Role::Forearm, Role::Hand], front),
            ("knees", [Role::Thigh, Role::Shin, Role::Foot], -front),
        ] {
            go_to(document, segment, "folded");
            let (upper, lower) = (bone(document, top, middle), bone(document, middle, end));
            assert!(
                upper.angle_between(lower).to_degrees() > 120.0 && lower.reject_from(upper).normalize().dot(way) > 0.7,
                "{segment}"
            );
        }
        document.seek(Playhead::Bind);
        let [shoulder, hip, foot] = [Role::UpperArm, Role::Thigh, Role::Foot].map(|role| at(document, role));
        go_to(document, "shoulders", "arms overhead");
        assert!(bone(document, Role::UpperArm, Role::Forearm).dot(up) > 0.9);
        assert_eq!(
            (at(document, Role::UpperArm) - shoulder).dot(up) > 1e-4,
            find(document, Role::Shoulder, Some(side)).is_some()
        );
        go_to(document, "shoulders", "arms down");
        assert!(bone(document, Role::UpperArm, Role::Forearm).dot(up) < -0.9);
        go_to(document, "hips", "legs out");
        assert!(bone(document, Role::Thigh, Role::Shin).dot(out) > 0.6);
        go_to(document, "hips", if side == Side::Left { "left leg forward" } else { "right leg forward" });
        assert!(bone(document, Role::Thigh, Role::Shin).dot(front) > 0.9);
        go_to(document, "squat", "down");
        let leg = hip.distance(foot);
        assert!(
            at(document, Role::Foot).distance(foot) < 0.03 * leg
                && (hip - at(document, Role::Thigh)).dot(up) > 0.35 * leg
        );
    }
}
