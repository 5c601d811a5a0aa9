"""The mannequins, and a renderer under the validation layer."""

import mannequins
import pytest

import throng
from throng import live2d, vrm


@pytest.fixture(scope="session")
def puppet():
    return live2d.Model.from_source(mannequins.files(), "cubism3")


@pytest.fixture(scope="session")
def old_puppet():
    return live2d.Model.from_source(mannequins.files(), "cubism2")


@pytest.fixture(scope="session")
def figure():
    return vrm.Model.from_source(mannequins.files(), "avatar.vrm")


@pytest.fixture(scope="session")
def walk():
    return vrm.Clip.from_source(mannequins.files(), "walk.vrma")


@pytest.fixture
def folder(tmp_path):
    return mannequins.write(tmp_path)


class Family:
    """What a test needs to do the same with either family."""

    def __init__(self, module, model, animation, column):
        self.module, self.model, self.animation, self.column = module, model, animation, column

    def crowd(self, count):
        crowd = self.module.Crowd()
        avatars = [crowd.spawn(self.model) for _ in range(count)]
        for avatar in avatars:
            avatar.play(self.animation, loop=True)
        return crowd, avatars

    def outputs(self, crowd, **options):
        (batch,) = crowd.batches()
        return getattr(batch, self.column)(**options)


@pytest.fixture(params=["vrm", "live2d"])
def family(request, figure, walk, puppet):
    if request.param == "vrm":
        return Family(vrm, figure, walk, "palettes")
    return Family(live2d, puppet, puppet.motion("Idle"), "vertices")


@pytest.fixture(scope="session")
def renderer():
    with throng.Renderer(validate=True) as renderer:
        yield renderer
