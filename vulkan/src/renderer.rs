//! The renderer: models on the device, and the making of a frame.

use std::{collections::HashMap, sync::Arc};

use ash::vk;
use throng_core::ModelId;

use crate::{
    Content, Frame, FrameStats, Options, Target, TargetDesc, View,
    error::{Error, Result},
    frame::PlannedView,
    gpu::{Commands, Gpu, Retired, Samplers, Usage},
    live2d, mtoon,
    plan::{DrawList, Steps, Waves},
    ring::Ring,
    target::BuiltTarget,
    upload::Uploads,
};

/// The models of one family that the device has, or is being given.
pub(crate) type Models<M> = HashMap<ModelId, M>;

/// What both families draw with.
pub(crate) struct Shared {
    pub(crate) gpu: Arc<Gpu>,
    pub(crate) targets: Vec<BuiltTarget>,
    pub(crate) samplers: Samplers,
    pub(crate) uploads: Uploads,
    pub(crate) retired: Retired,
    pub(crate) ring: Ring,
    pub(crate) list: DrawList,
    pub(crate) simplifies_meshes: bool,
}

/// Draws crowds on a host's device. See the [crate]'s page for a frame in outline.
pub struct Renderer {
    shared: Shared,
    frames_in_flight: usize,
    vrm_models: Models<mtoon::Model>,
    vrm: mtoon::Painter,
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
        let mut shared = Shared {
            targets: Vec::new(),
            samplers: Samplers::default(),
            uploads: Uploads::new(&gpu, options),
            retired: Retired::default(),
            ring: Ring::new(&gpu, options)?,
            list: DrawList::for_device(&gpu),
            simplifies_meshes: options.simplify_meshes,
            gpu,
        };
        Ok(Self {
            frames_in_flight: options.frames_in_flight,
            vrm_models: Models::new(),
            vrm: mtoon::Painter::new(&shared, options)?,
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
        if let Some(known) = targets.iter().position(|target| target.desc == *desc) {
            return Ok(Target(known));
        }
        desc.check(&self.shared.gpu)?;
        let live2d = desc.has_color().then(|| self.live2d.pipelines(desc)).transpose()?;
        targets.push(BuiltTarget { desc: *desc, mtoon: self.vrm.pipelines(desc)?, live2d });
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

    /// Plans a frame, and records all that comes before the host's passes: uploads, Live2D's masks
    /// and layers, and their barriers. It copies the avatars' data, on the caller's rayon pool, so
    /// the crowds are free to change as soon as it returns.
    ///
    /// # Errors
    /// If a view or a card is invalid, an image is damaged, or memory runs out. Nothing has then
    /// been recorded, and the call does not count as a frame.
    ///
    /// # Safety
    /// - `commands` is recording, outside any pass. Unless the call fails, it will be submitted, to
    ///   the same graphics queue as every earlier frame and after them.
    /// - The frame that was prepared [`frames_in_flight`](Options::frames_in_flight) frames ago
    ///   has finished.
    #[expect(unsafe_code)]
    pub unsafe fn prepare(
        &mut self,
        commands: vk::CommandBuffer,
        contents: &[Content<'_>],
        views: &[View<'_>],
    ) -> Result<Frame<'_>> {
        for view in views {
            view.check(&self.shared, contents.len())?;
        }
        let unfinished = self.frames_in_flight - 1;
        self.shared.retired.free(unfinished as u64);
        self.load(contents)?;
        let stats = self.stage_and_plan(contents, views).inspect_err(|_| {
            self.shared.uploads.unstage();
        })?;

        let Shared { gpu, uploads, retired, ring, list, .. } = &mut self.shared;
        // SAFETY: passed on to the caller.
        let commands = unsafe { Commands::new(gpu, commands) };
        retired.count_frame();
        uploads.record(&commands, retired);
        ring.end_frame(&commands);
        commands.barrier(Usage::COPY_TARGET, Usage::DRAWN);
        self.live2d.record(&commands, list);
        Ok(Frame { gpu, list, views: &self.views, stats })
    }

    fn load(&mut self, contents: &[Content<'_>]) -> Result<()> {
        for content in contents {
            match content {
                Content::Vrm(crowd) => {
                    crowd.batches().try_for_each(|batch| self.load_vrm(batch.model()))?;
                }
                Content::Live2d(crowd) | Content::Cards(crowd, _) => {
                    crowd.batches().try_for_each(|batch| self.load_live2d(batch.model()))?;
                }
            }
        }
        Ok(())
    }

    /// Where memory is short, the frame's own needs come first, and uploads make do with the rest.
    fn stage_and_plan(
        &mut self,
        contents: &[Content<'_>],
        views: &[View<'_>],
    ) -> Result<FrameStats> {
        self.shared.uploads.stage()?;
        let stats = match self.plan(contents, views) {
            Err(Error::OutOfMemory) => {
                self.shared.uploads.unstage();
                self.shared.ring.free(self.frames_in_flight - 1);
                let stats = self.plan(contents, views)?;
                self.shared.uploads.stage()?;
                stats
            }
            planned => planned?,
        };
        let uploaded_bytes = self.shared.uploads.staged_bytes();
        let is_stuck = uploaded_bytes == 0 && self.shared.retired.is_empty();
        if is_stuck
            && self
                .shared
                .uploads
                .waiting()
                .any(|model| contents.iter().any(|content| content.has(model)))
        {
            return Err(Error::OutOfMemory);
        }
        Ok(FrameStats { uploaded_bytes, ..stats })
    }

    /// Fills the ring and the draw list.
    fn plan(&mut self, contents: &[Content<'_>], views: &[View<'_>]) -> Result<FrameStats> {
        let Self { shared, waves, steps, .. } = self;
        shared.ring.begin_frame();
        shared.list.clear();
        let mut pending = Vec::new();
        let mut vrm = self.vrm.cull(&self.vrm_models, contents, views, shared);
        let mut sprites = live2d::gather(&self.live2d_models, contents, views, shared)?;
        let sprite_bytes: usize = sprites.iter().map(live2d::Sprite::bytes).sum();
        shared.ring.expect(vrm.bytes() + sprite_bytes)?;
        vrm.place(&mut shared.ring, &mut pending)?;
        self.live2d.place(&mut sprites, views, shared, &mut pending)?;

        self.views.clear();
        for (index, view) in views.iter().enumerate() {
            let mut vrm = vrm.view(index, view, shared)?;
            vrm.draw_opaque(shared)?;
            let opaque = shared.list.finish();

            waves.reset(view.size.into());
            steps.clear();
            for sprite in live2d::of_view(&sprites, index) {
                vrm.queue_blended(sprite.depth, waves);
                steps.begin(waves.place(sprite.rect));
                self.live2d.draw(sprite, &shared.targets[view.target.0], steps);
            }
            vrm.queue_blended(f32::NEG_INFINITY, waves);
            vrm.draw_blended(shared, steps)?;
            steps.sort();
            steps.emit(&mut shared.list);
            if view.mask_atlas && !view.size.contains(&0) {
                self.live2d.draw_overlay(&sprites, view, shared)?;
            }
            let transparent = shared.list.finish();
            self.views.push(PlannedView { viewport: view.viewport(), opaque, transparent });
        }
        shared.list.upload(&mut shared.ring)?;
        shared.ring.copy_all(&pending);

        Ok(FrameStats {
            avatars: vrm.len() + sprites.len(),
            draw_calls: shared.list.call_count(),
            draw_records: shared.list.records().len(),
            triangles: shared.list.triangle_count(),
            waiting_models: shared.uploads.waiting().len(),
            ..self.live2d.stats()
        })
    }
}
