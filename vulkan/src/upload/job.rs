//! The filling of one buffer or texture layer, piece by piece.

use std::{ops::Range, sync::Arc};

use ash::vk;
use throng_core::LoadError;

use super::{Encoding, texels};
use crate::{
    error::Result,
    gpu::{Buffer, Commands, Gpu, Image, Residence, Usage},
};

#[derive(Clone)]
pub(super) enum Destination {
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

pub(super) struct Job {
    destination: Destination,
    /// What `bytes` are decoded from, whenever they are missing.
    source: Option<(throng_core::Image, Encoding)>,
    bytes: Vec<u8>,
    /// How many of them earlier frames have copied.
    recorded: usize,
    /// Those, and the ones in staging buffers.
    staged: usize,
}

impl Job {
    pub(super) fn of_bytes(destination: Destination, bytes: Vec<u8>) -> Self {
        Self { destination, source: None, bytes, recorded: 0, staged: 0 }
    }

    pub(super) fn of_image(
        destination: Destination,
        image: &throng_core::Image,
        encoding: Encoding,
    ) -> Self {
        Self { source: Some((image.clone(), encoding)), ..Self::of_bytes(destination, Vec::new()) }
    }

    pub(super) fn is_decoded(&self) -> bool {
        !self.bytes.is_empty()
    }

    /// A damaged image leaves white texels, so that the rest of its model can still be drawn.
    pub(super) fn decode(&mut self) -> Option<LoadError> {
        let (Destination::Layer(texture, _), Some((image, encoding)), false) =
            (&self.destination, &self.source, self.is_decoded())
        else {
            return None;
        };
        let error = texels::decode(image, *encoding, texture.desc.size)
            .map(|bytes| self.bytes = bytes)
            .err();
        self.source.take_if(|_| error.is_some());
        self.bytes.resize(self.destination.row_and_total_bytes().1, u8::MAX);
        error
    }

    /// The least that a piece can hold.
    pub(super) fn row_bytes(&self) -> usize {
        self.destination.row_and_total_bytes().0
    }

    pub(super) fn unstaged_bytes(&self) -> usize {
        self.destination.row_and_total_bytes().1 - self.staged
    }

    /// Stages so many more bytes of a decoded job.
    pub(super) fn stage(&mut self, gpu: &Arc<Gpu>, count: usize) -> Result<Piece> {
        let (bytes, usage) = (self.staged..self.staged + count, vk::BufferUsageFlags::TRANSFER_SRC);
        let mut staging = Buffer::new(gpu, "throng staging", count, usage, Residence::Staging)?;
        staging.mapped().copy_from_slice(&self.bytes[bytes.clone()]);
        self.staged = bytes.end;
        if self.unstaged_bytes() == 0 && self.source.is_some() {
            // Decoding again after a failed frame is better than holding every texture twice.
            self.bytes = Vec::new();
        }
        Ok(Piece { staging, destination: self.destination.clone(), bytes })
    }

    /// Its pieces have been dropped.
    pub(super) fn unstage(&mut self) {
        self.staged = self.recorded;
    }

    /// Its pieces have been recorded. Returns whether there is more to do.
    pub(super) fn advance(&mut self) -> bool {
        self.recorded = self.staged;
        self.unstaged_bytes() > 0
    }
}

/// Part of a job, in a staging buffer.
pub(super) struct Piece {
    staging: Buffer,
    destination: Destination,
    bytes: Range<usize>,
}

impl Piece {
    pub(super) fn len(&self) -> usize {
        self.bytes.len()
    }

    pub(super) fn record(&self, commands: &Commands<'_>) {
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
