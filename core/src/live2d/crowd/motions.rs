//! An avatar's queue of motions: priorities, fades, loops and events.

use std::ops::{Bound, RangeBounds};

use super::{
    Play, Priority,
    events::{EventKind, Events},
    fade::{Fade, enqueue},
};
use crate::live2d::{
    Generation, Motion,
    kernels::{Values, motion::Moment},
    rig::parameters::Range,
};

#[derive(Clone, Default)]
pub(super) struct Motions {
    /// Oldest first. All but the last are fading out.
    queue: Vec<Playing>,
    /// Whether the last update applied any.
    pub(super) applied: bool,
    /// The last value of a curve of the whole model's opacity, and whether it is to be shown.
    opacity: Option<(f32, bool)>,
    /// That of the last start, while anything plays.
    priority: Option<Priority>,
}

#[derive(Clone)]
struct Playing {
    motion: Motion,
    play: Play,
    fade: Fade,
    /// Within the current lap.
    time: f64,
    /// Where the latest step has taken it.
    step: Step,
    /// The steps since it was last applied. It saturates.
    unapplied: u8,
}

impl Motions {
    /// False if the priority is too low.
    pub(super) fn start(&mut self, motion: &Motion, play: Play, events: &mut Events) -> bool {
        if play.priority != Priority::Force && Some(play.priority) <= self.priority {
            return false;
        }
        self.priority = Some(play.priority);
        self.fade_out();
        enqueue(
            &mut self.queue,
            Playing {
                motion: motion.clone(),
                play,
                fade: Fade::NEW,
                time: 0.0,
                step: Step::default(),
                unapplied: 0,
            },
        );
        // A start, a finish, and each user event on either side of a loop's seam.
        events.make_room(self.queue.iter().map(|entry| 2 + 2 * entry.motion.0.events.len()).sum());
        true
    }

    pub(super) fn fade_out(&mut self) {
        for entry in &mut self.queue {
            entry.fade.interrupt(entry.motion.0.clip.generation, entry.fades()[1]);
        }
    }

    pub(super) fn stop(&mut self) {
        self.queue.clear();
        self.priority = None;
    }

    /// The newest motion, and the seconds into it.
    pub(super) fn current(&self) -> Option<(&Motion, f32)> {
        self.queue.last().map(|entry| (&entry.motion, entry.time as f32))
    }

    pub(super) fn forget_opacity(&mut self) {
        self.opacity = None;
    }

    pub(super) fn model_opacity(&self) -> f32 {
        self.opacity.map_or(1.0, |(opacity, _)| opacity)
    }

    pub(super) fn fade_of_avatar(&self) -> f32 {
        if self.opacity.is_some_and(|(_, shown)| shown) { self.model_opacity() } else { 1.0 }
    }

    /// Begins a step. [`apply`](Self::apply) may follow, and [`finish`](Self::finish) must.
    pub(super) fn advance(&mut self, dt: f32, events: &mut Events) {
        self.applied = !self.queue.is_empty();
        for entry in &mut self.queue {
            entry.step = entry.advance(dt, events);
            entry.unapplied = entry.unapplied.saturating_add(1);
        }
    }

    /// Whether even a step that nobody sees has to apply them. A motion leaves the parameters where
    /// its fade took them, so one that will end is applied now and then, and as it ends.
    pub(super) fn must_apply(&self) -> bool {
        const LONGEST_NEGLECT: u8 = 8;
        self.queue.iter().any(|entry| {
            let will_end = !entry.play.looping || entry.fade.is_interrupted();
            will_end && entry.unapplied >= LONGEST_NEGLECT || entry.is_done()
        })
    }

    pub(super) fn apply(&mut self, parameters: &mut Values, parts: &mut [f32]) {
        for entry in &mut self.queue {
            let steps = std::mem::take(&mut entry.unapplied);
            let (clip, time) = (&entry.motion.0.clip, entry.step.sample_time as f32);
            let moment = Moment { clip, time, looping: entry.play.looping };
            moment.apply(entry.fade.progress, entry.fades(), steps, parameters);
            if let Some(curve) = clip.opacity {
                self.opacity =
                    Some((Range::UNIT.clamp(moment.sample(curve)), entry.play.drive_opacity));
            }
            if entry.play.drive_opacity {
                moment.apply_to_parts(parts);
            }
        }
    }

    pub(super) fn finish(&mut self) {
        self.queue.retain(|entry| !entry.is_done());
        self.queue.iter_mut().for_each(Playing::finish_update);
        if self.queue.is_empty() {
            self.priority = None;
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Step {
    sample_time: f64,
    /// Of the motion, or of a lap.
    reached_end: bool,
}

impl Playing {
    fn fades(&self) -> [f32; 2] {
        let [fade_in, fade_out] = self.motion.0.clip.fades;
        [self.play.fade_in.unwrap_or(fade_in), self.play.fade_out.unwrap_or(fade_out)]
    }

    fn advance(&mut self, dt: f32, events: &mut Events) -> Step {
        let clip = &self.motion.0.clip;
        let mut since = Bound::Excluded(self.time);
        if self.fade.advance(dt) {
            events.push(&self.motion, EventKind::Started);
            since = Bound::Unbounded;
            if !self.play.looping
                && clip.duration > 0.0
                && self.fade.progress.until_end.is_infinite()
            {
                self.fade.progress.until_end = clip.duration;
            }
        } else {
            self.time += f64::from(dt);
        }

        let reached_end = match clip.generation {
            _ if self.play.looping => self.time >= clip.period,
            Generation::Cubism2 => self.time >= clip.period || self.time > clip.duration,
            Generation::Cubism3 => self.time >= clip.duration,
        };
        let mut sample_time = self.time;
        if reached_end && self.play.looping {
            self.report_user_events((since, Bound::Included(clip.period)), events);
            since = Bound::Unbounded;
            // Cubism 2 shows the last frame once more, and drops the rest of the time.
            if clip.generation == Generation::Cubism2 && !self.play.seamless {
                self.time = 0.0;
            } else {
                self.time %= clip.period;
                sample_time = self.time;
            }
        }
        if reached_end {
            let kind = if self.play.looping { EventKind::Looped } else { EventKind::Finished };
            events.push(&self.motion, kind);
        }
        self.report_user_events((since, Bound::Included(self.time)), events);
        Step { sample_time, reached_end }
    }

    fn report_user_events(&self, window: impl RangeBounds<f64>, events: &mut Events) {
        for (time, text) in &self.motion.0.events {
            if window.contains(&f64::from(*time)) {
                events.push(&self.motion, EventKind::User(text.clone()));
            }
        }
    }

    /// Whether the latest step is its last.
    fn is_done(&self) -> bool {
        self.step.reached_end && !self.play.looping || self.fade.is_over()
    }

    fn finish_update(&mut self) {
        if self.step.reached_end && !self.play.seamless {
            self.fade.progress.since_start = self.time;
        }
        self.fade.finish_update(self.fades()[1]);
    }
}
