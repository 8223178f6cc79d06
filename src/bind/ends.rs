//! The ends of chains. Their skin lies far from their one short bone: five toes on one joint, or a chin.

use glam::{DVec3, Vec3};

use super::bones::{APART, Bone, Onward, Rig};
use super::mesh::Mesh;
use crate::anatomy::Role;

/// Skin lies around a joint if that is at most this many times as far as the nearest bone.
const AROUND: f32 = 1.5;

/// Marks the bones that lead to an end, and gives each end a bone at its very joint, which is then in sight
/// wherever the end of the bone before it is. That of a head runs on toward the face.
pub fn add(bones: &mut Vec<Bone>, mesh: &Mesh, rig: &Rig) {
    let body = rig.anatomy.orientation;
    let leads_to = |bone: &Bone, next: &Bone| bone.onward == Onward::Chain && bone.end.distance(next.start) <= APART;
    // A jaw, which is off to the side, must stay out of the upper lip's sight.
    let is_end = |last: &&Bone| {
        !last.is_branch
            && last.onward == Onward::Nothing
            && (rig.is_head(last.joint) || bones.iter().any(|bone| leads_to(bone, last)))
    };
    let at_joint = |bone: &Bone| Bone { end: bone.start, is_branch: true, ..*bone };
    let mut added: Vec<Bone> = bones.iter().filter(is_end).map(at_joint).collect();
    for bone in added.iter_mut().filter(|bone| rig.is_head(bone.joint)) {
        let way = toward_skin(bone.start, mesh, bones);
        // What lies behind and below is a pack or a hump.
        if way.dot(body.front) >= 0.0 || way.dot(body.up) >= 0.0 {
            bone.end += way;
        }
    }
    // A foot has its heel though toes go on from it.
    let feet = bones.iter().filter(|bone| rig.anatomy.role(bone.joint) == Some(Role::Foot));
    let ends: Vec<Bone> = added.iter().chain(feet).copied().collect();
    for bone in bones.iter_mut().filter(|bone| ends.iter().any(|end| leads_to(bone, end))) {
        bone.onward = Onward::End;
    }
    bones.extend(added);
}

/// From a joint to the middle of the skin that lies around it and faces away from it.
fn toward_skin(joint: Vec3, mesh: &Mesh, bones: &[Bone]) -> Vec3 {
    // It fades to nothing as that skin does.
    let (mut sum, mut area) = (DVec3::ZERO, 1e-7);
    for (site, &place) in mesh.places.iter().enumerate() {
        let (direction, distance) = (place - joint).normalize_and_length();
        let nearest = bones.iter().try_fold(distance, |nearest, bone| {
            Some(nearest.min(bone.nearest(place).distance(place))).filter(|nearest| AROUND * nearest > distance)
        });
        let closeness = nearest.map_or(0.0, |nearest| (AROUND - distance / nearest) / (AROUND - 1.0));
        let share = f64::from(mesh.areas[site] * mesh.outward(site).dot(direction).max(0.0) * closeness.powi(2));
        (sum, area) = (sum + (place - joint).as_dvec3() * share, area + share);
    }
    (sum / area).as_vec3()
}
