//! What concerns the library as a whole.

use std::ffi::c_char;

use crate::{
    audio::AUDIOS,
    boundary::{prelude::*, status::last_error},
    clip::CLIPS,
    crowd::{CROWDS, snapshot::SNAPSHOTS},
    live2d::clicks::PINS,
    model::MODELS,
    render::{headless::HEADLESSES, renderer::RENDERERS},
};

/// The version of this header: a million times the major number, plus a thousand times the minor,
/// plus the patch.
pub const THRONG_VERSION: u32 = 1_000;

/// The `THRONG_VERSION` of the library that is running.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_version() -> u32 {
    THRONG_VERSION
}

/// What went wrong in the last call on this thread that failed, or an empty string; never null. The
/// library owns it, and it lasts until the next call on this thread that fails.
/// Threads: any; each has its own message.
#[unsafe(no_mangle)]
pub extern "C" fn throng_last_error() -> *const c_char {
    last_error()
}

/// The number of handles that exist, of all kinds. Once the host has destroyed all of its own, it
/// is 0. A leak checker cannot tell, since the library still reaches them.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_object_count() -> usize {
    let loaded = MODELS.len() + CLIPS.len() + AUDIOS.len();
    loaded + CROWDS.len() + SNAPSHOTS.len() + PINS.len() + RENDERERS.len() + HEADLESSES.len()
}

/// Starts the library's worker threads, 1 to 1,024 of them. They last as long as the process.
/// Without this call, one for each core starts when they are first needed: by a renderer, by a
/// stage that is run apart, or by the update of a crowd that has no `parallel_for`. Once they run,
/// it fails with `THRONG_STATUS_BUSY`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_start_threads(count: u32) -> ThrongStatus {
    guard(|| {
        if !(1..=1024).contains(&count) {
            return Err(Failure::invalid("the number of threads is not from 1 to 1,024"));
        }
        let pool = rayon::ThreadPoolBuilder::new().thread_name(|index| format!("throng-{index}"));
        let started = pool.num_threads(count as usize).build_global();
        started.map_err(|error| Failure::new(ThrongStatus::BUSY, error))
    })
}
