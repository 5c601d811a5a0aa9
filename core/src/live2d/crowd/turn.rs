//! What the detail schedule gives an avatar to do in a frame.
//!
//! Between its keys it is the parameters that are interpolated, and not the vertices. That takes no
//! second copy of those, and keeps shapes, opacities and order in step with one another.

use glam::{Vec2, Vec3A};

use super::{
    AvatarMut, Stage, Timing,
    stages::{Runner, Scratch},
    state::{AvatarRow, AvatarRun},
};
use crate::{
    Detail, SimdLevel,
    crowd::{Presence, Turn},
    live2d::{Instance, Model},
};

/// What all avatars of a crowd share.
#[derive(Clone, Default)]
pub(super) struct Environment {
    pub(super) simd: SimdLevel,
    pub(super) timing: Timing,
    pub(super) detail: Option<Detail>,
}

impl Environment {
    pub(super) fn begin_frame(&mut self) -> &Self {
        self.detail.iter_mut().for_each(Detail::begin_frame);
        self
    }

    #[inline]
    pub(super) fn avatar<'a>(
        &self,
        model: &'a Model,
        row: AvatarRow<'a>,
        scratch: &'a mut Scratch,
    ) -> AvatarMut<'a> {
        let runner = Runner { rig: model.rig(), simd: self.simd, timing: self.timing, scratch };
        AvatarMut { model, row, runner }
    }

    pub(super) fn for_each(
        &self,
        model: &Model,
        rows: AvatarRun,
        scratch: &mut Scratch,
        work: &mut dyn FnMut(&mut AvatarMut),
    ) {
        scratch.fit(model.rig());
        for row in rows {
            work(&mut self.avatar(model, row, scratch));
        }
    }
}

impl AvatarMut<'_> {
    /// A whole frame. Without `detail`, it has everything.
    pub(super) fn take_turn(&mut self, detail: Option<&Detail>, dt: f32) {
        let share = match self.animate_turn(detail, dt) {
            Turn::Sleep | Turn::Wait => return,
            Turn::Blend(share) => Some(share),
            Turn::Simulate(key) => key.blend,
        };
        if self.row.state.stages.contains(Stage::Deform) {
            self.runner.deform(&mut self.row, share);
        }
    }

    /// The half of that which makes the parameters.
    pub(super) fn animate_turn(&mut self, detail: Option<&Detail>, dt: f32) -> Turn {
        let (model, row) = (self.model, &mut self.row);
        let turn = row
            .state
            .pace
            .next(detail, dt, row.state.is_shown, || presence(model, &row.instance[0]));
        let is_asleep = matches!(turn, Turn::Sleep);
        if is_asleep != std::mem::replace(&mut row.state.is_asleep, is_asleep) {
            row.write_visibility();
        }
        let key = if let Turn::Simulate(key) = &turn { Some(key) } else { None };
        self.runner.animate(row, dt, key);
        if key.is_some_and(|key| key.blend.is_some()) {
            row.key.copy_from_slice(row.live);
        }
        turn
    }
}

/// The scene is the plane z = 0 of the world.
fn presence(model: &Model, instance: &Instance) -> Presence {
    let rest = model.rest();
    let [width, height] = [instance.x_axis, instance.y_axis].map(|axis| Vec2::from(axis).length());
    let [x, y] = instance.to_scene(rest.range.center());
    Presence {
        center: Vec3A::new(x, y, 0.0),
        radius: (Vec2::from(rest.range.size()) * Vec2::new(width, height)).length() / 2.0,
        size: (rest.stature * Vec2::new(width, height)).max_element(),
    }
}
