"""Loads settings that are given as text, whose files may lie anywhere."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from throng import live2d

_PATH_KEYS = {"moc", "model", "textures", "physics", "pose", "displayinfo", "userdata", "file", "sound"}


def load(text: str, folder: str) -> tuple[live2d.Model, str]:
    """The model and its source. No path may leave that, so they are respelt from a folder that holds them all."""
    folder = os.path.abspath(folder)
    try:
        settings = json.loads(text.removeprefix("\ufeff"))
    except ValueError:
        # The loader forgives more than `json`, and says what is wrong.
        return live2d.Model.from_settings(text, folder, deform_hidden=True), folder

    folders = []

    def absolute(path: str) -> str:
        path = os.path.normpath(os.path.join(folder, path.replace("\\", "/")))
        folders.append(os.path.dirname(path))
        return path

    settings = _with_paths(settings, absolute)
    top = os.path.commonpath(folders or [folder])
    settings = _with_paths(settings, lambda path: Path(path).relative_to(top).as_posix())
    return live2d.Model.from_settings(json.dumps(settings), top, deform_hidden=True), top


def _with_paths(value: Any, change: Callable[[str], str], key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _with_paths(member, change, name) for name, member in value.items()}
    if isinstance(value, list):
        return [_with_paths(item, change, key) for item in value]
    return change(value) if isinstance(value, str) and value and key.lower() in _PATH_KEYS else value
