"""Pickles what live2d-py, or the compatibility module, offers and does.

usage: python -m compat.record PACKAGE RELEASE MODELS OUT
"""

import ast
import importlib
import inspect
import json
import pickle
import sys
import time
from pathlib import Path

import numpy as np
import PIL.Image

from .context import GL, Context, pixels
from .play import BACKGROUND, CASES, TALL, Clock, play

UTILS = [f"utils.{name}" for name in ("canvas", "image", "lipsync", "log", "opengl_functions")]
MODULES = {
    "0.8.1": ["v2", "v2.params", "v2.lapp_define", "v2cpp", "v3", "v3.params", *UTILS],
    "1.0.0": ["", "v2", "v2.params", "v2.lapp_define", "utils.model_json", *UTILS],
}
# These have no signatures at run time. That of `v3` names keywords which its module refuses.
STUBS = {"": "_live2d.pyi", "v2cpp": "v2cpp/_v2cpp.pyi"}


def module_of(package, name):
    return importlib.import_module(f"{package}.{name}".rstrip("."))


def public(owner):
    return {name: getattr(owner, name) for name in dir(owner) if not name.startswith("_")}


def describe(member):
    """A constant's value, or a function's parameters with their defaults, as far as they are known."""
    if not callable(member):
        return member if isinstance(member, str | int | float) else None
    if not inspect.isfunction(member):
        return []
    parameters = inspect.signature(member).parameters.values()
    return [(each.name, ... if each.default is each.empty else each.default) for each in parameters]


def stubbed(path):
    module = ast.parse(path.read_bytes())
    scopes = [("", module), *((f"{node.name}.", node) for node in module.body if isinstance(node, ast.ClassDef))]
    for prefix, scope in scopes:
        for function in (node for node in scope.body if isinstance(node, ast.FunctionDef)):
            names, defaults = (
                [each.arg for each in function.args.args],
                [*map(ast.literal_eval, function.args.defaults)],
            )
            yield prefix + function.name, list(zip(names, [...] * (len(names) - len(defaults)) + defaults, strict=True))


def surface(package, release):
    found = {}
    for name in MODULES[release]:
        for key, member in public(module_of(package, name)).items():
            if inspect.ismodule(member) or not getattr(member, "__module__", package).startswith(package):
                continue
            found[name, key] = describe(member)
            if inspect.isclass(member):
                found |= {(name, f"{key}.{inner}"): describe(value) for inner, value in public(member).items()}
            if name == "v2" and key.endswith("Model"):
                found |= {(name, f"{key}.{inner}"): None for inner in vars(member()) if not inner.startswith("_")}
        if package == "live2d" and name in STUBS:
            stub = Path(module_of(package, "").__file__).parent / STUBS[name]
            found |= {(name, key): parameters for key, parameters in stubbed(stub)}
    if "v2cpp" in MODULES[release] and package == "live2d":
        # The stub says 1, but the module starts such a motion over one of priority 2.
        found["v2cpp", "LAppModel.StartRandomMotion"][2] = "priority", 3
    return found


def utils(package, release, models, scratch):
    results = {}
    speech, Clock.now = module_of(package, "utils.lipsync").WavHandler(), 0.0
    speech.Start(str(next(models.glob("cubism3/Haru/sounds/*.wav"))))
    loudness = results["facts", "loudness"] = []
    while speech.Update():
        loudness.append(float(speech.GetRms()))
        Clock.now += 1 / 16

    GL.glViewport(0, 0, *TALL)
    for left_on_by_models in (GL.GL_BLEND, GL.GL_CULL_FACE):
        GL.glDisable(left_on_by_models)
    GL.glClearColor(*BACKGROUND)
    GL.glClear(GL.GL_COLOR_BUFFER_BIT)
    empty, ramp = pixels(TALL), np.moveaxis(np.mgrid[:256, :256, :1], 0, -1)[:, :, 0]
    PIL.Image.fromarray(ramp.astype(np.uint8)).save(scratch)
    image = module_of(package, "utils.image").Image(str(scratch))
    image.Draw()
    results["pictures", "image"] = empty, pixels(TALL)
    canvas = module_of(package, "utils.canvas").Canvas()
    canvas.SetSize(*TALL)
    canvas.SetOutputOpacity(0.4)
    canvas.Draw(image.Draw)
    results["pictures", "canvas"] = empty, pixels(TALL)

    if release == "1.0.0":
        for path in sorted(models.glob("*/*/*model*.json")):
            settings = json.loads(path.read_bytes())
            settings.pop("hit_areas", None)  # live2d-py loses them.
            results["facts", path.name] = edited(module_of(package, "utils.model_json"), settings)
    return results


def edited(model_json, settings):
    description = model_json.ModelJson.from_string(json.dumps(settings))
    description.add_motion("Extra", model_json.Motion("extra.json", fade_in=0.0, fade_out=250.5, sound="extra.wav"))
    description.add_expression("extra", "extra.json")
    description.add_group("Parameter", "LipSync", ["ParamA"])
    if description.version == 3:
        description.add_hit_area("ArtMesh1", "Hat")
    return json.loads(description.to_string())


def main():
    package, release, models, out = *sys.argv[1:3], *map(Path, sys.argv[3:])
    time.time = lambda: Clock.now
    # This imports every module. live2d-py crashes if Mesa is loaded before it.
    results = {f"{release}-surface": surface(package, release)}
    with Context((320, 320)):
        results |= {str(case): play(package, case, models) for case in CASES if case.release == release}
        results[f"{release}-utils"] = utils(package, release, models, out.with_suffix(".png"))
        out.write_bytes(pickle.dumps(results))


if __name__ == "__main__":
    main()
