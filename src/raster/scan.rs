//! Finds the nearest triangle at each sample of each pixel, and then shades only those.

use std::ops::Range;

use glam::{Vec2, Vec3};
use image::RgbImage;
use rayon::prelude::*;

use super::colours::{BACKDROP, encoded, fractions, linear};
use super::lens::{Lens, Projected};
use super::model::Model;
use super::shade::Shader;
use crate::base::Groups;

/// Within a pixel: a turned grid, which smooths level and upright edges best.
const SAMPLES: [[f64; 2]; 4] = [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]];
/// A thread takes this many rows at a time. Each pixel has one owner, so the threads' number makes no difference.
const BAND_ROWS: usize = 16;

pub struct Scanned {
    pub image: RgbImage,
    /// For each pixel, one over the depth of the farthest thing that shows in it.
    pub nearness: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Sample {
    triangle: u32,
    nearness: f32,
}

const EMPTY: Sample = Sample { triangle: u32::MAX, nearness: 0.0 };

struct Scan<'a> {
    model: &'a Model,
    lens: &'a Lens,
    shader: &'a Shader<'a>,
    projected: Vec<Vec3>,
}

pub fn scan(model: &Model, lens: &Lens, shader: &Shader) -> Scanned {
    let projected = model.vertices.iter().map(|vertex| lens.project(vertex.place)).collect();
    let scan = Scan { model, lens, shader, projected };
    let reaches: Vec<_> = (0..model.triangles.len() as u32).filter_map(|triangle| scan.reach(triangle)).collect();
    let entries = reaches.iter().enumerate().flat_map(|(at, (_, _, rows))| {
        (rows.start / BAND_ROWS..rows.end.div_ceil(BAND_ROWS)).map(move |band| (band, at as u32))
    });
    let of_band = Groups::collect(lens.height.div_ceil(BAND_ROWS), entries);

    let mut image = RgbImage::from_pixel(lens.width as u32, lens.height as u32, BACKDROP.into());
    let mut nearness = vec![0.0; lens.width * lens.height];
    let bands = image.par_chunks_mut(3 * BAND_ROWS * lens.width).zip(nearness.par_chunks_mut(BAND_ROWS * lens.width));
    bands.enumerate().for_each(|(band, (colours, nearness))| {
        let (top, mut pixels) = (band * BAND_ROWS, vec![[EMPTY; SAMPLES.len()]; nearness.len()]);
        for (triangle, columns, rows) in of_band.get(band).iter().map(|&at| reaches[at as usize].clone()) {
            scan.cover(triangle, columns, rows.start.max(top)..rows.end.min(top + BAND_ROWS), top, &mut pixels);
        }
        let backdrop = linear(fractions(BACKDROP));
        for (at, samples) in pixels.iter().enumerate().filter(|(_, all)| all.iter().any(|one| one.nearness > 0.0)) {
            let light = scan.resolve(at % lens.width, top + at / lens.width, samples, backdrop);
            colours[3 * at..][..3].copy_from_slice(&encoded(light));
            nearness[at] = samples.iter().map(|sample| sample.nearness).fold(f32::INFINITY, f32::min);
        }
    });
    Scanned { image, nearness }
}

impl Scan<'_> {
    fn corners(&self, triangle: u32) -> [Vec3; 3] {
        let triangle = &self.model.triangles[triangle as usize];
        triangle.corners.map(|corner| self.projected[(triangle.first + corner) as usize])
    }

    /// The columns and rows that a triangle may touch, if there are any.
    fn reach(&self, triangle: u32) -> Option<(u32, Range<usize>, Range<usize>)> {
        let (corners, size) = (self.corners(triangle), Vec2::new(self.lens.width as f32, self.lens.height as f32));
        let [a, b, c] = corners.map(|corner| corner.truncate() / corner.z);
        let (low, high) = match corners.iter().filter(|corner| corner.z > 0.0).count() {
            0 => return None,
            3 => (a.min(b).min(c).max(Vec2::ZERO), a.max(b).max(c).ceil().min(size)),
            _ => (Vec2::ZERO, size),
        };
        let (columns, rows) = (low.x as usize..high.x as usize, low.y as usize..high.y as usize);
        (!columns.is_empty() && !rows.is_empty()).then_some((triangle, columns, rows))
    }

    fn cover(&self, triangle: u32, columns: Range<usize>, rows: Range<usize>, top: usize, band: &mut [[Sample; 4]]) {
        let Some(projected) = Projected::new(self.corners(triangle)) else { return };
        let drawn = &self.model.triangles[triangle as usize];
        let has_holes = self.shader.has_holes(drawn);
        for row in rows {
            for column in columns.clone() {
                let pixel = &mut band[(row - top) * self.lens.width + column];
                for at in 0..SAMPLES.len() {
                    let (x, y) = (column as f64 + SAMPLES[at][0], row as f64 + SAMPLES[at][1]);
                    let shares = projected.at(x, y);
                    let nearness = (shares.x + shares.y + shares.z) as f32;
                    let is_inside = shares.x >= 0.0 && shares.y >= 0.0 && shares.z >= 0.0;
                    if is_inside
                        && nearness > pixel[at].nearness
                        && !(has_holes && self.shader.is_hole(drawn, projected.shares(x, y)))
                    {
                        pixel[at] = Sample { triangle, nearness };
                    }
                }
            }
        }
    }

    /// Each triangle is shaded once, in the middle of the samples that it holds.
    fn resolve(&self, column: usize, row: usize, samples: &[Sample; 4], backdrop: Vec3) -> Vec3 {
        let mut light = Vec3::ZERO;
        for (at, &Sample { triangle, .. }) in samples.iter().enumerate() {
            if samples[..at].iter().any(|earlier| earlier.triangle == triangle) {
                continue;
            }
            let held = SAMPLES.iter().zip(samples).filter(|(_, sample)| sample.triangle == triangle);
            let [x, y, count] = held.fold([0.0; 3], |[x, y, count], (spot, _)| [x + spot[0], y + spot[1], count + 1.0]);
            let shade = |drawn| {
                let shares =
                    Projected::new(self.corners(triangle))?.shares(column as f64 + x / count, row as f64 + y / count);
                Some(self.shader.light(drawn, shares))
            };
            light += self.model.triangles.get(triangle as usize).and_then(shade).unwrap_or(backdrop) * count as f32;
        }
        light / SAMPLES.len() as f32
    }
}
