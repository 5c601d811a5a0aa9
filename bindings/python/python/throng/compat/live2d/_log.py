"""The layer's own messages. They go through `logging`, if live2d-py's two switches let them."""

import logging
from dataclasses import dataclass

from ._constants import LogLevels

_logger = logging.getLogger("throng.compat.live2d")


@dataclass
class _Switches:
    enabled: bool = True
    level: int = LogLevels.LV_INFO


switches = _Switches()


def warning(message: object) -> None:
    if switches.enabled and switches.level <= LogLevels.LV_WARN:
        _logger.warning("%s", message)


def error(message: object) -> None:
    if switches.enabled and switches.level <= LogLevels.LV_ERROR:
        _logger.error("%s", message)
