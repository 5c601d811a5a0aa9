//! Detail by importance, and the budget.

use std::time::Duration;

use throng_core::{Detail, Thresholds, Viewpoint};

use super::{AnyCrowd, Crowd, ThrongCrowd};
use crate::boundary::prelude::*;

/// The importances, in pixels of height, below which an avatar loses something. With 0 it never
/// does. Each default is `THRONG_AUTO`, which stands for the figure given.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongDetailOptions {
    /// Set by `throng_detail_options_init`.
    pub size: usize,
    /// Below this it is simulated in every second update, below half of it in every fourth, and so
    /// on. 256.
    pub full_rate: f32,
    /// Below this its outputs change in every second update, and so on. 64 for VRM, and 128 for
    /// Live2D.
    pub smooth: f32,
    /// VRM: below this its hair passes through colliders. 128.
    pub collisions: f32,
    /// Below this its hair stops swinging. 64.
    pub springs: f32,
    /// Below this its eyes and its mouth rest, or move seldom. 64.
    pub face: f32,
}
options!(ThrongDetailOptions);

impl Default for ThrongDetailOptions {
    fn default() -> Self {
        let [full_rate, smooth, collisions, springs, face] = [THRONG_AUTO; 5];
        Self { size: size_of::<Self>(), full_rate, smooth, collisions, springs, face }
    }
}

/// A camera, as far as detail depends on it. `throng_camera_get_viewpoint` makes one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongViewpoint {
    /// The projection times the view, column-major. Its depth range and the sign of y do not
    /// matter.
    pub clip_from_world: [f32; 16],
    /// Of its picture, in pixels. Give less for a view that matters less.
    pub height: f32,
}

/// Fills `options`, of `size` bytes, with the defaults.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_detail_options_init(
    options: Fill<ThrongDetailOptions>,
    size: Size,
) -> ThrongStatus {
    options.init(size)
}

/// Lets avatars lose detail by their importance, or changes where they do. One that no viewpoint
/// sees sleeps: its clocks and events go on, but it is not drawn. `options` may be null.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_enable_detail(
    crowd: ThrongCrowd,
    options: In<ThrongDetailOptions>,
) -> ThrongStatus {
    guard(|| {
        let (mut crowd, options) = (crowd.write()?, options.options()?);
        let mut thresholds = match crowd.of {
            Either::Vrm(_) => Thresholds::VRM,
            Either::Live2d(_) => Thresholds::LIVE2D,
        };
        for (threshold, given) in [
            (&mut thresholds.full_rate, options.full_rate),
            (&mut thresholds.smooth, options.smooth),
            (&mut thresholds.collisions, options.collisions),
            (&mut thresholds.springs, options.springs),
            (&mut thresholds.face, options.face),
        ] {
            *threshold = unless_auto(given).unwrap_or(*threshold);
        }
        both!(&mut crowd.of, crowd => {
            let was_off = crowd.detail().is_none();
            let outcome = crowd.enable_detail().set_thresholds(thresholds);
            if outcome.is_err() && was_off {
                crowd.disable_detail();
            }
            Ok(outcome?)
        })
    })
}

/// Simulates every avatar in full again, and forgets the viewpoints and the budget.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_disable_detail(crowd: ThrongCrowd) -> ThrongStatus {
    guard(|| {
        both!(&mut crowd.write()?.of, crowd => crowd.disable_detail());
        Ok(())
    })
}

fn detail_of(crowd: &mut AnyCrowd) -> Result<&mut Detail> {
    let detail = both!(crowd, crowd => crowd.detail_mut());
    detail.ok_or_else(|| Failure::invalid("detail is off for this crowd"))
}

fn with_detail(crowd: ThrongCrowd, body: impl FnOnce(&mut Detail) -> Result) -> ThrongStatus {
    guard(|| body(detail_of(&mut crowd.write()?.of)?))
}

/// Sets all `count` views that the next frames are drawn in, those of shadows and mirrors too. They
/// see Live2D's scene as the plane z = 0. With none, only a budget takes detail away. Detail must
/// be on.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_set_viewpoints(
    crowd: ThrongCrowd,
    viewpoints: *const ThrongViewpoint,
    count: usize,
) -> ThrongStatus {
    guard(|| {
        let Crowd { of, scratch, .. } = &mut *crowd.write()?;
        // SAFETY: the header asks for `count` viewpoints.
        let given = unsafe { array(viewpoints, count, "viewpoints")? }.iter();
        let viewpoints = given.map(|it| Ok(Viewpoint::new(it.clip_from_world, it.height)));
        Ok(detail_of(of)?.set_viewpoints(scratch.collect(viewpoints)?)?)
    })
}

/// Says that the viewpoints have jumped, so that distant avatars notice at once. Detail must be on.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_note_cut(crowd: ThrongCrowd) -> ThrongStatus {
    with_detail(crowd, |detail| {
        detail.note_cut();
        Ok(())
    })
}

/// Steers the time of an update towards a little under `budget`. Call it once a frame, with the
/// time that the last update took. Both are in seconds. Detail must be on.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_keep_budget(
    crowd: ThrongCrowd,
    budget: f64,
    last_update: f64,
) -> ThrongStatus {
    with_detail(crowd, |detail| {
        let duration = |seconds| Duration::try_from_secs_f64(seconds).map_err(Failure::invalid);
        detail.keep_budget(duration(budget)?, duration(last_update)?);
        Ok(())
    })
}

/// Gives back at once all that a budget has taken. Detail must be on.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_drop_budget(crowd: ThrongCrowd) -> ThrongStatus {
    with_detail(crowd, |detail| {
        detail.drop_budget();
        Ok(())
    })
}
