//! Many short lists in one allocation.

use std::ops::Range;

use rayon::prelude::*;

/// A list of items for each key from zero up.
#[derive(Clone, Debug, PartialEq)]
pub struct Groups<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for Groups<T> {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }
}

impl<T: Copy> Groups<T> {
    /// Sorts `(key, item)` pairs into `count` lists, keeping their order within each.
    pub fn collect(count: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0_u32; count + 1];
        pairs.clone().for_each(|(key, _)| starts[key + 1] += 1);
        for key in 0..count {
            starts[key + 1] += starts[key];
        }
        let filler = pairs.clone().next().map(|(_, item)| item);
        let mut items = filler.map_or_else(Vec::new, |item| vec![item; starts[count] as usize]);
        let mut next = starts.clone();
        pairs.for_each(|(key, item)| {
            items[next[key] as usize] = item;
            next[key] += 1;
        });
        Self { starts, items }
    }

    pub fn with_capacity(groups: usize, items: usize) -> Self {
        let mut starts = Vec::with_capacity(groups + 1);
        starts.push(0);
        Self { starts, items: Vec::with_capacity(items) }
    }

    pub fn push(&mut self, group: &[T]) {
        // For a list this short, a call to copy memory costs more than the copying.
        group.iter().for_each(|&item| self.items.push(item));
        self.starts.push(self.items.len() as u32);
    }

    /// Adds some of another's lists.
    pub fn extend_from(&mut self, other: &Self, keys: Range<usize>) {
        let (first, last) = (other.starts[keys.start], other.starts[keys.end]);
        let shift = (self.items.len() as u32).wrapping_sub(first);
        self.items.extend_from_slice(&other.items[first as usize..last as usize]);
        self.starts.extend(other.starts[keys.start + 1..keys.end + 1].iter().map(|start| start.wrapping_add(shift)));
    }

    /// On all threads.
    pub fn from_fn<L: AsRef<[T]>>(count: usize, list: impl Fn(usize) -> L + Sync) -> Self
    where
        T: Send,
    {
        const BATCH: usize = 1024;
        let batch = |start: usize| {
            let mut batch = Self::default();
            (start..count.min(start + BATCH)).for_each(|key| batch.push(list(key).as_ref()));
            batch
        };
        let batches: Vec<Self> = (0..count).into_par_iter().step_by(BATCH).map(batch).collect();
        let mut all = Self::with_capacity(count, batches.iter().map(|batch| batch.items.len()).sum());
        batches.into_iter().for_each(|batch| all.extend_from(&batch, 0..batch.len()));
        all
    }

    pub fn get(&self, key: usize) -> &[T] {
        &self.items[self.range(key)]
    }

    /// Where a key's list lies in [`Self::items`].
    pub fn range(&self, key: usize) -> Range<usize> {
        self.starts[key] as usize..self.starts[key + 1] as usize
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        self.starts.windows(2).map(|ends| &self.items[ends[0] as usize..ends[1] as usize])
    }

    pub fn heap_bytes(&self) -> usize {
        self.starts.capacity() * size_of::<u32>() + self.items.capacity() * size_of::<T>()
    }
}
