//! The making of a frame.

use ash::vk;

use super::{Frame, Renderer, frame::PlannedView};
use crate::{
    Content, FrameStats, View,
    error::{Error, Result},
    gpu::{Commands, Usage},
    live2d,
    shared::Shared,
};

impl Renderer {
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
    /// - The frame that was prepared [`frames_in_flight`](crate::Options::frames_in_flight) frames
    ///   ago has finished.
    #[expect(unsafe_code)]
    pub unsafe fn prepare(
        &mut self,
        commands: vk::CommandBuffer,
        contents: &[Content<'_>],
        views: &[View<'_>],
    ) -> Result<Frame<'_>> {
        for view in views {
            view.check(&self.shared.gpu, self.shared.targets.len(), contents.len())?;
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
            let pipelines = &mut self.pipelines[view.target.0];
            let mut vrm = vrm.view(index, view, shared)?;
            vrm.draw_opaque(&mut pipelines.vrm, shared)?;
            let opaque = shared.list.finish();

            waves.reset(view.size.into());
            steps.clear();
            if let Some(live2d) = &pipelines.live2d {
                for sprite in live2d::of_view(&sprites, index) {
                    vrm.queue_blended(sprite.depth, waves);
                    steps.begin(waves.place(sprite.rect));
                    self.live2d.draw(sprite, &shared.targets[view.target.0], live2d, steps);
                }
            }
            vrm.queue_blended(f32::NEG_INFINITY, waves);
            vrm.draw_blended(&mut pipelines.vrm, &mut shared.ring, steps)?;
            steps.sort();
            steps.emit(&mut shared.list);
            if let Some(live2d) = pipelines.live2d.as_ref().filter(|_| view.mask_atlas) {
                self.live2d.draw_overlay(&sprites, view, live2d, shared)?;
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
