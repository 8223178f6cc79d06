//! A correspondence as a fixed, sparse, linear map, for values that must follow the source live.
//!
//! Filled in exactly, an unsure site depends on every sure site around its region. Here that rim
//! is gathered into a few stretches, each of which speaks through one of its sites.

use super::correspondence::Correspondence;
use super::mesh::Mesh;
use crate::base::{Groups, JointId, PointId, Progress, Result, Sets};
use crate::base::{greatest, least, sorted};
use crate::weights::{Influence, Row, row};

/// The most stretches of one rim. Each brings up to three points of the source.
const STRETCHES: usize = 24;
/// Taken off every stretch's share, so that far ones fade out of a list and do not drop out.
const LEAST_SHARE: f32 = 0.004;
/// A shell within this of its centre, as a share of the size, is small: a buckle, not a shoe.
const SMALL_RADIUS: f32 = 0.03;

impl Correspondence {
    /// For each point of the target, points of the source with positive shares that add up to 1.
    /// A point outside the target's parts has none. With `rigid_pieces`, all points of a small
    /// separate piece get one list, so that it moves without bending.
    pub fn linear_map(&self, rigid_pieces: bool, progress: &Progress) -> Result<Groups<(PointId, f32)>> {
        let mesh = &self.mesh;
        let regions = Regions::new(mesh, &self.is_held);
        let mut speakers = vec![Vec::new(); regions.rims.len()];
        let mut pulls: Vec<Vec<(u32, Row)>> = Vec::new();
        for (region, rim) in regions.rims.iter().enumerate() {
            let stretches;
            (speakers[region], stretches) = gather(mesh, rim);
            pulls.push(rim.iter().zip(stretches).map(|(&site, stretch)| (site, column(stretch))).collect());
        }
        // Regions do not affect each other, so they share the columns of one solve.
        let given = |free: usize, held: usize| {
            let rim = &pulls[regions.of_site[free] as usize];
            rim.binary_search_by_key(&(held as u32), |pull| pull.0).map_or(&[][..], |place| &rim[place].1[..])
        };
        let shares = self.inpainting.solve_free(given, progress)?;

        let own = |site: usize| self.match_of_site(site).into_iter().flat_map(|found| found.points());
        let of_site = |site: usize| -> Vec<(PointId, f32)> {
            if self.is_held[site] {
                return own(site).collect();
            }
            let speakers = &speakers[regions.of_site[site] as usize];
            let mut kept = row::of(shares[site].iter().map(|entry| (entry.joint, entry.weight - LEAST_SHARE)));
            row::scale_to(&mut kept, 1.0, |_| true);
            let through = |entry: &Influence| {
                let weight = entry.weight;
                own(speakers[entry.joint.index()]).map(move |(point, share)| (point, share * weight))
            };
            merged(kept.iter().flat_map(through).collect())
        };
        let middle = |shell: usize| {
            let centre = mesh.shells[shell].centre;
            let is_rigid = rigid_pieces && mesh.shells[shell].radius <= SMALL_RADIUS;
            is_rigid.then(|| least(mesh.sites_in(shell), |&site| mesh.places[site].distance(centre)))?
        };
        let middles: Vec<Option<usize>> = (0..mesh.shells.len()).map(middle).collect();
        let of_point = |point: PointId| match mesh.site_of(point).zip(self.match_of(point)) {
            None => Vec::new(),
            Some((site, found)) => match middles[mesh.shell_of(site)] {
                None if found.is_sure => found.points().collect(),
                middle => of_site(middle.unwrap_or(site)),
            },
        };
        let map = Groups::from_fn(self.matches.len(), |point| of_point(PointId::new(point)));
        progress.reach(1.0)?;
        Ok(map)
    }
}

/// The connected stretches of sites that are filled in.
struct Regions {
    /// Meaningless for a held site.
    of_site: Vec<u32>,
    /// The held sites that border each region, in rising order.
    rims: Groups<u32>,
}

impl Regions {
    fn new(mesh: &Mesh, is_held: &[bool]) -> Self {
        let free = || (0..mesh.site_count()).filter(|&site| !is_held[site]);
        let edges = || free().flat_map(|site| mesh.links.get(site).iter().map(move |link| (site, link.site as usize)));
        let mut sets = Sets::new(mesh.site_count());
        edges().filter(|&(_, other)| !is_held[other]).for_each(|(site, other)| sets.join(site, other));
        let (of_site, count) = sets.numbered(|site| !is_held[site]);
        let bordering = edges().filter(|&(_, other)| is_held[other]);
        let rims: Vec<(usize, u32)> = sorted(bordering.map(|(site, other)| (of_site[site] as usize, other as u32)));
        Self { rims: Groups::collect(count, rims.iter().copied()), of_site }
    }
}

/// Picks sites of a rim that lie far apart. Gives them, and for each site of the rim the nearest.
fn gather(mesh: &Mesh, rim: &[u32]) -> (Vec<usize>, Vec<usize>) {
    let (mut speakers, mut stretches, mut gaps) = (Vec::new(), vec![0; rim.len()], vec![f32::INFINITY; rim.len()]);
    while speakers.len() < STRETCHES
        && let Some(farthest) = greatest(0..rim.len(), |&place| gaps[place]).filter(|&place| gaps[place] > 0.0)
    {
        let speaker = rim[farthest] as usize;
        for (place, &site) in rim.iter().enumerate() {
            let gap = mesh.places[site as usize].distance(mesh.places[speaker]);
            if gap < gaps[place] {
                (gaps[place], stretches[place]) = (gap, speakers.len());
            }
        }
        speakers.push(speaker);
    }
    (speakers, stretches)
}

fn merged(mut shares: Vec<(PointId, f32)>) -> Vec<(PointId, f32)> {
    shares.sort_by_key(|share| share.0);
    let sum = |same: &[(PointId, f32)]| (same[0].0, same.iter().map(|share| share.1).sum());
    shares.chunk_by(|a, b| a.0 == b.0).map(sum).collect()
}

/// A row of one column, where the columns are not joints.
fn column(number: usize) -> Row {
    Row::from_slice(&[Influence { joint: JointId::new(number), weight: 1.0 }])
}
