//! The clips that an avatar plays: their clocks, fades and events.

use std::ops::Range;

use glam::Vec3A;
use smallvec::SmallVec;

use super::{BoneMask, Play};
use crate::{
    AvatarId,
    vrm::{
        Bone, Clip,
        kernels::sampling::{Sample, hips_at},
        rig::{FACE_BIT, GAZE_LOCAL, OTHER_NODES_BIT, Rig, Target},
    },
};

/// Cross-fades that interrupt each other could otherwise pile clips up without end.
const MOST_IN_A_LAYER: usize = 8;

/// Something that happened during an update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A clip that does not loop has reached its end. It holds its last pose.
    #[non_exhaustive]
    Ended {
        /// Who plays it.
        avatar: AvatarId,
        /// On which layer.
        layer: u8,
    },
    /// A looping clip has started another lap.
    #[non_exhaustive]
    Looped {
        /// Who plays it.
        avatar: AvatarId,
        /// On which layer.
        layer: u8,
    },
}

/// Events that wait for the host, a bit per layer. So they take no memory, however long they wait.
#[derive(Clone, Copy, Default)]
pub(crate) struct News {
    ended: u8,
    looped: u8,
}

impl News {
    pub(super) fn is_empty(self) -> bool {
        self.ended | self.looped == 0
    }

    pub(super) fn events(self, avatar: AvatarId) -> impl Iterator<Item = Event> {
        let layers = |bits: u8| {
            (0..(u8::BITS - bits.leading_zeros()) as u8)
                .filter(move |layer| bits & (1 << layer) != 0)
        };
        let looped = layers(self.looped).map(move |layer| Event::Looped { avatar, layer });
        looped.chain(layers(self.ended).map(move |layer| Event::Ended { avatar, layer }))
    }
}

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
    fade: f32,
    /// Per second. It is negative once the clip is on its way out.
    fade_rate: f32,
    pub(super) layer: u8,
    pub(super) is_additive: bool,
    is_looping: bool,
    has_root_motion: bool,
    is_grounded: bool,
    has_ended: bool,
}

impl Playback {
    fn new(clip: &Clip, play: &Play, rig: &Rig) -> Self {
        let baked = clip.baked();
        let resolve = |target: &Target| match target {
            Target::Expression(name) => {
                rig.face.expression(name).filter(|_| play.mask.has_bit(FACE_BIT))
            }
            Target::Value { index, bit } => play.mask.has_bit(*bit).then_some(*index),
        };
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
            has_root_motion: play.root_motion
                && baked.moves_hips
                && play.mask.has_bit(Bone::Hips as usize),
            is_grounded: play.grounded.unwrap_or(baked.is_foreign) && !play.additive,
            has_ended: false,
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
    pub fn has_ended(&self) -> bool {
        self.has_ended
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

    fn is_leaving(&self) -> bool {
        self.fade_rate < 0.0
    }

    pub(super) fn seek(&mut self, time: f32) {
        self.set_time(time.into());
        self.has_ended = false;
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
    fn advance(&mut self, dt: f64, news: &mut News) -> Vec3A {
        let (before, step) = (self.time(), dt * f64::from(self.speed));
        let laps = self.set_time(self.time + step);
        self.fade = (self.fade + self.fade_rate * dt as f32).clamp(0.0, 1.0);

        let bit = u8::from(!self.is_leaving()) << self.layer;
        if laps != 0.0 {
            news.looped |= bit;
        }
        if !self.is_looping && step != 0.0 {
            let at_end = self.time == if step > 0.0 { self.clip.duration().into() } else { 0.0 };
            if at_end && !self.has_ended {
                news.ended |= bit;
            }
            self.has_ended = at_end;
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

#[derive(Clone, Default)]
pub(super) struct Layers {
    /// By layer, and within one the oldest first. Most avatars have one, which then needs no pointer.
    playbacks: SmallVec<[Playback; 1]>,
}

impl Layers {
    #[inline]
    pub(super) fn playbacks(&self) -> &[Playback] {
        &self.playbacks
    }

    /// The clip of a layer that is not on its way out.
    pub(super) fn current(&self, layer: u8) -> Option<&Playback> {
        self.playbacks.iter().find(|playback| playback.layer == layer && !playback.is_leaving())
    }

    pub(super) fn current_mut(&mut self, layer: u8) -> Option<&mut Playback> {
        self.playbacks.iter_mut().find(|playback| playback.layer == layer && !playback.is_leaving())
    }

    /// The clips that leave all end as the new one is full, so the layer's weights keep their sum.
    pub(super) fn play(&mut self, clip: &Clip, play: &Play, rig: &Rig) {
        let first = self.playbacks.partition_point(|playback| playback.layer < play.layer);
        if self
            .playbacks
            .get(first + MOST_IN_A_LAYER - 1)
            .is_some_and(|last| last.layer == play.layer)
        {
            self.merge_faintest(first..first + MOST_IN_A_LAYER);
        }
        self.playbacks
            .iter_mut()
            .filter(|old| old.layer == play.layer)
            .for_each(|old| old.fade_rate = 0.0);
        self.fade_out(play.layer, play.fade);
        let place = self.playbacks.partition_point(|playback| playback.layer <= play.layer);
        self.playbacks.insert(place, Playback::new(clip, play, rig));
    }

    /// Drops the faintest clip of a range, and gives its share to a neighbour.
    fn merge_faintest(&mut self, range: Range<usize>) {
        let fade = |index: &usize| self.playbacks[*index].fade;
        let Some(faintest) = range.clone().min_by(|a, b| fade(a).total_cmp(&fade(b))) else {
            return;
        };
        let share = self.playbacks.remove(faintest).fade;
        self.playbacks[faintest.min(range.end - 2)].fade += share;
    }

    /// A clip that is leaving already is never slowed, so a host may call this in every frame.
    pub(super) fn fade_out(&mut self, layer: u8, seconds: f32) {
        self.playbacks.retain(|playback| {
            if playback.layer != layer {
                return true;
            }
            playback.fade_rate = playback.fade_rate.min(-playback.fade / seconds);
            seconds.is_normal() && playback.is_leaving()
        });
    }

    pub(super) fn clear(&mut self) {
        self.playbacks.clear();
    }

    /// Gives the root motion, in units of the hips' height.
    #[inline]
    pub(super) fn advance(&mut self, dt: f64, news: &mut News) -> Vec3A {
        let (mut travel, mut any_gone) = (Vec3A::ZERO, false);
        let is_gone = |playback: &Playback| playback.is_leaving() && playback.fade == 0.0;
        for playback in &mut self.playbacks {
            travel += playback.advance(dt, news);
            any_gone |= is_gone(playback);
        }
        if any_gone {
            self.playbacks.retain(|playback| !is_gone(playback));
        }
        travel
    }
}
