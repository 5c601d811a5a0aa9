"""`print` with a tag for the level. As in live2d-py, `enableLog` and `setLogLevel` do not reach it."""

from collections.abc import Callable
from typing import Any


def _printer(level: str) -> Callable[..., None]:
    def log(*args: object, **kwargs: Any) -> None:
        print(f"[{level}] ", *args, **kwargs)

    return log


LOGD, LOGI, LOGW, LOGE = map(_printer, "DIWE")

# Their names in older programs.
Debug, Info, Warn, Error = LOGD, LOGI, LOGW, LOGE
