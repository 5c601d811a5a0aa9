"""The model's place in the window, and its picture."""

import numpy as np

from .._view import to_vertex_units
from .base import Base, are_finite


class Drawing(Base):
    def Resize(self, w: int, h: int) -> None:
        """Tells it the window's size, in the pixels of `Drag` and the hit tests. An empty one is ignored."""
        if w > 0 and h > 0:
            self._throng_view.size = w, h

    def SetOffset(self, dx: float, dy: float) -> None:
        """Moves it right and up from the middle. 1 is half the window."""
        if are_finite("an offset", dx, dy):
            self._throng_view.offset = dx, dy

    def SetOffsetX(self, x: float) -> None:
        """The same for one axis."""
        self.SetOffset(x, self._throng_view.offset[1])

    def SetOffsetY(self, y: float) -> None:
        """The same for one axis."""
        self.SetOffset(self._throng_view.offset[0], y)

    def SetScale(self, scale: float) -> None:
        """At 1 its canvas fits the window."""
        if are_finite("a scale", scale):
            self._throng_view.scale = scale, scale

    def SetScaleX(self, scale: float) -> None:
        """The same for one axis. A negative scale mirrors."""
        if are_finite("a scale", scale):
            self._throng_view.scale = scale, self._throng_view.scale[1]

    def SetScaleY(self, scale: float) -> None:
        """The same for one axis. A negative scale mirrors."""
        if are_finite("a scale", scale):
            self._throng_view.scale = self._throng_view.scale[0], scale

    def Rotate(self, deg: float) -> None:
        """Sets its angle: counter-clockwise, but clockwise for Cubism 2 outside the module `v2`."""
        if are_finite("an angle", deg):
            self._throng_view.degrees = deg

    def GetMvp(self) -> tuple[float, ...]:
        """The matrix from `GetDrawableVertices` to clip space, column by column."""
        model = self._throng.model
        matrix = self._throng_view.to_clip(model) @ np.linalg.inv(to_vertex_units(model))
        return tuple(matrix.T.ravel().tolist())

    def Drag(self, x: float, y: float) -> None:
        """Turns its head, body and eyes towards a pixel, counted from the top left."""
        if self._throng_loaded and are_finite("a point", x, y):
            self._throng.avatar.set_gaze(self._throng_view.gaze_target(self._throng.model, x, y))

    def CreateRenderer(self, maskBufferCount: int = 1) -> None:
        """Has nothing to do: `Draw` works in any context, with any number of masks."""

    def DestroyRenderer(self) -> None:
        """Gives up its textures until it is drawn again."""
        if self._throng_loaded:
            self._throng_loaded.painter.unload()

    def Draw(self) -> None:
        """Blends it over the viewport of the current OpenGL framebuffer, and leaves all state as it was."""
        loaded = self._throng
        loaded.deformed()
        loaded.painter.paint(self._throng_view.to_clip(loaded.model))
