"""The samples and the demo. Nothing here depends on how the samples are drawn."""

import os
import runpy
import subprocess
import sys

import mannequins
import numpy as np
import pytest
from PIL import Image

import throng
from throng import live2d, samples, vrm


@pytest.mark.parametrize("name", ["idle", "walk", "wave"])
def test_each_clip_moves_the_figure(name):
    avatar = vrm.Crowd().spawn(vrm.Model.from_source(samples.files(), "avatar.vrm", strict=True))
    avatar.play(vrm.Clip.from_source(samples.files(), f"{name}.vrma", strict=True))
    avatar.crowd.update(0.1)
    before = avatar.pose().rotations
    avatar.crowd.update(0.4)
    assert not np.allclose(avatar.pose().rotations, before)


@pytest.mark.parametrize("folder", ["cubism2", "cubism3"])
def test_both_generations_have_the_names_that_are_promised(folder):
    model = live2d.Model.from_source(samples.files(), folder, strict=True)
    assert {"Idle", "Wave"} <= set(model.motions) and model.hit_areas
    assert {"smile", "shy"} <= {expression.name for expression in model.expressions}


def test_looks_name_what_the_models_have():
    figure = vrm.Model.from_source(samples.files(), "avatar.vrm")
    puppet = live2d.Model.from_source(samples.files(), "cubism3")
    for number in range(20):
        assert {"blink", "aa", "happy", *samples.vrm_look(number)} <= set(figure.expressions)
        for name, value in samples.live2d_look(number).items():
            assert puppet.parameter(name).min <= value <= puppet.parameter(name).max


def test_the_examples_default_to_the_samples(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["example"])
    assets = runpy.run_path(str(mannequins.ROOT / "bindings/python/examples/assets.py"))
    model, voice = assets["model_and_voice"]()
    assert assets["reaction"](live2d.Model.open(model).motions) and throng.Audio.open(voice).duration > 1


def demo(folder, *arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name} | variables
    command = [sys.executable, "-m", "throng", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)


def test_the_demo_draws_both_families_with_no_display(tmp_path):
    result = demo(tmp_path, "--instances", "8")
    assert result.returncode == 0, result.stderr
    picture = np.asarray(Image.open(tmp_path / "throng-demo.png"))
    for half in np.hsplit(picture, 2):
        assert 0.02 < (half != half[0, 0]).any(axis=2).mean() < 0.8


def test_without_a_driver_the_demo_says_what_to_install(tmp_path):
    nothing = str(tmp_path / "none.json")
    result = demo(tmp_path, "--instances", "1", VK_ICD_FILENAMES=nothing, VK_DRIVER_FILES=nothing)
    assert result.returncode == 1 and "mesa-vulkan-drivers" in result.stderr and "Traceback" not in result.stderr
