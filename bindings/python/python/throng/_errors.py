"""The exceptions. A wrong type of argument is a plain `TypeError`."""

from collections.abc import Sequence


class Error(Exception):
    """The base of all that throng raises."""


class LoadError(Error):
    """A file could not be loaded. `file` names it; it may be one that the model refers to."""

    def __init__(self, message: str, file: str = "") -> None:
        Exception.__init__(self, message)
        self.file = file


class MissingFileError(LoadError, FileNotFoundError):
    """A file does not exist."""


class LimitError(LoadError):
    """A file is past one of the `Limits`."""


class OutsideRootError(LoadError):
    """A path leads outside the root."""


class SeveralModelsError(LoadError):
    """A folder or a zip holds several models. `paths` has their paths within it."""

    def __init__(self, message: str, file: str = "", paths: Sequence[str] = ()) -> None:
        super().__init__(message, file)
        self.paths = tuple(paths)


class InvalidValueError(Error, ValueError):
    """An argument is not finite, out of range, of the wrong shape, or for another model.

    The call has changed nothing.
    """


class NotFoundError(Error, LookupError):
    """A name or an index stands for nothing. The call has changed nothing."""


class StaleAvatarError(NotFoundError):
    """The avatar has left the crowd, or was never in it."""


class RenderError(Error):
    """The renderer could not draw."""


class NoDriverError(RenderError):
    """There is no Vulkan driver. The message says what to install."""


class InternalError(Error):
    """A bug in throng."""
