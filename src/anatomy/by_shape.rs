//! The anatomy as the shape alone tells it, for binding. The usual one takes hints from the scene's axes and from the
//! weights, so it can change when the character is turned or bound again.

use glam::{DMat3, DVec3, Mat3, Vec3};
use rayon::prelude::*;

use super::figure::{Figure, pivots};
use super::orientation::find_up_by_shape;
use super::rom::RangeOfMotion;
use super::{Anatomy, Orientation, skin};
use crate::base::geometry::Plane;
use crate::base::{Bounds, PointId, clearly_least};
use crate::surface::Character;

impl Anatomy {
    /// With no range of motion. `deforms` marks the joints that move skin.
    pub fn by_shape(&self, character: &Character, deforms: &[bool]) -> Self {
        let (points, pivots) = (weighed_points(character), pivots(character));
        let (centre, principal) = principal_axes(&points);
        let axes = if self.is_oriented { Mat3::IDENTITY } else { principal };
        let own = |place: Vec3| axes.transpose() * (place - centre);
        let points: Vec<(Vec3, f32)> = points.into_iter().map(|(place, area)| (own(place), area)).collect();
        let pivots: Vec<Vec3> = pivots.into_iter().map(own).collect();
        let size = Bounds::of(points.iter().map(|point| point.0)).diagonal();
        let figure = Figure::new(character, &pivots, &skin::by_nearness(character, &pivots, deforms, &points), size);
        let known = self.is_oriented.then_some(self.orientation);
        let found = Self::read(character, figure, known, find_up_by_shape, RangeOfMotion::still);
        let Orientation { up, front } = found.orientation;
        Self {
            orientation: Orientation { up: axes * up, front: axes * front },
            plane: Plane::through(centre + axes * found.plane.normal * found.plane.offset, axes * found.plane.normal),
            tails: found.tails.iter().map(|&tail| centre + axes * tail).collect(),
            ..found
        }
    }
}

/// Each point of the skin, with its area.
fn weighed_points(character: &Character) -> Vec<(Vec3, f32)> {
    let surface = &character.surface;
    let weighed = |point: PointId| {
        let area = |&triangle: &_| {
            let [a, b, c] = surface.corners(triangle).map(|corner| surface.position(corner));
            (b - a).cross(c - a).length() / 6.0
        };
        (surface.position(point), surface.triangles_at(point).iter().map(area).sum::<f32>())
    };
    let points = (0..surface.point_count()).into_par_iter().map(PointId::new);
    points.filter(|&point| surface.is_skinned(point)).map(weighed).filter(|point| point.1.is_normal()).collect()
}

/// The centre of the skin, and axes that turn with it. X is the one along which it is the most even, as it is from
/// side to side; Z is the longer of the others. Y and Z point to where it reaches farther.
fn principal_axes(points: &[(Vec3, f32)]) -> (Vec3, Mat3) {
    let weighed = || points.iter().map(|&(place, area)| (place.as_dvec3(), f64::from(area)));
    let total: f64 = weighed().map(|point| point.1).sum();
    let centre = weighed().map(|(place, area)| place * area).sum::<DVec3>() / total;
    let ways = || weighed().map(|(place, area)| (place - centre, area / total));
    let spread: DMat3 =
        ways().map(|(way, share)| DMat3::from_cols(way * way.x, way * way.y, way * way.z) * share).sum();
    let matrix = faer::Mat::from_fn(3, 3, |row, column| spread.col(column)[row]);
    let solved = spread.is_finite().then(|| matrix.self_adjoint_eigen(faer::Side::Lower).ok()).flatten();
    let Some(solved) = solved.filter(|_| centre.is_finite()) else { return (Vec3::ZERO, Mat3::IDENTITY) };
    let scale = (spread.x_axis.x + spread.y_axis.y + spread.z_axis.z).powf(1.5);
    let with_lean = |column: usize| {
        let axis = DVec3::from_array([0, 1, 2].map(|row| solved.U()[(row, column)]));
        let lean: f64 = ways().map(|(way, share)| way.dot(axis).powi(3) * share).sum();
        ((axis * lean.signum()).as_vec3(), (lean.abs() / scale) as f32)
    };
    let mut axes: Vec<(Vec3, f32)> = (0..3).map(with_lean).collect();
    axes.remove(clearly_least(0..3, |&number| axes[number].1).unwrap_or(0));
    let (y, z) = (axes[0].0, axes[1].0);
    (centre.as_vec3(), Mat3::from_cols(y.cross(z), y, z))
}
