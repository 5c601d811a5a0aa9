"""Sample avatars, which the library generates as real files.

`avatar.vrm`           A VRM 1.0 figure with springs, a gaze, and expressions such as `blink`, `aa` and `happy`
`idle.vrma`            Standing about
`walk.vrma`            A walk on the spot, at a pace of `WALK_SPEED` metres a second
`wave.vrma`            A greeting
`cubism3/model.json`   A Live2D figure with motions such as `Idle` and `Wave`, expressions such as `smile`
                       and `shy`, physics, a pose and hit areas
`cubism2/model.json`   The same for Cubism 2
`voice.wav`            One syllable

A later release may draw them anew, but keeps these names.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType

from throng import _native
from throng._native.samples import WALK_SPEED, live2d_look, vrm_look
from throng._types import StrPath

__all__ = ["WALK_SPEED", "files", "live2d_look", "vrm_look", "write"]


@cache
def files() -> Mapping[str, bytes]:
    """All the files by their paths. It is a source: `vrm.Model.from_source(files(), "avatar.vrm")`."""
    return MappingProxyType(_native.samples.files())


def write(folder: StrPath) -> Path:
    """Writes them into a folder, which is made if need be, and returns that."""
    for name, data in files().items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return Path(folder)
