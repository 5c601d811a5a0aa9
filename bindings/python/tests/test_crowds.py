"""What both families do alike: handles, arrays, detail and snapshots."""

import gc

import numpy as np
import pytest

import throng
from throng import live2d, vrm

DT = 1 / 60


def translations(avatars):
    return np.array([avatar.placement.translation for avatar in avatars])


def test_an_avatar_is_a_handle(family):
    crowd, (first, second) = family.crowd(2)
    assert list(crowd) == [first, second] and len({first, second, *crowd}) == 2
    assert first.crowd is crowd and first.model is family.model
    crowd.despawn(first)
    assert first not in crowd and second in crowd and "text" not in crowd and len(crowd) == 1
    crowd.spawn(family.model)
    assert "despawned" in repr(first)
    for use in (first.stop, lambda: first.placement, lambda: family.module.Crowd().despawn(second)):
        with pytest.raises(throng.StaleAvatarError):
            use()


def test_arrays_are_copies_that_outlive_their_crowd(family):
    crowd, avatars = family.crowd(3)
    before = family.outputs(crowd)
    kept, (batch,) = before.copy(), crowd.batches()
    crowd.update(0.4)
    crowd.update(0.4)
    assert not np.array_equal(family.outputs(crowd), kept)
    family.outputs(crowd)[:] = np.nan
    assert np.isfinite(family.outputs(crowd)).all()
    for avatar in avatars:
        crowd.despawn(avatar)
    assert len(batch) == len(batch.instances()) == len(getattr(batch, family.column)()) == 0
    del crowd, avatars, avatar, batch
    gc.collect()
    assert np.array_equal(before, kept)


def test_out_is_filled_only_if_it_fits(family):
    crowd, _ = family.crowd(3)
    expected = family.outputs(crowd)
    out = np.zeros_like(expected)
    assert family.outputs(crowd, out=out) is out and np.array_equal(out, expected)
    out.flags.writeable = False
    unfit = {
        "read-only": out,
        "shape": np.zeros_like(expected[:2]),
        "dtype": expected.astype(np.float64),
        "contiguous": np.asfortranarray(expected),
    }
    for cause, array in unfit.items():
        with pytest.raises(throng.InvalidValueError, match=cause):
            family.outputs(crowd, out=array)
    with pytest.raises(TypeError):
        family.outputs(crowd, out=expected.tolist())
    (batch,) = crowd.batches()
    records = np.zeros(3, family.module.INSTANCE)
    assert batch.instances(out=records)["visible"].tolist() == [1, 1, 1]


def unaligned(values):
    array = np.zeros(values.size * 4 + 1, np.uint8)[1:].view(np.float32).reshape(values.shape)
    array[:] = values
    return array


LAYOUTS = {
    "list": np.ndarray.tolist,
    "int8": lambda values: values.astype(np.int8),
    "float16": lambda values: values.astype(np.float16),
    "big-endian": lambda values: values.astype(">f4"),
    "fortran": lambda values: np.asfortranarray(values, np.float32),
    "reversed": lambda values: values[::-1].astype(np.float32)[::-1],
    "strided": lambda values: np.repeat(values.astype(np.float32), 2, axis=1)[:, ::2],
    "unaligned": unaligned,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_bulk_input_may_have_any_dtype_and_layout(family, layout):
    crowd, avatars = family.crowd(4)
    wanted = np.arange(translations(avatars).size).reshape(4, -1)
    crowd.set_placements(avatars, LAYOUTS[layout](wanted))
    assert np.array_equal(translations(avatars), wanted)


def test_one_value_stands_for_all_and_the_rest_stays(family):
    crowd, avatars = family.crowd(4)
    point = (1.0, 2.0, 3.0)[: translations(avatars).shape[1]]
    crowd.set_placements(crowd, point)
    crowd.set_placements(np.array(avatars)[[1, 3]], scale=[[2], [3]])
    crowd.set_placements([], [])
    assert (translations(avatars) == point).all()
    assert [set(avatar.placement.scale) for avatar in avatars] == [{1}, {2}, {1}, {3}]
    crowd.set_visibilities(avatars, np.arange(4) < 1)
    assert [avatar.is_visible for avatar in avatars] == [True, False, False, False]


def test_a_crowd_stands_for_its_avatars_in_their_order(family):
    crowd, avatars = family.crowd(4)
    crowd.despawn(avatars[0])
    wanted = np.arange(translations(crowd).size).reshape(3, -1)
    crowd.set_placements(crowd, wanted)
    assert np.array_equal(translations(crowd), wanted)
    with pytest.raises(throng.StaleAvatarError):
        family.module.Crowd().set_placements(crowd, wanted)


def test_a_bulk_call_that_fails_changes_nothing(family):
    crowd, avatars = family.crowd(4)
    good = np.ones_like(translations(avatars))
    axes = good.shape[1]
    with pytest.raises(
        ValueError, match=rf"translation must have the shape \(4, {axes}\) or \({axes},\), but has \(3, "
    ):
        crowd.set_placements(avatars, good[:3])
    for bad in (good.T, good.ravel(), [*good[:3], [1]], [*good[:3], good[3] * np.nan], 1):
        with pytest.raises(throng.InvalidValueError):
            crowd.set_placements(avatars, bad)
    for bad in (good.astype(complex), good.astype(str)):
        with pytest.raises(TypeError):
            crowd.set_placements(avatars, bad)
    with pytest.raises(TypeError, match="expected an Avatar, not int"):
        crowd.set_placements(range(4), good)
    crowd.despawn(avatars[3])
    for call in (lambda: crowd.set_placements(avatars, good), lambda: crowd.set_visibilities(avatars, False)):
        with pytest.raises(throng.StaleAvatarError):
            call()
    assert not translations(crowd).any() and all(avatar.is_visible for avatar in crowd)


def test_bad_numbers_are_refused(family):
    crowd, (avatar,) = family.crowd(1)
    calls = [
        lambda: crowd.update(-1),
        lambda: crowd.update(float("nan")),
        lambda: crowd.run_stage("nonsense", DT),
        lambda: crowd.reserve(family.model, 2**63),
        lambda: crowd.enable_detail(smooth=-1),
        crowd.note_cut,
        lambda: avatar.set_importance(-1),
        lambda: family.module.Crowd(simd="mmx"),
        lambda: throng.set_thread_count(0),
    ]
    for call in calls:
        with pytest.raises(throng.InvalidValueError):
            call()
    assert crowd.thresholds is None


def test_detail_follows_importance_viewpoints_and_a_budget(family):
    crowd, avatars = family.crowd(4)
    crowd.enable_detail(full_rate=100, smooth=0)
    assert crowd.thresholds.full_rate == 100
    crowd.set_importances(avatars, [np.inf, 60, 0, None])
    crowd.set_viewpoints([(throng.Camera.flat((50, 0), (2, 2)), 1000)])
    crowd.update(DT)
    assert [avatar.update_interval for avatar in avatars] == [1, 2, None, None]
    crowd.set_viewpoints([(throng.Camera.flat((0, 0), (2, 2)), 1000)])
    crowd.note_cut()
    crowd.update(DT)
    assert avatars[3].update_interval == 1
    for _ in range(10):
        crowd.keep_budget(0.001, 0.1)
        crowd.update(DT)
    assert crowd.allowance < 0.5
    with pytest.raises(throng.InvalidValueError):
        crowd.keep_budget(-1, float("inf"))
    crowd.drop_budget()
    assert crowd.allowance == 1
    crowd.disable_detail()
    crowd.update(DT)
    assert {avatar.update_interval for avatar in avatars} == {1}


def test_a_snapshot_replays_the_same_bits_at_any_thread_count(family):
    crowd, avatars = family.crowd(100)
    snapshot, results = crowd.snapshot(), []
    try:
        for threads in (1, 2, 5):
            throng.set_thread_count(threads)
            assert throng.thread_count() == threads
            crowd.despawn(avatars[0])
            crowd.restore(snapshot)
            for _ in range(20):
                crowd.update(DT)
            results.append(family.outputs(crowd))
    finally:
        throng.set_thread_count(None)
    assert all(np.array_equal(results[0], result) for result in results) and avatars[0] in crowd
    with pytest.raises(throng.InvalidValueError, match="other family"):
        (live2d if family.module is vrm else vrm).Crowd().restore(snapshot)


def test_a_crowd_takes_its_instruction_set(family):
    assert family.module.Crowd().simd == throng.simd_levels()[0]
    assert family.module.Crowd(simd=throng.simd_levels()[-1]).simd == throng.simd_levels()[-1]


def test_a_twin_has_avatars_of_its_own(family):
    crowd, avatars = family.crowd(2)
    twin = family.module.Crowd()
    twin.restore(crowd.snapshot())
    assert np.array_equal(family.outputs(twin), family.outputs(crowd)) and avatars[0] not in twin
    for call in (lambda: twin.despawn(avatars[0]), lambda: twin.set_visibilities(avatars, False)):
        with pytest.raises(throng.StaleAvatarError):
            call()
    twin.set_visibilities(twin, False)
    assert [avatar.is_visible for avatar in (*crowd, *twin)] == [True, True, False, False]


def test_bulk_values_that_could_be_misread_are_refused(family):
    axes = len(family.module.Placement().translation)
    crowd, avatars = family.crowd(axes)
    with pytest.raises(throng.InvalidValueError, match=rf"\({axes}, 1\)"):
        crowd.set_placements(avatars, scale=np.arange(axes))
    with pytest.raises(throng.InvalidValueError, match="true or false"):
        crowd.set_visibilities(avatars, None)
