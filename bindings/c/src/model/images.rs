//! A model's images, for a host with its own renderer.

use std::ffi::{c_char, c_void};

use throng_core::Image;

use super::{Model, ThrongModel};
use crate::boundary::{pointers::Room, prelude::*};

/// In place of an image's index, it names the picture that a VRM model's author chose for it.
pub const THRONG_THUMBNAIL: u32 = u32::MAX - 1;

/// An image as its file has it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongImage {
    /// `image/png`, `image/jpeg` or `image/webp`.
    pub media_type: *const c_char,
    /// The file.
    pub encoded: *const c_void,
    pub encoded_bytes: usize,
    /// In pixels; never 0.
    pub width: u32,
    pub height: u32,
}

impl Model {
    fn image(&self, index: u32) -> Result<&Image> {
        let image = match &self.of {
            Either::Vrm(of) if index == THRONG_THUMBNAIL => of.core.document().thumbnail(),
            Either::Vrm(of) => of.core.images().get(index as usize).and_then(Option::as_ref),
            Either::Live2d(of) => of.core.textures().get(index as usize),
        };
        image.ok_or_else(|| Failure::missing("usable image", index))
    }
}

/// Fills `image`, of `size` bytes. What it points to lasts until the model is destroyed. An image
/// of a VRM model that nothing uses gives `THRONG_STATUS_NOT_FOUND`.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_model_get_image(
    model: ThrongModel,
    index: u32,
    image: Fill<ThrongImage>,
    size: Size,
) -> ThrongStatus {
    image.answer(size, || {
        let model = model.get()?;
        let image = model.image(index)?;
        let [width, height] = image.size();
        Ok(ThrongImage {
            media_type: model.strings.lend(image.media_type()),
            encoded: image.encoded().as_ptr().cast(),
            encoded_bytes: image.encoded().len(),
            width,
            height,
        })
    })
}

/// Decodes an image into the caller's `rgba`: four bytes a pixel with straight alpha, top row
/// first, with no gap between rows. `capacity` must be at least 4 * width * height.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_model_decode_image(
    model: ThrongModel,
    index: u32,
    rgba: *mut u8,
    capacity: usize,
) -> ThrongStatus {
    // SAFETY: the header asks for room for `capacity` bytes.
    guard(|| unsafe { Room::new(rgba, capacity)? }.copy(&model.get()?.image(index)?.decode()?.rgba))
}
