"""`live2d.v2`, of live2d-py 0.8 and of 1.0."""

from typing import TYPE_CHECKING

from .. import _library
from .._constants import LogLevels
from .._library import *
from . import _internals
from .lapp_define import HitArea, MotionGroup, MotionPriority
from .lapp_model import LAppModel, Model
from .params import Parameter, StandardParams

__all__ = ["HitArea", "LAppModel", "Live2DLogLevels", "LogLevels", "Model", "MotionGroup", "MotionPriority"]
__all__ += ["LIVE2D_VARIANT", "LIVE2D_VERSION", "Parameter", "StandardParams"]
__all__ += _library.__all__

LIVE2D_VARIANT, LIVE2D_VERSION = "v2", 2
Live2DLogLevels = LogLevels

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        raise _internals.missing(__name__, name, _internals.OF_MODULE)
