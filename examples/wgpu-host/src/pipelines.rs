//! The layouts and pipelines that `throng_shaders::mtoon` describes.

use throng_core::vrm::{AlphaMode, Material, Vertex};
use throng_shaders::mtoon::{self, Attribute, AttributeFormat};
use wgpu::{BindingType, BufferBindingType, CompareFunction, Face, VertexFormat, VertexStepMode};

use crate::gpu::{COLOR, DEPTH};

pub(crate) struct Layouts {
    pub(crate) view: wgpu::BindGroupLayout,
    pub(crate) batch: wgpu::BindGroupLayout,
    pub(crate) morphs: wgpu::BindGroupLayout,
    pub(crate) material: wgpu::BindGroupLayout,
    pipeline: wgpu::PipelineLayout,
    module: wgpu::ShaderModule,
}

impl Layouts {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let (uniform, storage) = (
            buffer(BufferBindingType::Uniform),
            buffer(BufferBindingType::Storage { read_only: true }),
        );
        let texture = BindingType::Texture {
            sample_type: Default::default(),
            view_dimension: Default::default(),
            multisampled: false,
        };
        let textures = [texture, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)]
            .repeat(mtoon::TEXTURE_SLOTS);
        let group = |types: &[BindingType]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            })
        };
        let (view, batch, morphs) = (group(&[uniform]), group(&[storage; 3]), group(&[storage]));
        let material = group(&[&[uniform], &textures[..]].concat());
        let bind_group_layouts = &[&view, &batch, &morphs, &material].map(Some);
        let pipeline = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts,
            ..Default::default()
        });
        let source = wgpu::ShaderSource::Wgsl(mtoon::WGSL.into());
        let module = device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("MToon"), source });
        Self { view, batch, morphs, material, pipeline, module }
    }

    pub(crate) fn pipeline(&self, device: &wgpu::Device, variant: Variant) -> wgpu::RenderPipeline {
        let (stem, depth_compare) = if variant.is_outline {
            ("outline", CompareFunction::Less)
        } else {
            ("surface", CompareFunction::LessEqual)
        };
        let cutout = if variant.cuts_out { "_cutout" } else { "" };
        let per_vertex = attributes(mtoon::VERTEX_ATTRIBUTES);
        let per_instance = attributes(mtoon::INSTANCE_ATTRIBUTES);
        let buffer = |stride: usize, step_mode, attributes| {
            Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
        };
        let blend = variant.blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&self.pipeline),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(&format!("{stem}_vertex")),
                compilation_options: Default::default(),
                buffers: &[
                    buffer(size_of::<Vertex>(), VertexStepMode::Vertex, &per_vertex),
                    buffer(size_of::<mtoon::Instance>(), VertexStepMode::Instance, &per_instance),
                ],
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(&format!("{stem}{cutout}_fragment")),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend, ..COLOR.into() })],
            }),
            primitive: wgpu::PrimitiveState { cull_mode: variant.cull, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(variant.writes_depth),
                depth_compare: Some(depth_compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// What tells one pipeline from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    is_outline: bool,
    cuts_out: bool,
    pub(crate) blends: bool,
    writes_depth: bool,
    cull: Option<Face>,
}

impl Variant {
    pub(crate) fn new(material: &Material, is_outline: bool) -> Self {
        let blends = material.alpha_mode == AlphaMode::Blend;
        Self {
            is_outline,
            cuts_out: matches!(material.alpha_mode, AlphaMode::Mask { .. }),
            blends,
            writes_depth: !blends || material.blend_queue().writes_depth,
            cull: if is_outline {
                Some(Face::Front)
            } else {
                (!material.double_sided).then_some(Face::Back)
            },
        }
    }
}

fn attributes(list: &[Attribute]) -> Vec<wgpu::VertexAttribute> {
    let attribute = |&Attribute { location, format, offset, .. }| {
        let format = match format {
            AttributeFormat::Float32x2 => VertexFormat::Float32x2,
            AttributeFormat::Float32x3 => VertexFormat::Float32x3,
            AttributeFormat::Float32x4 => VertexFormat::Float32x4,
            AttributeFormat::Uint32x2 => VertexFormat::Uint32x2,
            AttributeFormat::Uint32x3 => VertexFormat::Uint32x3,
            AttributeFormat::Uint16x4 => VertexFormat::Uint16x4,
            AttributeFormat::Unorm16x4 => VertexFormat::Unorm16x4,
            AttributeFormat::Snorm16x4 => VertexFormat::Snorm16x4,
            other => panic!("a newer throng-shaders needs {other:?} here"),
        };
        wgpu::VertexAttribute { format, offset: offset as u64, shader_location: location }
    };
    list.iter().map(attribute).collect()
}
