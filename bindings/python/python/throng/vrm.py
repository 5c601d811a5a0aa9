"""Crowds of VRM 0.x and 1.0 avatars.

Axes are glTF's: right-handed, +Y up, metres. Quaternions are `(x, y, z, w)`. Nodes, expressions, morph
targets and materials go by their name or their index, and bones by their name in VRM 1.0.
"""

import json
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from throng._errors import InvalidValueError, NotFoundError
from throng._native import Image
from throng._native.vrm import Avatar, Batch, Clip, Crowd, Model, bone_parents, preview
from throng._types import Floats, Records, Vec3, Vector

__all__ = [
    "BONES",
    "INSTANCE",
    "MATERIAL_VALUES",
    "MORPH",
    "VERTEX",
    "Avatar",
    "Batch",
    "Bounds",
    "Capsule",
    "Clip",
    "Crowd",
    "Event",
    "EventKind",
    "Geometry",
    "Limb",
    "MaterialColor",
    "Meta",
    "Model",
    "Node",
    "NodeCollider",
    "Part",
    "Placement",
    "Plane",
    "Playback",
    "Pose",
    "Preview",
    "Sight",
    "Sphere",
    "SpringJoint",
    "SpringSettings",
    "Stage",
    "Texture",
    "preview",
    "subtree",
]

EventKind: TypeAlias = Literal["looped", "finished"]
Limb: TypeAlias = Literal["left_arm", "right_arm", "left_leg", "right_leg"]
MaterialColor: TypeAlias = Literal["base", "emission", "shade", "matcap", "rim", "outline"]
Stage: TypeAlias = Literal["pose", "springs"]

BONES = tuple(bone for bone, _ in bone_parents())
"""The bones of the humanoid, parents first. It is the order of a `Pose`."""

VERTEX = np.dtype(
    [
        ("position", "f4", 3),
        ("normal", "f4", 3),
        ("uvs", "f4", (2, 2)),
        ("weights", "f4", 4),
        ("joints", "u2", 4),
        ("color", "u2", 4),
        ("tangent", "i2", 4),
        ("morphs", "u4", 2),
    ]
)
"""A vertex at rest. `joints` index a palette, and `morphs` are its start and end in `Geometry.morphs`."""

MORPH = np.dtype([("position", "f4", 3), ("weight", "u4"), ("normal", "f4", 3), ("padding", "u4")])
"""What one morph target adds to one vertex. `weight` indexes an avatar's morph weights."""

MATERIAL_VALUES = np.dtype(
    [(name, "f4", 4) for name in ("base", "emission", "shade", "matcap", "rim", "outline", "uv_add", "uv_keep")]
)
"""An avatar's colours for a material. A texture's offset and scale are its own times `uv_keep`, plus `uv_add`."""

INSTANCE = np.dtype([("tint", "f4", 4), ("time", "f8"), ("visible", "u4"), ("has_morphs", "u4")])
"""An avatar as a whole. `time` is the seconds that it has been updated for."""


def subtree(root: str) -> frozenset[str]:
    """A bone and all below it, as a mask for `Avatar.play`."""
    if root not in BONES:
        raise NotFoundError(f"{root!r} is none of throng.vrm.BONES")
    bones = {root}
    for bone, parent in bone_parents():
        if parent in bones:
            bones.add(bone)
    return frozenset(bones)


def _to_json(document: object) -> str:
    """For `Model.edited`, whose document may hold numpy's numbers and arrays."""

    def plain(value: object) -> object:
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        raise TypeError(f"a document cannot hold a {type(value).__name__}")

    try:
        return json.dumps(document, default=plain, allow_nan=False)
    except ValueError as error:
        raise InvalidValueError(f"the document is wrong: {error}") from None


@dataclass(frozen=True)
class Placement:
    """Takes an avatar to the world, or a node to its parent: scale, rotate, then move by `translation`."""

    translation: Vector = (0.0, 0.0, 0.0)
    _: KW_ONLY
    rotation: Vector = (0.0, 0.0, 0.0, 1.0)
    scale: float | Vector = (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class Bounds:
    """A box along the world's axes. Around nothing, `min` is the greater."""

    min: Vec3
    max: Vec3

    @property
    def center(self) -> Vec3:
        """The middle."""
        x, y, z = ((low + high) / 2 for low, high in zip(self.min, self.max, strict=True))
        return x, y, z

    @property
    def size(self) -> Vec3:
        """Width, height and depth."""
        x, y, z = (high - low for low, high in zip(self.min, self.max, strict=True))
        return x, y, z


@dataclass(frozen=True, eq=False)
class Pose:
    """A turn from the T-pose for each of `BONES`, and how far the hips are from rest. It fits every model."""

    rotations: Floats = field(default_factory=lambda: np.eye(4, dtype=np.float32)[[3] * len(BONES)], repr=False)
    hips_offset: Vector = (0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Sight:
    """Where an avatar looks: in degrees to its left and downwards, and as a ray in the world."""

    yaw: float
    pitch: float
    origin: Vec3
    direction: Vec3


@dataclass(frozen=True)
class Playback:
    """A clip that plays, and the seconds into it. `weight` includes its fade."""

    clip: Clip
    time: float
    speed: float
    weight: float
    is_finished: bool


@dataclass(frozen=True)
class Event:
    """Something that happened to the clip of a layer. Repeats may count once.

    `finished`: it does not loop, and has reached its end. It holds its last pose.
    `looped`: it has started another lap.
    """

    kind: EventKind
    avatar: Avatar
    layer: int


@dataclass(frozen=True)
class Sphere:
    """A ball that keeps spring joints out, or `inside`."""

    center: Vector
    radius: float
    inside: bool = False


@dataclass(frozen=True)
class Capsule:
    """All within a radius of a segment. It keeps spring joints out, or `inside`."""

    start: Vector
    end: Vector
    radius: float
    inside: bool = False


@dataclass(frozen=True)
class Plane:
    """It keeps spring joints on the side that `normal` points to."""

    point: Vector
    normal: Vector


@dataclass(frozen=True)
class NodeCollider:
    """One of a model's own colliders, in the space of the node of that index."""

    node: int
    shape: Sphere | Capsule | Plane


@dataclass(frozen=True)
class SpringSettings:
    """How a spring joint swings. `drag` is the share of its speed that it loses in each step."""

    stiffness: float
    drag: float
    gravity_power: float
    gravity_direction: Vec3
    hit_radius: float


@dataclass(frozen=True)
class SpringJoint:
    """A node that a spring turns. Its bone ends at `tail`, and the node `center` moves without a swing."""

    node: int
    tail: Vec3
    settings: SpringSettings
    center: int | None


@dataclass(frozen=True)
class Meta:
    """A model's name, authors and licence. `members` are as in its file, of VRM `version` 0 or 1."""

    name: str
    version: int
    members: Mapping[str, Any] = field(hash=False)


@dataclass(frozen=True)
class Preview:
    """What a list of avatars or a licence check needs."""

    meta: Meta
    thumbnail: Image | None


@dataclass(frozen=True)
class Node:
    """A node of a model. Each avatar can set the transform of a `posable` one; see `Model.edited`."""

    index: int
    name: str
    parent: int | None
    rest: Placement
    posable: bool


@dataclass(frozen=True)
class Texture:
    """The index of an image, and the way to sample it."""

    image: int | None
    magnify: Literal["nearest", "linear"]
    minify: Literal["nearest", "linear"]
    mipmap: Literal["nearest", "linear"] | None
    wrap: tuple[str, str]


@dataclass(frozen=True, eq=False)
class Part:
    """Triangles with one material: the slices of `Geometry.indices` that others and the avatar itself see."""

    node: int
    material: int
    third_person: slice
    first_person: slice


@dataclass(frozen=True, eq=False)
class Geometry:
    """A model's meshes in the rest pose: arrays of `VERTEX`, of triangles' indices, and of `MORPH`.

    To pose a vertex, add its morphs times their weights, and apply the weighted sum of its palette matrices.
    """

    vertices: Records = field(repr=False)
    indices: NDArray[np.uint32] = field(repr=False)
    morphs: Records = field(repr=False)
    parts: tuple[Part, ...]
