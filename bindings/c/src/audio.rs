//! Recordings to move a mouth to.

use std::ffi::c_void;

use throng_core::Audio;

use crate::{
    boundary::{
        prelude::*,
        table::{Kind, Table},
    },
    load::{Input, options::ThrongLoadOptions},
};

/// The loudness of a recording, to move a mouth to. Playing the sound is up to the host.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ThrongAudio {
    pub id: u64,
}

pub(crate) static AUDIOS: Table<Audio> = Table::new(Kind::Audio);

fn load(input: Input<'_>, options: &ThrongLoadOptions) -> Result<ThrongAudio> {
    let limits = &options.limits()?;
    let audio = input.load(
        options,
        |path| Audio::open_with(path, limits),
        |name, bytes| Audio::from_bytes(name, bytes, limits),
        |source, path| Audio::from_source(source, path, limits),
    )?;
    Ok(ThrongAudio { id: AUDIOS.insert(audio)? })
}

/// Loads a WAV file. `options` may be null. The caller destroys `*audio`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_audio_open(
    path: Text,
    options: In<ThrongLoadOptions>,
    audio: Out<ThrongAudio>,
) -> ThrongStatus {
    audio.answer(|| {
        let options = options.options()?;
        load(Input::at(&path, &options)?, &options)
    })
}

/// As `throng_audio_open`, from the `count` bytes of a file. `name` is what messages call them. The
/// caller destroys `*audio`.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_audio_from_bytes(
    name: Text,
    bytes: *const c_void,
    count: usize,
    options: In<ThrongLoadOptions>,
    audio: Out<ThrongAudio>,
) -> ThrongStatus {
    // SAFETY: the header asks for `count` bytes.
    audio.answer(|| load(unsafe { Input::bytes(&name, bytes, count)? }, &options.options()?))
}

/// Takes `count` samples of any scale, with the channels interleaved and `rate` frames in a second.
/// The caller destroys `*audio`.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_audio_from_samples(
    samples: *const f32,
    count: usize,
    channels: u16,
    rate: u32,
    audio: Out<ThrongAudio>,
) -> ThrongStatus {
    audio.answer(|| {
        // SAFETY: the header asks for `count` samples.
        let samples = unsafe { array(samples, count, "samples")? };
        Ok(ThrongAudio { id: AUDIOS.insert(Audio::from_samples(samples, channels, rate)?)? })
    })
}

/// Gives a recording's length.
/// Threads: reads `audio`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_audio_get_duration(audio: ThrongAudio, seconds: Out<f64>) -> ThrongStatus {
    seconds.answer(|| Ok(AUDIOS.read(audio.id)?.duration()))
}

/// Ends the handle. Avatars that speak the recording go on.
/// Threads: changes `audio`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_audio_destroy(audio: ThrongAudio) -> ThrongStatus {
    guard(|| AUDIOS.remove(audio.id).map(drop))
}
