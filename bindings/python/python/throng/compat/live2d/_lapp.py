"""What the three `LAppModel` classes of release 0.8 share."""

from ._constants import Parameter
from ._model import Model


class LAppBase(Model):
    def GetParameterCount(self) -> int:
        """How many parameters it has."""
        return self.GetParamCount()

    def GetParameter(self, index: int) -> Parameter:
        """A copy of one, or an empty one."""
        if not 0 <= index < self.GetParamCount():
            return Parameter()
        found = self._throng_at(index)
        kind = Parameter.TYPE_INNER if index < len(self._throng.model.parameters) else Parameter.TYPE_OUTER
        return Parameter(found.name, kind, self.GetParamValueByIndex(index), found.max, found.min, found.default)

    def SetAutoBlinkEnable(self, enable: bool) -> None:
        """Whether `Update` blinks while no motion plays."""
        self.autoBlink = enable

    def SetAutoBreathEnable(self, enable: bool) -> None:
        """Whether `Update` breathes and sways."""
        self.autoBreath = enable
