//! Crowds of either family, and who is in them.

pub(crate) mod cast;
mod options;
mod scratch;

pub(crate) mod update;

pub(crate) mod control;

mod avatar;
pub(crate) mod play;

pub(crate) mod bulk;
pub(crate) mod detail;
mod events;
pub(crate) mod snapshot;

use std::ffi::c_char;

use bytemuck::{Pod, Zeroable};
use throng_core::{AvatarId, Family, live2d, vrm};

use self::{
    cast::Cast, events::Events, options::ThrongCrowdOptions, scratch::Scratch, update::Jobs,
};
use crate::{
    boundary::{
        prelude::*,
        strings::Strings,
        table::{Kind, Read, Table, Write},
    },
    family::ThrongFamily,
    model::ThrongModel,
};

/// Avatars of one family and of any number of models, which are updated together.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ThrongCrowd {
    pub id: u64,
}

/// An avatar. Only its own crowd accepts it, and only until it is despawned. A crowd that restores
/// a snapshot of that one counts as the same. All zeros are null. Compare two with `memcmp`.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct ThrongAvatar {
    pub bits: [u32; 3],
}
same_layout!(ThrongAvatar, AvatarId);

impl From<AvatarId> for ThrongAvatar {
    fn from(id: AvatarId) -> Self {
        bytemuck::cast(id)
    }
}

impl From<ThrongAvatar> for AvatarId {
    fn from(avatar: ThrongAvatar) -> Self {
        bytemuck::cast(avatar)
    }
}

pub(crate) static CROWDS: Table<Crowd> = Table::new(Kind::Crowd);

pub(crate) type AnyCrowd = Either<vrm::Crowd, live2d::Crowd>;

pub(crate) struct Crowd {
    pub(crate) of: AnyCrowd,
    pub(crate) cast: Cast,
    pub(crate) scratch: Scratch,
    jobs: Option<Jobs>,
    events: Events,
    strings: Strings,
}

impl ThrongCrowd {
    pub(crate) fn read(self) -> Result<Read<'static, Crowd>> {
        CROWDS.read(self.id)
    }

    pub(crate) fn write(self) -> Result<Write<'static, Crowd>> {
        CROWDS.write(self.id)
    }
}

impl Crowd {
    pub(crate) fn model_of(&self, avatar: AvatarId) -> Result<&cast::Member> {
        self.cast.member_for(&self.of, avatar)
    }
}

/// Makes an empty crowd for VRM or for Live2D. `options` may be null. The caller destroys `*crowd`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_create(
    family: ThrongFamily,
    options: In<ThrongCrowdOptions>,
    crowd: Out<ThrongCrowd>,
) -> ThrongStatus {
    crowd.answer(|| {
        let options = options.options()?;
        let of = match family.checked()? {
            Some(Family::Vrm) => Either::Vrm(vrm::Crowd::with_simd(options.simd()?)),
            Some(Family::Live2d) => Either::Live2d(options.live2d_crowd()?),
            None => return Err(Failure::invalid("a crowd is either for VRM or for Live2D")),
        };
        let (cast, scratch, events, strings) = Default::default();
        let crowd = Crowd { of, cast, scratch, jobs: options.jobs()?, events, strings };
        Ok(ThrongCrowd { id: CROWDS.insert(crowd)? })
    })
}

/// Ends the crowd, its avatars and all that was lent from it.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_destroy(crowd: ThrongCrowd) -> ThrongStatus {
    guard(|| CROWDS.remove(crowd.id).map(drop))
}

/// The state of a crowd as a whole.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongCrowdInfo {
    /// The instruction set in use.
    pub simd: *const c_char,
    pub avatar_count: usize,
    /// The number of models that have an avatar.
    pub batch_count: usize,
    pub family: ThrongFamily,
    /// The share of their importance that a budget leaves the avatars, up to 1.
    pub allowance: f32,
    /// Whether detail levels are on.
    pub has_detail: bool,
}

/// Fills `info`, of `size` bytes. Its text lasts until the crowd is destroyed.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_get_info(
    crowd: ThrongCrowd,
    info: Fill<ThrongCrowdInfo>,
    size: Size,
) -> ThrongStatus {
    info.answer(size, || {
        let Crowd { of, strings, .. } = &*crowd.read()?;
        Ok(both!(of, crowd => ThrongCrowdInfo {
            simd: strings.lend(crowd.simd().name()),
            avatar_count: crowd.len(),
            batch_count: crowd.batches().count(),
            family: of.family(),
            allowance: crowd.detail().map_or(1.0, |detail| detail.allowance()),
            has_detail: crowd.detail().is_some(),
        }))
    })
}

/// Makes room for `more` avatars of a model, so that no spawn has to move the others. The room, and
/// with it the model's memory, lasts until its last avatar leaves or the crowd is shrunk.
/// Threads: changes `crowd`, and reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_reserve(
    crowd: ThrongCrowd,
    model: ThrongModel,
    more: usize,
) -> ThrongStatus {
    guard(|| {
        let model = model.get()?;
        Ok(match &mut crowd.write()?.of {
            Either::Vrm(crowd) => crowd.reserve(&model.of.vrm()?.core, more),
            Either::Live2d(crowd) => crowd.reserve(&model.of.live2d()?.core, more),
        }?)
    })
}

/// Frees the room that no avatar takes.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_shrink_to_fit(crowd: ThrongCrowd) -> ThrongStatus {
    guard(|| {
        let Crowd { of, scratch, .. } = &mut *crowd.write()?;
        both!(of, crowd => crowd.shrink_to_fit());
        *scratch = Scratch::default();
        Ok(())
    })
}

/// Removes an avatar. The last one of its batch moves into its row, and keeps its own handle.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_despawn(crowd: ThrongCrowd, avatar: ThrongAvatar) -> ThrongStatus {
    guard(|| {
        let mut crowd = crowd.write()?;
        let model = crowd.model_of(avatar.into())?.model.id();
        both!(&mut crowd.of, crowd => crowd.despawn(avatar.into()))?;
        crowd.cast.leave(model);
        Ok(())
    })
}

/// Tells whether an avatar is in the crowd.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_contains(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    contains: Out<bool>,
) -> ThrongStatus {
    contains.answer(|| Ok(both!(&crowd.read()?.of, crowd => crowd.contains(avatar.into()))))
}
