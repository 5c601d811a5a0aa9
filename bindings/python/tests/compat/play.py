"""The calls that are made on a model of live2d-py and on one of ours alike."""

import importlib
import json
from dataclasses import dataclass

from .context import GL, pixels

TALL, SQUARE, WIDE = (240, 320), (320, 320), (320, 240)
BACKGROUND = (0.3, 0.6, 0.4, 1.0)
STEP = 1 / 32


@dataclass(frozen=True)
class Case:
    release: str
    kind: str
    model: str

    def __str__(self):
        return f"{self.release}-{self.kind}-{self.model}"


CASES = [
    *(Case("1.0.0", "Model", model) for model in ("Haru", "Mao", "Rice", "Ren", "haru", "nico")),
    Case("1.0.0", "v2.Model", "hibiki"),
    Case("0.8.1", "v3.Model", "Natori"),
    *(Case("0.8.1", "v3.LAppModel", model) for model in ("Haru", "Wanko")),
    Case("0.8.1", "v2.LAppModel", "haru"),
    Case("0.8.1", "v2cpp.LAppModel", "shizuku"),
]

SPECIAL_PARTS = {"Natori": ("PartGlass", 10.0, -7.3), "Rice": ("PartMagicPowersA", 1.0, 0.0)}

# What each class calls the same thing.
_NEW = {"blink": "SetAutoBlink", "add": "AddParamById", "area": "IsAreaHit", "stop": "StopAllMotions"}
_OLD = {"blink": "SetAutoBlinkEnable", "keep": "SetParameterValue", "add": "AddParameterValue", "area": "HitTest"}
_LISTS = {"ids": "GetParamIds", "value": "GetParamValueByIndex", "expressions": "GetExpressions"}
NAMES = {
    "Model": _NEW | _LISTS | {"keep": "SetSaveParamById"},
    "v2.Model": _NEW | {"keep": "SetParamById"},
    "v3.Model": _NEW | _LISTS | {
        "keep": "SetAndSaveParameterValueById", "add": "AddParameterValueById",
        "ids": "GetParameterIds", "value": "GetParameterValue",
    },
    "v3.LAppModel": _OLD | {"stop": "StopAllMotions", "expressions": "GetExpressionIds"},
    "v2.LAppModel": _OLD,
    "v2cpp.LAppModel": _OLD,
}  # fmt: skip

FACTS = {
    "Model": "Version IsV2 IsV3 GetModelHomeDir GetMvp GetMotions GetMotionGroups GetMotionGroupCount GetPartCount "
    "GetParamCount GetDrawableIds",
    "v2.Model": "GetPartCount",
    "v3.Model": "GetModelHomeDir GetMvp GetMotions GetParameterCount GetDrawableIds",
    "v3.LAppModel": "GetMotions GetMotionGroups GetParameterCount GetParamIds GetDrawableIds",
    "v2.LAppModel": "GetPartCount GetParameterCount",
    "v2cpp.LAppModel": "GetPartCount GetParameterCount GetCanvasWidth GetCanvasHeight",
}


class Clock:
    """The Python classes of both sides read `time.time`."""

    now = 0.0


class Player:
    def __init__(self, package, case, path):
        module, _, name = f"{package}.{case.kind}".rpartition(".")
        self.library, self.kind, self.path = importlib.import_module(module), case.kind, path
        self.is_cubism2 = not path.name.endswith("model3.json")
        self.is_pure_python = case.kind.startswith("v2.")
        self.results, self.events, self.frame = {}, [], 0
        Clock.now = 0.0
        self.library.init()
        self.library.glInit()
        self.model = getattr(self.library, name)()
        self.model.LoadModelJson(str(path))
        if case.kind == "v3.Model":
            self.model.CreateRenderer(2)
        self.call("blink", False)
        self.resize(TALL)

    def call(self, what, *arguments):
        return getattr(self.model, NAMES[self.kind][what])(*arguments)

    def id(self, cubism3, cubism2):
        return cubism2 if self.is_cubism2 else cubism3

    def resize(self, size):
        self.size = size
        self.model.Resize(*size)
        GL.glViewport(0, 0, *size)

    def run(self, frames):
        for _ in range(frames):
            # Our first step is 16 ms, and the breath of live2d.v2 counts from the clock's zero.
            Clock.now += STEP if self.frame else 0.016
            self.frame += 1
            self.model.Update(*([STEP] if self.kind in ("Model", "v3.Model") else []))

    def note_parameters(self, label):
        if "ids" in NAMES[self.kind]:
            values = {id: self.call("value", index) for index, id in enumerate(self.call("ids"))}
        elif self.kind == "v2.Model":
            # It has no getter.
            rig = getattr(self.model, "live2DModel", None)
            getter = rig.getParamFloat if rig else self.model.GetParamValueById
            values = {id: getter(id) for id in ("PARAM_ANGLE_X", "PARAM_ANGLE_Z", "PARAM_BREATH", "PARAM_EYE_BALL_X")}
        else:
            parameters = map(self.model.GetParameter, range(self.model.GetParameterCount()))
            values = {str(parameter.id): parameter.value for parameter in parameters}
        # Cubism 2 also lists whatever its motions name. The switches of its pose show in the pictures.
        self.results["parameters", label] = {
            id: value for id, value in values.items() if id.lower().startswith("param")
        }

    def note_picture(self, label, background=BACKGROUND):
        self.library.clearBuffer(*background)
        empty = pixels(self.size)
        self.model.Draw()
        self.results["pictures", label] = empty, pixels(self.size)

    def note_hits(self, label):
        width, height = self.size
        if not self.is_cubism2 and self.model.GetCanvasSize()[0] > 1 and width < height:
            return  # live2d-py's hits are off while a model is fitted to the width.
        points = [(width * (x + 0.37) / 12, height * (y + 0.61) / 16) for x in range(12) for y in range(16)]
        for name, test in self.hit_tests().items():
            self.results["hits", f"{label}: {name}"] = [test(*point) for point in points]

    def hit_tests(self):
        """Those that live2d-py gets right for this class and model."""
        model, tests, (width, height) = self.model, {}, self.size
        areas = ("",) if self.kind == "v2.LAppModel" else ("Head", "Body")
        if self.is_pure_python:
            # Its HitPart misses most meshes, and its areas take points of the view.
            return {
                "areas": lambda x, y: [self.call("area", a, 2 * x / width - 1, 1.5 - 3 * y / height) for a in areas]
            }
        if self.kind in ("Model", "v3.Model"):
            # Few of the first meshes are hidden. live2d-py leaves those where they last showed.
            tests["meshes"] = lambda x, y: [model.IsDrawableHit(index, x, y) for index in range(0, 40, 4)]
        if self.is_cubism2:
            # It also finds hidden parts, and not from front to back.
            return tests | {"some of the parts": lambda x, y: set(model.HitPart(x, y, False))}
        tests["areas"] = lambda x, y: [self.call("area", area, x, y) for area in areas]
        if self.path.parent.name != "Ren":  # Off-screen groups crash the others.
            tests["parts"] = lambda x, y: (model.HitPart(x, y, False), model.HitPart(x, y, True))
            if self.kind != "v3.LAppModel":
                tests["drawables"] = model.HitDrawable
                tests["one part"] = lambda x, y: model.IsPartHit(3, x, y)
        return tests

    def facts(self):
        names = f"GetCanvasSize GetCanvasSizePixel GetPixelsPerUnit GetPartIds IsMotionFinished {FACTS[self.kind]}"
        facts = {name: getattr(self.model, name)() for name in names.split()}
        facts["colours"] = self.model.GetPartMultiplyColor(1), self.model.GetPartScreenColor(1)
        if "expressions" in NAMES[self.kind]:
            facts["expressions"] = sorted(self.call("expressions"))
        if self.kind == "Model":
            for name in ("GetParamMinByIndex", "GetParamMaxByIndex", "GetParamDefaultByIndex", "GetDrawableIndices"):
                facts[name] = [getattr(self.model, name)(index) for index in range(20)]
            facts["counts"] = self.model.GetDrawableVertexCount(5), self.model.GetDrawableVertexIndexCount(5)
            facts["sounds"] = [self.model.GetMotionSound("TapBody", number) for number in range(5)]
        elif self.kind.endswith("LAppModel"):
            facts["parameter"] = {key: str(value) for key, value in vars(self.model.GetParameter(0)).items()}
        self.results |= {("facts", name): value for name, value in facts.items()}

    def animate(self, group, expression):
        def start(number, priority):
            on_start, on_finish = (lambda *motion, kind=kind: self.events.append((kind, *motion)) for kind in "SF")
            self.model.StartMotion(group, number, priority, on_start, on_finish)
            self.events.append(("called", self.model.IsMotionFinished()))

        self.model.Drag(self.size[0] * 0.9, self.size[1] * 0.2)
        start(0, 2)
        self.run(25)
        self.note_parameters("in a motion")
        if expression:
            self.model.SetExpression(expression)
        start(1, 3)
        self.run(20)
        self.note_parameters("between two motions")
        self.note_picture("between two motions")
        self.note_hits("between two motions")
        while not self.model.IsMotionFinished():
            self.run(1)
        self.results["facts", "frames"] = self.frame
        self.run(1)
        self.note_parameters("after the motions")
        start(0, 1)
        self.run(10)
        if not self.is_pure_python:
            # There, stopping saves that frame's gaze and breath for good.
            self.call("stop")
        self.model.ResetExpression()
        self.run(20)
        self.note_parameters("stopped")
        self.note_picture("stopped", background=(0.0, 0.0, 0.0, 0.0))
        self.model.StartMotion("none", 0, 3, lambda *motion: self.events.append(motion))
        self.results["facts", "events"] = self.events

    def stage_by_stage(self, group):
        self.model.StartMotion(group, 0, 3)
        for _ in range(20):
            self.model.LoadParameters()
            self.model.UpdateMotion(STEP)
            self.model.SaveParameters()
            for stage in ("Expression", "Drag", "Breath", "Physics", "Pose"):
                getattr(self.model, f"Update{stage}")(STEP)
        self.note_parameters("stage by stage")
        self.model.UpdateMotion(STEP)
        self.note_parameters("a motion on top")
        self.model.LoadParameters()
        self.note_parameters("loaded")
        self.model.ResetAllParameters()
        self.note_parameters("reset")

    def write_in_every_frame(self):
        id = next(id for id in self.results["parameters", "at rest"] if id.lower().replace("_", "") == "paramanglex")
        for what, numbers in (("keep", (6.0, 0.25)), ("add", (2.0,))):
            for frame in range(4):
                self.run(1)
                self.call(what, id, *numbers)
                self.note_parameters(f"{what} {frame}")
        self.run(1)
        self.note_parameters("after the writes")

    def priorities(self, group):
        """Cubism 2 calls back inside the start, so this takes no time."""
        calls = self.results["facts", "priorities"] = []
        for priority in (2, 1, 2, 3, 2):
            handlers = (lambda *motion, tag=(kind, priority): calls.append((*tag, *motion)) for kind in "SF")
            self.model.StartMotion(group, 0, priority, *handlers)

    def pose(self):
        self.call("keep", self.id("ParamAngleX", "PARAM_ANGLE_X"), 20.0)
        self.call("keep", self.id("ParamAngleZ", "PARAM_ANGLE_Z"), -16.0, 0.5)
        self.call("keep", "NoSuchParameter", 1.0)
        self.note_parameters("written")
        self.note_picture("written")
        self.resize(SQUARE)
        self.note_picture("square")
        self.note_hits("square")
        self.resize(WIDE)
        self.model.SetOffset(0.2, -0.3)
        self.model.SetScale(1.4)
        self.model.Rotate(25)
        self.model.SetPartOpacity(4, 0.5)
        self.model.SetPartMultiplyColor(3, 0.25, 0.5, 1.0, 0.75)
        self.results["facts", "colour"] = self.model.GetPartMultiplyColor(3)
        self.note_picture("placed")
        # For Cubism 2, live2d-py's hits are right only for an unmoved model in a square window.
        if not self.is_cubism2:
            self.note_hits("placed")
        if self.kind == "Model":
            self.model.SetScaleX(0.7)
            self.results["facts", "stretched"] = self.model.GetMvp()
            self.results["facts", "vertices"] = self.model.GetDrawableVertices(9)
        if self.path.parent.name != "Ren":  # live2d-py would stretch a layer of the window's size.
            GL.glViewport(-110, -170, 460, 420)
            self.note_picture("in another viewport")

    def part_alone(self, part, scale, offset):
        """Its meshes then add to the background, or multiply it."""
        self.resize(TALL)
        self.model.ResetAllParameters()
        for id in self.call("ids"):
            if "Magic" in id:
                self.call("keep", id, 0.7)
        for index, id in enumerate(self.model.GetPartIds()):
            self.model.SetPartOpacity(index, float(id == part))
        self.model.Rotate(0)
        self.model.SetScale(scale)
        self.model.SetOffset(0, offset)
        self.note_picture("one part alone")


def play(package, case, models):
    path = next(models.glob(f"*/{case.model}/*model*.json"))
    settings = json.loads(path.read_bytes())
    files = settings.get("FileReferences", settings)
    group = next(name for name, motions in files.get("Motions", files.get("motions")).items() if len(motions) > 1)
    expressions = [
        each.get("Name", each.get("name")) for each in files.get("Expressions", files.get("expressions", []))
    ]
    player = Player(package, case, path)
    player.facts()
    player.note_parameters("at rest")
    if player.is_cubism2 and not player.is_pure_python:
        # The C++ port has faults in all that takes time, so it only holds still.
        (player.model.SetAutoBreath if case.kind == "Model" else player.model.SetAutoBreathEnable)(False)
        player.run(1)
    else:
        player.animate(group, expressions[-1] if expressions else None)
        if case.kind in ("Model", "v3.Model"):
            player.stage_by_stage(group)
    player.write_in_every_frame()
    player.pose()
    if player.is_cubism2:
        player.priorities(group)
    if case.model in SPECIAL_PARTS:
        player.part_alone(*SPECIAL_PARTS[case.model])
    return player.results
