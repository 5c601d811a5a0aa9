"""Reading and writing parameters."""

from throng import live2d

from .base import Base, are_finite, item


class Parameters(Base):
    """`Set` and `Add` last until the next `Update`. `SetSave` and `AddSave` last until a motion changes them.

    A write to an id that the model lacks does nothing, since programs write the usual ids to any model.
    """

    def _throng_at(self, index: int) -> live2d.Parameter:
        return item(self._throng.parameters, index, "parameter")

    def _throng_named(self, id: str) -> live2d.Parameter:
        if id not in self._throng.parameter_by_id:
            raise ValueError(f"parameter not found: {id}")
        return self._throng.parameter_by_id[id]

    def _throng_can_write(self, id: str, *numbers: float) -> bool:
        return self._throng.has_parameter(id) and are_finite(f"a value for {id}", *numbers)

    def _throng_write(self, id: str, value: float, weight: float = 1.0, *, add: bool, save: bool) -> None:
        avatar = self._throng.avatar
        if not self._throng_can_write(id, value, weight):
            return
        if add:
            avatar.add_parameter(id, value, live=True)
        else:
            avatar.set_parameter(id, value, weight=weight, live=True)
        if save:
            avatar.set_parameter(id, avatar.parameter(id))

    def GetParamCount(self) -> int:
        """How many it has."""
        return len(self._throng.parameters)

    def GetParamIds(self) -> list[str]:
        """Their ids, by index."""
        return [parameter.name for parameter in self._throng.parameters]

    def GetParamValueByIndex(self, index: int) -> float:
        """The present value."""
        return self._throng.avatar.parameter(self._throng_at(index).name)

    def GetParamMinByIndex(self, index: int) -> float:
        """The least value."""
        return self._throng_at(index).min

    def GetParamMaxByIndex(self, index: int) -> float:
        """The greatest value."""
        return self._throng_at(index).max

    def GetParamDefaultByIndex(self, index: int) -> float:
        """The value at rest."""
        return self._throng_at(index).default

    def GetParamValueById(self, id: str) -> float:
        """The present value. An unknown id is a `ValueError`, here and in the next three."""
        return self._throng.avatar.parameter(self._throng_named(id).name)

    def GetParamMinById(self, id: str) -> float:
        """The least value."""
        return self._throng_named(id).min

    def GetParamMaxById(self, id: str) -> float:
        """The greatest value."""
        return self._throng_named(id).max

    def GetParamDefaultById(self, id: str) -> float:
        """The value at rest."""
        return self._throng_named(id).default

    def SetParamById(self, id: str, value: float, weight: float = 1.0) -> None:
        """Moves it `weight` of the way to `value`, for this frame."""
        self._throng_write(id, value, weight, add=False, save=False)

    def SetParamByIndex(self, index: int, value: float, weight: float = 1.0) -> None:
        """Moves it `weight` of the way to `value`, for this frame."""
        self._throng_write(self._throng_at(index).name, value, weight, add=False, save=False)

    def AddParamById(self, id: str, value: float) -> None:
        """Adds to it, for this frame."""
        self._throng_write(id, value, add=True, save=False)

    def AddParamByIndex(self, index: int, value: float) -> None:
        """Adds to it, for this frame."""
        self._throng_write(self._throng_at(index).name, value, add=True, save=False)

    def SetSaveParamById(self, id: str, value: float, weight: float = 1.0) -> None:
        """Moves it `weight` of the way to `value`, and keeps the result."""
        self._throng_write(id, value, weight, add=False, save=True)

    def SetSaveParamByIndex(self, index: int, value: float, weight: float = 1.0) -> None:
        """Moves it `weight` of the way to `value`, and keeps the result."""
        self._throng_write(self._throng_at(index).name, value, weight, add=False, save=True)

    def AddSaveParamById(self, id: str, value: float) -> None:
        """Adds to it, and keeps the result."""
        self._throng_write(id, value, add=True, save=True)

    def AddSaveParamByIndex(self, index: int, value: float) -> None:
        """Adds to it, and keeps the result."""
        self._throng_write(self._throng_at(index).name, value, add=True, save=True)

    def LoadParameters(self) -> None:
        """Goes back to the values that were kept."""
        self._throng.avatar.restore_parameters()

    def SaveParameters(self) -> None:
        """Keeps the present values."""
        self._throng.avatar.save_parameters()

    def ResetAllParameters(self) -> None:
        """Goes back to the values at rest, and keeps them."""
        self._throng.avatar.reset_parameters()
