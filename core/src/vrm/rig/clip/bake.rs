//! Resamples tracks onto one timeline, densely enough that a plain lerp follows them.
//!
//! So one key search and one kernel serve steps, slerps and cubics, whatever each track's own times.

use glam::{Quat, Vec3};

use crate::{
    Fault,
    lanes::{LANES, QuatLanes},
    load::Budget,
    vrm::format::{Animation, Property, Track},
};

/// Between unit quaternions, which is half the angle in radians.
const ROTATION_TOLERANCE: f32 = 4e-5;
/// Of a value's size, or of 1 if it is smaller.
const VALUE_TOLERANCE: f32 = 5e-5;
const MOST_HALVINGS: u32 = 7;

/// Whole poses at times that never fall. Two keys at one time are a jump.
pub(crate) struct Keys {
    /// At least one.
    pub(crate) times: Vec<f32>,
    /// Each key's rows. A quaternion lies on the side of the one before it.
    pub(crate) rotations: Vec<QuatLanes>,
    pub(crate) values: Vec<f32>,
    pub(crate) rows: usize,
    pub(crate) width: usize,
}

#[derive(Clone, PartialEq)]
pub(super) struct Key {
    pub(super) rotations: Vec<Quat>,
    pub(super) values: Vec<f32>,
}

impl Keys {
    /// How far the point in three columns of the values gets from another.
    pub(super) fn furthest_from(&self, point: Vec3, first_column: usize) -> f32 {
        let keys = self.values.chunks_exact(self.width);
        keys.map(|key| Vec3::from_slice(&key[first_column..]).distance(point)).fold(0.0, f32::max)
    }

    /// Refuses animations that cannot fit, in a fraction of the time and memory that baking them
    /// takes. Their keys have that many `rows`, and follow the tracks that pass `is_followed`.
    pub(super) fn afford<'a>(
        animations: impl Iterator<Item = &'a Animation>,
        rows: usize,
        is_followed: impl Fn(&Track) -> bool,
        budget: &Budget,
    ) -> Result<(), Fault> {
        let mut bytes = 0_u64;
        for animation in animations {
            let tracks = || animation.tracks.iter().filter(|track| is_followed(track));
            let width = tracks().filter(|track| track.property != Property::Rotation).count();
            let key_bytes = (rows * size_of::<QuatLanes>() + width * size_of::<f32>()) as u64;
            let with = |keys: usize| bytes.saturating_add(key_bytes.saturating_mul(keys as u64));
            let knots = knots(animation);
            // This bounds the time that counting takes.
            budget.afford(with(knots.len()))?;
            bytes = with(least_keys(&knots, tracks()));
            budget.afford(bytes)?;
        }
        Ok(())
    }

    /// `sample` gives the key at a time, or just before it. It changes course only at the tracks' times.
    pub(super) fn bake(
        animation: &Animation,
        sample: impl Fn(f32, bool) -> Key,
        budget: &Budget,
    ) -> Result<Self, Fault> {
        let knots = knots(animation);
        let first = sample(0.0, false);
        let (rows, width) = (first.rotations.len().div_ceil(LANES), first.values.len());
        budget.spend::<QuatLanes>(rows.saturating_mul(knots.len()))?;
        budget.spend::<f32>(width.saturating_mul(knots.len()))?;
        let keys =
            Self { times: Vec::new(), rotations: Vec::new(), values: Vec::new(), rows, width };
        let mut baker = Baker { keys, last: first.clone(), sample, budget };
        baker.push(0.0, first);
        for &time in &knots[1..] {
            let (before, after) = ((baker.sample)(time, true), (baker.sample)(time, false));
            let jumps = !is_on_line(&before, &before, 0.0, &after);
            baker.advance(time, before, MOST_HALVINGS)?;
            if jumps {
                baker.push_extra(time, after)?;
            }
        }
        Ok(baker.keys)
    }

    pub(crate) fn duration(&self) -> f32 {
        self.times[self.times.len() - 1]
    }
}

/// The times of all keys, from 0 on.
fn knots(animation: &Animation) -> Vec<f32> {
    let times = animation.tracks.iter().flat_map(|track| &track.times);
    let mut knots: Vec<f32> = times.map(|time| time.max(0.0)).chain([0.0]).collect();
    // Each track is a sorted run, which the stable sort merges.
    knots.sort_by(f32::total_cmp);
    knots.dedup();
    knots
}

/// About how many keys [`Baker`] makes, judged by how much each track bends.
fn least_keys<'a>(knots: &[f32], tracks: impl Iterator<Item = &'a Track>) -> usize {
    let mut per_second = vec![0.0_f32; knots.len()];
    for track in tracks {
        let is_rotation = track.property == Property::Rotation;
        let tolerance = if is_rotation { ROTATION_TOLERANCE } else { VALUE_TOLERANCE };
        for (key, times) in track.times.windows(2).enumerate() {
            let lerps = track.lerps_after(key, tolerance);
            if lerps > 1.0 {
                let [first, end] =
                    [0, 1].map(|side| knots.partition_point(|&knot| knot < times[side]));
                let rate = lerps / (times[1] - times[0]);
                per_second[first..end].iter_mut().for_each(|most| *most = most.max(rate));
            }
        }
    }
    let keys = |(ends, rate): (&[f32], f32)| {
        let lerps = ((ends[1] - ends[0]) * rate).ceil() as usize;
        lerps.min(1 << MOST_HALVINGS).next_power_of_two()
    };
    1 + knots.windows(2).zip(per_second).map(keys).sum::<usize>()
}

struct Baker<'a, F> {
    keys: Keys,
    last: Key,
    sample: F,
    budget: &'a Budget,
}

impl<F: Fn(f32, bool) -> Key> Baker<'_, F> {
    /// Adds `key`, and before it as many as the way there needs.
    fn advance(&mut self, time: f32, key: Key, halvings: u32) -> Result<(), Fault> {
        let start = self.keys.duration();
        let middle = start.midpoint(time);
        // The error of a lerp along an arc or a cubic cannot vanish at both quarters.
        let fits = |share: f32| {
            is_on_line(
                &self.last,
                &key,
                share,
                &(self.sample)(start + (time - start) * share, false),
            )
        };
        if halvings == 0 || middle <= start || middle >= time || (fits(0.25) && fits(0.75)) {
            self.push(time, key);
            return Ok(());
        }
        self.spend_one_key()?;
        self.advance(middle, (self.sample)(middle, false), halvings - 1)?;
        self.advance(time, key, halvings - 1)
    }

    fn push_extra(&mut self, time: f32, key: Key) -> Result<(), Fault> {
        self.spend_one_key().map(|()| self.push(time, key))
    }

    fn spend_one_key(&self) -> Result<(), Fault> {
        self.budget.spend::<QuatLanes>(self.keys.rows)?;
        self.budget.spend::<f32>(self.keys.width)
    }

    fn push(&mut self, time: f32, mut key: Key) {
        for (rotation, last) in key.rotations.iter_mut().zip(&self.last.rotations) {
            *rotation = beside(*rotation, *last);
        }
        self.keys.times.push(time);
        self.keys.rotations.extend(key.rotations.chunks(LANES).map(|rotations| {
            let mut row = QuatLanes::default();
            rotations.iter().enumerate().for_each(|(lane, rotation)| row.set(lane, *rotation));
            row
        }));
        self.keys
            .values
            .extend(key.values.iter().map(|&value| if value.is_finite() { value } else { 0.0 }));
        self.last = key;
    }
}

fn beside(rotation: Quat, other: Quat) -> Quat {
    if rotation.dot(other) < 0.0 { -rotation } else { rotation }
}

/// Whether `key` is the lerp from `from` to `to` at `share`.
fn is_on_line(from: &Key, to: &Key, share: f32, key: &Key) -> bool {
    let mut rotations = from.rotations.iter().zip(&to.rotations).zip(&key.rotations);
    let mut values = from.values.iter().zip(&to.values).zip(&key.values);
    rotations.all(|((&from, &to), &rotation)| {
        (beside(from.lerp(to, share), rotation) - rotation).length() <= ROTATION_TOLERANCE
    }) && values.all(|((from, to), value)| {
        (from + (to - from) * share - value).abs() <= VALUE_TOLERANCE * value.abs().max(1.0)
    })
}
