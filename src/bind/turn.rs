//! The rotation that best takes some vectors to others.

use glam::{DMat3, DMat4, DVec4, Quat, Vec3};

use crate::base::greatest;

/// For weighted pairs of vectors, from and to. `stiffness` is the share by which it holds to no
/// turn at all, which also settles the twist that a lone pair leaves open.
pub fn best_turn(pairs: impl Iterator<Item = (Vec3, Vec3, f32)>, stiffness: f32) -> Quat {
    let (mut sums, mut total) = (DMat3::ZERO, 0.0);
    for (from, to, weight) in pairs {
        let (from, to) = (from.as_dvec3(), to.as_dvec3() * f64::from(weight));
        sums += DMat3::from_cols(to * from.x, to * from.y, to * from.z);
        total += from.length() * to.length();
    }
    // Horn's method: the quaternion is the leading eigenvector of this matrix.
    let [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = (sums / total).to_cols_array_2d();
    let matrix = DMat4::from_cols_array_2d(&[
        [xx - yy - zz, xy + yx, zx + xz, yz - zy],
        [xy + yx, yy - xx - zz, yz + zy, zx - xz],
        [zx + xz, yz + zy, zz - xx - yy, xy - yx],
        [yz - zy, zx - xz, xy - yx, xx + yy + zz + f64::from(stiffness)],
    ]);
    // The shift makes the leading eigenvalue the largest in size, so that squaring leaves only it.
    let mut power = matrix + DMat4::IDENTITY;
    for _ in 0..24 {
        power = power * power;
        power /= (0..4).map(|axis| power.col(axis)[axis]).sum::<f64>();
    }
    let leading = greatest((0..4).map(|axis| power.col(axis)), |column| column.length() as f32);
    leading.and_then(DVec4::try_normalize).map_or(Quat::IDENTITY, |unit| Quat::from_vec4(unit.as_vec4()).normalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_any_turn_and_the_shortest_for_a_lone_pair() {
        for angle in [0.3, 2.0, std::f32::consts::PI] {
            let turn = Quat::from_axis_angle(Vec3::new(1.0, 2.0, -2.0) / 3.0, angle);
            let found = best_turn(Vec3::AXES.into_iter().map(|axis| (axis, turn * axis, 1.0)), 0.0);
            assert!(found.dot(turn).abs() > 1.0 - 1e-6);
        }
        let lone = best_turn([(Vec3::X, Vec3::Y, 1.0)].into_iter(), 1e-4);
        assert!(lone.dot(Quat::from_rotation_arc(Vec3::X, Vec3::Y)).abs() > 1.0 - 1e-6);
        assert_eq!(best_turn(std::iter::empty(), 0.0), Quat::IDENTITY);
    }
}
