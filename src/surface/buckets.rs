//! A queue that gives its items back nearest first, to within 0.1%. It is several times quicker than a heap.

/// The bits of a float that is not negative sort as it does. Without these, ten of its fraction's are left.
const DROPPED_BITS: u32 = 13;
const NONE: u32 = u32::MAX;

pub struct Buckets<T> {
    /// The bits of the distance up to which all items share the first bucket.
    least: u32,
    /// For each bucket, the entry that was put in last.
    tops: Vec<u32>,
    /// All buckets before this one are empty.
    first: usize,
    entries: Vec<Entry<T>>,
}

struct Entry<T> {
    distance: f32,
    item: T,
    beneath: u32,
}

impl<T: Copy> Buckets<T> {
    /// Distances under `least` come back in any order.
    pub fn new(least: f32) -> Self {
        Self { least: least.to_bits(), tops: Vec::new(), first: 0, entries: Vec::new() }
    }

    pub fn push(&mut self, distance: f32, item: T) {
        let bucket = (distance.to_bits().saturating_sub(self.least) >> DROPPED_BITS) as usize;
        if bucket >= self.tops.len() {
            self.tops.resize(bucket + 256, NONE);
        }
        let beneath = std::mem::replace(&mut self.tops[bucket], self.entries.len() as u32);
        self.entries.push(Entry { distance, item, beneath });
        self.first = self.first.min(bucket);
    }

    pub fn pop(&mut self) -> Option<(f32, T)> {
        self.first += self.tops[self.first..].iter().position(|&top| top != NONE)?;
        let entry = &self.entries[self.tops[self.first] as usize];
        self.tops[self.first] = entry.beneath;
        Some((entry.distance, entry.item))
    }
}

#[cfg(test)]
mod tests {
    use super::Buckets;

    #[test]
    fn a_nearer_item_comes_first_even_if_it_is_put_in_later() {
        let mut queue = Buckets::new(0.01);
        [(1e6, 'e'), (1.002, 'c'), (1.0, 'b'), (3.0, 'd')].into_iter().for_each(|(at, item)| queue.push(at, item));
        assert_eq!(queue.pop(), Some((1.0, 'b')));
        queue.push(0.0, 'a');
        assert_eq!(String::from_iter(std::iter::from_fn(|| queue.pop()).map(|found| found.1)), "acde");
    }
}
