"""The package as a whole: its docstrings and its reprs."""

import inspect

import pytest

import throng
from throng import live2d, samples, vrm


@pytest.mark.parametrize("module", [throng, vrm, live2d, samples])
def test_all_that_is_public_has_a_docstring_and_a_public_home(module):
    for item in (getattr(module, name) for name in module.__all__):
        if inspect.isclass(item):
            assert item.__module__ == module.__name__
            members = [
                member for name, member in inspect.getmembers(item) if name[0] != "_" and not hasattr(OSError, name)
            ]
            documented = [item, *(m for m in members if inspect.isroutine(m) or inspect.isgetsetdescriptor(m))]
            assert [member for member in documented if not member.__doc__] == []
        elif inspect.isroutine(item):
            assert item.__doc__


def test_reprs_say_what_a_thing_is(family, renderer):
    crowd, (avatar, _) = family.crowd(2)
    assert repr(crowd) == f"<{family.module.__name__}.Crowd of 2 avatars>"
    images = [image for image in (family.model.images if family.module is vrm else family.model.textures) if image]
    for thing in (avatar, family.model, family.animation, *crowd.batches(), crowd.snapshot(), renderer, *images):
        assert repr(thing).startswith(f"<{type(thing).__module__}.{type(thing).__name__} ")
