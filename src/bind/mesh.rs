//! The mesh that the solvers work on. Its *sites* are points with their seams closed, and its
//! *shells* are its connected pieces.

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::frame::Frame;
use super::{facing, seams};
use crate::base::{Groups, PointId, Sets, TriangleId};
use crate::surface::Surface;

/// A doubled area counts as no less than this share of the longest edge squared, which keeps
/// slivers from tying their corners together without bound.
const LEAST_FULLNESS: f32 = 1e-3;
/// A positive link keeps every solved value between the least and the greatest of those given.
const WEAKEST_LINK: f32 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub site: u32,
    /// The edge's cotangent weight.
    pub strength: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Shell {
    pub area: f32,
    pub centre: Vec3,
    /// From the centre to the farthest site.
    pub radius: f32,
    /// −1 if the triangles face inward, else 1.
    pub facing: f32,
}

pub struct Mesh {
    pub places: Vec<Vec3>,
    /// Shorter than 1 at a crease, and zero on a sheet with a triangle on either side.
    pub normals: Vec<Vec3>,
    pub areas: Vec<f32>,
    pub links: Groups<Link>,
    pub triangles: Vec<[u32; 3]>,
    /// One of each site's points.
    pub points: Vec<PointId>,
    pub shells: Vec<Shell>,
    pub sites_of_shell: Groups<u32>,
    shell_of_site: Vec<u32>,
    site_of_point: Vec<u32>,
}

impl Mesh {
    /// Of the `chosen` triangles, and of the `loose` points, which need not have any.
    pub fn new(
        surface: &Surface,
        positions: &[Vec3],
        frame: &Frame,
        chosen: &[TriangleId],
        loose: impl Iterator<Item = PointId>,
    ) -> Self {
        let places: Vec<Vec3> = positions.iter().map(|&position| frame.place(position)).collect();
        let corners = facing::settled(chosen.iter().map(|&triangle| surface.corners(triangle).map(|id| id.0)), &places);
        let joined = seams::close(surface, &corners, &places, frame.size);
        let mut is_used = vec![false; places.len()];
        corners.iter().flatten().copied().chain(loose.map(|id| id.0)).for_each(|point| is_used[point as usize] = true);
        let (site_of_point, count) = joined.numbered(|point| is_used[point]);
        let mut points = Vec::with_capacity(count);
        for point in surface.point_ids() {
            if site_of_point[point.index()] as usize == points.len() {
                points.push(point);
            }
        }
        let mut mesh = Self {
            places: mean_places(&places, &site_of_point, count),
            normals: Vec::new(),
            areas: Vec::new(),
            links: Groups::default(),
            triangles: distinct(corners.iter().map(|corners| corners.map(|point| site_of_point[point as usize]))),
            points,
            shells: Vec::new(),
            sites_of_shell: Groups::default(),
            shell_of_site: Vec::new(),
            site_of_point,
        };
        mesh.measure_rings();
        mesh.find_shells();
        mesh
    }

    pub fn site_count(&self) -> usize {
        self.places.len()
    }

    pub fn site_of(&self, point: PointId) -> Option<usize> {
        Some(self.site_of_point[point.index()]).filter(|&site| site != Sets::UNCOUNTED).map(|site| site as usize)
    }

    pub fn shell_of(&self, site: usize) -> usize {
        self.shell_of_site[site] as usize
    }

    pub fn sites_in(&self, shell: usize) -> impl Iterator<Item = usize> + Clone {
        self.sites_of_shell.get(shell).iter().map(|&site| site as usize)
    }

    pub fn corner_places(&self, corners: [u32; 3]) -> [Vec3; 3] {
        corners.map(|site| self.places[site as usize])
    }

    /// The normal, turned over if its shell faces inward.
    pub fn outward(&self, site: usize) -> Vec3 {
        self.normals[site] * self.shells[self.shell_of(site)].facing
    }

    fn measure_rings(&mut self) {
        let turned = |&[a, b, c]: &[u32; 3]| [(a as usize, [b, c]), (b as usize, [c, a]), (c as usize, [a, b])];
        let fans = Groups::collect(self.site_count(), self.triangles.iter().flat_map(turned));
        let rings: Vec<_> =
            (0..fans.len()).into_par_iter().map(|site| ring(&self.places, site, fans.get(site))).collect();
        for (links, normal, area) in rings {
            self.links.push(&links);
            self.normals.push(normal);
            self.areas.push(area);
        }
    }

    fn find_shells(&mut self) {
        let mut sets = Sets::new(self.site_count());
        for &[a, b, c] in &self.triangles {
            sets.join(a as usize, b as usize);
            sets.join(a as usize, c as usize);
        }
        let count;
        (self.shell_of_site, count) = sets.numbered(|_| true);
        let members = self.shell_of_site.iter().zip(0..).map(|(&shell, site)| (shell as usize, site));
        self.sites_of_shell = Groups::collect(count, members);
        let measure = |shell: usize| {
            let weighed = || self.sites_in(shell).map(|site| (self.places[site], f64::from(self.areas[site])));
            let area: f64 = weighed().map(|(_, area)| area).sum();
            let centre = (weighed().map(|(place, area)| place.as_dvec3() * area).sum::<DVec3>() / area).as_vec3();
            let radius = weighed().map(|(place, _)| place.distance(centre)).fold(0.0, f32::max);
            Shell { area: area as f32, centre, radius, facing: 1.0 }
        };
        self.shells = (0..count).map(measure).collect();
        let mut volumes = vec![0.0; self.shells.len()];
        for &corners in &self.triangles {
            let shell = self.shell_of(corners[0] as usize);
            let [a, b, c] = self.corner_places(corners).map(|place| place - self.shells[shell].centre);
            volumes[shell] += f64::from(a.dot(b.cross(c))) / 6.0;
        }
        for (shell, volume) in self.shells.iter_mut().zip(volumes) {
            shell.facing = if (volume as f32) < -facing::LEAST_VOLUME * shell.area.powf(1.5) { -1.0 } else { 1.0 };
        }
    }
}

/// Which of a site's points comes first depends on how the character is turned, and their mean does not.
fn mean_places(places: &[Vec3], site_of_point: &[u32], count: usize) -> Vec<Vec3> {
    let mut sums = vec![(DVec3::ZERO, 0.0); count];
    for (place, &site) in places.iter().zip(site_of_point).filter(|(_, site)| **site != Sets::UNCOUNTED) {
        let (sum, points) = &mut sums[site as usize];
        (*sum, *points) = (*sum + place.as_dvec3(), *points + 1.0);
    }
    sums.into_iter().map(|(sum, points)| (sum / points).as_vec3()).collect()
}

/// Without triangles that collapsed or repeat another. A back face is no repeat.
fn distinct(triangles: impl Iterator<Item = [u32; 3]>) -> Vec<[u32; 3]> {
    let mut kept: Vec<[u32; 3]> = triangles.filter_map(facing::lowest_first).collect();
    kept.par_sort_unstable();
    kept.dedup();
    kept
}

/// A site's links, normal and area, from the other two corners of each of its triangles.
fn ring(places: &[Vec3], site: usize, fan: &[[u32; 2]]) -> (SmallVec<[Link; 8]>, Vec3, f32) {
    let mut sides = SmallVec::<[Link; 16]>::new();
    let (mut normal, mut angles, mut area) = (Vec3::ZERO, 1e-6, 1e-14);
    for &ends in fan {
        let [a, b] = ends.map(|end| places[end as usize] - places[site]);
        let longest = a.length_squared().max(b.length_squared()).max(a.distance_squared(b));
        let doubled_area = a.cross(b).length().max(LEAST_FULLNESS * longest).max(1e-20);
        let angle = a.cross(b).length().atan2(a.dot(b));
        normal += a.cross(b) * (angle / doubled_area);
        angles += angle;
        area += doubled_area / 6.0;
        sides.push(Link { site: ends[0], strength: b.dot(b - a) / doubled_area / 2.0 });
        sides.push(Link { site: ends[1], strength: a.dot(a - b) / doubled_area / 2.0 });
    }
    sides.sort_by_key(|side| side.site);
    let links = sides.chunk_by(|a, b| a.site == b.site).map(|sides| {
        let strength: f32 = sides.iter().map(|side| side.strength).sum();
        Link { site: sides[0].site, strength: strength.max(WEAKEST_LINK) }
    });
    (links.collect(), normal / angles, area)
}
