"""Makes OpenGL objects in the current context, and leaves its bindings as they were."""

import numpy as np
from numpy.typing import ArrayLike

from throng._types import StrPath

from .._gl import gl, objects
from .._gl.state import Changes


def compile_shader(shader_src: str | bytes, shader_type: int) -> int:
    """A failure is a `RuntimeError` with the compiler's log."""
    return objects.shader(shader_src, shader_type)


def create_program(vs: str | bytes, fs: str | bytes) -> int:
    """From the sources of a vertex and a fragment shader."""
    return objects.program(vs, fs)


def create_vao(v_pos: ArrayLike, uv_coord: ArrayLike) -> int:
    """Attributes 0 and 1 have two floats for each vertex."""
    with Changes() as changes:
        array = gl.generate(gl.GenVertexArrays)
        changes.set(gl.BindVertexArray, [gl.VERTEX_ARRAY_BINDING], array)
        for attribute, values in enumerate((v_pos, uv_coord)):
            floats = np.ascontiguousarray(values, np.float32)
            changes.bind(gl.BindBuffer, gl.ARRAY_BUFFER, gl.ARRAY_BUFFER_BINDING, gl.generate(gl.GenBuffers))
            gl.BufferData(gl.ARRAY_BUFFER, floats.nbytes, floats.ctypes.data, gl.STATIC_DRAW)
            gl.VertexAttribPointer(attribute, 2, gl.FLOAT, False, 0, None)
            gl.EnableVertexAttribArray(attribute)
    return array


def create_texture(imagePath: StrPath) -> int:
    """A picture from a file, with mipmaps, and its bottom at `v = 0`. It needs Pillow."""
    import PIL.Image

    with PIL.Image.open(imagePath) as image:
        return objects.texture(np.asarray(image.convert("RGBA"))[::-1], mipmaps=True, wrap=gl.REPEAT)


def create_canvas_framebuffer(width: int, height: int) -> tuple[int, int]:
    """A framebuffer, and the transparent texture that it draws into."""
    texture = objects.texture(np.zeros((height, width, 4), np.uint8))
    framebuffer = gl.generate(gl.GenFramebuffers)
    with Changes() as changes:
        changes.bind(gl.BindFramebuffer, gl.DRAW_FRAMEBUFFER, gl.DRAW_FRAMEBUFFER_BINDING, framebuffer)
        gl.FramebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)
    return framebuffer, texture
