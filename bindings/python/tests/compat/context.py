"""OpenGL contexts with no display, through EGL."""

import ctypes
import os

import numpy as np

os.environ["PYOPENGL_PLATFORM"] = "egl"

from OpenGL import EGL, GL
from OpenGL.EGL.EXT.platform_base import eglGetPlatformDisplayEXT

__all__ = ["GL", "Context", "pixels"]
SURFACELESS_MESA = 0x31DD


def _attributes(*values):
    return (EGL.EGLint * (len(values) + 1))(*values, EGL.EGL_NONE)


class Context:
    """It is current from the start."""

    def __init__(self, size, core=False):
        self.display = eglGetPlatformDisplayEXT(SURFACELESS_MESA, None, None)
        EGL.eglInitialize(self.display, None, None)
        EGL.eglBindAPI(EGL.EGL_OPENGL_API)
        kind = (EGL.EGL_SURFACE_TYPE, EGL.EGL_PBUFFER_BIT, EGL.EGL_RENDERABLE_TYPE, EGL.EGL_OPENGL_BIT)
        bits = (EGL.EGL_RED_SIZE, 8, EGL.EGL_ALPHA_SIZE, 8, EGL.EGL_DEPTH_SIZE, 24, EGL.EGL_STENCIL_SIZE, 8)
        config, count = EGL.EGLConfig(), EGL.EGLint()
        EGL.eglChooseConfig(self.display, _attributes(*kind, *bits), ctypes.pointer(config), 1, ctypes.pointer(count))
        profile = (EGL.EGL_CONTEXT_MAJOR_VERSION, 3, EGL.EGL_CONTEXT_MINOR_VERSION, 3) if core else ()
        self.handle = EGL.eglCreateContext(self.display, config, EGL.EGL_NO_CONTEXT, _attributes(*profile))
        extent = _attributes(EGL.EGL_WIDTH, size[0], EGL.EGL_HEIGHT, size[1])
        self.surface = EGL.eglCreatePbufferSurface(self.display, config, extent)
        self.make_current()

    def make_current(self):
        EGL.eglMakeCurrent(self.display, self.surface, self.surface, self.handle)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        EGL.eglMakeCurrent(self.display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, EGL.EGL_NO_CONTEXT)
        EGL.eglDestroyContext(self.display, self.handle)
        EGL.eglDestroySurface(self.display, self.surface)


def pixels(size):
    """RGBA, with the top row first."""
    data = GL.glReadPixels(0, 0, *size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
    return np.frombuffer(bytes(data), np.uint8).reshape(size[1], size[0], 4)[::-1].astype(np.int16)
