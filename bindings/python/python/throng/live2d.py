"""Crowds of Live2D avatars, from Cubism 2 to 5.3.

Positions are in model units, with x to the right and y up, until a `Placement` takes them to the scene.
Parameters, parts and drawables go by their name or their index.
"""

from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from throng._errors import InvalidValueError
from throng._native.live2d import Avatar, Batch, Crowd, Expression, Model, Motion, Pin, check_moc
from throng._types import Floats, Vec2, Vector

__all__ = [
    "APPEARANCE",
    "INSTANCE",
    "Avatar",
    "Batch",
    "Bounds",
    "Canvas",
    "Crowd",
    "Drawable",
    "Event",
    "EventKind",
    "Expression",
    "HitArea",
    "Mask",
    "Model",
    "Motion",
    "Offscreen",
    "Parameter",
    "ParameterGroup",
    "Part",
    "Pin",
    "Pinned",
    "Placement",
    "Playback",
    "Priority",
    "Stage",
    "Tint",
    "check_moc",
]

EventKind: TypeAlias = Literal["started", "looped", "finished", "user"]
Priority: TypeAlias = Literal["idle", "normal", "force"]
Stage: TypeAlias = Literal[
    "motion", "blink", "expression", "gaze", "breath", "hold", "physics", "pose", "lip_sync", "deform"
]
Tint: TypeAlias = Literal["multiply", "screen"]

APPEARANCE = np.dtype([("multiply", "f4", 3), ("opacity", "f4"), ("screen", "f4", 3), ("draw_order", "f4")])
"""How a drawable or an off-screen group looks in a frame."""

INSTANCE = np.dtype(
    [
        ("x_axis", "f4", 2),
        ("y_axis", "f4", 2),
        ("origin", "f4", 2),
        ("depth", "f4"),
        ("opacity", "f4"),
        ("bounds", "f4", (2, 2)),
        ("visible", "u4"),
        ("serial", "u4"),
        ("padding", "u4", 2),
    ]
)
"""An avatar as a whole. A vertex `(x, y)` lies at `origin + x * x_axis + y * y_axis` in the scene."""


@dataclass(frozen=True)
class Bounds:
    """A box with sides along the axes, from its bottom left to its top right corner."""

    min: Vec2
    max: Vec2

    @property
    def center(self) -> Vec2:
        """The middle."""
        return (self.min[0] + self.max[0]) / 2, (self.min[1] + self.max[1]) / 2

    @property
    def size(self) -> Vec2:
        """Width and height."""
        return self.max[0] - self.min[0], self.max[1] - self.min[1]


@dataclass(frozen=True)
class Placement:
    """Takes a model to the scene: mirror, scale, rotate, then move by `translation`.

    `rotation` is counter-clockwise, in radians. A greater `depth` is in front.
    """

    translation: Vector = (0.0, 0.0)
    _: KW_ONLY
    rotation: float = 0.0
    scale: float | Vector = (1.0, 1.0)
    mirror: bool = False
    depth: float = 0.0

    @classmethod
    def fitting(cls, content: Bounds, frame: Bounds) -> "Placement":
        """Makes `content`, such as a model's canvas, as large as fits in the middle of `frame`."""
        if not all(side > 0 for side in content.size):
            raise InvalidValueError("the content has no area")
        scale = min(room / side for room, side in zip(frame.size, content.size, strict=True))
        translation = tuple(to - scale * at for to, at in zip(frame.center, content.center, strict=True))
        return cls(translation, scale=(scale, scale))


@dataclass(frozen=True)
class Canvas:
    """The page on which a model was made, in model units. Drawables may reach beyond it."""

    bounds: Bounds
    pixels_per_unit: float


@dataclass(frozen=True)
class Parameter:
    """A number that shapes a model. `group` is an index into `Model.parameter_groups`."""

    index: int
    name: str
    display_name: str | None
    group: int | None
    min: float
    max: float
    default: float
    repeats: bool


@dataclass(frozen=True)
class ParameterGroup:
    """A folder of parameters in the editor. `parent` is the name of the group that holds it."""

    name: str
    display_name: str
    parent: str | None


@dataclass(frozen=True)
class Part:
    """A folder of drawables with one opacity. `parent` and `offscreen` are indices."""

    index: int
    name: str
    display_name: str | None
    parent: int | None
    offscreen: int | None


@dataclass(frozen=True)
class Mask:
    """Clips to the union of the texture alpha of some drawables, or if `inverted` to the rest."""

    drawables: tuple[int, ...]
    inverted: bool


@dataclass(frozen=True, eq=False)
class Drawable:
    """A textured mesh. `part`, `offscreen` and `texture` are indices.

    `vertices` is its slice of `Avatar.vertices()`, and the triangles of `indices` count from the start
    of that. `uvs` have `(0, 0)` at the top left. `blend` names the colour mode and the alpha mode, such
    as `("normal", "over")`.
    """

    index: int
    name: str
    part: int | None
    offscreen: int | None
    vertices: slice
    uvs: Floats = field(repr=False)
    indices: NDArray[np.uint16] = field(repr=False)
    texture: int
    blend: tuple[str, str]
    double_sided: bool
    mask: Mask | None
    user_data: str | None


@dataclass(frozen=True)
class Offscreen:
    """A part whose content is drawn into a layer, and that as one picture. `part` and `parent` are indices."""

    part: int
    parent: int | None
    blend: tuple[str, str]
    mask: Mask | None


@dataclass(frozen=True)
class HitArea:
    """A named region for clicks: the box around the drawable of that index."""

    name: str
    drawable: int


@dataclass(frozen=True)
class Playback:
    """A motion that plays, and the seconds into it."""

    motion: Motion
    time: float


@dataclass(frozen=True)
class Pinned:
    """Where a `Pin` is in the scene, and how far it has turned there, counter-clockwise in radians."""

    position: Vec2
    rotation: float


@dataclass(frozen=True)
class Event:
    """Something that happened to a motion.

    `started`: this update was the first to apply it, so this is the moment to play its sound.
    `looped`: it loops, and has started another lap.
    `finished`: it does not loop, and has reached its own end, even while it was giving way to another.
    One that is stopped never does.
    `user`: it passed a user event of its file, with that `text`.
    """

    kind: EventKind
    avatar: Avatar
    motion: Motion
    text: str | None
