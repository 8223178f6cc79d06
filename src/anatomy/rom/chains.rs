//! The moves of animal legs, wings, tails and chains of no known kind.

use glam::Vec3;

use super::moves::{Move, Plan, degrees_about};
use crate::anatomy::Role;
use crate::anatomy::body::Body;
use crate::anatomy::figure::Figure;
use crate::anatomy::hints::Word;
use crate::anatomy::limbs::Chain;
use crate::base::JointId;

/// Where the free leg starts: past the bones that only lead out from the spine.
fn leg_start(figure: &Figure, body: &Body, leg: &Chain) -> usize {
    let is_free = |&at: &usize| {
        let bone = leg.places[at + 1] - leg.places[at];
        let is_out = body.leftward(figure, leg.places[at]).abs() > 0.5 * body.leftward(figure, leg.end()).abs();
        is_out && bone.dot(body.orientation.up) < -0.08 * leg.length
    };
    (0..leg.joints.len()).find(is_free).unwrap_or(0)
}

pub fn beast_legs(plan: &mut Plan, figure: &Figure, body: &Body) {
    let (up, front, left) = (body.orientation.up, body.orientation.front, body.orientation.left());
    let mut each = |label, write: &dyn Fn(&mut Move, &Chain, usize)| {
        plan.add("legs", label, |planned| {
            body.beast_legs.iter().for_each(|leg| write(planned, leg, leg_start(figure, body, leg)))
        });
    };
    each("forward", &|planned, leg, start| planned.swing(leg.joints[start], -up, front, 45.0));
    each("back", &|planned, leg, start| planned.swing(leg.joints[start], -up, front, -40.0));
    each("out", &|planned, leg, start| {
        planned.swing(leg.joints[start], -up, left * body.leftward(figure, leg.end()), 30.0)
    });
    // Each joint folds on the way that it is already bent, and the paw curls back.
    each("folded", &|planned, leg, start| {
        let height = |at: usize| (leg.places[at] - leg.end()).dot(up);
        let bone = |at: usize| leg.places[at + 1] - leg.places[at];
        let mut first_fold = None;
        for at in (start + 1..leg.joints.len()).filter(|&at| !figure[leg.joints[at]].hint.is_end) {
            let bend = degrees_about(left, bone(at - 1), bone(at));
            let way = if bend.abs() > 8.0 { bend.signum() } else { first_fold.map_or(-1.0, |_| 1.0) };
            let degrees =
                if height(at) < 0.22 * height(start) { 35.0 } else { way * (125.0 - bend.abs()).clamp(20.0, 70.0) };
            first_fold.get_or_insert(degrees);
            planned.turn(leg.joints[at], left, degrees);
        }
        planned.turn(leg.joints[start], left, -first_fold.unwrap_or(0.0) / 2.0);
    });
}

pub fn wings(plan: &mut Plan, figure: &Figure, body: &Body) {
    let (up, front) = (body.orientation.up, body.orientation.front);
    let mut each = |label, write: &dyn Fn(&mut Move, &[JointId], Vec3)| {
        plan.add("wings", label, |planned| {
            for wing in &body.wings {
                let is_out =
                    |joint: &&JointId| body.leftward(figure, figure[**joint].position).abs() > 0.02 * wing.length;
                let joints: Vec<JointId> =
                    wing.joints.iter().filter(is_out).filter(|&&joint| !figure[joint].hint.is_end).copied().collect();
                write(planned, &joints, wing.direction(figure));
            }
        });
    };
    for (label, way) in [("up", 1.0), ("down", -1.0)] {
        each(label, &|planned, joints, along| {
            planned.share(&joints[..joints.len().min(1)], along.cross(up), 35.0 * way, 35.0);
            planned.share(joints, along.cross(up), 45.0 * way, 20.0);
        });
    }
    each("folded", &|planned, joints, along| planned.share(joints, along.cross(-front), 85.0, 35.0));
    each("twist", &|planned, joints, along| {
        planned.share(joints, along.cross(up).cross(up) * along.cross(up).dot(front), 45.0, 20.0)
    });
}

/// Tails, and whatever else moves skin and has no other move, grouped by what its name suggests.
pub fn loose(plan: &mut Plan, figure: &Figure, body: &Body, roles: &[Option<Role>]) {
    let mut is_moved = vec![false; figure.joints.len()];
    plan.moves.iter().flat_map(|planned| &planned.turns).for_each(|turn| is_moved[turn.joint.index()] = true);
    let in_hand = |joint: JointId| figure.lineage(joint).take(4).any(|above| roles[above.index()] == Some(Role::Hand));
    let leads_to_limb = |joint: JointId| figure.main_child(joint).is_some_and(|child| is_moved[child.index()]);
    let is_loose = |joint: JointId| {
        let found = &figure[joint];
        let is_free =
            matches!(roles[joint.index()], None | Some(Role::Tail)) && !in_hand(joint) && !leads_to_limb(joint);
        // Turning the top of a chain moves all of it rigidly, which shows nothing.
        let is_top = found.parent.is_none_or(|parent| !figure[parent].in_body) && found.branch_area > found.area;
        is_free && found.in_body && found.branch_area > 0.0 && !found.hint.is_end && !is_top
    };
    let mut groups: Vec<(&'static str, Vec<Vec<JointId>>)> = Vec::new();
    let mut is_taken = vec![false; figure.joints.len()];
    for &top in &figure.order {
        if is_taken[top.index()] || !is_loose(top) {
            continue;
        }
        let chain: Vec<JointId> =
            std::iter::successors(Some(top), |&joint| figure.main_child(joint).filter(|&child| is_loose(child)))
                .collect();
        chain.iter().for_each(|joint| is_taken[joint.index()] = true);
        let label = match figure[top].hint.word {
            _ if roles[top.index()] == Some(Role::Tail) => "tail",
            Some(Word::Loose(label)) if label != "fingers" => label,
            _ if body.trunk.hips.is_none() => "chains",
            _ => "other",
        };
        match groups.iter_mut().find(|group| group.0 == label) {
            Some(group) => group.1.push(chain),
            None => groups.push((label, vec![chain])),
        }
    }
    groups.sort_by_key(|group| (group.0 != "tail", group.0 == "other"));
    for (segment, chains) in groups {
        sway(plan, figure, body, segment, &chains);
    }
}

fn sway(plan: &mut Plan, figure: &Figure, body: &Body, segment: &'static str, chains: &[Vec<JointId>]) {
    let (left, front) = (body.orientation.left(), body.orientation.front);
    let is_major = matches!(segment, "tail" | "chains");
    let (total, most_each) = match segment {
        "chains" => (120.0, 90.0),
        "tail" => (100.0, 35.0),
        _ => (45.0, 18.0),
    };
    let all =
        [("bend", 0, 1.0), ("bend back", 0, -1.0), ("sideways", 1, 1.0), ("other way", 1, -1.0), ("twist", 2, 1.0)];
    for (label, axis, way) in all.into_iter().filter(|&(_, axis, way)| is_major || way > 0.0 && axis < 2) {
        plan.add(segment, label, |planned| {
            for chain in chains {
                let top = &figure[chain[0]];
                let along = (figure.tail(chain[chain.len() - 1]) - top.position).normalize_or(body.orientation.up);
                let hinge = if along.dot(left).abs() < 0.9 { left } else { front * along.dot(left).signum() };
                let hinge = hinge.reject_from_normalized(along);
                // Twins move as mirror images.
                let side = if top.is_sided && axis > 0 { body.leftward(figure, top.centroid).signum() } else { 1.0 };
                planned.share(chain, [hinge, along.cross(hinge), along][axis], total * way * side, most_each);
            }
        });
    }
}
