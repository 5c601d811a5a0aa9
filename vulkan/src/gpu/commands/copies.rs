//! Transfers. Images must be in use as `COPY_SOURCE` or `COPY_TARGET`.

use std::ops::Range;

use ash::vk;
use glam::UVec2;

use super::{Commands, Usage};
use crate::gpu::{Buffer, Image, Rect};

const SOURCE: vk::ImageLayout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
const TARGET: vk::ImageLayout = vk::ImageLayout::TRANSFER_DST_OPTIMAL;

impl Commands<'_> {
    /// Fills `range` of `to`, which is not empty, from the start of `from`.
    pub(crate) fn copy_buffer(&self, from: &Buffer, to: &Buffer, range: Range<usize>) {
        assert!(!range.is_empty() && range.len() <= from.size() && range.end <= to.size());
        let region =
            vk::BufferCopy::default().dst_offset(range.start as u64).size(range.len() as u64);
        // SAFETY: see `Commands::new`; the range is inside both buffers.
        unsafe { self.device.cmd_copy_buffer(self.raw, from.raw(), to.raw(), &[region]) }
    }

    /// Fills whole rows of a layer's top level, from the start of `from`.
    pub(crate) fn copy_to_image(&self, from: &Buffer, to: &Image, layer: u32, rows: Range<u32>) {
        let region = row_region(from, to, layer, rows);
        // SAFETY: see `Commands::new`; the region is inside both.
        unsafe {
            self.device.cmd_copy_buffer_to_image(self.raw, from.raw(), to.raw(), TARGET, &[region]);
        }
    }

    pub(crate) fn copy_from_image(&self, from: &Image, to: &Buffer) {
        let region = row_region(to, from, 0, 0..from.desc.size.y);
        // SAFETY: see `Commands::new`; the region is inside both.
        unsafe {
            self.device.cmd_copy_image_to_buffer(self.raw, from.raw(), SOURCE, to.raw(), &[region]);
        }
    }

    /// Copies a rectangle of one layer to the same place in the first layer of an image of its kind.
    pub(crate) fn copy_rect(&self, from: &Image, layer: u32, to: &Image, rect: Rect) {
        assert!(rect.max.cmple(from.desc.size.min(to.desc.size)).all());
        let region = vk::ImageCopy {
            src_subresource: from.slice(0, layer),
            src_offset: offset(rect.min, 0),
            dst_subresource: to.slice(0, 0),
            dst_offset: offset(rect.min, 0),
            extent: extent(rect.size()),
        };
        // SAFETY: see `Commands::new`; the rectangle is inside both images.
        unsafe {
            self.device.cmd_copy_image(self.raw, from.raw(), SOURCE, to.raw(), TARGET, &[region]);
        }
    }

    /// Fills a layer's lower levels from its top one, and takes it from `COPY_TARGET` to `SAMPLED`.
    /// A blit filters sRGB texels in linear light.
    pub(crate) fn make_mipmaps(&self, image: &Image, layer: u32) {
        let bounds = |level: u32| {
            [offset(UVec2::ZERO, 0), offset((image.desc.size >> level).max(UVec2::ONE), 1)]
        };
        let (last, layers) = (image.desc.levels - 1, layer..layer + 1);
        let transition =
            |levels, from, to| self.transition_part(image, levels, layers.clone(), from, to);
        for level in 0..last {
            transition(level..level + 1, Usage::COPY_TARGET, Usage::COPY_SOURCE);
            let blits = [vk::ImageBlit {
                src_subresource: image.slice(level, layer),
                src_offsets: bounds(level),
                dst_subresource: image.slice(level + 1, layer),
                dst_offsets: bounds(level + 1),
            }];
            let (raw, filter) = (image.raw(), vk::Filter::LINEAR);
            // SAFETY: see `Commands::new`; every device can blit and filter 8-bit RGBA.
            unsafe {
                self.device.cmd_blit_image(self.raw, raw, SOURCE, raw, TARGET, &blits, filter)
            }
        }
        if last > 0 {
            transition(0..last, Usage::COPY_SOURCE, Usage::SAMPLED);
        }
        transition(last..last + 1, Usage::COPY_TARGET, Usage::SAMPLED);
    }
}

fn row_region(buffer: &Buffer, image: &Image, layer: u32, rows: Range<u32>) -> vk::BufferImageCopy {
    let size = image.desc.size;
    assert!(
        rows.end <= size.y
            && rows.len() * size.x as usize * image.desc.texel_bytes() <= buffer.size()
    );
    vk::BufferImageCopy::default()
        .image_subresource(image.slice(0, layer))
        .image_offset(offset(UVec2::new(0, rows.start), 0))
        .image_extent(extent(size.with_y(rows.end - rows.start)))
}

fn offset(at: UVec2, z: i32) -> vk::Offset3D {
    vk::Offset3D { x: at.x as i32, y: at.y as i32, z }
}

fn extent(size: UVec2) -> vk::Extent3D {
    vk::Extent3D { width: size.x, height: size.y, depth: 1 }
}
