"""What `v2` and `v2cpp` share."""
# mypy: disable-error-code="override"

from .._lapp import LAppBase
from .._view import layout, undo


class Cubism2Base(LAppBase):
    def Update(self, deltaSecs: float = -1.0) -> None:
        """With no step it takes all the time since the last call."""
        super().Update(self._throng_elapsed() if deltaSecs < 0 else deltaSecs)

    def SetParameterValue(self, id: str, value: float, weight: float = 1.0) -> None:
        """Moves both a parameter's present and its kept value `weight` of the way to `value`."""
        if self._throng_can_write(id, value, weight):
            self._throng.avatar.set_parameter(id, value, weight=weight)

    def AddParameterValue(self, id: str, value: float, weight: float = 1.0) -> None:
        """Adds to a parameter, for this frame."""
        self._throng_write(id, value * weight, add=True, save=False)

    def _throng_areas_at(self, x: float, y: float) -> list[str]:
        """live2d-py wants a point of the layout's view here, and most programs give a pixel. Either hits."""
        avatar, points = self._throng.deformed(), (undo(layout(self._throng.model), x, y), self._throng_point(x, y))
        return [area for point in points if point for area in avatar.hit_areas(point)]

    def HitTest(self, area: str, x: float, y: float) -> str | None:
        """`area`, if the point is in it. If the model has no such area, the first that the point is in."""
        is_known = any(area == each.name for each in self._throng.model.hit_areas)
        return next((hit for hit in self._throng_areas_at(x, y) if hit == area or not is_known), None)

    def GetPartMultiplyColor(self, index: int) -> list[float]:
        return list(super().GetPartMultiplyColor(index))

    def GetPartScreenColor(self, index: int) -> list[float]:
        return list(super().GetPartScreenColor(index))

    def GetPixelsPerUnit(self) -> int:
        return round(super().GetPixelsPerUnit())

    def SetRandomExpression(self) -> None:
        super().SetRandomExpression()

    def SetExpression(self, name: str) -> None:
        super().SetExpression(name)

    ClearMotions = LAppBase.StopAllMotions
    ReleaseRenderer = LAppBase.DestroyRenderer
    setPartScreenColor = LAppBase.SetPartScreenColor
