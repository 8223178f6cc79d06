//! A character's buffers. Geometry goes up once; each frame sends the pose and what was painted.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use sinew::document::Subject;
use sinew::surface::Surface;
use sinew::weights::Field;
use wgpu::BufferUsages as Usage;

use super::marks::{self, MarkBuffer};
use super::pipelines::{Pipelines, bind_group};
use super::weights::WeightBuffer;
use super::{Gpu, layout};
use crate::ui::Picture;

/// Larger than any element, since a bound buffer must hold at least one.
const LEAST_BYTES: usize = 256;

pub struct Mesh {
    subject: Arc<Subject>,
    pub bind_group: wgpu::BindGroup,
    scene: wgpu::Buffer,
    weights: WeightBuffer,
    palette: wgpu::Buffer,
    morph_weights: wgpu::Buffer,
    marks: MarkBuffer,
    vertices: wgpu::Buffer,
    triangles: Indices,
    /// Made when the wireframe is first shown.
    edges: Option<Indices>,
    /// What the indices leave out.
    hidden: Option<Field>,
    /// How many bytes of weights the last frame sent.
    pub weight_bytes_sent: usize,
}

struct Indices {
    buffer: wgpu::Buffer,
    of_part: Vec<Range<u32>>,
}

impl Gpu {
    fn empty(&self, bytes: usize, usage: Usage) -> Result<wgpu::Buffer, String> {
        let limits = self.device.limits();
        let most = if usage == Usage::STORAGE {
            limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
        } else {
            limits.max_buffer_size
        };
        let size = bytes.max(LEAST_BYTES) as u64;
        if size > most {
            return Err(format!(
                "It needs a buffer of {} MiB, and this GPU allows {} MiB. Scripts and export still work.",
                size >> 20,
                most >> 20
            ));
        }
        Ok(self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage: usage | Usage::COPY_DST,
            mapped_at_creation: false,
        }))
    }

    fn filled<T: Pod>(&self, items: &[T], usage: Usage) -> Result<wgpu::Buffer, String> {
        self.empty(size_of_val(items), usage).inspect(|buffer| self.write(buffer, items))
    }

    fn write<T: Pod>(&self, buffer: &wgpu::Buffer, items: &[T]) {
        self.queue.write_buffer(buffer, 0, bytemuck::cast_slice(items));
    }
}

impl Mesh {
    pub fn new(gpu: &Gpu, pipelines: &Pipelines, picture: &Picture) -> Result<Self, String> {
        let character = &picture.subject.character;
        let surface = &character.surface;
        let (mut slot_tables, mut table_starts) = (Vec::new(), Vec::new());
        for binding in &surface.bindings {
            table_starts.push(slot_tables.len());
            slot_tables.extend_from_slice(&binding.slot_of_joint);
        }
        let parts: Vec<_> =
            surface.parts.iter().map(|part| layout::Part::new(character, part, table_starts[part.binding])).collect();
        let morphs = surface
            .morphs
            .items()
            .iter()
            .map(|morph| layout::MorphOffset { offset: morph.offset, channel: morph.channel });
        let storage = |bytes: usize| gpu.empty(bytes, Usage::STORAGE);
        // In the order of the shader's bindings.
        let buffers = [
            gpu.empty(size_of::<layout::Scene>(), Usage::UNIFORM)?,
            storage(WeightBuffer::bytes_for(surface.point_count(), picture.limit))?,
            gpu.filled(&slot_tables, Usage::STORAGE)?,
            storage(picture.stance.palette.len() * size_of::<layout::Slot>())?,
            gpu.filled(&parts, Usage::STORAGE)?,
            gpu.filled(&morphs.collect::<Vec<_>>(), Usage::STORAGE)?,
            storage(size_of_val(picture.stance.morphs.as_slice()))?,
            storage(surface.point_count() * marks::BYTES_PER_POINT)?,
        ];
        let bind_group =
            bind_group(&gpu.device, &pipelines.character_layout, buffers.iter().map(wgpu::Buffer::as_entire_binding));
        let [scene, weights, _, palette, _, _, morph_weights, marks] = buffers;
        Ok(Self {
            subject: picture.subject.clone(),
            bind_group,
            scene,
            weights: WeightBuffer::new(weights, picture.limit),
            palette,
            morph_weights,
            marks: MarkBuffer::new(marks),
            vertices: gpu.filled(&vertices(surface), Usage::VERTEX)?,
            triangles: Indices::new(gpu, picture, corners)?,
            edges: None,
            hidden: picture.hidden.clone(),
            weight_bytes_sent: 0,
        })
    }

    pub fn is_for(&self, picture: &Picture) -> bool {
        Arc::ptr_eq(&self.subject, &picture.subject) && self.weights.limit == picture.limit
    }

    pub fn update(&mut self, gpu: &Gpu, picture: &Picture) {
        let surface = &self.subject.character.surface;
        let slots = surface.bindings.iter().flat_map(|binding| &binding.slots).zip(&picture.stance.palette);
        gpu.write(
            &self.palette,
            &slots.map(|(slot, matrix)| layout::Slot::new(matrix, slot.joint)).collect::<Vec<_>>(),
        );
        gpu.write(&self.morph_weights, &picture.stance.morphs);
        gpu.write(&self.scene, &[layout::Scene::new(picture)]);
        self.weight_bytes_sent = self.weights.update(&gpu.queue, &picture.weights);
        if self.hidden != picture.hidden
            && let Ok(triangles) = Indices::new(gpu, picture, corners)
        {
            (self.triangles, self.edges, self.hidden) = (triangles, None, picture.hidden.clone());
        }
        if picture.wireframe && self.edges.is_none() {
            self.edges = Indices::new(gpu, picture, edges).ok();
        }
        self.marks.update(&gpu.queue, picture);
    }

    pub fn draw_triangles(&self, pass: &mut wgpu::RenderPass, part: usize) {
        self.draw(pass, &self.triangles, part);
    }

    pub fn draw_edges(&self, pass: &mut wgpu::RenderPass, part: usize) {
        self.edges.iter().for_each(|edges| self.draw(pass, edges, part));
    }

    /// The instance number tells the shader which part it is drawing.
    fn draw(&self, pass: &mut wgpu::RenderPass, indices: &Indices, part: usize) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(indices.of_part[part].clone(), 0, part as u32..part as u32 + 1);
    }
}

/// All pools, end to end.
fn vertices(surface: &Surface) -> Vec<layout::Vertex> {
    let of_pools = surface.pools.iter().flat_map(|pool| {
        pool.points.iter().enumerate().map(|(vertex, &point)| {
            let morphs = surface.morphs.range(point.index());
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
    of_pools.collect()
}

impl Indices {
    fn new(gpu: &Gpu, picture: &Picture, indices_of: fn(Vec<[u32; 3]>) -> Vec<u32>) -> Result<Self, String> {
        let surface = &picture.subject.character.surface;
        let sizes = surface.pools.iter().map(|pool| pool.points.len() as u32);
        let pool_starts: Vec<u32> = sizes.scan(0, |next, size| Some(std::mem::replace(next, *next + size))).collect();
        let (mut all, mut of_part) = (Vec::new(), Vec::new());
        for part in &surface.parts {
            let start = all.len() as u32;
            let is_hidden = |&vertex: &u32| {
                picture
                    .hidden
                    .as_ref()
                    .is_some_and(|hidden| hidden.get(surface.pools[part.pool].points[vertex as usize]) > 0.0)
            };
            let shown = part.indices.iter().copied().filter(|corners| !corners.iter().any(is_hidden));
            all.extend(indices_of(shown.collect()).into_iter().map(|vertex| pool_starts[part.pool] + vertex));
            of_part.push(start..all.len() as u32);
        }
        Ok(Self { buffer: gpu.filled(&all, Usage::INDEX)?, of_part })
    }
}

fn corners(triangles: Vec<[u32; 3]>) -> Vec<u32> {
    triangles.into_flattened()
}

fn edges(triangles: Vec<[u32; 3]>) -> Vec<u32> {
    let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let mut edges: Vec<[u32; 2]> = sides.map(|[from, to]| [from.min(to), from.max(to)]).collect();
    edges.sort_unstable();
    edges.dedup();
    edges.into_flattened()
}
