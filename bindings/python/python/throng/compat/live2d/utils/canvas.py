"""Fades a whole picture, so that covered layers stay covered."""

from collections.abc import Callable

from .._gl import gl, quad
from .._gl.state import Changes
from .opengl_functions import create_canvas_framebuffer


class Canvas:
    """A framebuffer in the OpenGL context that is current at `SetSize`."""

    def __init__(self) -> None:
        self._opacity = 1.0
        self._size = (0, 0)
        self._framebuffer = self._texture = 0

    def SetSize(self, true_width: int, true_height: int) -> None:
        """In the device's pixels."""
        self._size = max(int(true_width), 1), max(int(true_height), 1)
        framebuffer, texture = create_canvas_framebuffer(*self._size)
        gl.delete(gl.DeleteFramebuffers, self._framebuffer)
        gl.delete(gl.DeleteTextures, self._texture)
        self._framebuffer, self._texture = framebuffer, texture

    def SetOutputOpacity(self, value: float) -> None:
        """From 0 to 1."""
        self._opacity = value

    def Draw(self, on_draw: Callable[[], object]) -> None:
        """Lets `on_draw` draw on the canvas. Then it clears the caller's framebuffer, and shows the canvas."""
        if not self._framebuffer:
            raise RuntimeError("the canvas has no size; call SetSize first")
        with Changes() as changes:
            changes.bind(gl.BindFramebuffer, gl.DRAW_FRAMEBUFFER, gl.DRAW_FRAMEBUFFER_BINDING, self._framebuffer)
            changes.bind(gl.BindFramebuffer, gl.READ_FRAMEBUFFER, gl.READ_FRAMEBUFFER_BINDING, self._framebuffer)
            changes.set(gl.Viewport, [gl.VIEWPORT], 0, 0, *self._size)
            on_draw()
        with Changes() as changes:
            gl.ClearColor(0, 0, 0, 0)
            gl.Clear(gl.COLOR_BUFFER_BIT)
            changes.switch(gl.BLEND, False)
            changes.switch(gl.DEPTH_TEST, False)
            # A clear colour with an alpha of 0 is meant to be invisible.
            quad.draw(changes, self._texture, opacity=self._opacity, glow=False)
