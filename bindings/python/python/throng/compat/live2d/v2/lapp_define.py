"""The usual names in the settings of Cubism 2."""

from .._constants import MotionPriority

__all__ = ["HitArea", "MotionGroup", "MotionPriority"]


class MotionGroup:
    """Usual names of motion groups."""

    IDLE, TAP_BODY, FLICK_HEAD = "idle", "tap_body", "flick_head"
    PINCH_IN, PINCH_OUT, SHAKE = "pinch_in", "pinch_out", "shake"


class HitArea:
    """Usual names of hit areas."""

    HEAD, BODY = "head", "body"
