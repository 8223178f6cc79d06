//! Axes that turn with a character.

use glam::{DMat3, DVec3, Mat3, Vec3};

use crate::base::clearly_least;

/// Two spreads within this share of each other are equal, as those across a tube are.
const EQUAL_SPREADS: f64 = 0.02;
/// A lean below this is only that of the triangles, or rounding.
const LEAST_LEAN: f64 = 1e-4;

/// The centre of the `points`, which come with their areas, and their axes. X is the one along which they are the most even,
/// as a body is from side to side; Z is the longer of the others. Y and Z point to where they reach farther.
/// What the points leave open, the axes of a `joint` decide.
pub fn principal_axes(points: &[(Vec3, f32)], joint: Mat3) -> (Vec3, Mat3) {
    let weighed = || points.iter().map(|&(place, area)| (place.as_dvec3(), f64::from(area)));
    let total: f64 = weighed().map(|point| point.1).sum();
    let centre = weighed().map(|(place, area)| place * area).sum::<DVec3>() / total;
    let ways = || weighed().map(|(place, area)| (place - centre, area / total));
    let spread: DMat3 =
        ways().map(|(way, share)| DMat3::from_cols(way * way.x, way * way.y, way * way.z) * share).sum();
    let joint = [0, 1, 2].map(|axis| joint.col(axis).as_dvec3().normalize_or_zero());
    let Some(axes) = axes_of(spread, joint) else { return (Vec3::ZERO, Mat3::IDENTITY) };
    let scale = (spread.x_axis.x + spread.y_axis.y + spread.z_axis.z).powf(1.5);
    let with_lean = |axis: DVec3| {
        let lean = ways().map(|(way, share)| way.dot(axis).powi(3) * share).sum::<f64>() / scale;
        let along_joint = || joint.iter().map(|own| own.dot(axis)).find(|cosine| cosine.abs() > 0.4).unwrap_or(1.0);
        let sign = if lean.abs() > LEAST_LEAN { lean } else { along_joint() }.signum();
        ((axis * sign).as_vec3(), lean.abs().max(LEAST_LEAN) as f32)
    };
    let mut axes = Vec::from(axes.map(with_lean));
    axes.remove(clearly_least(0..3, |&number| axes[number].1).unwrap_or(0));
    let (y, z) = (axes[0].0, axes[1].0);
    (centre.as_vec3(), Mat3::from_cols(y.cross(z), y, z))
}

/// From that of the least spread to that of the greatest.
fn axes_of(spread: DMat3, joint: [DVec3; 3]) -> Option<[DVec3; 3]> {
    let matrix = faer::Mat::from_fn(3, 3, |row, column| spread.col(column)[row]);
    let solved = spread.is_finite().then(|| matrix.self_adjoint_eigen(faer::Side::Lower).ok())??;
    let [least, middle, greatest] =
        [0, 1, 2].map(|column| DVec3::from_array([0, 1, 2].map(|row| solved.U()[(row, column)])));
    let is_equal = |first: usize| solved.S()[first] > (1.0 - EQUAL_SPREADS) * solved.S()[first + 1];
    let across = |axis: DVec3| {
        let first =
            joint.iter().map(|own| own.reject_from_normalized(axis)).find(|own| own.length() > 0.6)?.normalize();
        Some((first, axis.cross(first)))
    };
    let settled = match (is_equal(0), is_equal(1)) {
        (false, false) => None,
        (true, false) => across(greatest).map(|(a, b)| [a, b, greatest]),
        (false, true) => across(least).map(|(a, b)| [least, a, b]),
        (true, true) => across(joint[0]).map(|(a, b)| [joint[0], a, b]).filter(|_| joint[0].is_normalized()),
    };
    settled.or(Some([least, middle, greatest]))
}
