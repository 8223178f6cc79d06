//! A jaw has the chin and the lower lip, and not the nose. Its bone seldom says so: it often runs level, at the mouth.

use glam::{DVec3, Vec3};

use super::bones::{APART, Bone, Onward, Rig};
use super::bounds::Bound;
use super::mesh::Mesh;
use super::ramp::ramp;
use crate::anatomy::{Orientation, Role, is_named_as_jaw};
use crate::base::{JointId, clearly_greatest};

/// How far its bone reaches toward the chin.
const TO_CHIN: f32 = 0.8;
/// Seen from the pivot, the mouth is this many radians above the chin, and at most level.
const MOUTH: f32 = 0.4;
/// The sines above the mouth between which a face ceases to be the jaw's, and those above a muzzle's jaw.
const OVER_MOUTH: (f32, f32) = (0.0, 0.2);
const OVER_MUZZLE: (f32, f32) = (0.15, 0.4);
/// The cosine at which a muzzle's jaw points forward.
const ALONG: f32 = 0.5;
/// The cosines between which skin comes to be ahead of the pivot, and the distances at which it ceases to be the face.
const AHEAD: (f32, f32) = (0.8, 0.9);
const FACE_DEPTH: (f32, f32) = (0.15, 0.2);
/// A chin is no farther off than this, in depths of the face. It lies this much toward the front, and faces forward
/// and down by this much, both as cosines. The throat and the chest do not.
const CHIN_DEPTH: (f32, f32) = (1.25, 1.45);
const CHIN_AHEAD: (f32, f32) = (0.4, 0.55);
const CHIN_FACING: (f32, f32) = (0.7, 0.85);
/// The shares of the farthest reach between which skin comes to be the tip of the chin.
const TIP: (f32, f32) = (0.9, 1.0);

/// Returns the bound above the mouth, and gives the jaw of a face a bone to the chin.
pub fn add(bones: &mut Vec<Bone>, mesh: &Mesh, rig: &Rig) -> Option<Bound> {
    let own_bone = |joint: JointId| bones.iter().find(|bone| bone.joint == joint && rig.is_own(bone)).copied();
    let named = rig.skeleton.joints_in_order().filter(|&joint| is_named_as_jaw(rig.name(joint)));
    let jaws: Vec<Bone> = named.filter_map(own_bone).collect();
    let jaw = *jaws.first()?;
    let heir = rig.bone_above(jaw.joint, bones)?;
    let skull = own_bone(heir);
    let in_sight_of = skull.map(|bone| bone.start.midpoint(bone.end));
    let onward = rig.before(heir).map_or(Vec3::ZERO, |neck| rig.direction(neck, heir));
    let has = |role: Role| rig.anatomy.roles.contains(&Some(role));
    let body = rig.anatomy.orientation;
    let (jaw, outward, sines) = if has(Role::Leg) {
        let last = muzzle(&jaws, body.front, rig)?;
        (last, square_to(&last, body.up)?, OVER_MUZZLE)
    } else if !has(Role::Thigh) && jaws.iter().any(|jaw| jaw.heading().dot(onward) > ALONG) {
        // With no legs, only the skull tells which way is up.
        let last = muzzle(&jaws, onward, rig)?;
        (last, square_to(&last, skull?.end - last.end)?, OVER_MUZZLE)
    } else {
        let chin = toward_chin(jaw.start, mesh, body)?;
        bones.push(Bone { end: jaw.start + chin * TO_CHIN, is_branch: true, onward: Onward::Nothing, ..jaw });
        (jaw, over_mouth(&jaw, chin, body), OVER_MOUTH)
    };
    Some(Bound { joint: jaw.joint, heir, pivot: jaw.start, outward, sines, in_sight_of })
}

/// The bone that runs along a muzzle. Such a jaw is often two joints, of which the first only leads down to the second.
fn muzzle(jaws: &[Bone], ahead: Vec3, rig: &Rig) -> Option<Bone> {
    let first = jaws.first()?;
    let chain = jaws.iter().filter(|bone| rig.anatomy.lineage(bone.joint).any(|above| above == first.joint));
    let last = clearly_greatest(chain, |bone| (bone.end - first.start).dot(ahead))?;
    (last.heading().dot(ahead) > ALONG).then_some(*last)
}

fn square_to(bone: &Bone, way: Vec3) -> Option<Vec3> {
    let square = way.reject_from_normalized(bone.heading());
    (square.length() > APART).then(|| square.normalize())
}

/// The normal of the plane through a face's mouth and the pivot of its jaw.
fn over_mouth(jaw: &Bone, chin: Vec3, Orientation { up, front }: Orientation) -> Vec3 {
    let pitch = |way: Vec3| way.dot(up).atan2(way.dot(front));
    let over_chin = (pitch(chin) + MOUTH).min(0.0);
    // A jaw that ends at a joint of the lower lip tells where that is.
    let mouth = if jaw.is_free { over_chin } else { over_chin.max(pitch(jaw.end - jaw.start)) };
    up * mouth.cos() - front * mouth.sin()
}

/// From the jaw's pivot to where the face reaches farthest forward and down.
fn toward_chin(pivot: Vec3, mesh: &Mesh, Orientation { up, front }: Orientation) -> Option<Vec3> {
    let (sites, way) = (0..mesh.site_count(), |site: usize| mesh.places[site] - pivot);
    let forwardness = |site: usize| way(site).normalize_or_zero().dot(front);
    let ahead = |site: usize| {
        way(site).dot(front) * ramp(forwardness(site), AHEAD) * (1.0 - ramp(way(site).length(), FACE_DEPTH))
    };
    let (depth, slant) = (sites.clone().map(ahead).fold(0.0, f32::max), (front - up).normalize());
    let reach = |site: usize| {
        way(site).dot(slant)
            * (1.0 - ramp(way(site).length() / depth, CHIN_DEPTH))
            * ramp(forwardness(site), CHIN_AHEAD)
            * ramp(mesh.outward(site).normalize_or_zero().dot(slant), CHIN_FACING)
    };
    let farthest = sites.clone().map(reach).fold(0.0, f32::max);
    let (mut sum, mut area) = (DVec3::ZERO, 0.0);
    for site in sites {
        let share = f64::from(mesh.areas[site] * ramp(reach(site) / farthest, TIP));
        (sum, area) = (sum + way(site).as_dvec3() * share, area + share);
    }
    Some((sum / area).as_vec3()).filter(|chin| chin.is_finite())
}
