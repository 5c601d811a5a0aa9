#!/usr/bin/env python3
"""Times crowds of several sizes beside the peers, and draws docs/frame-time.svg.

usage: .venv/bin/python scripts/plot.py target/release/throng

It needs ../shared, whose comparison gives both sides their commands, and a quiet machine.
"""

import dataclasses
import os
import runpy
import sys
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parent.parent
PANELS = [
    ("vrm-vroid-1", "VRoid, VRM 1.0", "three-vrm"),
    ("live2d-full-hiyori", "Hiyori, Live2D", "live2d-py"),
]
# The peers load each avatar anew, and take megabytes for it.
PEER_SIZES = [1, 10, 100]
SIZES = [1, 10, 100, 1000, 10_000]
ROUNDS = 2

Times = dict[str, dict[int, float]]


def measure(compare: dict[str, Any], binary: str, row_name: str, peer: str) -> Times:
    """Milliseconds a frame, by line and crowd size."""
    times: Times = {}
    named_row = next(row for row in compare["ROWS"] if row.name == row_name)
    for size in SIZES:
        row = dataclasses.replace(named_row, instances=size, peer_instances=size)
        ours = compare["throng_command"](row, binary)
        on_all_cores = list(ours)
        on_all_cores[ours.index("--threads") + 1] = os.cpu_count()
        commands = {peer: compare["peer_command"](row)} if size in PEER_SIZES else {}
        commands["throng"] = ours
        commands[f"throng, {os.cpu_count()} threads"] = on_all_cores
        commands["throng, detail by importance"] = [*ours, "--lod"]
        best = compare["best_times"](list(commands.values()), ROUNDS)
        for line, microseconds in zip(commands, best):
            times.setdefault(line, {})[size] = microseconds * size / 1000
            print(f"{row_name}, {size}, {line}: {microseconds:.2f} µs per avatar")
    return times


def draw(axes: Axes, title: str, times: Times) -> None:
    for line, points in times.items():
        axes.loglog(list(points), list(points.values()), marker="o", label=line)
    axes.axhline(1000 / 60, color="grey", linestyle=":", label="a frame at 60 Hz")
    axes.set(title=title, xlabel="avatars")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right", fontsize="small")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    compare = runpy.run_path(str(ROOT.parent / "shared" / "peers" / "compare"))
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    panels = figure.subplots(1, len(PANELS), sharey=True, squeeze=False)[0]
    panels[0].set_ylabel("ms per frame")
    for axes, (row_name, title, peer) in zip(panels, PANELS):
        draw(axes, title, measure(compare, sys.argv[1], row_name, peer))
    matplotlib.rcParams["svg.fonttype"] = "none"
    figure.savefig(
        ROOT / "docs" / "frame-time.svg", metadata={"Date": None, "Creator": None}
    )


if __name__ == "__main__":
    main()
