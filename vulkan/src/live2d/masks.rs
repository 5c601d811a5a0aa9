//! The mask atlas of a whole frame. A tile is one mask set of one sprite, in one colour channel, and
//! covers the pixels that the set clips.

use ash::vk;
use glam::{Vec2, Vec3};

use super::{
    Brush, Layouts, Sprite,
    model::MaskSet,
    pages::{self, Pages},
};
use crate::{
    View,
    error::Result,
    gpu::{Commands, Rect, Retired, Slack},
    plan::{Calls, DrawList, Packer, Steps, Tile, screen_extent},
    shared::Shared,
};

const PAGE_SIDE: u32 = 2048;
pub(super) const CHANNELS: u32 = 4;

#[derive(Default)]
pub(super) struct Masks {
    max_pages: usize,
    pub(super) packer: Packer,
    /// For each sprite and mask set, the number of its tile if anything in view needs it.
    numbers: Vec<Option<usize>>,
    pages: Option<Pages>,
    slack: Slack,
    steps: Steps<u32>,
    /// The calls on each page.
    passes: Vec<Calls>,
}

impl Masks {
    pub(super) fn new(budget: u64) -> Self {
        Self { max_pages: pages::within_budget(budget, PAGE_SIDE), ..Self::default() }
    }

    pub(super) fn release(&mut self, retired: &mut Retired) {
        Pages::release(&mut self.pages, retired);
    }

    pub(super) fn set(&self) -> vk::DescriptorSet {
        self.pages.as_ref().map(|pages| pages.set).unwrap_or_default()
    }

    pub(super) fn side(&self) -> u32 {
        self.pages.as_ref().map_or(1, Pages::side)
    }

    /// The tile of each of a sprite's mask sets.
    pub(super) fn tiles(&self, sprite: &Sprite<'_>) -> impl Iterator<Item = Option<&Tile>> {
        let numbers = &self.numbers[sprite.first_mask..][..sprite.model.mask_sets.len()];
        numbers.iter().map(|number| number.map(|number| self.packer.tile(number)))
    }

    pub(super) fn pack(
        &mut self,
        sprites: &mut [Sprite<'_>],
        views: &[View<'_>],
        layouts: &Layouts,
        shared: &mut Shared,
    ) -> Result<()> {
        self.packer.clear();
        self.numbers.clear();
        self.passes.clear();
        for sprite in sprites.iter_mut() {
            sprite.first_mask = self.numbers.len();
            for set in &sprite.model.mask_sets {
                let rect = clipped_pixels(sprite, set, &views[sprite.view]);
                self.numbers.push(rect.map(|rect| self.packer.add(rect)));
            }
        }
        self.packer.pack(PAGE_SIDE, CHANNELS, self.max_pages);
        let count = self.packer.areas().len();
        if self.slack.has_lasted() {
            self.release(&mut shared.retired);
        }
        let full_pages = self.pages.as_ref().filter(|pages| pages.side() == PAGE_SIDE);
        self.slack.note(full_pages.is_some_and(|pages| pages.count() > count), 1);
        // The shaders want an atlas even when they never read it.
        let side = if count == 0 { self.side() } else { PAGE_SIDE };
        if !sprites.is_empty() {
            Pages::provide(&mut self.pages, side, count.max(1), layouts, shared)?;
        }
        Ok(())
    }

    pub(super) fn plan(
        &mut self,
        sprites: &[Sprite<'_>],
        brush: Brush,
        pipeline: vk::Pipeline,
        list: &mut DrawList,
    ) {
        let brush = Brush { masks: vk::DescriptorSet::null(), ..brush };
        let mut steps = std::mem::take(&mut self.steps);
        steps.clear();
        for sprite in sprites {
            for (set, tile) in self.tiles(sprite).enumerate() {
                let Some(tile) = tile else { continue };
                steps.begin(tile.page);
                for mesh in sprite.model.mask_sets[set]
                    .meshes
                    .iter()
                    .map(|&mesh| &sprite.model.meshes[mesh])
                {
                    steps.push(
                        &brush.state(sprite, pipeline, mesh.texture),
                        mesh.record(sprite.mask_instance(set)),
                    );
                }
            }
        }
        steps.sort();
        for page in 0..self.packer.areas().len() {
            steps.emit_wave(page as u32, list);
            self.passes.push(list.finish());
        }
        self.steps = steps;
    }

    pub(super) fn record(&self, commands: &Commands<'_>, list: &DrawList) {
        let Some(pages) = &self.pages else { return };
        pages.begin_frame(commands);
        for (page, (&area, calls)) in (0..).zip(self.packer.areas().iter().zip(&self.passes)) {
            pages.pass(commands, page, area, true, || list.record(commands, calls.clone()));
        }
    }
}

/// The pixels that the visible users of a mask may touch. None if they are thinner than the view's
/// detail: the mask then covers nothing, which hides them unless it is inverted.
fn clipped_pixels(sprite: &Sprite<'_>, set: &MaskSet, view: &View<'_>) -> Option<Rect> {
    if set.clipped_groups.iter().any(|&group| sprite.groups[group].is_visible()) {
        return Some(sprite.rect);
    }
    let (mut min, mut max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    for (_, vertices) in set.clipped.iter().filter(|(mesh, _)| sprite.visible_mesh(*mesh).is_some())
    {
        for &position in &sprite.positions[vertices.clone()] {
            (min, max) = (min.min(position.into()), max.max(position.into()));
        }
    }
    let bounds: [Vec3; 2] = [min.extend(0.0), max.extend(0.0)];
    let [min, max] = screen_extent(&sprite.to_clip, bounds, view.size.into())?;
    Rect::around([min, max]).filter(|_| (max - min).min_element() >= view.detail_px)
}
