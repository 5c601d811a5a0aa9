//! Draws sprites off screen: those that fade, have groups, or use a blend mode that reads the target.
//!
//! Such a sprite has a tile, the same in the image of each nesting *level*. A group is drawn one
//! level down and returns as a quad. Changing level, or reading the target, takes a new pass. The
//! tiles do not overlap, so sprites share a pass whenever they are at the same level in the same
//! *round* of their own passes.

use std::ops::Range;

use ash::vk;

use super::{
    Brush, Layouts, OwnPipelines, Piece, Sprite,
    model::Mode,
    pages::{self, Pages},
};
use crate::{
    error::Result,
    gpu::{Commands, Retired, Usage},
    plan::{Calls, DrawList, Packer, Rect, Steps},
    renderer::Shared,
};

const LEAST_PAGE_SIDE: u32 = 1024;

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
    budget: u64,
    pub(super) packer: Packer,
    levels: Vec<Option<Pages>>,
    backdrop: Option<Pages>,
    steps: Steps<PassKey>,
    visits: Vec<Visit>,
    /// Each pass's visits and calls.
    passes: Vec<(Range<usize>, Calls)>,
}

impl Layers {
    pub(super) fn new(budget: u64) -> Self {
        Self { budget, ..Self::default() }
    }

    pub(super) fn release(&mut self, retired: &mut Retired) {
        retired.push((std::mem::take(&mut self.levels), self.backdrop.take()));
    }

    fn level(&self, level: usize) -> Option<&Pages> {
        self.levels.get(level)?.as_ref()
    }

    pub(super) fn side(&self) -> u32 {
        self.level(0).map_or(LEAST_PAGE_SIDE, Pages::side)
    }

    /// The pages of the finished sprites.
    pub(super) fn finished(&self) -> vk::DescriptorSet {
        self.level(0).map(|pages| pages.set).unwrap_or_default()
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
        let (mut level_count, mut reads_backdrop) = (0, false);
        for sprite in sprites.iter_mut().filter(|sprite| sprite.needs_layer()) {
            sprite.layer = Some(self.packer.add(sprite.rect));
            level_count = level_count.max(sprite.model.depth + 1);
            reads_backdrop |= sprite.model.reads_backdrop;
        }
        // A page holds the largest sprite at full size, and never shrinks, so it is seldom remade.
        let limits = &shared.gpu.limits;
        let side = self.packer.longest_side().next_multiple_of(LEAST_PAGE_SIDE).max(self.side());
        let side = side.min(limits.max_framebuffer_width.min(limits.max_framebuffer_height));
        self.packer.pack(side, 1, pages::within_budget(self.budget, side));

        self.levels.resize_with(self.levels.len().max(level_count), || None);
        for (level, slot) in self.levels[..level_count].iter_mut().enumerate() {
            let count = if level == 0 { self.packer.areas().len() } else { 1 };
            Pages::provide(slot, side, count, layouts, shared)?;
        }
        if reads_backdrop {
            Pages::provide(&mut self.backdrop, side, 1, layouts, shared)?;
        }
        Ok(())
    }

    pub(super) fn plan(
        &mut self,
        sprites: &[Sprite<'_>],
        brush: Brush,
        pipelines: &OwnPipelines,
        list: &mut DrawList,
    ) {
        let Self { packer, levels, steps, visits, .. } = self;
        steps.clear();
        visits.clear();
        let brush = Brush {
            backdrop: self.backdrop.as_ref().map(|pages| pages.set).unwrap_or_default(),
            ..brush
        };
        let mut open = Vec::new();
        for (sprite, tile) in
            sprites.iter().filter_map(|sprite| Some((sprite, packer.tile(sprite.layer?))))
        {
            let (pass, tile, open) =
                (PassKey { page: tile.page, ..PassKey::default() }, tile.texels, &mut open);
            Walk { sprite, brush, pipelines, levels, steps, visits, open, pass, tile }.run();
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
            self.levels
                .iter()
                .chain([&self.backdrop])
                .flatten()
                .for_each(|pages| pages.begin_frame(commands));
        }
        for (visits, calls) in &self.passes {
            let visits = &self.visits[visits.clone()];
            let tiles = |start| {
                visits.iter().filter(move |visit| visit.start == start).map(|visit| visit.tile)
            };
            let PassKey { page, level, .. } = visits[0].pass;
            let (Some(pages), page) = (self.level(level), if level == 0 { page } else { 0 }) else {
                continue;
            };

            if let (Some(backdrop), Some(_)) = (&self.backdrop, tiles(Start::CopyToBackdrop).next())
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

/// A group that is receiving draws.
struct OpenGroup {
    group: usize,
    /// Nothing has been drawn into it, so that its tile is not even cleared.
    is_empty: bool,
}

/// Goes through one sprite's order, and turns it into visits and steps.
struct Walk<'a> {
    sprite: &'a Sprite<'a>,
    brush: Brush,
    pipelines: &'a OwnPipelines,
    levels: &'a [Option<Pages>],
    steps: &'a mut Steps<PassKey>,
    visits: &'a mut Vec<Visit>,
    /// Outermost first. Their number is the level that is being drawn.
    open: &'a mut Vec<OpenGroup>,
    pass: PassKey,
    tile: Rect,
}

impl Walk<'_> {
    fn run(mut self) {
        let (sprite, model) = (self.sprite, self.sprite.model);
        let shows = |group| model.groups_from(group).all(|group| sprite.groups[group].is_visible());
        self.visit(Start::Clear);
        for &item in sprite.order {
            if let Some(group) = (item as usize).checked_sub(model.meshes.len()) {
                self.close_all_outside(model.groups[group].group);
                self.open.push(OpenGroup { group, is_empty: true });
            } else if let Some(mesh) =
                sprite.visible_mesh(item as usize).filter(|mesh| shows(mesh.group))
            {
                self.close_all_outside(mesh.group);
                self.draw(
                    mesh,
                    self.pipelines.mesh(mesh.mode),
                    mesh.texture,
                    sprite.mesh_instance(),
                );
            }
        }
        self.close_all_outside(None);
    }

    /// Lays the open groups that do not hold `group` onto their parents.
    fn close_all_outside(&mut self, group: Option<usize>) {
        let model = self.sprite.model;
        let holds = |open: &OpenGroup| model.groups_from(group).any(|around| around == open.group);
        while let Some(closed) = self.open.pop_if(|open| !holds(open)) {
            if let (false, Some(source)) = (closed.is_empty, &self.levels[self.open.len() + 1]) {
                let quad = &model.groups[closed.group];
                self.draw(
                    quad,
                    self.pipelines.quad(quad.mode),
                    source.set,
                    self.sprite.group_instance(),
                );
            }
        }
    }

    fn draw(
        &mut self,
        piece: &Piece,
        pipeline: vk::Pipeline,
        source: vk::DescriptorSet,
        instance: u32,
    ) {
        if self.open.last_mut().is_some_and(|open| std::mem::take(&mut open.is_empty)) {
            self.visit(Start::Clear);
        }
        if piece.mode == Mode::Backdrop {
            self.visit(Start::CopyToBackdrop);
        } else if self.pass.level != self.open.len() {
            self.visit(Start::Keep);
        }
        self.steps.push(&self.brush.state(self.sprite, pipeline, source), piece.record(instance));
    }

    fn visit(&mut self, start: Start) {
        self.pass = PassKey { round: self.pass.round + 1, level: self.open.len(), ..self.pass };
        self.visits.push(Visit { pass: self.pass, tile: self.tile, start });
        self.steps.begin(self.pass);
    }
}
