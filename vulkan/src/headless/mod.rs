//! Draws into memory, on a device of its own. It is an ordinary host of the [`Renderer`].
//!
//! ```no_run
//! use throng_vulkan::{Camera, Content, headless::{Headless, Settings}};
//!
//! # fn example(crowd: &throng_core::vrm::Crowd) -> Result<(), throng_vulkan::Error> {
//! let mut host = Headless::new(&Settings::new([512, 512]))?;
//! let view = host.view(Camera::perspective([0.0, 1.0, 4.0], [0.0, 1.0, 0.0], 0.5, 1.0, [0.1, 20.0]));
//! host.draw([0.2, 0.4, 0.4, 1.0], &[Content::Vrm(crowd)], &[view])?;
//! let rgba = host.pixels()?;
//! # Ok(())
//! # }
//! ```
#![expect(unsafe_code)]

mod canvas;
mod device;
mod instance;
mod settings;
mod submission;
#[cfg(test)]
mod tests;
mod validation;

use throng_core::ModelId;

pub use self::settings::{Output, Settings};
use self::{canvas::Canvas, device::Device, submission::Submission};
use crate::{
    Camera, Content, FrameStats, Phase, Renderer, Target, View,
    error::{Error, Result},
    gpu::Commands,
};

/// A device, a renderer and a picture.
pub struct Headless {
    /// One for each frame in flight, oldest first.
    frames: Vec<Submission>,
    readback: Submission,
    canvas: Canvas,
    /// Where a dry run records its draws.
    discarded: Option<Submission>,
    has_drawn: bool,
    /// A frame was prepared and never submitted, which breaks our promise to the renderer.
    is_lost: bool,
    target: Target,
    renderer: Renderer,
    // Last, since all the others live on it.
    device: Device,
}

impl Headless {
    /// Opens the best Vulkan device.
    ///
    /// # Errors
    /// If there is none, with a message that says what to install; or if it cannot do what the
    /// settings ask.
    pub fn new(settings: &Settings) -> Result<Self> {
        let options = &settings.renderer;
        if options.allocator.is_some() {
            return Err(Error::Invalid("settings: a new device cannot use another's allocator"));
        }
        Self::on(Device::new(settings.validate, options.features)?, settings)
    }

    fn on(device: Device, settings: &Settings) -> Result<Self> {
        let options = &settings.renderer;
        // SAFETY: the device is a 1.3 one with the features, and is dropped after the renderer.
        let mut renderer = unsafe {
            Renderer::new(&device.instance.raw, device.adapter.raw, &device.raw, options)?
        };
        let gpu = renderer.gpu().clone();
        let desc = Canvas::target(&gpu, settings);
        let target = renderer.add_target(&desc)?;
        let frames = (0..options.frames_in_flight).map(|_| Submission::new(&device, &gpu));
        Ok(Self {
            frames: frames.collect::<Result<_>>()?,
            readback: Submission::new(&device, &gpu)?,
            canvas: Canvas::new(&gpu, settings.size, desc)?,
            discarded: settings.dry_run.then(|| Submission::new(&device, &gpu)).transpose()?,
            has_drawn: false,
            is_lost: false,
            target,
            renderer,
            device,
        })
    }

    /// The name that the driver gives its device.
    #[must_use]
    pub fn device_name(&self) -> &str {
        &self.device.adapter.name
    }

    /// Gives the next pictures another [size, output and sample count](Settings), and keeps the loaded
    /// models. The last picture is gone, and views must be made anew.
    ///
    /// # Errors
    /// If the device cannot draw such a picture. The old one is then kept.
    pub fn set_picture(&mut self, size: [u32; 2], output: Output, samples: u32) -> Result<()> {
        self.wait()?;
        let (gpu, reverse_z) = (self.renderer.gpu().clone(), self.canvas.has_reverse_z());
        let settings = Settings { output, samples, reverse_z, ..Settings::new(size) };
        let desc = Canvas::target(&gpu, &settings);
        let target = self.renderer.add_target(&desc)?;
        self.canvas = Canvas::new(&gpu, size, desc)?;
        (self.target, self.has_drawn) = (target, false);
        Ok(())
    }

    /// A view that fills the picture.
    #[must_use]
    pub fn view(&self, camera: Camera) -> View<'static> {
        View::new(self.target, self.canvas.size(), camera)
    }

    /// The renderer that it draws with.
    #[must_use]
    pub fn renderer(&self) -> &Renderer {
        &self.renderer
    }

    /// See [`Renderer::unload`].
    pub fn unload(&mut self, model: ModelId) {
        self.renderer.unload(model);
    }

    /// Waits until all is drawn, and then does as [`Renderer::trim`].
    ///
    /// # Errors
    /// As [`wait`](Self::wait).
    pub fn trim(&mut self) -> Result<()> {
        self.wait()?;
        // SAFETY: every frame has finished.
        unsafe { self.renderer.trim() };
        Ok(())
    }

    /// Starts to draw the views, in order, on an sRGB-encoded background with straight alpha. They
    /// share one depth buffer. If memory runs out, it [trims](Self::trim) and tries once more.
    ///
    /// # Errors
    /// As [`Renderer::prepare`], or if a view was not made by [`view`](Self::view) or leaves the
    /// picture. The last picture is then kept.
    pub fn draw(
        &mut self,
        background: [f32; 4],
        contents: &[Content<'_>],
        views: &[View<'_>],
    ) -> Result<FrameStats> {
        match self.submit(background, contents, views) {
            Err(Error::OutOfMemory) if !self.is_lost => {
                self.trim()?;
                self.submit(background, contents, views)
            }
            submitted => submitted,
        }
    }

    fn submit(
        &mut self,
        background: [f32; 4],
        contents: &[Content<'_>],
        views: &[View<'_>],
    ) -> Result<FrameStats> {
        if self.is_lost {
            return Err(Error::DeviceLost);
        }
        let Self { frames, discarded, canvas, renderer, device, is_lost, .. } = self;
        let fits = |view: &View<'_>| {
            (0..2).all(|axis| {
                view.origin[axis].saturating_add(view.size[axis]) <= canvas.size()[axis]
            })
        };
        if !views.iter().all(|view| view.target == self.target && fits(view)) {
            return Err(Error::Invalid("view: it is not inside this picture"));
        }
        let gpu = renderer.gpu().clone();
        let stats = frames[0].run(device, |raw| {
            // SAFETY: `run` has waited for the oldest frame, and is recording `raw` to submit it.
            let frame = unsafe { renderer.prepare(raw, contents, views)? };
            *is_lost = true;
            let pass = |raw, views: usize| {
                // SAFETY: `raw` is being recorded.
                canvas.pass(&unsafe { Commands::new(&gpu, raw) }, background, || {
                    for view in 0..views {
                        for phase in [Phase::Opaque, Phase::Transparent] {
                            // SAFETY: this is a pass of the view's target, and the view is inside it.
                            unsafe { frame.draw(raw, view, phase) };
                        }
                    }
                });
                Ok(())
            };
            if let Some(discarded) = discarded {
                discarded.record(device, |raw| pass(raw, views.len()))?;
            }
            pass(raw, if discarded.is_some() { 0 } else { views.len() })?;
            Ok(frame.stats())
        })?;
        frames.rotate_left(1);
        (self.has_drawn, self.is_lost) = (true, false);
        Ok(stats)
    }

    /// Waits until all that was started is drawn.
    ///
    /// # Errors
    /// If the device is lost, or validation has found a fault.
    pub fn wait(&mut self) -> Result<()> {
        for submission in self.frames.iter_mut().chain([&mut self.readback]) {
            submission.wait(&self.device)?;
        }
        self.device.instance.messages.check()
    }

    /// Waits for the last picture and returns it: pixels as its [`Output`] has them, top row first,
    /// with premultiplied alpha.
    ///
    /// # Errors
    /// As [`wait`](Self::wait), or if nothing has been drawn yet.
    pub fn pixels(&mut self) -> Result<&[u8]> {
        if !self.has_drawn {
            return Err(Error::Invalid("call: nothing has been drawn yet"));
        }
        self.readback.run(&self.device, |raw| {
            // SAFETY: `run` is recording `raw`.
            self.canvas.read_back(&unsafe { Commands::new(self.renderer.gpu(), raw) });
            Ok(())
        })?;
        self.wait()?;
        Ok(self.canvas.readback.mapped())
    }

    /// As [`pixels`](Self::pixels), with the straight alpha that image files have if it has 8 bits.
    ///
    /// # Errors
    /// As [`pixels`](Self::pixels).
    pub fn straight_pixels(&mut self) -> Result<Vec<u8>> {
        let mut pixels = self.pixels()?.to_vec();
        self.canvas.unpremultiply(&mut pixels);
        Ok(pixels)
    }

    /// Frees everything, as dropping does.
    ///
    /// # Errors
    /// If validation has found a fault, such as a leak.
    pub fn close(self) -> Result<()> {
        let messages = self.device.instance.messages.clone();
        drop(self);
        messages.check()
    }
}

impl Drop for Headless {
    fn drop(&mut self) {
        // SAFETY: `&mut self` keeps others off the queue. A lost device counts as idle.
        let _ = unsafe { self.device.raw.device_wait_idle() };
    }
}
