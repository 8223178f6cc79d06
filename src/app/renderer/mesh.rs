//! A character's buffers. Geometry goes up once; each frame sends the pose and what was painted.

use std::sync::Arc;

use sinew::document::Subject;
use wgpu::BufferUsages as Usage;

use super::geometry::{Indices, Topology, Vertices};
use super::marks::{self, MarkBuffer};
use super::pipelines::{Pipelines, bind_group};
use super::weights::WeightBuffer;
use super::{Gpu, layout};
use crate::ui::Picture;

pub struct Mesh {
    subject: Arc<Subject>,
    pub bind_group: wgpu::BindGroup,
    scene: wgpu::Buffer,
    weights: WeightBuffer,
    palette: wgpu::Buffer,
    morph_weights: wgpu::Buffer,
    marks: MarkBuffer,
    vertices: Vertices,
    /// None until there is all that it takes to draw them.
    triangles: Option<Indices>,
    /// Those that take their place once they are sent.
    next_triangles: Option<Indices>,
    /// Made when the wireframe is first shown.
    edges: Option<Indices>,
    /// Whether there is more to send.
    pub is_behind: bool,
    /// How many bytes of weights the last frame sent.
    pub weight_bytes_sent: usize,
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
            vertices: Vertices::new(gpu, surface)?,
            triangles: None,
            next_triangles: Some(Indices::new(gpu, surface, Topology::Triangles, picture.hidden.clone())?),
            edges: None,
            is_behind: true,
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
        self.weight_bytes_sent = self.weights.update(gpu, &picture.weights);
        self.marks.update(gpu, picture);
        let has_points = self.vertices.send_more(gpu, surface) && self.weights.backlog.is_empty();

        let indices = |topology| Indices::new(gpu, surface, topology, picture.hidden.clone()).ok();
        if self.next_triangles.as_ref().or(self.triangles.as_ref()).is_some_and(|known| known.hidden != picture.hidden)
        {
            (self.next_triangles, self.edges) = (indices(Topology::Triangles), None);
        }
        if let Some(whole) = self.next_triangles.take_if(|next| next.send_more(gpu, surface) && has_points) {
            self.triangles = Some(whole);
        }
        if picture.wireframe && self.edges.is_none() && self.triangles.is_some() {
            self.edges = indices(Topology::Edges);
        }
        let has_edges = self.edges.as_mut().is_none_or(|edges| edges.send_more(gpu, surface));
        self.is_behind = !(has_points && has_edges && self.next_triangles.is_none() && self.marks.backlog.is_empty());
    }

    pub fn draw_triangles(&self, pass: &mut wgpu::RenderPass, part: usize) {
        self.triangles.iter().for_each(|triangles| self.draw(pass, triangles, part));
    }

    pub fn draw_edges(&self, pass: &mut wgpu::RenderPass, part: usize) {
        self.edges.iter().for_each(|edges| self.draw(pass, edges, part));
    }

    /// The instance number tells the shader which part it is drawing.
    fn draw(&self, pass: &mut wgpu::RenderPass, indices: &Indices, part: usize) {
        let Some(range) = indices.of_part.get(part) else { return };
        pass.set_vertex_buffer(0, self.vertices.buffer.slice(..));
        pass.set_index_buffer(indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(range.clone(), 0, part as u32..part as u32 + 1);
    }
}
