//! The skin that another piece covers at the bind pose, and which should therefore never be seen.

use glam::Vec3;
use rayon::prelude::*;

use crate::base::geometry::Ray;
use crate::base::{PointId, TriangleId, least};
use crate::bind::Faces;
use crate::surface::{Posed, Surface};
use crate::weights::Field;

/// Clothes lie no further above the skin than this.
pub(super) const REACH: f32 = 0.03;
/// Pieces that are nearer than this touch or intersect.
const LEAST_GAP: f32 = 1e-4;

pub struct Cover {
    /// In the order of their points.
    pub(super) lids: Vec<Lid>,
    point_count: usize,
}

/// The place straight above a covered point.
pub(super) struct Lid {
    pub point: PointId,
    pub normal: Vec3,
    pub corners: [PointId; 3],
    pub shares: Vec3,
}

impl Cover {
    /// `shown` says what is hidden: that neither covers nor is covered.
    pub fn of(surface: &Surface, shown: &Posed) -> Self {
        let (adjacency, reach) = (surface.adjacency(), REACH * surface.size());
        let mut cover = Self { lids: Vec::new(), point_count: surface.point_count() };
        if adjacency.piece_count() < 2 {
            return cover;
        }
        let triangles = TriangleId::range(surface.triangles.len()).filter(|&triangle| shown.is_solid(triangle));
        let faces = Faces::new(&surface.positions, triangles.map(|it| surface.corners(it).map(|corner| corner.0)));
        let lid = |(point, normal): (usize, Vec3)| {
            let point = Some(PointId::new(point)).filter(|&point| shown.is_in_reach(point))?;
            let (origin, normal) = (surface.position(point), normal.try_normalize()?);
            let above = |direction: Vec3| {
                let ray = Ray { origin, direction };
                let others = faces
                    .along(ray, reach)
                    .filter(|it| adjacency.piece(PointId(it.corners[0])) != adjacency.piece(point));
                let met = others.filter_map(|face| Some((face.corners, ray.meets(face.places)?)));
                least(met, |(_, (gap, _))| *gap)
                    .filter(|(_, (gap, _))| (LEAST_GAP * surface.size()..reach).contains(gap))
            };
            let (corners, (_, shares)) = above(normal)?;
            // Skin at a hem, or merely near another piece, can be seen from the side.
            let (a, b) = normal.any_orthonormal_pair();
            let is_enclosed = [a, -a, b, -b].into_iter().all(|aside| above((normal + aside).normalize()).is_some());
            is_enclosed.then(|| Lid { point, normal, corners: corners.map(PointId), shares })
        };
        cover.lids = normals(surface).into_par_iter().enumerate().filter_map(lid).collect();
        cover
    }

    /// 1 on the covered points.
    pub fn field(&self) -> Field {
        Field::from_fn(self.point_count, |point| {
            f32::from(self.lids.binary_search_by_key(&point, |lid| lid.point).is_ok())
        })
    }
}

fn normals(surface: &Surface) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; surface.point_count()];
    for (point, &normal) in surface.pools.iter().flat_map(|pool| pool.points.iter().zip(&pool.normals)) {
        sums[point.index()] += normal;
    }
    sums
}
