"""`Draw` as a guest in the caller's OpenGL context."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

from throng.compat import live2d
from throng.compat.live2d.utils import opengl_functions
from throng.compat.live2d.utils.canvas import Canvas
from throng.compat.live2d.utils.image import Image

from .context import GL, Context, pixels

SIZE = (200, 240)
BLUE = (0.0, 0.0, 1.0, 1.0)
DRESS, DRESS_AT = [0xF2, 0x7F, 0x8F, 0xFF], (165, 112)
SWITCHES = [GL.GL_BLEND, GL.GL_CULL_FACE, GL.GL_DEPTH_TEST, GL.GL_SCISSOR_TEST, GL.GL_STENCIL_TEST]
NUMBERS = [
    "ACTIVE_TEXTURE", "ARRAY_BUFFER_BINDING", "BLEND_DST_ALPHA", "BLEND_DST_RGB", "BLEND_EQUATION_ALPHA",
    "BLEND_EQUATION_RGB", "BLEND_SRC_ALPHA", "BLEND_SRC_RGB", "COLOR_WRITEMASK", "CURRENT_PROGRAM",
    "DRAW_FRAMEBUFFER_BINDING", "ELEMENT_ARRAY_BUFFER_BINDING", "PIXEL_UNPACK_BUFFER_BINDING", "POLYGON_MODE",
    "READ_FRAMEBUFFER_BINDING", "SAMPLER_BINDING", "SCISSOR_BOX", "TEXTURE_BINDING_2D", "UNPACK_ALIGNMENT",
    "UNPACK_ROW_LENGTH", "UNPACK_SKIP_PIXELS", "UNPACK_SKIP_ROWS", "VERTEX_ARRAY_BINDING", "VIEWPORT",
]  # fmt: skip


@pytest.fixture(params=["compatibility", "core"])
def context(request):
    with Context(SIZE, core=request.param == "core") as context:
        yield context


def picture(*models, background=BLUE):
    live2d.clearBuffer(*background)
    for model in models:
        model.Draw()
    return pixels(SIZE)


def state():
    def numbers(name):
        values = np.zeros(4, np.int32)
        GL.glGetIntegerv(getattr(GL, f"GL_{name}"), values)
        return values.tolist()

    found = {name: numbers(name) for name in NUMBERS} | {switch: bool(GL.glIsEnabled(switch)) for switch in SWITCHES}
    GL.glActiveTexture(GL.GL_TEXTURE0)
    found["first unit"] = numbers("TEXTURE_BINDING_2D"), numbers("SAMPLER_BINDING")
    GL.glActiveTexture(found["ACTIVE_TEXTURE"][0])
    return found


def some_program():
    return opengl_functions.create_program(
        "#version 150\nvoid main() { gl_Position = vec4(0.0); }",
        "#version 150\nout vec4 color; void main() { color = vec4(1.0); }",
    )


def set_odd_state():
    for switch in SWITCHES:
        GL.glEnable(switch)
    GL.glScissor(1, 2, 3, 4)
    GL.glDepthFunc(GL.GL_NEVER)
    GL.glStencilFunc(GL.GL_NEVER, 0, 255)
    GL.glCullFace(GL.GL_FRONT_AND_BACK)
    GL.glColorMask(False, True, False, False)
    GL.glPolygonMode(GL.GL_FRONT_AND_BACK, GL.GL_LINE)
    GL.glBlendEquationSeparate(GL.GL_FUNC_SUBTRACT, GL.GL_MAX)
    GL.glBlendFuncSeparate(GL.GL_DST_COLOR, GL.GL_SRC_ALPHA, GL.GL_ZERO, GL.GL_DST_ALPHA)
    for name, value in {"ALIGNMENT": 8, "ROW_LENGTH": 7, "SKIP_ROWS": 3, "SKIP_PIXELS": 2}.items():
        GL.glPixelStorei(getattr(GL, f"GL_UNPACK_{name}"), value)
    GL.glBindVertexArray(GL.glGenVertexArrays(1))
    for target in (GL.GL_ARRAY_BUFFER, GL.GL_ELEMENT_ARRAY_BUFFER, GL.GL_PIXEL_UNPACK_BUFFER):
        GL.glBindBuffer(target, GL.glGenBuffers(1))
    for unit in (0, 3):
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        GL.glBindTexture(GL.GL_TEXTURE_2D, GL.glGenTextures(1))
        GL.glBindSampler(unit, GL.glGenSamplers(1))
    GL.glUseProgram(some_program())


def test_it_is_upright_and_leaves_the_background(context, load):
    drawn = picture(load())
    assert drawn[DRESS_AT].tolist() == DRESS
    assert drawn[0, 0].tolist() == [0, 0, 255, 255]


def test_it_blends_with_a_true_alpha(context, load):
    model = load()
    model.SetPartOpacity(model.GetPartIds().index("PartBody"), 0.5)
    alone, over_blue = picture(model, background=(0, 0, 0, 0)), picture(model)
    assert alone[DRESS_AT] == pytest.approx(np.array(DRESS) / 2, abs=1.5)
    assert np.abs(alone + (1 - alone[..., 3:] / 255) * (0, 0, 255, 255) - over_blue).max() <= 1


def test_odd_state_changes_nothing_and_is_restored(context, load):
    model = load()
    plain, plain_state = picture(model), state()
    live2d.glRelease()
    assert (picture(model) == plain).all() and state() == plain_state

    live2d.clearBuffer(*BLUE)
    set_odd_state()
    before = state()
    model.Draw()
    assert GL.glGetError() == GL.GL_NO_ERROR
    assert state() == before
    assert (pixels(SIZE) == plain).all()


def test_it_leaves_no_objects_behind(context, load):
    picture(*[load()] * 5)
    names = range(1, 40)
    assert not any(GL.glIsTexture(name) or GL.glIsVertexArray(name) or GL.glIsBuffer(name) for name in names)
    assert sum(bool(GL.glIsProgram(name)) for name in names) == 1
    live2d.glRelease()
    assert not any(GL.glIsProgram(name) or GL.glIsShader(name) for name in names)


@pytest.mark.parametrize("left, bottom", [(30, 50), (-40, -30), (150, 170)])
def test_it_fills_the_viewport_wherever_that_is(context, load, left, bottom):
    model = load()
    GL.glViewport(0, 0, 100, 120)
    expected = np.roll(np.pad(picture(model), ((200, 200), (200, 200), (0, 0)), "edge"), (-bottom, left), (0, 1))
    GL.glViewport(left, bottom, 100, 120)
    drawn = picture(model)
    assert (drawn != (0, 0, 255, 255)).any()
    assert np.abs(drawn - expected[200:-200, 200:-200]).max() <= 1


def test_a_huge_viewport_and_an_empty_one(context, load):
    model = load()
    GL.glViewport(-4900, -10, 10_000, 100)
    assert (picture(model) != (0, 0, 255, 255)).any()
    GL.glViewport(0, 0, 0, 0)
    assert (picture(model) == (0, 0, 255, 255)).all()


def test_it_draws_into_a_multisampled_framebuffer(context, load):
    model = load()
    plain = picture(model)
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, GL.glGenFramebuffers(1))
    GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer := GL.glGenRenderbuffers(1))
    GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, 4, GL.GL_RGBA8, *SIZE)
    GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_RENDERBUFFER, buffer)
    live2d.clearBuffer(*BLUE)
    model.Draw()
    GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, 0)
    live2d.clearBuffer()
    GL.glBlitFramebuffer(0, 0, *SIZE, 0, 0, *SIZE, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
    GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, 0)
    assert np.abs(pixels(SIZE) - plain).max() <= 1


def test_later_models_are_in_front(context, load):
    pink, dark = load(), load(live2d.v2.LAppModel, 2)
    dark.SetPartMultiplyColor(dark.GetPartIds().index("PartBody"), 0, 0, 0, 1)
    assert picture(pink, dark)[DRESS_AT].tolist() == [0, 0, 0, 255]
    assert picture(dark, pink)[DRESS_AT].tolist() == DRESS


def test_a_model_moves_between_contexts_and_outlives_them(load):
    model = load()
    with Context(SIZE) as first:
        plain = picture(model)
        with Context(SIZE, core=True):
            # It takes the name that our program has in the first context.
            some_program()
            assert (picture(model) == plain).all()
        first.make_current()
        assert (picture(model) == plain).all()
    model.DestroyRenderer()
    live2d.glRelease()
    live2d.dispose()
    with pytest.raises(RuntimeError, match="no OpenGL context"):
        model.Draw()
    with Context(SIZE):
        assert (picture(model) == plain).all()


def test_a_negative_scale_mirrors_the_picture_and_the_hits(context, load):
    model = load()
    model.Update(0.1)
    plain, parts = picture(model), model.HitPart(136, 40)
    model.SetScaleX(-1)
    assert np.abs(picture(model) - plain[:, ::-1]).mean() < 0.1
    assert model.HitPart(SIZE[0] - 136, 40) == parts and parts[0] == "PartBow"
    model.SetScale(0)
    assert (picture(model) == (0, 0, 255, 255)).all() and model.HitPart(100, 120) == []


@pytest.mark.parametrize("version", ["2.1", "3.0"])
def test_old_opengl(mannequin_folder, monkeypatch, version):
    monkeypatch.setenv("MESA_GL_VERSION_OVERRIDE", version)
    program = f"""
import sys
sys.path.append({str(Path(__file__).parent.parent)!r})
from compat.test_drawing import *
with Context(SIZE):
    assert GL.glGetString(GL.GL_VERSION).startswith(b"{version}")
    model = live2d.Model()
    model.LoadModelJson({str(mannequin_folder / "cubism3/model.json")!r})
    model.Resize(*SIZE)
    assert picture(model)[DRESS_AT].tolist() == DRESS and not GL.glGetError()
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)


def test_a_canvas_fades_the_finished_picture(context, load):
    model, canvas = load(), Canvas()
    plain, before = picture(model, background=(0, 0, 0, 0)), state()
    canvas.SetSize(10, 10)
    canvas.SetSize(*SIZE)
    canvas.SetOutputOpacity(0.5)
    canvas.Draw(lambda: picture(model, background=(0, 0, 0, 0)))
    assert np.abs(pixels(SIZE) - plain / 2).max() <= 1
    with pytest.raises(ZeroDivisionError):
        canvas.Draw(lambda: 1 / 0)
    assert state() == before


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_an_image_is_upright(context, tmp_path, mode):
    halves = np.repeat(np.array([[[255, 0, 0]] * 3, [[0, 255, 0]] * 3], np.uint8), 8, axis=0)
    PIL.Image.fromarray(halves).convert(mode).save(tmp_path / "halves.png")
    drawn = picture(Image(tmp_path / "halves.png"))
    assert drawn[[60, 180], 100].tolist() == [[255, 0, 0, 255], [0, 255, 0, 255]]


def test_the_helpers_draw_a_triangle(context):
    vertex = """#version 330 core
        layout(location = 0) in vec2 at; layout(location = 1) in vec2 uv; out vec2 tint;
        void main() { gl_Position = vec4(at, 0, 1); tint = uv; }"""
    fragment = "#version 330 core\nin vec2 tint; out vec4 color; void main() { color = vec4(tint, 0, 1); }"
    GL.glUseProgram(opengl_functions.create_program(vertex, fragment))
    GL.glBindVertexArray(
        opengl_functions.create_vao(np.array([-1, -1, 3, -1, -1, 3], "f4"), np.array([0, 1] * 3, "f4"))
    )
    GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)
    assert (pixels(SIZE) == (0, 255, 0, 255)).all()
    with pytest.raises(RuntimeError, match="syntax error"):
        opengl_functions.compile_shader("void main( {", GL.GL_VERTEX_SHADER)
