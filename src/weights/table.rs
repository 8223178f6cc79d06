//! A row for every point, in shared copy-on-write chunks.
//!
//! Cloning a table costs nothing, and two tables that share a history tell their differences by
//! comparing pointers. Undo, picking and the GPU upload all rest on that.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;

use super::{Influence, Row};
use crate::base::{Groups, PointId};

pub const CHUNK_POINTS: usize = 256;
const PAGE_CHUNKS: usize = 64;
/// Fewer are not worth another thread.
const CHUNKS_PER_TASK: usize = 3;

pub type Chunk = Groups<Influence>;
type Page = Vec<Arc<Chunk>>;

#[derive(Clone, Debug)]
pub struct WeightTable {
    pages: Arc<Vec<Arc<Page>>>,
    points: usize,
}

impl WeightTable {
    pub fn from_fn<R: AsRef<[Influence]>>(points: usize, row: impl Fn(PointId) -> R + Sync) -> Self {
        let chunks: Vec<Arc<Chunk>> = (0..points.div_ceil(CHUNK_POINTS))
            .into_par_iter()
            .map(|chunk| {
                let mut rows = Chunk::with_capacity(CHUNK_POINTS, 0);
                for point in span(chunk, points) {
                    rows.push(row(PointId::new(point)).as_ref());
                }
                Arc::new(rows)
            })
            .collect();
        let pages = chunks.chunks(PAGE_CHUNKS).map(|page| Arc::new(page.to_vec()));
        Self { pages: Arc::new(pages.collect()), points }
    }

    /// All its chunks are one and the same, so it takes next to no memory.
    pub fn empty(points: usize) -> Self {
        static CHUNK: LazyLock<Arc<Chunk>> =
            LazyLock::new(|| Arc::new(Chunk::collect(CHUNK_POINTS, std::iter::empty())));
        static PAGE: LazyLock<Arc<Page>> = LazyLock::new(|| Arc::new(vec![CHUNK.clone(); PAGE_CHUNKS]));
        let (chunks, tail) = (points.div_ceil(CHUNK_POINTS), points % CHUNK_POINTS);
        let mut pages = vec![PAGE.clone(); chunks.div_ceil(PAGE_CHUNKS)];
        if let Some(last) = pages.last_mut().map(Arc::make_mut) {
            last.truncate((chunks - 1) % PAGE_CHUNKS + 1);
            if tail > 0 {
                last[(chunks - 1) % PAGE_CHUNKS] = Arc::new(Chunk::collect(tail, std::iter::empty()));
            }
        }
        Self { pages: Arc::new(pages), points }
    }

    /// The points that have any weight, in order.
    pub fn filled_points(&self) -> impl Iterator<Item = PointId> {
        let filled = (0..self.chunk_count()).filter(|&chunk| !self.chunk(chunk).items().is_empty());
        filled.flat_map(|chunk| self.points_in(chunk)).filter(|&point| !self.row(point).is_empty())
    }

    pub fn point_count(&self) -> usize {
        self.points
    }

    pub fn chunk_count(&self) -> usize {
        self.points.div_ceil(CHUNK_POINTS)
    }

    pub fn points_in(&self, chunk: usize) -> impl Iterator<Item = PointId> + use<> {
        span(chunk, self.points).map(PointId::new)
    }

    #[inline]
    pub fn row(&self, point: PointId) -> &[Influence] {
        self.chunk(point.index() / CHUNK_POINTS).get(point.index() % CHUNK_POINTS)
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Influence]> {
        self.pages.iter().flat_map(|page| page.iter()).flat_map(|chunk| chunk.iter())
    }

    pub fn chunk(&self, chunk: usize) -> &Arc<Chunk> {
        &self.pages[chunk / PAGE_CHUNKS][chunk % PAGE_CHUNKS]
    }

    fn set_chunk(&mut self, chunk: usize, rows: Arc<Chunk>) {
        let page = &mut Arc::make_mut(&mut self.pages)[chunk / PAGE_CHUNKS];
        Arc::make_mut(page)[chunk % PAGE_CHUNKS] = rows;
    }

    /// Replaces rows, given in rising point order. A chunk that ends up the same stays shared.
    pub fn set_rows(&mut self, rows: &[(PointId, Row)]) {
        self.rewrite(rows, |edit| edit.0, |edit| &edit.1);
    }

    /// Like [`Self::set_rows`], with the rows worked out as they are written, on all threads if they are many.
    pub fn rewrite<'a, T: Sync, R: AsRef<[Influence]>>(
        &mut self,
        edits: &'a [T],
        point: impl Fn(&T) -> PointId + Sync,
        row: impl Fn(&'a T) -> R + Sync,
    ) {
        let chunk_of = |edit: &T| point(edit).index() / CHUNK_POINTS;
        let runs: Vec<&[T]> = edits.chunk_by(|a, b| chunk_of(a) == chunk_of(b)).collect();
        let rebuild = |&run: &&'a [T]| {
            let (old, mut is_same) = (self.chunk(chunk_of(&run[0])), true);
            let mut new = Chunk::with_capacity(old.len(), old.items().len() + run.len());
            for edit in run {
                let (place, row) = (point(edit).index() % CHUNK_POINTS, row(edit));
                if place > new.len() {
                    new.extend_from(old, new.len()..place);
                }
                new.push(row.as_ref());
                is_same = is_same && old.get(place) == row.as_ref();
            }
            new.extend_from(old, new.len()..old.len());
            (!is_same).then(|| (chunk_of(&run[0]), Arc::new(new)))
        };
        let rebuilt: Vec<_> = runs.par_iter().with_min_len(CHUNKS_PER_TASK).map(rebuild).collect();
        rebuilt.into_iter().flatten().for_each(|(chunk, rows)| self.set_chunk(chunk, rows));
    }

    /// The chunks that this table does not share with `other`, in order.
    pub fn chunks_apart_from(&self, other: &Self) -> Vec<usize> {
        let mut apart = Vec::new();
        if Arc::ptr_eq(&self.pages, &other.pages) {
            return apart;
        }
        for (number, (ours, theirs)) in self.pages.iter().zip(other.pages.iter()).enumerate() {
            if !Arc::ptr_eq(ours, theirs) {
                let differing = (0..ours.len()).filter(|&place| !Arc::ptr_eq(&ours[place], &theirs[place]));
                apart.extend(differing.map(|place| number * PAGE_CHUNKS + place));
            }
        }
        apart
    }

    /// The points whose rows differ from those in `other`, in order.
    pub fn points_apart_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = PointId> + 'a {
        self.chunks_apart_from(other).into_iter().flat_map(|chunk| self.apart_in(chunk, other))
    }

    /// The same, on all threads if they are many.
    pub fn all_points_apart_from(&self, other: &Self) -> Vec<PointId> {
        let chunks = self.chunks_apart_from(other).into_par_iter().with_min_len(4 * CHUNKS_PER_TASK);
        chunks.flat_map_iter(|chunk| self.apart_in(chunk, other)).collect()
    }

    fn apart_in<'a>(&'a self, chunk: usize, other: &'a Self) -> impl Iterator<Item = PointId> + 'a {
        let pairs = self.points_in(chunk).zip(self.chunk(chunk).iter().zip(other.chunk(chunk).iter()));
        pairs.filter(|(_, (ours, theirs))| ours != theirs).map(|(point, _)| point)
    }

    /// The rows of a run of chunks as the GPU holds them: `limit` pairs of a joint and a float's bits each.
    pub fn packed(&self, chunks: &[usize], limit: usize) -> Vec<[u32; 2]> {
        let points: usize = chunks.iter().map(|&chunk| self.chunk(chunk).len()).sum();
        let mut packed = vec![[0; 2]; points * limit];
        for (&chunk, places) in chunks.iter().zip(packed.chunks_mut(CHUNK_POINTS * limit)) {
            for (row, places) in self.chunk(chunk).iter().zip(places.chunks_exact_mut(limit)) {
                places.iter_mut().zip(row).for_each(|(place, entry)| *place = [entry.joint.0, entry.weight.to_bits()]);
            }
        }
        packed
    }

    /// The memory that holding this table costs beside `other`.
    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        let chunks = self.chunks_apart_from(other);
        let pages = chunks.chunk_by(|a, b| a / PAGE_CHUNKS == b / PAGE_CHUNKS).count();
        let pointers = if pages == 0 { 0 } else { pages * PAGE_CHUNKS + self.pages.len() };
        let rows: usize = chunks.iter().map(|&chunk| self.chunk(chunk).heap_bytes()).sum();
        rows + pointers * size_of::<usize>()
    }
}

impl PartialEq for WeightTable {
    fn eq(&self, other: &Self) -> bool {
        self.points == other.points && self.points_apart_from(other).next().is_none()
    }
}

fn span(chunk: usize, points: usize) -> Range<usize> {
    chunk * CHUNK_POINTS..points.min((chunk + 1) * CHUNK_POINTS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::weights::row::testing::dense;

    #[test]
    fn an_edit_copies_only_its_chunks() {
        let before = WeightTable::from_fn(40_000, |_| dense(&[1.0]));
        let mut after = before.clone();
        let edits = [(3, [0.5, 0.5]), (700, [1.0, 0.0]), (39_999, [0.0, 1.0])];
        after.set_rows(&edits.map(|(point, row)| (PointId(point), dense(&row))));
        assert_eq!(after.chunks_apart_from(&before), [0, 156]);
        assert_eq!(after.points_apart_from(&before).collect::<Vec<_>>(), [PointId(3), PointId(39_999)]);
        assert_eq!(before.row(PointId(3)), &dense(&[1.0])[..]);
    }
}
