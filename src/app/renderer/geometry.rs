//! A character's vertices and indices on the GPU. Each is sent once, over as many frames as it takes.

use std::ops::Range;

use sinew::surface::Surface;
use sinew::weights::Field;
use wgpu::BufferUsages as Usage;

use super::upload::PER_FRAME;
use super::{Gpu, layout};

/// All pools, end to end.
pub struct Vertices {
    pub buffer: wgpu::Buffer,
    sent: usize,
}

/// Where each pool starts among them, and then where the last ends.
fn pool_starts(surface: &Surface) -> Vec<usize> {
    let sizes = surface.pools.iter().map(|pool| pool.points.len()).chain([0]);
    sizes.scan(0, |next, size| Some(std::mem::replace(next, *next + size))).collect()
}

impl Vertices {
    pub fn new(gpu: &Gpu, surface: &Surface) -> Result<Self, String> {
        let count: usize = surface.pools.iter().map(|pool| pool.points.len()).sum();
        Ok(Self { buffer: gpu.empty(count * size_of::<layout::Vertex>(), Usage::VERTEX)?, sent: 0 })
    }

    /// Gives whether all are there now.
    pub fn send_more(&mut self, gpu: &Gpu, surface: &Surface) -> bool {
        let starts = pool_starts(surface);
        let due = self.sent..starts[surface.pools.len()].min(self.sent + PER_FRAME);
        let of_pools = surface.pools.iter().zip(starts.windows(2)).flat_map(|(pool, ends)| {
            (due.start.max(ends[0])..due.end.min(ends[1])).map(move |place| {
                let vertex = place - ends[0];
                let (point, morphs) = (pool.points[vertex], surface.morphs.range(pool.points[vertex].index()));
                layout::Vertex {
                    position: surface.position(point),
                    normal: pool.normals[vertex],
                    uv: pool.uvs.get(vertex).copied().unwrap_or_default(),
                    colour: pool.colours.get(vertex).copied().unwrap_or([u8::MAX; 4]),
                    point: point.0,
                    morphs: [morphs.start as u32, morphs.end as u32],
                }
            })
        });
        gpu.write_at(&self.buffer, due.start, &of_pools.collect::<Vec<_>>());
        self.sent = due.end;
        self.sent == starts[surface.pools.len()]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Topology {
    Triangles,
    Edges,
}

pub struct Indices {
    pub buffer: wgpu::Buffer,
    /// Of the parts that have been sent whole.
    pub of_part: Vec<Range<u32>>,
    /// The points whose triangles are left out.
    pub hidden: Option<Field>,
    topology: Topology,
    /// How many triangles of the next part have been sent, and how many indices in all.
    sent: (usize, usize),
}

impl Indices {
    pub fn new(gpu: &Gpu, surface: &Surface, topology: Topology, hidden: Option<Field>) -> Result<Self, String> {
        let triangles: usize = surface.parts.iter().map(|part| part.indices.len()).sum();
        let most = triangles * if topology == Topology::Edges { 6 } else { 3 };
        let buffer = gpu.empty(most * size_of::<u32>(), Usage::INDEX)?;
        Ok(Self { buffer, of_part: Vec::new(), hidden, topology, sent: (0, 0) })
    }

    /// Gives whether all are there now.
    pub fn send_more(&mut self, gpu: &Gpu, surface: &Surface) -> bool {
        let (starts, mut room) = (pool_starts(surface), PER_FRAME);
        while let Some(part) = surface.parts.get(self.of_part.len()).filter(|_| room > 0) {
            let due = &part.indices[self.sent.0..part.indices.len().min(self.sent.0 + room)];
            let (points, first) = (&surface.pools[part.pool].points, starts[part.pool] as u32);
            let is_hidden =
                |&vertex: &u32| self.hidden.as_ref().is_some_and(|hidden| hidden.get(points[vertex as usize]) > 0.0);
            let shown = due.iter().filter(|corners| !corners.iter().any(is_hidden));
            let shown: Vec<[u32; 3]> = shown.map(|&[a, b, c]| [first + a, first + b, first + c]).collect();
            let indices = if self.topology == Topology::Edges { edges(&shown) } else { shown.into_flattened() };
            gpu.write_at(&self.buffer, self.sent.1, &indices);
            (self.sent, room) = ((self.sent.0 + due.len(), self.sent.1 + indices.len()), room - due.len());
            if self.sent.0 == part.indices.len() {
                self.of_part.push(self.of_part.last().map_or(0, |last| last.end)..self.sent.1 as u32);
                self.sent.0 = 0;
            }
        }
        self.of_part.len() == surface.parts.len()
    }
}

fn edges(triangles: &[[u32; 3]]) -> Vec<u32> {
    let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let mut edges: Vec<[u32; 2]> = sides.map(|[from, to]| [from.min(to), from.max(to)]).collect();
    radsort::sort_by_key(&mut edges, |&[from, to]| (from, to));
    edges.dedup();
    edges.into_flattened()
}
