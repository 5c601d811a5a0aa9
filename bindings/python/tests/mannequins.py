"""The files of tests/fixtures, which stay as they are when the samples are drawn anew."""

import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
WRITER = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/examples/write_fixtures"
WANTED = ["avatar.vrm", "walk.vrma", "pack.vrma", "voice.wav", "cubism2/*", "cubism3/*"]


@cache
def files():
    """Their bytes by their paths."""
    assert WRITER.exists(), "run `cargo build --workspace --example write_fixtures`"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([WRITER, folder], check=True)
        paths = (path for pattern in WANTED for path in Path(folder).glob(pattern))
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def write(folder):
    for name, data in files().items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    return folder
