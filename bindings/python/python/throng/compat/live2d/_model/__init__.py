"""live2d-py 1.0's `Model`, put together from its jobs. The classes of older releases derive from it."""

from .drawing import Drawing
from .loading import Loading
from .meshes import Hits
from .motions import Expressions, Motions
from .parameters import Parameters
from .updating import Updating


class Model(Loading, Updating, Drawing, Parameters, Motions, Expressions, Hits):
    """One avatar of any generation: `LoadModelJson` and `Resize`, then `Update` and `Draw` in each frame."""
