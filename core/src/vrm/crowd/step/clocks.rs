//! What goes on in every frame, even for an avatar that sleeps.

use glam::Vec3A;

use crate::vrm::{crowd::state::AvatarRow, rig::Rig};

/// The clocks of blinking, speech and UV animation.
#[inline]
pub(super) fn advance_face(row: &mut AvatarRow<'_>, dt: f32) {
    row.instance[0].time += f64::from(dt);
    if let Some(extras) = &mut row.state.extras {
        extras.life.advance(dt);
    }
}

/// Gives the root motion that it added to the placement.
#[inline]
pub(super) fn advance_clips(rig: &Rig, row: &mut AvatarRow<'_>, dt: f64) -> Vec3A {
    let travel = row.state.layers.advance(dt, &mut row.news[0]);
    if travel == Vec3A::ZERO || !row.state.follows_humanoid {
        return Vec3A::ZERO;
    }
    let placement = &mut row.state.placement;
    let travel = placement.to_affine().matrix3 * rig.flip_vector(travel * rig.body.hips.y);
    let moved = Vec3A::from(placement.translation) + travel;
    if !moved.is_finite() {
        return Vec3A::ZERO;
    }
    placement.translation = moved.into();
    travel
}
