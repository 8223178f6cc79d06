//! Union-find.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Sets of items that only ever merge. Each is led by its lowest member.
pub struct Sets(Vec<u32>);

impl Sets {
    pub const UNCOUNTED: u32 = u32::MAX;

    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn leader(&mut self, mut item: usize) -> usize {
        while self.0[item] as usize != item {
            self.0[item] = self.0[self.0[item] as usize];
            item = self.0[item] as usize;
        }
        item
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }

    /// Joins the items that have a key in common.
    pub fn join_alike<K: Eq + Hash>(&mut self, keyed: impl Iterator<Item = (K, usize)>) {
        let mut holders = FxHashMap::default();
        keyed.for_each(|(key, item)| self.join(*holders.entry(key).or_insert(item), item));
    }

    /// The number of each item's set, in the order of the leaders, and how many sets there are. The items that
    /// `is_counted` leaves out must be in no set with others, and get [`Self::UNCOUNTED`].
    pub fn numbered(mut self, is_counted: impl Fn(usize) -> bool) -> (Vec<u32>, usize) {
        let (mut numbers, mut count) = (vec![Self::UNCOUNTED; self.0.len()], 0);
        for item in (0..numbers.len()).filter(|&item| is_counted(item)) {
            let leader = self.leader(item);
            numbers[item] = if leader == item { count } else { numbers[leader] };
            count += u32::from(leader == item);
        }
        (numbers, count as usize)
    }

    /// Sorts one thing for each item into its set. The sets come in the order of their leaders.
    pub fn gather<T>(mut self, things: Vec<T>) -> Vec<Vec<T>> {
        let mut sets = BTreeMap::<usize, Vec<T>>::new();
        things.into_iter().enumerate().for_each(|(item, thing)| sets.entry(self.leader(item)).or_default().push(thing));
        sets.into_values().collect()
    }
}
