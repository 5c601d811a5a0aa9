"""Polled events and callbacks."""

import gc
import sys
import weakref

import pytest

import throng
from throng import live2d, vrm


@pytest.fixture
def wavers(puppet):
    """Each starts in the first update, has a user event after 1 s, and finishes after 2 s."""
    crowd = live2d.Crowd()
    for _ in range(3):
        crowd.spawn(puppet).play("Wave")
    return crowd, list(crowd)


def run(crowd, seconds=3):
    for _ in range(10 * seconds):
        crowd.update(0.1)


def test_callbacks_get_what_polling_would(wavers, puppet):
    crowd, avatars = wavers
    start, called = crowd.snapshot(), []
    run(crowd)
    polled = crowd.drain_events()
    story = [(event.kind, event.text, event.motion) for event in polled if event.avatar == avatars[0]]
    wave = puppet.motion("Wave")
    assert story == [("started", None, wave), ("user", "middle", wave), ("finished", None, wave)]

    crowd.restore(start)
    for kind in ("started", "user", "finished"):
        crowd.set_callback(kind, called.append)
    run(crowd)
    assert len(called) == 9 and set(called) == set(polled) and crowd.drain_events() == []


def test_events_without_a_callback_wait_to_be_drained(wavers):
    crowd, _ = wavers
    crowd.set_callback("user", print)
    crowd.set_callback("user", None)
    crowd.set_callback("started", lambda _: None)
    run(crowd)
    assert [event.kind for event in crowd.drain_events()] == ["user"] * 3 + ["finished"] * 3


def test_undrained_events_do_not_pile_up_or_push_out_those_of_others(figure, walk):
    crowd = vrm.Crowd()
    quiet, busy = crowd.spawn(figure), crowd.spawn(figure)
    quiet.play(walk, loop=True)
    busy.play(walk, loop=True)
    crowd.set_callback("finished", print)
    crowd.update(1.5)
    quiet.stop()
    for _ in range(1000):
        crowd.update(1.0)
    events = crowd.drain_events()
    assert 64 < len(events) < 300 and events[0].avatar == quiet


def test_vrm_has_the_same_words(figure, walk):
    crowd, events = vrm.Crowd(), []
    avatar = crowd.spawn(figure)
    avatar.play(walk, loop=True, speed=2)
    avatar.play(walk, layer=3)
    crowd.set_callback("looped", events.append)
    crowd.set_callback("finished", events.append)
    crowd.update(0.6)
    crowd.run_stage("pose", 0.1)
    avatar.set_speed(0)
    crowd.update(0.5)
    assert events == [vrm.Event("looped", avatar, 0), vrm.Event("finished", avatar, 3)]
    with pytest.raises(throng.InvalidValueError, match="'looped', 'finished'"):
        crowd.set_callback("started", print)
    with pytest.raises(TypeError):
        crowd.set_callback("looped", "print")


def test_a_lap_is_no_finish(family):
    (crowd, (avatar,)), laps = family.crowd(1), []
    crowd.set_callback("looped", laps.append)
    crowd.set_callback("finished", pytest.fail)
    for _ in range(25):
        crowd.update(family.animation.duration / 10)
    assert [event.avatar for event in laps] == [avatar] * 2


def test_an_exception_reaches_the_caller_and_loses_no_event(wavers, monkeypatch):
    (crowd, avatars), seen, unraisable = wavers, [], []
    monkeypatch.setattr(sys, "unraisablehook", lambda report: unraisable.append(report.exc_value.args))

    def fail(event):
        seen.append(event.avatar)
        raise KeyError(len(seen))

    crowd.set_callback("started", fail)
    with pytest.raises(KeyError, match="1"):
        crowd.update(0.1)
    assert seen == avatars and unraisable == [(2,), (3,)]
    crowd.update(0.1)
    assert seen == avatars


def test_an_interrupt_does_not_wait_and_the_other_events_come_next(wavers):
    (crowd, avatars), seen = wavers, []

    def interrupt_once(event):
        seen.append(event.avatar)
        if len(seen) == 1:
            raise KeyboardInterrupt

    crowd.set_callback("started", interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        crowd.update(0.1)
    assert seen == avatars[:1]
    crowd.update(0.1)
    assert seen == avatars


def test_a_callback_may_use_the_crowd(wavers, puppet):
    (crowd, avatars), seen = wavers, []

    def finished(event):
        seen.append(event.avatar)
        if len(seen) == 1:
            crowd.despawn(avatars[1])
            crowd.spawn(puppet)
            crowd.update(0.1)
        event.avatar.play("Idle")

    crowd.set_callback("finished", finished)
    run(crowd)
    assert seen == [avatars[0], avatars[2]]
    assert [avatar.playback().motion.group for avatar in seen] == ["Idle", "Idle"]


@pytest.mark.parametrize(
    "advance",
    [
        lambda crowd, _: crowd.animate(0.1),
        lambda crowd, _: crowd.run_stage("motion", 0.1),
        lambda _, avatar: avatar.update(0.1),
        lambda _, avatar: avatar.run_stage("motion", 0.1),
    ],
)
def test_every_call_that_lets_time_pass_delivers(wavers, advance):
    (crowd, avatars), events = wavers, []
    crowd.set_callback("started", events.append)
    advance(crowd, avatars[0])
    assert events[0].avatar == avatars[0]


def test_a_callback_that_holds_its_crowd_does_not_leak_it(family):
    crowd, avatars = family.crowd(1)
    batches = crowd.batches()
    crowd.set_callback("finished", lambda _, held=(avatars, batches): held)
    alive = weakref.ref(crowd)
    del crowd, avatars, batches
    gc.collect()
    assert alive() is None


def test_callbacks_that_let_time_pass_do_not_nest(puppet):
    crowd, log = live2d.Crowd(), []
    for _ in range(50):
        crowd.spawn(puppet).play("Wave")

    def started(event):
        log.append("in")
        event.avatar.update(0)
        log.append("out")

    crowd.set_callback("started", started)
    crowd.update(0.1)
    assert log == ["in", "out"] * 50


def test_a_new_callback_gets_no_old_event(wavers):
    (crowd, _), called = wavers, []
    run(crowd)
    crowd.set_callback("finished", called.append)
    crowd.update(0.1)
    assert called == [] and len(crowd.drain_events()) == 9


def test_draining_in_a_callback_leaves_the_others_their_events(wavers):
    (crowd, _), drained = wavers, []
    crowd.set_callback("started", lambda _: drained.append(crowd.drain_events()))
    crowd.update(0.1)
    assert drained == [[], [], []]
