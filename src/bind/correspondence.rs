//! Where each point of a target lies on a source, and a way to carry any values across.
//!
//! A point takes the values of the closest place on the source if distance and normals agree.
//! The others are *unsure*, and are filled in smoothly from the sure ones around them.

use glam::Vec3;
use rayon::prelude::*;

use super::coincidence::{Coincidence, ON_SURFACE};
use super::diffusion::Diffusion;
use super::doubt::{self, Tolerance};
use super::frame::Frame;
use super::mesh::Mesh;
use super::nearest::{Faces, Spot};
use super::parts::{loose_points, triangles_of, whole_frame};
use crate::base::{Error, PartId, PointId, Progress, Result, TriangleId};
use crate::surface::Surface;
use crate::weights::{Field, Row, WeightTable, row};

/// Some parts of a surface, in some pose.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub surface: &'a Surface,
    /// Of every point of the surface.
    pub positions: &'a [Vec3],
    pub parts: &'a [PartId],
    /// For each point, whether it counts. None takes the parts whole.
    pub only: Option<&'a [bool]>,
}

impl<'a> Placed<'a> {
    pub fn at_bind_pose(surface: &'a Surface, parts: &'a [PartId]) -> Self {
        Self { surface, positions: &surface.positions, parts, only: None }
    }

    fn counts(&self, point: PointId) -> bool {
        self.only.is_none_or(|only| only[point.index()])
    }

    fn triangles(&self) -> Vec<TriangleId> {
        let mut triangles = triangles_of(self.surface, self.parts);
        triangles.retain(|&triangle| self.surface.corners(triangle).into_iter().all(|corner| self.counts(corner)));
        triangles
    }

    pub(super) fn mesh(&self, frame: &Frame) -> Mesh {
        // A chosen point may have no triangle that is chosen whole.
        let chosen =
            self.only.into_iter().flat_map(|only| self.surface.point_ids().filter(|point| only[point.index()]));
        Mesh::new(
            self.surface,
            self.positions,
            frame,
            &self.triangles(),
            loose_points(self.surface, self.parts).filter(|&point| self.counts(point)).chain(chosen),
        )
    }
}

/// The closest place on the source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    pub corners: [PointId; 3],
    /// The corners' shares of the place. They add up to 1.
    pub shares: [f32; 3],
    /// Whether the point takes its values from there, and not from the points around it.
    pub is_sure: bool,
}

impl Match {
    fn at(spot: &Spot, is_sure: bool) -> Self {
        Self { corners: spot.corners.map(PointId), shares: spot.shares.to_array(), is_sure }
    }

    /// The source's points that make up the place, with their shares.
    pub fn points(&self) -> impl Iterator<Item = (PointId, f32)> + Clone + use<> {
        self.corners.into_iter().zip(self.shares).filter(|&(_, share)| share > 0.0)
    }

    /// The source's point, if the place is one and the match is sure.
    pub fn exact(&self) -> Option<PointId> {
        self.points().find(|&(_, share)| share == 1.0 && self.is_sure).map(|(point, _)| point)
    }

    fn blend(&self, source: &WeightTable) -> Row {
        let first = self.points().next().map_or(&[][..], |(point, _)| source.row(point));
        if self.points().all(|(point, _)| source.row(point) == first) {
            return Row::from_slice(first);
        }
        let mut blended = Row::new();
        self.points().for_each(|(point, share)| row::add_scaled(&mut blended, source.row(point), share));
        blended
    }
}

pub struct Correspondence {
    pub(super) mesh: Mesh,
    /// By point of the target.
    pub(super) matches: Vec<Option<Match>>,
    /// By site: whether it keeps the values of its match while the others are filled in.
    pub(super) is_held: Vec<bool>,
    pub(super) inpainting: Diffusion,
}

impl Correspondence {
    /// The two may be parts of one surface. Lengths are shares of the whole source's size.
    pub fn new(source: Placed, target: Placed, tolerance: Tolerance, progress: &Progress) -> Result<Self> {
        tolerance.check()?;
        progress.reach(0.0)?;
        let frame = whole_frame(source.surface, source.positions);
        let (source_mesh, mesh) = rayon::join(|| source.mesh(&frame), || target.mesh(&frame));
        let no_triangles = || Error::invalid("the source has no triangles to take weights from");
        if source_mesh.triangles.is_empty() {
            return Err(no_triangles());
        }
        progress.reach(0.2)?;
        let places: Vec<Vec3> = source.positions.iter().map(|&position| frame.place(position)).collect();
        let triangles = source.triangles();
        let corners = triangles.iter().map(|&triangle| source.surface.corners(triangle).map(|point| point.0));
        let faces = Faces::new(&places, corners);
        progress.reach(0.3)?;
        let closest = |&place: &Vec3| {
            progress.check()?;
            faces.nearest(place).ok_or_else(no_triangles)
        };
        let spots: Vec<Spot> = mesh.places.par_iter().map(closest).collect::<Result<_>>()?;
        progress.reach(0.6)?;
        let normal_at = |spot: &Spot| {
            let corners = spot.corner_shares();
            corners
                .filter_map(|(point, share)| {
                    Some(source_mesh.outward(source_mesh.site_of(PointId::new(point))?) * share)
                })
                .sum()
        };
        let normals: Vec<Vec3> = spots.par_iter().map(normal_at).collect();
        let is_sure = doubt::sure_sites(&mesh, &spots, &normals, tolerance);
        progress.reach(0.7)?;

        let coincidence = Coincidence::new(source, target, &frame, &faces);
        let match_of = |point: PointId| {
            let site = mesh.site_of(point)?;
            // The site of a closed gap lies between its points, and so off the source that they lie on.
            let off_site = frame.place(target.positions[point.index()]).distance(mesh.places[site]);
            let is_near = spots[site].gap <= ON_SURFACE + off_site || mesh.links.get(site).is_empty();
            let on_source = (is_near && !progress.is_cancelled()).then(|| coincidence.spot_of(point)).flatten();
            Some(on_source.map_or(Match::at(&spots[site], is_sure[site]), |spot| Match::at(&spot, true)))
        };
        let matches = (0..target.surface.point_count()).into_par_iter().map(PointId::new).map(match_of).collect();
        progress.reach(0.85)?;
        let lenient = Tolerance { degrees: (2.0 * tolerance.degrees).min(180.0), ..tolerance };
        let is_plausible = if is_sure.contains(&false) {
            doubt::sure_sites(&mesh, &spots, &normals, lenient)
        } else {
            is_sure.clone()
        };
        let is_held = doubt::held_sites(&mesh, &spots, doubt::with_stepping_stones(&mesh, &is_sure, &is_plausible));
        let heats: Vec<f32> = is_held.iter().map(|&is_held| if is_held { f32::INFINITY } else { 0.0 }).collect();
        let inpainting = Diffusion::new(&mesh, &heats)?;
        progress.reach(1.0)?;
        Ok(Self { mesh, matches, is_held, inpainting })
    }

    /// None for a point outside the target's parts.
    pub fn match_of(&self, point: PointId) -> Option<Match> {
        self.matches[point.index()]
    }

    /// In rising order.
    pub fn unsure_points(&self) -> Vec<PointId> {
        let is_unsure = |point: &PointId| self.match_of(*point).is_some_and(|found| !found.is_sure);
        PointId::range(self.matches.len()).filter(is_unsure).collect()
    }

    /// The target's rows, as means of the source's, with joints and sums as they come. A point on
    /// a source point gets its row bit for bit, and one outside the target's parts an empty row.
    pub fn carry(&self, source: &WeightTable, progress: &Progress) -> Result<WeightTable> {
        let given = |site: usize| match self.is_held[site] {
            true => self.match_of_site(site).map_or_else(Row::new, |found| found.blend(source)),
            false => Row::new(),
        };
        let given: Vec<Row> = (0..self.mesh.site_count()).into_par_iter().map(given).collect();
        let filled = self.inpainting.solve(&given, progress)?;
        progress.reach(1.0)?;
        Ok(WeightTable::from_fn(self.matches.len(), |point| match self.match_of(point) {
            Some(found) if found.is_sure => found.blend(source),
            _ => self.mesh.site_of(point).map_or_else(Row::new, |site| filled[site].clone()),
        }))
    }

    /// Like [`Self::carry`], for a mask or a selection.
    pub fn carry_field(&self, source: &Field, progress: &Progress) -> Result<Field> {
        let carried = self.carry(source.table(), progress)?;
        Ok(Field::from_fn(self.matches.len(), |point| row::sum(carried.row(point))))
    }

    pub(super) fn match_of_site(&self, site: usize) -> Option<Match> {
        self.match_of(self.mesh.points[site])
    }
}
