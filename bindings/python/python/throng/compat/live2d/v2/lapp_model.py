"""The pure-Python classes: `LAppModel` of release 0.8 and `Model` of 1.0. Mostly their keywords differ."""
# mypy: disable-error-code="override, assignment"

from typing import TYPE_CHECKING

from throng._types import StrPath

from .._constants import MotionPriority
from .._player import Callback
from . import _internals
from ._base import Cubism2Base


class _PurePython(Cubism2Base):
    _throng_is_pure_python = True

    def __init__(self) -> None:
        super().__init__()
        self.modelHomeDir = ""
        self.alpha = 1.0
        self.accelX = self.accelY = self.accelZ = 0.0
        self.initialized = self.updating = False

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            raise _internals.missing(type(self).__name__, name, _internals.OF_MODEL)

    def LoadModelJson(
        self, modelSettingPath: StrPath, version: str = "#version 120\n", *, create_renderer: bool = True
    ) -> None:
        super().LoadModelJson(modelSettingPath)
        self.modelHomeDir, self.initialized = self.GetModelHomeDir(), True

    def Resize(self, ww: int, wh: int) -> None:
        super().Resize(ww, wh)

    def GetCanvasSizePixel(self) -> tuple[int, int]:
        width, height = super().GetCanvasSizePixel()
        return round(width), round(height)

    def SetParameterValue(self, paramId: str, value: float, weight: float = 1.0) -> None:
        super().SetParameterValue(paramId, value, weight)

    def AddParameterValue(self, paramId: str, value: float, weight: float = 1.0) -> None:
        """Adds to a parameter for this frame. As in live2d-py, the next frame starts from the addend."""
        if self._throng_can_write(paramId, value, weight):
            present = self._throng.avatar.parameter(paramId)
            self._throng.avatar.set_parameter(paramId, value, weight=weight)
            self._throng_write(paramId, present + value * weight, add=False, save=False)

    @property
    def curMotionGroup(self) -> str:
        return (self._throng_loaded and self._throng_loaded.player.latest() or ("", -1))[0]

    @property
    def curMotionNo(self) -> int:
        return (self._throng_loaded and self._throng_loaded.player.latest() or ("", -1))[1]

    def HitTest(self, hitAreaName: str, testX: float, testY: float) -> str | None:
        return super().HitTest(hitAreaName, testX, testY)

    def HitPart(self, src_x: float, src_y: float, topOnly: bool = False) -> list[str]:
        return super().HitPart(src_x, src_y, topOnly)

    def SetPartMultiplyColor(self, part_index: int, r: float, g: float, b: float, a: float) -> None:
        super().SetPartMultiplyColor(part_index, r, g, b, a)

    def SetPartScreenColor(self, part_index: int, r: float, g: float, b: float, a: float) -> None:
        super().SetPartScreenColor(part_index, r, g, b, a)

    setPartScreenColor = SetPartScreenColor

    def GetPartMultiplyColor(self, part_index: int) -> list[float]:
        return super().GetPartMultiplyColor(part_index)

    def GetPartScreenColor(self, part_index: int) -> list[float]:
        return super().GetPartScreenColor(part_index)

    def StopAllMotions(self) -> None:
        """Also goes back to the first pose."""
        super().StopAllMotions()
        self.ResetPose()

    ClearMotions = StopAllMotions

    # The rest have no effect on the avatar, in live2d-py either.

    def isInitialized(self) -> bool:
        return self.initialized

    def setInitialized(self, value: bool) -> None:
        self.initialized = value

    def isUpdating(self) -> bool:
        return self.updating

    def setUpdating(self, value: bool) -> None:
        self.updating = value

    def getAlpha(self) -> float:
        return self.alpha

    def setAlpha(self, alpha: float) -> None:
        self.alpha = min(max(alpha, 0.0), 1.0)

    def setLipSync(self, value: bool) -> None:
        self.lipSync = value

    def setLipSyncValue(self, value: float) -> None:
        self.lipSyncValue = value

    def setAccel(self, x: float, y: float, z: float) -> None:
        self.accelX, self.accelY, self.accelZ = x, y, z

    def setDrag(self, x: float, y: float) -> None:
        """In live2d-py, the next `Update` overwrites it unused."""


class LAppModel(_PurePython):
    """One avatar that takes its time from the clock."""

    def StartMotion(
        self,
        name: str,
        no: int,
        priority: int = MotionPriority.FORCE,
        onStartMotionHandler: Callback = None,
        onFinishMotionHandler: Callback = None,
    ) -> None:
        super().StartMotion(name, no, priority, onStartMotionHandler, onFinishMotionHandler)

    def StartRandomMotion(
        self,
        name: str | None = None,
        priority: int = MotionPriority.IDLE,
        onStartMotionHandler: Callback = None,
        onFinishMotionHandler: Callback = None,
    ) -> None:
        """Starts any motion of a group, or of any group if that is `None`."""
        self._throng.player.start_random(name, priority, onStartMotionHandler, onFinishMotionHandler)


class Model(_PurePython):
    """The same with the names of release 1.0."""

    def SetParamById(self, paramId: str, value: float, weight: float = 1.0) -> None:
        self.SetParameterValue(paramId, value, weight)

    def AddParamById(self, paramId: str, value: float) -> None:
        self.AddParameterValue(paramId, value)

    SetAutoBlink = _PurePython.SetAutoBlinkEnable
    SetAutoBreath = _PurePython.SetAutoBreathEnable

    def IsAreaHit(self, hitAreaName: str, testX: float, testY: float) -> bool:
        """Whether a pixel, or a point of the layout's view, is in the box of a hit area."""
        return hitAreaName in self._throng_areas_at(testX, testY)

    def StartRandomMotion(
        self, group: str | None = None, priority: int = 3, onStart: Callback = None, onFinish: Callback = None
    ) -> None:
        """Starts any motion of a group, or of any group if that is `None`."""
        self._throng.player.start_random(group, priority, onStart, onFinish)
