//! Where each joint's bone ends: its tail.

use glam::Vec3;

use super::body::Body;
use super::figure::Figure;
use crate::base::JointId;
use crate::base::geometry::Plane;

pub fn find(figure: &Figure, body: &Body, twins: &[JointId], plane: &Plane) -> Vec<Vec3> {
    evened(uneven(figure, body), figure, twins, plane)
}

fn uneven(figure: &Figure, body: &Body) -> Vec<Vec3> {
    let tail = |joint: JointId| match figure[joint].in_body {
        // The skin says little about where a leaf ends when its weights are poor.
        true if figure[joint].children.is_empty() => {
            let most = figure[joint]
                .parent
                .map_or(figure.size, |parent| figure.distance(joint, parent).max(0.05 * figure.size));
            figure[joint].position + (figure.tip(joint) - figure[joint].position).clamp_length_max(most)
        }
        true => figure.tail(joint),
        false => figure[joint].position,
    };
    let mut tails: Vec<Vec3> = figure.ids().map(tail).collect();
    let trunk = &body.trunk;
    let column: Vec<JointId> =
        trunk.hips.iter().chain(&trunk.spine).chain(&trunk.neck).chain(&trunk.head).copied().collect();
    for pair in column.windows(2) {
        tails[pair[0].index()] = figure[pair[1]].position;
    }
    if let Some(head) = trunk.head {
        tails[head.index()] = figure.tip(head);
    }
    for hand in body.hands.iter().filter(|hand| !hand.fingers.is_empty()) {
        let knuckles: Vec3 = hand.fingers.iter().map(|finger| figure[finger[0]].position).sum();
        tails[hand.wrist.index()] = knuckles / hand.fingers.len() as f32;
    }
    tails
}

/// A tail comes from the skin or from one child of several, which are seldom alike on both sides. Twins
/// that stand in each other's mirror image get tails that do, and a joint on the plane a tail on it.
fn evened(tails: Vec<Vec3>, figure: &Figure, twins: &[JointId], plane: &Plane) -> Vec<Vec3> {
    let is_paired = figure.ids().any(|joint| twins[joint.index()] != joint);
    let tail = |joint: JointId| {
        let twin = twins[joint.index()];
        let mirrors = plane.reflect(figure[twin].position).distance(figure[joint].position) < 1e-3 * figure.size;
        if mirrors && (twin != joint || is_paired) {
            tails[joint.index()].midpoint(plane.reflect(tails[twin.index()]))
        } else {
            tails[joint.index()]
        }
    };
    figure.ids().map(tail).collect()
}
