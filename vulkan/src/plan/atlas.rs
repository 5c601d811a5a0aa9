//! Packs rectangles of the screen into square pages, anew each frame.

use std::{cmp::Reverse, f32::consts::FRAC_1_SQRT_2};

use glam::{UVec2, Vec2};

use crate::gpu::Rect;

/// Texels around each tile, so that filtering never reads a neighbour.
const BORDER: u32 = 1;

/// Where a rectangle of the screen lies in an atlas.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tile {
    pub(crate) page: u32,
    pub(crate) channel: u32,
    /// The border included.
    pub(crate) texels: Rect,
    /// A point of the screen is at `pixel * scale + offset`.
    pub(crate) scale: f32,
    pub(crate) offset: Vec2,
}

/// A shelf packer. Each shelf is filled once for every channel before the next begins.
#[derive(Default)]
pub(crate) struct Packer {
    rects: Vec<Rect>,
    tallest_first: Vec<usize>,
    tiles: Vec<Tile>,
    /// The part of each page that is in use.
    areas: Vec<Rect>,
    scale: f32,
}

impl Packer {
    pub(crate) fn clear(&mut self) {
        self.rects.clear();
    }

    /// Asks for a tile, and returns its number.
    pub(crate) fn add(&mut self, rect: Rect) -> usize {
        self.rects.push(rect);
        self.rects.len() - 1
    }

    /// The least page side that takes every tile at full size.
    pub(crate) fn longest_side(&self) -> u32 {
        self.rects.iter().map(|rect| rect.size().max_element() + 2 * BORDER).max().unwrap_or(0)
    }

    /// Places every tile, all at a smaller scale if they would take more than `max_pages`.
    pub(crate) fn pack(&mut self, side: u32, channels: u32, max_pages: usize) {
        self.tallest_first.clear();
        self.tallest_first.extend(0..self.rects.len());
        self.tiles.resize(self.rects.len(), Tile::default());
        self.scale = 1.0;
        loop {
            self.measure(side);
            self.shelve(side, channels);
            // Tiles of one texel shrink no further, and then the budget has to give.
            let can_shrink = |tile: &Tile| tile.texels.size().max_element() > 1 + 2 * BORDER;
            if self.areas.len() <= max_pages || !self.tiles.iter().any(can_shrink) {
                break;
            }
            self.scale *= FRAC_1_SQRT_2;
        }
    }

    fn measure(&mut self, side: u32) {
        let inner = side - 2 * BORDER;
        for (tile, rect) in self.tiles.iter_mut().zip(&self.rects) {
            let size = rect.size().as_vec2();
            tile.scale = self.scale.min(inner as f32 / size.max_element());
            let texels = (size * tile.scale).ceil().as_uvec2().min(UVec2::splat(inner));
            tile.texels = Rect::of_size(texels + 2 * BORDER);
        }
        self.tallest_first
            .sort_unstable_by_key(|&index| (Reverse(self.tiles[index].texels.max.y), index));
    }

    fn shelve(&mut self, side: u32, channels: u32) {
        self.areas.clear();
        // Start as if at the end of a full page.
        let (mut at, mut channel, mut shelf_end) = (UVec2::splat(side), channels - 1, side);
        for &index in &self.tallest_first {
            let tile = &mut self.tiles[index];
            let size = tile.texels.size();
            if at.x + size.x > side {
                (at.x, channel) = (0, (channel + 1) % channels);
                if channel == 0 {
                    if shelf_end + size.y > side {
                        self.areas.push(Rect::default());
                        shelf_end = 0;
                    }
                    (at.y, shelf_end) = (shelf_end, shelf_end + size.y);
                }
            }
            let page = self.areas.len() - 1;
            let offset = (at + BORDER).as_vec2() - self.rects[index].min.as_vec2() * tile.scale;
            *tile =
                Tile { page: page as u32, channel, texels: Rect::at(at, size), offset, ..*tile };
            self.areas[page] = self.areas[page].union(tile.texels);
            at.x += size.x;
        }
    }

    pub(crate) fn tile(&self, number: usize) -> &Tile {
        &self.tiles[number]
    }

    pub(crate) fn areas(&self) -> &[Rect] {
        &self.areas
    }

    /// That of the coarsest tile: 1, unless the budget or the side of a page took resolution.
    pub(crate) fn scale(&self) -> f32 {
        self.tiles.iter().fold(1.0, |least, tile| tile.scale.min(least))
    }
}

#[cfg(test)]
mod tests {
    use glam::uvec2;

    use super::*;

    fn packed(sizes: impl Iterator<Item = UVec2>, max_pages: usize) -> Packer {
        let mut packer = Packer::default();
        sizes.for_each(|size| _ = packer.add(Rect::at(uvec2(7, 30), size)));
        packer.pack(2048, 4, max_pages);
        packer
    }

    #[test]
    fn tiles_hold_their_rectangles_and_share_no_texel() {
        let mut rng = fastrand::Rng::with_seed(2);
        for (largest, max_pages) in [(40, 1), (900, 4), (3000, 2), (3000, 500)] {
            let packer = packed(
                (0..300).map(|_| uvec2(rng.u32(1..largest), rng.u32(1..largest))),
                max_pages,
            );
            assert!(packer.areas().len() <= max_pages);
            for (index, (tile, rect)) in packer.tiles.iter().zip(&packer.rects).enumerate() {
                let (texels, area) = (tile.texels, packer.areas()[tile.page as usize]);
                assert!(area.union(texels) == area && area.max.max_element() <= 2048);
                let [min, max] =
                    [rect.min, rect.max].map(|at| at.as_vec2() * tile.scale + tile.offset);
                assert!(min.abs_diff_eq(texels.min.as_vec2() + 1.0, 0.01));
                assert!(max.cmple(texels.max.as_vec2() - 0.99).all());
                for other in &packer.tiles[..index] {
                    let apart =
                        texels.min.cmpge(other.texels.max) | other.texels.min.cmpge(texels.max);
                    assert!(
                        (tile.page, tile.channel) != (other.page, other.channel) || apart.any()
                    );
                }
            }
        }
    }

    #[test]
    fn only_the_budget_takes_resolution() {
        let hundred = || (0..100).map(|_| uvec2(512, 512));
        assert_eq!(packed(hundred(), 4).scale(), 1.0);
        let squeezed = packed(hundred(), 1);
        assert_eq!((squeezed.areas().len(), squeezed.scale()), (1, FRAC_1_SQRT_2));
    }

    #[test]
    fn no_tile_is_ever_dropped() {
        let mut packer = Packer::default();
        (0..100).for_each(|_| _ = packer.add(Rect::of_size(uvec2(50, 50))));
        packer.pack(9, 1, 1);
        assert_eq!(packer.areas().len(), 12, "nine tiles of one texel and a border to a page");
    }
}
