"""Times a crowd through Python against the same crowd in `throng bench`, in alternating rounds.

Build the command and the module with the same profile. Both sides run the workloads of `docs/performance.md`:
each frame places every VRM avatar and sets two of its expressions, here with numpy and bulk calls. Those run on
one thread, whereas the command sets its inputs in parallel, so that ratio rises with the number of threads.
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

import numpy as np

import throng
from throng import live2d, vrm

DT = 1 / 60
WARM_UP_FRAMES = 10


def walkers(path: Path, animation: Path, instances: int) -> Callable[[], None]:
    """A frame of avatars that each walk round a circle, blinking and talking."""
    model, walk, crowd = vrm.Model.open(path, keep_file_axes=True), vrm.Clip.open(animation), vrm.Crowd()
    avatars = [crowd.spawn(model) for _ in range(instances)]
    offsets = 0.137 * np.arange(instances)
    for avatar, offset in zip(avatars, offsets, strict=True):
        avatar.play(walk, loop=True, start=offset)
    crowd.set_gazes(avatars, (0, 1.5, 10))
    z, x = np.multiply(3, np.divmod(np.arange(instances), 32), dtype=np.float32)
    translation, rotation = np.zeros((instances, 3), np.float32), np.zeros((instances, 4), np.float32)
    phases, frames = (offsets % (2 * np.pi)).astype(np.float32), count(1)

    def frame() -> None:
        angle = phases + next(frames) * DT
        translation[:, 0], translation[:, 2] = x - np.cos(angle), z + np.sin(angle)
        rotation[:, 1], rotation[:, 3] = np.sin(angle / 2), np.cos(angle / 2)
        crowd.set_placements(avatars, translation, rotation=rotation)
        crowd.set_expressions(avatars, "blink", 0.5 + 0.5 * np.sin(3 * angle))
        crowd.set_expressions(avatars, "aa", 0.5 + 0.5 * np.sin(7 * angle))
        crowd.update(DT)

    return frame


def idlers(path: Path, instances: int) -> Callable[[], None]:
    """A frame of avatars that each repeat the first idle motion, at an offset of their own."""
    model, crowd = live2d.Model.open(path), live2d.Crowd()
    group = min(model.motions, key=lambda name: name.lower() != "idle")
    for number in range(instances):
        avatar = crowd.spawn(model)
        avatar.set_seed(number)
        avatar.play(group, loop=True)
        avatar.update(DT)
        avatar.update(number * 37 % 240 * DT)
    return lambda: crowd.update(DT)


def python_ms(frame: Callable[[], None], frames: int) -> float:
    """The mean time of a frame."""
    for _ in range(WARM_UP_FRAMES):
        frame()
    start = time.perf_counter()
    for _ in range(frames):
        frame()
    return 1000 * (time.perf_counter() - start) / frames


def compare(model: Path, walk: Path, threads: int, options: argparse.Namespace) -> None:
    """Prints each side's best round, since other work on the machine only ever adds time."""
    is_vrm = throng.family_of(model) == "vrm"
    command = [str(options.command), "bench", str(model), "--json", *([f"--animation={walk}"] if is_vrm else [])]
    command += [f"--instances={options.instances}", f"--frames={options.frames}", f"--threads={threads}"]
    throng.set_thread_count(threads)
    rust, python = [], []
    for _ in range(options.rounds):
        figures = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        rust.append(figures["us_per_avatar_frame"] * options.instances / 1000)
        frame = walkers(model, walk, options.instances) if is_vrm else idlers(model, options.instances)
        python.append(python_ms(frame, options.frames))
    times = f"Rust {min(rust):.3f} ms, Python {min(python):.3f} ms"
    print(f"{model.name}, threads {threads}: {times}, ratio {min(python) / min(rust):.3f}")


def main() -> None:
    """Compares each model of the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="the throng command")
    parser.add_argument("models", type=Path, nargs="*", help="default: the sample of each family")
    parser.add_argument("--instances", type=int, default=1000)
    parser.add_argument("--frames", type=int, default=60)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--threads", type=int, nargs="+", default=sorted({1, throng.thread_count()}))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        samples = throng.samples.write(folder)
        for model in options.models or [samples / "avatar.vrm", samples / "cubism3"]:
            for threads in options.threads:
                compare(model, samples / "walk.vrma", threads, options)


if __name__ == "__main__":
    main()
