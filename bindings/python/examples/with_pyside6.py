"""A Live2D avatar in a QOpenGLWidget, with live2d-py's API.

usage: python with_pyside6.py [MODEL [VOICE]]
"""
# Without PySide6, which is large, mypy knows nothing of the base class.
# mypy: disable-error-code="import-not-found, misc"

from pathlib import Path

import assets
from PySide6.QtCore import QTimerEvent
from PySide6.QtGui import QMouseEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QApplication

from throng.compat import live2d
from throng.compat.live2d.utils.lipsync import WavHandler


class AvatarWidget(QOpenGLWidget):
    def __init__(self, path: Path, voice: Path) -> None:
        super().__init__()
        self.model, self.speech, self.voice = live2d.Model(), WavHandler(), voice
        self.model.LoadModelJson(path)
        self.mouth = (live2d.StandardParamsV2 if self.model.IsV2() else live2d.StandardParamsV3).ParamMouthOpenY
        self.setMouseTracking(True)
        self.startTimer(16)

    def timerEvent(self, event: QTimerEvent) -> None:
        self.update()

    def resizeGL(self, width: int, height: int) -> None:
        self.model.Resize(width, height)

    def paintGL(self) -> None:
        self.model.Update()
        if self.speech.Update():
            self.model.SetParamById(self.mouth, 3 * self.speech.GetRms())
        live2d.clearBuffer(0.2, 0.2, 0.2, 1.0)
        self.model.Draw()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.model.Drag(event.position().x(), event.position().y())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for part in self.model.HitPart(event.position().x(), event.position().y(), topOnly=True):
            self.setWindowTitle(f"throng: {part}")
            self.model.StartRandomMotion(assets.reaction(self.model.GetMotionGroups()))
            self.speech.Start(self.voice)


files = assets.model_and_voice()
application = QApplication([])
widget = AvatarWidget(*files)
widget.setWindowTitle("throng")
widget.resize(480, 640)
widget.show()
application.exec()
live2d.dispose()
