//! The clips that an avatar plays, by layer, and the cross-fades between them.

use std::ops::Range;

use glam::Vec3A;
use smallvec::SmallVec;

use super::{Play, Playback, events::News};
use crate::vrm::{Clip, rig::Rig};

/// Cross-fades that interrupt each other could otherwise pile clips up without end.
const MOST_IN_A_LAYER: usize = 8;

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

    /// Gives the root motion, in units of the hips' height. It mixes as the hips do.
    #[inline]
    pub(super) fn advance(&mut self, dt: f64, news: &mut News) -> Vec3A {
        let (mut travel, mut any_gone) = (Vec3A::ZERO, false);
        for layer in self.playbacks.chunk_by_mut(|one, next| one.layer == next.layer) {
            let (mut own, mut cover) = (Vec3A::ZERO, 0.0_f32);
            for playback in layer {
                own += playback.advance(dt, news);
                cover += playback.cover_of_hips();
                any_gone |= playback.is_gone();
            }
            travel = travel * (1.0 - cover.min(1.0)) + own;
        }
        if any_gone {
            self.playbacks.retain(|playback| !playback.is_gone());
        }
        travel
    }
}
