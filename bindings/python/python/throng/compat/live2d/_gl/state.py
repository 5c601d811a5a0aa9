"""Changes to the caller's OpenGL state that undo themselves."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

from . import gl


class Changes(ExitStack[None]):
    """Leaving the `with` block restores all that was set through it."""

    def __init__(self) -> None:
        super().__init__()
        self.version = gl.version()

    def set(self, setter: Callable[..., object], names: Sequence[int], *values: int) -> None:
        """`names` query the arguments of `setter`: one each, or one for all."""
        old = [value for name in names for value in gl.integers(name, len(values) // len(names))]
        self.callback(setter, *old)
        setter(*values)

    def bind(self, binder: Callable[..., object], target: int, binding: int, name: int) -> None:
        self.set(partial(binder, target), [binding], name)

    def switch(self, capability: int, on: bool) -> None:
        if bool(gl.IsEnabled(capability)) != on:
            self.callback(gl.Disable if on else gl.Enable, capability)
            (gl.Enable if on else gl.Disable)(capability)

    def blend(self, color: tuple[int, int], alpha: tuple[int, int]) -> None:
        """Each pair has the factors of the source and the destination."""
        self.switch(gl.BLEND, True)
        equations = [gl.BLEND_EQUATION_RGB, gl.BLEND_EQUATION_ALPHA]
        self.set(gl.BlendEquationSeparate, equations, gl.FUNC_ADD, gl.FUNC_ADD)
        factors = [gl.BLEND_SRC_RGB, gl.BLEND_DST_RGB, gl.BLEND_SRC_ALPHA, gl.BLEND_DST_ALPHA]
        self.set(gl.BlendFuncSeparate, factors, *color, *alpha)

    def reach_every_pixel(self) -> None:
        """Switches off the tests and masks, as live2d-py does while it draws."""
        for test in (gl.SCISSOR_TEST, gl.STENCIL_TEST, gl.DEPTH_TEST, gl.CULL_FACE):
            self.switch(test, False)
        self.set(gl.ColorMask, [gl.COLOR_WRITEMASK], 1, 1, 1, 1)
        # A core profile has one mode for both faces, and may report only that.
        front, back = gl.integers(gl.POLYGON_MODE, 2)
        if back and back != front:
            self.callback(gl.PolygonMode, gl.BACK, back)
        self.callback(gl.PolygonMode, gl.FRONT_AND_BACK, front)
        gl.PolygonMode(gl.FRONT_AND_BACK, gl.FILL)

    def use_texture(self, texture: int) -> None:
        """On the first unit, with its own filters."""
        self.set(gl.ActiveTexture, [gl.ACTIVE_TEXTURE], gl.TEXTURE0)
        self.bind(gl.BindTexture, gl.TEXTURE_2D, gl.TEXTURE_BINDING_2D, texture)
        if self.version >= (3, 3):
            self.bind(gl.BindSampler, 0, gl.SAMPLER_BINDING, 0)

    def unpack_tightly(self) -> None:
        self.bind(gl.BindBuffer, gl.PIXEL_UNPACK_BUFFER, gl.PIXEL_UNPACK_BUFFER_BINDING, 0)
        for name in (gl.UNPACK_ROW_LENGTH, gl.UNPACK_SKIP_ROWS, gl.UNPACK_SKIP_PIXELS):
            self.bind(gl.PixelStorei, name, name, 0)
        self.bind(gl.PixelStorei, gl.UNPACK_ALIGNMENT, gl.UNPACK_ALIGNMENT, 4)
