//! Expressions, morph targets, colours and the gaze.

use super::AvatarMut;
use crate::{
    Audio, Error,
    lanes::Lanes,
    vrm::{ExpressionId, Gaze, MaterialColor, MorphId},
};

impl AvatarMut<'_> {
    /// Sets an expression's weight, clamped to 0..1.
    ///
    /// # Errors
    /// If the id is of another model, or the weight is not finite.
    #[inline]
    pub fn set_expression(&mut self, expression: ExpressionId, weight: f32) -> Result<(), Error> {
        Error::check_finite("weight", &[weight])?;
        let index = expression.index_in(self.model.id())?;
        self.values()[index] = weight.clamp(0.0, 1.0);
        Ok(())
    }

    /// Sets every expression's weight to 0.
    pub fn reset_expressions(&mut self) {
        self.row.values[..self.model.rig().values.expression_rows()].fill(Lanes::default());
    }

    /// Sets a morph target's weight, as a face tracker does. Expressions add to it.
    ///
    /// # Errors
    /// If the id is of another model, or the weight is not finite.
    #[inline]
    pub fn set_morph(&mut self, morph: MorphId, weight: f32) -> Result<(), Error> {
        Error::check_finite("weight", &[weight])?;
        let index = self.model.rig().values.morphs().start + morph.index_in(self.model.id())?;
        self.values()[index] = weight;
        Ok(())
    }

    /// Sets a linear colour of a [per-avatar](crate::vrm::Material::per_avatar) material. Expressions
    /// start from it. Only the base colour uses the alpha.
    ///
    /// # Errors
    /// If there is no such material, or the colour is not finite.
    pub fn set_material_color(
        &mut self,
        material: usize,
        which: MaterialColor,
        color: [f32; 4],
    ) -> Result<(), Error> {
        Error::check_finite("colour", &color)?;
        let row = self
            .model
            .per_avatar_materials()
            .binary_search(&material)
            .map_err(|_| Error::Missing("per-avatar material"))?;
        *self.row.base_materials[row].color_mut(which) = color;
        Ok(())
    }

    /// Sets where it looks. On a model with no look-at, that does nothing.
    ///
    /// # Errors
    /// If a number is not finite.
    #[inline]
    pub fn set_gaze(&mut self, gaze: Gaze) -> Result<(), Error> {
        gaze.check()?;
        self.row.state.gaze = gaze;
        Ok(())
    }

    /// Seeds its blinking. Avatars with one seed blink together; the first seed is 0.
    pub fn set_seed(&mut self, seed: u64) {
        self.row.state.extras_mut().life.set_seed(seed);
    }

    /// Makes it blink by itself, every two to six seconds. The greater of that and the `blink`
    /// expression's own weight shows. A model without that expression does not blink.
    pub fn set_auto_blink(&mut self, on: bool) {
        let blink = self.model.rig().face.expression("blink").filter(|_| on);
        self.row.state.extras_mut().life.set_blink(blink);
    }

    /// Opens its mouth to a recording, from the start and in place of any earlier one.
    ///
    /// In each update, `aa` is at least `gain` times the root mean square of the samples that `dt`
    /// covers, over the recording's peak. A gain of 3 suits speech. For a live voice, set `aa` itself.
    ///
    /// # Errors
    /// If the model has no `aa`, or the gain is negative or not finite.
    pub fn speak(&mut self, audio: &Audio, gain: f32) -> Result<(), Error> {
        Error::check_not_negative("gain", gain)?;
        let mouth =
            self.model.rig().face.expression("aa").ok_or(Error::Missing("mouth expression"))?;
        self.row.state.extras_mut().life.speak(audio, gain, mouth);
        Ok(())
    }

    /// Ends any [speech](Self::speak).
    pub fn stop_speaking(&mut self) {
        if let Some(extras) = &mut self.row.state.extras {
            extras.life.stop_speaking();
        }
    }
}
