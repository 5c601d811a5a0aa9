//! A VRM model on the device, and the draws that make up one of its avatars.

use std::{collections::BTreeSet, ops::Range, sync::Arc};

use ash::vk;
use throng_core::vrm::{self, AlphaMode};
use throng_shaders::mtoon;

use super::{
    Layouts,
    detail::{Detail, LEVELS, Levels},
    materials::Materials,
    pipelines::Coverage,
};
use crate::{
    error::{Error, Result},
    gpu::{Buffer, DescriptorPool, Geometry, Resource},
    shared::Shared,
};

/// The surface or the outline of one part.
#[derive(Clone)]
pub(super) struct Draw {
    pub(super) third_person: Levels,
    pub(super) first_person: Range<u32>,
    pub(super) material: vk::DescriptorSet,
    pub(super) coverage: Coverage,
    pub(super) abilities: mtoon::Abilities,
    pub(super) cull: vk::CullModeFlags,
    pub(super) winding: vrm::Winding,
    pub(super) writes_depth: bool,
    /// An outline's width, in metres and in heights of the picture.
    pub(super) outline: Option<[f32; 2]>,
}

pub(crate) struct Model {
    pub(super) geometry: Geometry,
    pub(super) morphs: vk::DescriptorSet,
    pub(super) opaque: Vec<Draw>,
    /// In the order of the render queue, each outline after its surface.
    pub(super) blended: Vec<Draw>,
    pub(super) shadow: Vec<Draw>,
    /// Those of its parts, each once.
    pub(super) windings: Vec<vrm::Winding>,
    /// The error of each level of detail, in metres.
    pub(super) errors: [f32; LEVELS],
    /// Of the rest pose.
    pub(super) centre: glam::Vec3,
    /// The widest outlines, as in [`Draw::outline`].
    pub(super) outline: [f32; 2],
    _pool: DescriptorPool,
    _materials: Materials,
    _buffers: [Arc<Buffer>; 2],
}

impl Model {
    pub(super) fn new(
        model: &vrm::Model,
        layouts: &Layouts,
        simplify: bool,
        shared: &mut Shared,
    ) -> Result<Self> {
        let (source, gpu) = (model.geometry(), &shared.gpu);
        let morph_bytes = size_of_val(source.morphs()).max(size_of::<vrm::Morph>());
        if morph_bytes > gpu.limits.max_storage_buffer_range as usize {
            return Err(Error::Unsupported(format!(
                "a model of {} morph deltas",
                source.morphs().len()
            )));
        }
        let blocks: Vec<_> = mtoon::Material::all(model).collect();
        let mut upload = shared.uploads.begin();
        let mut pool =
            DescriptorPool::new(gpu, &[(&layouts.morphs, 1), (&layouts.material, blocks.len())])?;
        let materials =
            Materials::new(model, &blocks, layouts, &mut pool, &mut shared.samplers, &mut upload)?;

        let detail = Detail::new(model, simplify);
        let (buffer, geometry) = upload.geometry(source.vertices(), &detail.indices)?;
        let mut bytes = bytemuck::cast_slice(source.morphs()).to_vec();
        bytes.resize(morph_bytes, 0);
        let morph_buffer = upload.buffer(bytes, vk::BufferUsageFlags::STORAGE_BUFFER)?;
        let morphs = Resource::Buffer { buffer: morph_buffer.raw(), offset: 0, size: morph_bytes };
        let morphs = pool.add(&layouts.morphs, &[morphs])?;
        shared.uploads.push(model.id(), upload);

        let draws = draws(model, &blocks, &materials.sets, detail.parts);
        let surfaces = draws.iter().filter(|draw| draw.outline.is_none());
        let shadow = surfaces.map(|draw| Draw { writes_depth: true, ..draw.clone() }).collect();
        let (blended, mut opaque): (_, Vec<_>) =
            draws.into_iter().partition(|draw| draw.coverage == Coverage::Blended);
        opaque.sort_by_key(|draw| (draw.outline.is_some(), draw.coverage));
        let widest = |unit: usize| {
            blocks.iter().map(|block| block.outline_width()[unit]).fold(0.0, f32::max)
        };
        Ok(Self {
            geometry,
            morphs,
            opaque,
            blended,
            shadow,
            windings: Vec::from_iter(BTreeSet::from_iter(
                source.parts().iter().map(|part| part.winding),
            )),
            errors: detail.errors,
            centre: detail.centre,
            outline: [0, 1].map(widest),
            _pool: pool,
            _materials: materials,
            _buffers: [buffer, morph_buffer],
        })
    }
}

/// Blended parts come last, in the order of their queues and then of the file. The others go by
/// material, so that the parts of one share a call.
fn draws(
    model: &vrm::Model,
    blocks: &[mtoon::Material],
    sets: &[vk::DescriptorSet],
    levels: Vec<Levels>,
) -> Vec<Draw> {
    let mut parts: Vec<_> = model.geometry().parts().iter().zip(levels).collect();
    parts.sort_by_key(|(part, _)| {
        let material = &model.materials()[part.material];
        let queue = material.blend_queue();
        match coverage(material) {
            Coverage::Blended => (Coverage::Blended, !queue.writes_depth, queue.offset, 0),
            other => (other, false, 0, part.material),
        }
    });

    let mut draws = Vec::new();
    for (part, third_person) in parts {
        let (material, block) = (&model.materials()[part.material], &blocks[part.material]);
        let surface = Draw {
            third_person,
            first_person: part.first_person.clone(),
            material: sets[part.material],
            coverage: coverage(material),
            abilities: block.abilities(),
            cull: if material.double_sided {
                vk::CullModeFlags::NONE
            } else {
                vk::CullModeFlags::BACK
            },
            winding: part.winding,
            writes_depth: material.alpha_mode != AlphaMode::Blend
                || material.blend_queue().writes_depth,
            outline: None,
        };
        let outline = Draw {
            cull: vk::CullModeFlags::FRONT,
            outline: Some(block.outline_width()),
            ..surface.clone()
        };
        draws.push(surface);
        draws.extend(block.has_outline().then_some(outline));
    }
    draws
}

fn coverage(material: &vrm::Material) -> Coverage {
    match material.alpha_mode {
        AlphaMode::Opaque => Coverage::Opaque,
        AlphaMode::Mask { .. } => Coverage::Cutout,
        AlphaMode::Blend => Coverage::Blended,
    }
}
