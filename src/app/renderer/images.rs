//! The textured view's images, uploaded when that view is first shown.

use image::RgbaImage;
use wgpu::util::{DeviceExt, TextureDataOrder};

use super::Gpu;
use super::pipelines::{Pipelines, bind_group};
use crate::ui::{Picture, Shading, Texture};

pub struct Images {
    white: wgpu::BindGroup,
    uploaded: Option<Vec<Option<wgpu::BindGroup>>>,
}

impl Images {
    pub fn new(gpu: &Gpu, pipelines: &Pipelines) -> Self {
        let white = Texture { levels: vec![RgbaImage::from_pixel(1, 1, [u8::MAX; 4].into())] };
        Self { white: upload(gpu, pipelines, &white), uploaded: None }
    }

    pub fn update(&mut self, gpu: &Gpu, pipelines: &Pipelines, picture: &Picture) {
        if let Some(textures) =
            picture.textures.as_ref().filter(|_| picture.shading == Shading::Textured && self.uploaded.is_none())
        {
            self.uploaded = Some(
                textures
                    .iter()
                    .map(|texture| texture.as_ref().map(|texture| upload(gpu, pipelines, texture)))
                    .collect(),
            );
        }
    }

    pub fn bind_group(&self, image: Option<usize>) -> &wgpu::BindGroup {
        image.and_then(|image| self.uploaded.as_ref()?.get(image)?.as_ref()).unwrap_or(&self.white)
    }
}

fn upload(gpu: &Gpu, pipelines: &Pipelines, texture: &Texture) -> wgpu::BindGroup {
    let (width, height) = texture.levels[0].dimensions();
    let description = wgpu::TextureDescriptor {
        label: Some("base colour"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: texture.levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texels = texture.levels.iter().map(|level| level.as_raw().as_slice()).collect::<Vec<_>>().concat();
    let view = gpu
        .device
        .create_texture_with_data(&gpu.queue, &description, TextureDataOrder::LayerMajor, &texels)
        .create_view(&Default::default());
    let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    bind_group(
        &gpu.device,
        &pipelines.image_layout,
        [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)],
    )
}
