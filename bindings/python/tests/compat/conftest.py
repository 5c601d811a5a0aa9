import os
import time
import warnings

import mannequins
import pytest

from throng.compat import live2d


@pytest.fixture(scope="session")
def require():
    """Skips a test loudly for want of something. CI may not skip it."""

    def require(is_there, what):
        if not is_there:
            assert not os.environ.get("CI"), f"CI needs {what}"
            warnings.warn(f"SKIPPED tests that need {what}", stacklevel=1)
            pytest.skip(f"needs {what}")

    return require


@pytest.fixture(scope="session")
def mannequin_folder(tmp_path_factory):
    return mannequins.write(tmp_path_factory.mktemp("mannequins"))


@pytest.fixture
def load(mannequin_folder):
    """Gives a mannequin that holds still."""

    def load(kind=live2d.Model, generation=3, size=(200, 240)):
        model = kind()
        model.LoadModelJson(str(mannequin_folder / f"cubism{generation}/model.json"))
        model.Resize(*size)
        model.autoBlink = model.autoBreath = False
        return model

    return load


@pytest.fixture
def clock(monkeypatch):
    """Stops `time.time`, and gives the function that moves it on."""
    steps = [1000.0]
    monkeypatch.setattr(time, "time", lambda: sum(steps))
    return steps.append
