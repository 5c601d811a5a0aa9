//! Makes renderers, on any thread.
//!
//! A renderer simplifies a model's meshes and decodes its images on the thread that loads it, which
//! for a large model takes many frames' time. So a new cast gets a new renderer, which is stocked on
//! another thread while the old one draws.

use std::sync::Arc;

use anyhow::{Result, ensure};
use throng_core::LoadError;
use throng_vulkan::{Error, Options, Renderer, Target, TargetDesc};

use super::{FRAMES_IN_FLIGHT, device::Device, slot::Slot};
use crate::scene::Model;

/// The bytes of a model that one submission takes on, so that none holds the queue for long.
const UPLOAD_BUDGET: u64 = 8 << 20;

#[derive(Clone)]
pub(crate) struct Workshop {
    pub(super) device: Arc<Device>,
    pub(super) desc: TargetDesc,
}

/// A renderer for the window. Its owner waits for its frames before it drops it.
pub(crate) struct Painter {
    pub(super) renderer: Renderer,
    pub(super) target: Target,
    /// Images that the renderer has found damaged, and draws white.
    pub(super) damaged: Vec<LoadError>,
    // Last, since the renderer lives on it.
    _device: Arc<Device>,
}

impl Workshop {
    pub(super) fn painter(&self) -> Result<Painter> {
        let Device { raw, instance, adapter, allocator, .. } = &*self.device;
        let mut options = Options::default();
        options.features = adapter.features;
        options.frames_in_flight = FRAMES_IN_FLIGHT;
        options.allocator = Some(Arc::clone(allocator));
        options.upload_budget = UPLOAD_BUDGET;
        // SAFETY: the device has what `Features::enable` asked for, and the painter keeps it.
        let mut renderer = unsafe { Renderer::new(&instance.raw, adapter.raw, raw, &options)? };
        let target = renderer.add_target(&self.desc)?;
        Ok(Painter { renderer, target, damaged: Vec::new(), _device: self.device.clone() })
    }

    /// A painter that has all of these models on the device.
    pub(crate) fn stocked_painter(&self, models: &[Model]) -> Result<Painter> {
        // On the global pool, the frames' short tasks would wait behind our long ones.
        let threads = rayon::current_num_threads().div_ceil(2);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| self.stock(models))
    }

    fn stock(&self, models: &[Model]) -> Result<Painter> {
        let mut painter = self.painter()?;
        let Painter { renderer, damaged, .. } = &mut painter;
        for model in models {
            match model {
                Model::Vrm(model) => renderer.load_vrm(model)?,
                Model::Live2d(model) => renderer.load_live2d(model)?,
            }
        }
        let (mut slot, mut idle_frames) = (Slot::new(&self.device)?, 0);
        loop {
            slot.begin(&[])?;
            if models.iter().all(|model| renderer.is_ready(model.id())) {
                return Ok(painter);
            }
            // By then, all that earlier frames held has been freed.
            ensure!(idle_frames <= FRAMES_IN_FLIGHT, Error::OutOfMemory);
            // SAFETY: `begin` has waited for the last frame, and is recording. It goes to the queue
            // that the window's frames take later.
            unsafe {
                match renderer.prepare(slot.commands, &[], &[]) {
                    Err(Error::Image(error)) => damaged.push(error),
                    frame => {
                        let is_idle = frame?.stats().uploaded_bytes == 0;
                        idle_frames = if is_idle { idle_frames + 1 } else { 0 };
                        slot.submit(None)?;
                    }
                }
            }
        }
    }
}
