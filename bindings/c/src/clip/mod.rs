//! Clips: VRM's animations and Live2D's motions.

mod handles;

use std::ffi::{c_char, c_void};

use throng_core::{live2d, vrm};

pub(crate) use self::handles::{Clip, OwnClips};
use crate::{
    boundary::{
        prelude::*,
        table::{Kind, Table},
    },
    family::ThrongFamily,
    load::{Input, options::ThrongLoadOptions},
    model::{MODELS, ThrongModel},
};

/// An animation: a `.vrma` file, a Mixamo skeleton or a glTF animation; or a Live2D motion.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ThrongClip {
    pub id: u64,
}

pub(crate) static CLIPS: Table<Clip> = Table::new(Kind::Clip);

fn load(input: Input<'_>, model: ThrongModel, options: &ThrongLoadOptions) -> Result<ThrongClip> {
    let model = (model.id != 0).then(|| model.get()).transpose()?;
    ThrongClip::new(match model.as_ref().map(|model| &model.of) {
        Some(Either::Live2d(model)) => Either::Live2d(load_motion(input, &model.core, options)?),
        _ => Either::Vrm(load_vrm(input, options)?),
    })
}

fn load_motion(
    input: Input<'_>,
    model: &live2d::Model,
    options: &ThrongLoadOptions,
) -> Result<live2d::Motion> {
    let motion = input.load(
        options,
        |path| model.open_motion(path),
        |name, bytes| model.motion_from_bytes(name, bytes),
        |source, path| model.motion_from_source(source, path),
    )?;
    options.accept(motion.warnings()).map(|()| motion)
}

fn load_vrm(input: Input<'_>, given: &ThrongLoadOptions) -> Result<vrm::Clip> {
    let options = &given.for_vrm()?;
    if given.clip_index == 0 {
        return input.load(
            given,
            |path| vrm::Clip::open_with(path, options),
            |name, bytes| vrm::Clip::from_bytes(name, bytes, options),
            |source, path| vrm::Clip::from_source(source, path, options),
        );
    }
    let all = input.load(
        given,
        |path| vrm::Clip::open_all(path, options),
        |name, bytes| vrm::Clip::all_from_bytes(name, bytes, options),
        |source, path| vrm::Clip::all_from_source(source, path, options),
    )?;
    item(&all, given.clip_index, "animation").cloned()
}

/// Loads a clip. A Live2D one fits `model` alone, and is held to the limits and the root that
/// the model was loaded with. A VRM one fits every VRM model, so `model` may be null for it.
/// `options` may be null. The caller destroys `*clip`.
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
    /// Live2D: the path of the sound that the host should play with it, or null. It is on disk
    /// if the model was, and otherwise in the model's reader or zip. It lies within the root.
    /// For a zip in memory, the host opens it through a `ThrongReader` of its own.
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
