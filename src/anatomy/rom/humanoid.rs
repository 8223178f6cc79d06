//! The moves of a trunk, and of human-like arms, hands and legs.

use glam::Vec3;

use super::moves::{Move, Plan, degrees_about};
use crate::anatomy::body::Body;
use crate::anatomy::figure::Figure;
use crate::anatomy::limbs::{Limb, LongBone};
use crate::anatomy::roles::toe;
use crate::base::JointId;

/// How far elbows and knees fold from straight.
const FOLD: f32 = 135.0;

pub fn trunk(plan: &mut Plan, figure: &Figure, body: &Body) {
    let (trunk, left) = (&body.trunk, body.orientation.left());
    let neck: Vec<JointId> = trunk.neck.iter().chain(&trunk.head).copied().collect();
    let spine_end = neck.first().or(trunk.spine.last());
    // A level spine bends less: the front legs hang from it.
    let ease = if body.beast_legs.is_empty() { 1.0 } else { 0.55 };
    let parts = [
        ("spine", &trunk.spine, trunk.hips.as_ref(), spine_end, [55.0, 30.0, 35.0, 50.0].map(|degrees| degrees * ease)),
        (
            "neck",
            &neck,
            neck.first().filter(|_| neck.len() > 1).or(trunk.spine.last()),
            neck.last(),
            [45.0, 45.0, 35.0, 70.0],
        ),
    ];
    for (segment, joints, from, to, [forward, back, side, twist]) in parts {
        let span = from.zip(to).map(|(&from, &to)| figure[to].position - figure[from].position);
        let along =
            span.and_then(|span| span.reject_from_normalized(left).try_normalize()).unwrap_or(body.orientation.up);
        // A neck leans a little, but a head turns about the vertical.
        let along = if along.dot(body.orientation.up) > 0.8 { body.orientation.up } else { along };
        for (label, axis, degrees) in [
            ("forward", left, forward),
            ("back", left, -back),
            ("left", along.cross(left), side),
            ("right", along.cross(left), -side),
            ("twist left", along, twist),
            ("twist right", along, -twist),
        ] {
            plan.add(segment, label, |planned| planned.share(joints, axis, degrees, 45.0));
        }
    }
}

/// The level direction away from the body on a limb's side.
fn outward(figure: &Figure, body: &Body, limb: &Limb) -> Vec3 {
    body.orientation.left() * body.leftward(figure, limb.upper.end).signum()
}

pub fn arms(plan: &mut Plan, figure: &Figure, body: &Body) {
    let (up, front) = (body.orientation.up, body.orientation.front);
    let mut each = |segment, label, write: &dyn Fn(&mut Move, &Limb, Vec3)| {
        plan.add(segment, label, |planned| {
            body.arms.iter().for_each(|arm| write(planned, arm, outward(figure, body, arm)))
        });
    };
    // The collarbone takes its share, and the arm makes up the rest.
    let raise = |planned: &mut Move, arm: &Limb, out: Vec3, from_hanging: f32, collar_share: f32| {
        let axis = out.cross(up);
        let degrees = from_hanging - (90.0 + degrees_about(axis, out, arm.upper.direction()));
        let collar = arm.girdle.map_or(0.0, |_| (degrees * collar_share).clamp(-8.0, 30.0));
        arm.girdle.into_iter().for_each(|girdle| planned.turn(girdle, axis, collar));
        planned.turn(arm.upper.joint, axis, degrees - collar);
    };
    each("shoulders", "arms overhead", &|planned, arm, out| raise(planned, arm, out, 165.0, 0.33));
    each("shoulders", "arms down", &|planned, arm, out| raise(planned, arm, out, 12.0, 0.08));
    each("shoulders", "arms forward", &|planned, arm, out| {
        let collar = arm.girdle.map_or(0.0, |_| 15.0);
        arm.girdle.into_iter().for_each(|girdle| planned.swing(girdle, out, front, collar));
        let aim = (front + out * (5.0 + collar).to_radians().tan()).normalize();
        planned.aim(arm.upper.joint, arm.upper.direction(), aim);
    });
    each("shoulders", "arms back", &|planned, arm, out| {
        arm.girdle.into_iter().for_each(|girdle| planned.swing(girdle, out, -front, 12.0));
        planned.swing(arm.upper.joint, arm.upper.direction(), -front, 30.0);
    });
    each("shoulders", "arms twist", &|planned, arm, out| {
        twist_upper(planned, &arm.upper, 70.0 * out.dot(front.cross(up)))
    });
    each("elbows", "folded", &|planned, arm, _| fold(planned, arm, front, FOLD));
    for (label, degrees) in [("palms up", 85.0), ("palms back", -70.0)] {
        each("forearms", label, &|planned, arm, out| {
            twist_lower(planned, figure, arm, degrees * out.dot(front.cross(up)))
        });
    }
}

/// Folds an elbow or a knee toward `side`, until it is `degrees` from straight.
fn fold(planned: &mut Move, limb: &Limb, side: Vec3, degrees: f32) {
    let Some(lower) = &limb.lower else { return };
    let (upper_way, lower_way) = (limb.upper.direction(), lower.direction());
    let usual = upper_way.cross(side).normalize_or_zero();
    let own = upper_way.cross(lower_way);
    // A limb that is clearly bent shows its own hinge; a slight bend is only where the joint sits.
    let is_clear = own.length() > 25.0_f32.to_radians().sin() && own.normalize().dot(usual) > -0.2;
    let hinge = if is_clear { own } else { usual };
    planned.turn(lower.joint, hinge, degrees - degrees_about(hinge, upper_way, lower_way));
}

/// Twists a limb at its root. Its twist joints lag, the more the nearer they are to the body.
fn twist_upper(planned: &mut Move, bone: &LongBone, degrees: f32) {
    planned.turn(bone.joint, bone.direction(), degrees);
    for twist in &bone.twists {
        planned.twist(twist.joint, bone.direction(), -degrees * (1.0 - twist.along));
    }
    if !bone.twists.is_empty() && bone.twists.iter().all(|twist| twist.along > 0.55) {
        planned.twist(bone.joint, bone.direction(), -degrees * 0.6);
    }
}

/// Twists a hand. Its twist joints follow; without any, the forearm itself takes half.
fn twist_lower(planned: &mut Move, figure: &Figure, limb: &Limb, degrees: f32) {
    let Some(bone) = &limb.lower else { return };
    limb.end.into_iter().for_each(|end| planned.turn(end, bone.direction(), degrees));
    for twist in &bone.twists {
        planned.twist(twist.joint, bone.direction(), degrees * twist.along.clamp(0.2, 0.9));
    }
    if bone.twists.is_empty() && !figure[bone.joint].has_driven_twists {
        planned.twist(bone.joint, bone.direction(), degrees / 2.0);
    }
}

pub fn hands(plan: &mut Plan, figure: &Figure, body: &Body) {
    let first = plan.moves.len();
    for (label, toward_palm, sideways) in [("down", 70.0, 0.0), ("up", -60.0, 0.0), ("sideways", 0.0, 30.0)] {
        plan.add("wrists", label, |planned| {
            for hand in body.hands.iter().filter(|hand| figure[hand.wrist].parent.is_some()) {
                planned.swing(hand.wrist, hand.along, hand.palm, toward_palm);
                planned.swing(hand.wrist, hand.along, -body.orientation.front, sideways);
            }
        });
    }
    // A hand's weights show best when the wrist bends, not when the forearm twists.
    plan.moves[first..].iter_mut().for_each(|planned| planned.is_preferred = true);
    let bone = |joint: JointId| (figure.tail(joint) - figure[joint].position).normalize_or_zero();
    plan.add("fists", "closed", |planned| {
        for hand in &body.hands {
            for finger in &hand.fingers {
                let hinge = (bone(finger[0]) + hand.along).cross(hand.palm);
                let mut before = hand.along;
                for (&joint, degrees) in finger.iter().zip([80.0, 95.0, 60.0]) {
                    let already = degrees_about(hinge, before, bone(joint)).clamp(0.0, 40.0);
                    planned.turn(joint, hinge, degrees - already);
                    before = bone(joint);
                }
            }
            let (Some(&base), Some(finger)) = (hand.thumb.first(), hand.fingers.first()) else { continue };
            let across = (figure[finger[0]].position - figure[base].position).reject_from_normalized(hand.along);
            let inward = across.reject_from_normalized(hand.palm).normalize_or_zero();
            // The thumb lies along the closed fingers, wherever it was bound, and curls across them.
            let aim = (hand.along + hand.palm * 0.75 - inward * 0.3).normalize();
            planned.aim(base, bone(base), aim);
            for (&joint, degrees) in hand.thumb[1..].iter().zip([30.0, 45.0]) {
                planned.swing(joint, bone(base), inward, degrees);
            }
        }
    });
    plan.add("fists", "open", |planned| {
        for hand in &body.hands {
            hand.fingers.iter().for_each(|finger| planned.swing(finger[0], hand.along, hand.palm, -25.0));
        }
    });
}

pub fn legs(plan: &mut Plan, figure: &Figure, body: &Body) {
    let (up, front, left) = (body.orientation.up, body.orientation.front, body.orientation.left());
    let mut each = |segment, label, write: &dyn Fn(&mut Move, &Limb, Vec3)| {
        plan.add(segment, label, |planned| {
            body.legs.iter().for_each(|leg| write(planned, leg, outward(figure, body, leg)))
        });
    };
    let stride = |planned: &mut Move, leg: &Limb, is_ahead: bool| {
        planned.swing(leg.upper.joint, -up, front, if is_ahead { 95.0 } else { -30.0 });
    };
    each("hips", "left leg forward", &|planned, leg, out| stride(planned, leg, out.dot(left) > 0.0));
    each("hips", "right leg forward", &|planned, leg, out| stride(planned, leg, out.dot(left) < 0.0));
    each("hips", "legs out", &|planned, leg, out| planned.swing(leg.upper.joint, -up, out, 50.0));
    each("hips", "legs twist", &|planned, leg, out| twist_upper(planned, &leg.upper, -45.0 * out.dot(left)));
    each("knees", "folded", &|planned, leg, _| fold(planned, leg, -front, FOLD));
    for (label, foot_degrees, toe_degrees) in [("pointed", 45.0, 20.0), ("raised", -28.0, -40.0)] {
        each("ankles", label, &|planned, leg, _| {
            leg.end.into_iter().for_each(|foot| planned.turn(foot, left, foot_degrees));
            toe(figure, &leg.beyond).into_iter().for_each(|toe| planned.turn(toe, left, toe_degrees));
        });
    }
    if body.legs.iter().any(|leg| leg.lower.is_some()) {
        plan.add("squat", "down", |planned| squat(planned, figure, body));
    }
}

/// The angles add up to zero at the feet, which therefore stay flat.
fn squat(planned: &mut Move, figure: &Figure, body: &Body) {
    const LEAN: f32 = 18.0;
    const THIGH: f32 = 92.0;
    const KNEE: f32 = 124.0;
    let (up, front, left) = (body.orientation.up, body.orientation.front, body.orientation.left());
    body.trunk.hips.into_iter().for_each(|hips| planned.turn(hips, left, LEAN));
    planned.share(&body.trunk.spine, left, 15.0, 15.0);
    body.trunk.head.into_iter().for_each(|head| planned.turn(head, left, -20.0));
    for leg in &body.legs {
        planned.turn(leg.upper.joint, left, -THIGH - LEAN);
        leg.lower.iter().for_each(|shin| planned.turn(shin.joint, left, KNEE));
        leg.end.into_iter().for_each(|foot| planned.turn(foot, left, THIGH - KNEE));
        planned.planted.extend(leg.end.or(leg.lower.as_ref().map(|shin| shin.joint)));
    }
    for arm in &body.arms {
        let aim = (front + up * 0.4 + outward(figure, body, arm) * 0.35).normalize();
        planned.aim(arm.upper.joint, arm.upper.direction(), aim);
    }
}
