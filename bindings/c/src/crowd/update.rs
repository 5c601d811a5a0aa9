//! Advancing a crowd, on the library's threads or the host's.

use std::{
    any::Any,
    ffi::c_void,
    num::NonZeroUsize,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{Mutex, PoisonError},
};

use throng_core::{live2d, vrm};

use super::{
    Crowd, ThrongCrowd,
    control::{Controller, ThrongControl},
};
use crate::boundary::{floats::in_default_mode, prelude::*};

/// The host's job system. It calls `run(tasks)` `count` times, on any threads and at once if it
/// likes, and returns on the calling thread when all those calls have. `tasks` is not valid after
/// that. A call too many does nothing, and the library makes up for any that were left out.
pub type ThrongParallelFor = Option<
    unsafe extern "C" fn(
        context: Context,
        run: unsafe extern "C" fn(tasks: *mut c_void),
        tasks: *mut c_void,
        count: usize,
    ),
>;

pub(super) struct Jobs {
    parallel_for: ThrongParallelFor,
    context: Context,
    most: NonZeroUsize,
}

impl Jobs {
    pub(super) fn new(
        parallel_for: ThrongParallelFor,
        context: Context,
        most: NonZeroUsize,
    ) -> Option<Self> {
        parallel_for.is_some().then_some(Self { parallel_for, context, most })
    }

    /// Each call of the host's takes the next task, so that a frame allocates nothing.
    fn run<T>(&self, tasks: impl ExactSizeIterator<Item = T> + Send, run: impl Fn(T) + Sync) {
        let (count, tasks) = (tasks.len(), Mutex::new(tasks));
        let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = Work { run_next: &|| next().map(&run).is_some(), panic: Mutex::new(None) };
        if let Some(parallel_for) = self.parallel_for {
            // SAFETY: `work` is `Sync`, and the header has the host finish with it before it returns.
            unsafe {
                parallel_for(self.context, run_task, (&raw const work).cast_mut().cast(), count)
            };
        }
        if let Some(panic) = work.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
        while (work.run_next)() {}
    }
}

struct Work<'a> {
    run_next: &'a (dyn Fn() -> bool + Sync),
    /// It waits here until it is past the host's frames.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

/// # Safety
/// `tasks` is what the host's `parallel_for` was given, and that has not returned.
unsafe extern "C" fn run_task(tasks: *mut c_void) {
    // SAFETY: passed on to the caller.
    if let Some(work) = unsafe { tasks.cast::<Work<'_>>().as_ref() }
        && let Err(panic) = in_default_mode(|| catch_unwind(AssertUnwindSafe(work.run_next)))
    {
        *work.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
    }
}

/// Advances every avatar by `dt` seconds, and returns when all are done. With 0 no time passes, but
/// new inputs still arrive. The result is the same, bit for bit, on any threads.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_update(crowd: ThrongCrowd, dt: f32) -> ThrongStatus {
    guard(|| {
        let Crowd { of, jobs, .. } = &mut *crowd.write()?;
        both!(of, crowd => match jobs {
            Some(jobs) => jobs.run(crowd.tasks(dt, jobs.most)?, |task| task.run()),
            None => crowd.update(dt)?,
        });
        Ok(())
    })
}

/// As `throng_crowd_update`, but `control` first sets each avatar's inputs. That runs in parallel,
/// so it scales where a loop over handles does not. `context` is used only during this call.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_update_with(
    crowd: ThrongCrowd,
    dt: f32,
    control: ThrongControl,
    context: Context,
) -> ThrongStatus {
    guard(|| {
        let Crowd { of, jobs, cast, .. } = &mut *crowd.write()?;
        let host = Controller::new(control, context, crowd, cast)?;
        match (of, jobs) {
            (Either::Vrm(crowd), None) => crowd.update_with(dt, |it| host.call(Either::Vrm(it)))?,
            (Either::Live2d(crowd), None) => {
                crowd.update_with(dt, |it| host.call(Either::Live2d(it)))?
            }
            (Either::Vrm(crowd), Some(jobs)) => jobs.run(crowd.tasks(dt, jobs.most)?, |task| {
                task.run_with(|it| host.call(Either::Vrm(it)))
            }),
            (Either::Live2d(crowd), Some(jobs)) => jobs.run(crowd.tasks(dt, jobs.most)?, |task| {
                task.run_with(|it| host.call(Either::Live2d(it)))
            }),
        }
        Ok(())
    })
}

/// A step of an update, in the order in which they run. A VRM update is `CLIPS` and then `PHYSICS`;
/// the others are Live2D's alone.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongStage(u32);

impl ThrongStage {
    /// Applies the clips. For VRM, it is all but the springs. For Live2D, it starts from the saved
    /// parameters and saves the result; what later stages write lasts for one frame.
    pub const CLIPS: Self = Self(0);
    /// Blinks, while no clip plays.
    pub const BLINK: Self = Self(1);
    pub const EXPRESSION: Self = Self(2);
    pub const GAZE: Self = Self(3);
    pub const BREATH: Self = Self(4);
    /// Writes the held parameters: here, and again after lip sync.
    pub const HOLD: Self = Self(5);
    /// Swings hair and clothes.
    pub const PHYSICS: Self = Self(6);
    /// Fades between parts that exclude one another.
    pub const POSE_GROUPS: Self = Self(7);
    pub const LIP_SYNC: Self = Self(8);
    /// Turns parameters into vertices, colours, order and bounds.
    pub const DEFORM: Self = Self(9);
}

impl ThrongStage {
    pub(crate) fn for_live2d(self) -> Result<live2d::Stage> {
        use live2d::Stage::*;
        Ok(match self {
            Self::CLIPS => Motion,
            Self::BLINK => Blink,
            Self::EXPRESSION => Expression,
            Self::GAZE => Gaze,
            Self::BREATH => Breath,
            Self::HOLD => Hold,
            Self::PHYSICS => Physics,
            Self::POSE_GROUPS => Pose,
            Self::LIP_SYNC => LipSync,
            Self::DEFORM => Deform,
            _ => return Err(Failure::unknown(self)),
        })
    }

    fn for_vrm(self) -> Result<vrm::Stage> {
        match self.for_live2d()? {
            live2d::Stage::Motion => Ok(vrm::Stage::Pose),
            live2d::Stage::Physics => Ok(vrm::Stage::Springs),
            _ => Err(Failure::new(ThrongStatus::WRONG_FAMILY, "only Live2D has that stage")),
        }
    }
}

/// Runs one stage for every avatar, at full detail and on the library's threads, so that the host
/// can act between stages.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_run_stage(
    crowd: ThrongCrowd,
    stage: ThrongStage,
    dt: f32,
) -> ThrongStatus {
    guard(|| match &mut crowd.write()?.of {
        Either::Vrm(crowd) => Ok(crowd.run_stage(stage.for_vrm()?, dt)?),
        Either::Live2d(crowd) => Ok(crowd.run_stage(stage.for_live2d()?, dt)?),
    })
}
