//! Memory for the data of one frame: a bump allocator for each frame in flight.

use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as BufferUsage};
use bytemuck::Pod;
use rayon::prelude::*;

use crate::{
    Options,
    error::{Error, Result},
    gpu::{Buffer, Commands, DescriptorPool, Gpu, Residence, Resource, SetLayout, Slack, Stream},
};

const FIRST_CHUNK: usize = 256 << 10;
/// The size of the uniform block that [`Bindings::uniform`] shows.
pub(crate) const UNIFORM_BYTES: usize = size_of::<throng_shaders::mtoon::View>();

/// Bytes reserved in the current frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    chunk: u32,
    offset: u32,
    /// Where it starts, for a shader that sees the whole chunk as an array of its elements.
    pub(crate) first: u32,
}

/// Data that is yet to be copied to its span.
pub(crate) type Pending<'a> = (Span, &'a [u8]);

/// The ways to read a chunk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bindings {
    /// Tells it from the frame's other chunks.
    pub(crate) number: u32,
    pub(crate) buffer: vk::Buffer,
    /// One uniform block, at a dynamic offset.
    pub(crate) uniform: vk::DescriptorSet,
    /// All of the chunk, three times over, so that a shader can see it as arrays of three types.
    pub(crate) storage: vk::DescriptorSet,
}

struct Chunk {
    mapped: Buffer,
    /// What draws read instead, where `mapped` lies across the bus.
    device_copy: Option<Buffer>,
    used: usize,
    bindings: Bindings,
    _pool: DescriptorPool,
}

/// The memory of one frame in flight.
#[derive(Default)]
struct Slot {
    chunks: Vec<Chunk>,
    slack: Slack,
}

pub(crate) struct Ring {
    gpu: Arc<Gpu>,
    /// The current frame's comes first.
    slots: Box<[Slot]>,
    /// The chunk being filled.
    current: usize,
    /// The least size of a new chunk.
    chunk_size: usize,
    /// Only what cannot be split gets a larger one.
    max_chunk_size: usize,
    force_staging: bool,
    pub(crate) uniform_layout: SetLayout,
    pub(crate) storage_layout: SetLayout,
}

impl Ring {
    pub(crate) fn new(gpu: &Arc<Gpu>, options: &Options) -> Result<Self> {
        let limit = options.max_frame_buffer.min(gpu.limits.max_storage_buffer_range);
        let max_chunk_size = (limit as usize).max(FIRST_CHUNK);
        Ok(Self {
            gpu: gpu.clone(),
            slots: (0..options.frames_in_flight).map(|_| Slot::default()).collect(),
            current: 0,
            chunk_size: FIRST_CHUNK,
            max_chunk_size,
            force_staging: options.force_staging,
            uniform_layout: SetLayout::new(gpu, &[vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC])?,
            storage_layout: SetLayout::new(gpu, &[vk::DescriptorType::STORAGE_BUFFER; 3])?,
        })
    }

    /// Reuses the chunks of the oldest frame, which the host has promised to be finished.
    pub(crate) fn begin_frame(&mut self) {
        let Slot { chunks, slack } = &mut self.slots[0];
        if slack.has_lasted() {
            chunks.clear();
            self.chunk_size = FIRST_CHUNK;
        }
        // Each chunk splits draw calls, so those that the crowd has outgrown make way for one.
        chunks.retain(|chunk| chunk.mapped.size() >= self.chunk_size);
        chunks.iter_mut().for_each(|chunk| chunk.used = 0);
        self.current = 0;
    }

    /// Frees the memory of all but the last `unfinished` frames.
    pub(crate) fn free(&mut self, unfinished: usize) {
        let finished = self.slots.len() - unfinished;
        self.slots[..finished].fill_with(Slot::default);
        self.chunk_size = FIRST_CHUNK;
    }

    /// Records the copies to device memory, if any are needed, and moves on.
    pub(crate) fn end_frame(&mut self, commands: &Commands<'_>) {
        let (used, frames) = (self.used(), self.slots.len());
        let Slot { chunks, slack } = &mut self.slots[0];
        let held: usize = chunks.iter().map(|chunk| chunk.mapped.size()).sum();
        slack.note(held > FIRST_CHUNK.max(4 * used), frames);
        for chunk in chunks.iter().filter(|chunk| chunk.used > 0) {
            if let Some(device_copy) = &chunk.device_copy {
                commands.copy_buffer(&chunk.mapped, device_copy, 0..chunk.used);
            }
        }
        self.slots.rotate_left(1);
    }

    fn used(&self) -> usize {
        self.slots[0].chunks.iter().map(|chunk| chunk.used).sum()
    }

    /// The most that `take` uses for so many elements.
    pub(crate) const fn bytes<T>(count: usize) -> usize {
        (count + 1) * size_of::<T>()
    }

    /// Says that about so many bytes are to come, so that they need not be split over chunks.
    pub(crate) fn expect(&mut self, bytes: usize) -> Result<()> {
        self.open(bytes.min(self.max_chunk_size)).map(drop)
    }

    /// Makes room for so many bytes in one chunk, from which `take` then reserves.
    pub(crate) fn open(&mut self, bytes: usize) -> Result<Bindings> {
        while let Some(chunk) = self.slots[0].chunks.get(self.current) {
            if chunk.used + bytes <= chunk.mapped.size() {
                return Ok(Bindings { number: self.current as u32, ..chunk.bindings });
            }
            self.current += 1;
        }
        let bindable = self.gpu.limits.max_storage_buffer_range as usize;
        if bytes > bindable {
            return Err(Error::OutOfMemory);
        }
        let usual =
            (bytes + self.used()).next_power_of_two().clamp(self.chunk_size, self.max_chunk_size);
        let chunk = match self.new_chunk(usual.max(bytes.next_power_of_two().min(bindable))) {
            // Room to grow is a luxury.
            Err(Error::OutOfMemory) => self.new_chunk(bytes.max(FIRST_CHUNK)),
            made => made,
        }?;
        self.chunk_size = usual.min(chunk.mapped.size());
        self.slots[0].chunks.push(chunk);
        self.open(bytes)
    }

    /// The bytes that are left in the chunk that `open` chose.
    pub(crate) fn room(&self) -> usize {
        let chunk = &self.slots[0].chunks[self.current];
        chunk.mapped.size() - chunk.used
    }

    /// Reserves elements in the room that `open` made.
    pub(crate) fn take<T>(&mut self, count: usize) -> Span {
        self.take_aligned(count * size_of::<T>(), size_of::<T>())
    }

    fn take_aligned(&mut self, bytes: usize, stride: usize) -> Span {
        let chunk = &mut self.slots[0].chunks[self.current];
        let first = chunk.used.div_ceil(stride);
        chunk.used = first * stride + bytes;
        debug_assert!(chunk.used <= chunk.mapped.size());
        Span { chunk: self.current as u32, offset: (first * stride) as u32, first: first as u32 }
    }

    /// Takes room for `values`, and leaves the copying to [`copy_all`](Self::copy_all).
    pub(crate) fn defer<'a, T: Pod>(
        &mut self,
        values: &'a [T],
        list: &mut Vec<Pending<'a>>,
    ) -> u32 {
        let span = self.take::<T>(values.len());
        if !values.is_empty() {
            list.push((span, bytemuck::cast_slice(values)));
        }
        span.first
    }

    /// Takes room for `values` and copies them there.
    pub(crate) fn push<T: Pod>(&mut self, values: &[T]) -> u32 {
        let span = self.take::<T>(values.len());
        self.write(span, 0, values);
        span.first
    }

    /// Adds a uniform block. Returns its set and dynamic offset.
    pub(crate) fn push_uniform<T: Pod>(&mut self, block: &T) -> Result<(vk::DescriptorSet, u32)> {
        let alignment = self.gpu.limits.min_uniform_buffer_offset_alignment as usize;
        let bindings = self.open(UNIFORM_BYTES + alignment)?;
        let span = self.take_aligned(UNIFORM_BYTES, alignment);
        self.write(span, 0, bytemuck::bytes_of(block));
        Ok((bindings.uniform, span.offset))
    }

    /// Fills a span from its element `index` on.
    pub(crate) fn write<T: Pod>(&mut self, span: Span, index: usize, values: &[T]) {
        let start = span.offset as usize + index * size_of::<T>();
        let memory = self.slots[0].chunks[span.chunk as usize].mapped.mapped();
        memory[start..][..size_of_val(values)].copy_from_slice(bytemuck::cast_slice(values));
    }

    /// Copies on the caller's rayon pool. The list is in the order in which it was taken.
    pub(crate) fn copy_all(&mut self, list: &[Pending<'_>]) {
        for run in list.chunk_by(|(a, _), (b, _)| a.chunk == b.chunk) {
            copy_run(self.slots[0].chunks[run[0].0.chunk as usize].mapped.mapped(), run);
        }
    }

    fn new_chunk(&self, size: usize) -> Result<Chunk> {
        let gpu = &self.gpu;
        let usage = BufferUsage::UNIFORM_BUFFER
            | BufferUsage::STORAGE_BUFFER
            | BufferUsage::VERTEX_BUFFER
            | BufferUsage::INDIRECT_BUFFER
            | BufferUsage::TRANSFER_SRC
            | BufferUsage::TRANSFER_DST;
        let residence = if self.force_staging { Residence::Staging } else { Residence::Shared };
        let mapped = Buffer::new(gpu, "throng frame", size, usage, residence)?;
        let device_copy = (self.force_staging || !mapped.is_device_local())
            .then(|| Buffer::new(gpu, "throng frame copy", size, usage, Residence::Device))
            .transpose()?;

        let buffer = device_copy.as_ref().unwrap_or(&mapped).raw();
        let first = |size| Resource::Buffer { buffer, offset: 0, size };
        let mut pool =
            DescriptorPool::new(gpu, &[(&self.uniform_layout, 1), (&self.storage_layout, 1)])?;
        let bindings = Bindings {
            number: 0,
            buffer,
            uniform: pool.add(&self.uniform_layout, &[first(UNIFORM_BYTES)])?,
            storage: pool.add(&self.storage_layout, &[first(size); 3])?,
        };
        Ok(Chunk { mapped, device_copy, used: 0, bindings, _pool: pool })
    }
}

/// Each thread takes one stretch of the chunk.
fn copy_run(memory: &mut [u8], run: &[Pending<'_>]) {
    /// Below this, waking another thread costs more than it saves.
    const TASK_BYTES: usize = 256 << 10;
    let place =
        |(span, bytes): &Pending<'_>| span.offset as usize..span.offset as usize + bytes.len();
    let all = place(&run[0]).start..place(&run[run.len() - 1]).end;
    let share = all.len().div_ceil(rayon::current_num_threads()).max(TASK_BYTES);
    memory[all.clone()].par_chunks_mut(share).enumerate().for_each(|(task, stretch)| {
        let (start, end) = (all.start + task * share, all.start + task * share + stretch.len());
        let mut stream = Stream::new(stretch);
        let first = run.partition_point(|pending| place(pending).end <= start);
        for pending in run[first..].iter().take_while(|pending| place(pending).start < end) {
            let whole = place(pending);
            let (from, to) = (whole.start.max(start), whole.end.min(end));
            stream.write(from - start, &pending.1[from - whole.start..to - whole.start]);
        }
    });
}
