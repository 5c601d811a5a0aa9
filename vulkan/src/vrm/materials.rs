//! A model's materials on the device: a descriptor set for each, and what those point at.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use ash::vk;
use throng_core::vrm::{self, Filter, Wrap};
use throng_shaders::mtoon::{self, TextureSlot};

use super::Layouts;
use crate::{
    error::Result,
    gpu::{Buffer, DescriptorPool, Image, Owned, Resource, SamplerDesc, Samplers},
    upload::{Encoding, ModelUpload},
};

type Texture = (Owned<vk::ImageView>, Arc<Image>);

pub(super) struct Materials {
    pub(super) sets: Vec<vk::DescriptorSet>,
    _uniforms: Arc<Buffer>,
    _textures: Vec<Texture>,
}

impl Materials {
    pub(super) fn new(
        model: &vrm::Model,
        blocks: &[mtoon::Material],
        layouts: &Layouts,
        pool: &mut DescriptorPool,
        samplers: &mut Samplers,
        upload: &mut ModelUpload,
    ) -> Result<Self> {
        const BLOCK: usize = size_of::<mtoon::Material>();
        let stride =
            BLOCK.next_multiple_of(upload.gpu.limits.min_uniform_buffer_offset_alignment as usize);
        let mut bytes = vec![0; stride * blocks.len()];
        for (slot, block) in bytes.chunks_exact_mut(stride).zip(blocks) {
            slot[..BLOCK].copy_from_slice(bytemuck::bytes_of(block));
        }
        let uniforms = upload.buffer(bytes, vk::BufferUsageFlags::UNIFORM_BUFFER)?;

        let slots: Vec<_> = model
            .materials()
            .iter()
            .map(|material| mtoon::texture_slots(model, material))
            .collect();
        let textures = textures(model, slots.iter().flatten().flatten(), upload)?;
        let white = with_view(upload.white()?)?;
        let mut sets = Vec::new();
        for (index, slots) in slots.iter().enumerate() {
            let mut resources = vec![Resource::Buffer {
                buffer: uniforms.raw(),
                offset: index * stride,
                size: BLOCK,
            }];
            for slot in slots {
                let (view, _) = slot
                    .and_then(|slot| textures.get(&(slot.image, slot.is_srgb)))
                    .unwrap_or(&white);
                let sampler = sampler_desc(slot.map(|slot| slot.sampler).unwrap_or_default());
                resources.extend([
                    Resource::Image(view.raw()),
                    Resource::Sampler(samplers.get(&upload.gpu, sampler)?),
                ]);
            }
            sets.push(pool.add(&layouts.material, &resources)?);
        }
        Ok(Self {
            sets,
            _uniforms: uniforms,
            _textures: textures.into_values().chain([white]).collect(),
        })
    }
}

/// One texture for each image and encoding in use, with mipmaps only if a sampler reads them.
fn textures<'a>(
    model: &vrm::Model,
    slots: impl Iterator<Item = &'a TextureSlot>,
    upload: &mut ModelUpload,
) -> Result<HashMap<(usize, bool), Texture>> {
    let mut needs_mipmaps = BTreeMap::<_, bool>::new();
    for slot in slots {
        *needs_mipmaps.entry((slot.image, slot.is_srgb)).or_default() |=
            slot.sampler.mipmap.is_some();
    }
    let mut textures = HashMap::new();
    for (key @ (image, is_srgb), mipmaps) in needs_mipmaps {
        if let Some(image) = &model.images()[image] {
            let encoding = if is_srgb { Encoding::Srgb } else { Encoding::Linear };
            textures.insert(key, with_view(upload.texture(&[image], encoding, mipmaps)?)?);
        }
    }
    Ok(textures)
}

fn with_view(image: Arc<Image>) -> Result<Texture> {
    Ok((image.layer_view(0)?, image))
}

fn sampler_desc(sampler: vrm::Sampler) -> SamplerDesc {
    let filter = |filter| match filter {
        Filter::Nearest => vk::Filter::NEAREST,
        Filter::Linear => vk::Filter::LINEAR,
    };
    SamplerDesc {
        magnify: filter(sampler.magnify),
        minify: filter(sampler.minify),
        mipmap: sampler.mipmap.map(|filter| match filter {
            Filter::Nearest => vk::SamplerMipmapMode::NEAREST,
            Filter::Linear => vk::SamplerMipmapMode::LINEAR,
        }),
        wrap: sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            Wrap::MirroredRepeat => vk::SamplerAddressMode::MIRRORED_REPEAT,
            Wrap::ClampToEdge => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        }),
    }
}
