"""The plain data that both families and the renderer share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from throng._types import Vector

if TYPE_CHECKING:
    from throng import live2d


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The most that a loader accepts. The defaults lie well above real avatars.

    `docs/safety.md` says what each bounds.
    """

    file_bytes: int = 512 << 20
    unzipped_bytes: int = 2 << 30
    parsed_bytes: int = 192 << 20
    decoded_bytes: int = 512 << 20
    expansion: int = 32
    image_side: int = 16_384
    texture_bytes: int = 2 << 30
    triangles: int = 4_000_000
    objects: int = 65_535
    animations: int = 4_096
    nesting: int = 64
    keyforms: int = 65_536
    frame_work: int = 16_000_000


@dataclass(frozen=True)
class Cost:
    """What a model asks of the host. Each figure has its member in `Limits`."""

    triangles: int
    texture_bytes: int
    frame_work: int


@dataclass(frozen=True)
class Thresholds:
    """The importances, in pixels, below which an avatar loses something. See `Crowd.enable_detail`."""

    full_rate: float
    smooth: float
    collisions: float
    springs: float
    face: float


@dataclass(frozen=True)
class DirectionalLight:
    """A light that is infinitely far away. `direction` points towards it."""

    direction: Vector
    color: Vector = (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class PointLight:
    """A light that has its `color` one metre away, and has faded out at `range`."""

    position: Vector
    color: Vector = (1.0, 1.0, 1.0)
    range: float = math.inf


@dataclass(frozen=True)
class LinearFog:
    """Fog that rises evenly between two depths."""

    color: Vector
    start: float
    end: float


@dataclass(frozen=True)
class ExponentialFog:
    """Fog that lets `exp(-(density * depth) ** 2)` of the light through."""

    color: Vector
    density: float


@dataclass(frozen=True)
class Lighting:
    """What lights VRM avatars: up to 16 lights, and the ambient from above and from below.

    Colours are linear. A light or an ambient of 1 shows a surface in its base colour.
    """

    lights: Sequence[DirectionalLight | PointLight] = ()
    sky: Vector = (1.0, 1.0, 1.0)
    ground: Vector = (1.0, 1.0, 1.0)
    fog: LinearFog | ExponentialFog | None = None


@dataclass(frozen=True, eq=False)
class Cards:
    """Live2D avatars of one crowd that stand in the 3D scene, listed from far to near.

    `transforms` has a 4 by 4 matrix for each, from the plane that it is placed in to the world.
    """

    avatars: "Sequence[live2d.Avatar]"
    transforms: ArrayLike


@dataclass(frozen=True)
class FrameStats:
    """What a picture took. `avatars` counts those that were not culled."""

    avatars: int
    draw_calls: int
    triangles: int
    mask_passes: int
    layer_passes: int
