"""A VRM model's contents, edits to it, and control of its avatars."""

import math

import mannequins
import numpy as np
import pytest

import throng
from throng import vrm
from throng.vrm import Placement

QUARTER_TURN = (0, math.sqrt(0.5), 0, math.sqrt(0.5))


@pytest.fixture
def avatar(figure):
    return vrm.Crowd().spawn(figure)


def place(avatar, node):
    return avatar.world_matrix(node)[:3, 3]


def test_a_model_lists_its_contents(figure, walk):
    assert set(figure.bones) == set(vrm.BONES) and vrm.BONES[0] == "hips"
    assert figure.node("head") is figure.nodes[figure.bones["head"]]
    assert figure.node("head").parent == figure.bones["neck"]
    assert {"blink", "aa", "happy"} <= set(figure.expressions) and "skirt" in figure.materials
    assert figure.images[figure.textures[0].image].size == (128, 64) and figure.textures[0].wrap == ("repeat",) * 2
    assert walk.duration == 1 and figure.clips == ()
    assert vrm.subtree("leftLowerLeg") == {"leftLowerLeg", "leftFoot", "leftToes"}


def test_geometry_and_outputs_are_enough_to_pose_a_mesh(avatar, figure, walk):
    avatar.set_placement(Placement((5, 0, 0), rotation=QUARTER_TURN, scale=2))
    avatar.play(walk)
    avatar.set_expression("aa")
    avatar.crowd.update(0.3)
    geometry = figure.geometry()
    vertices, morphs = geometry.vertices, geometry.morphs
    assert sum(len(geometry.indices[part.third_person]) for part in geometry.parts) == 3 * figure.cost.triangles
    assert avatar.mirrored_parts() == [False] * len(geometry.parts)

    points = np.column_stack([vertices["position"], np.ones(len(vertices))])
    owners = np.repeat(np.arange(len(vertices)), np.diff(vertices["morphs"].astype(int)).ravel())
    np.add.at(points[:, :3], owners, morphs["position"] * avatar.morph_weights()[morphs["weight"], None])
    assert 0.005 < np.abs(points[:, :3] - vertices["position"]).max() < 0.05
    posed = np.einsum("vj,vjrc,vc->vr", vertices["weights"], avatar.palette()[vertices["joints"]], points)
    for bounds, slack in ((avatar.bounds(), 0.5), (avatar.bounds(rough=True), 5)):
        margins = np.array([posed.min(axis=0) - bounds.min, bounds.max - posed.max(axis=0)])
        assert (margins > -1e-4).all() and (margins < slack).all()
    assert avatar.skin_matrices(0).shape == (figure.skin_lens[0], 3, 4)


def test_bones_poses_and_nodes_agree(avatar, figure):
    rest = place(avatar, "leftHand")
    avatar.set_bone("hips", QUARTER_TURN)
    avatar.set_hips_offset((0, 1, 0))
    avatar.crowd.update(0)
    assert place(avatar, "leftHand") == pytest.approx((rest[2], rest[1] + 1, -rest[0]), abs=1e-5)
    assert avatar.bone_rotation("hips") == pytest.approx(QUARTER_TURN) == avatar.input_pose().rotations[0]

    by_pose, by_nodes = avatar.crowd.spawn(figure), avatar.crowd.spawn(figure)
    by_pose.set_pose(avatar.pose())
    by_nodes.set_follows_humanoid(False)
    by_nodes.set_raw_pose(avatar.raw_pose())
    avatar.crowd.update(0)
    for twin in (by_pose, by_nodes):
        assert place(twin, "leftHand") == pytest.approx(place(avatar, "leftHand"), abs=1e-5)
    avatar.set_pose(vrm.Pose())
    avatar.crowd.update(0)
    assert place(avatar, "leftHand") == pytest.approx(rest, abs=1e-5)


def test_clips_have_layers_masks_and_clocks(avatar, walk):
    avatar.play(walk, layer=2, mask=vrm.subtree("leftUpperLeg"), start=0.1, speed=0.5, weight=0.75)
    avatar.crowd.update(0.2)
    playback = avatar.playback(layer=2)
    assert (playback.time, playback.speed, playback.weight, playback.is_finished) == pytest.approx(
        (0.2, 0.5, 0.75, False)
    )
    assert playback.clip in {walk} and playback.clip != vrm.Clip.from_source(mannequins.files(), "walk.vrma")
    assert abs(avatar.bone_rotation("leftUpperLeg")[0]) > 0.02 and avatar.bone_rotation(
        "rightUpperLeg"
    ) == pytest.approx((0, 0, 0, 1))
    avatar.seek(0.5, layer=2)
    assert avatar.playback(layer=2).time == 0.5 and avatar.playback() is None
    avatar.stop_layer(2, fade=0.1)
    avatar.crowd.update(0.2)
    assert avatar.playback(layer=2) is None
    for call in (lambda: avatar.seek(0), lambda: avatar.play("dance"), lambda: avatar.play(walk, mask=["tail"])):
        with pytest.raises(throng.NotFoundError):
            call()


def test_the_face_looks_and_speaks(avatar):
    avatar.set_expression("happy", 0.5)
    avatar.set_gaze((10, 1.4, 10))
    avatar.speak(throng.Audio.from_bytes(mannequins.files()["voice.wav"]))
    avatar.crowd.update(0.1)
    assert avatar.expression_weight("happy") == avatar.input_expression_weight("happy") == 0.5
    assert avatar.expression_weight("aa") > 0.3 and avatar.sight().yaw == pytest.approx(45, abs=1)
    assert avatar.is_speaking
    avatar.reset_expressions()
    avatar.set_gaze(yaw=-10, pitch=5)
    avatar.crowd.update(0.1)
    assert (avatar.sight().yaw, avatar.sight().pitch, avatar.expression_weight("happy")) == pytest.approx((-10, 5, 0))
    avatar.set_gaze(None)
    avatar.set_bone("leftEye", QUARTER_TURN)
    avatar.crowd.update(0)
    assert avatar.bone_rotation("leftEye") == pytest.approx(QUARTER_TURN, abs=1e-5)
    with pytest.raises(TypeError, match="not both"):
        avatar.set_gaze((0, 0, 1), yaw=1)


def test_a_model_lists_its_colliders(figure):
    def as_in_the_file(collider):
        shape = collider.shape
        places = (
            {"offset": shape.center} if isinstance(shape, vrm.Sphere) else {"offset": shape.start, "tail": shape.end}
        )
        members = {name: pytest.approx(value) for name, value in (places | {"radius": shape.radius}).items()}
        return collider.node, {type(shape).__name__.lower(): members}

    listed = [(collider["node"], collider["shape"]) for collider in figure.document()["springBone"]["colliders"]]
    assert listed == list(map(as_in_the_file, figure.colliders))
    assert {type(collider.shape) for collider in figure.colliders} == {vrm.Sphere, vrm.Capsule}


def test_springs_feel_wind_colliders_and_their_settings(avatar, figure):
    joint = figure.spring_joints[-1]
    at_the_spawn = avatar.world_matrix(joint.node)

    def settled_tail():
        for _ in range(90):
            avatar.crowd.update(1 / 30)
        return (avatar.world_matrix(joint.node) @ (*joint.tail, 1))[:3]

    rest = settled_tail()
    avatar.crowd.set_wind((5, 0, 0))
    assert settled_tail()[0] > rest[0] + 0.01
    avatar.crowd.set_wind((0, 0, 0))
    avatar.reset_springs()
    avatar.crowd.update(0)
    assert avatar.world_matrix(joint.node) == pytest.approx(at_the_spawn, abs=1e-4)
    for collider in (
        vrm.Plane(rest + (0, 0.02, 0), (0, 1, 0)),
        vrm.Sphere(rest - (0, 0.01, 0), 0.05),
        vrm.Capsule(rest - (0, 0.01, 0), rest - (0, 1, 0), 0.05),
    ):
        avatar.crowd.set_colliders([collider])
        assert np.linalg.norm(settled_tail() - rest) > 0.01
    avatar.set_spring_settings(joint.node, drag=0.125)
    changed = avatar.spring_settings(joint.node)
    assert (changed.drag, changed.stiffness) == (0.125, joint.settings.stiffness)
    avatar.reset_spring_settings()
    assert avatar.spring_settings(joint.node) == joint.settings


def test_bulk_calls_do_what_single_ones_do(figure):
    other = vrm.Model.from_source(mannequins.files(), "avatar.vrm")
    bulk, single, random = vrm.Crowd(), vrm.Crowd(), np.random.default_rng(1)
    avatars = [bulk.spawn(model) for model in (figure, other, other, figure)]
    points, turns, weights = random.random((4, 3)), random.random((4, len(vrm.BONES), 4)), random.random(4)
    morph = figure.morphs[0].upper()
    bulk.set_placements(avatars, points, rotation=turns[:, 0], scale=1 + points)
    bulk.set_poses(avatars, turns, points)
    bulk.set_gazes(avatars[:2], points[:2])
    bulk.set_gazes(avatars[2:], yaw=10 * weights[2:], pitch=5)
    bulk.set_tints(avatars[1:], turns[1:, 2])
    bulk.set_expressions(avatars, "aa", weights)
    bulk.set_morphs(avatars, morph, weights / 2)
    bulk.set_reaches(avatars, "left_arm", points, rotation=turns[:, 1], pole=(0, 9, 0), weight=weights)
    for row, (twin, point, turn, weight) in enumerate(zip(avatars, points, turns, weights, strict=True)):
        avatar = single.spawn(twin.model)
        avatar.set_placement(Placement(point, rotation=turn[0], scale=1 + point))
        avatar.set_pose(vrm.Pose(turn, point))
        avatar.set_gaze(point) if row < 2 else avatar.set_gaze(yaw=10 * weight, pitch=5)
        avatar.set_tint(turn[2] if row else (1, 1, 1, 1))
        avatar.set_expression("aa", weight)
        avatar.set_morph(morph, weight / 2)
        avatar.set_reach("left_arm", point, rotation=turn[1], pole=(0, 9, 0), weight=weight)
    for crowd in (bulk, single):
        crowd.update(0.1)
    for ours, theirs in zip(bulk.batches(), single.batches(), strict=True):
        for column in ("instances", "palettes", "morph_weights", "material_values"):
            assert np.array_equal(getattr(ours, column)(), getattr(theirs, column)())
    (row, _) = bulk.batches()[0].instances()
    assert (row["time"], row["has_morphs"], row["tint"].tolist()) == (pytest.approx(0.1), 1, [1] * 4)


def test_a_hand_reaches_its_goal(avatar):
    avatar.set_reach("right_arm", (-0.2, 1.1, 0.2))
    avatar.crowd.set_profiling(True)
    avatar.crowd.update(0)
    assert place(avatar, "rightHand") == pytest.approx((-0.2, 1.1, 0.2), abs=1e-3)
    assert avatar.crowd.take_profile()["limbs"] > 0


def test_an_edited_model_has_new_nodes_materials_and_expressions(figure):
    document = figure.document()
    assert figure.edited(document, strict=True).document() == document
    document["nodes"].append({"name": "hat", "parent": figure.bones["head"], "posable": True, "scale": np.ones(3)})
    document["materials"][figure.materials.index("boots")]["perAvatar"] = True
    document["expressions"]["custom"] = {"gasp": document["expressions"]["preset"]["aa"]}
    model = figure.edited(document)
    avatar = vrm.Crowd().spawn(model)
    avatar.set_node_translation("hat", (0, 0.25, 0))
    avatar.set_node_rotation("hat", QUARTER_TURN)
    avatar.set_node_scale("hat", 2)
    avatar.set_material_color("boots", "shade", (1, 0, 0.5, 1))
    avatar.set_expression("gasp")
    avatar.crowd.update(0)
    assert place(avatar, "hat") - place(avatar, "head") == pytest.approx((0, 0.25, 0), abs=1e-5)
    assert avatar.local_transform("hat").scale == pytest.approx((2, 2, 2))
    row = model.per_avatar_materials.index(model.materials.index("boots"))
    assert avatar.material_values()["shade"][row, :3].tolist() == [1, 0, 0.5] and avatar.morph_weights().max() == 1
    assert "gasp" not in figure.expressions


def test_a_wrong_edit_says_where(figure):
    document = figure.document()
    document["nodes"][3]["poseable"] = True
    with pytest.raises(throng.InvalidValueError, match=r"nodes\[3\].poseable"):
        figure.edited(document)
    document = figure.document()
    document["springBone"]["springs"][0]["joints"][0]["drag"] = 1
    with pytest.raises(throng.InvalidValueError, match="/springBone/springs/0/joints/0/drag"):
        figure.edited(document)
    with pytest.raises(throng.InvalidValueError, match="cannot be removed"):
        figure.edited(figure.document() | {"materials": []})
    document = figure.document()
    document["nodes"][0]["parent"] = 0
    with pytest.raises(throng.LoadError):
        figure.edited(document, strict=True)
