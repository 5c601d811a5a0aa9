"""Stretches a texture over the viewport.

Toolkits make and destroy contexts unannounced, and reuse their handles. So a context keeps nothing of
ours but one program, which is known again by the name of its uniform.
"""

from contextlib import suppress

from . import gl, objects
from .state import Changes

_UNIFORM = "throng_opacity_and_glow"
_VERTEX = """
VARYING vec2 uv;
void main() {
    uv = CORNER;
    gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0);
}
"""
_FRAGMENT = f"""
uniform sampler2D picture;
uniform vec2 {_UNIFORM};
VARYING vec2 uv;
void main() {{
    vec4 texel = SAMPLE(picture, uv);
    texel.rgb = min(texel.rgb, texel.a + {_UNIFORM}.y);
    COLOR = texel * {_UNIFORM}.x;
}}
"""

# Every name that our program has had in any context. Contexts count from 1, so these are few.
_names: set[int] = set()


def draw(changes: Changes, texture: int, *, opacity: float = 1.0, glow: bool = True) -> None:
    """Blends as the context is set to. Without `glow`, no colour is brighter than its alpha."""
    program = _find_program() or _make_program(changes.version)
    _use_program(changes, program)
    gl.Uniform2f(gl.GetUniformLocation(program, _UNIFORM.encode()), opacity, glow)
    changes.use_texture(texture)
    if changes.version < (3, 0):
        gl.Rectf(0, 0, 1, 1)
        return
    array = gl.generate(gl.GenVertexArrays)
    changes.callback(gl.delete, gl.DeleteVertexArrays, array)
    changes.set(gl.BindVertexArray, [gl.VERTEX_ARRAY_BINDING], array)
    gl.DrawArrays(gl.TRIANGLES, 0, 3)


def release() -> None:
    with suppress(RuntimeError):
        gl.version()
        gl.DeleteProgram(_find_program())


def _use_program(changes: Changes, program: int) -> None:
    # A program that was deleted while in use is gone as soon as another is used.
    changes.set(lambda name: gl.UseProgram(name if gl.IsProgram(name) else 0), [gl.CURRENT_PROGRAM], program)


def _find_program() -> int:
    for name in tuple(_names):
        is_linked = gl.IsProgram(name) and gl.status(gl.GetProgramiv, name, gl.LINK_STATUS)
        if is_linked and gl.GetUniformLocation(name, _UNIFORM.encode()) >= 0:
            return name
    return 0


def _make_program(version: tuple[int, int]) -> int:
    if version < (3, 0):
        head = "#version 120\n#define VARYING varying\n"
        vertex = head + "#define CORNER gl_Vertex.xy\n"
        fragment = head + "#define SAMPLE texture2D\n#define COLOR gl_FragColor\n"
    else:
        head = f"#version {150 if version >= (3, 2) else 130}\n"
        vertex = head + "#define VARYING out\n#define CORNER vec2(2 * (gl_VertexID & 1), gl_VertexID & 2)\n"
        fragment = head + "#define VARYING in\n#define SAMPLE texture\nout vec4 COLOR;\n"
    name = objects.program(vertex + _VERTEX, fragment + _FRAGMENT)
    _names.add(name)
    return name
