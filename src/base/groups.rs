//! Many short lists in one allocation.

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
        self.items.extend_from_slice(group);
        self.starts.push(self.items.len() as u32);
    }

    pub fn get(&self, key: usize) -> &[T] {
        &self.items[self.range(key)]
    }

    /// Where a key's list lies in [`Self::items`].
    pub fn range(&self, key: usize) -> std::ops::Range<usize> {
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
        (0..self.len()).map(|key| self.get(key))
    }

    pub fn heap_bytes(&self) -> usize {
        self.starts.capacity() * size_of::<u32>() + self.items.capacity() * size_of::<T>()
    }
}
