"""The API of live2d-py. A program moves here by its imports: `from throng.compat import live2d`.

This module is that of release 1.0. `v2`, `v2cpp` and `v3` have the `LAppModel` of release 0.8.
`docs/from-live2d-py.md` lists what differs.
"""

from . import _library, utils, v2, v2cpp, v3
from ._constants import LogLevels, MotionPriority, StandardParamsV2, StandardParamsV3
from ._library import *
from ._model import Model

__version__ = "1.0.0"
__csm_version__ = "5-r.5"

__all__ = ["LogLevels", "Model", "MotionPriority", "StandardParamsV2", "StandardParamsV3"]
__all__ += ["utils", "v2", "v2cpp", "v3"]
__all__ += _library.__all__
