//! The shader, and the pipelines made from it.

use wgpu::{BindingType, BufferBindingType, PrimitiveTopology, ShaderStages};

use super::layout::Vertex;

pub const SAMPLES: u32 = 4;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const STORAGE_BUFFERS: usize = 7;

pub struct Pipelines {
    pub character_layout: wgpu::BindGroupLayout,
    pub image_layout: wgpu::BindGroupLayout,
    pub backdrop: wgpu::RenderPipeline,
    pub floor: wgpu::RenderPipeline,
    pub weights: wgpu::RenderPipeline,
    pub textured: wgpu::RenderPipeline,
    pub wire: wgpu::RenderPipeline,
    pub ghost: wgpu::RenderPipeline,
}

#[derive(Clone, Copy, PartialEq)]
enum Cover {
    /// Behind everything.
    Ground,
    Solid,
    Clear,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let storage = (ShaderStages::VERTEX, buffer(BufferBindingType::Storage { read_only: true }));
        let scene = (ShaderStages::VERTEX_FRAGMENT, buffer(BufferBindingType::Uniform));
        let character_layout = group_layout(device, std::iter::once(scene).chain([storage; STORAGE_BUFFERS]));
        let image = BindingType::Texture {
            sample_type: Default::default(),
            view_dimension: Default::default(),
            multisampled: false,
        };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let image_layout = group_layout(device, [image, sampler].into_iter().map(|ty| (ShaderStages::FRAGMENT, ty)));

        let module = device.create_shader_module(wgpu::include_wgsl!("../../../shaders/viewport.wgsl"));
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&character_layout), Some(&image_layout)],
            ..Default::default()
        });
        let pipeline = |vertex: &str, fragment: &str, topology: PrimitiveTopology, cover: Cover| {
            let blend = (cover == Cover::Clear).then_some(wgpu::BlendState::ALPHA_BLENDING);
            // The skin is pushed back a little, so that its own edges show in front of it.
            let bias = wgpu::DepthBiasState { constant: -2, slope_scale: -1.0, clamp: 0.0 };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(fragment),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: if topology == PrimitiveTopology::TriangleStrip { &[] } else { &[Vertex::LAYOUT] },
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })],
                }),
                primitive: wgpu::PrimitiveState { topology, ..Default::default() },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(cover == Cover::Solid),
                    depth_compare: Some(if cover == Cover::Ground {
                        wgpu::CompareFunction::Always
                    } else {
                        wgpu::CompareFunction::GreaterEqual
                    }),
                    stencil: Default::default(),
                    bias: if cover == Cover::Solid { bias } else { Default::default() },
                }),
                multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        };
        Self {
            backdrop: pipeline("backdrop_vertex", "backdrop_fragment", PrimitiveTopology::TriangleStrip, Cover::Ground),
            floor: pipeline("floor_vertex", "floor_fragment", PrimitiveTopology::TriangleStrip, Cover::Clear),
            weights: pipeline("surface_vertex", "weights_fragment", PrimitiveTopology::TriangleList, Cover::Solid),
            textured: pipeline("surface_vertex", "textured_fragment", PrimitiveTopology::TriangleList, Cover::Solid),
            wire: pipeline("surface_vertex", "wire_fragment", PrimitiveTopology::LineList, Cover::Clear),
            ghost: pipeline("surface_vertex", "ghost_fragment", PrimitiveTopology::TriangleList, Cover::Clear),
            character_layout,
            image_layout,
        }
    }
}

fn group_layout(
    device: &wgpu::Device,
    bindings: impl Iterator<Item = (ShaderStages, BindingType)>,
) -> wgpu::BindGroupLayout {
    let entry = |((visibility, ty), binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &bindings.zip(0..).map(entry).collect::<Vec<_>>(),
    })
}

pub fn bind_group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        resources.into_iter().zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
