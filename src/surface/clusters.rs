//! A tree over clusters of triangles whose boxes hold in any pose, so that picking never has to
//! skin the whole mesh.
//!
//! A skinned point lies among the places where its single joints would put it. So a node's
//! bind-pose box, moved by each slot that weighs on the node, bounds it. Slots are only ever added,
//! which keeps the tree true for the weights at the start of a stroke too.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Binding, Part, Stance, Surface};
use crate::base::{Bounds, PartId, PointId, TriangleId};
use crate::weights::WeightTable;

const CLUSTER_TRIANGLES: u32 = 64;

#[derive(Clone, Debug)]
struct Node {
    bounds: Bounds,
    /// How far all morph targets together, each at weight 1, could move a point.
    morph_reach: f32,
    slots: SmallVec<[u32; 6]>,
    triangles: Range<u32>,
    children: Option<[u32; 2]>,
}

#[derive(Clone, Debug)]
pub struct ClusterTree {
    nodes: Vec<Node>,
    /// One for each part that has triangles.
    roots: Vec<Option<u32>>,
}

impl ClusterTree {
    pub fn new(surface: &Surface, weights: &WeightTable) -> Self {
        let mut tree = Self { nodes: Vec::new(), roots: Vec::new() };
        for part in &surface.parts {
            let triangles = part.triangle_ids.clone();
            let root = (!triangles.is_empty()).then(|| tree.grow(surface, weights, part, triangles));
            tree.roots.push(root);
        }
        tree
    }

    fn grow(&mut self, surface: &Surface, weights: &WeightTable, part: &Part, triangles: Range<u32>) -> u32 {
        let mut node = Node {
            bounds: Bounds::EMPTY,
            morph_reach: 0.0,
            slots: SmallVec::new(),
            triangles: triangles.clone(),
            children: None,
        };
        let clusters = (triangles.end - triangles.start).div_ceil(CLUSTER_TRIANGLES);
        if clusters == 1 {
            for point in triangles.flat_map(|triangle| surface.corners(TriangleId(triangle))) {
                let reach = surface.morphs.get(point.index()).iter().map(|morph| morph.offset.length()).sum();
                node.bounds = node.bounds.with(surface.position(point));
                node.morph_reach = node.morph_reach.max(reach);
                node.include(slots_of(&surface.bindings[part.binding], weights, point));
            }
        } else {
            let middle = triangles.start + clusters / 2 * CLUSTER_TRIANGLES;
            let children =
                [triangles.start..middle, middle..triangles.end].map(|half| self.grow(surface, weights, part, half));
            for child in children.map(|child| &self.nodes[child as usize]) {
                node.bounds = node.bounds.union(child.bounds);
                node.morph_reach = node.morph_reach.max(child.morph_reach);
                node.include(child.slots.iter().copied());
            }
            node.children = Some(children);
        }
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    /// Widens the tree to hold for `weights` too, given that it holds for `known`.
    pub fn admit(&mut self, surface: &Surface, weights: &WeightTable, known: &WeightTable) {
        for point in weights.points_apart_from(known) {
            let (row, old) = (weights.row(point), known.row(point));
            if !row.is_empty() && row.iter().all(|entry| old.iter().any(|had| had.joint == entry.joint)) {
                continue;
            }
            for &triangle in surface.triangles_at(point) {
                let part = surface.part_of(triangle);
                let binding = &surface.bindings[surface.part(part).binding];
                let mut next = self.roots[part.index()];
                while let Some(node) = next {
                    self.nodes[node as usize].include(slots_of(binding, weights, point));
                    let mut children = self.nodes[node as usize].children.into_iter().flatten();
                    next = children.find(|&child| self.nodes[child as usize].triangles.contains(&triangle.0));
                }
            }
        }
    }

    /// Offers `search` the clusters of a part that it wants, the most promising first.
    pub(super) fn search(&self, surface: &Surface, stance: &Stance, part: PartId, search: &mut impl Search) {
        let palette = &stance.palette[surface.bindings[surface.part(part).binding].first_slot..];
        let morph_weight = stance.morphs.iter().fold(0.0, |most: f32, weight| most.max(weight.abs()));
        let posed = |id: u32| {
            let node = &self.nodes[id as usize];
            let bounds = node.bounds.grown(node.morph_reach * morph_weight + surface.size() * 1e-5);
            let moved = node.slots.iter().map(|&slot| bounds.moved(&palette[slot as usize]));
            (node, moved.fold(Bounds::EMPTY, Bounds::union))
        };
        let mut pending: Vec<_> = self.roots[part.index()].map(posed).into_iter().collect();
        while let Some((node, bounds)) = pending.pop() {
            if search.cost(&bounds).is_none() {
                continue;
            }
            let Some(children) = node.children else {
                node.triangles.clone().for_each(|triangle| search.visit(part, TriangleId(triangle)));
                continue;
            };
            let mut children = children.map(posed);
            if search.cost(&children[0].1) < search.cost(&children[1].1) {
                children.reverse();
            }
            pending.extend(children);
        }
    }
}

pub(super) trait Search {
    /// How promising a box is, the lower the better; `None` skips it.
    fn cost(&self, bounds: &Bounds) -> Option<f32>;
    fn visit(&mut self, part: PartId, triangle: TriangleId);
}

impl Node {
    fn include(&mut self, slots: impl Iterator<Item = u32>) {
        for slot in slots {
            if !self.slots.contains(&slot) {
                self.slots.push(slot);
            }
        }
    }
}

fn slots_of<'a>(binding: &'a Binding, weights: &'a WeightTable, point: PointId) -> impl Iterator<Item = u32> + 'a {
    let row = weights.row(point);
    let slots = row.iter().map(|entry| binding.slot_of(entry.joint).unwrap_or(0) as u32);
    slots.chain(row.is_empty().then_some(0))
}
