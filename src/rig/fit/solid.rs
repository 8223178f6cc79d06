//! The shape as a grid of cells, each with its depth beneath the skin.
//!
//! X is the body's left, from its plane of symmetry, Y is up and Z its front. Lengths are in cells.

use glam::{Affine3A, IVec3, Vec3};

use super::Shape;
use super::filling::inside;
use super::grid::Grid;
use crate::base::{Bounds, least};

const CELLS: f32 = 1.5e6;
const MOST_ALONG: f32 = 256.0;
/// Pieces this many cells apart, from either side, still belong together.
const GAP: f32 = 4.0;

pub struct Solid {
    grid: Grid,
    pub scene_from_solid: Affine3A,
    /// Below zero outside.
    depths: Vec<f32>,
    /// The cells that are inside or nearly so, from the bottom up.
    pub cells: Vec<IVec3>,
    /// Each cell's place in that list.
    places: Vec<u32>,
}

impl Solid {
    /// `body_from_scene` only turns and moves.
    pub fn new(shape: &Shape, body_from_scene: Affine3A) -> Self {
        let bounds = Bounds::of(shape.corners().flatten().map(|place| body_from_scene.transform_point3(place)));
        let longest = bounds.extent().max_element();
        let cell = longest * ((bounds.extent() / longest).element_product() / CELLS).cbrt().max(1.0 / MOST_ALONG);
        let solid_from_scene = Affine3A::from_scale(Vec3::splat(1.0 / cell)) * body_from_scene;
        let grid = Grid::around(bounds.min / cell, bounds.max / cell);
        let is_inside =
            inside(&grid, shape.corners().map(|corners| corners.map(|at| solid_from_scene.transform_point3(at))));
        let [within, without] = [false, true].map(|to| grid.distances(|index| is_inside[index] == to));
        let depth = |(within, without): (f32, f32)| if within > 0.0 { within - 0.5 } else { 0.5 - without };
        let depths: Vec<f32> = within.into_iter().zip(without).map(depth).collect();
        let (mut cells, mut places) = (Vec::new(), vec![u32::MAX; depths.len()]);
        for index in (0..depths.len()).filter(|&index| depths[index] > -GAP) {
            places[index] = cells.len() as u32;
            cells.push(grid.cell(index));
        }
        let scene_from_solid = body_from_scene.inverse() * Affine3A::from_scale(Vec3::splat(cell));
        Self { grid, scene_from_solid, depths, cells, places }
    }

    pub fn depth_of(&self, cell: IVec3) -> f32 {
        self.grid.index(cell).map_or(-GAP, |index| self.depths[index])
    }

    pub fn depth(&self, place: Vec3) -> f32 {
        self.depth_of(place.round().as_ivec3())
    }

    /// Its place in [`Self::cells`].
    pub fn place_of(&self, cell: IVec3) -> Option<usize> {
        Some(self.places[self.grid.index(cell)?]).filter(|&place| place != u32::MAX).map(|place| place as usize)
    }

    /// How far the inside goes on from a place.
    pub fn run(&self, from: Vec3, direction: Vec3) -> f32 {
        let steps = (1..).take_while(|&step| self.depth(from + direction * 0.5 * step as f32) > 0.0).count();
        0.5 * steps as f32 + 0.25
    }

    /// The least and the greatest width of a limb, through a place on its centre line.
    pub fn widths(&self, place: Vec3, along: Vec3) -> (f32, f32) {
        let (u, v) = along.normalize_or(Vec3::Y).any_orthonormal_pair();
        let width = |step: u8| {
            let (sine, cosine) = (f32::from(step) * std::f32::consts::PI / 12.0).sin_cos();
            self.run(place, u * cosine + v * sine) + self.run(place, -u * cosine - v * sine)
        };
        (0..12).map(width).fold((f32::INFINITY, 0.0), |(least, most), width| (least.min(width), most.max(width)))
    }

    /// The place itself if it is well inside, or else the nearest that is, within `reach`.
    pub fn drawn_in(&self, place: Vec3, reach: f32) -> Vec3 {
        if self.depth(place) > 1.0 {
            return place;
        }
        let near = self.cells.iter().filter(|cell| self.depth_of(**cell) > 1.0).map(|cell| cell.as_vec3());
        let near = near.filter(|cell| cell.distance(place) <= reach);
        least(near, |cell| cell.distance(place)).unwrap_or(place)
    }
}
