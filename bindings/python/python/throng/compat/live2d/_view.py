"""Where live2d-py puts a model in the window. Each generation has its own rules."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from throng import live2d

Matrix = NDArray[np.float64]
_FAR_AWAY = 1e30


def _map(scale: tuple[float, float] = (1, 1), offset: tuple[float, float] = (0, 0), degrees: float = 0) -> Matrix:
    """Scales, turns counter-clockwise, then moves."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    matrix = np.identity(4)
    matrix[:2, :2] = np.array([[cos, -sin], [sin, cos]]) * scale
    matrix[:2, 3] = offset
    return matrix


def to_vertex_units(model: live2d.Model) -> Matrix:
    """From model units to live2d-py's. For Cubism 2 those are the canvas's pixels, from its top left."""
    if model.generation == 3:
        return _map()
    unit, bounds = model.canvas.pixels_per_unit, model.canvas.bounds
    return _map((unit, -unit), (-unit * bounds.min[0], unit * bounds.max[1]))


def layout(model: live2d.Model) -> Matrix:
    """From model units to the view that the settings' layout asks for."""
    placement = model.layout
    (scale_x, scale_y), (x, y) = np.broadcast_to(placement.scale, 2), placement.translation
    return _map((scale_x, scale_y), (x, y))


def undo(matrix: Matrix, x: float, y: float) -> tuple[float, float] | None:
    """The point that `matrix` takes to `(x, y)`. There is none at a scale of 0, or for NaN."""
    (a, b, _, right), (c, d, _, up) = matrix[:2].tolist()
    if not (area := a * d - b * c):
        return None
    x, y = (d * (x - right) - b * (y - up)) / area, (a * (y - up) - c * (x - right)) / area
    return (x, y) if abs(x) + abs(y) < _FAR_AWAY else None


@dataclass
class View:
    """`is_pure_python` stands for the module `v2`, which alone heeds a layout, and turns as Cubism 3 does."""

    is_pure_python: bool
    size: tuple[int, int] | None = None
    offset: tuple[float, float] = (0.0, 0.0)
    scale: tuple[float, float] = (1.0, 1.0)
    degrees: float = 0.0
    _last: tuple[object, Matrix] | None = None

    def to_clip(self, model: live2d.Model) -> Matrix:
        """From model units. It is kept, since programs test a point against mesh after mesh."""
        inputs = model, self.size, self.offset, self.scale, self.degrees
        if self._last is None or self._last[0] != inputs:
            self._last = inputs, self._fit(model)
        return self._last[1]

    def _fit(self, model: live2d.Model) -> Matrix:
        width, height = self._size(model)
        by_width, by_height = _map((1, width / height)), _map((height / width, 1))
        if model.generation == 3:
            across, up = model.canvas.bounds.size
            fits_width = across > 1 and width < height
            fit = 2 / ((across if fits_width else up) or 1)
            return (
                (by_width if fits_width else by_height) @ _map(self.scale, self.offset, self.degrees) @ _map((fit, fit))
            )
        if self.is_pure_python:
            turned = _map(degrees=self.degrees) @ layout(model)
        else:
            turned = _map((2, 2), degrees=-self.degrees)
        return _map(self.scale, self.offset) @ (by_width if width < height else by_height) @ turned

    def model_point(self, model: live2d.Model, x: float, y: float) -> tuple[float, float] | None:
        """What is drawn at a pixel."""
        width, height = self._size(model)
        return undo(self.to_clip(model), 2 * x / width - 1, 1 - 2 * y / height)

    def gaze_target(self, model: live2d.Model, x: float, y: float) -> tuple[float, float]:
        """From the middle of the window, wherever the model stands."""
        width, height = self._size(model)
        return (2 * x - width) / height, (height - 2 * y) / height

    def _size(self, model: live2d.Model) -> tuple[int, int]:
        return self.size or ((800, 600) if model.generation == 3 else (600, 600))
