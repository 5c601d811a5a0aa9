"""`live2d.v2cpp` of live2d-py 0.8."""
# mypy: disable-error-code="override"

from . import _library
from ._constants import LogLevels as Live2DLogLevels
from ._library import *
from ._player import Callback
from .v2 import HitArea, MotionGroup, MotionPriority, Parameter, StandardParams
from .v2._base import Cubism2Base

__all__ = ["HitArea", "LAppModel", "Live2DLogLevels", "MotionGroup", "MotionPriority", "Parameter"]
__all__ += ["LIVE2D_VARIANT", "LIVE2D_VERSION", "StandardParams"]
__all__ += _library.__all__

LIVE2D_VARIANT, LIVE2D_VERSION = "v2cpp", 2


class LAppModel(Cubism2Base):
    """One avatar that takes its time from the clock."""

    def StartMotion(
        self,
        group: str,
        no: int,
        priority: int = MotionPriority.FORCE,
        onStartMotionHandler: Callback = None,
        onFinishMotionHandler: Callback = None,
    ) -> None:
        super().StartMotion(group, no, priority, onStartMotionHandler, onFinishMotionHandler)

    def StartRandomMotion(
        self,
        group: str | None = "",
        priority: int = MotionPriority.FORCE,
        onStartMotionHandler: Callback = None,
        onFinishMotionHandler: Callback = None,
    ) -> None:
        super().StartRandomMotion(group, priority, onStartMotionHandler, onFinishMotionHandler)

    def GetCanvasWidth(self) -> float:
        """In the editor's pixels."""
        return self.GetCanvasSizePixel()[0]

    def GetCanvasHeight(self) -> float:
        """In the editor's pixels."""
        return self.GetCanvasSizePixel()[1]
