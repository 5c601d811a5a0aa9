"""A Live2D avatar in a GLFW window with a core profile, with live2d-py's API.

usage: python with_glfw.py [MODEL [VOICE]]
"""
# mypy: disable-error-code="import-not-found, import-untyped"

import assets
import glfw
from OpenGL import GL

from throng.compat import live2d
from throng.compat.live2d.utils.lipsync import WavHandler

path, voice = assets.model_and_voice()
if not glfw.init():
    raise SystemExit("GLFW found no display")
glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
window = glfw.create_window(480, 640, "throng", None, None)
glfw.make_context_current(window)
glfw.swap_interval(1)

model, speech = live2d.Model(), WavHandler()
model.LoadModelJson(path)
mouth = (live2d.StandardParamsV2 if model.IsV2() else live2d.StandardParamsV3).ParamMouthOpenY


def click(_window: object, button: int, action: int, _modifiers: int) -> None:
    if (button, action) == (glfw.MOUSE_BUTTON_LEFT, glfw.PRESS):
        x, y = glfw.get_cursor_pos(window)
        for part in model.HitPart(x, y, topOnly=True):
            glfw.set_window_title(window, f"throng: {part}")
            model.StartRandomMotion(assets.reaction(model.GetMotionGroups()))
            speech.Start(voice)


glfw.set_mouse_button_callback(window, click)
glfw.set_cursor_pos_callback(window, lambda _window, x, y: model.Drag(x, y))

while not glfw.window_should_close(window):
    model.Resize(*glfw.get_window_size(window))
    glfw.poll_events()
    model.Update()
    if speech.Update():
        model.SetParamById(mouth, 3 * speech.GetRms())
    GL.glViewport(0, 0, *glfw.get_framebuffer_size(window))
    live2d.clearBuffer(0.2, 0.2, 0.2, 1.0)
    model.Draw()
    glfw.swap_buffers(window)

live2d.dispose()
glfw.terminate()
