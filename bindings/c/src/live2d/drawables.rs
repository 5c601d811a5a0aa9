//! A Live2D model's meshes and layers, for a host with its own renderer.

use std::ffi::c_char;

use throng_core::live2d::{self, Blend, Mask, PartId};

use crate::{boundary::prelude::*, model::ThrongModel};

/// How colours combine, by the numbers of a `.moc3`. Before Cubism 5.3 there are only the first
/// three. The others are those of painting programs, on straight colours.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongColorBlend(u32);

impl ThrongColorBlend {
    pub const NORMAL: Self = Self(0);
    /// Adds the premultiplied source, and keeps the destination's alpha.
    pub const CLASSIC_ADD: Self = Self(1);
    /// Multiplies by the source as far as it covers, and keeps the destination's alpha.
    pub const CLASSIC_MULTIPLY: Self = Self(2);
    pub const ADD: Self = Self(3);
    pub const ADD_GLOW: Self = Self(4);
    pub const DARKEN: Self = Self(5);
    pub const MULTIPLY: Self = Self(6);
    pub const COLOR_BURN: Self = Self(7);
    pub const LINEAR_BURN: Self = Self(8);
    pub const LIGHTEN: Self = Self(9);
    pub const SCREEN: Self = Self(10);
    pub const COLOR_DODGE: Self = Self(11);
    pub const OVERLAY: Self = Self(12);
    pub const SOFT_LIGHT: Self = Self(13);
    pub const HARD_LIGHT: Self = Self(14);
    pub const LINEAR_LIGHT: Self = Self(15);
    pub const HUE: Self = Self(16);
    pub const COLOR: Self = Self(17);
}
same_numbers! {
    ThrongColorBlend, live2d::ColorBlend:
    NORMAL = Normal, CLASSIC_ADD = ClassicAdd, CLASSIC_MULTIPLY = ClassicMultiply, ADD = Add,
    ADD_GLOW = AddGlow, DARKEN = Darken, MULTIPLY = Multiply, COLOR_BURN = ColorBurn,
    LINEAR_BURN = LinearBurn, LIGHTEN = Lighten, SCREEN = Screen, COLOR_DODGE = ColorDodge,
    OVERLAY = Overlay, SOFT_LIGHT = SoftLight, HARD_LIGHT = HardLight, LINEAR_LIGHT = LinearLight,
    HUE = Hue, COLOR = Color,
}

/// How coverages combine, by the numbers of a `.moc3`. The classic colour modes ignore it.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongAlphaBlend(u32);

impl ThrongAlphaBlend {
    pub const OVER: Self = Self(0);
    pub const ATOP: Self = Self(1);
    pub const OUT: Self = Self(2);
    pub const CONJOINT_OVER: Self = Self(3);
    pub const DISJOINT_OVER: Self = Self(4);
}
same_numbers! {
    ThrongAlphaBlend, live2d::AlphaBlend:
    OVER = Over, ATOP = Atop, OUT = Out, CONJOINT_OVER = ConjointOver, DISJOINT_OVER = DisjointOver,
}

/// How a drawable or a layer is clipped, and laid over what is behind it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongLive2dCompositing {
    /// It is clipped to the union of their texture alpha, whatever their opacity.
    pub mask_drawables: *const usize,
    pub mask_drawable_count: usize,
    /// The same for all with the same mask drawables; or `THRONG_NONE`, if nothing clips it.
    pub mask_set: u32,
    pub color_blend: ThrongColorBlend,
    pub alpha_blend: ThrongAlphaBlend,
    /// Whether it shows what lies outside the mask instead.
    pub is_mask_inverted: bool,
}

fn compositing(model: &live2d::Model, blend: Blend, mask: Option<Mask>) -> ThrongLive2dCompositing {
    let drawables = mask.map_or(&[][..], |mask| &model.mask_sets()[mask.set]);
    ThrongLive2dCompositing {
        mask_drawables: lend(drawables),
        mask_drawable_count: drawables.len(),
        mask_set: index_or_none(mask.map(|mask| mask.set)),
        color_blend: ThrongColorBlend(blend.color as u32),
        alpha_blend: ThrongAlphaBlend(blend.alpha as u32),
        is_mask_inverted: mask.is_some_and(|mask| mask.inverted),
    }
}

/// A textured mesh.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongLive2dDrawable {
    /// One for each vertex, with (0, 0) at the image's top left.
    pub uvs: *const ThrongVec2,
    /// Triangles, counted from its own first vertex. Front faces are counter-clockwise.
    pub indices: *const u16,
    pub index_count: usize,
    /// Free text from the model's author, or null.
    pub user_data: *const c_char,
    pub compositing: ThrongLive2dCompositing,
    /// Where it is in an avatar's row of vertices.
    pub vertices: ThrongRange,
    /// Its values are blended as they are stored, not as sRGB.
    pub image: u32,
    /// The part that holds it directly, or `THRONG_NONE`.
    pub part: u32,
    /// The nearest off-screen group around it, or `THRONG_NONE`.
    pub offscreen: u32,
    pub double_sided: bool,
}

/// Fills `drawable`, of `size` bytes. Its arrays and text last until the model is destroyed.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_model_get_drawable(
    model: ThrongModel,
    index: u32,
    drawable: Fill<ThrongLive2dDrawable>,
    size: Size,
) -> ThrongStatus {
    drawable.answer(size, || {
        let model = model.get()?;
        let core = &model.of.live2d()?.core;
        let it = item(core.drawables(), index, "drawable")?;
        Ok(ThrongLive2dDrawable {
            uvs: lend(&it.uvs),
            indices: lend(&it.indices),
            index_count: it.indices.len(),
            user_data: model.strings.lend_or_null(it.user_data.as_deref()),
            compositing: compositing(core, it.blend, it.mask),
            vertices: ThrongRange {
                first: it.vertices.start as u32,
                count: it.vertices.len() as u32,
            },
            image: it.texture as u32,
            part: index_or_none(it.part.map(PartId::index)),
            offscreen: index_or_none(it.offscreen),
            double_sided: it.double_sided,
        })
    })
}

/// A part whose content is drawn into a layer, which is then drawn as one picture. Only Cubism 5.3
/// has any.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongLive2dOffscreen {
    pub compositing: ThrongLive2dCompositing,
    pub part: u32,
    /// The nearest off-screen group around it, or `THRONG_NONE`.
    pub parent: u32,
}

/// Fills `offscreen`, of `size` bytes. Its array lasts until the model is destroyed.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_model_get_offscreen(
    model: ThrongModel,
    index: u32,
    offscreen: Fill<ThrongLive2dOffscreen>,
    size: Size,
) -> ThrongStatus {
    offscreen.answer(size, || {
        let model = model.get()?;
        let core = &model.of.live2d()?.core;
        let it = item(core.offscreens(), index, "off-screen group")?;
        Ok(ThrongLive2dOffscreen {
            compositing: compositing(core, it.blend, it.mask),
            part: it.part.index() as u32,
            parent: index_or_none(it.parent),
        })
    })
}
