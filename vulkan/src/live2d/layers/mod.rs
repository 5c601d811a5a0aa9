//! Draws sprites off screen: those that fade, have groups, or use a blend mode that reads the target.
//!
//! Such a sprite has a tile, the same in the image of each nesting *level*. A group is drawn one
//! level down and returns as a quad. Changing level, or reading the target, takes a new pass. The
//! tiles do not overlap, so sprites share a pass whenever they are at the same level in the same
//! *round* of their own passes.

mod stack;
mod walk;

use std::ops::Range;

use ash::vk;

use self::{
    stack::{Needs, Stack},
    walk::Walk,
};
use super::{Brush, Layouts, OwnPipelines, Sprite};
use crate::{
    error::Result,
    gpu::{Commands, Rect, Retired, Usage},
    plan::{Calls, DrawList, Packer, Steps},
    shared::Shared,
};

/// Passes run in this order. Pages come first, since the levels below 0 have one page for all.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct PassKey {
    page: u32,
    round: u32,
    level: usize,
}

/// What a sprite's tile needs as a pass begins.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Keep,
    Clear,
    CopyToBackdrop,
}

/// A sprite's part in a pass.
struct Visit {
    pass: PassKey,
    tile: Rect,
    start: Start,
}

#[derive(Default)]
pub(super) struct Layers {
    pub(super) packer: Packer,
    stack: Stack,
    steps: Steps<PassKey>,
    visits: Vec<Visit>,
    /// Each pass's visits and calls.
    passes: Vec<(Range<usize>, Calls)>,
}

impl Layers {
    pub(super) fn new(budget: u64) -> Self {
        Self { stack: Stack::new(budget), ..Self::default() }
    }

    pub(super) fn release(&mut self, retired: &mut Retired) {
        self.stack.release(retired);
    }

    pub(super) fn side(&self) -> u32 {
        self.stack.side()
    }

    /// The pages of the finished sprites.
    pub(super) fn finished(&self) -> vk::DescriptorSet {
        self.stack.level(0).map(|pages| pages.set).unwrap_or_default()
    }

    pub(super) fn pass_count(&self) -> usize {
        self.passes.len()
    }

    pub(super) fn pack(
        &mut self,
        sprites: &mut [Sprite<'_>],
        layouts: &Layouts,
        shared: &mut Shared,
    ) -> Result<()> {
        self.packer.clear();
        self.passes.clear();
        let mut needs = Needs::default();
        for sprite in sprites.iter_mut().filter(|sprite| sprite.needs_layer()) {
            sprite.layer = Some(self.packer.add(sprite.rect));
            needs.levels = needs.levels.max(sprite.model.depth + 1);
            needs.backdrop |= sprite.model.reads_backdrop;
        }
        self.stack.fit(&mut self.packer, needs, layouts, shared)
    }

    pub(super) fn plan(
        &mut self,
        sprites: &[Sprite<'_>],
        brush: Brush,
        pipelines: &OwnPipelines,
        list: &mut DrawList,
    ) {
        let Self { packer, stack, steps, visits, .. } = self;
        steps.clear();
        visits.clear();
        let brush = Brush {
            backdrop: stack.backdrop().map(|pages| pages.set).unwrap_or_default(),
            ..brush
        };
        let mut open = Vec::new();
        for (sprite, tile) in
            sprites.iter().filter_map(|sprite| Some((sprite, packer.tile(sprite.layer?))))
        {
            let (pass, tile, open) =
                (PassKey { page: tile.page, ..PassKey::default() }, tile.texels, &mut open);
            Walk { sprite, brush, pipelines, stack, steps, visits, open, pass, tile }.run();
        }
        steps.sort();
        visits.sort_unstable_by_key(|visit| visit.pass);
        let mut first = 0;
        for together in visits.chunk_by(|a, b| a.pass == b.pass) {
            steps.emit_wave(together[0].pass, list);
            self.passes.push((first..first + together.len(), list.finish()));
            first += together.len();
        }
    }

    pub(super) fn record(&self, commands: &Commands<'_>, list: &DrawList) {
        if !self.passes.is_empty() {
            self.stack.images().for_each(|pages| pages.begin_frame(commands));
        }
        for (visits, calls) in &self.passes {
            let visits = &self.visits[visits.clone()];
            let tiles = |start| {
                visits.iter().filter(move |visit| visit.start == start).map(|visit| visit.tile)
            };
            let PassKey { page, level, .. } = visits[0].pass;
            let (Some(pages), page) = (self.stack.level(level), if level == 0 { page } else { 0 })
            else {
                continue;
            };

            if let (Some(backdrop), Some(_)) =
                (self.stack.backdrop(), tiles(Start::CopyToBackdrop).next())
            {
                let copy = |tile| commands.copy_rect(&pages.image, page, &backdrop.image, tile);
                let copy_all = || tiles(Start::CopyToBackdrop).for_each(copy);
                pages.using(commands, page, Usage::COPY_SOURCE, || {
                    backdrop.using(commands, 0, Usage::COPY_TARGET, copy_all)
                });
            }
            let area = visits.iter().fold(visits[0].tile, |area, visit| area.union(visit.tile));
            pages.pass(commands, page, area, false, || {
                tiles(Start::Clear).for_each(|tile| commands.clear_rect(tile));
                list.record(commands, calls.clone());
            });
        }
    }
}
