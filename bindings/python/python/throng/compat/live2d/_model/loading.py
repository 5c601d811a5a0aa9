"""Loading, and facts about the model."""

import os
from pathlib import Path

import throng
from throng import live2d
from throng._types import StrPath

from .. import _log, _settings
from .base import Base, Loaded


class Loading(Base):
    def LoadModelJson(self, path: StrPath, create_renderer: bool = True) -> None:
        """Loads a model of either generation. Its files may lie anywhere, as in live2d-py.

        It needs no OpenGL context, whatever `create_renderer` is. If it raises `throng.LoadError`, the
        model that was loaded before stays.
        """
        model = live2d.Model.open(os.path.abspath(path), root="/", deform_hidden=True)
        self._throng_adopt(model, os.fspath(path) if os.path.isdir(path) else os.path.dirname(path) or ".")

    def LoadFromJsonString(self, json_data: str, create_renderer: bool = True, root_path: StrPath = "") -> None:
        """The same from the text of the settings. Their relative paths start at `root_path`."""
        model, source = _settings.load(json_data, os.fspath(root_path))
        self._throng_adopt(model, os.fspath(root_path), source)

    def _throng_adopt(self, model: live2d.Model, folder: str, source: str = "") -> None:
        home = folder + "/" if folder and folder[-1] not in "/\\" else folder
        self._throng_loaded = Loaded(model, home, source, self._throng_is_pure_python)
        for warning in model.warnings:
            _log.warning(warning)

    def GetModelHomeDir(self) -> str:
        """The folder of the settings, with a slash at its end."""
        return self._throng.home

    def Version(self) -> int:
        """2 for Cubism 2, and 3 for all later ones."""
        return self._throng.model.generation

    def IsV2(self) -> bool:
        """Whether it is a Cubism 2 model."""
        return self.Version() == 2

    def IsV3(self) -> bool:
        """Whether it is a model of Cubism 3 or later."""
        return self.Version() == 3

    def HasMocConsistencyFromFile(self, name: StrPath) -> bool:
        """Whether a file is a sound `.moc3`. A relative path starts at the model's folder."""
        home = self._throng_loaded.absolute_home if self._throng_loaded else ""
        try:
            return live2d.check_moc(Path(home, name).read_bytes(), name=os.fspath(name)) == 3
        except (OSError, throng.LoadError) as error:
            _log.warning(error)
            return False

    def GetCanvasSize(self) -> tuple[float, float]:
        """In the units of the vertices, which are pixels for Cubism 2."""
        return self.GetCanvasSizePixel() if self.IsV2() else self._throng.model.canvas.bounds.size

    def GetCanvasSizePixel(self) -> tuple[float, float]:
        """In the editor's pixels."""
        canvas = self._throng.model.canvas
        width, height = (round(side * canvas.pixels_per_unit, 2) for side in canvas.bounds.size)
        return width, height

    def GetPixelsPerUnit(self) -> float:
        """How many of the editor's pixels make a unit of the vertices."""
        return 1.0 if self.IsV2() else self._throng.model.canvas.pixels_per_unit
