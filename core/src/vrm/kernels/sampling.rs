//! From clips to a pose: eight bones at a time, then the other values one by one.

use fearless_simd::{f32x8, mask32x8, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3A;

use super::Pose;
use crate::{
    lanes::{LANES, Lanes, QuatLanes, Quatx8},
    vrm::{
        format::Bone,
        rig::{BONE_ROWS, BakedClip, Keys, OTHER_NODES_BIT, Rig},
    },
};

/// A clip at one time.
pub(crate) struct Sample<'a> {
    pub(crate) clip: &'a BakedClip,
    /// The value that each of the clip's targets sets on this model.
    pub(crate) targets: &'a [Option<u32>],
    pub(crate) time: f32,
    pub(crate) weight: f32,
    /// A bit for each bone that it may move.
    pub(crate) mask: u64,
    pub(crate) is_grounded: bool,
    /// Whether the hips stay above the place where they start.
    pub(crate) is_in_place: bool,
}

/// A place between two keys.
#[derive(Clone, Copy, Default)]
struct Cursor {
    from: usize,
    to: usize,
    share: f32,
}

impl Cursor {
    #[inline(always)]
    fn at(keys: &Keys, time: f32) -> Self {
        let from = keys.times.partition_point(|&key| key <= time).saturating_sub(1);
        match keys.times.get(from + 1) {
            Some(end) => Self {
                from,
                to: from + 1,
                share: (time - keys.times[from]) / (end - keys.times[from]),
            },
            None => Self { from, to: from, share: 0.0 },
        }
    }

    #[inline(always)]
    fn rotations<S: Simd>(self, simd: S, keys: &Keys, row: usize) -> Quatx8<S> {
        let (from, to) = (
            &keys.rotations[self.from * keys.rows + row],
            &keys.rotations[self.to * keys.rows + row],
        );
        from.load(simd).lerp(to.load(simd), f32x8::splat(simd, self.share))
    }

    #[inline(always)]
    fn value(self, keys: &Keys, column: usize) -> f32 {
        let (from, to) = (
            keys.values[self.from * keys.width + column],
            keys.values[self.to * keys.width + column],
        );
        from + (to - from) * self.share
    }

    #[inline(always)]
    fn hips(self, keys: &Keys) -> Vec3A {
        Vec3A::new(self.value(keys, 0), self.value(keys, 1), self.value(keys, 2))
    }
}

/// Where a clip that moves the hips has them, in units of their rest height.
pub(crate) fn hips_at(clip: &BakedClip, time: f32) -> Vec3A {
    Cursor::at(&clip.keys, time).hips(&clip.keys)
}

impl Sample<'_> {
    /// `weight` in the lanes of a row that the clip turns and the mask allows, and 0 in the others.
    #[inline(always)]
    fn weights<S: Simd>(&self, simd: S, row: usize, weight: f32) -> f32x8<S> {
        let allowed = if row < BONE_ROWS {
            self.mask >> (row * LANES)
        } else {
            (self.mask >> OTHER_NODES_BIT) * 0xff
        };
        let lanes = mask32x8::from_bitmask(simd, allowed & u64::from(self.clip.driven[row]));
        lanes.select(f32x8::splat(simd, weight), f32x8::splat(simd, 0.0))
    }

    /// Calls `visit` with the index and the value of each value that the clip sets.
    #[inline(always)]
    fn visit_values(&self, cursor: Cursor, rig: &Rig, mut visit: impl FnMut(usize, f32)) {
        let keys = &self.clip.keys;
        if self.clip.moves_hips && self.mask & (1 << Bone::Hips as u32) != 0 {
            let mut hips = cursor.hips(keys);
            if self.is_in_place {
                hips = Cursor::default().hips(keys).with_y(hips.y);
            }
            let height = rig.body.hips.y;
            let offset = rig.body.to_hips_offset * (hips * height - rig.body.hips);
            (rig.values.hips_offset()..)
                .zip(offset.to_array())
                .for_each(|(index, value)| visit(index, value));

            let grounded = f32::from(self.is_grounded);
            visit(rig.values.ground(), grounded);
            visit(rig.values.ground() + 1, grounded * height * cursor.value(keys, 3));
        }
        for (column, target) in (keys.width - self.targets.len()..).zip(self.targets) {
            if let Some(index) = target {
                visit(*index as usize, cursor.value(keys, column));
            }
        }
    }
}

/// Replaces all that a clip at full weight sets.
#[simd]
pub(crate) fn overwrite<S: Simd>(simd: S, sample: &Sample<'_>, rig: &Rig, pose: &mut Pose) {
    let keys = &sample.clip.keys;
    let cursor = Cursor::at(keys, sample.time);
    for (row, out) in pose.rotations[..keys.rows].iter_mut().enumerate() {
        // A select would compile to a masked store, which some CPUs take dozens of cycles for.
        let taken = sample.weights(simd, row, 1.0);
        out.store(cursor.rotations(simd, keys, row) * taken + out.load(simd) * (-taken + 1.0));
    }
    let values = pose.values_mut();
    sample.visit_values(cursor, rig, |index, value| values[index] = value);
}

/// Adds how far a clip has moved from its first key.
#[simd]
pub(crate) fn add<S: Simd>(simd: S, sample: &Sample<'_>, rig: &Rig, pose: &mut Pose) {
    let keys = &sample.clip.keys;
    let cursor = Cursor::at(keys, sample.time);
    for (row, out) in pose.rotations[..keys.rows].iter_mut().enumerate() {
        let change = keys.rotations[row].load(simd).conjugate() * cursor.rotations(simd, keys, row);
        out.store(out.load(simd) * change.fraction(sample.weights(simd, row, sample.weight)));
    }
    let values = pose.values_mut();
    sample.visit_values(cursor, rig, |index, value| values[index] += sample.weight * value);
    sample.visit_values(Cursor::default(), rig, |index, value| {
        values[index] -= sample.weight * value
    });
}

/// The weighted mean of the clips of one layer. What their weights leave of 1 goes to the pose below.
#[derive(Default)]
pub(crate) struct Mix {
    /// For each row, the sum of the rotations and the sum of their weights.
    rotations: Vec<(QuatLanes, Lanes)>,
    /// The weighted changes from the pose below.
    values: Vec<f32>,
}

impl Mix {
    pub(crate) fn reserve(&mut self, rig: &Rig) {
        self.rotations.clear();
        self.rotations.reserve(rig.skeleton.input_rows);
        self.values.clear();
        self.values.reserve(rig.rest_values.len() * LANES);
    }

    pub(crate) fn start(&mut self, rig: &Rig) {
        self.reserve(rig);
        self.rotations
            .resize(rig.skeleton.input_rows, (bytemuck::Zeroable::zeroed(), Lanes::default()));
        self.values.resize(rig.rest_values.len() * LANES, 0.0);
    }
}

#[simd]
pub(crate) fn mix_in<S: Simd>(simd: S, sample: &Sample<'_>, rig: &Rig, pose: &Pose, mix: &mut Mix) {
    let keys = &sample.clip.keys;
    let cursor = Cursor::at(keys, sample.time);
    for (row, (sum, total)) in mix.rotations[..keys.rows].iter_mut().enumerate() {
        let weights = sample.weights(simd, row, sample.weight);
        sum.store(sum.load(simd).accumulate(cursor.rotations(simd, keys, row), weights));
        total.store(total.load(simd) + weights);
    }
    let below = pose.values();
    sample.visit_values(cursor, rig, |index, value| {
        mix.values[index] += sample.weight * (value - below[index])
    });
}

#[simd]
pub(crate) fn finish_mix<S: Simd>(simd: S, mix: &Mix, pose: &mut Pose) {
    for (out, (sum, total)) in pose.rotations.iter_mut().zip(&mix.rotations) {
        let left = (-total.load(simd) + 1.0).max(0.0);
        out.store(sum.load(simd).accumulate(out.load(simd), left).normalize());
    }
    for (out, change) in pose.values_mut().iter_mut().zip(&mix.values) {
        *out += change;
    }
}

/// Moves `rotations` towards `other` by `share`.
#[simd]
pub(crate) fn blend<S: Simd>(
    simd: S,
    rotations: &mut [QuatLanes],
    other: &[QuatLanes],
    share: f32,
) {
    let share = f32x8::splat(simd, share);
    for (out, other) in rotations.iter_mut().zip(other) {
        out.store(
            (out.load(simd) * (-share + 1.0)).accumulate(other.load(simd), share).normalize(),
        );
    }
}

/// Passes the rotation of each bone that the model lacks on to the bones below it.
pub(crate) fn inherit(heirs: &[(usize, usize)], pose: &mut Pose) {
    for &(missing, heir) in heirs {
        pose.set_rotation(heir, pose.rotation(missing) * pose.rotation(heir));
    }
}
