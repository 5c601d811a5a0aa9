//! Clips: VRM's animations and Live2D's motions.

use std::{
    ffi::{c_char, c_void},
    sync::{Arc, Weak},
};

use throng_core::{live2d, vrm};

use crate::{
    boundary::{
        prelude::*,
        strings::Strings,
        table::{Kind, Table},
    },
    family::ThrongFamily,
    load::{Input, clips::vrm_clip, options::ThrongLoadOptions},
    model::{MODELS, Model, ThrongModel},
};

/// An animation: a `.vrma` file, a Mixamo skeleton or a glTF animation; or a Live2D motion.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ThrongClip {
    pub id: u64,
}

pub(crate) static CLIPS: Table<Clip> = Table::new(Kind::Clip);

pub(crate) struct Clip {
    pub(crate) of: Either<vrm::Clip, live2d::Motion>,
    /// A Live2D model knows its motions' handles, so that events can name them.
    known_to: Weak<Model>,
    belongs_to_model: bool,
    strings: Strings,
}

impl ThrongClip {
    fn of_vrm(clip: vrm::Clip, belongs_to_model: bool) -> Result<Self> {
        let (of, strings) = (Either::Vrm(clip), Strings::default());
        Ok(Self {
            id: CLIPS.insert(Clip { of, known_to: Weak::new(), belongs_to_model, strings })?,
        })
    }

    fn of_live2d(
        motion: live2d::Motion,
        model: &Arc<Model>,
        belongs_to_model: bool,
    ) -> Result<Self> {
        let (of, strings) = (Either::Live2d(motion.clone()), Strings::default());
        let clip = Clip { of, known_to: Arc::downgrade(model), belongs_to_model, strings };
        let handle = Self { id: CLIPS.insert(clip)? };
        model.of.live2d()?.note_handle(motion, handle);
        Ok(handle)
    }
}

impl Drop for Clip {
    fn drop(&mut self) {
        if let (Either::Live2d(motion), Some(model)) = (&self.of, self.known_to.upgrade())
            && let Either::Live2d(model) = &model.of
        {
            model.forget_handle(motion);
        }
    }
}

/// The handles of the clips in a model's own files, which end with the model's.
pub(crate) struct OwnClips(Vec<ThrongClip>);

impl OwnClips {
    pub(crate) fn of(model: &Arc<Model>) -> Result<Self> {
        let mut own = Self(Vec::new());
        let mut keep = |handle: Result<_>| handle.map(|handle| own.0.push(handle));
        match &model.of {
            Either::Vrm(of) => of
                .core
                .clips()
                .iter()
                .try_for_each(|clip| keep(ThrongClip::of_vrm(clip.clone(), true))),
            Either::Live2d(of) => of
                .listed
                .iter()
                .try_for_each(|motion| keep(ThrongClip::of_live2d(motion.clone(), model, true))),
        }?;
        Ok(own)
    }
}

impl Drop for OwnClips {
    fn drop(&mut self) {
        for clip in &self.0 {
            // A call that reads a clip never calls the host, so it is soon over.
            while CLIPS.remove(clip.id).is_err_and(|failure| failure.status == ThrongStatus::BUSY) {
                std::thread::yield_now();
            }
        }
    }
}

fn load(input: Input<'_>, model: ThrongModel, options: &ThrongLoadOptions) -> Result<ThrongClip> {
    let model = (model.id != 0).then(|| model.get()).transpose()?;
    if let Some(model) = &model
        && let Either::Live2d(of) = &model.of
    {
        let motion = input.load_alone(
            options,
            |path| of.core.open_motion(path),
            |name, bytes| of.core.motion_from_bytes(name, bytes),
        )?;
        options.accept(motion.warnings())?;
        return ThrongClip::of_live2d(motion, model, false);
    }
    ThrongClip::of_vrm(vrm_clip(input, options.clip_index, &options.for_vrm()?)?, false)
}

/// Loads a clip. A Live2D one fits `model` alone, and is held to the limits that the model was
/// loaded with. A VRM one fits every VRM model, so `model` may be null for it. `options` may be
/// null. The caller destroys `*clip`.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_clip_open(
    path: Text,
    model: ThrongModel,
    options: In<ThrongLoadOptions>,
    clip: Out<ThrongClip>,
) -> ThrongStatus {
    clip.answer(|| {
        let options = options.options()?;
        load(Input::at(&path, &options)?, model, &options)
    })
}

/// As `throng_clip_open`, from the `count` bytes of a file. `name` is what messages call them. The
/// caller destroys `*clip`.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_clip_from_bytes(
    name: Text,
    bytes: *const c_void,
    count: usize,
    model: ThrongModel,
    options: In<ThrongLoadOptions>,
    clip: Out<ThrongClip>,
) -> ThrongStatus {
    // SAFETY: the header asks for `count` bytes.
    clip.answer(|| load(unsafe { Input::bytes(&name, bytes, count)? }, model, &options.options()?))
}

/// Gives the clip at an index of `THRONG_LIST_CLIPS`. It fits that model alone. The model owns it,
/// so the caller does not destroy it.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_model_get_clip(
    model: ThrongModel,
    index: u32,
    clip: Out<ThrongClip>,
) -> ThrongStatus {
    clip.answer(|| item(&MODELS.read(model.id)?.clips.0, index, "clip").copied())
}

/// Ends the handle of a clip that the caller loaded, and the text that was lent from it. Avatars
/// that play it go on.
/// Threads: changes `clip`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_clip_destroy(clip: ThrongClip) -> ThrongStatus {
    guard(|| {
        if CLIPS.read(clip.id)?.belongs_to_model {
            return Err(Failure::invalid("the clip belongs to its model, and ends with that"));
        }
        CLIPS.remove(clip.id).map(drop)
    })
}

/// What a clip is.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongClipInfo {
    /// VRM: its name in the file, which may be empty. Live2D: its file's name.
    pub name: *const c_char,
    /// The repairs that loading made, each on a line of its own. Those of a model's own clip are
    /// the model's.
    pub warnings: *const c_char,
    /// Live2D: the group in which the model's settings list it. Otherwise null.
    pub group: *const c_char,
    /// Live2D: the path of the sound that the host should play with it, or null. It exists, and
    /// lies within the root.
    pub sound: *const c_char,
    /// Or `THRONG_NONE`.
    pub index_in_group: u32,
    pub family: ThrongFamily,
    /// In seconds.
    pub duration: f32,
    /// Live2D: whether its file asks for it to loop. Only `ThrongPlayOptions` decides that.
    pub is_marked_as_loop: bool,
}

/// Fills `info`, of `size` bytes. Its text lasts until the clip is destroyed.
/// Threads: reads `clip`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_clip_get_info(
    clip: ThrongClip,
    info: Fill<ThrongClipInfo>,
    size: Size,
) -> ThrongStatus {
    info.answer(size, || {
        let Clip { of, strings, .. } = &*CLIPS.read(clip.id)?;
        let motion = if let Either::Live2d(motion) = of { Some(motion) } else { None };
        let (group, index) = motion.and_then(live2d::Motion::listing).unzip();
        Ok(ThrongClipInfo {
            name: strings.lend(both!(of, clip => clip.name())),
            warnings: strings.lend_lines(both!(of, clip => clip.warnings())),
            group: strings.lend_or_null(group),
            sound: strings.lend_or_null(motion.and_then(live2d::Motion::sound)),
            index_in_group: index_or_none(index),
            family: of.family(),
            duration: both!(of, clip => clip.duration()),
            is_marked_as_loop: motion.is_some_and(live2d::Motion::is_marked_as_loop),
        })
    })
}
