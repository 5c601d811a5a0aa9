"""Runs the examples on a display of their own, moves and clicks its pointer, and reads its pixels."""

import importlib.util
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import PIL.ImageGrab
import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
WIDTH, HEIGHT = 480, 640
# Colours of the mannequin. It wears a golden bow, until its motion `Wave` swaps that for a flower.
IRIS, MOUTH, DRESS, GOLD = (0x3F, 0xAE, 0x9F), (0x8C, 0x2F, 0x45), (0xF2, 0x7F, 0x8F), (0xFF, 0xCF, 0x56)


@pytest.fixture(scope="module")
def display(require):
    require(shutil.which("Xvfb") and shutil.which("xdotool"), "Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x800x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


class Window:
    def __init__(self, display, process):
        self.display, self.process = display, process
        self.id = self.wait("a window", self.search)

    def search(self):
        # A search by name misses SDL's windows in the C locale.
        windows = self.xdotool("search", "--onlyvisible", "--class", ".").split()
        return next((id for id in windows if self.xdotool("getwindowname", id) == "throng"), None)

    def xdotool(self, *arguments):
        command, environment = ["xdotool", *map(str, arguments)], {**os.environ, "DISPLAY": self.display}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False).stdout.strip()

    def wait(self, what, look):
        deadline = time.monotonic() + 90
        while not (found := look()):
            assert self.process.poll() is None, f"it ended before it showed {what}"
            assert time.monotonic() < deadline, f"it never showed {what}"
            time.sleep(0.03)
        return found

    def picture(self):
        place = dict(line.split("=") for line in self.xdotool("getwindowgeometry", "--shell", self.id).split())
        x, y = int(place["X"]), int(place["Y"])
        return PIL.ImageGrab.grab((x, y, x + WIDTH, y + HEIGHT), xdisplay=self.display)

    def find(self, color, rows=slice(None)):
        """The `(y, x)` of the pixels of a colour."""
        return np.argwhere((np.abs(np.asarray(self.picture(), int)[rows, :, :3] - color) <= 3).all(axis=2))

    def point_at(self, x, y):
        self.xdotool("mousemove", "--window", self.id, int(x), int(y))

    def gaze(self):
        """How far right of the middle the irises are. Breathing sways them by less than 20 pixels."""
        irises = self.find(IRIS)
        return irises[:, 1].mean() - WIDTH / 2 if len(irises) > 200 else 0


def exercise(window):
    window.wait("the avatar", lambda: len(window.find(DRESS)) > 5000)
    window.point_at(WIDTH - 1, HEIGHT / 2)
    window.wait("a look to the right", lambda: window.gaze() > 20)
    window.point_at(1, HEIGHT / 2)
    window.wait("a look to the left", lambda: window.gaze() < -20)

    head = slice(HEIGHT // 3)
    bow, lips = len(window.find(GOLD, head)), len(window.find(MOUTH))
    assert bow > 500 and lips < 250
    y, x = np.median(window.find(DRESS), axis=0)
    window.point_at(x, y)

    def click_opens_mouth():
        # A busy machine may show no frame of the voice's two seconds, so it clicks again.
        window.xdotool("click", 1)
        return any(len(window.find(MOUTH)) > 400 for _ in range(20))

    window.wait("an open mouth", click_opens_mouth)
    assert window.xdotool("getwindowname", window.id) == "throng: PartBody"
    window.wait("the motion's flower", lambda: len(window.find(GOLD, head)) < bow / 2)


@pytest.mark.parametrize(
    "toolkit, model",
    [("pygame", "cubism3"), ("glfw", "cubism3"), ("glfw", "cubism2"), ("tkinter", "cubism3"), ("pyside6", "cubism3")],
)
def test_it_follows_the_pointer_and_answers_a_click(display, mannequin_folder, tmp_path, toolkit, model):
    if toolkit == "pyside6" and not importlib.util.find_spec("PySide6"):
        pytest.skip("PySide6 is too large for the usual set-up")
    environment = {
        name: value for name, value in os.environ.items() if name not in ("PYOPENGL_PLATFORM", "WAYLAND_DISPLAY")
    }
    environment |= {"DISPLAY": display, "SDL_AUDIODRIVER": "dummy", "TMPDIR": str(tmp_path)}
    command = [sys.executable, EXAMPLES / f"with_{toolkit}.py", mannequin_folder / model / "model.json"]
    with subprocess.Popen(command, env=environment) as process:
        try:
            window = Window(display, process)
            exercise(window)
            window.picture().save(tmp_path / "clicked.png")
        finally:
            process.kill()
