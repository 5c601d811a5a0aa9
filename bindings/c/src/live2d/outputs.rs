//! What an update makes of Live2D avatars.

use throng_core::live2d::{self, Appearance, Instance};

use super::{
    model::Live2dModel,
    placement::{ThrongBox2, ThrongLive2dPlacement},
};
use crate::{
    boundary::{pointers::Room, prelude::*},
    crowd::{ThrongAvatar, ThrongCrowd},
    model::ThrongModel,
};

/// What a renderer needs of a Live2D avatar as a whole. A vertex (x, y) lies at `origin + x *
/// x_axis + y * y_axis` in the scene. Avatars are drawn by rising `depth`, and then by rising
/// `serial`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongLive2dInstance {
    pub x_axis: ThrongVec2,
    pub y_axis: ThrongVec2,
    pub origin: ThrongVec2,
    pub depth: f32,
    /// Fades its finished picture.
    pub opacity: f32,
    /// Around its visible drawables, in model units.
    pub bounds: ThrongBox2,
    /// 1 if it is to be drawn, and 0 if it is hidden or sleeps.
    pub visible: u32,
    pub serial: u32,
    pub reserved: [u32; 2],
}
same_layout!(
    ThrongLive2dInstance,
    Instance,
    x_axis,
    y_axis,
    origin,
    depth,
    opacity,
    bounds,
    visible,
    serial
);

/// How a drawable or an off-screen group looks. A texel's colour `c` becomes `c * multiply`, and
/// then `c + screen - c * screen`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongLive2dAppearance {
    pub multiply: ThrongRgb,
    /// With that of its parts, up to the nearest off-screen group. At 0 it is not drawn, but may
    /// still be a mask.
    pub opacity: f32,
    pub screen: ThrongRgb,
    /// What `orders` is sorted by.
    pub draw_order: f32,
}
same_layout!(ThrongLive2dAppearance, Appearance, multiply, opacity, screen, draw_order);

/// The avatars of one Live2D model. Each array has `count` rows, and uploads as it is.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongLive2dBatch {
    /// The handle that they were spawned with, even if that has been destroyed.
    pub model: ThrongModel,
    pub count: usize,
    pub avatars: *const ThrongAvatar,
    pub instances: *const ThrongLive2dInstance,
    /// In model units. Those of a hidden drawable may be old.
    pub vertices: *const ThrongVec2,
    /// Vertices in a row.
    pub vertex_count: usize,
    pub drawables: *const ThrongLive2dAppearance,
    /// Drawables in a row.
    pub drawable_count: usize,
    pub offscreens: *const ThrongLive2dAppearance,
    /// Off-screen groups in a row.
    pub offscreen_count: usize,
    /// A row has all drawables and off-screen groups, from back to front. A group appears as its
    /// index plus `drawable_count`. It opens there, and closes before the next entry that is not
    /// inside it.
    pub orders: *const u32,
}

/// Lists the crowd's batches: up to `capacity` of them, of `size` bytes each, and in `*count` how
/// many there are. Their arrays last until the next call that changes the crowd.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_live2d_crowd_get_batches(
    crowd: ThrongCrowd,
    batches: *mut ThrongLive2dBatch,
    size: Size,
    capacity: usize,
    count: Out<usize>,
) -> ThrongStatus {
    count.answer(|| {
        // SAFETY: the header asks for that much room.
        let (room, crowd) = (unsafe { Room::sized(batches, size, capacity)? }, crowd.read()?);
        Ok(room.list(crowd.of.live2d()?.batches().map(|batch| ThrongLive2dBatch {
            model: crowd.cast.member(batch.model().id()).handle,
            count: batch.avatars().len(),
            avatars: lend(batch.avatars()),
            instances: lend(batch.instances()),
            vertices: lend(batch.vertices()),
            vertex_count: batch.model().vertex_count(),
            drawables: lend(batch.drawables()),
            drawable_count: batch.model().drawables().len(),
            offscreens: lend(batch.offscreens()),
            offscreen_count: batch.model().offscreens().len(),
            orders: lend(batch.orders()),
        })))
    })
}

pub(super) fn read<T>(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    body: impl FnOnce(live2d::Avatar<'_>, &Live2dModel) -> Result<T>,
) -> Result<T> {
    let (crowd, id) = (crowd.read()?, avatar.into());
    body(crowd.of.live2d()?.avatar(id)?, crowd.model_of(id)?.model.of.live2d()?)
}

/// One Live2D avatar: its rows of its batch, and its state.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongLive2dAvatarInfo {
    pub instance: *const ThrongLive2dInstance,
    pub vertices: *const ThrongVec2,
    pub vertex_count: usize,
    pub drawables: *const ThrongLive2dAppearance,
    pub drawable_count: usize,
    pub offscreens: *const ThrongLive2dAppearance,
    pub offscreen_count: usize,
    /// Of `drawable_count + offscreen_count` entries.
    pub order: *const u32,
    /// The live values.
    pub parameters: *const f32,
    pub parameter_count: usize,
    /// Each without its ancestors'.
    pub part_opacities: *const f32,
    pub part_count: usize,
    pub placement: ThrongLive2dPlacement,
    /// The one that is set, or `THRONG_NONE`.
    pub expression: u32,
}

/// Fills `info`, of `size` bytes. Its arrays last until the next call that changes the crowd.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_get_info(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    info: Fill<ThrongLive2dAvatarInfo>,
    size: Size,
) -> ThrongStatus {
    info.answer(size, || {
        read(crowd, avatar, |avatar, model| {
            Ok(ThrongLive2dAvatarInfo {
                instance: lend(std::slice::from_ref(avatar.instance())),
                vertices: lend(avatar.vertices()),
                vertex_count: avatar.vertices().len(),
                drawables: lend(avatar.drawables()),
                drawable_count: avatar.drawables().len(),
                offscreens: lend(avatar.offscreens()),
                offscreen_count: avatar.offscreens().len(),
                order: lend(avatar.order()),
                parameters: lend(avatar.parameters()),
                parameter_count: avatar.parameters().len(),
                part_opacities: lend(avatar.part_opacities()),
                part_count: avatar.part_opacities().len(),
                placement: avatar.placement().into(),
                expression: model.index_of(avatar.expression()),
            })
        })
    })
}
