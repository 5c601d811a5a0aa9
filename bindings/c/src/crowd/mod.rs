//! Crowds of either family, and who is in them.

pub(crate) mod cast;

pub(crate) mod update;

pub(crate) mod control;

mod avatar;
pub(crate) mod play;

mod bulk;
pub(crate) mod detail;
mod events;
pub(crate) mod snapshot;

use std::{ffi::c_char, num::NonZeroUsize};

use throng_core::{AvatarId, Family, SimdLevel, live2d, vrm};

use self::{
    cast::Cast,
    events::Events,
    update::{Jobs, ThrongParallelFor},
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
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ThrongAvatar {
    pub bits: [u32; 3],
}
same_layout!(ThrongAvatar, AvatarId);

impl From<AvatarId> for ThrongAvatar {
    fn from(id: AvatarId) -> Self {
        // SAFETY: an `AvatarId` is three `u32`s, with no padding.
        unsafe { std::mem::transmute(id) }
    }
}

impl From<ThrongAvatar> for AvatarId {
    fn from(avatar: ThrongAvatar) -> Self {
        // SAFETY: any three `u32`s are an `AvatarId`, which its crowd checks at each use.
        unsafe { std::mem::transmute(avatar) }
    }
}

/// # Safety
/// As for [`array`].
pub(crate) unsafe fn avatar_ids<'a>(
    avatars: *const ThrongAvatar,
    count: usize,
) -> Result<&'a [AvatarId]> {
    // SAFETY: passed on to the caller. A `ThrongAvatar` is an `AvatarId`, as above.
    unsafe { array(avatars.cast(), count, "avatars") }
}

/// The two arrays of a bulk call.
///
/// # Safety
/// As for [`array`], for both.
pub(crate) unsafe fn pairs<'a, T>(
    avatars: *const ThrongAvatar,
    values: *const T,
    count: usize,
) -> Result<(&'a [AvatarId], &'a [T])> {
    // SAFETY: passed on to the caller.
    unsafe { Ok((avatar_ids(avatars, count)?, array(values, count, "the array of values")?)) }
}

pub(crate) static CROWDS: Table<Crowd> = Table::new(Kind::Crowd);

pub(crate) struct Crowd {
    pub(crate) of: Either<vrm::Crowd, live2d::Crowd>,
    pub(crate) cast: Cast,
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
        Ok(self.cast.member(both!(&self.of, crowd => crowd.avatar(avatar)?.model().id())))
    }
}

/// How a crowd runs.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongCrowdOptions {
    /// Set by `throng_crowd_options_init`.
    pub size: usize,
    /// The host's job system, which then runs all updates. Default: null, for the library's
    /// threads.
    pub parallel_for: ThrongParallelFor,
    /// What that gets first. It must last as long as the crowd.
    pub parallel_for_context: Context,
    /// An instruction set that the CPU has, such as `sse2`, for the same bits on all machines that
    /// have it. Default: null, for the CPU's best.
    pub simd: Text,
    /// The most tasks that `parallel_for` gets for one update. Ask for several per thread. Default:
    /// 64.
    pub max_tasks: u32,
    /// Live2D: animate in steps of this many seconds, so that all frame rates look alike. VRM has
    /// it in `ThrongVrmPhysicsOptions`. Default: 0, for one step per update.
    pub fixed_step: f32,
    /// Live2D: keep showing the swing of hair while no time passes. Default: false, as in Cubism.
    pub show_paused_physics: bool,
}
options!(ThrongCrowdOptions);

impl Default for ThrongCrowdOptions {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            parallel_for: None,
            parallel_for_context: Context::default(),
            simd: Text::default(),
            max_tasks: 64,
            fixed_step: 0.0,
            show_paused_physics: false,
        }
    }
}

impl ThrongCrowdOptions {
    fn simd(&self) -> Result<SimdLevel> {
        let Some(name) = self.simd.given() else { return Ok(SimdLevel::default()) };
        name.get("simd")?.parse().map_err(|error| Failure::new(ThrongStatus::UNSUPPORTED, error))
    }

    fn jobs(&self) -> Result<Option<Jobs>> {
        let most = NonZeroUsize::new(self.max_tasks as usize);
        let most = most.ok_or_else(|| Failure::invalid("max_tasks is 0"))?;
        Ok(Jobs::new(self.parallel_for, self.parallel_for_context, most))
    }

    fn live2d_crowd(&self) -> Result<live2d::Crowd> {
        let (mut crowd, mut timing) =
            (live2d::Crowd::with_simd(self.simd()?), live2d::Timing::default());
        timing.fixed_step = unless_zero(self.fixed_step);
        timing.show_paused_physics = self.show_paused_physics;
        crowd.set_timing(timing)?;
        Ok(crowd)
    }
}

/// Fills `options`, of `size` bytes, with the defaults.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_options_init(
    options: Fill<ThrongCrowdOptions>,
    size: Size,
) -> ThrongStatus {
    options.init(size)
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
        let (cast, events, strings) = Default::default();
        let crowd = Crowd { of, cast, jobs: options.jobs()?, events, strings };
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
pub extern "C" fn throng_crowd_shrink(crowd: ThrongCrowd) -> ThrongStatus {
    guard(|| {
        both!(&mut crowd.write()?.of, crowd => crowd.shrink_to_fit());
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
