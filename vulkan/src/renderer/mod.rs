//! The renderer, with its targets and its models.

mod frame;
mod prepare;

use std::sync::Arc;

use ash::vk;
use throng_core::ModelId;

use self::frame::PlannedView;
pub use self::frame::{Frame, Phase};
use crate::{
    Options, Target, TargetDesc,
    error::{Error, Result},
    gpu::Gpu,
    live2d,
    plan::{Steps, Waves},
    shared::{Models, Shared},
    vrm,
};

/// Those that draw into one target.
struct Pipelines {
    vrm: vrm::Pipelines,
    /// None without colour.
    live2d: Option<live2d::Pipelines>,
}

/// Draws crowds on a host's device. See the [crate]'s page for a frame in outline.
pub struct Renderer {
    shared: Shared,
    /// For each of the targets.
    pipelines: Vec<Pipelines>,
    frames_in_flight: usize,
    vrm_models: Models<vrm::Model>,
    vrm: vrm::Painter,
    live2d_models: Models<live2d::Model>,
    live2d: live2d::Painter,
    waves: Waves,
    steps: Steps<u32>,
    views: Vec<PlannedView>,
}

impl Renderer {
    /// Makes a renderer with no target yet.
    ///
    /// # Errors
    /// If the device is older than Vulkan 1.3, or out of memory.
    ///
    /// # Safety
    /// - `instance` was created for Vulkan 1.3 or later, and `device` from its `physical_device`,
    ///   with what [`Features::enable`](crate::Features::enable) sets for `options.features`.
    /// - They outlive the renderer, as does the device of `options.allocator`, which is the same.
    /// - When the renderer is dropped, every frame that it prepared has finished.
    #[expect(unsafe_code)]
    pub unsafe fn new(
        instance: &ash::Instance,
        physical_device: vk::PhysicalDevice,
        device: &ash::Device,
        options: &Options,
    ) -> Result<Self> {
        if options.frames_in_flight == 0 {
            return Err(Error::Invalid("options: at least one frame must be in flight"));
        }
        // SAFETY: passed on to the caller.
        let gpu = unsafe { Gpu::new(instance, physical_device, device, options)? };
        let mut shared = Shared::new(gpu, options)?;
        Ok(Self {
            pipelines: Vec::new(),
            frames_in_flight: options.frames_in_flight,
            vrm_models: Models::new(),
            vrm: vrm::Painter::new(&shared, options)?,
            live2d_models: Models::new(),
            live2d: live2d::Painter::new(&mut shared, options)?,
            waves: Waves::default(),
            steps: Steps::default(),
            views: Vec::new(),
            shared,
        })
    }

    pub(crate) fn gpu(&self) -> &Arc<Gpu> {
        &self.shared.gpu
    }

    /// Builds the pipelines for a kind of pass, which takes a while. A repeat gives the same target.
    ///
    /// # Errors
    /// If the device cannot draw to such attachments, or is out of memory.
    pub fn add_target(&mut self, desc: &TargetDesc) -> Result<Target> {
        let targets = &mut self.shared.targets;
        if let Some(known) = targets.iter().position(|target| target == desc) {
            return Ok(Target(known));
        }
        desc.check(&self.shared.gpu)?;
        let live2d = desc.has_color().then(|| self.live2d.pipelines(desc)).transpose()?;
        self.pipelines.push(Pipelines { vrm: self.vrm.pipelines(desc)?, live2d });
        targets.push(*desc);
        Ok(Target(targets.len() - 1))
    }

    /// Queues a model for upload ahead of its first avatar. `prepare` does so for any that it meets.
    ///
    /// # Errors
    /// If the device has no room for it.
    pub fn load_vrm(&mut self, model: &throng_core::vrm::Model) -> Result<()> {
        if !self.vrm_models.contains_key(&model.id()) {
            self.vrm_models.insert(model.id(), self.vrm.load(model, &mut self.shared)?);
        }
        Ok(())
    }

    /// As [`load_vrm`](Self::load_vrm).
    ///
    /// # Errors
    /// If the device has no room for it.
    pub fn load_live2d(&mut self, model: &throng_core::live2d::Model) -> Result<()> {
        if !self.live2d_models.contains_key(&model.id()) {
            self.live2d_models.insert(model.id(), self.live2d.load(model, &mut self.shared)?);
        }
        Ok(())
    }

    /// Whether all of a model has been uploaded, so that its avatars are drawn.
    #[must_use]
    pub fn is_ready(&self, model: ModelId) -> bool {
        let known = self.vrm_models.contains_key(&model) || self.live2d_models.contains_key(&model);
        known && !self.shared.uploads.is_waiting(model)
    }

    /// Frees all that the device holds of a model, once the frames in flight have finished. A model
    /// stays until then even if it has no avatars; one that still has some is loaded again.
    pub fn unload(&mut self, model: ModelId) {
        let Shared { uploads, retired, .. } = &mut self.shared;
        uploads.cancel(model);
        retired.push((self.vrm_models.remove(&model), self.live2d_models.remove(&model)));
        if self.live2d_models.is_empty() {
            self.live2d.release_pages(retired);
        }
    }

    /// Frees at once all but the loaded models: what was unloaded, and the working memory of frames.
    /// Later frames would do so by and by, but a host that is idle or out of memory has none.
    ///
    /// # Safety
    /// Every frame that was prepared has finished.
    #[expect(unsafe_code)]
    pub unsafe fn trim(&mut self) {
        self.live2d.release_pages(&mut self.shared.retired);
        self.shared.retired.free(0);
        self.shared.ring.free(0);
    }

    /// Bytes of all its buffers and images, those about to be freed included.
    #[must_use]
    pub fn allocated_bytes(&self) -> u64 {
        self.shared.gpu.allocated()
    }
}
