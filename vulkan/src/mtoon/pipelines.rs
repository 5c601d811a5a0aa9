//! The layouts and pipelines of VRM materials.

use ash::vk::{self, DescriptorType, Format};
use throng_core::vrm::Vertex;
use throng_shaders::mtoon::{self, AttributeFormat, Instance, spirv::*};

use crate::{
    TargetDesc,
    error::Result,
    gpu::{Blend, Owned, PipelineDesc, PipelineLayout, SetLayout, VertexLayout},
    renderer::Shared,
};

pub(super) struct Layouts {
    pub(super) morphs: SetLayout,
    pub(super) material: SetLayout,
    pipeline: PipelineLayout,
}

impl Layouts {
    pub(super) fn new(Shared { gpu, ring, .. }: &Shared) -> Result<Self> {
        let morphs = SetLayout::new(gpu, &[DescriptorType::STORAGE_BUFFER])?;
        let textures =
            [DescriptorType::SAMPLED_IMAGE, DescriptorType::SAMPLER].repeat(mtoon::TEXTURE_SLOTS);
        let material =
            SetLayout::new(gpu, &[&[DescriptorType::UNIFORM_BUFFER], &textures[..]].concat())?;
        let sets = [&ring.uniform_layout, &ring.storage_layout, &morphs, &material];
        Ok(Self { pipeline: PipelineLayout::of_sets(gpu, sets)?, morphs, material })
    }
}

/// What a material does with its alpha, in the order of drawing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Coverage {
    Opaque,
    Cutout,
    Blended,
}

/// The pipelines on one kind of target.
pub(crate) struct Pipelines {
    pub(super) layout: vk::PipelineLayout,
    /// The surface and the outline of each [`Coverage`]; for shadows, only opaque and cut-out surfaces.
    all: Vec<Owned<vk::Pipeline>>,
    is_shadow: bool,
}

impl Pipelines {
    pub(super) fn new(layouts: &Layouts, target: &TargetDesc) -> Result<Self> {
        let attribute = |(format, offset)| (vulkan_format(format), offset);
        let buffers = [
            VertexLayout {
                stride: size_of::<Vertex>(),
                attributes: &mtoon::VERTEX_ATTRIBUTES.map(attribute),
            },
            VertexLayout {
                stride: size_of::<Instance>(),
                attributes: &mtoon::INSTANCE_ATTRIBUTES.map(attribute),
            },
        ];
        let (layout, formats, depth_bias) =
            (&layouts.pipeline, target.formats(), target.depth_bias);
        let desc = PipelineDesc { layout, buffers: &buffers, formats, depth_bias };
        let variants: &[_] = if target.has_color() {
            &[
                (SURFACE_VERTEX, Some(SURFACE_FRAGMENT), Blend::Replace),
                (OUTLINE_VERTEX, Some(OUTLINE_FRAGMENT), Blend::Replace),
                (SURFACE_VERTEX, Some(SURFACE_CUTOUT_FRAGMENT), Blend::Replace),
                (OUTLINE_VERTEX, Some(OUTLINE_CUTOUT_FRAGMENT), Blend::Replace),
                (SURFACE_VERTEX, Some(SURFACE_FRAGMENT), Blend::Over),
                (OUTLINE_VERTEX, Some(OUTLINE_FRAGMENT), Blend::Over),
            ]
        } else {
            &[
                (SURFACE_VERTEX, None, Blend::Replace),
                (SURFACE_VERTEX, Some(DEPTH_CUTOUT_FRAGMENT), Blend::Replace),
            ]
        };
        let all =
            variants.iter().map(|&(vertex, fragment, blend)| desc.build(vertex, fragment, blend));
        Ok(Self {
            layout: layout.raw(),
            all: all.collect::<Result<_>>()?,
            is_shadow: !target.has_color(),
        })
    }

    pub(super) fn get(&self, coverage: Coverage, is_outline: bool) -> vk::Pipeline {
        let index = if self.is_shadow {
            usize::from(coverage != Coverage::Opaque)
        } else {
            2 * coverage as usize + usize::from(is_outline)
        };
        self.all[index].raw()
    }
}

/// Every device reads all of these from vertex buffers.
fn vulkan_format(format: AttributeFormat) -> Format {
    match format {
        AttributeFormat::Float32x2 => Format::R32G32_SFLOAT,
        AttributeFormat::Float32x3 => Format::R32G32B32_SFLOAT,
        AttributeFormat::Float32x4 => Format::R32G32B32A32_SFLOAT,
        AttributeFormat::Uint32x2 => Format::R32G32_UINT,
        AttributeFormat::Uint32x3 => Format::R32G32B32_UINT,
        AttributeFormat::Uint16x4 => Format::R16G16B16A16_UINT,
        AttributeFormat::Unorm16x4 => Format::R16G16B16A16_UNORM,
        AttributeFormat::Snorm16x4 => Format::R16G16B16A16_SNORM,
    }
}
