"""`live2d.v3.LAppModel`. Most of its methods are those of `Model`, with other keywords."""
# mypy: disable-error-code="override"

import time

from throng._types import StrPath

from .._lapp import LAppBase
from .._player import Callback


class LAppModel(LAppBase):
    """One avatar that takes its time from the clock."""

    def __init__(self) -> None:
        super().__init__()
        self._throng_last_update = time.time()

    GetParameterValue = LAppBase.GetParamValueByIndex
    SetIndexParamValue = LAppBase.SetSaveParamByIndex
    AddIndexParamValue = LAppBase.AddSaveParamByIndex
    ResetParameters = LAppBase.ResetAllParameters
    GetExpressionIds = LAppBase.GetExpressions

    def SetParameterValue(self, paramId: str, value: float, weight: float = 1.0) -> None:
        """Moves a parameter `weight` of the way to `value`, and keeps the result."""
        self.SetSaveParamById(paramId, value, weight)

    def AddParameterValue(self, paramId: str, value: float) -> None:
        """Adds to a parameter, and keeps the result."""
        self.AddSaveParamById(paramId, value)

    def LoadModelJson(self, modelJsonPath: StrPath, maskBufferCount: int = 2) -> None:
        super().LoadModelJson(modelJsonPath)

    def HasMocConsistencyFromFile(self, mocFileName: StrPath) -> bool:
        return super().HasMocConsistencyFromFile(mocFileName)

    def CreateRenderer(self, frameWidth: int = 0, frameHeight: int = 0, maskBufferCount: int = 2) -> None:
        super().CreateRenderer(maskBufferCount)

    def Resize(self, width: int, height: int) -> None:
        super().Resize(width, height)

    def SetOffsetX(self, sx: float) -> None:
        super().SetOffsetX(sx)

    def SetOffsetY(self, sy: float) -> None:
        super().SetOffsetY(sy)

    def HitTest(self, hitAreaName: str, x: float, y: float) -> bool:
        """Whether a pixel is in the box of a hit area."""
        return self.IsAreaHit(hitAreaName, x, y)

    def StartMotion(
        self,
        group: str,
        no: int,
        priority: int = 3,
        onStartMotionHandler: Callback = None,
        onFinishMotionHandler: Callback = None,
    ) -> None:
        super().StartMotion(group, no, priority, onStartMotionHandler, onFinishMotionHandler)

    def StartRandomMotion(
        self,
        group: str | None = None,
        priority: int = 3,
        onStartMotionHandler: Callback = None,
        onFinishMotionHandler: Callback = None,
    ) -> None:
        super().StartRandomMotion(group, priority, onStartMotionHandler, onFinishMotionHandler)

    def LoadExtraMotion(self, group: str, motionJsonPath: StrPath) -> int:
        return super().LoadExtraMotion(group, motionJsonPath)

    def GetSoundPath(self, group: str, index: int) -> str:
        """The path of a motion's sound from the model's folder, or an empty one."""
        return self.GetMotionSound(group, index)

    def SetExpression(self, expressionId: str, fadeout: int = -1) -> None:
        super().SetExpression(expressionId, fadeout)

    def SetRandomExpression(self, fadeout: int = -1) -> str:
        return super().SetRandomExpression(fadeout) or ""

    def AddExpression(self, expressionId: str) -> None:
        super().AddExpression(expressionId)

    def RemoveExpression(self, expressionId: str) -> None:
        super().RemoveExpression(expressionId)

    def LoadExtraExpression(self, expressionId: str, filePath: StrPath) -> None:
        super().LoadExtraExpression(expressionId, filePath)
