//! Drawing into memory, on a device of the library's own.

use std::ffi::c_void;

use throng_vulkan::{
    Features, FrameStats,
    headless::{Headless, Output, Settings},
};

use super::{
    camera::ThrongCamera,
    options::ThrongRendererOptions,
    residents::Residents,
    scene::{Scene, ThrongContent, ThrongRenderStats},
    view::ThrongView,
};
use crate::{
    boundary::{
        pointers::Room,
        prelude::*,
        table::{Kind, Table},
    },
    model::ThrongModel,
};

/// A device, a renderer and a picture, for a host that has no Vulkan of its own.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ThrongHeadless {
    pub id: u64,
}

pub(crate) static HEADLESSES: Table<Studio> = Table::new(Kind::Headless);

pub(crate) struct Studio {
    host: Headless,
    residents: Residents,
    stats: FrameStats,
}

impl Studio {
    fn unload_departed(&mut self) -> &mut Headless {
        self.residents.departed().for_each(|model| self.host.unload(model));
        &mut self.host
    }
}

/// What the pixels of a headless renderer are.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongPixels(u32);

impl ThrongPixels {
    /// 4 bytes of RGBA, blended in linear light, as MToon expects.
    pub const SRGB: Self = Self(0);
    /// 4 bytes of RGBA, blended as they are stored, as Live2D expects.
    pub const UNORM: Self = Self(1);
    /// 8 bytes: RGBA of half floats, in linear light of any brightness.
    pub const HDR: Self = Self(2);
    /// 4 bytes: the depth as a float.
    pub const DEPTH: Self = Self(3);
}

/// How to make a headless renderer.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongHeadlessOptions {
    /// Set by `throng_headless_options_init`.
    pub size: usize,
    /// Null for the defaults.
    pub renderer: In<ThrongRendererOptions>,
    /// Default: sRGB.
    pub pixels: ThrongPixels,
    /// Per pixel. Every device has 1 and 4. Default: 1.
    pub samples: u32,
    /// Whether the cameras have reversed depth. Default: false.
    pub reverse_z: bool,
    /// Whether to run under the validation layer, and fail on its messages. Default: false.
    pub validate: bool,
}
options!(ThrongHeadlessOptions);

impl Default for ThrongHeadlessOptions {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            renderer: In::default(),
            pixels: ThrongPixels::SRGB,
            samples: 1,
            reverse_z: false,
            validate: false,
        }
    }
}

impl ThrongHeadlessOptions {
    fn checked(self, size: [u32; 2]) -> Result<Settings> {
        let mut settings = Settings::new(size);
        settings.output = match self.pixels {
            ThrongPixels::SRGB => Output::Srgb,
            ThrongPixels::UNORM => Output::Unorm,
            ThrongPixels::HDR => Output::Hdr,
            ThrongPixels::DEPTH => Output::Depth,
            other => return Err(Failure::unknown(other)),
        };
        (settings.samples, settings.reverse_z, settings.validate) =
            (self.samples, self.reverse_z, self.validate);
        settings.renderer = self.renderer.options()?.checked()?;
        settings.renderer.features = Features::ALL;
        Ok(settings)
    }
}

/// Fills `options`, of `size` bytes, with the defaults.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_headless_options_init(
    options: Fill<ThrongHeadlessOptions>,
    size: Size,
) -> ThrongStatus {
    options.init(size)
}

/// Opens the best Vulkan device, with a picture of `width` by `height` pixels. `options` may be
/// null. The caller destroys `*headless`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_headless_create(
    width: u32,
    height: u32,
    options: In<ThrongHeadlessOptions>,
    headless: Out<ThrongHeadless>,
) -> ThrongStatus {
    headless.answer(|| {
        let host = Headless::new(&options.options()?.checked([width, height])?)?;
        let (residents, stats) = Default::default();
        Ok(ThrongHeadless { id: HEADLESSES.insert(Studio { host, residents, stats })? })
    })
}

/// Waits for the device, and frees everything. It does so even if it reports what validation has
/// found.
/// Threads: changes `headless`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_headless_destroy(headless: ThrongHeadless) -> ThrongStatus {
    guard(|| Ok(HEADLESSES.remove(headless.id)?.host.close()?))
}

/// Starts to draw `content_count` contents in `view_count` views, in order and with one depth
/// buffer, on an sRGB-encoded background. Each view lies within the picture. The crowds may change
/// as soon as it returns.
/// Threads: changes `headless`, and reads the crowds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_headless_draw(
    headless: ThrongHeadless,
    background: ThrongRgba,
    contents: *const ThrongContent,
    content_count: usize,
    views: *const ThrongView,
    view_count: usize,
) -> ThrongStatus {
    guard(|| {
        let mut studio = HEADLESSES.write(headless.id)?;
        // SAFETY: the header asks for that many of each.
        let scene = unsafe { Scene::new(contents, content_count, views, view_count)? };
        let own = studio.host.view(ThrongCamera::default().into()).target;
        let views = scene.views(|target| (target.id == 0).then_some(own))?;
        scene.models().for_each(|model| studio.residents.note(model));
        studio.stats =
            studio.unload_departed().draw(background.into(), &scene.contents()?, &views)?;
        Ok(())
    })
}

/// Waits for the last picture, and copies it into the caller's `pixels`: top row first, with no gap
/// between rows. `capacity` is in bytes, and must hold all of it. Alpha is premultiplied, unless
/// 8-bit pixels are asked for with `straight_alpha`, as image files have it.
/// Threads: changes `headless`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_headless_read_pixels(
    headless: ThrongHeadless,
    straight_alpha: bool,
    pixels: *mut c_void,
    capacity: usize,
) -> ThrongStatus {
    guard(|| {
        // SAFETY: the header asks for room for `capacity` bytes.
        let room = unsafe { Room::new(pixels.cast::<u8>(), capacity)? };
        let host = &mut HEADLESSES.write(headless.id)?.host;
        if straight_alpha { room.copy(&host.straight_pixels()?) } else { room.copy(host.pixels()?) }
    })
}

/// Frees what the device holds of a model, once the frames in flight have finished.
/// Threads: changes `headless`, and reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_headless_unload(
    headless: ThrongHeadless,
    model: ThrongModel,
) -> ThrongStatus {
    guard(|| {
        let model = model.get()?.id();
        HEADLESSES.write(headless.id).map(|mut studio| studio.host.unload(model))
    })
}

/// Waits until all is drawn, and frees all but the loaded models.
/// Threads: changes `headless`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_headless_trim(headless: ThrongHeadless) -> ThrongStatus {
    guard(|| Ok(HEADLESSES.write(headless.id)?.unload_departed().trim()?))
}

/// Fills `stats`, of `size` bytes.
/// Threads: reads `headless`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_headless_get_stats(
    headless: ThrongHeadless,
    stats: Fill<ThrongRenderStats>,
    size: Size,
) -> ThrongStatus {
    stats.answer(size, || {
        let studio = HEADLESSES.read(headless.id)?;
        Ok(ThrongRenderStats::new(studio.host.renderer(), studio.stats))
    })
}
