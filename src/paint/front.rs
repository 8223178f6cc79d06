//! The queue of a search along the skin.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Gives its items back nearest first, and of equally near ones the lowest.
pub struct Front<T>(BinaryHeap<Reverse<(u32, T)>>);

impl<T: Ord> Front<T> {
    pub fn new() -> Self {
        Self(BinaryHeap::new())
    }

    pub fn push(&mut self, distance: f32, item: T) {
        // The bits of a float that is not negative sort as it does.
        self.0.push(Reverse((distance.to_bits(), item)));
    }

    pub fn pop(&mut self) -> Option<(f32, T)> {
        self.0.pop().map(|Reverse((bits, item))| (f32::from_bits(bits), item))
    }
}
