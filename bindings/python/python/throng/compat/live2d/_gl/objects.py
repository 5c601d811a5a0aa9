"""Makes shaders, programs and textures in the current context."""

import ctypes
from collections.abc import Callable
from contextlib import ExitStack

import numpy as np
from numpy.typing import NDArray

from . import gl
from .state import Changes


def shader(source: str | bytes, kind: int) -> int:
    gl.version()
    name: int = gl.CreateShader(kind)
    text = ctypes.c_char_p(source.encode() if isinstance(source, str) else source)
    gl.ShaderSource(name, 1, ctypes.byref(text), None)
    gl.CompileShader(name)
    if not gl.status(gl.GetShaderiv, name, gl.COMPILE_STATUS):
        raise _failure(name, gl.GetShaderInfoLog, gl.DeleteShader)
    return name


def program(vertex_source: str | bytes, fragment_source: str | bytes) -> int:
    with ExitStack() as cleanup:
        shaders = []
        for source, kind in ((vertex_source, gl.VERTEX_SHADER), (fragment_source, gl.FRAGMENT_SHADER)):
            shaders.append(shader(source, kind))
            cleanup.callback(gl.DeleteShader, shaders[-1])
        name: int = gl.CreateProgram()
        for stage in shaders:
            gl.AttachShader(name, stage)
        gl.LinkProgram(name)
    if not gl.status(gl.GetProgramiv, name, gl.LINK_STATUS):
        raise _failure(name, gl.GetProgramInfoLog, gl.DeleteProgram)
    return name


def _failure(name: int, get_log: Callable[..., object], delete: Callable[..., object]) -> RuntimeError:
    log = ctypes.create_string_buffer(4096)
    get_log(name, len(log), None, log)
    delete(name)
    return RuntimeError(log.value.decode(errors="replace"))


def texture(pixels: NDArray[np.uint8], *, mipmaps: bool = False, wrap: int = gl.CLAMP_TO_EDGE) -> int:
    """From rows of RGBA. The first row lies at `v = 0`."""
    pixels = np.ascontiguousarray(pixels)
    height, width, _ = pixels.shape
    with Changes() as changes:
        name = gl.generate(gl.GenTextures)
        changes.use_texture(name)
        changes.unpack_tightly()
        gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels.ctypes.data)
        gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR if mipmaps else gl.LINEAR)
        gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrap)
        gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wrap)
        if mipmaps:
            gl.GenerateMipmap(gl.TEXTURE_2D)
    return name
