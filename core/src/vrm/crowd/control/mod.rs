//! Setting one avatar's inputs.

mod clips;
mod face;
mod pose;
mod springs;

use super::state::AvatarRow;
use crate::{
    Error, SimdLevel,
    vrm::{Model, Placement},
};

/// One avatar's inputs. Each holds until it is set again, and shows in the next update; or, at a
/// low [detail](crate::Detail), once the avatar's turn has come.
///
/// A call that fails changes nothing.
pub struct AvatarMut<'a> {
    model: &'a Model,
    pub(super) row: AvatarRow<'a>,
    simd: SimdLevel,
}

impl<'a> AvatarMut<'a> {
    #[inline]
    pub(super) fn new(model: &'a Model, row: AvatarRow<'a>, simd: SimdLevel) -> Self {
        Self { model, row, simd }
    }

    #[inline]
    fn values(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(self.row.values)
    }

    /// Its model.
    #[inline]
    #[must_use]
    pub fn model(&self) -> &'a Model {
        self.model
    }

    /// The host's own number for it, 0 at first.
    #[inline]
    #[must_use]
    pub fn user_data(&self) -> u64 {
        self.row.state.user_data
    }

    /// Sets the host's own number for it, such as an index into the host's arrays.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.row.state.user_data = user_data;
    }

    /// Its placement as it was last set, plus any root motion since.
    #[must_use]
    pub fn placement(&self) -> Placement {
        self.row.state.placement
    }

    /// Moves it. Its springs feel that; see [`teleport`](Self::teleport).
    ///
    /// # Errors
    /// If the placement is not finite, or its rotation is 0.
    #[inline]
    pub fn set_placement(&mut self, placement: Placement) -> Result<(), Error> {
        placement.check()?;
        self.row.state.placement = placement.normalized();
        Ok(())
    }

    /// Tells renderers whether to draw it. With [detail](crate::vrm::Crowd::enable_detail) on, a hidden
    /// avatar sleeps unless it has an importance of its own.
    pub fn set_visible(&mut self, visible: bool) {
        self.row.instance[0].is_shown = visible.into();
    }

    /// Sets the height in pixels that it counts as, while [detail](crate::vrm::Crowd::enable_detail) is
    /// on. At 0 it sleeps, and at infinity it loses nothing, even to a budget. With `None`, as at
    /// first, the viewpoints decide.
    ///
    /// # Errors
    /// If it is negative or NaN.
    #[inline]
    pub fn set_importance(&mut self, importance: Option<f32>) -> Result<(), Error> {
        self.row.state.pace.set_importance(importance)
    }

    /// Sets the linear colour and the alpha that renderers multiply it by.
    ///
    /// # Errors
    /// If they are not finite.
    pub fn set_tint(&mut self, tint: [f32; 4]) -> Result<(), Error> {
        Error::check_finite("tint", &tint)?;
        self.row.instance[0].tint = tint;
        Ok(())
    }
}

impl std::fmt::Debug for AvatarMut<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "AvatarMut(of {:?})", self.model)
    }
}
