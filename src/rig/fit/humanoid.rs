//! Names the bones of a body that has been found, and the doubts about them.

use glam::Vec3;

use super::Doubt;
use super::body::Body;
use super::solid::Solid;
use crate::rig::edit::Bone;

const SIDES: [&str; 2] = ["L", "R"];
/// Twin joints nearer than this to each other's image, as a share of the height, are made exact images.
const EVEN: f32 = 0.012;
/// Twin limbs whose lengths differ by more than this factor are doubtful.
const UNEVEN: f32 = 1.2;
/// Where the spine and the chest start, as shares of the way from the hips to the neck.
const BACK: [f32; 2] = [0.22, 0.55];

/// In the scene. Each bone's Z is to the front, or up if the bone itself points ahead.
pub fn bones(solid: &Solid, body: &Body) -> Vec<Bone> {
    let height = body.crown - body.legs[0].ball.y;
    let inside = |place: Vec3| solid.drawn_in(place, 0.05 * height);
    let hips = body.legs[0].hip.midpoint(body.legs[1].hip);
    let centred = |place: Vec3| if place.x.abs() < EVEN * height { place.with_x(0.0) } else { place };
    let back = |share: f32| body.spine.at(hips.y + share * (body.neck - hips.y));
    let head = body.spine.at(body.head);
    let trunk = [hips, back(BACK[0]), back(BACK[1]), back(1.0), head].map(|place| centred(inside(place)));
    let crown = trunk[4].with_y(body.crown.max(trunk[4].y + 1.0));

    let arms = body.arms.map(|arm| {
        let collar = body.spine.at(arm.shoulder.y).lerp(arm.shoulder, 0.2).with_y(arm.shoulder.y);
        let knuckles = arm.wrist.lerp(arm.tip, 0.75);
        [inside(collar), inside(arm.shoulder), inside(arm.elbow), inside(arm.wrist), knuckles]
    });
    let legs = [0, 1]
        .map(|side| &body.legs[side])
        .map(|leg| [inside(leg.hip), inside(leg.knee), inside(leg.ankle), inside(leg.ball), leg.tip]);
    let mut bones = Vec::new();
    let mut chain = |names: &[String], places: &[Vec3], mut parent: Option<usize>| {
        for (name, ends) in names.iter().zip(places.windows(2)) {
            let [head, tail] = [ends[0], ends[1]].map(|place| solid.scene_from_solid.transform_point3(place));
            let facing = if (ends[1] - ends[0]).normalize_or_zero().z > 0.7 { Vec3::Y } else { Vec3::Z };
            let bone = Bone { name: name.clone(), parent, head, tail, roll: 0.0 };
            bones.push(bone.facing(solid.scene_from_solid.transform_vector3(facing)));
            parent = Some(bones.len() - 1);
        }
    };
    chain(&["hips", "spine", "chest", "neck", "head"].map(String::from), &[&trunk[..], &[crown]].concat(), None);
    for (names, places, parent) in
        [(["shoulder", "upper_arm", "forearm", "hand"], arms, 2), (["thigh", "shin", "foot", "toe"], legs, 0)]
    {
        for (side, places) in SIDES.iter().zip(evened(places, EVEN * height)) {
            chain(&names.map(|name| format!("{name}.{side}")), &places, Some(parent));
        }
    }
    bones
}

fn evened([mut left, mut right]: [[Vec3; 5]; 2], tolerance: f32) -> [[Vec3; 5]; 2] {
    let image = |place: Vec3| place.with_x(-place.x);
    for (left, right) in
        left.iter_mut().zip(&mut right).filter(|(left, right)| left.distance(image(**right)) < tolerance)
    {
        *left = left.midpoint(image(*right));
        *right = image(*left);
    }
    [left, right]
}

pub fn doubts(body: &Body) -> Vec<Doubt> {
    let on = |names: &[&str], sides: [bool; 2]| -> Vec<String> {
        let sides = SIDES.iter().zip(sides).filter(|side| side.1);
        sides.flat_map(|(side, _)| names.iter().map(move |name| format!("{name}.{side}"))).collect()
    };
    let both = |names: &[&str], is_doubtful: bool| on(names, [is_doubtful; 2]);
    let centre =
        |names: &[&str], is_doubtful: bool| names.iter().filter(|_| is_doubtful).map(|&name| name.to_owned()).collect();
    let is_uneven = |[a, b]: [f32; 2]| a.max(b) > UNEVEN * a.min(b);
    let legs = [0, 1].map(|side| &body.legs[side]);
    let arm = ["upper_arm", "forearm", "hand"];
    let doubts: [(Vec<String>, &'static str); 8] = [
        (
            [centre(&["hips"], !body.shows_crotch), both(&["thigh", "shin"], !body.shows_crotch)].concat(),
            "the crotch is hidden",
        ),
        (both(&arm, body.has_rival_arms), "there is more than one pair of limbs that could be arms"),
        (both(&arm, is_uneven(body.arms.map(|arm| arm.length()))), "the arms differ in length"),
        (on(&arm, body.arms.map(|arm| arm.flatness > 2.2)), "the arm is wide and flat"),
        (on(&["hand"], body.arms.map(|arm| !arm.has_wrist)), "the wrist is no narrower than the hand"),
        (both(&["shin", "foot"], is_uneven(legs.map(|leg| leg.hip.distance(leg.ankle)))), "the legs differ in length"),
        (on(&["foot", "toe"], legs.map(|leg| !leg.has_foot)), "the foot does not show which way is the front"),
        (centre(&["neck", "head"], !body.has_neck), "the neck is no narrower than the head"),
    ];
    doubts.into_iter().filter(|doubt| !doubt.0.is_empty()).map(|(joints, reason)| Doubt { joints, reason }).collect()
}
