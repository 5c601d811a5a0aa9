//! The layouts and pipelines of VRM materials.

use std::{collections::HashMap, sync::Arc};

use ash::vk::{self, DescriptorType, Format};
use throng_core::vrm::Vertex;
use throng_shaders::mtoon::{self, Abilities, AttributeFormat, Instance, spirv::*};

use crate::{
    TargetDesc,
    error::Result,
    gpu::{Blend, Owned, PipelineDesc, PipelineLayout, SetLayout, VertexLayout},
    shared::Shared,
};

pub(super) struct Layouts {
    pub(super) morphs: SetLayout,
    pub(super) material: SetLayout,
    pipeline: Arc<PipelineLayout>,
}

impl Layouts {
    pub(super) fn new(Shared { gpu, ring, .. }: &Shared) -> Result<Self> {
        let morphs = SetLayout::new(gpu, &[DescriptorType::STORAGE_BUFFER])?;
        let textures =
            [DescriptorType::SAMPLED_IMAGE, DescriptorType::SAMPLER].repeat(mtoon::TEXTURE_SLOTS);
        let material =
            SetLayout::new(gpu, &[&[DescriptorType::UNIFORM_BUFFER], &textures[..]].concat())?;
        let sets = [&ring.uniform_layout, &ring.storage_layout, &morphs, &material];
        Ok(Self { pipeline: PipelineLayout::of_sets(gpu, sets)?.into(), morphs, material })
    }
}

/// What a material does with its alpha, in the order of drawing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Coverage {
    Opaque,
    Cutout,
    Blended,
}

/// What tells the pipelines of a target apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub(super) coverage: Coverage,
    pub(super) is_outline: bool,
    pub(super) abilities: Abilities,
}

/// The pipelines on one kind of target.
pub(crate) struct Pipelines {
    pub(super) layout: Arc<PipelineLayout>,
    pub(super) target: TargetDesc,
    specializes: bool,
    built: HashMap<Variant, Owned<vk::Pipeline>>,
}

impl Pipelines {
    /// Unless they are specialized, all are built now, so that no frame waits for one.
    pub(super) fn new(layouts: &Layouts, target: &TargetDesc, specializes: bool) -> Result<Self> {
        let mut pipelines = Self {
            layout: layouts.pipeline.clone(),
            target: *target,
            specializes,
            built: HashMap::new(),
        };
        if !specializes {
            for coverage in [Coverage::Opaque, Coverage::Cutout, Coverage::Blended] {
                for is_outline in [false, target.has_color()] {
                    pipelines.get(Variant { coverage, is_outline, abilities: Abilities::ALL })?;
                }
            }
        }
        Ok(pipelines)
    }

    pub(super) fn get(&mut self, mut variant: Variant) -> Result<vk::Pipeline> {
        if !self.specializes {
            variant.abilities = Abilities::ALL;
        }
        if !self.built.contains_key(&variant) {
            self.built.insert(variant, self.build(variant)?);
        }
        Ok(self.built[&variant].raw())
    }

    fn build(
        &self,
        Variant { coverage, is_outline, abilities }: Variant,
    ) -> Result<Owned<vk::Pipeline>> {
        let [per_vertex, per_instance] = [mtoon::VERTEX_ATTRIBUTES, mtoon::INSTANCE_ATTRIBUTES]
            .map(|list| {
                Vec::from_iter(list.iter().map(|it| (vulkan_format(it.format), it.offset)))
            });
        let buffers = [
            VertexLayout { stride: size_of::<Vertex>(), attributes: &per_vertex },
            VertexLayout { stride: size_of::<Instance>(), attributes: &per_instance },
        ];
        let (layout, formats, depth_bias) =
            (&*self.layout, self.target.formats(), self.target.depth_bias);
        let desc = PipelineDesc {
            layout,
            buffers: &buffers,
            formats,
            depth_bias,
            constant: abilities.bits(),
        };
        let fragment = match (is_outline, coverage) {
            _ if !self.target.has_color() => {
                (coverage != Coverage::Opaque).then_some(DEPTH_CUTOUT_FRAGMENT)
            }
            (false, Coverage::Cutout) => Some(SURFACE_CUTOUT_FRAGMENT),
            (false, _) => Some(SURFACE_FRAGMENT),
            (true, Coverage::Cutout) => Some(OUTLINE_CUTOUT_FRAGMENT),
            (true, _) => Some(OUTLINE_FRAGMENT),
        };
        let blend = if coverage == Coverage::Blended { Blend::Over } else { Blend::Replace };
        desc.build(if is_outline { OUTLINE_VERTEX } else { SURFACE_VERTEX }, fragment, blend)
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
        other => unreachable!("this version of throng-shaders has no {other:?}"),
    }
}
