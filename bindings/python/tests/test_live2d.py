"""A Live2D model's contents, and control of its avatars."""

import math
import typing

import mannequins
import numpy as np
import pytest

import throng
from throng import live2d
from throng.live2d import Bounds, Placement


@pytest.fixture
def avatar(puppet):
    avatar = live2d.Crowd().spawn(puppet)
    avatar.set_stage_enabled("breath", False)
    return avatar


def run(avatar, seconds=1.5):
    for _ in range(round(30 * seconds)):
        avatar.crowd.update(1 / 30)


def test_a_model_lists_its_contents(puppet, old_puppet):
    assert (puppet.generation, old_puppet.generation, puppet.moc_version) == (3, 2, 3)
    assert puppet.canvas.bounds.size == pytest.approx((1, 1.2)) and puppet.canvas.pixels_per_unit == 1000
    assert puppet.parameter("ParamEyeLOpen") == live2d.Parameter(5, "ParamEyeLOpen", None, None, 0, 1, 1, False)
    assert puppet.parameter(np.int64(5)) is puppet.parameters[5]
    assert [puppet.parameters[index].name for index in puppet.mouth_parameters] == ["ParamMouthOpenY"]
    assert {area.name: puppet.drawables[area.drawable].name for area in puppet.hit_areas} == {
        "Head": "Face",
        "Body": "Dress",
    }
    face = puppet.drawable("Face")
    assert (puppet.parts[face.part].name, face.blend, face.mask) == ("PartFace", ("normal", "over"), None)
    assert face.indices.max() == len(face.uvs) - 1 and not face.uvs.flags.writeable
    assert any(drawable.mask and drawable.mask.drawables for drawable in puppet.drawables)
    assert puppet.motions["Wave"] == (puppet.motion("Wave"),) and puppet.motion("Wave") != old_puppet.motion("Wave")
    assert [expression.name for expression in puppet.expressions] == ["smile", "shy"]


def test_what_is_not_there_is_named(avatar, old_puppet):
    calls = {
        "no parameter 'Tail'": lambda: avatar.set_parameter("Tail", 1),
        "no parameter -1": lambda: avatar.parameter(-1),
        "no parameter 'PartBow'": lambda: avatar.model.parameter("PartBow"),
        "no part 99": lambda: avatar.set_part_opacity(99, 1),
        "no drawable 'Hat'": lambda: avatar.vertices("Hat"),
        "no motion 1 in 'Wave'": lambda: avatar.play(("Wave", 1)),
        "no motion in 'Dance'": lambda: avatar.play_random("Dance"),
        "no expression 'sad'": lambda: avatar.set_expression("sad"),
    }
    for message, call in calls.items():
        with pytest.raises(throng.NotFoundError, match=message):
            call()
    with pytest.raises(throng.InvalidValueError, match="another model"):
        avatar.play(old_puppet.motion("Idle"))
    with pytest.raises(TypeError, match="'looping'"):
        avatar.play("Idle", looping=True)


def test_motions_have_priorities_loops_and_fades(avatar, puppet):
    assert avatar.play(("Wave", 0), priority="normal", loop=True, fade=0)
    assert not avatar.play("Idle", priority="idle") and avatar.play_random(priority="normal") is None
    run(avatar, 2.5)
    assert avatar.playback().motion == puppet.motion("Wave") and avatar.playback().time == pytest.approx(0.5, abs=0.1)
    assert avatar.parameter("ParamMouthForm") == pytest.approx(math.sin(math.pi * avatar.playback().time / 2), abs=0.02)
    assert avatar.play_random("Idle") == puppet.motion("Idle")
    run(avatar, 0.5)
    avatar.fade_out_motions()
    run(avatar)
    assert avatar.playback() is None


def test_expressions_are_set_timed_and_stacked(avatar, puppet):
    avatar.set_expression("smile")
    avatar.stack_expression(puppet.expression("shy"))
    run(avatar)
    assert (avatar.expression.name, avatar.stacked_expressions) == ("smile", (puppet.expressions[1],))
    assert (avatar.parameter("ParamMouthForm"), avatar.parameter("ParamCheek")) == pytest.approx((1, 1))
    avatar.remove_expression("shy")
    avatar.unset_expression()
    drawn = avatar.set_random_expression(duration=0.5)
    assert avatar.expression == drawn
    run(avatar)
    assert avatar.expression is None and avatar.parameter("ParamCheek") == 0


def test_parameters_last_for_a_frame_for_good_or_while_held(avatar):
    crowd, cheek = avatar.crowd, "ParamCheek"
    avatar.set_parameter(cheek, 1, weight=0.5)
    avatar.add_parameter(cheek, -0.25)
    crowd.animate(0.1)
    avatar.set_parameter(cheek, 0.5, live=True)
    avatar.add_parameter(cheek, 0.25, live=True)
    crowd.deform()
    assert avatar.parameter(cheek) == avatar.parameters()[avatar.model.parameter(cheek).index] == 0.75
    crowd.update(0.1)
    assert avatar.parameter(cheek) == 0.25
    avatar.hold_parameter(cheek, 1)
    avatar.reset_parameters()
    crowd.update(0.1)
    assert avatar.parameter(cheek) == 1
    avatar.release_parameter(cheek)
    crowd.update(0.1)
    assert avatar.parameter(cheek) == 0


@pytest.mark.parametrize("stage", typing.get_args(live2d.Stage))
def test_each_stage_has_its_own_switch(puppet, stage):
    avatar = live2d.Crowd().spawn(puppet)
    avatar.set_stage_enabled(stage, False)
    assert [name for name in typing.get_args(live2d.Stage) if not avatar.is_stage_enabled(name)] == [stage]


def test_a_recording_moves_the_mouth(avatar):
    avatar.speak(throng.Audio.from_bytes(mannequins.files()["voice.wav"]))
    run(avatar, 0.1)
    assert avatar.is_speaking and avatar.parameter("ParamMouthOpenY") > 0.3
    avatar.stop_speaking()
    assert not avatar.is_speaking


def test_physics_is_reset(avatar):
    avatar.set_wind((0.3, 0))
    run(avatar)
    blown = abs(avatar.parameter("ParamHairSide"))
    avatar.set_wind((0, 0))
    avatar.reset_physics()
    run(avatar, 1 / 30)
    assert abs(avatar.parameter("ParamHairSide")) < blown / 10


def test_bulk_calls_do_what_single_ones_do(puppet):
    other = live2d.Model.from_source(mannequins.files(), "cubism3")
    bulk, single, values = live2d.Crowd(), live2d.Crowd(), np.linspace(0.1, 0.9, 4)
    avatars = [bulk.spawn(model) for model in (puppet, other, other, puppet)]
    points = np.stack([values, -values], axis=1)
    bulk.set_placements(avatars, points, rotation=values, scale=points, mirror=values > 0.5, depth=2 * values)
    bulk.set_opacities(avatars, values)
    bulk.set_gazes(avatars, points)
    bulk.set_mouth_levels(avatars, values)
    bulk.set_parameters(avatars, "ParamCheek", values)
    bulk.hold_parameters(avatars, "ParamArmL", values)
    for twin, value, point in zip(avatars, values, points, strict=True):
        placement = Placement(point, rotation=value, scale=point, mirror=value > 0.5, depth=2 * value)
        avatar = single.spawn(twin.model, placement)
        avatar.set_opacity(value)
        avatar.set_gaze(point)
        avatar.set_mouth_level(value)
        avatar.set_parameter("ParamCheek", value)
        avatar.hold_parameter("ParamArmL", value)
    for crowd in (bulk, single) * 5:
        crowd.update(0.1)
    for ours, theirs in zip(bulk.batches(), single.batches(), strict=True):
        for column in ("instances", "parameters", "vertices", "drawables", "offscreens", "orders"):
            assert np.array_equal(getattr(ours, column)(), getattr(theirs, column)())
    assert avatars[0].opacity == pytest.approx(0.1) and avatars[0].parameter("ParamEyeBallX") > 0.05


def test_live_parameters_deform_in_bulk(avatar):
    run(avatar, 0.1)
    avatar.play("Idle")
    run(avatar)
    copies = live2d.Crowd()
    twins = [copies.spawn(avatar.model) for _ in range(2)]
    copies.set_live_parameters(twins, [avatar.parameters()] * 2)
    copies.deform()
    assert np.array_equal(twins[1].vertices("Face"), avatar.vertices()[avatar.model.drawable("Face").vertices])


def test_records_have_the_layout_of_the_core(avatar, puppet):
    avatar.set_placement(Placement((5, 6), scale=(2, 3), depth=7))
    avatar.set_opacity(0.5)
    avatar.set_part_opacity("PartFace", 0.25)
    avatar.set_part_color("PartFace", "multiply", (0.5, 0.25, 1))
    avatar.set_drawable_color("Face", "screen", (0, 0.5, 0))
    avatar.update(0)
    (row,) = avatar.crowd.batches()[0].instances()
    assert [row[name].tolist() for name in ("x_axis", "y_axis", "origin", "depth", "opacity", "bounds")] == [
        *([2, 0], [0, 3], [5, 6], 7, 0.5),
        [list(avatar.bounds().min), list(avatar.bounds().max)],
    ]
    face = avatar.drawables()[puppet.drawable("Face").index]
    assert (face["multiply"].tolist(), face["screen"].tolist(), face["opacity"]) == ([0.5, 0.25, 1], [0, 0.5, 0], 0.25)
    assert avatar.part_color("PartFace", "multiply") == (0.5, 0.25, 1) and avatar.part_color(0, "screen") is None
    assert avatar.part_opacity("PartFace") == avatar.part_opacities()[puppet.part("PartFace").index] == 0.25
    assert sorted(avatar.order()) == list(range(len(puppet.drawables)))


def test_clicks_and_pins_are_in_the_scene(avatar, puppet):
    avatar.set_placement(Placement.fitting(puppet.canvas.bounds, Bounds((100, 0), (300, 120))))
    assert avatar.to_scene((0.5, 0.6)) == pytest.approx((250, 120))
    assert avatar.to_model((200, 60)) == pytest.approx((0, 0), abs=1e-6)
    dress = avatar.to_scene(avatar.vertices("Dress").mean(axis=0))
    assert avatar.crowd.avatar_at(dress) == avatar and avatar.crowd.avatar_at((0, 0)) is None
    assert (avatar.hit_areas(dress), avatar.hit_parts(dress)[0], avatar.hit_drawables(dress)[0]) == (
        ["Body"],
        "PartBody",
        "Dress",
    )
    pin = avatar.pin("Dress", dress)
    assert avatar.pin("Face", dress) is None and pin.drawable == puppet.drawable("Dress").index
    avatar.set_placement(Placement(rotation=1))
    assert avatar.pinned(pin).rotation == pytest.approx(1)
    assert avatar.pinned(pin).position == pytest.approx(
        avatar.to_scene(avatar.vertices("Dress").mean(axis=0)), abs=1e-5
    )
