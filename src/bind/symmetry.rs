//! Evens out what a mirrored mesh's triangles and hand-placed joints leave uneven.

use rayon::prelude::*;

use super::bones::Bone;
use super::images::{Image, Images};
use crate::anatomy::Anatomy;
use crate::base::JointId;
use crate::weights::{Row, row};

/// How near to its mirror image a bone's twin must lie.
const BONE_TOLERANCE: f32 = 0.03;
/// A site with this much weight on joints that have no mirror image is left as it is.
const MOST_LOPSIDED: f32 = 0.05;

/// The twins that the shape shows, but the `given` ones wherever the user has changed them from the `usual`.
pub fn twins(given: &[JointId], usual: &Anatomy, by_shape: &Anatomy) -> Vec<JointId> {
    let is_changed = |joint: JointId| given[joint.index()] != usual.twins[joint.index()];
    let twin = |(joint, &found): (JointId, &JointId)| match (is_changed(joint), is_changed(found)) {
        (true, _) => given[joint.index()],
        (false, true) => joint,
        (false, false) => found,
    };
    JointId::range(given.len()).zip(&by_shape.twins).map(twin).collect()
}

pub fn symmetrize(images: &Images, bones: &[Bone], twins: &[JointId], rows: &[Row]) -> Vec<Row> {
    let mut is_lopsided = vec![false; twins.len()];
    for bone in bones.iter().filter(|bone| !bone.is_branch) {
        let (middle, twin) = (images.plane.reflect(bone.start.midpoint(bone.end)), twins[bone.joint.index()]);
        let is_image = |other: &Bone| other.joint == twin && other.nearest(middle).distance(middle) <= BONE_TOLERANCE;
        if !bones.iter().any(is_image) {
            (is_lopsided[bone.joint.index()], is_lopsided[twin.index()]) = (true, true);
        }
    }
    let lopsided =
        |row: &Row| row.iter().filter(|entry| is_lopsided[entry.joint.index()]).map(|entry| entry.weight).sum::<f32>();
    let even = |(own, image): (&Row, &Option<Image>)| {
        let Some(Image { site, likeness }) = *image else { return own.clone() };
        let other = &rows[site];
        let share = 0.5 * likeness * (1.0 - lopsided(own).max(lopsided(other)) / MOST_LOPSIDED).max(0.0);
        let mirrored = other.iter().filter(|entry| !is_lopsided[entry.joint.index()]);
        let mut evened = row::of(mirrored.map(|entry| (twins[entry.joint.index()], entry.weight * share)));
        row::add_scaled(&mut evened, own, 1.0 - share);
        evened
    };
    rows.par_iter().zip(&images.of_site).map(even).collect()
}
