"""`python -m throng`: animates a crowd of the sample avatars, and draws it into a PNG file."""

import argparse
import math
import struct
import sys
import time
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import throng
from throng import live2d, samples, vrm

# Each family has a picture of this size.
WIDTH, HEIGHT = 640, 720
BACKGROUND = (0.2, 0.4, 0.4)
LIGHTING = throng.Lighting([throng.DirectionalLight((0.75, 0.5, 0.45), (0.9,) * 3)], sky=(0.1,) * 3, ground=(0.1,) * 3)
# Two seconds: long enough for motions to fade in and for hair to swing.
FRAMES, DT = 120, 1 / 60


def walkers(count: int, random: np.random.Generator) -> tuple[vrm.Crowd, throng.Camera]:
    """VRM avatars that walk on a square grid, and a camera that sees them all."""
    model = vrm.Model.from_source(samples.files(), "avatar.vrm")
    walk = vrm.Clip.from_source(samples.files(), "walk.vrma")
    crowd, columns = vrm.Crowd(), math.ceil(math.sqrt(count))
    for number in range(count):
        z, x = (index - (columns - 1) / 2 for index in divmod(number, columns))
        half_turn = random.uniform(-0.5, 0.5)
        placement = vrm.Placement((x, 0, z), rotation=(0, math.sin(half_turn), 0, math.cos(half_turn)))
        crowd.spawn(model, placement).play(walk, loop=True, start=random.uniform(0, walk.duration))
    eye = (0, 1.5 + 1.4 * columns, 2.5 + 1.2 * columns)
    return crowd, throng.Camera.perspective(eye, (0, 0.6, 0), fov_y=0.62, aspect=WIDTH / HEIGHT)


def wavers(count: int, random: np.random.Generator) -> tuple[live2d.Crowd, throng.Camera]:
    """Live2D avatars of both generations that fill a picture, and its camera."""
    models = [live2d.Model.from_source(samples.files(), folder) for folder in ("cubism3", "cubism2")]
    crowd, columns = live2d.Crowd(), math.ceil(math.sqrt(count))
    for number in range(count):
        row, column = divmod(number, columns)
        width, height = WIDTH / columns, HEIGHT / math.ceil(count / columns)
        cell = live2d.Bounds((column * width, -(row + 1) * height), ((column + 1) * width, -row * height))
        model = models[number % 2]
        avatar = crowd.spawn(model, live2d.Placement.fitting(model.canvas.bounds, cell))
        avatar.set_seed(number)
        avatar.play_random(loop=True)
        avatar.update(DT)
        avatar.update(random.uniform(0, 2))
        avatar.look_at((random.uniform(-1, 1), 0))
    return crowd, throng.Camera.flat((WIDTH / 2, -HEIGHT / 2), (WIDTH, HEIGHT))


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
    scenes = walkers(instances - instances // 2, random), wavers(instances // 2, random)

    start = time.perf_counter()
    for _ in range(FRAMES):
        for crowd, _camera in scenes:
            crowd.update(DT)
    print(f"animated {instances} avatars: {1000 * (time.perf_counter() - start) / FRAMES:.3f} ms per frame")

    with throng.Renderer() as renderer:
        halves = [
            renderer.render(crowd, camera, (WIDTH, HEIGHT), background=BACKGROUND, lighting=LIGHTING, samples=4)
            for crowd, camera in scenes
        ]
    out.write_bytes(png(np.hstack(halves)))
    print(f"drew them on {renderer.device_name}\nwrote {out}")


def main() -> None:
    """Runs the demo with the command line's options."""
    parser = argparse.ArgumentParser(prog="python -m throng", description="Draws a crowd of the sample avatars.")
    parser.add_argument("--instances", type=int, default=128, metavar="N", help="how many avatars (default: 128)")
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
