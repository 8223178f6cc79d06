use glam::{Affine3A, BVec3, Vec3};

use super::arms::Arm;
use super::filling::inside;
use super::grid::Grid;
use super::{Shape, Solid};

/// Of a box around the origin.
fn corners(highest: Vec3) -> [Vec3; 8] {
    std::array::from_fn(|at| Vec3::select(BVec3::from([1, 2, 4].map(|bit| at & bit != 0)), highest, -highest))
}

fn block(corners: &[Vec3; 8]) -> Shape<'_> {
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    Shape::new(corners, faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect())
}

#[test]
fn faces_that_reach_past_the_grid_still_fill_it() {
    let grid = Grid::around(Vec3::ZERO, Vec3::ONE);
    assert_eq!(inside(&grid, block(&corners(Vec3::splat(20.0))).corners()), vec![true; grid.count()]);
}

#[test]
fn a_stub_whose_wrist_would_lie_past_its_armpit_is_no_arm() {
    let solid = Solid::new(&block(&corners(Vec3::new(2.0, 0.5, 0.5))), Affine3A::IDENTITY);
    // It hangs straight down and turns in at its last step, which carries the shoulder far on.
    let hanging = (1..10).rev().map(|y| Vec3::new(70.0, y as f32, 0.0));
    let line: Vec<Vec3> = hanging.chain([Vec3::new(60.0, 1.0, 0.0)]).collect();
    assert!(Arm::along(&solid, &line).is_none());
}
