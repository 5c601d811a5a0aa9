//! From one avatar's parameters to its rows of the batch.

use std::mem::take;

use super::{Stage, stages::Runner, state::AvatarRow};
use crate::live2d::kernels::{
    deform::{Causes, Outputs, approach, deform},
    room,
};

impl Runner<'_> {
    pub(super) fn deform_if_enabled(&mut self, avatar: &mut AvatarRow) {
        if avatar.state.stages.contains(Stage::Deform) {
            self.deform(avatar, None);
        }
    }

    /// With a `share`, the outputs go only so far, from what they show towards the last key.
    pub(super) fn deform(&mut self, avatar: &mut AvatarRow, share: Option<f32>) {
        let geometry = &self.rig.geometry;
        let (parameters, part_opacities) = match share {
            None => (&*avatar.live, &*avatar.part_opacities),
            Some(share) => {
                let between = room(&mut self.scratch.values, avatar.shown.len());
                let (parameters, part_opacities) = between.split_at_mut(avatar.key.len());
                parameters.copy_from_slice(avatar.key);
                part_opacities.copy_from_slice(avatar.part_opacities);
                approach(geometry, avatar.shown, share, between);
                between.split_at(avatar.key.len())
            }
        };
        let repaint = avatar.state.colors.take_removed() | take(&mut avatar.state.shows_rest);
        let outputs = &mut Outputs {
            vertices: avatar.vertices,
            drawables: avatar.drawables,
            offscreens: avatar.offscreens,
            part_orders: avatar.part_orders,
            order: avatar.order,
            bounds: &mut avatar.instance[0].bounds,
            shown: avatar.shown,
            statuses: avatar.statuses,
            needs: avatar.needs,
        };
        let causes = Causes { parameters, part_opacities, repaint };
        deform(self.simd, geometry, causes, outputs, &mut self.scratch.deform);
        avatar.state.colors.apply(avatar.drawables, avatar.offscreens);
    }
}
