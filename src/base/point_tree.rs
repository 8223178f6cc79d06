//! A tree for finding the nearest of very many places.
//!
//! It is cut along a Morton curve. For points, which are sorted so already, that takes one pass, where
//! [`super::places`] sorts at every level.

use glam::{Vec3, Vec3A};

use super::Bounds;
use super::geometry::{morton_key, morton_split};

const LEAF_ITEMS: usize = 16;

pub struct PointTree<T> {
    items: Vec<(Vec3, T)>,
    /// Each after its children.
    nodes: Vec<Node>,
}

struct Node {
    min: Vec3A,
    max: Vec3A,
    /// Two children, or else a range of items.
    below: [u32; 2],
    is_leaf: bool,
}

impl<T: Copy> PointTree<T> {
    /// It is quickest if the items are in the order of their keys within `bounds`.
    pub fn new(items: Vec<(Vec3, T)>, bounds: &Bounds) -> Self {
        let keys_of = |items: &[(Vec3, T)]| items.iter().map(|item| morton_key(item.0, bounds)).collect::<Vec<_>>();
        let (mut keys, mut tree) = (keys_of(&items), Self { items, nodes: Vec::new() });
        if !keys.is_sorted() {
            tree.items.sort_by_cached_key(|item| morton_key(item.0, bounds));
            keys = keys_of(&tree.items);
        }
        tree.grow(&keys, 0);
        tree
    }

    fn grow(&mut self, keys: &[u64], start: usize) -> u32 {
        let node = if keys.len() <= LEAF_ITEMS {
            let Bounds { min, max } = Bounds::of(self.items[start..][..keys.len()].iter().map(|item| item.0));
            Node {
                min: min.into(),
                max: max.into(),
                below: [start, start + keys.len()].map(|at| at as u32),
                is_leaf: true,
            }
        } else {
            let middle = morton_split(keys, |&key| key);
            let below = [self.grow(&keys[..middle], start), self.grow(&keys[middle..], start + middle)];
            let [low, high] = below.map(|child| &self.nodes[child as usize]);
            Node { min: low.min.min(high.min), max: low.max.max(high.max), below, is_leaf: false }
        };
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    /// Offers `visit` the items within `reach`, with their distances, about the nearest first. It gives the reach
    /// from then on, or NaN to stop.
    pub fn search(&self, place: Vec3, mut reach: f32, mut visit: impl FnMut(T, f32) -> f32) {
        self.descend(&self.nodes[self.nodes.len() - 1], place.into(), &mut reach, &mut visit);
    }

    fn descend(&self, node: &Node, place: Vec3A, reach: &mut f32, visit: &mut impl FnMut(T, f32) -> f32) {
        let [first, second] = node.below.map(|at| at as usize);
        if node.is_leaf {
            for &(other, item) in &self.items[first..second] {
                let squared = place.distance_squared(other.into());
                if squared <= *reach * *reach {
                    *reach = visit(item, squared.sqrt());
                }
            }
            return;
        }
        let gap = |node: &Node| (node.min - place).max(place - node.max).max(Vec3A::ZERO).length_squared();
        let (a, b) = (&self.nodes[first], &self.nodes[second]);
        let (a, b) = ((a, gap(a)), (b, gap(b)));
        for (child, gap) in if b.1 < a.1 { [b, a] } else { [a, b] } {
            if gap <= *reach * *reach {
                self.descend(child, place, reach, visit);
            }
        }
    }

    /// The nearest first.
    pub fn nearest(&self, place: Vec3, count: usize) -> impl Iterator<Item = T> + use<T> {
        let mut found = smallvec::SmallVec::<[(f32, T); 16]>::new();
        self.search(place, f32::INFINITY, |item, distance| {
            found.insert(found.partition_point(|known| known.0 <= distance), (distance, item));
            found.truncate(count);
            // Just short of the last, or a heap of items in one place would all be visited.
            found.get(count - 1).map_or(f32::INFINITY, |last| if last.0 > 0.0 { last.0.next_down() } else { f32::NAN })
        });
        found.into_iter().map(|(_, item)| item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_trying_every_item_finds() {
        let scattered = |number: usize| (Vec3::new(0.754_877, 0.569_840, 0.362_1) * number as f32).fract();
        let places: Vec<Vec3> = (0..700).map(scattered).chain([Vec3::splat(0.5); 40]).collect();
        let tree = PointTree::new(places.iter().map(|&place| (place, place)).collect(), &Bounds::of(places.clone()));
        for from in (1000..1050).map(|number| scattered(number) * 1.5 - 0.2).chain([Vec3::splat(0.5)]) {
            let mut distances: Vec<f32> = places.iter().map(|place| place.distance(from)).collect();
            distances.sort_by(f32::total_cmp);
            assert_eq!(Vec::from_iter(tree.nearest(from, 5).map(|place| place.distance(from))), distances[..5]);
        }
        assert_eq!(PointTree::<()>::new(Vec::new(), &Bounds::EMPTY).nearest(Vec3::ZERO, 1).count(), 0);
    }
}
