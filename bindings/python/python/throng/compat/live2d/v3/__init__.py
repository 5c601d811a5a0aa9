"""`live2d.v3` of live2d-py 0.8."""

from .. import _library
from .._constants import LogLevels as Live2DLogLevels
from .._constants import MotionPriority
from .._library import *
from ._model import Model
from .lapp_model import LAppModel
from .params import Parameter, StandardParams

__all__ = ["HitArea", "LAppModel", "Live2DLogLevels", "Model", "MotionGroup", "MotionPriority", "Parameter"]
__all__ += ["LIVE2D_VARIANT", "LIVE2D_VERSION", "StandardParams"]
__all__ += _library.__all__

LIVE2D_VARIANT, LIVE2D_VERSION = "v3", 3


class MotionGroup:
    """Usual names of motion groups."""

    IDLE, TAP_HEAD = "Idle", "TapHead"


class HitArea:
    """As in live2d-py, the name is that of the motion group."""

    HEAD = MotionGroup.TAP_HEAD
