"""What live2d-py cannot vouch for: the clock, bad input, and the places where it has a bug."""

import importlib
import json
import math
import shutil
import struct

import numpy as np
import pytest

import throng
from throng.compat import live2d
from throng.compat.live2d.utils.lipsync import WavHandler
from throng.compat.live2d.utils.model_json import ModelJson, Motion


def run(model, seconds):
    for _ in range(round(seconds * 8)):
        model.Update(1 / 8)


@pytest.mark.parametrize(
    "line, name",
    [
        ("from throng.compat import live2d", "live2d.v3.LAppModel"),
        ("import throng.compat.live2d as live2d", "live2d.utils.lipsync.WavHandler"),
        ("import throng.compat.live2d.v2 as live2d", "live2d.LAppModel"),
        ("import throng.compat.live2d.v2cpp as live2d", "live2d.clearBuffer"),
        ("import throng.compat.live2d.v3 as live2d", "live2d.glewInit"),
        ("from throng.compat.live2d import *", "Model, init, MotionPriority"),
        ("from throng.compat.live2d.v2 import *", "LAppModel, StandardParams, dispose"),
        ("from throng.compat.live2d.v3 import *", "LAppModel, LIVE2D_VERSION, glInit"),
        ("from throng.compat.live2d.v3.lapp_model import LAppModel", "LAppModel"),
        ("from throng.compat.live2d.utils import log", "log.LOGI, log.Info"),
    ],
)
def test_import_forms(line, name):
    exec(f"{line}\nassert all([{name}])", {})  # noqa: S102


@pytest.mark.parametrize(
    "kind, generation, frames",
    [(live2d.Model, 3, 21), (live2d.v3.LAppModel, 3, 21), (live2d.v2.LAppModel, 2, 4), (live2d.v2cpp.LAppModel, 2, 4)],
)
def test_update_reads_the_clock(clock, load, kind, generation, frames):
    """The motion lasts 2 s. Only the classes for Cubism 2 take more than 0.1 s at once."""
    model = load(kind, generation)
    model.StartMotion("Wave", 0, 3)
    for _ in range(frames):
        assert not model.IsMotionFinished()
        clock(0.8)
        model.Update()
        clock(-0.01)
    assert model.IsMotionFinished()


def test_a_refused_start_leaves_the_callbacks(load):
    model, calls = load(), []
    model.StartMotion("Wave", 0, 2, lambda *motion: calls.append(motion), lambda: calls.append("finished"))
    model.StartMotion("Idle", 0, 1, calls.append, calls.append)
    run(model, 3)
    assert calls == [("Wave", 0), "finished"]


def test_stopping_forgets_the_priority(load):
    model = load()
    model.StartMotion("Wave", 0, 3, onFinish=pytest.fail)
    model.StopAllMotions()
    model.StartMotion("Idle", 0, 1)
    run(model, 1)
    assert not model.IsMotionFinished()


def test_clearing_a_cubism2_motion_finishes_it_and_resets_the_pose(load):
    model, calls = load(live2d.v2.LAppModel, 2), []
    model.StartMotion("Wave", 0, 3, None, lambda *motion: calls.append(motion))
    model.StartMotion("Idle", 0, 1, pytest.fail, pytest.fail)
    run(model, 1)
    assert model.GetParamValueById("VISIBLE:PartBow") == 0 and model.curMotionGroup == "Wave"
    model.ClearMotions()
    run(model, 1)
    assert model.GetParamValueById("VISIBLE:PartBow") == 1 and calls == [("Wave", 0)]


def test_an_idle_loop_waits_for_its_turn(load):
    model = load(live2d.v2cpp.LAppModel, 2)

    def idle(*_):
        model.StartRandomMotion("Idle", 1, None, idle)

    model.StartMotion("Wave", 0, 2)
    idle()
    run(model, 3)
    assert not model.IsMotionFinished()


def test_a_late_restart_finishes_once(load):
    model, calls = load(), []
    model.StartMotion("Wave", 0, onFinish=lambda: calls.append("first"))
    run(model, 1.75)
    model.StartMotion("Wave", 0, onFinish=lambda: calls.append("second"))
    run(model, 1)
    assert calls == []
    run(model, 2)
    assert calls == ["second"]


@pytest.mark.parametrize("generation", [2, 3])
def test_a_callback_may_start_a_motion_or_raise(load, generation):
    model = load(generation=generation)
    model.StartMotion("Wave", 0, onFinish=lambda: model.StartMotion("Idle", 0, 1, onFinish=lambda: 1 / 0))
    run(model, 3)
    with pytest.raises(ZeroDivisionError):
        run(model, 5)
    run(model, 1)
    assert model.IsMotionFinished()


def test_random_choices_reach_everything(load):
    model, started = load(), set()
    for _ in range(64):
        model.StartRandomMotion(onStart=lambda *motion: started.add(motion))
        assert model.UpdateMotion(0.0) is True
    assert started == {("Idle", 0), ("Wave", 0)}
    assert {model.SetRandomExpression() for _ in range(64)} == {"smile", "shy"}


def test_expressions_pass_and_stack(load):
    model = load(live2d.v3.LAppModel)

    def after(seconds):
        run(model, seconds)
        return model.GetParamValueById("ParamCheek"), model.GetParamValueById("ParamMouthForm")

    model.SetExpression("smile")
    model.SetExpression("shy", fadeout=2000)
    assert after(1.5) == (1, 0)
    assert after(2) == (0, 1)
    model.AddExpression("shy")
    model.RemoveExpression("smile")
    assert after(2) == (1, 1)
    model.RemoveExpression("shy")
    assert after(2) == (0, 1)
    model.ResetExpressions()
    assert after(0.125) == (0, 0)


def test_extra_files(load, mannequin_folder, caplog):
    model = load()
    assert model.LoadExtraMotion("Wave", mannequin_folder / "cubism3/Idle.motion3.json") == 1
    assert model.LoadExtraMotion("Wave", "absent.json") == -1 and "absent.json" in caplog.text
    model.LoadExtraExpression("blush", mannequin_folder / "cubism3/shy.exp3.json")
    model.StartMotion("Wave", 1)
    model.SetExpression("blush")
    run(model, 3)
    assert not model.IsMotionFinished() and model.GetParamValueById("ParamCheek") == 1


def test_writes_last_for_a_frame_unless_saved(load):
    model = load()
    model.SetParamById("ParamAngleX", 10)
    model.AddParamByIndex(model.GetParamIds().index("ParamAngleX"), 5)
    model.SetParamById("ParamAngleY", 10)
    model.AddSaveParamById("ParamAngleY", 5)
    assert model.GetParamValueById("ParamAngleX") == 15
    model.Update(0.1)
    assert (model.GetParamValueById("ParamAngleX"), model.GetParamValueById("ParamAngleY")) == (0, 15)


def test_hits_follow_a_stretched_and_turned_model(load):
    model = load()
    model.SetScaleX(0.4)
    model.Rotate(70)
    index = model.GetDrawableIds().index("LegL")
    middle = np.reshape(model.GetDrawableVertices(index), (-1, 2)).mean(axis=0)
    x, y, _, _ = np.reshape(model.GetMvp(), (4, 4)).T @ (*middle, 0, 1)
    assert model.HitDrawable(100 * (1 + x), 120 * (1 - y), topOnly=True) == ["LegL"]


@pytest.mark.parametrize("kind", [live2d.v2.LAppModel, live2d.v2cpp.LAppModel])
def test_cubism2_areas_take_pixels_and_heed_the_name(load, kind):
    model = load(kind, 2)
    assert [model.HitTest(name, 100, 170) for name in ("Body", "Head", "")] == ["Body", None, "Body"]


def test_bad_calls(load, caplog):
    model = load()
    with pytest.raises(RuntimeError, match="LoadModelJson"):
        live2d.Model().Update()
    with pytest.raises(FileNotFoundError, match="absent.json"):
        model.LoadModelJson("absent.json")
    with pytest.raises(ValueError, match="ParamTail"):
        model.GetParamValueById("ParamTail")
    for call in (model.GetParamValueByIndex, model.GetDrawableVertices, model.GetPartScreenColor):
        with pytest.raises(IndexError, match="no .* -1"):
            call(-1)
    with pytest.raises(NotImplementedError, match="live2DModel is not supported"):
        _ = live2d.v2.LAppModel().live2DModel
    with pytest.raises(ImportError, match="core is not supported"):
        importlib.import_module("throng.compat.live2d.v2.core")

    matrix = model.GetMvp()
    model.Resize(0, 0)
    model.SetScale(math.inf)
    model.Update(math.nan)
    model.UpdatePhysics(-0.001)
    model.SetParamById("ParamAngleX", math.nan)
    assert model.GetMvp() == matrix and model.GetParamValueById("ParamAngleX") == 0
    assert "ParamAngleX is not finite" in caplog.text
    assert model.HitPart(math.nan, 0) == []


def test_a_window_may_call_before_the_load():
    model = live2d.v2.LAppModel()
    model.Resize(10, 10)
    model.Drag(1, 2)
    assert model.IsMotionFinished() and (model.curMotionGroup, model.curMotionNo) == ("", -1)


def test_the_log_switches(load, caplog):
    model = load()
    for enabled, level, count in [(False, 1, 0), (True, live2d.LogLevels.LV_ERROR, 0), (True, 1, 1)]:
        live2d.enableLog(enabled)
        live2d.setLogLevel(level)
        model.SetExpression("frown")
        assert (live2d.isLogEnabled(), live2d.getLogLevel(), len(caplog.records)) == (enabled, level, count)


def test_files_may_lie_outside_the_folder(mannequin_folder, tmp_path, monkeypatch):
    home = shutil.copytree(mannequin_folder / "cubism3", tmp_path / "模型")
    (home / "texture.png").rename(tmp_path / "texture.png")
    settings = ModelJson.from_string((home / "model.json").read_text())
    settings.model, settings.textures = str(mannequin_folder / "cubism3/model.moc3"), ["../texture.png"]
    settings.add_motion("Talk", Motion("Wave.motion3.json", sound="../voice.wav"))
    shutil.copy(mannequin_folder / "voice.wav", tmp_path)
    (home / "model.json").write_text(settings.to_string())
    monkeypatch.chdir(tmp_path)

    from_file, from_text = live2d.Model(), live2d.Model()
    from_file.LoadModelJson("模型/model.json")
    from_text.LoadFromJsonString(json.dumps(settings.to_dict(), separators=(",", ":")), root_path="模型")
    monkeypatch.chdir(home)
    for model in (from_file, from_text):
        assert model.GetModelHomeDir() == "模型/"
        assert model.GetMotions()["Talk"] == [{"File": "Wave.motion3.json", "Sound": "../voice.wav"}]
        assert model.HasMocConsistencyFromFile("model.moc3") and not model.HasMocConsistencyFromFile("model.json")
    with pytest.raises(throng.LoadError):
        from_text.LoadFromJsonString("{")


def test_cubism2_settings_keep_their_hit_areas(mannequin_folder):
    text = (mannequin_folder / "cubism2/model.json").read_text()
    assert ModelJson.from_string(text).to_dict()["hit_areas"] == json.loads(text)["hit_areas"]


@pytest.mark.parametrize("kind, width", [(1, 1), (1, 2), (1, 3), (1, 4), (3, 4)])
@pytest.mark.parametrize("level, extensible", [(0, False), (100, False), (100, True)])
def test_lip_sync_reads_every_format_and_silence(clock, tmp_path, kind, width, level, extensible):
    def sample(value):
        if kind == 3:
            return struct.pack("<f", value / 128)
        return bytes([value + 128]) if width == 1 else bytes(width - 1) + struct.pack("b", value)

    def chunk(name, body):
        return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)

    header = struct.pack("<HHIIHH", 0xFFFE if extensible else kind, 2, 100, 200 * width, 2 * width, 8 * width)
    header += struct.pack("<HHIH14x", 22, 8 * width, 3, kind) * extensible
    body = (sample(level) + sample(-level)) * 50 + sample(-level // 2) * 100
    chunks = chunk(b"fmt ", header) + chunk(b"LIST", b"odd") + chunk(b"data", body)
    (tmp_path / "voice.wav").write_bytes(chunk(b"RIFF", b"WAVE" + chunks))
    speech, loudness = WavHandler(), []
    speech.Start(tmp_path / "voice.wav")
    clock(0.5)
    while speech.Update():
        loudness.append(speech.GetRms())
        clock(0.5)
    assert loudness == [level / 100, level / 200]


def test_a_bad_recording_is_logged(tmp_path, caplog):
    (tmp_path / "voice.wav").write_bytes(b"RIFF")
    speech = WavHandler()
    speech.Start(tmp_path / "voice.wav")
    assert not speech.Update() and "voice.wav" in caplog.text
    speech.Start(None)
    assert not speech.Update()
