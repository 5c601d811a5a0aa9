"""Pictures, under the validation layer."""

import gc

import mannequins
import numpy as np
import pytest
from PIL import Image

import throng
from throng import Camera, live2d, vrm

FLAT = Camera.flat((0, 0), (1.2, 1.2))
FRONT = Camera.perspective((0, 0.8, 4), (0, 0.8, 0))
SIZE = (96, 96)


@pytest.fixture
def flat(puppet):
    return live2d.Crowd().spawn(puppet)


@pytest.fixture
def solid(figure):
    return vrm.Crowd().spawn(figure)


def test_alpha_is_straight_unless_asked_otherwise(renderer, flat):
    opaque = renderer.render(flat.crowd, FLAT, SIZE).astype(int)
    assert opaque.shape == (96, 96, 4) and not opaque[0, 0].any() and opaque[48, 48, 3] == 255
    inside = opaque[..., 3] == 255
    flat.set_opacity(0.5)
    straight, premultiplied = (renderer.render(flat.crowd, FLAT, SIZE, premultiplied=p) for p in (False, True))
    assert np.abs(straight - opaque * (1, 1, 1, 0.5))[inside].mean() < 2
    assert np.abs(premultiplied - opaque * 0.5)[inside].mean() < 2


def test_a_transparent_picture_composites_as_a_background_would(renderer, flat):
    layer = Image.fromarray(renderer.render(flat.crowd, FLAT, SIZE, samples=4))
    composite = Image.alpha_composite(Image.new("RGBA", SIZE, (0, 255, 51, 255)), layer)
    direct = renderer.render(flat.crowd, FLAT, SIZE, samples=4, background=(0, 1, 0.2))
    assert np.abs(np.asarray(composite, int) - direct).max() <= 3


def test_pixels_and_clicks_agree_at_any_size(renderer, flat):
    flat.set_placement(live2d.Placement((0.3, 0.3), scale=0.5))
    for size in ((40, 80), (120, 30)):
        out = np.empty((size[1], size[0], 4), np.uint8)
        assert renderer.render(flat.crowd, FLAT, size, out=out) is out
        rows, columns = np.nonzero(out[..., 3] > 128)
        assert rows.max() < size[1] / 2 and columns.min() >= size[0] / 2
        points = (FLAT.scene_point((x + 0.5, y + 0.5), size) for x, y in zip(columns, rows, strict=True))
        assert all(flat.crowd.avatar_at(point) == flat for point in points)


def test_cameras_have_numpys_matrices():
    camera = Camera.perspective((1, 2, 5), (0, 0, 0), aspect=2)
    x, y, _, w = camera.projection @ camera.view @ (0.5, -0.25, 0, 1)
    pixel = (100 * (1 + x / w), 50 * (1 - y / w))
    assert Camera(camera.view, camera.projection).scene_point(pixel, (200, 100)) == pytest.approx((0.5, -0.25), 1e-4)
    assert Camera.perspective((0, 0, 5), (0, 0, 9)).scene_point((1, 1), (2, 2)) is None
    with pytest.raises(throng.InvalidValueError):
        Camera.flat((0, 0), (0, 1))


def test_lights_and_fog_reach_vrm_avatars(renderer, solid):
    def mean_color(**lighting):
        dark = {"sky": (0, 0, 0), "ground": (0, 0, 0)}
        picture = renderer.render(solid.crowd, FRONT, SIZE, lighting=throng.Lighting(**dark, **lighting))
        return np.median(picture[picture[..., 3] == 255], axis=0)[:3].tolist()

    assert mean_color() == [0, 0, 0]
    red, green, blue = mean_color(lights=[throng.DirectionalLight((0, 0, 1), (1, 0, 0))])
    assert red > 100 and green == blue == 0
    assert mean_color(lights=[throng.PointLight((0, 1, 1), (0, 1, 0))])[1] > 50
    assert mean_color(fog=throng.LinearFog((0, 0, 1), 0, 1)) == [0, 0, 255]
    assert mean_color(fog=throng.ExponentialFog((1, 0, 0), 10)) == [255, 0, 0]


def test_other_outputs_have_their_own_dtype(renderer, solid):
    covered = renderer.render(solid.crowd, FRONT, SIZE)[..., 3] == 255
    assert covered.sum() > 300 and renderer.stats.avatars == 1
    depth = renderer.render(solid.crowd, FRONT, SIZE, output="depth")
    assert depth.dtype == np.float32 and ((depth < 1) != covered).mean() < 0.02
    bright = renderer.render(solid.crowd, FRONT, SIZE, output="hdr", lighting=throng.Lighting(sky=(8, 8, 8)))
    assert bright.dtype == np.float16 and bright.max() > 2


def test_cards_stand_among_vrm_avatars(renderer, solid, flat):
    def with_card_at(z):
        transform = np.eye(4)
        transform[:3, 3] = (0, 1, z)
        return renderer.render([solid.crowd, throng.Cards([flat], [transform])], FRONT, SIZE)

    alone = renderer.render(solid.crowd, FRONT, SIZE)
    behind, before = with_card_at(-1), with_card_at(1)
    assert np.array_equal(behind[42, 48], alone[42, 48]) and not np.array_equal(before[42, 48], alone[42, 48])
    assert behind[..., 3].sum() > alone[..., 3].sum()
    flat.crowd.despawn(flat)
    with pytest.raises(throng.StaleAvatarError):
        with_card_at(0)


def test_bad_arguments_leave_it_usable(renderer, flat):
    for options in ({"size": (0, 8)}, {"size": (-1, 8)}, {"background": (255, 0, 0)}, {"output": "cmyk"}):
        with pytest.raises(throng.InvalidValueError):
            renderer.render(flat.crowd, FLAT, **{"size": SIZE, **options})
    for options in ({"size": (10**6, 10**6)}, {"samples": 3}, {"samples": 0}, {"detail_px": -1}):
        with pytest.raises((throng.RenderError, throng.InvalidValueError)):
            renderer.render(flat.crowd, FLAT, **{"size": SIZE, **options})
    with pytest.raises(TypeError, match="expected a Crowd"):
        renderer.render(flat, FLAT, SIZE)
    assert renderer.render(flat.crowd, FLAT, SIZE).any() and not renderer.render([], FLAT, SIZE).any()


def test_memory_comes_back(flat):
    with throng.Renderer() as renderer:
        renderer.render(flat.crowd, FLAT, SIZE)
        renderer.trim()
        loaded = renderer.allocated_bytes
        renderer.unload(flat.model)
        renderer.trim()
        assert renderer.allocated_bytes <= loaded - flat.model.cost.texture_bytes
    renderer.close()
    with pytest.raises(throng.RenderError, match="closed"):
        renderer.render(flat.crowd, FLAT, SIZE)


def test_premultiplied_pixels_are_the_stored_colours_times_alpha(renderer, solid):
    options = {"samples": 4, "background": (1, 0.5, 0, 0.5)}
    straight, premultiplied = (
        renderer.render(solid.crowd, FRONT, SIZE, premultiplied=choice, **options) for choice in (False, True)
    )
    assert premultiplied[0, 0].tolist() == pytest.approx([128, 64, 0, 128], abs=1)
    assert np.abs(premultiplied[..., :3] - straight[..., :3] * (straight[..., 3:] / 255)).max() <= 0.5


def test_a_model_leaves_the_device_once_it_and_its_crowd_are_dropped(renderer):
    def held_bytes():
        renderer.trim()
        return renderer.allocated_bytes

    gc.collect()
    renderer.render([], FLAT, SIZE)
    before = held_bytes()
    models = [live2d.Model.from_source(mannequins.files(), "cubism3") for _ in range(2)]
    crowds = [live2d.Crowd().spawn(model).crowd for model in models]
    renderer.render(crowds, FLAT, SIZE)
    both = held_bytes()
    del models[0], crowds[1]
    assert held_bytes() == both
    del models
    assert before < held_bytes() < both
    del crowds
    assert held_bytes() == before


def test_a_memory_limit_is_an_error_and_leaves_it_usable(flat):
    with throng.Renderer() as renderer:
        renderer.render([], FLAT, (8, 8))
        bare = renderer.allocated_bytes
    with throng.Renderer(memory_limit=bare + flat.model.cost.texture_bytes // 2) as renderer:
        with pytest.raises(throng.RenderError, match="out of memory"):
            renderer.render(flat.crowd, FLAT, (8, 8))
        assert not renderer.render([], FLAT, (8, 8)).any()
