//! How a crowd runs.

use std::num::NonZeroUsize;

use throng_core::{SimdLevel, live2d};

use super::update::{Jobs, ThrongParallelFor};
use crate::boundary::prelude::*;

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
    /// it in `ThrongVrmSpringOptions`. Default: 0, for one step per update.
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
    pub(super) fn simd(&self) -> Result<SimdLevel> {
        let Some(name) = self.simd.given() else { return Ok(SimdLevel::default()) };
        name.get("simd")?.parse().map_err(|error| Failure::new(ThrongStatus::UNSUPPORTED, error))
    }

    pub(super) fn jobs(&self) -> Result<Option<Jobs>> {
        let most = NonZeroUsize::new(self.max_tasks as usize);
        let most = most.ok_or_else(|| Failure::invalid("max_tasks is 0"))?;
        Ok(Jobs::new(self.parallel_for, self.parallel_for_context, most))
    }

    pub(super) fn live2d_crowd(&self) -> Result<live2d::Crowd> {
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
