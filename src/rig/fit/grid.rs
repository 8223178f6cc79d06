//! A box of cells whose centres lie on whole numbers.

use glam::{IVec3, Vec3};

/// The empty cells around the shape.
const MARGIN: i32 = 2;
/// A squared distance that no grid has.
const FAR: f32 = 1e9;

pub struct Grid {
    pub low: IVec3,
    pub size: IVec3,
    /// How the index changes with each coordinate. Y changes it most, so that it rises from the bottom up.
    pub strides: IVec3,
}

impl Grid {
    pub fn around(min: Vec3, max: Vec3) -> Self {
        let low = min.floor().as_ivec3() - MARGIN;
        let size = max.ceil().as_ivec3() + MARGIN + 1 - low;
        Self { low, size, strides: IVec3::new(1, size.x * size.z, size.x) }
    }

    pub fn count(&self) -> usize {
        self.size.element_product() as usize
    }

    pub fn index(&self, cell: IVec3) -> Option<usize> {
        let within = cell - self.low;
        (within.min_element() >= 0 && within.cmplt(self.size).all()).then(|| within.dot(self.strides) as usize)
    }

    pub fn cell(&self, index: usize) -> IVec3 {
        self.low + IVec3::splat(index as i32) / self.strides % self.size
    }

    /// The index of the first cell of each row that runs along an axis.
    pub fn rows(&self, axis: usize) -> impl Iterator<Item = usize> {
        let [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
        (0..self.size[v])
            .flat_map(move |b| (0..self.size[u]).map(move |a| (a * self.strides[u] + b * self.strides[v]) as usize))
    }

    /// Each cell's distance from the nearest chosen one, by lower envelopes of parabolas along each axis in turn.
    pub fn distances(&self, is_chosen: impl Fn(usize) -> bool) -> Vec<f32> {
        let mut squares: Vec<f32> = (0..self.count()).map(|index| if is_chosen(index) { 0.0 } else { FAR }).collect();
        // Each parabola's place and height, and where it starts to be the lowest.
        let mut envelope: Vec<(f32, f32, f32)> = Vec::new();
        for axis in 0..3 {
            let (length, stride) = (self.size[axis] as usize, self.strides[axis] as usize);
            for first in self.rows(axis) {
                let heights = || (0..length).map(|step| (step as f32, squares[first + step * stride]));
                if heights().all(|(_, height)| height == squares[first]) {
                    continue;
                }
                envelope.clear();
                for (place, height) in heights().filter(|&(_, height)| height < FAR) {
                    let mut start = -FAR;
                    while let Some(&(other, other_height, other_start)) = envelope.last() {
                        start = (height + place * place - other_height - other * other) / (2.0 * (place - other));
                        if start > other_start {
                            break;
                        }
                        envelope.pop();
                    }
                    envelope.push((place, height, start));
                }
                let mut lowest = 0;
                for step in 0..length {
                    while envelope.get(lowest + 1).is_some_and(|next| next.2 < step as f32) {
                        lowest += 1;
                    }
                    let (place, height, _) = envelope[lowest];
                    squares[first + step * stride] = height + (step as f32 - place) * (step as f32 - place);
                }
            }
        }
        squares.into_iter().map(f32::sqrt).collect()
    }
}
