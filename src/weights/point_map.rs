//! A value for every point, which takes memory only for the chunks that are looked at.

use super::CHUNK_POINTS;
use crate::base::PointId;

/// Points that are near each other share a chunk, so this is several times quicker than hashing them.
pub struct PointMap<T> {
    /// For each chunk, its place among the `chunks`, counted from 1; 0 if it has none yet.
    places: Vec<u32>,
    chunks: Vec<[T; CHUNK_POINTS]>,
    usual: T,
}

impl<T: Copy> PointMap<T> {
    pub fn new(usual: T) -> Self {
        Self { places: Vec::new(), chunks: Vec::new(), usual }
    }

    #[inline]
    pub fn get_mut(&mut self, point: PointId) -> &mut T {
        let chunk = point.index() / CHUNK_POINTS;
        if self.places.get(chunk).is_none_or(|&place| place == 0) {
            self.add(chunk);
        }
        &mut self.chunks[self.places[chunk] as usize - 1][point.index() % CHUNK_POINTS]
    }

    /// In rising order, all points of the chunks that have been looked at.
    pub fn iter(&self) -> impl Iterator<Item = (PointId, &T)> {
        self.places.iter().enumerate().filter(|&(_, &place)| place != 0).flat_map(|(chunk, &place)| {
            (chunk * CHUNK_POINTS..).map(PointId::new).zip(&self.chunks[place as usize - 1])
        })
    }

    #[cold]
    fn add(&mut self, chunk: usize) {
        self.places.resize(self.places.len().max(chunk + 1), 0);
        self.chunks.push([self.usual; CHUNK_POINTS]);
        self.places[chunk] = self.chunks.len() as u32;
    }
}
