//! Cubism 3 physics: chains of particles that parameters shake, and whose bends move other
//! parameters. Eight chains go side by side. Gravity points to +y.

use std::f32::consts::TAU;

use fearless_simd::{dispatch, f32x8, prelude::*};
use fearless_simd_macros::simd;

use super::{Values, lerp, room};
use crate::{
    SimdLevel,
    lanes::{Lanes, TINY, atan2, sin_cos},
    live2d::rig::physics::{Chains, Output, Pack, Row},
};

/// The state of one [`Row`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Particles {
    position: [Lanes; 2],
    velocity: [Lanes; 2],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    /// Time that no step has covered yet.
    leftover: f32,
    started: bool,
    stepped: bool,
}

/// One avatar's state. With the default clock, the rest need hold nothing yet.
pub(crate) struct ChainState<'a> {
    pub(crate) clock: &'a mut Clock,
    pub(crate) particles: &'a mut [Particles],
    /// The direction of gravity at the last step, in radians, for each pack.
    pub(crate) tilts: &'a mut [Lanes],
    /// The bend of each output at the last two steps.
    pub(crate) bends: &'a mut [[f32; 2]],
    /// The parameters at the time of the last step.
    pub(crate) inputs: &'a mut [f32],
    pub(crate) wind: [f32; 2],
}

#[derive(Default)]
pub(crate) struct ChainSpace {
    values: Vec<f32>,
    bends: Vec<Lanes>,
}

impl ChainSpace {
    pub(crate) fn fit(&mut self, chains: &Chains, parameters: usize) {
        room(&mut self.values, parameters);
        room(&mut self.bends, chains.rows.len());
    }
}

/// Takes the steps that `dt` completes, and writes the outputs as of one step ago.
pub(crate) fn update(
    level: SimdLevel,
    chains: &Chains,
    dt: f32,
    mut state: ChainState,
    parameters: &mut Values,
    space: &mut ChainSpace,
) {
    if !state.clock.started {
        state.hang_at_rest(chains, parameters.values);
    }
    let step = chains.step.unwrap_or(dt).max(f32::MIN_POSITIVE);
    let backlog = state.clock.leftover + dt;
    let mut leftover = if backlog > Chains::LONGEST_BACKLOG { 0.0 } else { backlog };
    let values = room(&mut space.values, state.inputs.len());
    let bends = room(&mut space.bends, chains.rows.len());
    while leftover >= step {
        let share = step / leftover;
        for ((input, value), &live) in
            state.inputs.iter_mut().zip(&mut *values).zip(&*parameters.values)
        {
            *input = *input * (1.0 - share) + live * share;
            *value = *input;
        }
        let values = &mut Values { values, ranges: parameters.ranges };
        dispatch!(level.level(), simd => step_all(simd, chains, step, &mut state, values, bends));
        leftover -= step;
        state.clock.stepped = true;
    }
    state.clock.leftover = leftover;
    if state.clock.stepped {
        let share = leftover / step;
        for (output, &[previous, latest]) in chains.outputs.iter().zip(&*state.bends) {
            output.write(lerp(previous, latest, share), parameters);
        }
    }
}

impl ChainState<'_> {
    fn hang_at_rest(&mut self, chains: &Chains, parameters: &[f32]) {
        for pack in &chains.packs {
            let mut depth = Lanes::default();
            for (particles, row) in
                pack.rows.of_mut(self.particles).iter_mut().zip(pack.rows.of(&chains.rows))
            {
                depth.0.iter_mut().zip(row.radius.0).for_each(|(depth, radius)| *depth += radius);
                *particles =
                    Particles { position: [Lanes::default(), depth], ..Particles::default() };
            }
        }
        self.tilts.fill(Lanes::default());
        self.bends.fill([0.0; 2]);
        self.inputs.copy_from_slice(parameters);
        self.clock.started = true;
    }
}

impl Output {
    #[inline(always)]
    fn write(&self, bend: f32, parameters: &mut Values) {
        parameters.blend_in_range(self.parameter, bend * self.scale, self.weight);
    }
}

#[simd]
fn step_all<S: Simd>(
    simd: S,
    chains: &Chains,
    step: f32,
    state: &mut ChainState,
    parameters: &mut Values,
    bends: &mut [Lanes],
) {
    for (pack, tilt) in chains.packs.iter().zip(&mut *state.tilts) {
        let mut swing =
            Swing::new(simd, pack, gather(chains, pack, parameters), tilt, step, state.wind);
        for row in pack.rows.range() {
            bends[row].store(swing.descend(&chains.rows[row], &mut state.particles[row]));
        }
        for (output, history) in
            pack.outputs.of(&chains.outputs).iter().zip(pack.outputs.of_mut(state.bends))
        {
            *history = [history[1], bends[output.row as usize].0[usize::from(output.lane)]];
            output.write(history[1], parameters);
        }
    }
}

/// Sums the inputs of a pack's chains into x, y and an angle in degrees.
#[inline(always)]
fn gather(chains: &Chains, pack: &Pack, parameters: &Values) -> [Lanes; 3] {
    let mut sums = [Lanes::default(); 3];
    for input in pack.inputs.of(&chains.inputs) {
        let distance =
            (parameters.get(input.parameter) - input.middle).max(-input.reach).min(input.reach);
        let gain = input.gains[usize::from(distance > 0.0)];
        sums[input.quantity as usize].0[usize::from(input.lane)] += input.offset + distance * gain;
    }
    sums
}

type Vector<S> = [f32x8<S>; 2];

/// One step of a pack, on its way from the roots to the tips.
struct Swing<S: Simd> {
    /// Where the particles above are now, and the links that lead to them.
    parent: Vector<S>,
    parent_link: Vector<S>,
    gravity: Vector<S>,
    wind: [f32; 2],
    /// The sine and cosine of the angle by which links follow a turn of gravity.
    follow: (f32x8<S>, f32x8<S>),
    snap: f32x8<S>,
    /// The step's length in the frames of 1/30 s for which chains are tuned.
    frames: f32,
}

impl<S: Simd> Swing<S> {
    #[inline(always)]
    fn new(
        simd: S,
        pack: &Pack,
        [x, y, degrees]: [Lanes; 3],
        last_tilt: &mut Lanes,
        step: f32,
        wind: [f32; 2],
    ) -> Self {
        const FOLLOWED_SHARE: f32 = 0.2;
        let tilt = degrees.load(simd).to_radians();
        let turn = last_tilt.load(simd) - tilt;
        let turn = (turn * TAU.recip()).round_ties_even().mul_add(-TAU, turn);
        last_tilt.store(tilt);
        let (sin, cos) = sin_cos(tilt);
        Self {
            parent: skew([x.load(simd), y.load(simd)], (-sin, cos)),
            parent_link: [f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0)],
            gravity: [sin, cos],
            wind,
            follow: sin_cos(turn * FOLLOWED_SHARE),
            snap: pack.snap.load(simd),
            frames: 30.0 * step,
        }
    }

    /// Moves the next row, and gives the angle between each of its links and the one above.
    #[inline(always)]
    fn descend(&mut self, row: &Row, particles: &mut Particles) -> f32x8<S> {
        let simd = self.snap.token();
        let zero = f32x8::splat(simd, 0.0);
        let old = [particles.position[0].load(simd), particles.position[1].load(simd)];
        let delay = row.delay.load(simd) * self.frames;

        let mut reach = skew([old[0] - self.parent[0], old[1] - self.parent[1]], self.follow);
        for (axis, reach) in reach.iter_mut().enumerate() {
            let force = self.gravity[axis].mul_add(row.acceleration.load(simd), self.wind[axis]);
            *reach += force.mul_add(delay, particles.velocity[axis].load(simd)) * delay;
        }
        let stretch = row.radius.load(simd) / dot(reach, reach).max(TINY).sqrt();
        let mut new =
            [reach[0].mul_add(stretch, self.parent[0]), reach[1].mul_add(stretch, self.parent[1])];
        new[0] = new[0].abs().simd_lt(self.snap).select(zero, new[0]);

        // A delay of 0 leaves no velocity, and nor does an overflow, which would last for good.
        let mobility = row.mobility.load(simd) / delay;
        for axis in 0..2 {
            new[axis] = new[axis].is_finite().select(new[axis], old[axis]);
            let velocity = (new[axis] - old[axis]) * mobility;
            particles.velocity[axis].store(velocity.is_finite().select(velocity, zero));
            particles.position[axis].store(new[axis]);
        }

        let mut link = [new[0] - self.parent[0], new[1] - self.parent[1]];
        // Cubism takes a link of no length to point along x.
        link[0] = dot(link, link).simd_eq(0.0).select(zero + 1.0, link[0]);
        let above = std::mem::replace(&mut self.parent_link, link);
        self.parent = new;
        atan2(above[0] * link[1] - above[1] * link[0], dot(above, link))
    }
}

#[inline(always)]
fn dot<S: Simd>(a: Vector<S>, b: Vector<S>) -> f32x8<S> {
    a[0].mul_add(b[0], a[1] * b[1])
}

/// Cubism's rotation, which computes y from the x that it has just changed. Models are tuned to it.
#[inline(always)]
fn skew<S: Simd>([x, y]: Vector<S>, (sin, cos): (f32x8<S>, f32x8<S>)) -> Vector<S> {
    let x = x * cos - y * sin;
    [x, x * sin + y * cos]
}
