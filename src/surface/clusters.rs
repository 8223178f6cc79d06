//! A tree over clusters of triangles whose boxes hold in any pose, so that picking never has to
//! skin the whole mesh.
//!
//! A node knows the slots that move its points, and the least share that each has at any of them. Whatever
//! share is left may go to any of those slots, so the bind-pose box, moved once for each choice, bounds the
//! node. Slots are only ever added and shares lowered, which keeps the tree true for earlier weights too.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec3A};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{Stance, Surface};
use crate::base::geometry::{morton_key, morton_split};
use crate::base::{Bounds, Groups, JointId, PartId, PointId, TriangleId, sorted};
use crate::weights::{CHUNK_POINTS, WeightTable};

const CLUSTER_TRIANGLES: usize = 64;
const PAGE_NODES: usize = 128;
/// Fewer are not worth another thread.
pub(super) const CLUSTERS_PER_TASK: usize = 16;

/// Copies share what they can, so every undo step keeps its own.
#[derive(Clone, Debug)]
pub struct ClusterTree {
    shape: Arc<Shape>,
    /// By node, in pages.
    floors: Arc<Vec<Arc<[Floors]>>>,
    /// The last weights that it was made to hold for.
    known: WeightTable,
}

/// All that weights have no bearing on.
#[derive(Debug)]
struct Shape {
    /// Each after its children.
    nodes: Vec<Node>,
    clusters: Vec<Cluster>,
    /// By cluster: its corners, each once. Those that no earlier cluster of the part has come first.
    corners: Groups<PointId>,
    clusters_of_chunk: Groups<u32>,
    /// One for each part that has triangles.
    roots: Vec<Option<u32>>,
}

#[derive(Debug)]
struct Node {
    bounds: Bounds,
    /// How far all morph targets together, each at weight 1, could move a point.
    morph_reach: f32,
    below: Below,
    parent: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
enum Below {
    Cluster(u32),
    Nodes([u32; 2]),
}

#[derive(Debug)]
pub(super) struct Cluster {
    pub part: PartId,
    triangles: Range<u32>,
    own_corners: usize,
    node: u32,
}

/// Slots, each with its least share.
#[derive(Clone, Debug, Default, PartialEq)]
struct Floors(SmallVec<[(u32, f32); 6]>);

impl ClusterTree {
    pub fn new(surface: &Surface, weights: &WeightTable) -> Self {
        let shape = Arc::new(Shape::new(surface));
        let of_cluster = |tally: &mut Tally, cluster: usize| shape.floors(surface, weights, cluster, tally);
        let mut of_clusters: Vec<Floors> =
            (0..shape.clusters.len()).into_par_iter().map_init(Tally::default, of_cluster).collect();
        let mut floors: Vec<Floors> = Vec::with_capacity(shape.nodes.len());
        for node in &shape.nodes {
            floors.push(match node.below {
                Below::Cluster(cluster) => std::mem::take(&mut of_clusters[cluster as usize]),
                Below::Nodes([first, second]) => {
                    let mut both = floors[first as usize].clone();
                    both.lower(&floors[second as usize].0);
                    both
                }
            });
        }
        Self { shape, floors: Arc::new(floors.chunks(PAGE_NODES).map(Arc::from).collect()), known: weights.clone() }
    }

    /// Widens the tree to hold for `weights` too.
    pub fn admit(&mut self, surface: &Surface, weights: &WeightTable) {
        let chunks = weights.chunks_apart_from(&std::mem::replace(&mut self.known, weights.clone()));
        let shape = self.shape.clone();
        let clusters = sorted(chunks.iter().flat_map(|&chunk| shape.clusters_of_chunk.get(chunk)).copied());
        let lowered = |tally: &mut Tally, &cluster: &u32| {
            let node = shape.clusters[cluster as usize].node;
            let mut floors = self.floors(node).clone();
            floors.lower(&shape.floors(surface, weights, cluster as usize, tally).0).then_some((node, floors))
        };
        let lowered: Vec<_> =
            clusters.par_iter().with_min_len(CLUSTERS_PER_TASK).map_init(Tally::default, lowered).collect();
        for (leaf, new) in lowered.into_iter().flatten() {
            let pages = Arc::make_mut(&mut self.floors);
            let lineage = std::iter::successors(Some(leaf), |&node| shape.nodes[node as usize].parent);
            let lower = |node: &usize| Arc::make_mut(&mut pages[node / PAGE_NODES])[node % PAGE_NODES].lower(&new.0);
            lineage.map(|node| node as usize).take_while(lower).for_each(drop);
        }
    }

    /// The memory that holding this tree costs beside another of the same surface.
    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        let pages = self.floors.iter().zip(other.floors.iter()).filter(|(ours, theirs)| !Arc::ptr_eq(ours, theirs));
        pages.map(|(ours, _)| size_of_val(&ours[..])).sum()
    }

    fn floors(&self, node: u32) -> &Floors {
        &self.floors[node as usize / PAGE_NODES][node as usize % PAGE_NODES]
    }

    pub(super) fn cluster(&self, cluster: usize) -> &Cluster {
        &self.shape.clusters[cluster]
    }

    /// Each point of a part is in just one of these lists.
    pub(super) fn own_corners(&self, cluster: usize) -> &[PointId] {
        &self.shape.corners.get(cluster)[..self.cluster(cluster).own_corners]
    }

    /// Offers `search` the clusters of a part that it wants, the most promising first.
    pub(super) fn search(&self, surface: &Surface, stance: &Stance, part: PartId, search: &mut impl Search) {
        let palette = &stance.palette[surface.bindings[surface.part(part).binding].first_slot..];
        let morph_weight = stance.morphs.iter().fold(0.0, |most: f32, weight| most.max(weight.abs()));
        let rounding = surface.size() * 1e-5;
        let posed = |id: u32| {
            let node = &self.shape.nodes[id as usize];
            (id, self.floors(id).moved(node.bounds.grown(node.morph_reach * morph_weight + rounding), palette))
        };
        let mut pending: Vec<_> = self.shape.roots[part.index()].map(posed).into_iter().collect();
        while let Some((id, bounds)) = pending.pop() {
            if search.cost(&bounds).is_none() {
                continue;
            }
            match self.shape.nodes[id as usize].below {
                Below::Cluster(cluster) => search.visit(cluster as usize),
                Below::Nodes([first, second]) => {
                    let (first, second) = (posed(first), posed(second));
                    let is_first_better = search.cost(&first.1) < search.cost(&second.1);
                    pending.extend(if is_first_better { [second, first] } else { [first, second] });
                }
            }
        }
    }
}

pub(super) trait Search {
    /// How promising a box is, the lower the better; `None` skips it.
    fn cost(&self, bounds: &Bounds) -> Option<f32>;
    fn visit(&mut self, cluster: usize);
}

impl Cluster {
    pub fn triangles(&self) -> impl Iterator<Item = TriangleId> + use<> {
        self.triangles.clone().map(TriangleId)
    }
}

impl Shape {
    fn new(surface: &Surface) -> Self {
        let (mut nodes, mut clusters) = (Vec::new(), Vec::new());
        let root = |part: PartId| {
            let triangles = surface.part(part).triangle_ids.clone();
            (!triangles.is_empty()).then(|| grow(surface, part, triangles, &mut nodes, &mut clusters))
        };
        let roots = PartId::range(surface.parts.len()).map(root).collect();
        let all_corners = Groups::from_fn(clusters.len(), |cluster| {
            sorted(clusters[cluster].triangles().flat_map(|id| surface.corners(id)))
        });
        let (mut corners, mut last_part, mut chunks) =
            (Groups::default(), vec![None; surface.point_count()], Vec::new());
        for ((cluster, number), all) in clusters.iter_mut().zip(0..).zip(all_corners.iter()) {
            let is_new = |point: &PointId| last_part[point.index()].replace(cluster.part) != Some(cluster.part);
            let (own, shared): (SmallVec<[PointId; 128]>, SmallVec<[PointId; 128]>) =
                all.iter().copied().partition(is_new);
            cluster.own_corners = own.len();
            corners.push(&[&own[..], &shared].concat());
            let chunk = |point: &PointId| point.index() / CHUNK_POINTS;
            chunks.extend(all.chunk_by(|a, b| chunk(a) == chunk(b)).map(|run| (chunk(&run[0]), number)));
        }
        let leaf = |cluster: usize| {
            let points = corners.get(cluster).iter();
            let reach =
                |point: &PointId| surface.morphs.get(point.index()).iter().map(|morph| morph.offset.length()).sum();
            (Bounds::of(points.clone().map(|&point| surface.position(point))), points.map(reach).fold(0.0, f32::max))
        };
        let leaves: Vec<(Bounds, f32)> = (0..clusters.len()).into_par_iter().map(leaf).collect();
        for id in 0..nodes.len() {
            (nodes[id].bounds, nodes[id].morph_reach) = match nodes[id].below {
                Below::Cluster(cluster) => leaves[cluster as usize],
                Below::Nodes(children) => {
                    let [first, second] = children.map(|child| &nodes[child as usize]);
                    (first.bounds.union(second.bounds), first.morph_reach.max(second.morph_reach))
                }
            };
        }
        let clusters_of_chunk = Groups::collect(surface.point_count().div_ceil(CHUNK_POINTS), chunks.iter().copied());
        Self { nodes, clusters, corners, clusters_of_chunk, roots }
    }

    fn floors(&self, surface: &Surface, weights: &WeightTable, cluster: usize, tally: &mut Tally) -> Floors {
        let (binding, corners) =
            (&surface.bindings[surface.part(self.clusters[cluster].part).binding], self.corners.get(cluster));
        tally.by_joint.resize(binding.slot_of_joint.len().max(tally.by_joint.len()), Tally::UNMET);
        let (by_joint, mut has_unweighted) = (tally.by_joint.as_mut_slice(), false);
        for row in corners.iter().map(|&point| weights.row(point)) {
            let whole = row.iter().map(|entry| entry.weight).sum::<f32>().recip();
            // It has no weights, or none that a float can share out.
            has_unweighted |= !whole.is_normal();
            for entry in row {
                let (points, least) = &mut by_joint[entry.joint.index()];
                if *points == 0 {
                    tally.met.push(entry.joint);
                }
                (*points, *least) = (*points + 1, least.min(entry.weight * whole));
            }
        }
        let mut floors = Floors(has_unweighted.then_some((0, 0.0)).into_iter().collect());
        for joint in tally.met.drain(..) {
            let (points, least) = std::mem::replace(&mut by_joint[joint.index()], Tally::UNMET);
            let slot = binding.slot_of(joint).unwrap_or(0) as u32;
            if slot != 0 || floors.0.iter().all(|known| known.0 != 0) {
                floors.0.push((slot, if points as usize == corners.len() && !has_unweighted { least } else { 0.0 }));
            }
        }
        floors
    }
}

/// Room to count in, which is left empty.
#[derive(Default)]
struct Tally {
    /// At how many points each joint has weight, and its least share there.
    by_joint: Vec<(u32, f32)>,
    met: Vec<JointId>,
}

impl Tally {
    const UNMET: (u32, f32) = (0, 1.0);
}

/// Gives the node above these triangles, as yet without bounds. They are in the Morton order of their first points,
/// and a cut where that curve leaves a cell gives boxes that hardly overlap.
fn grow(surface: &Surface, part: PartId, run: Range<u32>, nodes: &mut Vec<Node>, clusters: &mut Vec<Cluster>) -> u32 {
    let below = if run.len() <= CLUSTER_TRIANGLES {
        clusters.push(Cluster { part, triangles: run, own_corners: 0, node: nodes.len() as u32 });
        Below::Cluster(clusters.len() as u32 - 1)
    } else {
        let key = |&[a, b, c]: &[PointId; 3]| morton_key(surface.position(a.min(b).min(c)), &surface.bounds);
        let middle = run.start + morton_split(&surface.triangles[run.start as usize..run.end as usize], key) as u32;
        let children = [run.start..middle, middle..run.end].map(|half| grow(surface, part, half, nodes, clusters));
        let id = nodes.len() as u32;
        children.iter().for_each(|&child| nodes[child as usize].parent = Some(id));
        Below::Nodes(children)
    };
    nodes.push(Node { bounds: Bounds::EMPTY, morph_reach: 0.0, below, parent: None });
    nodes.len() as u32 - 1
}

impl Floors {
    /// Makes them hold for points that have at least these shares too. Gives whether that changed them.
    fn lower(&mut self, shares: &[(u32, f32)]) -> bool {
        let (mut is_changed, mut found) = (false, 0);
        for (slot, floor) in self.0.as_mut_slice() {
            let share =
                shares.iter().find(|share| share.0 == *slot).inspect(|_| found += 1).map_or(0.0, |share| share.1);
            is_changed |= share < *floor;
            *floor = floor.min(share);
        }
        for &(slot, _) in if found < shares.len() { shares } else { &[] } {
            if self.0.iter().all(|known| known.0 != slot) {
                self.0.push((slot, 0.0));
                is_changed = true;
            }
        }
        is_changed
    }

    fn moved(&self, bounds: Bounds, palette: &[Affine3A]) -> Bounds {
        let (mut turn, mut shift, mut rest) = (Mat3A::ZERO, Vec3A::ZERO, 1.0);
        for &(slot, floor) in self.0.iter().filter(|entry| entry.1 > 0.0) {
            let matrix = &palette[slot as usize];
            (turn, shift, rest) = (turn + matrix.matrix3 * floor, shift + matrix.translation * floor, rest - floor);
        }
        let (centre, half) = (Vec3A::from(bounds.centre()), Vec3A::from(bounds.extent() / 2.0));
        let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        for matrix in self.0.iter().map(|&(slot, _)| &palette[slot as usize]) {
            let turn = if rest == 1.0 { matrix.matrix3 } else { turn + matrix.matrix3 * rest };
            let (centre, half) = (turn * centre + shift + matrix.translation * rest, turn.abs() * half);
            (min, max) = (min.min(centre - half), max.max(centre + half));
        }
        Bounds { min: min.into(), max: max.into() }
    }
}
