//! Writes what the shaders need of a sprite into the ring.
//!
//! A sprite has these instances, in order: its meshes, its groups' quads, the quad of its finished
//! layer, and one for each mask set.

use bytemuck::Zeroable;
use glam::{Mat3, Mat4, UVec2, Vec2, Vec4Swizzles, vec2};
use throng_core::live2d::Appearance;
use throng_shaders::live2d::{self as shader, Instance, flags};

use super::{Layers, Masks, Sprite};
use crate::{
    View,
    error::Result,
    gpu::Rect,
    plan::Tile,
    ring::{Pending, Ring},
};

const INSTANCES_BEFORE_MASKS: usize = 3;

impl<'a> Sprite<'a> {
    pub(super) fn mesh_instance(&self) -> u32 {
        self.first_instance
    }

    pub(super) fn group_instance(&self) -> u32 {
        self.first_instance + 1
    }

    pub(super) fn whole_instance(&self) -> u32 {
        self.first_instance + 2
    }

    pub(super) fn mask_instance(&self, set: usize) -> u32 {
        self.first_instance + (INSTANCES_BEFORE_MASKS + set) as u32
    }

    /// The most that `place` takes of the ring.
    pub(crate) fn bytes(&self) -> usize {
        let sets = self.model.mask_sets.len();
        Ring::bytes::<[f32; 2]>(self.positions.len())
            + Ring::bytes::<Appearance>(self.meshes.len() + self.groups.len() + 1)
            + Ring::bytes::<shader::Tile>(sets)
            + Ring::bytes::<Instance>(INSTANCES_BEFORE_MASKS + sets)
    }

    pub(super) fn place(
        &mut self,
        view: &View<'_>,
        masks: &Masks,
        layers: &Layers,
        ring: &mut Ring,
        pending: &mut Vec<Pending<'a>>,
    ) -> Result<()> {
        self.chunk = ring.open(self.bytes())?;
        let positions = ring.defer(self.positions, pending);
        let appearances = ring.defer(self.meshes, pending);
        let group_appearances = ring.defer(self.groups, pending);
        let mut fade = Appearance::zeroed();
        (fade.multiply, fade.opacity) = ([1.0; 3], self.instance.opacity);
        let fade = ring.push(&[fade]);
        let tiles = ring.take::<shader::Tile>(self.model.mask_sets.len());
        let instances = ring.take::<Instance>(INSTANCES_BEFORE_MASKS + self.model.mask_sets.len());
        self.first_instance = instances.first;

        let flags = if self.is_mirrored() { flags::MIRRORED } else { 0 };
        let base =
            Instance { positions, appearances, tiles: tiles.first, flags, ..Instance::default() };
        let host = Destination::host(view);
        let layer = self
            .layer
            .map(|number| Destination::tile(view, layers.packer.tile(number), layers.side()));
        let canvas = layer.as_ref().unwrap_or(&host);
        ring.write(instances, 0, &[canvas.instance(&self.to_clip, base)]);
        if let Some(layer) = &layer {
            let [min, max] = self.bounds();
            let to_clip = self.to_clip * Mat4::from_translation(min) * Mat4::from_scale(max - min);
            let same_place = shader::Tile { scale: 1.0, ..shader::Tile::default() };
            let groups = Instance { appearances: group_appearances, source: same_place, ..base };
            let whole = Instance { appearances: fade, source: host.reading(&layer.tile), ..base };
            ring.write(
                instances,
                1,
                &[layer.instance(&to_clip, groups), host.instance(&to_clip, whole)],
            );
        }
        for (set, tile) in masks.tiles(self).enumerate() {
            ring.write(
                tiles,
                set,
                &[tile.map_or_else(Default::default, |tile| canvas.reading(tile))],
            );
            if let Some(tile) = tile {
                let base = Instance { flags: flags | tile.channel << flags::CHANNEL_SHIFT, ..base };
                let instance =
                    Destination::tile(view, tile, masks.side()).instance(&self.to_clip, base);
                ring.write(instances, INSTANCES_BEFORE_MASKS + set, &[instance]);
            }
        }
        Ok(())
    }

    /// Whether the view shows it mirrored, by its placement or as a card seen from behind.
    fn is_mirrored(&self) -> bool {
        let Mat4 { x_axis, y_axis, w_axis, .. } = self.to_clip;
        Mat3::from_cols(x_axis.xyw(), y_axis.xyw(), w_axis.xyw()).determinant() < 0.0
    }
}

/// An attachment that a sprite is drawn into.
struct Destination {
    /// Where the view's pixels lie in it.
    tile: Tile,
    /// From the view's clip space to that of the pass.
    remap: Mat4,
}

impl Destination {
    fn host(view: &View<'_>) -> Self {
        let texels = view.viewport();
        let tile = Tile { texels, scale: 1.0, offset: texels.min.as_vec2(), ..Tile::default() };
        Self { tile, remap: Mat4::IDENTITY }
    }

    /// A tile of a page, whose pass has the whole page as its viewport.
    fn tile(view: &View<'_>, tile: &Tile, page_side: u32) -> Self {
        let scale = UVec2::from(view.size).as_vec2() * tile.scale / page_side as f32;
        let centre = scale + 2.0 * tile.offset / page_side as f32 - Vec2::ONE;
        let shift = vec2(centre.x, -centre.y).extend(0.0);
        Self {
            tile: *tile,
            remap: Mat4::from_translation(shift) * Mat4::from_scale(scale.extend(1.0)),
        }
    }

    fn instance(&self, to_view_clip: &Mat4, base: Instance) -> Instance {
        let Mat4 { x_axis, y_axis, w_axis, .. } = self.remap * *to_view_clip;
        let Rect { min, max } = self.tile.texels;
        Instance {
            to_clip: [x_axis, y_axis, w_axis].map(Into::into),
            bounds: [min.x, min.y, max.x, max.y].map(|side| side as f32),
            ..base
        }
    }

    /// How a pixel of this attachment finds its place in another tile of the same view.
    fn reading(&self, other: &Tile) -> shader::Tile {
        let scale = other.scale / self.tile.scale;
        let offset = (other.offset - self.tile.offset * scale).into();
        shader::Tile { offset, scale, plane: (4 * other.page + other.channel) as f32 }
    }
}
