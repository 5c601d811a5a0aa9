//! A validating host, and ways to judge its pictures.

use std::{ops::Deref, thread};

use throng_vulkan::{
    Camera, Content, FrameStats, View,
    headless::{Headless, Output, Settings},
};

pub(crate) const BLACK: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
pub(crate) const GREY: [f32; 4] = [0.5, 0.5, 0.5, 1.0];
pub(crate) const CLEAR: [f32; 4] = [0.0; 4];

/// Fails its test on any validation message, up to the device's destruction.
pub(crate) struct Stage {
    host: Option<Headless>,
    size: [u32; 2],
    pub(crate) background: [f32; 4],
}

impl Stage {
    pub(crate) fn new(size: [u32; 2], output: Output) -> Self {
        Self::with(size, |settings| settings.output = output)
    }

    pub(crate) fn with(size: [u32; 2], change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings::new(size);
        settings.validate = true;
        change(&mut settings);
        let host = Headless::new(&settings).unwrap_or_else(|error| panic!("{error}"));
        Self { host: Some(host), size, background: BLACK }
    }

    pub(crate) fn host(&mut self) -> &mut Headless {
        self.host.as_mut().unwrap()
    }

    /// A view at full detail, of so many units around the origin from top to bottom.
    pub(crate) fn flat(&self, height: f32) -> View<'static> {
        let width = height * self.size[0] as f32 / self.size[1] as f32;
        self.seen_by(Camera::flat([0.0; 2], [width, height]))
    }

    pub(crate) fn seen_by(&self, camera: Camera) -> View<'static> {
        let mut view = self.view(camera);
        view.detail_px = 0.0;
        view
    }

    pub(crate) fn draw(&mut self, contents: &[Content<'_>], view: View<'_>) -> Picture {
        self.draw_views(contents, &[view])
    }

    pub(crate) fn draw_views(&mut self, contents: &[Content<'_>], views: &[View<'_>]) -> Picture {
        let (background, width) = (self.background, self.size[0] as usize);
        let stats = self.host().draw(background, contents, views).unwrap();
        let pixels =
            self.host().pixels().unwrap_or_else(|error| panic!("{error}")).as_chunks().0.to_vec();
        Picture { pixels, width, stats }
    }
}

impl Deref for Stage {
    type Target = Headless;

    fn deref(&self) -> &Headless {
        self.host.as_ref().unwrap()
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if let (Some(Err(error)), false) =
            (self.host.take().map(Headless::close), thread::panicking())
        {
            panic!("{error}");
        }
    }
}

#[derive(Clone)]
pub(crate) struct Picture {
    pub(crate) pixels: Vec<[u8; 4]>,
    width: usize,
    pub(crate) stats: FrameStats,
}

impl Picture {
    /// The pixel at shares of the width and the height, from the top left.
    pub(crate) fn at(&self, x: f32, y: f32) -> [u8; 4] {
        let height = self.pixels.len() / self.width;
        self.pixels[(y * height as f32) as usize * self.width + (x * self.width as f32) as usize]
    }

    pub(crate) fn centre(&self) -> [u8; 4] {
        self.at(0.5, 0.5)
    }

    pub(crate) fn crop(&self, [x, y]: [usize; 2], [width, height]: [usize; 2]) -> Self {
        let rows = self.pixels.chunks(self.width).skip(y).take(height);
        Self { pixels: rows.flat_map(|row| &row[x..x + width]).copied().collect(), width, ..*self }
    }

    pub(crate) fn mirrored(&self) -> Self {
        let pixels =
            self.pixels.chunks(self.width).flat_map(|row| row.iter().rev()).copied().collect();
        Self { pixels, ..*self }
    }

    /// How many pixels differ from the first.
    pub(crate) fn covered(&self) -> usize {
        self.pixels.iter().filter(|&&pixel| pixel != self.pixels[0]).count()
    }

    /// The pixels with a channel off by more than `level`, as a share of those that `self` covers.
    pub(crate) fn share_unlike(&self, other: &Self, level: u8) -> f32 {
        assert!(self.covered() > 100, "the picture is almost blank");
        let unlike =
            self.pixels.iter().zip(&other.pixels).filter(|&(&a, &b)| !is_near(a, b, level));
        unlike.count() as f32 / self.covered() as f32
    }

    /// Allows for rounding, and for a few pixels on edges.
    #[track_caller]
    pub(crate) fn assert_like(&self, other: &Self, what: &str) {
        let share = self.share_unlike(other, 4);
        assert!(share < 0.01, "{what}: {share} of the pixels differ");
    }
}

fn is_near(a: [u8; 4], b: [u8; 4], level: u8) -> bool {
    (0..4).all(|channel| a[channel].abs_diff(b[channel]) <= level)
}

/// Compares a pixel with stored values from 0 to 1.
#[track_caller]
pub(crate) fn assert_stored(pixel: [u8; 4], expected: [f32; 4], what: &str) {
    let expected = expected.map(|value| (255.0 * value).round() as u8);
    assert!(is_near(pixel, expected, 3), "{what}: {pixel:?}, expected {expected:?}");
}

/// Compares an opaque sRGB pixel with linear light.
#[track_caller]
pub(crate) fn assert_light(pixel: [u8; 4], light: [f32; 3], what: &str) {
    let [red, green, blue] = light.map(|value| (1.055 * value.powf(1.0 / 2.4) - 0.055).max(0.0));
    assert_stored(pixel, [red, green, blue, 1.0], what);
}
