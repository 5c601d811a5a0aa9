"""The names that annotations use for arguments and results."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

StrPath: TypeAlias = str | os.PathLike[str]
Bytes: TypeAlias = bytes | bytearray | memoryview
Source: TypeAlias = Mapping[str, Bytes] | Callable[[str], Bytes | IO[bytes]] | StrPath | Bytes
Key: TypeAlias = str | int | np.integer[Any]
Vector: TypeAlias = Sequence[float] | NDArray[Any]

Floats: TypeAlias = NDArray[np.float32]
Records: TypeAlias = NDArray[np.void]
Vec2: TypeAlias = tuple[float, float]
Vec3: TypeAlias = tuple[float, float, float]
Vec4: TypeAlias = tuple[float, float, float, float]
