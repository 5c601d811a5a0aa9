//! What lies under a point of the scene, and points that ride on a mesh.

use throng_core::live2d::{DrawableId, HitArea, PartId, Pin};

use super::outputs::read;
use crate::{
    boundary::{
        pointers::Room,
        prelude::*,
        table::{Kind, Table},
    },
    crowd::{ThrongAvatar, ThrongCrowd},
    model::lists::ThrongList,
};

/// Gives the frontmost avatar that is drawn and has a triangle under a point of the scene, or
/// `THRONG_STATUS_NOT_FOUND`. Texture alpha and masks play no role.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_crowd_avatar_at(
    crowd: ThrongCrowd,
    point: ThrongVec2,
    avatar: Out<ThrongAvatar>,
) -> ThrongStatus {
    avatar.answer(|| {
        let found = crowd.read()?.of.live2d()?.avatar_at(point.into());
        Ok(found.ok_or_else(|| Failure::missing("avatar at", (point.x, point.y)))?.into())
    })
}

/// Lists what an avatar has under a point of the scene: up to `capacity` indices, and in `*count`
/// how many there are. `list` is `THRONG_LIST_HIT_AREAS`, in the model's order; or
/// `THRONG_LIST_DRAWABLES` or `THRONG_LIST_PARTS`, from front to back.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_live2d_avatar_hit(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    point: ThrongVec2,
    list: ThrongList,
    indices: *mut u32,
    capacity: usize,
    count: Out<usize>,
) -> ThrongStatus {
    count.answer(|| {
        // SAFETY: the header asks for room for `capacity`.
        let (room, point) = (unsafe { Room::new(indices, capacity)? }, point.into());
        read(crowd, avatar, |avatar, model| {
            let areas = model.core.hit_areas();
            let place = |area: &HitArea| areas.iter().position(|known| std::ptr::eq(known, area));
            let hits: &mut dyn Iterator<Item = usize> = match list {
                ThrongList::HIT_AREAS => &mut avatar.hit_areas(point).filter_map(place),
                ThrongList::DRAWABLES => &mut avatar.hit_drawables(point).map(DrawableId::index),
                ThrongList::PARTS => &mut avatar.hit_parts(point).map(PartId::index),
                _ => {
                    return Err(Failure::invalid("only hit areas, drawables and parts can be hit"));
                }
            };
            Ok(room.list(hits.map(|index| index as u32)))
        })
    })
}

/// A point that stays on a drawable as that deforms, for a hat or a speech bubble. It fits every
/// avatar of the model.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ThrongPin {
    pub id: u64,
}

pub(crate) static PINS: Table<Pin> = Table::new(Kind::Pin);

/// Pins a point of the scene to a drawable, or gives `THRONG_STATUS_NOT_FOUND` if no triangle of
/// that holds it. The caller destroys `*pin`.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_pin(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    drawable: u32,
    point: ThrongVec2,
    pin: Out<ThrongPin>,
) -> ThrongStatus {
    pin.answer(|| {
        let pin =
            read(crowd, avatar, |it, model| Ok(it.pin(model.drawable(drawable)?, point.into())?))?;
        let pin = pin.ok_or_else(|| Failure::missing("triangle at", (point.x, point.y)))?;
        Ok(ThrongPin { id: PINS.insert(pin)? })
    })
}

/// Where a pin is, in the scene.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongPinned {
    pub position: ThrongVec2,
    /// Counter-clockwise, in radians: the avatar's own, and how far the mesh has turned since the
    /// pin was made.
    pub rotation: f32,
}

/// Gives where a pin is on an avatar now.
/// Threads: reads `crowd` and `pin`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_avatar_get_pinned(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    pin: ThrongPin,
    pinned: Out<ThrongPinned>,
) -> ThrongStatus {
    pinned.answer(|| {
        let pinned = read(crowd, avatar, |avatar, _| Ok(avatar.pinned(&*PINS.read(pin.id)?)?))?;
        Ok(ThrongPinned { position: pinned.position.into(), rotation: pinned.rotation })
    })
}

/// Frees a pin.
/// Threads: changes `pin`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_pin_destroy(pin: ThrongPin) -> ThrongStatus {
    guard(|| PINS.remove(pin.id).map(drop))
}
