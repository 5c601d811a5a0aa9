//! One clip that an avatar plays: its clock, its fade and its root motion.

use glam::Vec3A;

use super::{BoneMask, Play, events::News};
use crate::vrm::{
    Bone, Clip,
    kernels::sampling::{Sample, hips_at},
    rig::{FACE_BIT, GAZE_LOCAL, OTHER_NODES_BIT, Rig, Target},
};

/// A clip that an avatar plays.
#[derive(Clone, Debug)]
pub struct Playback {
    clip: Clip,
    targets: Box<[Option<u32>]>,
    /// Within the clip. It is `f64` so that rounding does not add up over the frames.
    time: f64,
    mask: BoneMask,
    pub(super) speed: f32,
    pub(super) weight: f32,
    /// From 0 to 1. It multiplies the weight.
    pub(super) fade: f32,
    /// Per second. It is negative once the clip is on its way out.
    pub(super) fade_rate: f32,
    pub(super) layer: u8,
    pub(super) is_additive: bool,
    is_looping: bool,
    has_root_motion: bool,
    replaces_hips: bool,
    is_grounded: bool,
    is_finished: bool,
}

impl Playback {
    pub(super) fn new(clip: &Clip, play: &Play, rig: &Rig) -> Self {
        let baked = clip.baked();
        let resolve = |target: &Target| match target {
            Target::Expression(name) => {
                rig.face.expression(name).filter(|_| play.mask.has_bit(FACE_BIT))
            }
            Target::Value { index, bit } => play.mask.has_bit(*bit).then_some(*index),
        };
        let moves_hips = baked.moves_hips && play.mask.has_bit(Bone::Hips as usize);
        let mut playback = Self {
            clip: clip.clone(),
            targets: baked
                .targets
                .iter()
                .map(|target| resolve(target).map(|index| index as u32))
                .collect(),
            time: 0.0,
            mask: play.mask,
            speed: play.speed,
            weight: play.weight,
            fade: if play.fade.is_normal() { 0.0 } else { 1.0 },
            fade_rate: if play.fade.is_normal() { play.fade.recip() } else { 0.0 },
            layer: play.layer,
            is_additive: play.additive,
            is_looping: play.looping,
            has_root_motion: play.root_motion && moves_hips,
            replaces_hips: moves_hips && !play.additive,
            is_grounded: play.grounded.unwrap_or(baked.is_foreign) && !play.additive,
            is_finished: false,
        };
        playback.seek(play.start);
        playback
    }

    /// The clip.
    #[must_use]
    pub fn clip(&self) -> &Clip {
        &self.clip
    }

    /// The time within the clip, in seconds.
    #[must_use]
    pub fn time(&self) -> f32 {
        self.time as f32
    }

    /// Clip seconds per second.
    #[must_use]
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Its weight now, with its fade.
    #[inline]
    #[must_use]
    pub fn weight(&self) -> f32 {
        self.weight * self.fade
    }

    /// Whether it has reached its end. A looping clip never does.
    #[must_use]
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    #[inline]
    pub(super) fn moves_gaze(&self) -> bool {
        self.mask.has_bit(FACE_BIT) && self.clip.baked().drives(GAZE_LOCAL)
    }

    /// The furthest that it can shift the body from its placement, in metres.
    #[inline]
    pub(super) fn travel(&self, rig: &Rig) -> f32 {
        let baked = self.clip.baked();
        baked.travel * if baked.moves_hips { rig.body.hips.y.abs() } else { 1.0 }
    }

    pub(super) fn is_leaving(&self) -> bool {
        self.fade_rate < 0.0
    }

    #[inline]
    pub(super) fn is_gone(&self) -> bool {
        self.is_leaving() && self.fade == 0.0
    }

    /// The share of the hips' travel in lower layers that it replaces.
    #[inline]
    pub(super) fn cover_of_hips(&self) -> f32 {
        if self.replaces_hips { self.weight() } else { 0.0 }
    }

    pub(super) fn seek(&mut self, time: f32) {
        self.set_time(time.into());
        self.is_finished = false;
    }

    /// Brings a time into the clip, and gives the laps that this took.
    #[inline]
    fn set_time(&mut self, time: f64) -> f64 {
        let duration = f64::from(self.clip.duration());
        let wraps = self.is_looping && duration > 0.0 && !(0.0..duration).contains(&time);
        let laps = if wraps { (time / duration).floor() } else { 0.0 };
        self.time = (time - laps * duration).clamp(0.0, duration);
        laps
    }

    /// Gives the root motion, in units of the hips' height.
    #[inline]
    pub(super) fn advance(&mut self, dt: f64, news: &mut News) -> Vec3A {
        let (before, step) = (self.time(), dt * f64::from(self.speed));
        let laps = self.set_time(self.time + step);
        self.fade = (self.fade + self.fade_rate * dt as f32).clamp(0.0, 1.0);

        let bit = u8::from(!self.is_leaving()) << self.layer;
        if laps != 0.0 {
            news.looped |= bit;
        }
        if !self.is_looping && step != 0.0 {
            let at_end = self.time == if step > 0.0 { self.clip.duration().into() } else { 0.0 };
            if at_end && !self.is_finished {
                news.finished |= bit;
            }
            self.is_finished = at_end;
        }

        if !self.has_root_motion {
            return Vec3A::ZERO;
        }
        let hips = |time| hips_at(self.clip.baked(), time);
        let lap = hips(self.clip.duration()) - hips(0.0);
        (hips(self.time()) - hips(before) + lap * laps as f32).with_y(0.0) * self.weight()
    }

    /// While the bones do not follow the humanoid, a humanoid clip moves only the face.
    #[inline]
    pub(super) fn sample(&self, follows_humanoid: bool) -> Sample<'_> {
        let moves_bones = follows_humanoid || self.clip.owner().is_some();
        Sample {
            clip: self.clip.baked(),
            targets: &self.targets,
            time: self.time(),
            weight: self.weight(),
            mask: self.mask.0
                & if moves_bones { u64::MAX } else { 1 << FACE_BIT | 1 << OTHER_NODES_BIT },
            is_grounded: self.is_grounded,
            is_in_place: self.has_root_motion,
        }
    }
}
