//! Descriptor sets and samplers. A set is written once, when it is made.

use std::{
    collections::{HashMap, hash_map::Entry},
    slice,
    sync::Arc,
};

use ash::vk;

use super::{Gpu, Owned};
use crate::error::Result;

pub(crate) struct SetLayout {
    raw: Owned<vk::DescriptorSetLayout>,
    kinds: Box<[vk::DescriptorType]>,
}

impl SetLayout {
    /// Bindings are numbered in order, and serve both shader stages.
    pub(crate) fn new(gpu: &Arc<Gpu>, kinds: &[vk::DescriptorType]) -> Result<Self> {
        let binding = |(number, &kind)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(number)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT)
        };
        let bindings: Vec<_> = (0..).zip(kinds).map(binding).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the binding numbers are distinct.
        let raw = unsafe { Owned::new(gpu, gpu.device.create_descriptor_set_layout(&info, None)?) };
        Ok(Self { raw, kinds: kinds.into() })
    }

    pub(super) fn raw(&self) -> vk::DescriptorSetLayout {
        self.raw.raw()
    }
}

/// What one binding points at.
#[derive(Clone, Copy)]
pub(crate) enum Resource {
    Buffer { buffer: vk::Buffer, offset: usize, size: usize },
    Image(vk::ImageView),
    Sampler(vk::Sampler),
}

/// Holds the sets of one owner, which go when it does.
pub(crate) struct DescriptorPool(Owned<vk::DescriptorPool>);

impl DescriptorPool {
    /// Has room for so many sets of each layout.
    pub(crate) fn new(gpu: &Arc<Gpu>, sets: &[(&SetLayout, usize)]) -> Result<Self> {
        let (mut sizes, mut total) = (Vec::new(), 0);
        for &(layout, count) in sets {
            let descriptor_count = count.max(1) as u32;
            sizes.extend(
                layout.kinds.iter().map(|&ty| vk::DescriptorPoolSize { ty, descriptor_count }),
            );
            total += descriptor_count;
        }
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(total).pool_sizes(&sizes);
        // SAFETY: no count is 0.
        Ok(Self(unsafe { Owned::new(gpu, gpu.device.create_descriptor_pool(&info, None)?) }))
    }

    pub(crate) fn add(
        &mut self,
        layout: &SetLayout,
        resources: &[Resource],
    ) -> Result<vk::DescriptorSet> {
        debug_assert_eq!(layout.kinds.len(), resources.len());
        let (device, layouts) = (&self.0.gpu.device, [layout.raw()]);
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(self.0.raw())
            .set_layouts(&layouts);
        // SAFETY: `&mut self` keeps other threads off the pool.
        let set = unsafe { device.allocate_descriptor_sets(&info)? }[0];
        for ((binding, &kind), &resource) in (0..).zip(&layout.kinds).zip(resources) {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(binding)
                .descriptor_type(kind);
            let (buffer_info, image_info);
            let write = match resource {
                Resource::Buffer { buffer, offset, size } => {
                    let (offset, range) = (offset as u64, size as u64);
                    buffer_info = vk::DescriptorBufferInfo { buffer, offset, range };
                    write.buffer_info(slice::from_ref(&buffer_info))
                }
                Resource::Image(view) => {
                    image_info = vk::DescriptorImageInfo::default()
                        .image_view(view)
                        .image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL);
                    write.image_info(slice::from_ref(&image_info))
                }
                Resource::Sampler(sampler) => {
                    image_info = vk::DescriptorImageInfo::default().sampler(sampler);
                    write.image_info(slice::from_ref(&image_info))
                }
            };
            // SAFETY: the set is new, so no command uses it.
            unsafe { device.update_descriptor_sets(&[write], &[]) };
        }
        Ok(set)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SamplerDesc {
    pub(crate) magnify: vk::Filter,
    pub(crate) minify: vk::Filter,
    pub(crate) mipmap: Option<vk::SamplerMipmapMode>,
    pub(crate) wrap: [vk::SamplerAddressMode; 2],
}

impl SamplerDesc {
    pub(crate) const TRILINEAR_REPEAT: Self = Self {
        magnify: vk::Filter::LINEAR,
        minify: vk::Filter::LINEAR,
        mipmap: Some(vk::SamplerMipmapMode::LINEAR),
        wrap: [vk::SamplerAddressMode::REPEAT; 2],
    };
}

/// All models share their samplers: there are about a hundred kinds, and a device may hold only 4,000.
#[derive(Default)]
pub(crate) struct Samplers(HashMap<SamplerDesc, Owned<vk::Sampler>>);

impl Samplers {
    pub(crate) fn get(&mut self, gpu: &Arc<Gpu>, desc: SamplerDesc) -> Result<vk::Sampler> {
        /// Keeps to the top level, yet lets the minifying filter apply.
        const TOP_LEVEL_ONLY: f32 = 0.25;
        let vacant = match self.0.entry(desc) {
            Entry::Occupied(known) => return Ok(known.get().raw()),
            Entry::Vacant(vacant) => vacant,
        };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(desc.magnify)
            .min_filter(desc.minify)
            .mipmap_mode(desc.mipmap.unwrap_or(vk::SamplerMipmapMode::NEAREST))
            .max_lod(if desc.mipmap.is_some() { vk::LOD_CLAMP_NONE } else { TOP_LEVEL_ONLY })
            .address_mode_u(desc.wrap[0])
            .address_mode_v(desc.wrap[1]);
        // SAFETY: it uses no optional feature.
        let sampler = unsafe { Owned::new(gpu, gpu.device.create_sampler(&info, None)?) };
        Ok(vacant.insert(sampler).raw())
    }
}
