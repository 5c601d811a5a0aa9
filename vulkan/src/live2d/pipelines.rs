//! The layouts and pipelines of Live2D.

use std::mem::offset_of;

use ash::vk::{self, DescriptorType, Format};
use throng_shaders::live2d::{Instance, Vertex, spirv::*};

use super::{model::Mode, pages};
use crate::{
    ColorSpace,
    error::Result,
    gpu::{
        Blend, Formats, Owned, PipelineDesc, PipelineLayout, SamplerDesc, SetLayout, VertexLayout,
    },
    shared::Shared,
};

const BUFFERS: [VertexLayout<'_>; 2] = [
    VertexLayout {
        stride: size_of::<Vertex>(),
        attributes: &[
            (Format::R32G32_SFLOAT, offset_of!(Vertex, uv)),
            (Format::R32G32B32A32_UINT, offset_of!(Vertex, appearance)),
        ],
    },
    VertexLayout {
        stride: size_of::<Instance>(),
        attributes: &[
            (Format::R32G32B32A32_SFLOAT, offset_of!(Instance, to_clip)),
            (Format::R32G32B32A32_SFLOAT, offset_of!(Instance, to_clip) + 16),
            (Format::R32G32B32A32_SFLOAT, offset_of!(Instance, to_clip) + 32),
            (Format::R32G32B32A32_SFLOAT, offset_of!(Instance, bounds)),
            (Format::R32G32B32A32_SFLOAT, offset_of!(Instance, source)),
            (Format::R32G32B32A32_UINT, offset_of!(Instance, positions)),
        ],
    },
];

pub(super) struct Layouts {
    /// An array texture and its sampler: a model's textures, the masks, a layer or the backdrop.
    pub(super) texture: SetLayout,
    pub(super) pipeline: PipelineLayout,
    pub(super) model_sampler: vk::Sampler,
    pub(super) page_sampler: vk::Sampler,
    dual_source: bool,
}

impl Layouts {
    pub(super) fn new(Shared { gpu, ring, samplers, .. }: &mut Shared) -> Result<Self> {
        let texture =
            SetLayout::new(gpu, &[DescriptorType::SAMPLED_IMAGE, DescriptorType::SAMPLER])?;
        let wrap = [vk::SamplerAddressMode::CLAMP_TO_EDGE; 2];
        Ok(Self {
            pipeline: PipelineLayout::of_sets(
                gpu,
                [&ring.storage_layout, &texture, &texture, &texture],
            )?,
            texture,
            model_sampler: samplers.get(gpu, SamplerDesc::TRILINEAR_REPEAT)?,
            page_sampler: samplers
                .get(gpu, SamplerDesc { wrap, ..SamplerDesc::TRILINEAR_REPEAT })?,
            dual_source: gpu.features.dual_source_blend,
        })
    }

    fn desc(&self, formats: Formats, color_space: ColorSpace) -> PipelineDesc<'_> {
        PipelineDesc {
            layout: &self.pipeline,
            buffers: &BUFFERS,
            formats,
            depth_bias: [0.0; 2],
            constant: (color_space != ColorSpace::Encoded).into(),
        }
    }
}

/// The classic blend modes on one kind of target.
pub(crate) struct Pipelines {
    mesh: Owned<vk::Pipeline>,
    /// None where dual-source blending lets `mesh` multiply too.
    mesh_multiply: Option<Owned<vk::Pipeline>>,
    quad: Owned<vk::Pipeline>,
    quad_multiply: Owned<vk::Pipeline>,
    pub(super) overlay: Owned<vk::Pipeline>,
}

impl Pipelines {
    pub(super) fn new(
        layouts: &Layouts,
        formats: Formats,
        color_space: ColorSpace,
    ) -> Result<Self> {
        let desc = layouts.desc(formats, color_space);
        let mesh = |fragment, blend| desc.build(MESH_VERTEX, Some(fragment), blend);
        let quad = |blend| desc.build(QUAD_VERTEX, Some(QUAD_FRAGMENT), blend);
        let (mesh, mesh_multiply) = if layouts.dual_source {
            (mesh(MESH_DUAL_SOURCE_FRAGMENT, Blend::DualSource)?, None)
        } else {
            (mesh(MESH_FRAGMENT, Blend::Over)?, Some(mesh(MESH_FRAGMENT, Blend::Multiply)?))
        };
        Ok(Self {
            mesh,
            mesh_multiply,
            quad: quad(Blend::Over)?,
            quad_multiply: quad(Blend::Multiply)?,
            overlay: desc.build(QUAD_VERTEX, Some(OVERLAY_FRAGMENT), Blend::Replace)?,
        })
    }

    pub(super) fn mesh(&self, mode: Mode) -> vk::Pipeline {
        self.mesh_multiply.as_ref().filter(|_| mode == Mode::Multiply).unwrap_or(&self.mesh).raw()
    }

    pub(super) fn quad(&self, mode: Mode) -> vk::Pipeline {
        if mode == Mode::Multiply { &self.quad_multiply } else { &self.quad }.raw()
    }
}

/// The pipelines that draw into our own pages.
pub(super) struct OwnPipelines {
    pub(super) mask: Owned<vk::Pipeline>,
    classic: Pipelines,
    mesh_on_backdrop: Owned<vk::Pipeline>,
    quad_on_backdrop: Owned<vk::Pipeline>,
}

impl OwnPipelines {
    pub(super) fn new(layouts: &Layouts) -> Result<Self> {
        let desc = layouts.desc(pages::FORMATS, ColorSpace::Encoded);
        Ok(Self {
            mask: desc.build(MESH_VERTEX, Some(MASK_FRAGMENT), Blend::Coverage)?,
            classic: Pipelines::new(layouts, pages::FORMATS, ColorSpace::Encoded)?,
            mesh_on_backdrop: desc.build(
                MESH_VERTEX,
                Some(MESH_BACKDROP_FRAGMENT),
                Blend::Replace,
            )?,
            quad_on_backdrop: desc.build(
                QUAD_VERTEX,
                Some(QUAD_BACKDROP_FRAGMENT),
                Blend::Replace,
            )?,
        })
    }

    pub(super) fn mesh(&self, mode: Mode) -> vk::Pipeline {
        if mode == Mode::Backdrop { self.mesh_on_backdrop.raw() } else { self.classic.mesh(mode) }
    }

    pub(super) fn quad(&self, mode: Mode) -> vk::Pipeline {
        if mode == Mode::Backdrop { self.quad_on_backdrop.raw() } else { self.classic.quad(mode) }
    }
}
