//! Square images that our own passes draw tiles into.

use ash::vk::{self, ImageUsageFlags as ImageUsage};
use glam::UVec2;

use super::Layouts;
use crate::{
    error::Result,
    gpu::{
        Attachment, Commands, DescriptorPool, Formats, Image, ImageDesc, Owned, Rect, Resource,
        Retired, Usage,
    },
    shared::Shared,
};

pub(super) const FORMATS: Formats = Formats {
    color: vk::Format::R8G8B8A8_UNORM,
    depth: vk::Format::UNDEFINED,
    stencil: vk::Format::UNDEFINED,
    samples: vk::SampleCountFlags::TYPE_1,
};

/// How many pages of a side fit in a budget of bytes; at least one.
pub(super) fn within_budget(budget: u64, side: u32) -> usize {
    usize::try_from(budget / (4 * u64::from(side).pow(2))).unwrap_or(usize::MAX).max(1)
}

/// The layers of one image. Between our commands, all of it is in use as `SAMPLED`.
///
/// Frames in flight share it: each draws all that it reads, after a barrier.
pub(super) struct Pages {
    pub(super) set: vk::DescriptorSet,
    _pool: DescriptorPool,
    _array_view: Owned<vk::ImageView>,
    page_views: Vec<Owned<vk::ImageView>>,
    pub(super) image: Image,
}

impl Pages {
    /// Leaves at least `count` pages of exactly this side in `slot`.
    pub(super) fn provide(
        slot: &mut Option<Self>,
        side: u32,
        count: usize,
        layouts: &Layouts,
        shared: &mut Shared,
    ) -> Result<()> {
        if slot.as_ref().is_some_and(|pages| pages.side() == side && pages.count() >= count) {
            return Ok(());
        }
        let usage = ImageUsage::COLOR_ATTACHMENT
            | ImageUsage::SAMPLED
            | ImageUsage::TRANSFER_SRC
            | ImageUsage::TRANSFER_DST;
        let desc = ImageDesc {
            layers: count as u32,
            ..ImageDesc::new(UVec2::splat(side), FORMATS.color, usage)
        };
        let image = Image::new(&shared.gpu, "throng pages", desc)?;
        let page_views =
            (0..desc.layers).map(|page| image.layer_view(page)).collect::<Result<_>>()?;
        let array_view = image.array_view()?;
        let mut pool = DescriptorPool::new(&shared.gpu, &[(&layouts.texture, 1)])?;
        let resources =
            [Resource::Image(array_view.raw()), Resource::Sampler(layouts.page_sampler)];
        let set = pool.add(&layouts.texture, &resources)?;
        Self::release(slot, &mut shared.retired);
        *slot = Some(Self { set, _pool: pool, _array_view: array_view, page_views, image });
        Ok(())
    }

    pub(super) fn release(slot: &mut Option<Self>, retired: &mut Retired) {
        slot.take().into_iter().for_each(|pages| retired.push(pages));
    }

    pub(super) fn count(&self) -> usize {
        self.page_views.len()
    }

    pub(super) fn side(&self) -> u32 {
        self.image.desc.size.x
    }

    /// Waits for the last frame's reads, and gives up what it drew.
    pub(super) fn begin_frame(&self, commands: &Commands<'_>) {
        commands.transition(&self.image, Usage::SAMPLED.discarded(), Usage::SAMPLED);
    }

    /// Runs `body` with one page in another use.
    pub(super) fn using(
        &self,
        commands: &Commands<'_>,
        page: u32,
        usage: Usage,
        body: impl FnOnce(),
    ) {
        commands.transition_layer(&self.image, page, Usage::SAMPLED, usage);
        body();
        commands.transition_layer(&self.image, page, usage, Usage::SAMPLED);
    }

    /// Runs `body` in a pass on an area of one page.
    pub(super) fn pass(
        &self,
        commands: &Commands<'_>,
        page: u32,
        area: Rect,
        clear: bool,
        body: impl FnOnce(),
    ) {
        let view = self.page_views[page as usize].raw();
        let color = Attachment { view, clear: clear.then(vk::ClearValue::default), resolve: None };
        self.using(commands, page, Usage::COLOR, || {
            commands.pass(area, Some(color), None, || {
                commands.set_viewport(Rect::of_size(self.image.desc.size), area);
                body();
            });
        });
    }
}
