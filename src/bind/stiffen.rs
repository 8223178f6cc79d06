//! Gives a piece wholly to the joint that has most of it already: a helmet, a head of hair, a
//! robot's forearm.

use std::collections::BTreeMap;

use super::claims::Claims;
use super::mesh::Mesh;
use super::ramp::ramp;
use super::wrapping::{Kind, Wrapping};
use crate::base::{JointId, greatest};
use crate::weights::{Row, row};

/// The shares of a piece at which its joint starts to take the rest, and has taken it all.
const MOST: (f32, f32) = (0.62, 0.72);
/// The same for how deep another joint's bone lies in a host, over how deep its own does.
const RIVALRY: (f32, f32) = (0.2, 0.4);

/// The joint with the most weight over these sites' area, and its share of it.
pub fn dominant(mesh: &Mesh, rows: &[Row], sites: impl Iterator<Item = usize>) -> Option<(JointId, f32)> {
    let mut sums = BTreeMap::<JointId, f64>::new();
    for site in sites {
        for entry in &rows[site] {
            *sums.entry(entry.joint).or_default() += f64::from(entry.weight) * f64::from(mesh.areas[site]);
        }
    }
    let total: f64 = sums.values().sum();
    greatest(sums.into_iter().map(|(joint, sum)| (joint, (sum / total) as f32)), |share| share.1)
}

/// A host stays supple if another joint's bone runs inside it.
pub fn stiffen_hosts(claims: Claims, wrapping: &Wrapping, rows: &mut [Row]) {
    let mesh = claims.mesh;
    for shell in (0..mesh.shells.len()).filter(|&shell| wrapping.kinds[shell] == Kind::Host) {
        let Some((joint, share)) = dominant(mesh, rows, mesh.sites_in(shell)) else { continue };
        let deepest = |is_own: bool| {
            let wraps = wrapping.wraps(shell).map(|(bone, wrap)| (&claims.bones[bone], wrap));
            wraps
                .filter(|(bone, _)| !bone.is_branch && (bone.joint == joint) == is_own)
                .map(|wrap| wrap.1)
                .fold(0.0, f32::max)
        };
        let stiffness = ramp(share, MOST) * (1.0 - ramp(deepest(false) / deepest(true).max(0.01), RIVALRY));
        mesh.sites_in(shell).for_each(|site| hand_over(&mut rows[site], joint, stiffness, |_| true));
    }
}

/// The `votes` choose the joint. Joints that are not `in_body` are the riders' own, and keep their weights.
pub fn stiffen_riders(mesh: &Mesh, wrapping: &Wrapping, in_body: &[bool], votes: &[Row], rows: &mut [Row]) {
    for shell in (0..mesh.shells.len()).filter(|&shell| wrapping.kinds[shell] == Kind::Rider) {
        let Some((joint, share)) = dominant(mesh, votes, mesh.sites_in(shell)) else { continue };
        let gives = |other: JointId| in_body[other.index()];
        mesh.sites_in(shell).for_each(|site| hand_over(&mut rows[site], joint, ramp(share, MOST), gives));
    }
}

/// Moves a share of the weights of the joints that `gives` picks to `joint`.
fn hand_over(weights: &mut Row, joint: JointId, share: f32, gives: impl Fn(JointId) -> bool) {
    let given: f32 = weights.iter().filter(|entry| gives(entry.joint)).map(|entry| entry.weight).sum();
    if share > 0.0 {
        row::scale_to(weights, given * (1.0 - share), |entry| gives(entry.joint));
        row::add(weights, joint, given * share);
    }
}
