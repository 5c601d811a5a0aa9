"""`python -m throng`: animates a crowd of the sample avatars, and draws it into a PNG file."""

import argparse
import itertools
import math
import struct
import sys
import time
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import throng
from throng import live2d, samples, vrm

# Each family has a picture of this size.
WIDTH, HEIGHT = 640, 720
SKY, PAPER = (0.66, 0.8, 0.9), (0.98, 0.92, 0.85)
LIGHTING = throng.Lighting(
    [throng.DirectionalLight((0.4, 0.55, 0.75), (0.78, 0.76, 0.72))], sky=(0.3, 0.31, 0.35), ground=(0.26, 0.23, 0.22)
)
FOV_Y = 0.08
# Two seconds: long enough for motions to fade in and for hair to swing.
FRAMES, DT = 120, 1 / 60


def places(count: int, spacing: tuple[float, float]) -> NDArray[np.float64]:
    """Staggered rows around the origin, from the front, that fill a picture if they are `spacing` apart in it."""
    columns = max(1, round(math.sqrt(count * (WIDTH / spacing[0]) / (HEIGHT / spacing[1]))))
    row, column = np.divmod(np.arange(count), columns)
    points = np.column_stack([column + row % 2 / 2, row])
    return np.asarray(points - points.max(axis=0) / 2)


def figures(count: int, random: np.random.Generator) -> tuple[vrm.Crowd, throng.Camera]:
    """VRM avatars that walk, wave or stand about, and a camera that sees them all from above."""
    model, crowd = vrm.Model.from_source(samples.files(), "avatar.vrm"), vrm.Crowd()
    clips = [vrm.Clip.from_source(samples.files(), f"{name}.vrma") for name in ("walk", "wave", "idle")]
    for number, (x, row) in enumerate(places(count, (0.8, 1.05))):
        half_turn, clip = random.uniform(-0.25, 0.25), clips[random.integers(len(clips))]
        turn = (0, math.sin(half_turn), 0, math.cos(half_turn))
        avatar = crowd.spawn(model, vrm.Placement((0.8 * x, 0, -2.6 * row), rotation=turn))
        avatar.play(clip, loop=True, start=random.uniform(0, clip.duration))
        avatar.set_seed(number)
        avatar.set_auto_blink(True)
        for expression, weight in samples.vrm_look(number).items():
            avatar.set_expression(expression, weight)
    crowd.update(0)
    boxes = [avatar.bounds() for avatar in crowd]
    return crowd, camera_on(np.min([box.min for box in boxes], axis=0), np.max([box.max for box in boxes], axis=0))


def camera_on(low: NDArray[np.float64], high: NDArray[np.float64]) -> throng.Camera:
    """Looks down at a box, from as near as shows all of it."""
    pitch, center = 0.45, (low + high) / 2
    up, back = np.array([0, math.cos(pitch), -math.sin(pitch)]), np.array([0, math.sin(pitch), math.cos(pitch)])
    corners = np.array(list(itertools.product(*zip(low, high, strict=True)))) - center
    extent = np.maximum(np.abs(corners[:, 0]) * HEIGHT / WIDTH, np.abs(corners @ up))
    distance = float(np.max(corners @ back + extent / math.tan(FOV_Y / 2)))
    eye, depths = center + distance * back, {"near": distance / 2, "far": distance * 2}
    return throng.Camera.perspective(eye, center, fov_y=FOV_Y, aspect=WIDTH / HEIGHT, **depths)


def puppets(count: int, random: np.random.Generator) -> tuple[live2d.Crowd, throng.Camera]:
    """Live2D avatars that each play one of their motions, and a camera that sees them all."""
    model, crowd = live2d.Model.from_source(samples.files(), "cubism3"), live2d.Crowd()
    cell, spacing = np.array([1.0, 1.2]), (0.7, 0.9)
    centers = places(max(count, 1), spacing) * spacing
    for number, center in enumerate(centers[:count]):
        frame = live2d.Bounds(tuple(center - cell / 2), tuple(center + cell / 2))
        avatar = crowd.spawn(model, replace(live2d.Placement.fitting(model.canvas.bounds, frame), depth=-center[1]))
        avatar.set_seed(number)
        avatar.play_random(loop=True)
        avatar.set_gaze((random.uniform(-0.6, 0.6), 0))
        for parameter, value in samples.live2d_look(number).items():
            avatar.set_parameter(parameter, value)
        avatar.update(DT)
        avatar.update(random.uniform(0, 2))
    pixel = np.max((2 * centers.max(axis=0) + cell) / (WIDTH, HEIGHT))
    return crowd, throng.Camera.flat((0, 0), (pixel * WIDTH, pixel * HEIGHT))


def png(rgba: NDArray[np.uint8]) -> bytes:
    """A PNG file, made here so that the package needs numpy alone."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    height, width, _ = rgba.shape
    header = chunk(b"IHDR", struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0))
    unfiltered = b"".join(b"\0" + row.tobytes() for row in rgba)
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(unfiltered)) + chunk(b"IEND", b"")


def demo(instances: int, out: Path) -> None:
    """Half of the avatars are of each family."""
    random = np.random.default_rng(0)
    scenes = (*figures(instances - instances // 2, random), SKY), (*puppets(instances // 2, random), PAPER)

    start = time.perf_counter()
    for _ in range(FRAMES):
        for crowd, _camera, _background in scenes:
            crowd.update(DT)
    print(f"animated {instances} avatars: {1000 * (time.perf_counter() - start) / FRAMES:.3f} ms per frame")

    with throng.Renderer() as renderer:
        halves = [
            renderer.render(crowd, camera, (WIDTH, HEIGHT), background=background, lighting=LIGHTING, samples=4)
            for crowd, camera, background in scenes
        ]
    out.write_bytes(png(np.hstack(halves)))
    print(f"drew them on {renderer.device_name}\nwrote {out}")


def main() -> None:
    """Runs the demo with the command line's options."""
    parser = argparse.ArgumentParser(prog="python -m throng", description="Draws a crowd of the sample avatars.")
    parser.add_argument("--instances", type=int, default=60, metavar="N", help="how many avatars (default: 60)")
    parser.add_argument("--out", type=Path, default="throng-demo.png", metavar="FILE.png", help="the picture to write")
    parser.add_argument("--version", action="version", version=f"throng {throng.__version__}")
    options = parser.parse_args()
    if not 1 <= options.instances <= 1_000_000:
        parser.error("--instances must be from 1 to 1,000,000")
    try:
        demo(options.instances, options.out)
    except (throng.Error, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
