//! Each site's mirror image. The mirror map of the tools leans on the old weights and on the scene's axes, and this does not.

use glam::Vec3;
use rayon::prelude::*;

use super::mesh::Mesh;
use super::ramp::ramp;
use crate::anatomy::{PLANE_SAMPLES, settle_plane};
use crate::base::geometry::Plane;
use crate::base::{Bounds, PointTree, least};

/// How far the mesh's plane may lie from the skeleton's.
const REACH: f32 = 0.03;
/// The gaps between which a site ceases to be at an image.
const GAPS: (f32, f32) = (5e-4, 1e-3);
/// Keeps a heap of sites in one spot from taking quadratic time.
const MOST_RIVALS: usize = 16;
/// Sites this much farther from the image than the nearest are in the same place as that one.
const SAME_PLACE: f32 = 1e-5;
/// The shares of its sites with an image between which a shell comes to be symmetric. On any other,
/// evening out the few that have one would only roughen the weights.
const PAIRED: (f32, f32) = (0.8, 0.9);

#[derive(Clone, Copy)]
pub struct Image {
    pub site: usize,
    /// From 0 to 1: how far the two sites, and their shells, mirror each other.
    pub likeness: f32,
}

pub struct Images {
    pub plane: Plane,
    pub of_site: Vec<Option<Image>>,
}

impl Images {
    /// `start` is the skeleton's plane.
    pub fn new(mesh: &Mesh, start: Plane) -> Self {
        let places = || mesh.places.iter().copied();
        let tree = PointTree::new(places().zip(0..).collect(), &Bounds::of(places()));
        let nearest = |place: Vec3| tree.nearest(place, 1).next().map(|site: usize| mesh.places[site]);
        let is_near = |plane: &Plane| (plane.offset - start.offset).abs() < REACH;
        let plane = settle_plane(start, &[0.0], &samples(mesh), nearest, is_near);
        let near: Vec<Option<Image>> =
            (0..mesh.site_count()).into_par_iter().map(|site| image(mesh, &tree, &plane, site)).collect();
        let symmetry = |shell: usize| {
            let paired: f64 = mesh.sites_in(shell).filter_map(|site| near[site]).map(|it| f64::from(it.likeness)).sum();
            ramp(paired as f32 / mesh.sites_of_shell.get(shell).len() as f32, PAIRED)
        };
        let symmetries: Vec<f32> = (0..mesh.shells.len()).map(symmetry).collect();
        let on_shells = |(site, image): (usize, &Option<Image>)| {
            let image = (*image)?;
            let symmetry = symmetries[mesh.shell_of(site)].min(symmetries[mesh.shell_of(image.site)]);
            Some(Image { likeness: image.likeness * symmetry, ..image }).filter(|image| image.likeness > 0.0)
        };
        Self { plane, of_site: near.iter().enumerate().map(on_shells).collect() }
    }
}

/// Taken by their distance from the centre, since the order of the sites changes when the character is turned.
fn samples(mesh: &Mesh) -> Vec<Vec3> {
    let mut places = mesh.places.clone();
    places.par_sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    places.iter().copied().step_by(places.len() / PLANE_SAMPLES + 1).collect()
}

/// Of several sites in one place, as on closed lips, it is the one whose surroundings mirror best.
fn image(mesh: &Mesh, tree: &PointTree<usize>, plane: &Plane, site: usize) -> Option<Image> {
    let (place, turned) = (plane.reflect(mesh.places[site]), Plane { offset: 0.0, ..*plane });
    let mut rivals = smallvec::SmallVec::<[(usize, f32); 4]>::new();
    let mut gap = GAPS.1;
    tree.search(place, gap, |other, distance| {
        gap = gap.min(distance);
        rivals.retain(|rival| rival.1 <= gap + SAME_PLACE);
        rivals.push((other, distance));
        if rivals.len() < MOST_RIVALS { gap + SAME_PLACE } else { f32::NAN }
    });
    let lean = |site: usize| {
        let links = mesh.links.get(site).iter();
        links.map(|link| (mesh.places[link.site as usize] - mesh.places[site]).normalize_or_zero()).sum::<Vec3>() / 6.0
    };
    let area = |site: usize| mesh.shells[mesh.shell_of(site)].area;
    let unlikeness = |&(other, _): &(usize, f32)| {
        turned.reflect(lean(site)).distance(lean(other))
            + turned.reflect(mesh.normals[site]).distance(mesh.normals[other])
            + (area(site) - area(other)).abs() / (area(site) + area(other))
    };
    let (site, _) = if let [only] = rivals[..] { only } else { least(rivals, unlikeness)? };
    Some(Image { site, likeness: 1.0 - ramp(gap, GAPS) })
}
