"""Animates and draws crowds of VRM and Live2D avatars.

`throng.vrm` and `throng.live2d` have the same shape: an immutable `Model`, a `Crowd` that owns its
avatars' state, and an `Avatar` for each. A `Renderer` draws crowds into numpy arrays.
"""

from throng import live2d, samples, vrm
from throng._errors import (
    Error,
    InternalError,
    InvalidValueError,
    LimitError,
    LoadError,
    MissingFileError,
    NoDriverError,
    NotFoundError,
    OutsideRootError,
    RenderError,
    SeveralModelsError,
    StaleAvatarError,
)
from throng._native import (
    Audio,
    Camera,
    Image,
    Renderer,
    Snapshot,
    __version__,
    family_of,
    set_thread_count,
    simd_levels,
    thread_count,
)
from throng._records import (
    Cards,
    Cost,
    DirectionalLight,
    ExponentialFog,
    FrameStats,
    Lighting,
    Limits,
    LinearFog,
    PointLight,
    Thresholds,
)

__all__ = [
    "Audio",
    "Camera",
    "Cards",
    "Cost",
    "DirectionalLight",
    "Error",
    "ExponentialFog",
    "FrameStats",
    "Image",
    "InternalError",
    "InvalidValueError",
    "Lighting",
    "LimitError",
    "Limits",
    "LinearFog",
    "LoadError",
    "MissingFileError",
    "NoDriverError",
    "NotFoundError",
    "OutsideRootError",
    "PointLight",
    "RenderError",
    "Renderer",
    "SeveralModelsError",
    "Snapshot",
    "StaleAvatarError",
    "Thresholds",
    "__version__",
    "family_of",
    "live2d",
    "samples",
    "set_thread_count",
    "simd_levels",
    "thread_count",
    "vrm",
]

# Tracebacks and pickles then use the public names.
for _item in map(globals().get, __all__):
    if isinstance(_item, type) and _item.__module__ != __name__:
        _item.__module__ = __name__
