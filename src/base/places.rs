//! Finding the items near a place.

use glam::Vec3;
use rstar::RTree;
use rstar::primitives::GeomWithData;

pub type Places<T> = RTree<GeomWithData<[f32; 3], T>>;

/// From here on, the tree's squared distances could overflow.
const FURTHEST: f32 = 1e15;

/// Leaves out the items that are not finite, or are too far off to measure.
pub fn places<T>(items: impl Iterator<Item = (Vec3, T)>) -> Places<T> {
    let finite = items.filter(|(place, _)| place.abs().max_element() < FURTHEST && place.is_finite());
    RTree::bulk_load(finite.map(|(place, item)| GeomWithData::new(place.to_array(), item)).collect())
}

/// The items within `reach` of a place, in no set order.
pub fn within<T: Copy>(tree: &Places<T>, place: Vec3, reach: f32) -> impl Iterator<Item = T> {
    tree.locate_within_distance(place.to_array(), reach * reach).map(|found| found.data)
}

pub fn nearest<T: Copy>(tree: &Places<T>, place: Vec3) -> Option<T> {
    tree.nearest_neighbor(&place.to_array()).map(|found| found.data)
}
