"""The functions that every module of live2d-py has."""

from . import _log, _painter
from ._gl import gl, quad

__all__ = [
    "clearBuffer",
    "dispose",
    "enableLog",
    "getLogLevel",
    "glInit",
    "glRelease",
    "glewInit",
    "init",
    "isLogEnabled",
    "setLogEnable",
    "setLogLevel",
]


def init() -> None:
    """Has nothing to do: the first `Draw` opens the renderer."""


def dispose() -> None:
    """Closes the renderer. Models stay usable, and the next `Draw` opens another."""
    _painter.close()


def glInit() -> None:
    """Has nothing to do: each `Draw` works with the context that is current."""


def glRelease() -> None:
    """Frees what `Draw` keeps in the current OpenGL context, if there is one."""
    quad.release()


def clearBuffer(r: float = 0.0, g: float = 0.0, b: float = 0.0, a: float = 0.0) -> None:
    """Sets the clear colour, and clears the current framebuffer's colour and depth."""
    gl.version()
    gl.ClearColor(r, g, b, a)
    gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)


def enableLog(enable: bool) -> None:
    """Switches the messages of the logger `throng.compat.live2d` on or off."""
    _log.switches.enabled = bool(enable)


def isLogEnabled() -> bool:
    """Whether messages are on."""
    return _log.switches.enabled


def setLogLevel(level: int) -> None:
    """Drops the messages below one of `LogLevels`."""
    _log.switches.level = level


def getLogLevel() -> int:
    """The least of `LogLevels` that is shown."""
    return _log.switches.level


# Their names in older programs.
glewInit = glInit
setLogEnable = enableLog
