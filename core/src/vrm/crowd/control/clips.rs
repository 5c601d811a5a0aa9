//! Playing clips.

use super::AvatarMut;
use crate::{
    Error,
    vrm::{Clip, Play, Playback},
};

impl AvatarMut<'_> {
    /// Plays a clip in place of what its layer played. The next update shows it `dt` after its start.
    ///
    /// What the clip does not move keeps the value of the layers below it, and last the host's.
    ///
    /// # Errors
    /// If the clip is another model's own, or an option is out of range.
    pub fn play(&mut self, clip: &Clip, play: Play) -> Result<(), Error> {
        play.check()?;
        if clip.owner().is_some_and(|owner| owner != self.model.id()) {
            return Err(Error::ForeignId("clip"));
        }
        self.row.state.layers.play(clip, &play, self.model.rig());
        Ok(())
    }

    /// Drops all clips at once.
    pub fn stop(&mut self) {
        self.row.state.layers.clear();
    }

    /// Fades out whatever a layer plays, over that many seconds.
    ///
    /// # Errors
    /// If the time is negative or not finite.
    pub fn stop_layer(&mut self, layer: u8, fade: f32) -> Result<(), Error> {
        Error::check_not_negative("fade", fade)?;
        self.row.state.layers.fade_out(layer, fade);
        Ok(())
    }

    /// Moves a layer's clip to a time in seconds, with no event and no root motion.
    ///
    /// # Errors
    /// If the layer plays nothing, or the time is not finite.
    pub fn seek(&mut self, layer: u8, time: f32) -> Result<(), Error> {
        Error::check_finite("time", &[time])?;
        self.current(layer).map(|playback| playback.seek(time))
    }

    /// Sets the [speed](Play::speed) of a layer's clip.
    ///
    /// # Errors
    /// If the layer plays nothing, or the speed is not finite.
    pub fn set_speed(&mut self, layer: u8, speed: f32) -> Result<(), Error> {
        Error::check_finite("speed", &[speed])?;
        self.current(layer).map(|playback| playback.speed = speed)
    }

    /// Sets the [weight](Play::weight) of a layer's clip.
    ///
    /// # Errors
    /// If the layer plays nothing, or the weight is not from 0 to 1.
    pub fn set_weight(&mut self, layer: u8, weight: f32) -> Result<(), Error> {
        Error::check_share("weight", weight)?;
        self.current(layer).map(|playback| playback.weight = weight)
    }

    fn current(&mut self, layer: u8) -> Result<&mut Playback, Error> {
        self.row.state.layers.current_mut(layer).ok_or(Error::IdleLayer(layer))
    }
}
