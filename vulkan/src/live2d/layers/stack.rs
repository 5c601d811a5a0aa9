//! The images that layers are drawn in, all of one side and within one budget.
//!
//! Level 0 has as many pages as the tiles take. The deeper levels and the backdrop have one each.

use crate::{
    error::Result,
    gpu::{Retired, Slack},
    live2d::{
        Layouts,
        pages::{self, Pages},
    },
    plan::Packer,
    shared::Shared,
};

/// Sides grow by this much, so that the images are seldom remade.
const SIDE_STEP: u32 = 1024;
/// The budget has to give before pages get smaller.
const LEAST_SIDE: u32 = 64;

/// The images that a frame draws in.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    pub(super) levels: usize,
    pub(super) backdrop: bool,
}

impl Needs {
    /// How many pages it takes beside those of level 0.
    fn other_pages(self) -> usize {
        self.levels.saturating_sub(1) + usize::from(self.backdrop)
    }
}

#[derive(Default)]
pub(super) struct Stack {
    budget: u64,
    levels: Vec<Option<Pages>>,
    backdrop: Option<Pages>,
    slack: Slack,
}

impl Stack {
    pub(super) fn new(budget: u64) -> Self {
        Self { budget, ..Self::default() }
    }

    pub(super) fn level(&self, level: usize) -> Option<&Pages> {
        self.levels.get(level)?.as_ref()
    }

    pub(super) fn backdrop(&self) -> Option<&Pages> {
        self.backdrop.as_ref()
    }

    pub(super) fn images(&self) -> impl Iterator<Item = &Pages> {
        self.levels.iter().chain([&self.backdrop]).flatten()
    }

    /// 0 while it has no image.
    pub(super) fn side(&self) -> u32 {
        self.level(0).map_or(0, Pages::side)
    }

    pub(super) fn release(&mut self, retired: &mut Retired) {
        self.levels
            .iter_mut()
            .chain([&mut self.backdrop])
            .for_each(|slot| Pages::release(slot, retired));
        self.levels.clear();
    }

    /// Places the packer's tiles, and provides the pages for them.
    pub(super) fn fit(
        &mut self,
        packer: &mut Packer,
        needs: Needs,
        layouts: &Layouts,
        shared: &mut Shared,
    ) -> Result<()> {
        if self.slack.has_lasted() {
            self.release(&mut shared.retired);
        }
        let limits = &shared.gpu.limits;
        let affordable = (self.budget / 4 / (1 + needs.other_pages() as u64)).isqrt() as u32;
        let largest = affordable
            .max(LEAST_SIDE)
            .min(limits.max_framebuffer_width.min(limits.max_framebuffer_height));
        let wanted = packer.longest_side().next_multiple_of(SIDE_STEP).clamp(LEAST_SIDE, largest);
        let side = self.side().clamp(wanted, largest);
        let allowed = pages::within_budget(self.budget, side);
        packer.pack(side, 1, allowed.saturating_sub(needs.other_pages()).max(1));

        let (count, held) = (packer.areas().len(), self.images().map(Pages::count).sum::<usize>());
        self.slack.note(side > wanted || held > count + needs.other_pages(), 1);
        if count == 0 {
            return Ok(());
        }
        if side != self.side()
            || self.pages_with(count, needs) > allowed.max(count + needs.other_pages())
        {
            self.release(&mut shared.retired);
        }
        self.levels.resize_with(self.levels.len().max(needs.levels), || None);
        for (level, slot) in self.levels[..needs.levels].iter_mut().enumerate() {
            Pages::provide(slot, side, if level == 0 { count } else { 1 }, layouts, shared)?;
        }
        if needs.backdrop {
            Pages::provide(&mut self.backdrop, side, 1, layouts, shared)?;
        }
        Ok(())
    }

    /// How many pages it would have if it kept those of earlier frames too.
    fn pages_with(&self, count: usize, needs: Needs) -> usize {
        let both = Needs {
            levels: needs.levels.max(self.levels.len()),
            backdrop: needs.backdrop || self.backdrop.is_some(),
        };
        self.level(0).map_or(0, Pages::count).max(count) + both.other_pages()
    }
}
