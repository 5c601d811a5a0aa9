"""A background picture."""

from throng._types import StrPath

from .._gl import quad
from .._gl.state import Changes
from .opengl_functions import create_texture


class Image:
    """A picture from a file, for the OpenGL context that is current. It needs Pillow.

    It has live2d-py's `texture`, but no `program` or `vao`.
    """

    def __init__(self, imagePath: StrPath) -> None:
        self.texture = create_texture(imagePath)

    def Draw(self) -> None:
        """Stretches it over the viewport, and blends as the context is set to."""
        with Changes() as changes:
            quad.draw(changes, self.texture)
