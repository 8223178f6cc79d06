//! Decides which sites can trust the closest place on the source.

use std::collections::BinaryHeap;

use glam::Vec3;
use rayon::prelude::*;

use super::coincidence::ON_SURFACE;
use super::mesh::Mesh;
use super::nearest::Spot;
use crate::base::places::{nearest, places};
use crate::base::{Error, Result};

/// A normal shorter than this lies on a knife edge or a two-sided sheet, and says nothing.
const LEAST_NORMAL: f32 = 0.2;
/// Cloth and armour are no thicker than this share of the size.
const MOST_THICKNESS: f32 = 0.01;
/// The matches of an edge's ends have jumped if they lie this many of its lengths apart, and
/// farther by a margin.
const JUMP_LENGTHS: f32 = 1.5;
const JUMP_MARGIN: f32 = 0.002;
/// A piece with no sure site rests on those that are within this of its nearest.
const CONTACT: f32 = 0.005;
/// How far a fill reaches from the sure sites, where there is anything else to go by.
const LONGEST_FILL: f32 = 0.015;

/// When a match is sure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// The farthest that it may be, as a share of the source's size.
    pub distance: f32,
    /// The widest angle between the two normals.
    pub degrees: f32,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self { distance: 0.05, degrees: 30.0 }
    }
}

impl Tolerance {
    pub(super) fn check(&self) -> Result<()> {
        if !(self.distance >= 0.0 && self.distance.is_finite()) {
            return Err(Error::invalid(format!("the distance is {}, and must be 0 or more", self.distance)));
        }
        if !(0.0..=180.0).contains(&self.degrees) {
            return Err(Error::invalid(format!("the angle is {}, and must be from 0 to 180 degrees", self.degrees)));
        }
        Ok(())
    }
}

/// `normals` are the source's, at the `spots`.
pub fn sure_sites(mesh: &Mesh, spots: &[Spot], normals: &[Vec3], tolerance: Tolerance) -> Vec<bool> {
    let least_cosine = tolerance.degrees.to_radians().cos();
    let agrees = |site: usize, side: f32| {
        let (ours, theirs) = (mesh.outward(site), normals[site]);
        let is_silent = ours.length().min(theirs.length()) < LEAST_NORMAL;
        let is_aligned = is_silent || side * ours.normalize().dot(theirs.normalize()) >= least_cosine - 1e-6;
        spots[site].gap <= tolerance.distance && is_aligned
    };
    // Which way an open sheet faces is a guess, so a piece is taken the way round that agrees far better.
    let count = |shell: usize, side: f32| mesh.sites_in(shell).filter(|&site| agrees(site, side)).count();
    let sides: Vec<f32> = (0..mesh.shells.len())
        .map(|shell| if count(shell, -1.0) > 4 * count(shell, 1.0) { -1.0 } else { 1.0 })
        .collect();
    let agrees = |site: usize, side: f32| agrees(site, side * sides[mesh.shell_of(site)]);
    let is_on_source = |site: usize| spots[site].gap <= ON_SURFACE;
    let sites = || (0..mesh.site_count()).into_par_iter();
    let is_near_jump = near_jumps(mesh, spots);
    let mut is_sure: Vec<bool> =
        sites().map(|site| is_on_source(site) || agrees(site, 1.0) && !is_near_jump[site]).collect();

    // The lining of a garment faces the body. It is as sure as the outside that it backs onto.
    let facing_in: Vec<usize> =
        sites().filter(|&site| !is_sure[site] && !is_near_jump[site] && agrees(site, -1.0)).collect();
    if !facing_in.is_empty() {
        let sure = (0..mesh.site_count()).filter(|&site| is_sure[site]);
        let outside = places(sure.map(|site| (mesh.places[site], site)));
        for site in facing_in {
            let place = mesh.places[site];
            is_sure[site] = nearest(&outside, place).is_some_and(|found| {
                let across = mesh.places[found] - place;
                across.length() <= MOST_THICKNESS && across.dot(mesh.outward(site)) <= ON_SURFACE
            });
        }
    }
    is_sure
}

/// Midway between two legs, a skirt's closest place jumps from one to the other, though distance
/// and normals may agree on both sides. Around such an edge, as far as it is from the source,
/// nothing is sure.
fn near_jumps(mesh: &Mesh, spots: &[Spot]) -> Vec<bool> {
    let length = |a: usize, b: usize| mesh.places[a].distance(mesh.places[b]);
    let neighbours = |site: usize| mesh.links.get(site).iter().map(|link| link.site as usize);
    let jumps =
        |a: usize, b: usize| spots[a].place.distance(spots[b].place) > JUMP_LENGTHS * length(a, b) + JUMP_MARGIN;
    let reach_at = |site: usize| if neighbours(site).any(|other| jumps(site, other)) { spots[site].gap } else { 0.0 };
    let mut reaches: Vec<f32> = (0..mesh.site_count()).into_par_iter().map(reach_at).collect();
    hand_on(mesh, &mut reaches);
    reaches.into_iter().map(|reach| reach > 0.0).collect()
}

/// Hands each site's reach on to those around it, less the way there.
fn hand_on(mesh: &Mesh, reaches: &mut [f32]) {
    let seeds = reaches.iter().enumerate().filter(|(_, reach)| **reach > 0.0);
    // The bits of positive floats sort as the floats do.
    let mut pending: BinaryHeap<(u32, usize)> = seeds.map(|(site, reach)| (reach.to_bits(), site)).collect();
    while let Some((bits, site)) = pending.pop() {
        for other in mesh.links.get(site).iter().map(|link| link.site as usize) {
            let left = f32::from_bits(bits) - mesh.places[site].distance(mesh.places[other]);
            if left > reaches[other] {
                reaches[other] = left;
                pending.push((left.to_bits(), other));
            }
        }
    }
}

/// The sure sites, and on a shell that has none, those nearest to the source.
pub fn held_sites(mesh: &Mesh, spots: &[Spot], mut is_held: Vec<bool>) -> Vec<bool> {
    for shell in 0..mesh.shells.len() {
        if !mesh.sites_in(shell).any(|site| is_held[site]) {
            let nearest = mesh.sites_in(shell).map(|site| spots[site].gap).fold(f32::INFINITY, f32::min);
            mesh.sites_in(shell).for_each(|site| is_held[site] = spots[site].gap <= nearest + CONTACT);
        }
    }
    is_held
}

/// A fill across a whole limb would smear each joint along it. So far from any sure site, a site is
/// held by its closest place if that is at least plausible, though it stays unsure.
pub fn with_stepping_stones(mesh: &Mesh, is_sure: &[bool], is_plausible: &[bool]) -> Vec<bool> {
    let mut reaches: Vec<f32> = is_sure.iter().map(|&is_sure| if is_sure { LONGEST_FILL } else { 0.0 }).collect();
    hand_on(mesh, &mut reaches);
    (0..mesh.site_count()).map(|site| is_sure[site] || is_plausible[site] && reaches[site] == 0.0).collect()
}
