"""One avatar's motions by group and number, with live2d-py's priorities and callbacks."""

import inspect
import random
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from throng import live2d

from ._constants import MotionPriority

Callback = Callable[[str, int], object] | Callable[[], object] | None

# The program's own use of `random` stays as it was.
chance = random.Random()


@dataclass(frozen=True)
class _Started:
    motion: live2d.Motion
    group: str
    number: int
    priority: int
    on_finish: Callback


class Player:
    """A motion that another replaces never reports its finish.

    Cubism 2 keeps its own habits: an equal priority starts, the start is reported at once, and a motion
    that is stopped counts as finished. Outside the pure-Python module, so does one that is refused.
    """

    def __init__(self, avatar: live2d.Avatar, is_pure_python: bool) -> None:
        self._avatar = avatar
        self._is_cubism2 = avatar.model.generation == 2
        self._reports_refusals = self._is_cubism2 and not is_pure_python
        self.groups = {name: list(motions) for name, motions in avatar.model.motions.items()}
        self._latest: _Started | None = None
        self._due: deque[tuple[Callback, str, int]] = deque()
        self._is_calling = False

    def latest(self) -> tuple[str, int] | None:
        """The group and number of the last start, until its finish is reported."""
        return (self._latest.group, self._latest.number) if self._latest else None

    def is_playing(self) -> bool:
        return self._avatar.playback() is not None

    def start(self, group: str, number: int, priority: int, on_start: Callback, on_finish: Callback) -> None:
        motions = self.groups.get(group, [])
        motion = motions[number] if 0 <= number < len(motions) else None
        if motion and self._admits(priority):
            self._avatar.play(motion)
            self._latest = _Started(motion, group, number, priority, on_finish)
            if self._is_cubism2:
                self._call_now([on_start], group, number)
            else:
                self._due.append((on_start, group, number))
        elif motion is None or self._reports_refusals:
            # Programs rely on this to run their handlers with no motion.
            self._call_now([on_start, on_finish], group, number)

    def start_random(self, group: str | None, priority: int, on_start: Callback, on_finish: Callback) -> None:
        names = self.groups if group is None else [group]
        numbers = {name: [at for at, motion in enumerate(self.groups.get(name, [])) if motion] for name in names}
        if usable := [name for name in names if numbers[name]]:
            group = chance.choice(usable)
            self.start(group, chance.choice(numbers[group]), priority, on_start, on_finish)
        elif self._is_cubism2:
            self.start(group or "", 0, priority, on_start, on_finish)

    def stop(self) -> None:
        self._avatar.stop()
        if not self._is_cubism2:
            self._latest = None
            self._due.clear()

    def report(self) -> None:
        """Runs the callbacks that a step of the motions has made due.

        If one raises, the others wait for the next step. So do those of the motions that they start.
        """
        latest, playback = self._latest, self._avatar.playback()
        if latest and (playback is None or playback.motion != latest.motion):
            self._due.append((latest.on_finish, latest.group, latest.number))
            self._latest = None
        for _ in range(len(self._due)):
            if self._due:
                _call(*self._due.popleft())

    def _call_now(self, callbacks: list[Callback], group: str, number: int) -> None:
        """A handler that starts a motion may be called back by that start. It then waits for the next step."""
        if self._is_calling:
            self._due.extend((callback, group, number) for callback in callbacks)
            return
        self._is_calling = True
        try:
            for callback in callbacks:
                _call(callback, group, number)
        finally:
            self._is_calling = False

    def _admits(self, priority: int) -> bool:
        current = self._latest.priority if self._latest and self.is_playing() else MotionPriority.NONE
        return priority == MotionPriority.FORCE or priority > current or (self._is_cubism2 and priority == current)


def _call(callback: Callable[..., object] | None, group: str, number: int) -> None:
    if callable(callback):
        callback(*(() if _takes_nothing(callback) else (group, number)))


def _takes_nothing(callback: Callable[..., object]) -> bool:
    """Finish handlers have no arguments in older programs."""
    try:
        return not inspect.signature(callback).parameters
    except ValueError:
        return False
