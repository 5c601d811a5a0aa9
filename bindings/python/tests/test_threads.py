"""The GIL, other threads, forks, and the end of the interpreter."""

import subprocess
import sys
import threading
from concurrent.futures import Future, wait

import numpy as np
import pytest

import throng


def test_update_releases_the_gil(family):
    crowd, _ = family.crowd(200)
    go, has_run = threading.Event(), []
    other = threading.Thread(target=lambda: go.wait() and has_run.append(True))
    other.start()
    interval = sys.getswitchinterval()
    # The interpreter then never takes the GIL from this thread.
    sys.setswitchinterval(1000)
    try:
        go.set()
        for _ in range(5000):
            crowd.update(1 / 60)
            if has_run:
                break
        assert has_run
    finally:
        sys.setswitchinterval(interval)
        other.join()


def start(work, *arguments):
    """On a daemon thread, so that a deadlock fails the test and does not hang it."""
    future = Future()

    def run():
        try:
            future.set_result(work(*arguments))
        except Exception as error:  # noqa: BLE001
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def finish(future):
    """It waits in slices, so that the time for which the process is suspended does not count."""
    assert any(wait([future], timeout=1).done for _ in range(120)), "the thread is stuck"
    future.result()


def test_threads_take_turns_at_a_crowd(family, renderer):
    crowd, avatars = family.crowd(50)
    other, _ = family.crowd(1)
    done, camera = threading.Event(), throng.Camera.flat((0, 0), (4, 4))

    def update():
        while not done.is_set():
            crowd.update(1 / 60)

    def read():
        for _ in range(100):
            # All began together, so a copy that an update had torn would have unequal rows.
            rows = family.outputs(crowd)[:50]
            assert np.array_equal(rows[0], rows[-1])

    def churn():
        for _ in range(100):
            guest = crowd.spawn(family.model)
            crowd.set_visibilities(avatars, True)
            crowd.despawn(guest)

    def draw(renderer, contents):
        for _ in range(30):
            renderer.render(contents, camera, (8, 8))

    # Two renderers, which name the crowds in opposite orders.
    updates = start(update)
    jobs = [start(read), start(churn), start(draw, renderer, [crowd, other])]
    jobs.append(start(draw, throng.Renderer(), [other, crowd, other]))
    try:
        for job in jobs:
            finish(job)
    finally:
        done.set()
    finish(updates)


SET_UP = """
import os, threading, throng
from throng import live2d
model = live2d.Model.open("cubism3")
crowd = live2d.Crowd()
avatars = [crowd.spawn(model) for _ in range(100)]
throng.set_thread_count(2)
crowd.update(0.1)
"""

ENDINGS = {
    "live objects": """
renderer = throng.Renderer()
picture = renderer.render(crowd, throng.Camera.flat((0, 0), (2, 2)), (16, 16))
crowd.set_callback("started", lambda event: (crowd, renderer))
kept = crowd.snapshot(), crowd.batches()[0].vertices(), model.drawables
""",
    "a daemon thread that updates": """
def spin():
    while True:
        crowd.update(0.01)
threading.Thread(target=spin, daemon=True).start()
for avatar in avatars:
    avatar.play("Idle")
""",
    "a fork that updates, and has a renderer": """
import signal, warnings
warnings.simplefilter("ignore", DeprecationWarning)
renderer = throng.Renderer()
draw = lambda: renderer.render(crowd, throng.Camera.flat((0, 0), (2, 2)), (16, 16))
draw()
if os.fork() == 0:
    signal.alarm(60)
    crowd.update(0.1)
    try:
        draw()
    except throng.RenderError:
        del renderer
        os._exit(0 if throng.thread_count() == 2 else 1)
    os._exit(1)
assert os.wait()[1] == 0 and draw().any()
""",
    "a reservation that does not fit": """
import resource
resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
try:
    crowd.reserve(model, 4_000_000)
except MemoryError:
    crowd.update(0.1)
else:
    raise AssertionError
""",
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_process_ends_well_with(ending, folder):
    command = [sys.executable, "-c", SET_UP + ENDINGS[ending]]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120, check=False)
    assert result.returncode == 0, result.stderr
    assert "panic" not in result.stderr and "Traceback" not in result.stderr
