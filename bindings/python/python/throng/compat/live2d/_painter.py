"""Draws an avatar off screen with Vulkan, and lays the picture over the caller's OpenGL framebuffer."""

import itertools
import threading
import weakref
from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

import throng
from throng import live2d

from ._gl import gl, objects, quad
from ._gl.state import Changes
from ._view import Matrix

_Pixels = NDArray[np.uint8]
_CLEAR, _WHITE = (0.0, 0.0, 0.0, 0.0), (1.0, 1.0, 1.0, 1.0)
_OVER = (gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
_TO_MID_DEPTH = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0.5], [0, 0, 0, 1]])
_LONGEST_SIDE = 8192
# Only the tiles that an avatar covers are drawn. Large ones seldom change the size of the picture.
_TILE = 64


class _SharedRenderer:
    """One device for all models and contexts, opened when it is first needed."""

    def __init__(self) -> None:
        self._renderer: throng.Renderer | None = None
        self._lock = threading.Lock()
        # The garbage collector hands models in at any moment, even while the lock is held.
        self._unwanted: deque[live2d.Model] = deque()

    def render(
        self, crowd: live2d.Crowd, camera: throng.Camera, size: tuple[int, int], background: tuple[float, ...]
    ) -> _Pixels:
        with self._lock:
            self._renderer = self._renderer or throng.Renderer()
            self._unload_unwanted()
            return self._renderer.render(crowd, camera, size, background=background, premultiplied=True)

    def unload(self, model: live2d.Model) -> None:
        self._unwanted.append(model)
        if self._lock.acquire(blocking=False):
            try:
                self._unload_unwanted()
            finally:
                self._lock.release()

    def _unload_unwanted(self) -> None:
        while self._unwanted:
            model = self._unwanted.pop()
            if self._renderer is not None:
                self._renderer.unload(model)

    def close(self) -> None:
        with self._lock:
            renderer, self._renderer = self._renderer, None
            self._unwanted.clear()
            if renderer is not None:
                renderer.close()


_shared = _SharedRenderer()
close = _shared.close


@dataclass(frozen=True)
class _Patch:
    """A rectangle of the viewport. Like OpenGL, it counts pixels from the bottom left."""

    left: int
    bottom: int
    width: int
    height: int

    @classmethod
    def around(cls, points: ArrayLike, to_clip: Matrix, width: int, height: int, tile: int = 1) -> "_Patch":
        """The tiles of a viewport that the box around some points of the model touches."""
        pixels = (np.asarray(points) @ to_clip[:2, :2].T + to_clip[:2, 3] + 1) * (width / 2, height / 2)
        left, bottom = np.clip(np.floor(pixels.min(axis=0) / tile) * tile, 0, (width, height))
        right, top = np.clip(np.ceil(pixels.max(axis=0) / tile) * tile, 0, (width, height))
        return cls(int(left), int(bottom), int(right - left), int(top - bottom))

    def zoom(self, width: int, height: int) -> Matrix:
        """From the clip space of a viewport of that size to the patch's own."""
        zoom = np.diag([width / self.width, height / self.height, 1.0, 1.0])
        zoom[0, 3] = (width - 2 * self.left) / self.width - 1
        zoom[1, 3] = (height - 2 * self.bottom) / self.height - 1
        return zoom


class Painter:
    """Draws one avatar, whose placement is the identity."""

    def __init__(self, avatar: live2d.Avatar) -> None:
        self._avatar = avatar
        drawables = avatar.model.drawables
        self._multiplying = [each.index for each in drawables if each.blend[0] == "classic_multiply" and len(each.uvs)]
        weakref.finalize(self, _shared.unload, avatar.model).atexit = False

    def unload(self) -> None:
        """Gives up the model's textures, until it is painted again."""
        _shared.unload(self._avatar.model)

    def paint(self, to_clip: Matrix) -> None:
        """`to_clip` takes model units to the clip space of the current viewport."""
        with Changes() as changes:
            left, bottom, width, height = gl.integers(gl.VIEWPORT, 4)
            bounds = self._avatar.bounds()
            corners = list(itertools.product(*zip(bounds.min, bounds.max, strict=True)))
            patch = _Patch.around(corners, to_clip, width, height, _TILE)
            if not (patch.width and patch.height and np.linalg.det(to_clip)):
                return
            longest = min(_LONGEST_SIDE, gl.integer(gl.MAX_TEXTURE_SIZE))
            size = min(patch.width, longest), min(patch.height, longest)
            picture, veil = self._render(patch.zoom(width, height) @ to_clip, size)

            changes.reach_every_pixel()
            changes.set(gl.Viewport, [gl.VIEWPORT], left + patch.left, bottom + patch.bottom, patch.width, patch.height)
            if veil is not None:
                _blend(veil, color=(gl.ZERO, gl.SRC_COLOR), alpha=(gl.ZERO, gl.ONE))
            _blend(picture, color=_OVER if veil is None else (gl.ONE, gl.ONE), alpha=_OVER)

    def _render(self, to_clip: Matrix, size: tuple[int, int]) -> tuple[_Pixels, _Pixels | None]:
        """The picture, and its veil: how much of the background shows through, in each colour.

        Alpha says that, unless a multiplying mesh lies on the background. Then a second picture, on white,
        tells. Where that is too bright to tell, an additive mesh is the likely cause, and alpha is right.
        """
        camera = throng.Camera(np.identity(4), _TO_MID_DEPTH @ to_clip)
        picture = _shared.render(self._avatar.crowd, camera, size, _CLEAR)[::-1]
        if not self._tints_background(picture, to_clip):
            return picture, None
        on_white = _shared.render(self._avatar.crowd, camera, size, _WHITE)[::-1]
        veil = np.maximum(on_white, picture) - picture
        return picture, np.where(on_white == 255, 255 - picture[..., 3:], veil)

    def _tints_background(self, picture: _Pixels, to_clip: Matrix) -> bool:
        height, width, _ = picture.shape
        opacities = self._avatar.drawables()["opacity"]
        for drawable in self._multiplying:
            if opacities[drawable] > 0:
                box = _Patch.around(self._avatar.vertices(drawable), to_clip, width, height)
                if (picture[box.bottom :, box.left :][: box.height, : box.width, 3] < 255).any():
                    return True
        return False


def _blend(picture: _Pixels, *, color: tuple[int, int], alpha: tuple[int, int]) -> None:
    with Changes() as changes:
        texture = objects.texture(picture)
        changes.callback(gl.delete, gl.DeleteTextures, texture)
        changes.blend(color, alpha)
        quad.draw(changes, texture)
