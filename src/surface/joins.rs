//! Points that the user, or a repair, has joined: they stay separate points, and tools write them alike.

use rustc_hash::FxHashMap;

use crate::base::{PointId, discard};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Joins {
    /// Each of two or more points, in rising order; the groups too, by their first.
    groups: Vec<Vec<PointId>>,
    group_of_point: FxHashMap<PointId, usize>,
}

impl Joins {
    /// Groups that have a point in common become one.
    pub fn new(given: impl IntoIterator<Item = Vec<PointId>>) -> Self {
        let mut groups: Vec<Vec<PointId>> = Vec::new();
        let mut group_of_point = FxHashMap::<PointId, usize>::default();
        for mut group in given {
            let known: Vec<usize> = group.iter().filter_map(|point| group_of_point.get(point).copied()).collect();
            known.into_iter().for_each(|other| group.append(&mut groups[other]));
            group.sort_unstable();
            group.dedup();
            group_of_point.extend(group.iter().map(|&point| (point, groups.len())));
            groups.push(group);
        }
        groups.retain(|group| group.len() > 1);
        groups.sort_unstable();
        let members =
            groups.iter().enumerate().flat_map(|(number, group)| group.iter().map(move |&point| (point, number)));
        Self { group_of_point: members.collect(), groups }
    }

    pub fn groups(&self) -> &[Vec<PointId>] {
        &self.groups
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    pub fn point_count(&self) -> usize {
        self.group_of_point.len()
    }

    /// The point's group, itself included; empty if it is joined to none.
    pub fn group(&self, point: PointId) -> &[PointId] {
        self.group_of_point.get(&point).map_or(&[], |&group| &self.groups[group])
    }

    /// The point, then those joined to it.
    pub fn members(&self, point: PointId) -> impl Iterator<Item = PointId> + Clone {
        std::iter::once(point).chain(self.group(point).iter().copied().filter(move |&other| other != point))
    }

    pub fn with(&self, more: impl IntoIterator<Item = Vec<PointId>>) -> Self {
        Self::new(self.groups.iter().cloned().chain(more))
    }
}

/// Whoever holds the last copy may be the frame thread, and each group is freed by itself.
impl Drop for Joins {
    fn drop(&mut self) {
        const MANY: usize = 10_000;
        if self.groups.len() > MANY {
            discard(std::mem::take(&mut self.groups));
        }
    }
}
