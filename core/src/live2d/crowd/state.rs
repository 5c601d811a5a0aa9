//! What a crowd stores for each avatar.

use fastrand::Rng;

use super::{
    colors::ColorOverrides, events::Events, expressions::Expressions, lapse::Lapse,
    motions::Motions, stages::Stages,
};
use crate::{
    audio::AudioCursor,
    crowd::{Column, Pace, arena},
    lanes::Lanes,
    live2d::{
        Appearance, Instance, Model, Placement,
        kernels::{
            chains::{Clock, Particles},
            deform::Status,
            effects::{Blink, Gaze},
            lerp,
            pendulum::PendulumState,
        },
        rig::Rig,
    },
};

arena! {
    /// The avatars of one model.
    struct Avatars, AvatarRun, AvatarRow {
        state: State,
        /// What each frame's parameters start from. Only motions and the host change them.
        saved: [f32],
        live: [f32],
        /// With a fixed step, the parameters after the last step but one, then after the last.
        stepped: [f32],
        /// The parameters that the outputs are on their way to, between two simulations.
        key: [f32],
        /// Whether any wait to be drained. It spares the host a walk through all states.
        has_events: [bool],
        part_opacities: [f32],
        particles: [Particles],
        tilts: [Lanes],
        bends: [[f32; 2]],
        /// The parameters at the last step of physics.
        physics_inputs: [f32],
        pendulums: [PendulumState],
        instance: [Instance],
        vertices: [Lanes],
        drawables: [Appearance],
        offscreens: [Appearance],
        part_orders: [f32],
        order: [u32],
        shown: [f32],
        statuses: [Status],
        needs: [u64],
    }
}

#[derive(Clone)]
pub(crate) struct State {
    pub(super) pace: Pace,
    pub(super) is_shown: bool,
    pub(super) is_asleep: bool,
    /// The steps in which only its clocks have run.
    pub(super) skipped: Lapse,
    /// How much of what physics gives is shown, from 0 to 1.
    pub(super) swing: f32,
    pub(super) placement: Placement,
    pub(super) user_data: u64,
    pub(super) opacity: f32,
    pub(super) stages: Stages,
    pub(super) random: Rng,
    pub(super) motions: Motions,
    pub(super) events: Events,
    pub(super) expressions: Expressions,
    pub(super) blink: Blink,
    pub(super) gaze: Gaze,
    pub(super) breath_seconds: f64,
    pub(super) physics_clock: Clock,
    pub(super) wind: [f32; 2],
    pub(super) has_posed: bool,
    /// Its outputs are still the model's rest, which another SIMD level may have rounded.
    pub(super) shows_rest: bool,
    pub(super) voice: Voice,
    /// Parameters and their values.
    pub(super) holds: Vec<(u32, f32)>,
    pub(super) colors: ColorOverrides,
    /// With a fixed step, the time that no step has covered yet.
    pub(super) unstepped: Option<f64>,
}

impl State {
    pub(super) fn new(placement: Placement, serial: u32) -> Self {
        Self {
            pace: Pace::new(serial),
            is_shown: true,
            is_asleep: false,
            skipped: Lapse::default(),
            swing: 1.0,
            placement,
            user_data: 0,
            opacity: 1.0,
            stages: Stages::ALL,
            random: Rng::with_seed(0),
            motions: Motions::default(),
            events: Events::default(),
            expressions: Expressions::default(),
            blink: Blink::default(),
            gaze: Gaze::default(),
            breath_seconds: 0.0,
            physics_clock: Clock::default(),
            wind: [0.0; 2],
            has_posed: false,
            shows_rest: true,
            voice: Voice::Silent,
            holds: Vec::new(),
            colors: ColorOverrides::default(),
            unstepped: None,
        }
    }
}

#[derive(Clone)]
pub(super) enum Voice {
    Silent,
    Level(f32),
    Recording { cursor: AudioCursor, gain: f32 },
}

impl Voice {
    pub(super) fn advance(&mut self, dt: f32) -> Option<f32> {
        let level = match self {
            Self::Silent => None,
            Self::Level(level) => Some(*level),
            Self::Recording { cursor, gain } => cursor.advance(dt).map(|level| level * *gain),
        };
        if level.is_none() {
            *self = Self::Silent;
        }
        level
    }
}

impl Avatars {
    pub(super) fn new(model: &Model) -> Self {
        let (physics, rest) = (&model.rig().physics, model.rest());
        let parameters = rest.parameters.len();
        Self {
            state: Vec::new(),
            saved: Column::new(parameters),
            live: Column::new(parameters),
            stepped: Column::new(2 * parameters),
            key: Column::new(parameters),
            has_events: Column::new(1),
            part_opacities: Column::new(rest.part_opacities.len()),
            particles: Column::new(physics.chains.rows.len()),
            tilts: Column::new(physics.chains.packs.len()),
            bends: Column::new(physics.chains.outputs.len()),
            physics_inputs: Column::new(parameters),
            pendulums: Column::new(physics.pendulums.len()),
            instance: Column::new(1),
            vertices: Column::new(rest.vertices.len()),
            drawables: Column::new(rest.drawables.len()),
            offscreens: Column::new(rest.offscreens.len()),
            part_orders: Column::new(rest.part_orders.len()),
            order: Column::new(rest.order.len()),
            shown: Column::new(rest.shown.len()),
            statuses: Column::new(rest.statuses.len()),
            needs: Column::new(rest.needs.len()),
        }
    }
}

impl AvatarRow<'_> {
    /// Fills a new row.
    pub(super) fn start_at_rest(&mut self, model: &Model, serial: u32) {
        let rest = model.rest();
        self.saved.copy_from_slice(&rest.parameters);
        self.live.copy_from_slice(&rest.parameters);
        self.physics_inputs.copy_from_slice(&rest.parameters);
        self.part_opacities.copy_from_slice(&rest.part_opacities);
        self.vertices.copy_from_slice(&rest.vertices);
        self.drawables.copy_from_slice(&rest.drawables);
        self.offscreens.copy_from_slice(&rest.offscreens);
        self.part_orders.copy_from_slice(&rest.part_orders);
        self.order.copy_from_slice(&rest.order);
        self.shown.copy_from_slice(&rest.shown);
        self.statuses.copy_from_slice(&rest.statuses);
        self.needs.copy_from_slice(&rest.needs);

        let instance = &mut self.instance[0];
        (instance.bounds, instance.serial) = (rest.bounds, serial);
        (instance.opacity, instance.visible) = (1.0, 1);
        self.state.placement.write_to(instance);
    }

    pub(super) fn restore_parameters(&mut self, rig: &Rig) {
        let restored = ..rig.parameters.restored();
        self.live[restored].copy_from_slice(&self.saved[restored]);
    }

    /// Keeps the live parameters as those of the latest fixed step, which lies that many `steps`
    /// after the one that was kept before. The last but one is taken to lie on the line between.
    pub(super) fn note_step(&mut self, steps: f32) {
        let (previous, latest) = self.stepped.split_at_mut(self.live.len());
        for index in 0..previous.len() {
            previous[index] = lerp(self.live[index], latest[index], steps.recip());
        }
        latest.copy_from_slice(self.live);
    }

    pub(super) fn finish_motions(&mut self) {
        self.state.motions.finish();
        if !self.state.events.is_empty() {
            self.has_events[0] = true;
        }
    }

    pub(super) fn reset_physics(&mut self) {
        self.state.physics_clock = Clock::default();
        self.pendulums.fill(PendulumState::default());
    }

    pub(super) fn write_visibility(&mut self) {
        self.instance[0].visible = (self.state.is_shown && !self.state.is_asleep).into();
    }

    pub(super) fn write_opacity(&mut self) {
        self.instance[0].opacity = self.state.opacity * self.state.motions.fade_of_avatar();
    }
}
