//! Makes a model's buffers and textures, and the jobs that fill them.

use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;
use glam::UVec2;

use super::{
    Encoding,
    job::{Destination, Job},
    texels,
};
use crate::{
    error::{Error, Result},
    gpu::{Buffer, Geometry, Gpu, Image, ImageDesc, Residence},
};

/// A model's device resources in the making. They are filled once [`Uploads`](super::Uploads) has it.
pub(crate) struct ModelUpload {
    pub(crate) gpu: Arc<Gpu>,
    pub(super) max_texture_side: u32,
    pub(super) jobs: Vec<Job>,
}

impl ModelUpload {
    pub(crate) fn buffer(
        &mut self,
        bytes: Vec<u8>,
        usage: vk::BufferUsageFlags,
    ) -> Result<Arc<Buffer>> {
        let usage = usage | vk::BufferUsageFlags::TRANSFER_DST;
        let buffer = Buffer::new(&self.gpu, "throng model", bytes.len(), usage, Residence::Device)?;
        let buffer = Arc::new(buffer);
        if !bytes.is_empty() {
            let destination = Destination::Buffer(buffer.clone());
            self.jobs.push(Job::of_bytes(destination, bytes));
        }
        Ok(buffer)
    }

    /// One buffer of vertices and indices. Its owner keeps the first value for as long as the second.
    pub(crate) fn geometry(
        &mut self,
        vertices: &[impl Pod],
        indices: &[u32],
    ) -> Result<(Arc<Buffer>, Geometry)> {
        let bytes =
            [bytemuck::cast_slice::<_, u8>(indices), bytemuck::cast_slice(vertices)].concat();
        let usage = vk::BufferUsageFlags::VERTEX_BUFFER | vk::BufferUsageFlags::INDEX_BUFFER;
        if vertices.len() > self.gpu.limits.max_draw_indexed_index_value as usize {
            return Err(Error::Unsupported(format!("a model of {} vertices", vertices.len())));
        }
        let buffer = self.buffer(bytes, usage)?;
        let geometry =
            Geometry { buffer: buffer.raw(), vertex_offset: size_of_val(indices) as u64 };
        Ok((buffer, geometry))
    }

    /// A texture with a layer for each image. They are of one size, and there is at least one.
    pub(crate) fn texture(
        &mut self,
        images: &[&throng_core::Image],
        encoding: Encoding,
        mipmaps: bool,
    ) -> Result<Arc<Image>> {
        let size = texels::capped(images[0].size().into(), self.max_texture_side);
        let levels = if mipmaps { size.max_element().ilog2() + 1 } else { 1 };
        let texture = self.image(ImageDesc {
            levels,
            layers: images.len() as u32,
            ..texture_desc(size, encoding)
        })?;
        for (layer, &image) in (0..).zip(images) {
            let destination = Destination::Layer(texture.clone(), layer);
            self.jobs.push(Job::of_image(destination, image, encoding));
        }
        Ok(texture)
    }

    /// A texture of one white texel, for slots that have none.
    pub(crate) fn white(&mut self) -> Result<Arc<Image>> {
        let texture = self.image(texture_desc(UVec2::ONE, Encoding::Linear))?;
        let destination = Destination::Layer(texture.clone(), 0);
        self.jobs.push(Job::of_bytes(destination, vec![u8::MAX; 4]));
        Ok(texture)
    }

    fn image(&self, desc: ImageDesc) -> Result<Arc<Image>> {
        Image::new(&self.gpu, "throng texture", desc).map(Arc::new)
    }
}

fn texture_desc(size: UVec2, encoding: Encoding) -> ImageDesc {
    use vk::ImageUsageFlags as Flags;
    let format = match encoding {
        Encoding::Srgb => vk::Format::R8G8B8A8_SRGB,
        Encoding::Linear | Encoding::Premultiplied => vk::Format::R8G8B8A8_UNORM,
    };
    ImageDesc::new(size, format, Flags::SAMPLED | Flags::TRANSFER_SRC | Flags::TRANSFER_DST)
}
