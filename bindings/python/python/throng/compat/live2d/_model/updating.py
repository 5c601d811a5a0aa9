"""A frame, whole or stage by stage."""

import time

from .base import Base, are_finite

_FIRST_STEP, _LONGEST_STEP = 0.016, 0.1


def _step(seconds: float) -> float:
    """A clock that is set back gives a negative step."""
    return max(seconds, 0.0) if are_finite("a time step", seconds) else 0.0


class Updating(Base):
    def Update(self, deltaSecs: float = -1.0) -> None:
        """Runs all stages, and then the callbacks.

        With no step it takes the time since the last such call, and at most 0.1 s.
        """
        loaded = self._throng
        loaded.avatar.set_stage_enabled("blink", bool(self.autoBlink))
        loaded.avatar.set_stage_enabled("breath", bool(self.autoBreath))
        loaded.avatar.crowd.animate(min(self._throng_elapsed(), _LONGEST_STEP) if deltaSecs < 0 else _step(deltaSecs))
        loaded.player.report()

    def _throng_elapsed(self) -> float:
        last, self._throng_last_update = self._throng_last_update, (now := time.time())
        return _FIRST_STEP if last is None else max(now - last, 0.0)

    def UpdateMotion(self, deltaSecs: float) -> bool:
        """Applies the motions to the parameters as they are, and saves nothing. False if none plays."""
        avatar, player = self._throng.avatar, self._throng.player
        is_playing = player.is_playing()
        if is_playing:
            # The stage starts from the saved values and replaces them, so they are put aside.
            live = avatar.parameters()
            avatar.restore_parameters()
            saved = avatar.parameters()
            avatar.crowd.set_live_parameters([avatar], live[None])
            avatar.save_parameters()
            avatar.run_stage("motion", _step(deltaSecs))
            moved = avatar.parameters()
            avatar.crowd.set_live_parameters([avatar], saved[None])
            avatar.save_parameters()
            avatar.crowd.set_live_parameters([avatar], moved[None])
        player.report()
        return is_playing

    def UpdateBlink(self, deltaSecs: float) -> None:
        """Blinks, even if automatic blinking is off."""
        self._throng.avatar.run_stage("blink", _step(deltaSecs))

    def UpdateExpression(self, deltaSecs: float) -> None:
        """Applies the expressions."""
        self._throng.avatar.run_stage("expression", _step(deltaSecs))

    def UpdateDrag(self, deltaSecs: float) -> None:
        """Turns towards the point of `Drag`."""
        self._throng.avatar.run_stage("gaze", _step(deltaSecs))

    def UpdateBreath(self, deltaSecs: float) -> None:
        """Breathes, even if automatic breathing is off."""
        self._throng.avatar.run_stage("breath", _step(deltaSecs))

    def UpdatePhysics(self, deltaSecs: float) -> None:
        """Swings hair and clothes."""
        self._throng.avatar.run_stage("physics", _step(deltaSecs))

    def UpdatePose(self, deltaSecs: float) -> None:
        """Fades between the parts of each pose group."""
        self._throng.avatar.run_stage("pose", _step(deltaSecs))

    def ResetPose(self) -> None:
        """Shows the first part of each pose group, at once."""
        self._throng.avatar.reset_pose()

    def SetAutoBlink(self, on: bool) -> None:
        """Whether `Update` blinks while no motion plays. It does at first."""
        self.autoBlink = on

    def SetAutoBreath(self, on: bool) -> None:
        """Whether `Update` breathes and sways. It does at first."""
        self.autoBreath = on
