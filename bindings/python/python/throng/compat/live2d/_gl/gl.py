"""OpenGL through ctypes. Nothing is loaded before the first call.

PyOpenGL would tie the process to GLX or to EGL, and raise the errors that the caller has left pending.
"""

import ctypes
import re
import sys
from collections.abc import Callable
from ctypes import c_char_p, c_float, c_int, c_ssize_t, c_ubyte, c_uint, c_void_p
from functools import cache
from typing import Any

ZERO, ONE, SRC_COLOR, ONE_MINUS_SRC_ALPHA = 0, 1, 0x0300, 0x0303
FUNC_ADD, BLEND_EQUATION_RGB, BLEND_EQUATION_ALPHA = 0x8006, 0x8009, 0x883D
BLEND_DST_RGB, BLEND_SRC_RGB, BLEND_DST_ALPHA, BLEND_SRC_ALPHA = 0x80C8, 0x80C9, 0x80CA, 0x80CB
BLEND, CULL_FACE, DEPTH_TEST, STENCIL_TEST, SCISSOR_TEST = 0x0BE2, 0x0B44, 0x0B71, 0x0B90, 0x0C11
POLYGON_MODE, BACK, FRONT_AND_BACK, FILL = 0x0B40, 0x0405, 0x0408, 0x1B02
VERSION, VIEWPORT, COLOR_WRITEMASK, MAX_TEXTURE_SIZE = 0x1F02, 0x0BA2, 0x0C23, 0x0D33
COLOR_BUFFER_BIT, DEPTH_BUFFER_BIT, TRIANGLES = 0x4000, 0x0100, 0x0004
RGBA, RGBA8, UNSIGNED_BYTE, FLOAT = 0x1908, 0x8058, 0x1401, 0x1406

TEXTURE_2D, TEXTURE_BINDING_2D, SAMPLER_BINDING = 0x0DE1, 0x8069, 0x8919
TEXTURE0, ACTIVE_TEXTURE = 0x84C0, 0x84E0
TEXTURE_MIN_FILTER, TEXTURE_WRAP_S, TEXTURE_WRAP_T = 0x2801, 0x2802, 0x2803
LINEAR, LINEAR_MIPMAP_LINEAR, REPEAT, CLAMP_TO_EDGE = 0x2601, 0x2703, 0x2901, 0x812F
UNPACK_ROW_LENGTH, UNPACK_SKIP_ROWS, UNPACK_SKIP_PIXELS, UNPACK_ALIGNMENT = 0x0CF2, 0x0CF3, 0x0CF4, 0x0CF5
PIXEL_UNPACK_BUFFER, PIXEL_UNPACK_BUFFER_BINDING = 0x88EC, 0x88EF

ARRAY_BUFFER, ARRAY_BUFFER_BINDING, VERTEX_ARRAY_BINDING, STATIC_DRAW = 0x8892, 0x8894, 0x85B5, 0x88E4
DRAW_FRAMEBUFFER, DRAW_FRAMEBUFFER_BINDING, COLOR_ATTACHMENT0 = 0x8CA9, 0x8CA6, 0x8CE0
READ_FRAMEBUFFER, READ_FRAMEBUFFER_BINDING = 0x8CA8, 0x8CAA
FRAGMENT_SHADER, VERTEX_SHADER, CURRENT_PROGRAM = 0x8B30, 0x8B31, 0x8B8D
COMPILE_STATUS, LINK_STATUS = 0x8B81, 0x8B82

if sys.platform == "win32":
    _prototype = ctypes.WINFUNCTYPE

    def _address(name: str) -> int:
        library = ctypes.WinDLL("opengl32")
        if hasattr(library, name):
            return ctypes.cast(library[name], c_void_p).value or 0
        address = _prototype(c_ssize_t, c_char_p)(("wglGetProcAddress", library))(name.encode())
        # Some drivers report a failure by a small number.
        return 0 if -1 <= address <= 3 else int(address)

    _current_context = _prototype(c_void_p)(("wglGetCurrentContext", ctypes.WinDLL("opengl32")))

    def _scope() -> object:
        """Addresses hold for one context only."""
        return _current_context()
else:
    _prototype = ctypes.CFUNCTYPE

    @cache
    def _library() -> ctypes.CDLL:
        # On Linux both dispatch to the current context, whether GLX or EGL has made it.
        for name in ("libGL.so.1", "libOpenGL.so.0", "/System/Library/Frameworks/OpenGL.framework/OpenGL"):
            try:
                return ctypes.CDLL(name)
            except OSError:
                continue
        raise RuntimeError("there is no OpenGL library; Debian's is in the package libgl1")

    def _address(name: str) -> int:
        return ctypes.cast(getattr(_library(), name, 0), c_void_p).value or 0

    def _scope() -> object:
        return None


class _Function:
    def __init__(self, name: str, *arguments: type, result: type | None = None) -> None:
        self._name, self._type = f"gl{name}", _prototype(result, *arguments)
        self._bound: dict[object, Callable[..., Any]] = {}

    def __call__(self, *arguments: object) -> Any:
        if (scope := _scope()) not in self._bound:
            if not (address := _address(self._name)):
                raise RuntimeError(f"this OpenGL lacks {self._name}")
            self._bound[scope] = self._type(address)
        return self._bound[scope](*arguments)


ActiveTexture = _Function("ActiveTexture", c_uint)
AttachShader = _Function("AttachShader", c_uint, c_uint)
BindBuffer = _Function("BindBuffer", c_uint, c_uint)
BindFramebuffer = _Function("BindFramebuffer", c_uint, c_uint)
BindSampler = _Function("BindSampler", c_uint, c_uint)
BindTexture = _Function("BindTexture", c_uint, c_uint)
BindVertexArray = _Function("BindVertexArray", c_uint)
BlendEquationSeparate = _Function("BlendEquationSeparate", c_uint, c_uint)
BlendFuncSeparate = _Function("BlendFuncSeparate", *[c_uint] * 4)
BufferData = _Function("BufferData", c_uint, c_ssize_t, c_void_p, c_uint)
Clear = _Function("Clear", c_uint)
ClearColor = _Function("ClearColor", *[c_float] * 4)
ColorMask = _Function("ColorMask", *[c_ubyte] * 4)
CompileShader = _Function("CompileShader", c_uint)
CreateProgram = _Function("CreateProgram", result=c_uint)
CreateShader = _Function("CreateShader", c_uint, result=c_uint)
DeleteFramebuffers = _Function("DeleteFramebuffers", c_int, c_void_p)
DeleteProgram = _Function("DeleteProgram", c_uint)
DeleteShader = _Function("DeleteShader", c_uint)
DeleteTextures = _Function("DeleteTextures", c_int, c_void_p)
DeleteVertexArrays = _Function("DeleteVertexArrays", c_int, c_void_p)
Disable = _Function("Disable", c_uint)
DrawArrays = _Function("DrawArrays", c_uint, c_int, c_int)
Enable = _Function("Enable", c_uint)
EnableVertexAttribArray = _Function("EnableVertexAttribArray", c_uint)
FramebufferTexture2D = _Function("FramebufferTexture2D", *[c_uint] * 4, c_int)
GenBuffers = _Function("GenBuffers", c_int, c_void_p)
GenFramebuffers = _Function("GenFramebuffers", c_int, c_void_p)
GenTextures = _Function("GenTextures", c_int, c_void_p)
GenVertexArrays = _Function("GenVertexArrays", c_int, c_void_p)
GenerateMipmap = _Function("GenerateMipmap", c_uint)
GetIntegerv = _Function("GetIntegerv", c_uint, c_void_p)
GetProgramInfoLog = _Function("GetProgramInfoLog", c_uint, c_int, c_void_p, c_char_p)
GetProgramiv = _Function("GetProgramiv", c_uint, c_uint, c_void_p)
GetShaderInfoLog = _Function("GetShaderInfoLog", c_uint, c_int, c_void_p, c_char_p)
GetShaderiv = _Function("GetShaderiv", c_uint, c_uint, c_void_p)
GetString = _Function("GetString", c_uint, result=c_char_p)
GetUniformLocation = _Function("GetUniformLocation", c_uint, c_char_p, result=c_int)
IsEnabled = _Function("IsEnabled", c_uint, result=c_ubyte)
IsProgram = _Function("IsProgram", c_uint, result=c_ubyte)
LinkProgram = _Function("LinkProgram", c_uint)
PixelStorei = _Function("PixelStorei", c_uint, c_int)
PolygonMode = _Function("PolygonMode", c_uint, c_uint)
Rectf = _Function("Rectf", *[c_float] * 4)
ShaderSource = _Function("ShaderSource", c_uint, c_int, c_void_p, c_void_p)
TexImage2D = _Function("TexImage2D", c_uint, *[c_int] * 5, c_uint, c_uint, c_void_p)
TexParameteri = _Function("TexParameteri", c_uint, c_uint, c_int)
Uniform2f = _Function("Uniform2f", c_int, c_float, c_float)
UseProgram = _Function("UseProgram", c_uint)
VertexAttribPointer = _Function("VertexAttribPointer", c_uint, c_int, c_uint, c_ubyte, c_int, c_void_p)
Viewport = _Function("Viewport", *[c_int] * 4)


def version() -> tuple[int, int]:
    """That of the current context. It is an error if there is none that will do."""
    text = (GetString(VERSION) or b"").decode(errors="replace")
    if not text:
        raise RuntimeError("no OpenGL context is current on this thread")
    match = re.match(r"(\d+)\.(\d+)", text)
    if not match or (found := (int(match[1]), int(match[2]))) < (2, 1):
        raise NotImplementedError(f"desktop OpenGL 2.1 or later is needed, and {text!r} is not supported")
    return found


def integers(name: int, count: int) -> list[int]:
    values = (c_int * 4)()
    GetIntegerv(name, values)
    return values[:count]


def integer(name: int) -> int:
    return integers(name, 1)[0]


def status(getter: _Function, item: int, name: int) -> bool:
    value = c_int()
    getter(item, name, ctypes.byref(value))
    return bool(value.value)


def generate(generator: _Function) -> int:
    name = c_uint()
    generator(1, ctypes.byref(name))
    return name.value


def delete(deleter: _Function, name: int) -> None:
    deleter(1, ctypes.byref(c_uint(name)))
