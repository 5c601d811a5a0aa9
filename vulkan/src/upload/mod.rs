//! Brings models' buffers and textures to the device, a budget of bytes per frame.
//!
//! Staging can fail and recording cannot, so they are two steps. What is staged stays so until a
//! frame records it.

mod texels;

use std::{collections::VecDeque, ops::Range, sync::Arc};

use ash::vk;
use bytemuck::Pod;
use glam::UVec2;
use gpu_allocator::MemoryLocation;
use rayon::prelude::*;
use throng_core::{LoadError, ModelId};

pub(crate) use self::texels::{Encoding, linear_to_srgb, srgb_to_linear};
use crate::{
    Options,
    error::{Error, Result},
    gpu::{Buffer, Commands, Geometry, Gpu, Image, ImageDesc, Retired, Usage},
};

#[derive(Clone)]
enum Destination {
    Buffer(Arc<Buffer>),
    Layer(Arc<Image>, u32),
}

impl Destination {
    /// The bytes that go together, and all of them.
    fn row_and_total_bytes(&self) -> (usize, usize) {
        match self {
            Self::Buffer(buffer) => (1, buffer.size()),
            Self::Layer(image, _) => {
                let row = image.desc.size.x as usize * 4;
                (row, row * image.desc.size.y as usize)
            }
        }
    }
}

struct Job {
    destination: Destination,
    /// An image that has yet to be decoded into `bytes`.
    source: Option<(throng_core::Image, Encoding)>,
    bytes: Vec<u8>,
    staged: usize,
}

impl Job {
    /// A damaged image leaves white texels, so that the rest of its model can still be drawn.
    fn decode(&mut self) -> Option<LoadError> {
        let (Destination::Layer(texture, _), (image, encoding)) =
            (&self.destination, self.source.take()?)
        else {
            return None;
        };
        let (bytes, error) = match texels::decode(&image, encoding, texture.desc.size) {
            Ok(bytes) => (bytes, None),
            Err(error) => (Vec::new(), Some(error)),
        };
        self.bytes = bytes;
        self.bytes.resize(self.destination.row_and_total_bytes().1, u8::MAX);
        error
    }

    fn remaining(&self) -> usize {
        self.destination.row_and_total_bytes().1 - self.staged
    }
}

/// A model's device resources in the making. They are filled once [`Uploads::push`] has it.
pub(crate) struct ModelUpload {
    pub(crate) gpu: Arc<Gpu>,
    max_texture_side: u32,
    jobs: VecDeque<Job>,
}

impl ModelUpload {
    pub(crate) fn buffer(
        &mut self,
        bytes: Vec<u8>,
        usage: vk::BufferUsageFlags,
    ) -> Result<Arc<Buffer>> {
        let usage = usage | vk::BufferUsageFlags::TRANSFER_DST;
        let buffer =
            Buffer::new(&self.gpu, "throng model", bytes.len(), usage, MemoryLocation::GpuOnly)?;
        let buffer = Arc::new(buffer);
        if !bytes.is_empty() {
            let destination = Destination::Buffer(buffer.clone());
            self.jobs.push_back(Job { destination, source: None, bytes, staged: 0 });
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
            let source = Some((image.clone(), encoding));
            self.jobs.push_back(Job { destination, source, bytes: Vec::new(), staged: 0 });
        }
        Ok(texture)
    }

    /// A texture of one white texel, for slots that have none.
    pub(crate) fn white(&mut self) -> Result<Arc<Image>> {
        let texture = self.image(texture_desc(UVec2::ONE, Encoding::Linear))?;
        let destination = Destination::Layer(texture.clone(), 0);
        self.jobs.push_back(Job { destination, source: None, bytes: vec![u8::MAX; 4], staged: 0 });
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

/// Part of a job, in a staging buffer.
struct Piece {
    staging: Buffer,
    destination: Destination,
    bytes: Range<usize>,
}

impl Piece {
    fn record(&self, commands: &Commands<'_>) {
        let (row, total) = self.destination.row_and_total_bytes();
        match &self.destination {
            Destination::Buffer(buffer) => {
                commands.copy_buffer(&self.staging, buffer, self.bytes.clone())
            }
            &Destination::Layer(ref image, layer) => {
                let before = if self.bytes.start == 0 { Usage::NEW } else { Usage::COPY_TARGET };
                commands.transition_layer(image, layer, before, Usage::COPY_TARGET);
                let rows = (self.bytes.start / row) as u32..(self.bytes.end / row) as u32;
                commands.copy_to_image(&self.staging, image, layer, rows);
                if self.bytes.end == total {
                    commands.make_mipmaps(image, layer);
                }
            }
        }
    }
}

pub(crate) struct Uploads {
    gpu: Arc<Gpu>,
    budget: usize,
    max_texture_side: u32,
    /// First come, first served, so that some model is whole as early as possible.
    waiting: VecDeque<(ModelId, VecDeque<Job>)>,
    staged: Vec<Piece>,
    damaged: Vec<LoadError>,
}

impl Uploads {
    pub(crate) fn new(gpu: &Arc<Gpu>, options: &Options) -> Self {
        Self {
            gpu: gpu.clone(),
            budget: usize::try_from(options.upload_budget.max(1)).unwrap_or(usize::MAX),
            max_texture_side: options.max_texture_side.min(gpu.limits.max_image_dimension2_d),
            waiting: VecDeque::new(),
            staged: Vec::new(),
            damaged: Vec::new(),
        }
    }

    pub(crate) fn begin(&self) -> ModelUpload {
        let (gpu, max_texture_side) = (self.gpu.clone(), self.max_texture_side);
        ModelUpload { gpu, max_texture_side, jobs: VecDeque::new() }
    }

    pub(crate) fn push(&mut self, model: ModelId, upload: ModelUpload) {
        self.waiting.push_back((model, upload.jobs));
    }

    pub(crate) fn cancel(&mut self, model: ModelId) {
        self.waiting.retain(|(other, _)| *other != model);
    }

    /// Whether part of a model will still be missing once what is staged has been recorded.
    pub(crate) fn is_waiting(&self, model: ModelId) -> bool {
        self.waiting.iter().any(|(other, _)| *other == model)
    }

    pub(crate) fn staged_bytes(&self) -> usize {
        self.staged.iter().map(|piece| piece.bytes.len()).sum()
    }

    /// Stages as much as the budget allows.
    pub(crate) fn stage(&mut self) -> Result<()> {
        let mut budget = self.budget.saturating_sub(self.staged_bytes());
        while let Some((_, jobs)) = self.waiting.front_mut() {
            decode_ahead(jobs, budget, &mut self.damaged);
            let Some(job) = jobs.front_mut() else {
                self.waiting.pop_front();
                continue;
            };
            let (row, _) = job.destination.row_and_total_bytes();
            let least = if self.staged.is_empty() { row } else { 0 };
            let count = (budget / row * row).max(least).min(job.remaining());
            if count == 0 {
                break;
            }
            let bytes = job.staged..job.staged + count;
            let usage = vk::BufferUsageFlags::TRANSFER_SRC;
            let mut staging =
                Buffer::new(&self.gpu, "throng staging", count, usage, MemoryLocation::CpuToGpu)?;
            staging.mapped().copy_from_slice(&job.bytes[bytes.clone()]);
            self.staged.push(Piece { staging, destination: job.destination.clone(), bytes });
            job.staged += count;
            budget = budget.saturating_sub(count);
            jobs.pop_front_if(|job| job.remaining() == 0);
        }
        self.damaged.pop().map_or(Ok(()), |error| Err(error.into()))
    }

    /// Records what is staged. Buffers still need a barrier before they are drawn.
    pub(crate) fn record(&mut self, commands: &Commands<'_>, retired: &mut Retired) {
        for piece in self.staged.drain(..) {
            piece.record(commands);
            retired.push(piece);
        }
    }
}

/// If the next job is an encoded image, decodes it, and in parallel those after it that the budget
/// reaches.
fn decode_ahead(jobs: &mut VecDeque<Job>, budget: usize, damaged: &mut Vec<LoadError>) {
    if budget == 0 || jobs.front().is_none_or(|job| job.source.is_none()) {
        return;
    }
    let mut ahead = 0usize;
    let reached = jobs.iter().take_while(|job| {
        let starts_within = ahead < budget;
        ahead = ahead.saturating_add(job.remaining());
        starts_within
    });
    let count = reached.count();
    damaged.par_extend(jobs.par_iter_mut().take(count).filter_map(Job::decode));
}
