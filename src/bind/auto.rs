//! The default method: hosts take the bones inside them, and riders follow the hosts.

use rayon::prelude::*;

use super::bones::{Rig, with_ancestors};
use super::bounds::Bound;
use super::claims::{Claim, Claims};
use super::diffusion::spread;
use super::nearest::Faces;
use super::ramp::ramp;
use super::stiffen::{stiffen_hosts, stiffen_riders};
use super::wrapping::{Kind, Wrapping};
use crate::base::{Progress, Result};
use crate::weights::{Row, row};

/// Plain bone heat has 1 here. Artists blend over less than half its width.
const HEAT: f32 = 5.5;
/// A rider's site follows the host beneath it up to the first gap, and its own bones from the second.
const GAPS: (f32, f32) = (0.01, 0.03);
/// The width over which a rider that lies right on its host smooths the host's weights.
const RIDER_BLUR: f32 = 0.01;
/// A bone that some shell wraps by this much is inside the body.
const IN_BODY: f32 = 0.4;

/// A row for every site. `firmness` scales all heats.
pub fn weights(
    claims: Claims,
    rig: &Rig,
    wrapping: &Wrapping,
    bounds: &[Bound],
    firmness: f32,
    progress: &Progress,
) -> Result<Vec<Row>> {
    let mesh = claims.mesh;
    let kind = |site: usize| wrapping.kinds[mesh.shell_of(site)];
    let mut has_fitting = vec![false; rig.skeleton.joints.len()];
    wrapping.kinds.iter().filter_map(|kind| kind.owner()).for_each(|joint| has_fitting[joint.index()] = true);
    let claim = |site: usize| {
        progress.check()?;
        let mut claim = claims.by_shape(site, wrapping, &has_fitting);
        let open = bounds.iter().filter(|bound| claims.surface.accepts(mesh.points[site], bound.heir));
        open.for_each(|bound| bound.apply(&mut claim, site, mesh.places[site], claims.winding));
        Ok(claim)
    };
    let claimed: Vec<Claim> = (0..mesh.site_count()).into_par_iter().map(claim).collect::<Result<_>>()?;
    progress.reach(0.4)?;
    let heat = |site: usize| firmness * HEAT * mesh.areas[site] / claimed[site].cost.powi(2);

    let of_host = |site: usize| match kind(site) {
        Kind::Host if !claimed[site].row.is_empty() => (claimed[site].row.clone(), heat(site)),
        kind => (row::of(kind.owner().map(|joint| (joint, 1.0))), f32::INFINITY),
    };
    let mut rows = spread(mesh, of_host, &progress.stage(0.4, 0.8))?;
    stiffen_hosts(claims, wrapping, &mut rows);
    if !wrapping.kinds.contains(&Kind::Rider) {
        return Ok(rows);
    }

    let hosts = Faces::new(
        &mesh.places,
        mesh.triangles.iter().copied().filter(|corners| kind(corners[0] as usize).bears_riders()),
    );
    let in_body = joints_in_body(claims, rig, wrapping);
    let rides = |site: usize| kind(site) == Kind::Rider && !claimed[site].row.is_empty();
    let nearest_host = |site: usize| rides(site).then(|| hosts.nearest(mesh.places[site])).flatten();
    let beneath: Vec<_> = (0..mesh.site_count()).into_par_iter().map(nearest_host).collect();
    let of_rider = |site: usize| {
        let own = &claimed[site];
        if !rides(site) {
            return (rows[site].clone(), f32::INFINITY);
        }
        let Some(beneath) = &beneath[site] else { return (own.row.clone(), heat(site)) };
        let apart = ramp(beneath.gap, GAPS);
        let host_heat = (1.0 - apart) * firmness * mesh.areas[site] / (beneath.gap + RIDER_BLUR).powi(2);
        // The bones of hair or a cape lie outside the body, and claim their rider wherever it lies.
        let loose: f32 = own.row.iter().filter(|entry| !in_body[entry.joint.index()]).map(|entry| entry.weight).sum();
        let own_heat = apart.max(loose) * heat(site);
        let (total, mut given) = (host_heat + own_heat, Row::new());
        row::add_scaled(&mut given, &own.row, own_heat / total);
        beneath
            .corner_shares()
            .for_each(|(corner, share)| row::add_scaled(&mut given, &rows[corner], share * host_heat / total));
        (given, total)
    };
    let mut rows = spread(mesh, of_rider, &progress.stage(0.8, 1.0))?;
    // A fin's few sites at the body smooth the body's weights over all of it, so what stands off votes by its own claim.
    let vote = |site: usize| {
        if !rides(site) {
            return Row::new();
        }
        let apart = beneath[site].as_ref().map_or(1.0, |beneath| ramp(beneath.gap, GAPS));
        row::mean([(rows[site].as_slice(), 1.0 - apart), (claimed[site].row.as_slice(), apart)])
    };
    let votes: Vec<Row> = (0..mesh.site_count()).into_par_iter().map(vote).collect();
    stiffen_riders(mesh, wrapping, &in_body, &votes, &mut rows);
    Ok(rows)
}

/// For each joint, whether a shell wraps one of its bones or one below it.
fn joints_in_body(claims: Claims, rig: &Rig, wrapping: &Wrapping) -> Vec<bool> {
    let mut in_body = vec![false; rig.skeleton.joints.len()];
    for (bone, wrap) in (0..wrapping.kinds.len()).flat_map(|shell| wrapping.wraps(shell)) {
        in_body[claims.bones[bone].joint.index()] |= wrap >= IN_BODY;
    }
    with_ancestors(rig.skeleton, in_body)
}
