"""Motions and expressions."""

import os
from collections.abc import Mapping, Sequence

import throng
from throng import live2d
from throng._types import StrPath

from .. import _log
from .._player import Callback, chance
from .base import Base


class Motions(Base):
    def StartMotion(
        self, group: str, no: int, priority: int = 3, onStart: Callback = None, onFinish: Callback = None
    ) -> None:
        """Starts a motion if its `MotionPriority` allows. The callbacks get `(group, no)`.

        If there is no such motion, both run at once. An exception in one reaches whoever made it run.
        """
        self._throng.player.start(group, no, priority, onStart, onFinish)

    def StartRandomMotion(
        self, group: str | None = None, priority: int = 3, onStart: Callback = None, onFinish: Callback = None
    ) -> None:
        """The same for any motion of `group`, or of any group if that is empty."""
        self._throng.player.start_random(group or None, priority, onStart, onFinish)

    def IsMotionFinished(self) -> bool:
        """Whether none plays."""
        return not (self._throng_loaded and self._throng_loaded.player.is_playing())

    def StopAllMotions(self) -> None:
        """Stops them with no fade. The parameters stay where they are."""
        self._throng.player.stop()

    def LoadExtraMotion(self, group: str, path: StrPath) -> int:
        """Adds a file to a group, and gives its number there. If it cannot, it logs why and gives -1."""
        try:
            motion = self._throng.model.open_motion(os.path.abspath(path))
        except throng.LoadError as error:
            _log.error(error)
            return -1
        motions = self._throng.player.groups.setdefault(group, [])
        motions.append(motion)
        return len(motions) - 1

    def _throng_listed(self) -> Mapping[str, Sequence[live2d.Motion | None]]:
        model = self._throng.model
        return self._throng.player.groups if model.generation == 2 else model.motions

    def _throng_files(self, motion: live2d.Motion | None) -> dict[str, str]:
        paths = {"File": motion and motion.name, "Sound": motion and motion.sound}
        return {key: self._throng.from_home(path) if path else "" for key, path in paths.items()}

    def GetMotions(self) -> dict[str, list[dict[str, str]]]:
        """Each group's `File` and `Sound` paths, from `GetModelHomeDir`. That of a missing file is empty.

        Extra motions are listed for Cubism 2 only.
        """
        return {name: [*map(self._throng_files, motions)] for name, motions in self._throng_listed().items()}

    def GetMotionGroups(self) -> dict[str, int]:
        """The size of each group."""
        return {name: len(motions) for name, motions in self._throng_listed().items()}

    def GetMotionGroupCount(self) -> int:
        """How many groups there are."""
        return len(self._throng_listed())

    def GetMotionCount(self, group: str) -> int:
        """The size of one group, or 0."""
        return len(self._throng_listed().get(group, ()))

    def GetMotionSound(self, group: str, no: int) -> str:
        """The path of a motion's sound from `GetModelHomeDir`, or an empty one."""
        motions = self._throng_listed().get(group, ())
        return self._throng_files(motions[no])["Sound"] if 0 <= no < len(motions) else ""


class Expressions(Base):
    """An id that the model lacks is logged, and changes nothing."""

    def _throng_expression(self, id: str) -> live2d.Expression | None:
        if id not in self._throng.expressions:
            _log.warning(f"there is no expression {id!r}")
        return self._throng.expressions.get(id)

    def SetExpression(self, expressionId: str, fadeoutMs: float = -1.0) -> None:
        """Fades to an expression. With `fadeoutMs`, the last lasting one returns after that time."""
        if expression := self._throng_expression(expressionId):
            self._throng.avatar.set_expression(expression, duration=fadeoutMs / 1000 if fadeoutMs >= 0 else None)

    def SetRandomExpression(self, fadeoutMs: float = -1.0) -> str | None:
        """The same for any of them. It gives the id, if the model has one."""
        if not self._throng.expressions:
            return None
        id = chance.choice(list(self._throng.expressions))
        Expressions.SetExpression(self, id, fadeoutMs)
        return id

    def AddExpression(self, id: str) -> None:
        """Stacks an expression on the others."""
        if expression := self._throng_expression(id):
            self._throng.avatar.stack_expression(expression)

    def RemoveExpression(self, id: str) -> None:
        """Takes a stacked one away."""
        expression = self._throng.expressions.get(id)
        if expression and expression in self._throng.avatar.stacked_expressions:
            self._throng.avatar.remove_expression(expression)

    def ResetExpression(self) -> None:
        """Drops the one that is set, at once."""
        self._throng.avatar.unset_expression()

    def ResetExpressions(self) -> None:
        """Drops the stacked ones too."""
        self._throng.avatar.reset_expressions()

    def GetExpressions(self) -> list[str]:
        """Their ids. Extra ones are listed for Cubism 2 only."""
        model = self._throng.model
        return list(self._throng.expressions) if model.generation == 2 else [each.name for each in model.expressions]

    def LoadExtraExpression(self, id: str, path: StrPath) -> None:
        """Adds a file under an id. If it cannot, it logs why."""
        try:
            self._throng.expressions[id] = self._throng.model.open_expression(path)
        except throng.LoadError as error:
            _log.error(error)
