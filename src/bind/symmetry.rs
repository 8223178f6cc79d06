//! Evens out what a mirrored mesh's triangles and hand-placed joints leave uneven.

use glam::Vec3;
use rayon::prelude::*;

use super::bones::Bone;
use super::frame::Frame;
use super::mesh::Mesh;
use crate::anatomy::{MirrorMap, Twin};
use crate::base::JointId;
use crate::base::geometry::Plane;
use crate::weights::{Row, row};

/// As shares of the size: how near to the mirror image a site's twin must lie, and a bone's.
const SITE_TOLERANCE: f32 = 5e-4;
const BONE_TOLERANCE: f32 = 0.03;
/// A shell is symmetric if this share of its sites have twins. On any other, evening out the few
/// that do would only roughen the weights.
const LEAST_PAIRED: f32 = 0.9;
/// A site with this much weight on joints that have no mirror image is left as it is.
const MOST_LOPSIDED: f32 = 0.05;

pub fn symmetrize(
    mesh: &Mesh,
    frame: &Frame,
    bones: &[Bone],
    twins: &[JointId],
    mirror: &MirrorMap,
    rows: Vec<Row>,
) -> Vec<Row> {
    let plane = Plane { offset: -mirror.plane.height_of(frame.centre) / frame.size, ..mirror.plane };
    let image = |site: usize| match mirror.twin(mesh.points[site]) {
        Twin::Exact(twin) => mesh
            .site_of(twin)
            .filter(|&twin| plane.reflect(mesh.places[site]).distance(mesh.places[twin]) <= SITE_TOLERANCE),
        _ => None,
    };
    let twin_of = |site: usize| image(site).filter(|&twin| image(twin) == Some(site));
    let paired_share = |shell: usize| {
        mesh.sites_in(shell).filter_map(twin_of).count() as f32 / mesh.sites_of_shell.get(shell).len() as f32
    };
    let is_symmetric: Vec<bool> = (0..mesh.shells.len()).map(|shell| paired_share(shell) >= LEAST_PAIRED).collect();

    let mut is_lopsided = vec![false; twins.len()];
    for bone in bones.iter().filter(|bone| !bone.is_branch) {
        let (middle, twin): (Vec3, _) = (plane.reflect(bone.start.midpoint(bone.end)), twins[bone.joint.index()]);
        let is_image = |other: &Bone| other.joint == twin && other.nearest(middle).distance(middle) <= BONE_TOLERANCE;
        if !bones.iter().any(is_image) {
            (is_lopsided[bone.joint.index()], is_lopsided[twin.index()]) = (true, true);
        }
    }
    let lopsided =
        |row: &Row| row.iter().filter(|entry| is_lopsided[entry.joint.index()]).map(|entry| entry.weight).sum::<f32>();
    let even = |(site, own): (usize, &Row)| {
        let is_on_both = |twin: &usize| is_symmetric[mesh.shell_of(site)] && is_symmetric[mesh.shell_of(*twin)];
        let Some(other) = twin_of(site).filter(is_on_both).map(|twin| &rows[twin]) else { return own.clone() };
        let share = 0.5 * (1.0 - lopsided(own).max(lopsided(other)) / MOST_LOPSIDED).max(0.0);
        let mirrored = other.iter().filter(|entry| !is_lopsided[entry.joint.index()]);
        let mut evened = row::of(mirrored.map(|entry| (twins[entry.joint.index()], entry.weight * share)));
        row::add_scaled(&mut evened, own, 1.0 - share);
        evened
    };
    rows.par_iter().enumerate().map(even).collect()
}
