"""Sources, options, limits and the errors of loading."""

import dataclasses
import io
import json
import pickle
import zipfile

import mannequins
import numpy as np
import pytest

import throng
from throng import live2d, vrm


def zipped(prefix):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in mannequins.files().items():
            if name.startswith(prefix):
                archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(("module", "path"), [(vrm, "avatar.vrm"), (live2d, "cubism3/model.json")])
def test_every_source_gives_the_same_model(module, path, folder):
    archive, opened = zipped(path.split("/")[0]), []
    (folder / "all.zip").write_bytes(archive)

    def open_file(name):
        opened.append((folder / name).open("rb"))
        return opened[-1]

    models = [
        module.Model.open(folder / path),
        module.Model.open(str(folder / path), strict=True),
        module.Model.from_bytes(archive),
        module.Model.from_bytes(bytearray(archive)),
        module.Model.from_bytes(memoryview(archive)),
        module.Model.from_source(folder, path),
        module.Model.from_source(archive, path),
        module.Model.from_source(folder / "all.zip", path),
        module.Model.from_source(mannequins.files(), path.upper()),
        module.Model.from_source(lambda name: mannequins.files()[name], path),
        module.Model.from_source(open_file, path),
    ]
    assert len({model.cost for model in models}) == 1
    assert models[0].cost.triangles > 100
    assert all(model.warnings == () for model in models)
    assert opened and all(file.closed for file in opened)
    assert throng.family_of(folder / path) == throng.family_of(archive) == module.__name__.split(".")[1]


def test_settings_can_be_edited(folder):
    settings = json.loads((folder / "cubism3/model.json").read_text())
    del settings["FileReferences"]["Motions"]["Wave"]
    assert list(live2d.Model.from_settings(json.dumps(settings), folder / "cubism3").motions) == ["Idle"]


def test_a_missing_file_is_also_pythons_own_error(tmp_path):
    with pytest.raises(FileNotFoundError, match="nobody.vrm") as caught:
        vrm.Model.open(tmp_path / "nobody.vrm")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(copy, throng.LoadError)
    assert (str(copy), copy.file) == (str(caught.value), str(tmp_path / "nobody.vrm"))
    with pytest.raises(throng.MissingFileError):
        vrm.Model.from_source({}, "nobody.vrm")


def test_a_repair_is_a_warning_unless_loading_is_strict(folder):
    (folder / "cubism3/Wave.motion3.json").unlink()
    model = live2d.Model.open(folder / "cubism3")
    assert model.motions["Wave"] == (None,)
    assert len(model.warnings) == 1 and "Wave.motion3.json" in model.warnings[0]
    with pytest.raises(throng.LoadError, match="Wave.motion3.json"):
        live2d.Model.open(folder / "cubism3", strict=True)


def test_several_models_are_listed(folder):
    with pytest.raises(throng.SeveralModelsError) as caught:
        live2d.Model.open(folder)
    assert sorted(caught.value.paths) == ["cubism2/model.json", "cubism3/model.json"]


def test_references_stay_within_the_root(folder):
    settings = folder / "cubism3/model.json"
    settings.write_text(settings.read_text().replace("texture.png", "../cubism2/texture.png"))
    with pytest.raises(throng.OutsideRootError, match="`root=`"):
        live2d.Model.open(settings)
    for root in (folder, "/"):
        assert live2d.Model.open(settings, root=root).warnings == ()


@pytest.mark.parametrize("name", [field.name for field in dataclasses.fields(throng.Limits)])
def test_every_limit_reaches_the_loader(name):
    archive = zipped("cubism3")
    if name == "expansion":
        # It counts only beyond the first 64 MiB.
        with zipfile.ZipFile(data := io.BytesIO(archive), "a", zipfile.ZIP_DEFLATED, compresslevel=1) as padded:
            padded.writestr("padding", bytes(65 << 20))
        archive = data.getvalue()
    live2d.Model.from_bytes(archive, limits=throng.Limits())
    with pytest.raises(throng.LoadError, match="limit"):
        live2d.Model.from_bytes(archive, limits=throng.Limits(**{name: 0}), strict=True)


def test_an_endless_file_stops_at_the_limit():
    class Endless:
        def read(self, count):
            return bytes(count)

    with pytest.raises(throng.LimitError):
        vrm.Model.from_source(lambda _: Endless(), "endless.vrm", limits=throng.Limits(file_bytes=1 << 20))


def test_a_readers_own_exception_reaches_the_caller_even_from_an_optional_file():
    def reader(error):
        def read(name):
            if "Wave" in name:
                raise error
            return mannequins.files()[name]

        return read

    with pytest.raises(ZeroDivisionError):
        live2d.Model.from_source(reader(ZeroDivisionError()), "cubism3/model.json")
    (warning,) = live2d.Model.from_source(reader(PermissionError("locked")), "cubism3/model.json").warnings
    assert "locked" in warning
    with pytest.raises(TypeError, match="expected bytes, not str"):
        vrm.Model.from_source(lambda _: "text", "avatar.vrm")


def test_damaged_files_get_errors_that_name_them():
    data = mannequins.files()["avatar.vrm"]
    for load in (vrm.Model.from_bytes, vrm.Clip.from_bytes, live2d.Model.from_bytes, live2d.check_moc):
        with pytest.raises(throng.LoadError, match="upload") as caught:
            load(data[:1000], name="upload")
        assert caught.value.file == "upload"
    assert live2d.check_moc(mannequins.files()["cubism2/model.moc"]) == 2


def test_wrong_options_are_refused(folder):
    with pytest.raises(throng.InvalidValueError, match="its own root"):
        vrm.Model.from_source(folder, "avatar.vrm", root="/")
    with pytest.raises(TypeError, match="'strikt'"):
        vrm.Model.open(folder / "avatar.vrm", strikt=True)
    with pytest.raises(TypeError, match="throng.Limits"):
        vrm.Model.open(folder / "avatar.vrm", limits={"triangles": 1})
    with pytest.raises(TypeError):
        live2d.Model.open(folder / "cubism3", eye_parameters="ParamCheek")


def test_unlisted_files_can_be_added(folder):
    extra = folder / "cubism3/extra.motion3.json"
    extra.write_bytes(mannequins.files()["cubism3/Wave.motion3.json"])
    model = live2d.Model.open(folder / "cubism3", eye_parameters=["ParamCheek"])
    assert model.unlisted_motions == (extra,)
    assert model.eye_parameters == (model.parameter("ParamCheek").index,)
    for motion in (model.open_motion(extra), model.motion_from_bytes(extra.read_bytes())):
        assert (motion.group, motion.duration) == (None, 2)
    assert model.expression_from_bytes(mannequins.files()["cubism3/shy.exp3.json"], name="coy").name == "coy"
    assert len(live2d.Model.open(folder / "cubism3", load_unlisted=True).motions["unlisted"]) == 1


def test_added_files_keep_to_the_models_root(folder):
    model = live2d.Model.open(folder / "cubism3", root=folder / "cubism3")
    with pytest.raises(throng.OutsideRootError):
        model.open_motion(folder / "cubism2/Wave.mtn")


def test_what_a_model_names_opens_in_its_source():
    files = dict(mannequins.files())
    settings = json.loads(files["cubism3/model.json"])
    settings["FileReferences"]["Motions"]["Idle"][0]["Sound"] = "../voice.wav"
    del settings["FileReferences"]["Motions"]["Wave"], settings["FileReferences"]["Expressions"][1]
    files["cubism3/model.json"] = json.dumps(settings).encode()
    model = live2d.Model.from_source(files, "cubism3")
    assert throng.Audio.from_source(files, model.motion("Idle").sound).duration == pytest.approx(0.2)
    assert model.motion_from_source(files, *model.unlisted_motions).duration == 2
    assert "shy" in model.expression_from_source(files, *model.unlisted_expressions).name


def test_a_file_may_hold_several_clips(folder):
    path, names = folder / "pack.vrma", list("01234567")
    for clips in (
        vrm.Clip.open_all(path),
        vrm.Clip.all_from_bytes(path.read_bytes()),
        vrm.Clip.all_from_source(folder, path.name),
    ):
        assert [clip.name for clip in clips] == names
    assert vrm.Clip.from_source(folder, path.name).name == names[0]


def test_a_preview_has_the_meta(folder, figure):
    assert vrm.preview(folder / "avatar.vrm").meta == vrm.preview(mannequins.files()["avatar.vrm"]).meta == figure.meta
    assert figure.meta.version == 1 and figure.meta.members["name"] == figure.meta.name != ""


def test_recordings_and_images(folder, puppet):
    assert throng.Audio.open(folder / "voice.wav").duration == pytest.approx(0.2)
    assert throng.Audio.from_samples(np.ones((4000, 2), np.int16), 8000).duration == 0.5
    with pytest.raises(throng.InvalidValueError):
        throng.Audio.from_samples(np.ones((2, 2, 2)), 8000)
    (image,) = puppet.textures
    assert image.encoded() == mannequins.files()["cubism3/texture.png"]
    assert image.decode().shape == (*reversed(image.size), 4)
