"""What the jobs of `Model` share: the loaded model and its avatar."""

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypeVar

from throng import live2d
from throng._types import StrPath

from .. import _log
from .._painter import Painter
from .._player import Player, chance
from .._view import View

_Item = TypeVar("_Item")
_NO_RANGE = 1e6


class Loaded:
    """All that a load replaces. `source` is the folder that the model's relative paths start from."""

    def __init__(self, model: live2d.Model, home: str, source: str, is_pure_python: bool) -> None:
        self.model, self.home, self.source = model, home, source
        self.absolute_home = os.path.abspath(home)
        self.avatar = live2d.Crowd().spawn(model)
        self.avatar.set_seed(chance.getrandbits(64))
        self.player, self.painter = Player(self.avatar, is_pure_python), Painter(self.avatar)
        self.parameters = [*model.parameters, *self._pose_switches()]
        self.parameter_by_id = {parameter.name: parameter for parameter in reversed(self.parameters)}
        self.expressions = {expression.name: expression for expression in model.expressions}
        self.part_alphas: dict[tuple[int, live2d.Tint], float] = {}

    def deformed(self) -> live2d.Avatar:
        """The avatar, with the shape of its present parameters. That is free if they have not changed."""
        self.avatar.run_stage("deform", 0.0)
        return self.avatar

    def from_home(self, path: StrPath) -> str:
        """Spells the path of one of the model's files as settings do."""
        path = os.path.join(self.source, path)
        try:
            return Path(os.path.relpath(path, self.absolute_home)).as_posix()
        except ValueError:  # It is on another drive.
            return os.fspath(path)

    def has_parameter(self, name: str) -> bool:
        """Also one that is not listed, such as a switch of a Cubism 3 pose."""
        try:
            self.avatar.parameter(name)
        except LookupError:
            return False
        return True

    def _pose_switches(self) -> list[live2d.Parameter]:
        """Cubism 2 lists them after the moc's parameters."""
        names = [f"VISIBLE:{part.name}" for part in self.model.parts if self.model.generation == 2]
        numbered = enumerate(filter(self.has_parameter, names), len(self.model.parameters))
        return [live2d.Parameter(at, name, None, None, -_NO_RANGE, _NO_RANGE, 0.0, False) for at, name in numbered]


class Base:
    """Subclasses in users' programs have attributes of their own, so ours have a prefix."""

    _throng_is_pure_python = False

    def __init__(self) -> None:
        self._throng_loaded: Loaded | None = None
        self._throng_view = View(self._throng_is_pure_python)
        self._throng_last_update: float | None = None
        self.autoBlink = self.autoBreath = True

    @property
    def _throng(self) -> Loaded:
        if self._throng_loaded is None:
            raise RuntimeError("no model is loaded; call LoadModelJson first")
        return self._throng_loaded


def item(items: Sequence[_Item], index: int, kind: Literal["parameter", "part", "drawable"]) -> _Item:
    if not 0 <= index < len(items):
        raise IndexError(f"there is no {kind} {index}; the model has {len(items)}")
    return items[index]


def are_finite(what: str, *numbers: float) -> bool:
    """A tracker that loses the face gives NaN. live2d-py's programs live through that, so they do here."""
    if all(map(math.isfinite, numbers)):
        return True
    _log.warning(f"{what} is not finite, and is ignored")
    return False
