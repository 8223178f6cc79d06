//! Draws each [`Picture`] in its pane, with wgpu. This is the one owner of the character's copy on the GPU.

mod geometry;
mod images;
mod layout;
mod marks;
mod mesh;
mod pipelines;
#[cfg(test)]
mod tests;
mod upload;
mod weights;

use std::sync::Arc;

use sinew::document::Subject;

use crate::ui::{Picture, Shading};
use images::Images;
use mesh::Mesh;
use pipelines::{DEPTH_FORMAT, Pipelines, SAMPLES};

pub struct Target<'a> {
    pub view: &'a wgpu::TextureView,
    pub size: wgpu::Extent3d,
}

#[derive(Clone)]
struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

pub struct Renderer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    pipelines: Pipelines,
    /// The multisampled colour and depth, and their size.
    attachments: Option<([wgpu::TextureView; 2], wgpu::Extent3d)>,
    /// One for each picture of the last frame.
    panes: Vec<(Mesh, Images)>,
    /// What did not fit on the GPU, with the influence limit that was tried.
    refused: Option<(Arc<Subject>, usize)>,
}

impl Renderer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let gpu = Gpu { device: device.clone(), queue: queue.clone() };
        Self {
            pipelines: Pipelines::new(device, format),
            gpu,
            format,
            attachments: None,
            panes: Vec::new(),
            refused: None,
        }
    }

    /// Fails, once, for a character that is too large for the GPU.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target,
        pictures: &[Picture],
    ) -> Result<(), String> {
        let is_refused = |(subject, limit): &(Arc<Subject>, usize)| {
            pictures.iter().any(|picture| Arc::ptr_eq(subject, &picture.subject) && *limit == picture.limit)
        };
        if self.refused.as_ref().is_some_and(is_refused) {
            return Ok(());
        }
        self.refused = None;
        let kept = self.panes.iter().zip(pictures).take_while(|((mesh, _), picture)| mesh.is_for(picture)).count();
        self.panes.truncate(kept);
        for picture in &pictures[kept..] {
            let mesh = Mesh::new(&self.gpu, &self.pipelines, picture)
                .inspect_err(|_| self.refused = Some((picture.subject.clone(), picture.limit)))?;
            self.panes.push((mesh, Images::new(&self.gpu, &self.pipelines)));
        }
        let [colour, depth] = self.attachments(target.size);
        let window = egui::Rect::from_min_size(
            egui::Pos2::ZERO,
            egui::vec2(target.size.width as f32, target.size.height as f32),
        );
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("viewport"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &colour,
                depth_slice: None,
                resolve_target: Some(target.view),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Discard },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        for ((mesh, images), picture) in self.panes.iter_mut().zip(pictures) {
            let area = picture.area.intersect(window);
            if area.is_positive() {
                mesh.update(&self.gpu, picture);
                images.update(&self.gpu, &self.pipelines, picture);
                pass.set_viewport(area.left(), area.top(), area.width(), area.height(), 0.0, 1.0);
                record(&mut pass, &self.pipelines, mesh, images, picture);
            }
        }
        Ok(())
    }

    /// Whether it needs more frames to show the last pictures whole.
    pub fn is_behind(&self) -> bool {
        self.refused.is_none() && self.panes.iter().any(|(mesh, _)| mesh.is_behind)
    }

    fn attachments(&mut self, size: wgpu::Extent3d) -> [wgpu::TextureView; 2] {
        self.attachments.take_if(|(_, made)| *made != size);
        let attachment = |format| {
            let texture = self.gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("viewport samples"),
                size,
                mip_level_count: 1,
                sample_count: SAMPLES,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        self.attachments.get_or_insert_with(|| ([self.format, DEPTH_FORMAT].map(attachment), size)).0.clone()
    }
}

fn record(pass: &mut wgpu::RenderPass, pipelines: &Pipelines, mesh: &Mesh, images: &Images, picture: &Picture) {
    let character = &picture.subject.character;
    let shown = |ghost: bool| {
        (0..picture.parts.len()).filter(move |&part| !picture.parts[part].hidden && picture.parts[part].ghost == ghost)
    };
    pass.set_bind_group(0, &mesh.bind_group, &[]);
    pass.set_bind_group(1, images.bind_group(None), &[]);
    pass.set_pipeline(&pipelines.backdrop);
    pass.draw(0..4, 0..1);
    pass.set_pipeline(if picture.shading == Shading::Textured { &pipelines.textured } else { &pipelines.weights });
    for part in shown(false) {
        let image = character.surface.parts[part].material.and_then(|material| character.materials[material].image);
        pass.set_bind_group(1, images.bind_group(image), &[]);
        mesh.draw_triangles(pass, part);
    }
    if picture.scene_from_floor.is_some() {
        pass.set_pipeline(&pipelines.floor);
        pass.draw(0..4, 0..1);
    }
    if picture.wireframe {
        pass.set_pipeline(&pipelines.wire);
        shown(false).for_each(|part| mesh.draw_edges(pass, part));
    }
    pass.set_pipeline(&pipelines.ghost);
    shown(true).for_each(|part| mesh.draw_triangles(pass, part));
}
