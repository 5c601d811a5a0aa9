"""Holds the compatibility module to live2d-py 0.8.1 and 1.0.0, on real models. `scripts/compat.sh` installs them."""

import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from throng.compat import live2d

from .play import CASES
from .record import MODULES

TESTS = Path(__file__).resolve().parent.parent
ROOT = TESTS.parents[2]
MODELS = ROOT.parent / "shared/models/live2d"
PEERS = ROOT / "target/live2d-py"
MODEL_CASES = list(map(str, CASES))
ALL_CASES = [*MODEL_CASES, *(f"{release}-utils" for release in MODULES)]


def prepare_models(folder):
    """The Cubism 2 samples get hit areas and a layout. They lose their physics, which live2d-py gets wrong."""
    (folder / "cubism3").symlink_to(MODELS / "cubism3")
    for original in MODELS.glob("cubism2/*/*.model.json"):
        copy = folder / original.relative_to(MODELS)
        copy.parent.mkdir(parents=True)
        for neighbour in set(original.parent.iterdir()) - {original}:
            (copy.parent / neighbour.name).symlink_to(neighbour)
        settings = json.loads(original.read_bytes())
        del settings["physics"]
        prefix = "D_REF_" if original.parent.name == "hibiki" else "D_REF."
        settings["hit_areas"] = [{"name": name, "id": prefix + name.upper()} for name in ("Head", "Body")]
        settings["layout"] = {"center_x": 0.1, "y": 1.2}
        copy.write_text(json.dumps(settings, indent=1))


@pytest.fixture(scope="module")
def sides(require, tmp_path_factory):
    """What live2d-py gave and what we gave, by case."""
    require(MODELS.is_dir(), MODELS)
    require(all((PEERS / release / "installed").exists() for release in MODULES), PEERS)
    folder = tmp_path_factory.mktemp("peer")
    prepare_models(folder)

    def record(package, release):
        out = folder / f"{package}-{release}.pickle"
        paths = [os.path.abspath(path) for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(PEERS / release), *paths])}
        command = [sys.executable, "-m", "compat.record", package, release, folder, out]
        done = subprocess.run(command, cwd=TESTS, env=environment, capture_output=True, timeout=600, check=False)
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return pickle.loads(out.read_bytes())

    with ThreadPoolExecutor(2) as pool:
        jobs = [
            [pool.submit(record, package, release) for release in MODULES] for package in ("live2d", live2d.__name__)
        ]
    return [{case: results for job in side for case, results in job.result().items()} for side in jobs]


def pairs(sides, case, topic):
    theirs, ours = (side[case] for side in sides)
    assert theirs.keys() == ours.keys()
    found = [(label, theirs[kind, label], ours[kind, label]) for kind, label in theirs if kind == topic]
    assert found
    return found


def is_alike(theirs, ours):
    """Also in type."""
    if type(theirs) is not type(ours):
        return False
    if isinstance(theirs, dict):
        return theirs.keys() == ours.keys() and all(is_alike(theirs[key], ours[key]) for key in theirs)
    if isinstance(theirs, list | tuple):
        return len(theirs) == len(ours) and all(map(is_alike, theirs, ours))
    return ours == (pytest.approx(theirs, rel=1e-4, abs=1e-5) if isinstance(theirs, float) else theirs)


@pytest.mark.parametrize("release", MODULES)
def test_every_name_keyword_default_and_constant_is_there(sides, release):
    theirs, ours = (side[f"{release}-surface"] for side in sides)
    assert len(theirs) > 300
    wrong = {key: (value, ours.get(key, "missing")) for key, value in theirs.items() if not covers(key, value, ours)}
    assert not wrong


def covers(key, theirs, surface):
    module, name = key
    is_imported_by_the_way = module in ("utils.canvas", "utils.image") and name.startswith("create_")
    if name == "init_internal" or is_imported_by_the_way:
        return True
    if key not in surface:
        return module == "v2" and is_refused(name)
    if not isinstance(theirs, list):
        return theirs is None or surface[key] == theirs
    ours, more = surface[key][: len(theirs)], surface[key][len(theirs) :]
    has_same_names = [name for name, _ in ours] == [name for name, _ in theirs]
    has_same_defaults = all(their in (..., our) for (_, their), (_, our) in zip(theirs, ours, strict=False))
    return has_same_names and has_same_defaults and (not theirs or all(default is not ... for _, default in more))


def is_refused(name):
    """The inner objects of the pure-Python runtime say that they are not supported."""
    first, _, member = name.partition(".")
    try:
        getattr(getattr(live2d.v2, first)(), member)
    except AttributeError as error:
        return isinstance(error, NotImplementedError)
    return False


@pytest.mark.parametrize("case", ALL_CASES)
def test_facts_and_callbacks(sides, case):
    assert not {label: both for label, *both in pairs(sides, case, "facts") if not is_alike(*both)}


@pytest.mark.parametrize("case", MODEL_CASES)
def test_parameters(sides, case):
    for label, theirs, ours in pairs(sides, case, "parameters"):
        assert len(ours) >= (4 if "v2.Model" in case else 20)
        assert ours == pytest.approx({id: theirs[id] for id in ours}, abs=0.005), label


@pytest.mark.parametrize("case", MODEL_CASES)
def test_hits(sides, case):
    found = pairs(sides, case, "hits")
    assert any(len(set(map(repr, theirs))) > 1 for _, theirs, _ in found)
    for label, theirs, ours in found:
        if label.endswith("some of the parts"):
            assert all(map(set.issubset, ours, theirs)) and sum(map(len, ours)) > sum(map(len, theirs)) / 2
        else:
            assert ours == theirs, label


@pytest.mark.parametrize("case", ALL_CASES)
def test_pictures(sides, case):
    for label, (empty, theirs), (_, ours) in pairs(sides, case, "pictures"):
        is_drawn = ((theirs != empty) | (ours != empty)).any(axis=2)
        errors = np.abs(theirs - ours).max(axis=2)[is_drawn]
        assert len(errors) > 1000, label
        # Outlines differ: live2d-py's mipmaps take in the colour of clear texels.
        mean, outliers = (1.5, 0) if label in ("one part alone", "image", "canvas") else (7, 0.04)
        assert np.median(errors) <= 2 and errors.mean() < mean and (errors > 32).mean() <= outliers, label
