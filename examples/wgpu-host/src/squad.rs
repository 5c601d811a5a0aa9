//! One batch on the GPU. Its slices upload as they are.

use std::{collections::HashMap, ops::Range};

use anyhow::Result;
use throng_core::vrm::{Avatar, Batch};
use throng_shaders::{Camera, mtoon};
use wgpu::BufferUsages as Usage;

use crate::{
    gpu::Gpu,
    materials,
    pipelines::{Layouts, Variant},
};

/// The surface or the outline of one part.
struct Draw {
    pipeline: wgpu::RenderPipeline,
    material: wgpu::BindGroup,
    indices: Range<u32>,
}

pub(crate) struct Squad {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// From far to near.
    instances: wgpu::Buffer,
    count: u32,
    rows: wgpu::BindGroup,
    morphs: wgpu::BindGroup,
    opaque: Vec<Draw>,
    blended: Vec<Draw>,
}

impl Squad {
    pub(crate) fn new(
        gpu: &Gpu,
        layouts: &Layouts,
        batch: Batch<'_>,
        camera: &Camera,
    ) -> Result<Self> {
        let (geometry, instances) = (batch.model().geometry(), instances(batch, camera));
        let rows = [
            gpu.buffer(batch.palettes(), Usage::STORAGE),
            gpu.buffer(batch.morph_weights(), Usage::STORAGE),
            gpu.buffer(batch.material_values(), Usage::STORAGE),
        ];
        let morphs = gpu.buffer(geometry.morphs(), Usage::STORAGE);
        let [opaque, blended] = draws(gpu, layouts, batch)?;
        Ok(Self {
            vertices: gpu.buffer(geometry.vertices(), Usage::VERTEX),
            indices: gpu.buffer(geometry.indices(), Usage::INDEX),
            instances: gpu.buffer(&instances, Usage::VERTEX),
            count: instances.len() as u32,
            rows: gpu.bind_group(&layouts.batch, rows.iter().map(wgpu::Buffer::as_entire_binding)),
            morphs: gpu.bind_group(&layouts.morphs, [morphs.as_entire_binding()]),
            opaque,
            blended,
        })
    }

    /// One instanced draw for each part.
    pub(crate) fn draw_opaque(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.draw(pass, &self.opaque, 0..self.count);
    }

    /// Avatar by avatar, since the order matters.
    pub(crate) fn draw_blended(&self, pass: &mut wgpu::RenderPass<'_>) {
        (0..self.count).for_each(|instance| self.draw(pass, &self.blended, instance..instance + 1));
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, draws: &[Draw], instances: Range<u32>) {
        pass.set_bind_group(1, &self.rows, &[]);
        pass.set_bind_group(2, &self.morphs, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_vertex_buffer(1, self.instances.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        for draw in draws {
            pass.set_pipeline(&draw.pipeline);
            pass.set_bind_group(3, &draw.material, &[]);
            pass.draw_indexed(draw.indices.clone(), 0, instances.clone());
        }
    }
}

fn instances(batch: Batch<'_>, camera: &Camera) -> Vec<mtoon::Instance> {
    let (model, plane) = (batch.model(), camera.depth_plane());
    let depth = |avatar: &Avatar<'_>| {
        (0..3).map(|axis| plane[axis] * avatar.placement().translation[axis]).sum::<f32>()
    };
    let mut avatars: Vec<_> = (0..)
        .map_while(|row| batch.avatar(row))
        .filter(|avatar| avatar.instance().is_visible())
        .collect();
    avatars.sort_by(|a, b| depth(b).total_cmp(&depth(a)));

    let instance = |avatar: &Avatar<'_>| {
        let first = |row_length: usize| (avatar.row() * row_length) as u32;
        let weights = avatar.instance().has_morphs().then(|| first(model.morph_count()));
        mtoon::Instance::new(
            avatar.instance(),
            first(model.palette_len()),
            weights,
            first(model.per_avatar_materials().len()),
        )
    };
    avatars.iter().map(instance).collect()
}

/// The opaque draws and the blended ones, in the order of their render queues.
fn draws(gpu: &Gpu, layouts: &Layouts, batch: Batch<'_>) -> Result<[Vec<Draw>; 2]> {
    let model = batch.model();
    let (groups, blocks) =
        (materials::bind_groups(gpu, layouts, model)?, Vec::from_iter(mtoon::Material::all(model)));
    let mut parts = model.geometry().parts().to_vec();
    parts.sort_by_key(|part| {
        let queue = model.materials()[part.material].blend_queue();
        (!queue.writes_depth, queue.offset)
    });

    let (mut pipelines, mut draws) = (HashMap::new(), [Vec::new(), Vec::new()]);
    for part in parts {
        for is_outline in
            [false].into_iter().chain(blocks[part.material].has_outline().then_some(true))
        {
            let variant = Variant::new(&model.materials()[part.material], is_outline);
            let pipeline = pipelines
                .entry(variant)
                .or_insert_with(|| layouts.pipeline(&gpu.device, variant))
                .clone();
            let (material, indices) = (groups[part.material].clone(), part.third_person.clone());
            draws[usize::from(variant.blends)].push(Draw { pipeline, material, indices });
        }
    }
    Ok(draws)
}
