"""Builds and edits the settings of a model, for `Model.LoadFromJsonString`."""

import json
from dataclasses import dataclass, field
from typing import Any

_Json = dict[str, Any]


def _either(d: _Json, key: str, default: Any = "") -> Any:
    """Cubism 2 spells most keys as Cubism 3 does, in lower case."""
    return d.get(key, d.get(key.lower(), default))


def _spelt(v3: bool, **members: Any) -> _Json:
    return {key if v3 else key.lower(): value for key, value in members.items() if value is not None}


@dataclass
class Expression:
    """An expression's id and its file."""

    name: str = ""
    file: str = ""

    def to_dict(self, v3: bool) -> _Json:
        return _spelt(v3, Name=self.name, File=self.file)

    @classmethod
    def from_dict(cls, d: _Json) -> "Expression":
        return cls(_either(d, "Name"), _either(d, "File"))


@dataclass
class Motion:
    """A motion's files. Its fades are in seconds for Cubism 3, and in milliseconds for Cubism 2."""

    file: str = ""
    fade_in: float | None = None
    fade_out: float | None = None
    sound: str | None = None

    def to_dict(self, v3: bool) -> _Json:
        keys = ("FadeInTime", "FadeOutTime") if v3 else ("fade_in", "fade_out")
        times = zip(keys, (self.fade_in, self.fade_out), strict=True)
        fades = {key: time if v3 else int(time) for key, time in times if time is not None}
        return _spelt(v3, File=self.file, **fades, Sound=self.sound or None)

    @classmethod
    def from_dict(cls, d: _Json) -> "Motion":
        fade_in, fade_out = (d.get(f"Fade{end}Time", d.get(f"fade_{end.lower()}")) for end in ("In", "Out"))
        return cls(_either(d, "File"), fade_in, fade_out, _either(d, "Sound", None))


@dataclass
class Group:
    """The parameters of `EyeBlink` or `LipSync`."""

    target: str = "Parameter"
    name: str = ""
    ids: list[str] = field(default_factory=list)

    def to_dict(self) -> _Json:
        return _spelt(True, Target=self.target, Name=self.name, Ids=[*self.ids])

    @classmethod
    def from_dict(cls, d: _Json) -> "Group":
        return cls(_either(d, "Target", cls.target), _either(d, "Name"), [*_either(d, "Ids", ())])


@dataclass
class HitArea:
    """A drawable's id, and the name for clicks on its box."""

    id: str = ""
    name: str = ""

    def to_dict(self, v3: bool = True) -> _Json:
        return _spelt(v3, Id=self.id, Name=self.name)

    @classmethod
    def from_dict(cls, d: _Json) -> "HitArea":
        return cls(_either(d, "Id"), _either(d, "Name"))


@dataclass
class ModelJson:
    """Settings of `version` 2 or 3. Cubism 2 has no `display_info`, `user_data` or `groups`."""

    version: int = 3
    model: str = ""
    textures: list[str] = field(default_factory=list)
    physics: str | None = None
    pose: str | None = None
    expressions: list[Expression] = field(default_factory=list)
    motions: dict[str, list[Motion]] = field(default_factory=dict)
    display_info: str | None = None
    user_data: str | None = None
    groups: list[Group] = field(default_factory=list)
    hit_areas: list[HitArea] = field(default_factory=list)

    def add_expression(self, name: str, file: str) -> Expression:
        self.expressions.append(Expression(name, file))
        return self.expressions[-1]

    def add_motion(self, group: str, motion: Motion) -> Motion:
        self.motions[group] = [*self.motions.get(group, ()), motion]
        return motion

    def add_group(self, target: str, name: str, ids: list[str]) -> Group:
        self.groups.append(Group(target, name, [*ids]))
        return self.groups[-1]

    def add_hit_area(self, id_: str, name: str) -> HitArea:
        self.hit_areas.append(HitArea(id_, name))
        return self.hit_areas[-1]

    def to_dict(self) -> _Json:
        """The settings as JSON values. What is empty and optional is left out."""
        v3 = self.version >= 3
        files = _spelt(
            v3,
            Textures=[*self.textures],
            Physics=self.physics or None,
            Pose=self.pose or None,
            Expressions=[expression.to_dict(v3) for expression in self.expressions] or None,
            Motions={name: [each.to_dict(v3) for each in group] for name, group in self.motions.items()} or None,
        )
        areas = [area.to_dict(v3) for area in self.hit_areas] or None
        if not v3:
            return _spelt(v3, version="Sample 1.0.0", model=self.model, **files, hit_areas=areas)
        files = _spelt(
            v3, Moc=self.model, **files, DisplayInfo=self.display_info or None, UserData=self.user_data or None
        )
        groups = [group.to_dict() for group in self.groups] or None
        return _spelt(v3, Version=3, FileReferences=files, Groups=groups, HitAreas=areas)

    def to_string(self, indent: int = 2) -> str:
        """The settings as JSON text."""
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=indent)

    @classmethod
    def from_dict(cls, d: _Json) -> "ModelJson":
        """Reads settings of either generation. Members that the class lacks are dropped."""
        v3 = not d.keys().isdisjoint({"Version", "FileReferences"})
        files = d.get("FileReferences", {}) if v3 else d
        motions = _either(files, "Motions", {})
        return cls(
            3 if v3 else 2,
            files.get("Moc" if v3 else "model", ""),
            [*_either(files, "Textures", ())],
            _either(files, "Physics", None),
            _either(files, "Pose", None),
            [*map(Expression.from_dict, _either(files, "Expressions", ()))],
            {name: [*map(Motion.from_dict, group)] for name, group in motions.items()},
            files.get("DisplayInfo"),
            files.get("UserData"),
            [*map(Group.from_dict, d.get("Groups", ()))],
            [*map(HitArea.from_dict, d.get("HitAreas" if v3 else "hit_areas", ()))],
        )

    @classmethod
    def from_string(cls, s: str) -> "ModelJson":
        """The same from JSON text."""
        return cls.from_dict(json.loads(s.removeprefix("\ufeff")))
